#include "support/assets.hpp"
#include "support/fixtures.hpp"
#include "support/io/export_models.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/io/file_system.hpp>
#include <sinew/io/image.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/paths.hpp>

#include <gmock/gmock.h>

#include <fstream>

namespace sinew::test {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string textOf(const fs::path& file) {
    std::ifstream stream{file};
    return {std::istreambuf_iterator<char>{stream}, {}};
}

/// The .gltf without white space.
std::string packedJson(const ModelData& model) {
    const std::vector<std::byte> json = encodeModel(model, "a.gltf").value().back().bytes;
    std::string text{reinterpret_cast<const char*>(json.data()), json.size()};
    std::erase_if(text, [](char c) { return c <= ' '; });
    return text;
}

float weightOf(const ModelData& model, std::size_t clip, std::size_t morph, float time) {
    const std::vector<MorphTrackData>& tracks = model.animations.at(clip).morphTracks;
    const auto track = std::ranges::find(tracks, morph, &MorphTrackData::morph);
    return track == tracks.end() ? model.morphs.at(morph).defaultWeight : evaluate(track->weight, time);
}

TEST(GltfExport, RandomModelsMoveAsBefore) {
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        const ModelData model = randomModel(seed, {.maxInfluences = 11, .scaling = static_cast<Scaling>(seed % 3)});
        const ModelData copy = roundTrip(model, seed % 2 == 0 ? "a.glb" : "a b%é.GLTF");
        EXPECT_TRUE(movesAlike(copy, model, 1e-4F)) << "seed " << seed;
    }
}

TEST(GltfExport, ZUpBecomesYUpUnlessTheOptionSaysOtherwise) {
    ModelData model = randomModel(1);
    model.up = UpAxis::Z;
    EXPECT_TRUE(movesAlike(roundTrip(model, "a.glb"), model, 1e-4F, turn(-90, Vector3::UnitX())));
    EXPECT_TRUE(movesAlike(roundTrip(model, "a.glb", {.up = UpAxis::Y}), model, 1e-4F));
}

TEST(GltfExport, MirroredMeshesHaveTheirTrianglesReversedInTheFile) {
    ModelData model = triangleModel();
    model.meshes[0].bone = 0;
    model.bones[0].rest.scale.x() = -1;
    const std::vector<std::byte> buffer = encodeModel(model, "a.gltf").value().front().bytes;
    EXPECT_TRUE(sameBits(std::span{buffer}.first(6), std::array<std::uint16_t, 3>{0, 2, 1}));
}

TEST(GltfExport, AwkwardClipsKeepTheirMotionAndLength) {
    const ModelData model = awkwardClips();
    const ModelData copy = roundTrip(model, "a.glb");
    ASSERT_EQ(copy.animations.size(), model.animations.size());
    for (std::size_t clip = 0; clip < model.animations.size(); ++clip) {
        EXPECT_EQ(copy.animations[clip].duration, model.animations[clip].duration) << "clip " << clip;
    }
    EXPECT_TRUE(movesAlike(copy, model, 3e-3F));
    EXPECT_EQ(copy.animations[4].tracks[0].translation.interpolation, Interpolation::Step);
    EXPECT_EQ(copy.animations[5].tracks[0].translation.interpolation, Interpolation::CubicSpline);
}

TEST(GltfExport, KeysThatEndEarlyAreHeldOrCloseTheLoop) {
    for (const bool close : {false, true}) {
        const ModelData copy = roundTrip(awkwardClips(), "a.glb", {.closeLoops = close});
        const Keys<Vector3>& line = copy.animations[3].tracks[0].translation;
        EXPECT_THAT(line.times, ElementsAre(0, 1, 2));
        EXPECT_FLOAT_EQ(evaluate(line, 1.5F).x(), close ? 3 : 4);
        EXPECT_FLOAT_EQ(evaluate(copy.animations[5].tracks[0].translation, 1.5F).x(), close ? 0.5F : 1);
    }
}

TEST(GltfExport, MorphsKeepTheirTargetsAndWeights) {
    const ModelData copy = roundTrip(morphingModel(), "a.glb");
    ASSERT_EQ(copy.morphs.size(), 2U);
    EXPECT_THAT(copy.morphs[1].name, HasSubstr("blink"));
    EXPECT_EQ(copy.morphs[1].defaultWeight, 0.25F);
    const MorphTargetData& blink = copy.meshes[0].submeshes[1].morphTargets.back();
    EXPECT_THAT(blink.vertices, ElementsAre(2));
    EXPECT_TRUE(isNear(blink.positions[0], {0, 8, 0}));
    EXPECT_TRUE(isNear(copy.meshes[0].submeshes[0].morphTargets[0].normals.at(1), {0, 1, 0}));
    for (const auto& [clip, morph, time, weight] :
         std::vector<std::tuple<int, int, float, float>>{{0, 0, 0.99F, 0},
                                                         {0, 0, 1, 1},
                                                         {0, 0, 2, 0.75F},
                                                         {0, 0, 3.01F, 0},
                                                         {0, 1, 2, 0.25F},
                                                         {1, 0, 1.99F, 0},
                                                         {1, 0, 2, 1},
                                                         {1, 1, 1, 0.75F},
                                                         {2, 0, 0.5F, 0.15625F},
                                                         {2, 0, 3, 1},
                                                         {2, 1, 1, 0.25F}}) {
        EXPECT_NEAR(weightOf(copy, clip, morph, time), weight, 1e-5F) << clip << ", " << morph << " at " << time;
    }
}

TEST(GltfExport, MaterialsBecomeLinearAndImagesPng) {
    const ModelData model = texturedModel();
    Warnings warnings;
    const ModelData copy = roundTrip(model, "a.glb", {.warnings = &warnings});
    EXPECT_EQ(copy.materials[0].surface.diffuse, Vector4::Ones()); // its map replaces it
    EXPECT_TRUE(copy.materials[2].surface.diffuse.isApprox(Vector4{0.214041F, 1, 0, 1}));
    EXPECT_TRUE(copy.materials[1].surface.diffuse.isApprox(Vector4{0.214041F, 1, 0, 0.5F}));
    EXPECT_EQ(copy.materials[1].surface.alphaMode, AlphaMode::Mask);
    EXPECT_EQ(copy.materials[1].maps[0].binding.offset, Vector2(0.5F, 0));
    EXPECT_EQ(copy.materials[1].maps[0].binding.wrapU, TextureWrap::Clamp);
    ASSERT_EQ(copy.images.size(), 2U);
    EXPECT_EQ(copy.images[copy.materials[1].maps[0].binding.image].bytes, model.images[0].bytes);
    const ImageData& converted = copy.images[copy.materials[0].maps[0].binding.image];
    EXPECT_EQ(converted.mimeType, "image/png");
    EXPECT_THAT(loadImage(converted)->rgba, ElementsAre(10, 20, 30, 255));
    EXPECT_THAT(warnings, Contains(HasSubstr("no/such.tga")));

    const std::string text = packedJson(model);
    EXPECT_THAT(text, HasSubstr(R"("variants":[{"name":"day"},{"name":"night"}])"));
    EXPECT_THAT(text, HasSubstr(R"("mappings":[{"material":0,"variants":[1]},{"material":1,"variants":[0]}])"));
}

TEST(GltfExport, ImagesOfTextureExtensionsArePassedOn) {
    for (const auto& [start, mimeType, extension] : {std::array{"RIFF1234WEBP", "image/webp", "EXT_texture_webp"},
                                                     {"\xABKTX 20\xBB\r\n", "image/ktx2", "KHR_texture_basisu"},
                                                     {"1234ftypavif", "image/avif", "EXT_texture_avif"}}) {
        ModelData model = texturedModel();
        const auto bytes = std::as_bytes(std::span{std::string_view{start}});
        model.images[0].bytes.assign(bytes.begin(), bytes.end());
        const ModelData copy = roundTrip(model, "a.glb");
        const ImageData& image = copy.images.at(copy.materials[1].maps.at(0).binding.image);
        EXPECT_EQ(image.bytes, model.images[0].bytes);
        EXPECT_EQ(image.mimeType, mimeType);
        const std::string text = packedJson(model);
        EXPECT_THAT(text, HasSubstr(std::string{R"("extensionsRequired":[")"} + extension));
        EXPECT_THAT(text, HasSubstr(std::string{extension} + R"(":{"source":0})"));
    }
}

TEST(GltfExport, TheDefaultSetDoesNotBecomeAnotherVariant) {
    ModelData model = texturedModel();
    model.materialSets[0].name = "default";
    const ModelData copy = roundTrip(model, "a.glb");
    ASSERT_EQ(copy.materialSets.size(), 2U);
    const std::int32_t thread = copy.meshes[0].submeshes[0].materialThread;
    EXPECT_EQ(copy.materialSets[0].materials.at(thread), 1);
    EXPECT_EQ(copy.materialSets[1].materials.at(thread), 0);
}

TEST(GltfExport, RepairsWhatGltfForbidsAndNamesWhatItCannotHold) {
    Warnings warnings;
    const ModelData copy = roundTrip(untidyModel(), "a.glb", {.warnings = &warnings});
    EXPECT_EQ(copy.bones[0].name, "café <&\"\n");
    const SubmeshData& cloth = std::ranges::find(copy.meshes, 0, &MeshData::skin)->submeshes[0];
    EXPECT_TRUE(isNear(cloth.normals[2], Vector3::UnitZ()));
    EXPECT_FLOAT_EQ(cloth.influences[0].weight, 0.75F);
    EXPECT_EQ(std::ranges::count(copy.meshes, false, &MeshData::attached), 1);
    for (const char* loss : {"springs", "levels of detail", "sum to 1", "without triangles"}) {
        EXPECT_THAT(warnings, Contains(HasSubstr(loss)));
    }
}

TEST(Save, RefusesAnUnknownExtensionAnInvalidModelAndTooMuchData) {
    EXPECT_TRUE(failsWith(encodeModel(ModelData{}, "a.fbx"), ErrorCode::InvalidArgument, {"a.fbx", ".glb"}));
    EXPECT_TRUE(failsWith(encodeModel({.bones = {{.parent = 4}}}, "a.glb"), ErrorCode::InvalidAsset, {"parent"}));
    EXPECT_TRUE(failsWith(encodeModel(randomModel(1), "a.glb", {.limits = {.maxDataBytes = 100}}),
                          ErrorCode::LimitExceeded, {"maxDataBytes"}));
}

TEST(Save, ImagesKeepClearOfThePreviewAndLooseOnesAreNamed) {
    ModelData model = texturedModel();
    model.images.push_back({.name = "clearcoat", .bytes = model.images[0].bytes});
    for (const char* file : {"hero.gltf", "hero.cfg"}) {
        for (const char* name : {"", "hero.png", "\xE9"}) {
            model.images[0].name = name;
            Warnings warnings;
            const std::vector<OutputFile> files = encodeModel(model, file, {.warnings = &warnings}).value();
            const auto image = std::ranges::find(files, model.images[0].bytes, &OutputFile::bytes);
            ASSERT_NE(image, files.end());
            EXPECT_EQ(image->path, "hero_texture.png");
            EXPECT_THAT(warnings, Contains(HasSubstr("\"clearcoat\": an image that no material uses")));
        }
    }
}

TEST(Save, FurtherCopiesOfOneImageFileCountAgainstTheLimit) {
    std::vector<std::byte> png = encodePng({1, 1, {1, 2, 3, 4}}).value();
    png.resize(100'000);
    MemoryFileSystem memory;
    memory.add("skin.png", png);
    const SaveOptions options{.fileSystem = &memory, .limits = {.maxDataBytes = 150'000}};
    for (const char* file : {"a.glb", "a.cfg"}) {
        ModelData model{.materials = {{.maps = {{.binding = {.image = 0}}}}}, .images = {{.path = "skin.png"}}};
        EXPECT_TRUE(succeeds(encodeModel(model, file, options)));
        for (const std::int32_t image : {1, 2}) {
            model.materials.push_back({.maps = {{.binding = {.image = image}}}});
            model.images.push_back({.path = "skin.png"});
        }
        EXPECT_TRUE(failsWith(encodeModel(model, file, options), ErrorCode::LimitExceeded, {"maxDataBytes"}));
    }
}

TEST(Save, ABakedModelIsSavedToo) {
    const ScratchFolder folder;
    const ModelData model = randomModel(2, {.linearOnly = true});
    ASSERT_TRUE(succeeds(saveModel(*baked(model), folder.path / "a.glb")));
    EXPECT_TRUE(movesAlike(loadModelData(folder.path / "a.glb").value(), model, 0.02F));
}

TEST(Save, ProgressCountsEveryPartAndCanEndTheSave) {
    for (const char* file : {"a.glb", "a.cfg"}) {
        std::vector<std::size_t> left;
        SaveOptions options{.progress = [&](const SaveProgress& progress) -> Result<void> {
            left.push_back(progress.total - progress.done);
            return {};
        }};
        ASSERT_TRUE(succeeds(encodeModel(texturedModel(), file, options)));
        EXPECT_THAT(left, ElementsAre(3, 2, 1, 0));
        options.progress = [](const SaveProgress&) -> Result<void> { return Error{ErrorCode::Io, "cancelled"}; };
        EXPECT_TRUE(failsWith(encodeModel(texturedModel(), file, options), ErrorCode::Io, {"cancelled"}));
    }
}

TEST(Save, AFailureAtTheLastFilePutsTheOthersBack) {
    const ScratchFolder folder;
    std::ofstream{folder.path / "a.bin"} << "old";
    fs::create_directory(folder.path / "a.gltf");
    Warnings warnings;
    EXPECT_TRUE(failsWith(saveModel(texturedModel(), folder.path / "a.gltf", {.warnings = &warnings}), ErrorCode::Io,
                          {"a.gltf"}));
    EXPECT_EQ(textOf(folder.path / "a.bin"), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator{folder.path}, {}), 2);
    EXPECT_TRUE(warnings.empty());

    fs::remove(folder.path / "a.gltf");
    ASSERT_TRUE(succeeds(saveModel(texturedModel(), folder.path / "a.gltf")));
    EXPECT_EQ(textOf(folder.path / "a.bin"), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator{folder.path}, {}), 5); // with a_2.bin and two images
}

void expectKhronosAccepts(const fs::path& folder) {
    if (!fs::exists(gltfValidatorPath() + "/node_modules/gltf-validator/package.json")) {
        const char* ci = std::getenv("CI");
        ASSERT_FALSE(ci != nullptr && std::string_view{ci} == "true") << "gltf-validator is not installed";
        GTEST_SKIP() << "gltf-validator is not in " << gltfValidatorPath() << "; ./run test installs it";
    }
    const std::string command = "node \"" + testSourcePath("io/gltf/validate.js") + "\" \"" + gltfValidatorPath() +
                                "\" \"" + folder.string() + '"';
    EXPECT_EQ(std::system(command.c_str()), 0);
}

TEST(KhronosValidator, AcceptsExportedFixtures) {
    std::vector<ModelData> models{{}, boneChain(3), awkwardClips(), morphingModel(), texturedModel(), untidyModel()};
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
        models.push_back(randomModel(
            seed, {.bones = seed == 0 ? 300U : 9U, .maxInfluences = 13, .scaling = static_cast<Scaling>(seed % 3)}));
    }
    const ScratchFolder folder;
    for (std::size_t index = 0; index < models.size(); ++index) {
        const std::string stem = "é #" + std::to_string(index);
        ASSERT_TRUE(succeeds(saveModel(models[index], folder.path / pathFromUtf8(stem + ".glb"))));
        ASSERT_TRUE(succeeds(saveModel(models[index], folder.path / pathFromUtf8(stem + ".gltf"),
                                       {.up = UpAxis::Z, .closeLoops = true})));
    }
    expectKhronosAccepts(folder.path);
}

class KhronosValidatorOnAssets : public AssetTest {};

TEST_F(KhronosValidatorOnAssets, AcceptsEveryExportedModel) {
    const ScratchFolder folder;
    int count = 0;
    for (const char* set : {"cal3d", "gltf"}) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator{assetPath(set)}) {
            const fs::path& file = entry.path();
            if (file.extension() == ".cfg" || file.extension() == ".glb" || file.extension() == ".gltf") {
                const Result<ModelData> model = loadModelData(file);
                if (!model && model.error().code == ErrorCode::Unsupported) {
                    continue; // a build without Draco
                }
                ASSERT_TRUE(succeeds(model));
                const std::string name = std::to_string(++count) + file.stem().string() + ".glb";
                ASSERT_TRUE(succeeds(saveModel(*model, folder.path / name)));
            }
        }
    }
    EXPECT_GE(count, 20);
    expectKhronosAccepts(folder.path);
}

TEST(Export, WarnsOfLightmapsAndWireframesThatAFormatLacks) {
    ModelData model = texturedModel();
    model.materials[0].surface.wireframe = true;
    model.materials[0].maps.push_back({.binding = {.image = 0, .usage = TextureUsage::Lightmap}});
    for (const auto& [file, phrase] : {std::pair{"model.glb", "glTF has no wireframe"},
                                       {"model.glb", "no place in a glTF material"},
                                       {"model.cfg", "Cal3D has no wireframe"}}) {
        Warnings warnings;
        roundTrip(model, file, {.warnings = &warnings});
        EXPECT_THAT(warnings, ::testing::Contains(::testing::HasSubstr(phrase)));
    }
}

} // namespace
} // namespace sinew::test
