#pragma once

#include "support/results.hpp"

#include <sinew/io/load.hpp>

#include <gmock/gmock.h>

#include <bit>
#include <string>

// Cal3D files built byte by byte, and a way to load them.
namespace sinew::test {

class Bytes {
public:
    Bytes(std::string_view magic, int version) : data_(std::string{magic} + '\0') { ints({version}); }

    /// The low `size` bytes, little-endian.
    Bytes& raw(std::uint64_t value, int size);
    Bytes& ints(std::initializer_list<int> values);
    Bytes& floats(std::initializer_list<float> values);
    Bytes& text(std::string_view value, bool finalNul = true);

    [[nodiscard]] const std::string& str() const { return data_; }

private:
    std::string data_;
};

/// Bone 0 "root" at (1, 2, 3), a quarter turn that takes +X to -Y; its child "tip" at (4, 0, 0).
std::string skeletonFile(int version = 1000, bool lights = false);

enum class Morphs { None, Absolute, TerminatedOffsets, CountedOffsets };

struct MeshShape {
    int version = 1000;
    Morphs morphs = Morphs::None; ///< Absolute brings vertex colours too.
    bool clockwise = false;
    float size = 1.0F;
    float weight = 0.25F;
    int lodSteps = 1;
    int collapseTarget = 2;
};

/// A square in the XY plane, facing +Z, with one UV set and one spring. Vertex 0 follows both bones, the others
/// bone 1. Its morph "smile.Clamped" lifts vertex 1 by 2 and turns its normal to +Y.
std::string meshFile(const MeshShape& shape = {});

/// Two plain keys for bone 1, at 0 and 2 s. The second asks for the rest translation.
std::string animationFile(int version = 1000);

std::string materialFile(int version = 1000, std::string_view map = "skin.png");

/// Weights 0 and 1.5 at 0 and 1 s for the morph of meshFile().
std::string morphAnimationFile(int version, bool byIndex);

// The same parts as XML.
extern const std::string skeletonXml;
extern const std::string meshXml;
extern const std::string animationXml;
extern const std::string materialXml;
extern const std::string morphAnimationXml;

/// Fails the test if `from` is not there.
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// Every value that a Cal3D file can set, to five digits, for comparing two models.
std::string dump(const ModelData& model);

::testing::AssertionResult near(const Vector3& actual, const Vector3& expected, float tolerance = 1e-5F);

class LoadTest : public ::testing::Test {
protected:
    /// Loads these contents as the files "part0", "part1" and so on.
    Result<ModelData> tryLoad(std::initializer_list<std::string> parts);
    /// Likewise, but throws if they do not load.
    ModelData load(std::initializer_list<std::string> parts);
    ModelData loadPath(const std::filesystem::path& path);

    MemoryFileSystem files;
    Warnings warnings;
    LoadOptions options{.fileSystem = &files, .warnings = &warnings};
};

} // namespace sinew::test
