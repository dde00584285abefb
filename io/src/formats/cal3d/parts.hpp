#pragma once

#include "pipeline/load_context.hpp"

#include <sinew/io/load.hpp>

#include <optional>
#include <variant>

// What one Cal3D file holds, whether binary or XML. Rotations are already in the usual convention.
namespace sinew::io::cal3d {

struct SkeletonPart {
    std::vector<BoneData> bones;
    SkinData skin;

    void add(std::string name, std::int32_t parent, const Transform& rest, const Transform& inverseBind) {
        const auto id = static_cast<std::int32_t>(bones.size());
        bones.push_back({.name = std::move(name), .parent = parent, .rest = rest, .source = id});
        skin.joints.push_back({.bone = static_cast<std::uint32_t>(id), .inverseBind = toMatrix(inverseBind)});
    }
};

/// Cal3D's mark, in all three components of a key's translation, for "the bone's rest translation".
inline constexpr float restMark = 1e10F;

struct Key {
    float time = 0.0F;
    Vector3 translation = Vector3::Constant(restMark);
    Quaternion rotation = Quaternion::Identity();
};

struct Track {
    std::uint32_t bone = 0;
    std::vector<Key> keys;
};

struct AnimationPart {
    float duration = 0.0F;
    std::vector<Track> tracks;
};

struct MorphKey {
    float time = 0.0F;
    float weight = 0.0F;
};

struct MorphAddress {
    std::uint32_t mesh = 0;
    std::uint32_t target = 0;             ///< Position among a submesh's morphs.
    std::vector<std::uint32_t> submeshes; ///< Empty means all.
};

struct MorphTrack {
    std::string name;
    std::optional<MorphAddress> address; ///< In place of the name.
    std::vector<MorphKey> keys;
};

struct MorphAnimationPart {
    float duration = 0.0F;
    std::vector<MorphTrack> tracks;
};

struct MorphEntry {
    std::uint32_t vertex = 0;
    Vector3 position = Vector3::Zero();
    std::optional<Vector3> normal;
};

struct Morph {
    std::string name;
    std::vector<MorphEntry> entries;
    bool movesUvs = false;
};

struct Submesh {
    SubmeshData data; ///< With a collapse and a colour for every vertex, and no morph targets.
    std::int32_t lodSteps = 0;
    std::vector<Morph> morphs;
};

struct MeshPart {
    std::vector<Submesh> submeshes;
    bool absoluteMorphs = false;
    bool binary = false;
};

using Part = std::variant<SkeletonPart, MeshPart, AnimationPart, MorphAnimationPart, MaterialData>;

/// What a vertex takes in memory, apart from its UVs and influences.
inline constexpr std::size_t vertexBytes = 2 * sizeof(Vector3) + sizeof(Vector4) + sizeof(Collapse) + 8;

/// Cal3D stores the conjugate of the usual quaternion, and not always of unit length. Nothing if it has no length.
inline std::optional<Quaternion> fromStored(const Vector4& xyzw) {
    const double length = xyzw.cast<double>().norm();
    if (!(length > 1e-6)) {
        return std::nullopt;
    }
    const Vector4 unit = (xyzw.cast<double>() / length).cast<float>();
    return Quaternion{unit.w(), -unit.x(), -unit.y(), -unit.z()};
}

/// Whether a morph entry's UV, which may be absolute or an offset, differs from its vertex's.
/// Exporters with nothing to say write (0, 0), or (0, 1) once they have flipped v.
inline bool movesUv(const Vector2& entry, const Vector2& base) {
    return !entry.isZero() && entry != Vector2::UnitY() && (entry - base).norm() > 1e-4F;
}

/// Whether a morph entry's normal seems absolute, and not an offset.
inline bool looksLikeNormal(const Vector3& entry) {
    return std::abs(entry.norm() - 1.0F) < 0.02F;
}

Part readBinary(const SourceFile& file, LoadContext& context);
Part readXml(const SourceFile& file, LoadContext& context);

} // namespace sinew::io::cal3d
