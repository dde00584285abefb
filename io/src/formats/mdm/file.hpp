#pragma once

#include "pipeline/load_context.hpp"

#include <sinew/core/scene_data.hpp>

#include <span>

// One MDM file as it is stored. Vertices and indices stay in the SourceFile, which must outlive it.
namespace sinew::io::mdm {

enum class FileType : std::uint32_t {
    Static = 0xABAB,
    Simple = 0xBCBC,
    FullTween = 0xCDCD,
    CompactTween = 0xDEDE,
    JointAnimation = 0xEFEF,
    JointCollection = 0xFAFA,
};

enum class Tag : std::uint32_t {
    Dummy = 0x6FF6,
    Node = 0xAAAA,
    Light = 0xBBBB,
    SharedMesh = 0xCCCC,
    SharedLight = 0xDDDD,
    Room = 0xEEEE,
    Ground = 0xEFEF,
    Portal = 0xFFFF,
};

inline constexpr double ticksPerSecond = 4800.0;

/// From signed 16.16.
inline float fromFixed(std::int32_t value) {
    return static_cast<float>(value / 65536.0);
}

/// Interleaved fixed-point attributes.
struct Vertices {
    enum Attribute : std::uint8_t { Position = 1, Normal = 2, Uv = 4, LightmapUv = 8 };

    std::span<const std::byte> bytes;
    std::size_t count = 0;
    unsigned format = 0;
    bool narrow = false; ///< 8.8 in place of 16.16.

    [[nodiscard]] bool has(Attribute attribute) const { return (format & attribute) != 0; }
    /// Of one vertex, in the attributes before `attribute`.
    [[nodiscard]] std::size_t numbersBefore(unsigned attribute) const;
    [[nodiscard]] std::size_t stride() const { return numbersBefore(2 * LightmapUv) * (narrow ? 2 : 4); }
    /// Positions or normals; empty if there are none.
    [[nodiscard]] std::vector<Vector3> vectors(Attribute attribute) const;
    /// With v = 0 at the top of the image; zeros if there are none.
    [[nodiscard]] std::vector<Vector2> uvs(Attribute attribute) const;
};

struct Mesh {
    Surface surface;
    std::string texture;
    std::vector<Vertices> keys;         ///< One, unless it is tweened.
    std::span<const std::byte> indices; ///< Checked against the vertex count.
};

std::vector<std::uint32_t> decodeIndices(std::span<const std::byte> indices);

struct ChildSocket {
    Matrix3x4 matrix;
    std::uint32_t child = 0;
};

/// The fields that its tag and the file's type do not have keep their defaults.
struct Chunk {
    Tag tag{};
    std::size_t offset = 0;
    std::uint32_t id = 0;
    std::string name;
    std::uint32_t instance = 0;
    std::uint32_t parent = 0; ///< Of a ground, its room.
    std::vector<UserValue> userData;
    Matrix3x4 matrix = Matrix3x4::Identity();
    Mesh mesh;
    std::vector<Matrix3x4> frames; ///< One for each key.
    std::vector<ChildSocket> sockets;
    NodeContent content; ///< Unless it is a mesh. A portal's rooms are not filled in.
    bool on = true;
};

struct File {
    const SourceFile* source = nullptr;
    FileType type{};
    std::vector<float> times; ///< Of the keys, in seconds.
    float duration = 0.0F;
    std::vector<Chunk> chunks;

    [[nodiscard]] const std::string& name() const { return source->name; }
    /// The start of a message about that chunk.
    [[nodiscard]] std::string place(const Chunk& chunk) const;
};

/// None unless the bytes start as an MDM file does.
std::optional<FileType> typeOf(std::span<const std::byte> bytes);

inline bool isTween(FileType type) {
    return type == FileType::FullTween || type == FileType::CompactTween;
}

/// With its article, as in "a joint collection".
const char* describe(FileType type);

/// The source must have a type. Throws Failure.
File parse(const SourceFile& source, LoadContext& context);

} // namespace sinew::io::mdm
