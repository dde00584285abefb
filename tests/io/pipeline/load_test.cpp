#include "support/io/cal3d_files.hpp"

#include <sinew/io/image.hpp>
#include <sinew/io/paths.hpp>

#include <fstream>
#include <random>

namespace sinew::test {
namespace {

using namespace ::testing;
namespace fs = std::filesystem;
using BadInput = LoadTest;
using Load = LoadTest;

std::vector<std::string> everyLayout() {
    Bytes packed{"CAF", 918};
    packed.floats({1}).ints({1}).raw(0xE001, 2).raw(1, 2).raw(77, 8).raw(0, 2).raw(3, 6);
    Bytes quantised{"CAF", 1200};
    quantised.floats({1}).ints({1, 1, 1, 1}).floats({0, 0, 0, 1, 1, 1}).ints({1, 2, 3});
    return {skeletonFile(),
            skeletonFile(1300, true),
            skeletonFile(1301),
            meshFile(),
            meshFile({.version = 919, .morphs = Morphs::Absolute}),
            meshFile({.version = 1300, .morphs = Morphs::CountedOffsets}),
            meshFile({.version = 1300, .morphs = Morphs::TerminatedOffsets}),
            animationFile(),
            animationFile(1300),
            packed.str(),
            quantised.str(),
            materialFile(),
            materialFile(1300),
            morphAnimationFile(1300, false),
            morphAnimationFile(1300, true),
            skeletonXml,
            meshXml,
            animationXml,
            materialXml,
            morphAnimationXml};
}

TEST_F(BadInput, TruncationAtEveryLengthIsRefused) {
    for (const std::string& whole : everyLayout()) {
        ASSERT_TRUE(succeeds(tryLoad({whole})));
        for (std::size_t length = 0; length < whole.size(); ++length) {
            const bool binary = whole[0] == 'C' && length >= 4;
            ASSERT_TRUE(failsWith(tryLoad({whole.substr(0, length)}), ErrorCode::InvalidAsset,
                                  {binary ? "part0: byte " : "part0: "}))
                << length << " bytes of " << whole.substr(0, 3);
        }
    }
}

TEST_F(BadInput, ChangedBytesGiveAnErrorOrAModelThatBakes) {
    std::mt19937 random{1};
    options.limits.maxDataBytes = 1U << 20U;
    options.limits.maxBones = 64;
    int loaded = 0;
    int refused = 0;
    for (const std::string& whole : everyLayout()) {
        for (int round = 0; round < 300; ++round) {
            std::string changed = whole;
            for (auto count = 1 + random() % 3; count > 0; --count) {
                const std::array<char, 4> values{'\0', '\xFF', changed[random() % changed.size()],
                                                 static_cast<char>(random())};
                changed[random() % changed.size()] = values[random() % values.size()];
            }
            const auto core = loadCoreModel(MemoryFile{std::as_bytes(std::span{changed}), "changed"}, options);
            ++(core ? loaded : refused);
            if (!core) {
                ASSERT_THAT(core.error().code,
                            AnyOf(ErrorCode::InvalidAsset, ErrorCode::Unsupported, ErrorCode::LimitExceeded))
                    << core.error().message;
                ASSERT_THAT(core.error().message, StartsWith("changed: "));
            }
        }
    }
    EXPECT_GT(loaded, 500);
    EXPECT_GT(refused, 500);
}

TEST_F(BadInput, AMemoryFileAsksForAFileSystemOnlyIfItHasNone) {
    const std::string_view text = "skeleton=hero.csf";
    const MemoryFile file{std::as_bytes(std::span{text}), "hero.cfg"};
    EXPECT_TRUE(failsWith(loadModelData(file), ErrorCode::NotFound, {"hero.csf", "LoadOptions::fileSystem"}));
    const MemoryFileSystem empty;
    const Result<ModelData> model = loadModelData(file, {.fileSystem = &empty});
    ASSERT_FALSE(model);
    EXPECT_THAT(model.error().message, EndsWith("no file \"hero.csf\""));
}

TEST_F(BadInput, AGitLfsPointerInMemoryIsNamed) {
    const std::string_view text = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    const auto bytes = std::as_bytes(std::span{text});
    EXPECT_TRUE(failsWith(loadModelData(MemoryFile{bytes}), ErrorCode::InvalidAsset, {"Git LFS pointer"}));
    EXPECT_TRUE(failsWith(decodeImage(bytes), ErrorCode::InvalidAsset, {"Git LFS pointer"}));
}

TEST_F(BadInput, ErrorsNameTheOffsetAndTheCause) {
    constexpr ErrorCode invalid = ErrorCode::InvalidAsset;
    EXPECT_TRUE(failsWith(tryLoad({Bytes{"CSF", 1000}.ints({2'000'000'000}).str()}), invalid,
                          {"part0: byte 8: the bone count is 2000000000"}));
    EXPECT_TRUE(
        failsWith(tryLoad({Bytes{"CAF", 1000}.floats({-1}).str()}), invalid, {"byte 8: the duration is negative"}));
    EXPECT_TRUE(failsWith(tryLoad({meshFile({.size = std::numeric_limits<float>::infinity()})}), invalid,
                          {"byte 36: a vertex's position is not a finite number"}));
    std::string mesh = meshFile({.version = 1300, .morphs = Morphs::CountedOffsets});
    mesh[mesh.size() - 4] = 4;
    EXPECT_TRUE(failsWith(tryLoad({mesh}), invalid,
                          {"byte " + std::to_string(mesh.size() - 4) + ": a face's vertex is 4, but there are 4"}));
    EXPECT_TRUE(failsWith(tryLoad({skeletonFile(1300) + "x"}), invalid, {"1 bytes are left over"}));
    for (const int version : {698, 1302, -1}) {
        EXPECT_TRUE(failsWith(tryLoad({skeletonFile(version)}), ErrorCode::Unsupported, {std::to_string(version)}));
    }
    EXPECT_TRUE(failsWith(tryLoad({""}), invalid, {"empty"}));
    EXPECT_TRUE(failsWith(tryLoad({"plain words"}), invalid, {"known format"}));
    EXPECT_TRUE(failsWith(loadModelData("gone", options), ErrorCode::NotFound, {"gone: no such file"}));
    EXPECT_TRUE(failsWith(tryLoad({}), ErrorCode::InvalidArgument));
}

TEST_F(BadInput, PartsOfAnotherSkeletonAreRefused) {
    EXPECT_TRUE(failsWith(tryLoad({skeletonXml, replaced(animationXml, "ID=\"1", "ID=\"2")}), ErrorCode::InvalidAsset,
                          {"part1: track 0 moves bone 2"}));
    EXPECT_TRUE(failsWith(tryLoad({skeletonXml, materialXml, replaced(meshXml, "ID=\"0\">0.25", "ID=\"2\">0.25")}),
                          ErrorCode::InvalidAsset, {"part2", "joint 2"}));
    EXPECT_THAT(warnings, IsEmpty()) << "a failed load reports no warnings";
}

TEST_F(BadInput, EachLimitIsRefusedByName) {
    const auto refuses = [&](const Limits& limits, std::initializer_list<std::string> parts, std::string_view name) {
        options.limits = limits;
        return failsWith(tryLoad(parts), ErrorCode::LimitExceeded, {"part", name});
    };
    EXPECT_TRUE(refuses({.maxFileBytes = skeletonFile().size() - 1}, {skeletonFile()}, "maxFileBytes"));
    for (const std::string& part : {skeletonFile(), skeletonFile(1300), skeletonXml, animationFile(), meshFile()}) {
        EXPECT_TRUE(refuses({.maxBones = 1}, {part}, "maxBones"));
    }
    EXPECT_TRUE(refuses({}, {replaced(animationXml, "ID=\"1", "ID=\"2000000000")}, "maxBones"));
    EXPECT_TRUE(refuses({.maxVertices = 7}, {meshFile(), meshXml}, "maxVertices"));
    EXPECT_TRUE(refuses({.maxDataBytes = 100}, {animationFile()}, "maxDataBytes"));
    EXPECT_TRUE(refuses({.maxDataBytes = 100}, {meshXml}, "maxDataBytes"));
    EXPECT_TRUE(refuses({.maxNesting = 2}, {skeletonXml}, "maxNesting"));
    std::string opening;
    for (int level = 0; level < 200'000; ++level) {
        opening += "<a>";
    }
    std::string nested = opening;
    for (std::size_t at = 0; at < opening.size(); at += 3) {
        nested += "</a>";
    }
    EXPECT_TRUE(refuses({}, {nested}, "maxNesting"));

    options.limits = {.maxFileBytes = skeletonXml.size(), .maxBones = 2, .maxVertices = 4, .maxNesting = 3};
    EXPECT_TRUE(succeeds(tryLoad({skeletonXml, meshFile()})));
}

TEST_F(BadInput, AnEmptySubmeshCannotClaimMemory) {
    const ModelData model = load({Bytes{"CMF", 1000}.ints({1, -1, 0, 0, 0, 0, 2'000'000'000}).str()});
    EXPECT_TRUE(model.meshes.at(0).submeshes.at(0).uvSets.empty());
}

TEST_F(Load, MemoryFileRefersOnlyToAGivenFileSystem) {
    files.add("hero/bones.csf", skeletonFile());
    const std::string_view text = "skeleton=bones.csf";
    const MemoryFile config{std::as_bytes(std::span{text}), "hero/hero.cfg"};
    EXPECT_TRUE(succeeds(loadModelData(config, options)));
    EXPECT_TRUE(failsWith(loadModelData(config), ErrorCode::NotFound));
    EXPECT_TRUE(failsWith(loadModelData(config, {.limits = {.maxFileBytes = 5}}), ErrorCode::LimitExceeded));
}

TEST_F(Load, CoreModelIsBakedFromTheParts) {
    files.add("bones", skeletonFile());
    files.add("walk.caf", animationFile());
    files.add("skin", materialFile());
    const auto core = loadCoreModel({"bones", "walk.caf", "skin"}, options);
    ASSERT_TRUE(succeeds(core));
    EXPECT_EQ((*core)->skeleton().boneCount(), 2U);
    EXPECT_TRUE(succeeds((*core)->findAnimation("walk")));
    EXPECT_EQ(warnings.size(), 1U);
    options.bake.tolerance = -1;
    EXPECT_FALSE(loadCoreModel({"bones", "skin"}, options));
    EXPECT_EQ(warnings.size(), 1U);
}

TEST_F(Load, LimitsThatWouldBeLostAreRefused) {
    options.bake.limits.maxBones = 1;
    EXPECT_TRUE(failsWith(tryLoad({skeletonFile()}), ErrorCode::InvalidArgument, {"own `limits`"}));
    options.limits = options.bake.limits;
    EXPECT_TRUE(failsWith(tryLoad({skeletonFile()}), ErrorCode::LimitExceeded, {"maxBones"}));
}

TEST_F(Load, AThreadBeyondTheMaterialsIsWarnedOf) {
    load({skeletonFile(), "<MESH><SUBMESH MATERIAL=\"2\"/></MESH>", materialXml});
    EXPECT_THAT(warnings, ::testing::Contains(::testing::HasSubstr("material 2, but 1 were given")));
}

TEST_F(Load, AFileSystemThatThrowsGivesAnError) {
    struct Broken : FileSystem {
        [[nodiscard]] Result<std::vector<std::byte>> read(const std::string& /*path*/,
                                                          std::size_t /*maxBytes*/) const override {
            throw std::runtime_error{"bad sector"};
        }
        [[nodiscard]] bool isFile(const std::string& /*path*/) const override { return true; }
    } broken;
    EXPECT_TRUE(failsWith(loadModelData("a.cfg", {.fileSystem = &broken}), ErrorCode::Io, {"a.cfg: bad sector"}));
}

class OnDisk : public Test {
protected:
    OnDisk() {
        write("outside.csf", skeletonFile());
        write("game-old/bones.csf", skeletonFile());
        write("game/Shared é/bones.csf", skeletonFile());
        write("game/hero/hero.cfg", "");
    }
    ~OnDisk() override { fs::remove_all(top); }

    void write(const std::string& name, const std::string& contents) const {
        fs::create_directories((top / pathFromUtf8(name)).parent_path());
        std::ofstream{top / pathFromUtf8(name), std::ios::binary} << contents;
    }

    [[nodiscard]] Result<ModelData> refer(const std::string& reference, const LoadOptions& options = {}) const {
        write("game/hero/hero.cfg", "skeleton=" + reference);
        return loadModelData(top / "game/hero/hero.cfg", options);
    }

    void expectOutside(const std::vector<std::string>& references) const {
        for (const std::string& reference : references) {
            EXPECT_TRUE(failsWith(refer(reference), ErrorCode::InvalidAsset, {"line 1", "LoadOptions::root"}))
                << reference;
            EXPECT_TRUE(succeeds(refer(reference, {.root = top}))) << reference;
        }
    }

    const fs::path top = fs::path{TempDir()} / ("sinew-" + std::to_string(std::random_device{}()));
};

TEST_F(OnDisk, ReferencesMayReachASiblingFolder) {
    for (const std::string& reference : {std::string{"../Shared é/bones.csf"},
                                         {"..\\shared É\\BONES.CSF"},
                                         pathToUtf8(top / u8"game/Shared é/bones.csf")}) {
        EXPECT_TRUE(succeeds(refer(reference))) << reference;
    }
}

TEST_F(OnDisk, ReferencesMayNotLeaveTheRoot) {
    expectOutside(
        {"../../outside.csf", "..\\..\\outside.csf", "../../game-old/bones.csf", pathToUtf8(top / "outside.csf")});
    EXPECT_FALSE(refer("../Shared é/bones.csf", {.root = top / "game/hero/"}));
}

TEST_F(OnDisk, LinksAreFollowedButNotOutOfTheRoot) {
    std::error_code error;
    fs::create_symlink(top / "outside.csf", top / "game/hero/link.csf", error);
    if (error) {
        GTEST_SKIP() << "no symbolic link can be made here: " << error.message();
    }
    fs::create_directory_symlink(top, top / "game/hero/up");
    fs::create_directory_symlink(fs::path{".."} / u8"Shared é", top / "game/hero/link");
    fs::create_symlink("loop", top / "game/hero/loop");
    EXPECT_TRUE(succeeds(refer("LINK/bones.csf")));
    expectOutside({"link.csf", "LINK.CSF", "UP/outside.csf", "missing/../link.csf"});
    EXPECT_TRUE(failsWith(refer("loop"), ErrorCode::NotFound));
}

TEST_F(OnDisk, OnlyRegularFilesAreRead) {
    EXPECT_TRUE(failsWith(refer("."), ErrorCode::NotFound));
    EXPECT_TRUE(failsWith(loadModelData(top), ErrorCode::Io, {"is a folder"}));
    EXPECT_TRUE(failsWith(loadModelData(top / "gone"), ErrorCode::NotFound, {"gone: no such file"}));
    EXPECT_TRUE(
        failsWith(loadModelData(top / "outside.csf", {.limits = {.maxFileBytes = 9}}), ErrorCode::LimitExceeded));
}

} // namespace
} // namespace sinew::test
