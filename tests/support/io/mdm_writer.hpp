#pragma once

#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <sinew/instance/scene.hpp>
#include <sinew/io/scene_files.hpp>

#include <gmock/gmock.h>

#include <functional>

// MDM files and settings built byte by byte, and a way to load them.
namespace sinew::test {

/// A triangle from (x, 0, 0) to (x + size, 0, 0) to (x, size, 0).
struct Facet {
    float x = 0.0F;
    float size = 1.0F;
    std::string texture;
    int format = 7;
    float opacity = 1.0F;
    bool flags = false; ///< Two-sided and wireframe.
};

struct Identity {
    std::uint32_t id = 0;
    std::string name;
    std::uint32_t parent = 0;
    std::string userData; ///< The entries' bytes.
};

class Mdm {
public:
    enum Type : std::uint32_t {
        Static = 0xABAB,
        Simple = 0xBCBC,
        Full = 0xCDCD,
        Compact = 0xDEDE,
        Keys = 0xEFEF,
        Parts = 0xFAFA
    };

    Mdm() = default;
    explicit Mdm(Type type, const std::vector<std::int32_t>& ticks = {});

    Mdm& integer(std::int64_t value, int size = 4);
    Mdm& fixed(std::initializer_list<float> values);
    Mdm& text(std::string_view value);
    Mdm& matrix(const Matrix3x4& value);
    /// A tag, the offset of the block's end, and its contents.
    Mdm& block(std::uint32_t tag, const std::function<void()>& contents);

    /// `matrix` is for a simple animation, and `sockets` for a collection.
    Mdm& mesh(const Identity& node, const Facet& facet = {}, const Matrix3x4& matrix = Matrix3x4::Identity(),
              const std::vector<std::pair<std::uint32_t, Matrix3x4>>& sockets = {});
    Mdm& sharedMesh(std::uint32_t id, const Facet& facet);
    Mdm& instance(const Identity& node, std::uint32_t shared, const Matrix3x4& world);
    /// One facet for each key. Its frame at a key is at (0, x, 0).
    Mdm& tween(const Identity& node, const std::vector<Facet>& keys);
    Mdm& track(const Identity& node, const std::vector<Matrix3x4>& keys);
    Mdm& room(std::uint32_t id, const std::string& name);
    Mdm& portal(std::uint32_t id, const std::string& name);
    Mdm& ground(std::uint32_t id, std::uint32_t room);
    /// A sphere, or with radius 0 a box from (-1, -2, -3) to (1, 2, 3).
    Mdm& dummy(const Identity& node, float radius, const Matrix3x4& place);
    /// At (1, 2, 3), with colour (1, 0.5, 0) times 2 and a reach of 40, unless it is an instance.
    Mdm& light(const Identity& node, std::uint32_t shared = 0, const Matrix3x4& frame = Matrix3x4::Identity());
    /// Switched off, and otherwise the same.
    Mdm& sharedLight(std::uint32_t id);

    std::string bytes;

private:
    void identity(const Identity& node, std::optional<std::uint32_t> instance);
    void header(const Facet& facet);
    void vertices(const Facet& facet, int format, int size);
    void body(const Facet& facet, const Matrix3x4& local);
    void lightParameters(bool on);

    Type type_ = Static;
};

/// Static, simple, full, compact, parts and keys, in that order.
std::vector<std::string> fileOfEachType();

/// One pixel of that colour.
std::string pcxFile(int red, int green, int blue);

class MdmTest : public ::testing::Test {
protected:
    /// Stores the contents as data/level/0.mdm, 1.mdm and so on, and gives those paths.
    std::vector<std::filesystem::path> store(const std::vector<std::string>& contents);
    Scene loadScene(const std::vector<std::string>& contents) {
        return Scene{must(loadCoreScene(store(contents), options))};
    }
    ::testing::AssertionResult refuses(const std::vector<std::string>& contents,
                                       std::initializer_list<std::string_view> phrases,
                                       ErrorCode code = ErrorCode::InvalidAsset) {
        return failsWith(loadSceneData(store(contents), options), code, phrases);
    }

    MemoryFileSystem files;
    Warnings warnings;
    LoadOptions options{.fileSystem = &files, .warnings = &warnings};
};

/// The attached meshes as posed, with each one's vertices in the file's order.
std::vector<Vector3> posedVertices(const Model& model);

} // namespace sinew::test
