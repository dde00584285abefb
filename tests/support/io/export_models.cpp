#include "support/io/export_models.hpp"

#include "support/fixtures.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"

#include <sinew/io/image.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/paths.hpp>

#include <random>

namespace sinew::test {
namespace {

SubmeshData triangle() {
    return submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
}

} // namespace

ModelData triangleModel() {
    ModelData model = boneChain(1);
    model.meshes.push_back({.name = "sail", .submeshes = {triangle()}});
    return model;
}

ModelData awkwardClips() {
    ModelData model = triangleModel();
    model.meshes[0].bone = 0;
    TrackData spline = slideTrack({-1, 3}, {0, 0, 9, -9, 4, 0}, 0, Interpolation::CubicSpline);
    spline.rotation = {{0, 1}, {turn(0), turn(0), turn(0), turn(0), {3, 0, 0, 3}, turn(0)}, Interpolation::CubicSpline};
    model.animations = {clipOf(2, {slideTrack({0, 0, 1, 1, 1, 2, 2}, {7, 0, 1, 9, 5, 6, 8})}),
                        clipOf(1, {slideTrack({-1, 3}, {0, 4})}),
                        clipOf(2, {spline}),
                        clipOf(2, {slideTrack({0, 1}, {2, 4})}),
                        clipOf(2, {slideTrack({0.5F, 1, 1}, {1, 2, 3}, 0, Interpolation::Step)}),
                        clipOf(2, {slideTrack({0, 1}, {0, 0, 3, 3, 1, 50}, 0, Interpolation::CubicSpline)}),
                        clipOf(0, {slideTrack({0}, {5})}),
                        clipOf(3, {})};
    return model;
}

ModelData morphingModel() {
    ModelData model = triangleModel();
    model.morphs = {{.name = "smile"}, {.name = "blink", .defaultWeight = 0.25F}};
    std::vector<SubmeshData>& submeshes = model.meshes[0].submeshes;
    submeshes.push_back(triangle());
    submeshes[0].morphTargets = {{0, {0, 1}, {{0, 0, 1}, {0, 0, 2}}, {{1, 0, 0}, {0, 1, 0}}}};
    submeshes[1].morphTargets = {{1, {2}, {{0, 4, 0}}}, {1, {2}, {{0, 4, 0}}}};
    const auto clip = [](std::vector<MorphTrackData> tracks) {
        return AnimationData{.duration = 4, .morphTracks = std::move(tracks)};
    };
    model.animations = {clip({{0, {{1, 3}, {1, 0.5F}}, true}}),
                        clip({{0, {{0, 2}, {0, 1}, Interpolation::Step}}, {1, {{0, 4}, {1, 0}}}}),
                        clip({{0, {{0, 2}, {0, 0, 0, 0, 1, 7}, Interpolation::CubicSpline}}})};
    return model;
}

ModelData texturedModel() {
    ModelData model = triangleModel();
    model.meshes[0].submeshes[0].materialThread = 0;
    model.meshes[0].submeshes[0].uvSets = {{{0, 0}, {1, 0}, {0, 1}}};
    model.meshes[0].submeshes.push_back(triangle());
    model.meshes[0].submeshes[1].materialThread = 0;
    const std::string_view raw{"\1\0\0\0\1\0\0\0\3\0\0\0\x0A\x14\x1E", 15};
    const auto rawBytes = std::as_bytes(std::span{raw});
    model.images = {{.name = "../skin.png", .bytes = encodePng({1, 1, {1, 2, 3, 4}}).value()},
                    {.name = "SKIN.raw", .bytes = {rawBytes.begin(), rawBytes.end()}},
                    {.name = "lost", .path = "no/such.tga"}};
    model.materials = {{"plain", {.diffuse = {0.5F, 1, 0, 0}}, {{.binding = {.image = 1}}}},
                       {"fancy",
                        {.diffuse = {0.214041F, 2, 0, 0.5F},
                         .emissive = {4, 2, 0},
                         .alphaMode = AlphaMode::Mask,
                         .colorSpace = ColorSpace::Linear,
                         .twoSided = true},
                        {{.binding = {.image = 1, .strength = 3, .usage = TextureUsage::Occlusion}},
                         {.binding = {.image = 0, .offset = {0.5F, 0}, .scale = {2, 2}, .wrapU = TextureWrap::Clamp}}}},
                       {"broken",
                        {.diffuse = {0.5F, 1, 0, 0}, .unlit = true},
                        {{.binding = {.image = 2}}, {.binding = {.image = 0, .uvSet = 4'000'000'000}}}}};
    model.materialSets = {{"day", {1}}, {"night", {0}}};
    return model;
}

ModelData untidyModel() {
    ModelData model = boneChain(2);
    model.bones[0].name = "caf\xE9 <&\"\n";
    model.bones[1].rest.rotation = {2, 0, 0, 0};
    model.skins.emplace_back();
    SubmeshData cloth =
        submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{{0, 1}, {1, 3}}, {{1, 0}}, {{1, 0.5F}, {1, 0.5F}}});
    cloth.normals[2].setZero();
    cloth.tangents = {{0, 0, 0, 0}, {3, 0, 0, -2}, {0, 1, 0, 1}};
    cloth.colors = {{2, -1, 0, 1}, {0, 0, 0, 1}, {1, 1, 1, 1}};
    cloth.springs = {{0, 1, 1, 1}};
    cloth.clothWeights = {0, 1, 1};
    cloth.collapses = {{0, 1}};
    model.meshes = {{.name = "../../evil\nmesh=x", .skin = 0, .submeshes = {cloth, {}, triangle()}},
                    {.name = "Twin", .submeshes = {{}}},
                    {.name = "twin", .attached = false, .submeshes = {triangle()}}};
    return model;
}

ModelData roundTrip(const ModelData& model, const char* file, const SaveOptions& options) {
    MemoryFileSystem memory;
    for (const OutputFile& output : must(encodeModel(model, pathFromUtf8(file), options))) {
        memory.add(pathToUtf8(output.path), output.bytes);
    }
    return must(loadModelData(pathFromUtf8(file), {.fileSystem = &memory}));
}

::testing::AssertionResult movesAlike(const ModelData& copy, const ModelData& original, float tolerance,
                                      const Quaternion& turn) {
    ModelData sorted = copy; // glTF orders meshes by their nodes; the originals have their rigid ones last
    std::stable_partition(sorted.meshes.begin(), sorted.meshes.end(),
                          [](const MeshData& mesh) { return mesh.skin >= 0; });
    std::vector<std::vector<Layer>> moments{{}};
    for (std::uint32_t clip = 0; clip < original.animations.size(); ++clip) {
        for (const float share : {0.0F, 0.13F, 0.37F, 0.49F, 0.5F, 0.71F, 0.99F, 1.0F}) {
            moments.push_back({{AnimationId{clip}, share * original.animations[clip].duration, 1, LayerMode::Action}});
        }
    }
    for (const std::vector<Layer>& layers : moments) {
        std::vector<Vector3> expected = reference::skin(original, reference::bones(original, layers)).positions;
        for (Vector3& point : expected) {
            point = turn * point;
        }
        const std::vector<Vector3> actual = reference::skin(sorted, reference::bones(copy, layers)).positions;
        if (::testing::AssertionResult near = allNear(actual, expected, tolerance); !near) {
            return layers.empty() ? near << " at rest"
                                  : near << " in clip " << toIndex(layers[0].clip) << " at " << layers[0].time;
        }
    }
    return ::testing::AssertionSuccess();
}

ScratchFolder::ScratchFolder()
    : path(std::filesystem::temp_directory_path() / ("sinew-export-" + std::to_string(std::random_device{}()))) {
    std::filesystem::create_directory(path);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

} // namespace sinew::test
