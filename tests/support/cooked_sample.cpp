#include "support/cooked_sample.hpp"

#include "support/assets.hpp"
#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/surfaces.hpp"

#include <core/base/checksum.hpp>

#include <fstream>
#include <numeric>

namespace sinew::test {
namespace {

/// Twelve vertices at (0, 0), (1, 0), (0, 0.5), (1, 0.5) and so on. The lowest four follow bone 0, the highest four
/// bone 1, and the others both.
SubmeshData ladder() {
    std::vector<Vector3> positions;
    std::vector<std::vector<Influence>> influences;
    for (int rung = 0; rung < 6; ++rung) {
        const float upper = rung < 2 ? 0.0F : (rung < 4 ? 0.25F : 1.0F);
        for (const float x : {0.0F, 1.0F}) {
            positions.emplace_back(x, 0.5F * static_cast<float>(rung), 0.0F);
            influences.push_back({{0, 1.0F - upper}, {1, upper}});
        }
    }
    return submeshOf(positions, influences);
}

MeshData bodyMesh() {
    SubmeshData progressive = ladder();
    progressive.materialThread = 0;
    addStripCollapses(progressive, 9);
    progressive.morphTargets = {{0, {0, 11}, {{0, 0, 2}, {0, 0, 4}}, {{1, 0, 0}, {0, 0, 0}}}};
    progressive.tangents.assign(12, {1, 0, 0, -1});
    progressive.colors.assign(12, {1, 0.5F, 0.25F, 1});
    progressive.uvSets.resize(1);
    for (const Vector3& position : progressive.positions) {
        progressive.uvSets[0].emplace_back(position.x(), position.y() / 4);
    }
    SubmeshData levelled = ladder();
    levelled.lodIndices = {{0, 1, 4, 4, 1, 5, 4, 5, 10}, {0, 1, 10}};
    return {.name = "body", .skin = 0, .submeshes = {progressive, levelled}};
}

MeshData flagMesh() {
    SubmeshData flag = submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 0, -1}});
    flag.clothWeights = {0, 0, 2};
    flag.springs = {{0, 2, 500, 1}, {1, 2, 500, std::sqrt(2.0F)}};
    return {.name = "flag", .bone = 1, .submeshes = {flag}};
}

/// Each of its submeshes has vertices that the baker splits.
MeshData seamsMesh() {
    SubmeshData progressive = mirroredSheet(2);
    progressive.tangentUvSet = 0;
    SubmeshData cloth = progressive;
    progressive.indices = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 3, 7, 6, 3, 4, 7, 4, 8, 7, 4, 5, 8};
    progressive.collapses = {{3, 1}, {4, 2}, {5, 1}};
    progressive.morphTargets = {{0, {4}, {{0, 0.25F, 0}}}};
    cloth.clothWeights = {0, 0, 0, 0, 1, 0, 0, 1, 0};
    cloth.springs = {{1, 4, 500, 0.5F}, {4, 7, 500, 0.5F}};
    return {.name = "seams", .bone = 0, .submeshes = {progressive, cloth, flatShadedCube()}};
}

/// Packed rotations that end at different times and have a seam, constant translations, and scales at rest.
AnimationData waveClip() {
    TrackData tip = turnTrack({0, 0.5F}, {0, 30}, 1);
    tip.translation = {{0}, {{0, 2, 0}}};
    AnimationData clip = clipOf(2, {turnTrack({0, 1}, {0, 90}), tip}, true);
    clip.name = "wave";
    return clip;
}

/// Translations too far for 16 bits, a jump in scale, and morph keys.
AnimationData travelClip() {
    TrackData root = slideTrack({0, 1}, {0, 1000});
    root.scale = {{0, 0.75F}, {Vector3::Ones(), Vector3::Constant(2)}, Interpolation::Step};
    AnimationData clip = clipOf(1, {root});
    clip.name = "travel";
    clip.morphTracks = {{0, {{0, 1}, {0, 1}}}, {1, {{0, 1}, {0, 0, 0, 0, 1, 0}, Interpolation::CubicSpline}, true}};
    return clip;
}

void appendSkinned(const Model& model, std::vector<float>& numbers) {
    const std::size_t count = model.physique().vertexCount();
    const bool tangents = model.physique().checkTargets({.tangents = {&numbers, 16, count}}).has_value();
    // Exactly as large as needed, so that a sanitizer sees any overrun.
    std::vector<float> vertices(6 * count);
    std::vector<float> rest(10 * count);
    if (count > 0) {
        model
            .skin({.positions = {vertices.data(), 24, count},
                   .normals = {&vertices[3], 24, count},
                   .tangents = {tangents ? rest.data() : nullptr, 40, count}})
            .value();
        model.physique().writeUvs({&rest[4], 40, count}).value();
        model.physique().writeColors({&rest[6], 40, count}).value();
    }
    numbers.insert(numbers.end(), vertices.begin(), vertices.end());
    numbers.insert(numbers.end(), rest.begin(), rest.end());
    for (const std::uint32_t index : sourceFaces(model.physique())) {
        numbers.push_back(static_cast<float>(index));
    }
    numbers.push_back(model.bounds().max.x());
}

} // namespace

ModelData sampleModel() {
    ModelData data = boneChain(2);
    data.up = UpAxis::Z;
    data.bones[0].name = "root";
    data.bones[1].name = "tip";
    data.morphs = {{"bulge"}, {"spare", 0.5F, MorphBlend::Additive}};
    data.meshes = {bodyMesh(), flagMesh()};
    data.animations = {waveClip(), travelClip()};
    data.images = {{.name = "dot", .mimeType = "image/x-test", .bytes = {std::byte{1}, std::byte{2}, std::byte{3}}}};
    data.materials = {
        {"plain"},
        {"cloth",
         {.diffuse = {0.5F, 0.25F, 1, 1}, .roughness = 0.75F, .alphaMode = AlphaMode::Mask, .twoSided = true},
         {{"dot.png", "Diffuse", {.image = 0, .scale = {2, 3}, .wrapV = TextureWrap::Mirror}}}}};
    data.materialSets = {{"summer", {0}}, {"winter", {1}}};
    return data;
}

Bytes cookedSample() {
    return cook(*baked(sampleModel())).value();
}

ModelData annotatedModel() {
    ModelData data = sampleModel();
    data.name = "Stage";
    data.copyright = "CC-BY Ada";
    data.extras = R"({"level":3})";
    data.bones[1].extras = R"("bone")";
    data.skins[0].extras = R"("skin")";
    data.animations[1].extras = R"("clip")";
    data.materials[1].extras = R"("material")";
    data.materials[1].maps[0].binding.minFilter = MinFilter::NearestMipmapLinear;
    data.images[0].extras = R"("image")";
    data.meshes[0].extras = R"("mesh")";
    data.meshes[0].geometryName = "torso";
    SubmeshData& levelled = data.meshes[0].submeshes[1];
    levelled.extras = R"("submesh")";
    levelled.attributes = {{"_WIND", 2, std::vector<float>(24)}};
    std::iota(levelled.attributes[0].values.begin(), levelled.attributes[0].values.end(), 0.0F);
    levelled.tangents.assign(12, {1, 0, 0, 1});
    levelled.morphTargets = {{1, {5}, {{0, 0, 0}}, {}, {{-1, 1, 0}}}};
    data.meshes.push_back(seamsMesh());
    return data;
}

ModelData measuredModel() {
    ModelData data = sampleModel();
    data.meshes[0].submeshes[1].lodErrors = {0.25F, 0.5F};
    return data;
}

ModelData markedModel() {
    ModelData data = sampleModel();
    data.animations[0].markers = {{"trail", 1.5F, false, 1}, {"step", 0.25F, true, 0, R"({"sound":"gravel"})"}};
    data.animations[1].markers = {{"go", 0.5F}};
    data.animations[1].rootMotion = {{{0, 1}, {{0, 0, 0}, {3, 4, 0}}}};
    return data;
}

std::shared_ptr<const CoreModel> viewStored(const char* name) {
    std::ifstream file{storedPath(name), std::ios::binary};
    const std::string bytes{std::istreambuf_iterator<char>{file}, {}};
    return viewCooked(std::as_bytes(std::span{bytes}), {.copy = true, .name = name}).value();
}

std::vector<float> playEverything(const std::shared_ptr<const CoreModel>& core) {
    Model model{core};
    for (std::size_t mesh = 0; mesh < core->meshCount(); ++mesh) {
        model.attachMesh(static_cast<MeshId>(mesh)).value();
    }
    model.enableCloth().value();
    if (core->skeleton().boneCount() > 0) {
        model.cloth()->setColliders(std::array{ClothCollider{.radius = 1.5F}}).value();
    }
    std::vector<float> numbers;
    std::vector<Layer> layers;
    for (std::size_t index = 0; index < core->animationCount(); ++index) {
        const auto clip = static_cast<AnimationId>(index);
        for (const float share : {0.0F, 0.1F, 0.26F, 0.5F, 0.75F, 0.99F, 1.0F}) {
            for (const LayerMode mode : {LayerMode::Action, LayerMode::Cycle}) {
                layers.push_back({clip, share * core->animation(clip).duration(), 0.05F, mode});
                model.pose({&layers.back(), 1}).value();
                for (const Matrix3x4& matrix : model.deformation().palette) {
                    numbers.insert(numbers.end(), matrix.data(), matrix.data() + matrix.size());
                }
            }
        }
    }
    for (const SkinningMethod method : {SkinningMethod::Linear, SkinningMethod::DualQuaternion}) {
        model.setSkinningMethod(method).value();
        model.advance(0.05F);
        model.pose(layers).value();
        for (const float level : {1.0F, 0.99F, 0.7F, 0.45F, 0.2F, 0.0F}) {
            model.setLodLevel(level).value();
            appendSkinned(model, numbers);
        }
    }
    return numbers;
}

void repairChecksum(Bytes& bytes) {
    writeAt(bytes, 8, detail::xxh64(std::span{bytes}.subspan(16)));
}

} // namespace sinew::test
