#include "support/assets.hpp"
#include "support/cooked_sample.hpp"

#include "support/results.hpp"
#include "support/surfaces.hpp"

#include <core/baked/model.hpp>
#include <sinew/core/scene_data.hpp>

#include <gmock/gmock.h>

#include <fstream>

namespace sinew::test {
namespace {

using ::testing::ElementsAre;

std::shared_ptr<const CoreModel> fixture() {
    std::ifstream file{storedPath("annex1.sinew"), std::ios::binary};
    const std::string bytes{std::istreambuf_iterator<char>{file}, {}};
    return must(viewCooked(std::as_bytes(std::span{bytes}), {.copy = true}));
}

void expectAnnotations(const CoreModel& core) {
    EXPECT_EQ(core.name(), "Stage");
    EXPECT_EQ(core.copyright(), "CC-BY Ada");
    EXPECT_EQ(core.extras(), R"({"level":3})");
    EXPECT_EQ(core.extras(BoneId{0}), "");
    EXPECT_EQ(core.extras(BoneId{1}), R"("bone")");
    EXPECT_EQ(core.extras(MeshId{0}), R"("mesh")");
    EXPECT_EQ(core.extras(MeshId{1}), "");
    EXPECT_EQ(core.extras(AnimationId{1}), R"("clip")");
    EXPECT_EQ(core.extras(MaterialId{1}), R"("material")");
    EXPECT_EQ(core.images()[0].extras, R"("image")");
    EXPECT_EQ(core.materials()[1].maps[0].binding.minFilter, MinFilter::NearestMipmapLinear);
    EXPECT_EQ(core.mesh({}).geometryName(), "torso");
    const CoreSubmesh& submesh = core.mesh({}).submesh(1);
    EXPECT_EQ(submesh.extras(), R"("submesh")");
    EXPECT_TRUE(failsWith(submesh.findAttribute("_RAIN"), ErrorCode::NotFound, {"_RAIN"}));
    const CoreAttribute wind = must(submesh.findAttribute("_WIND"));
    for (std::size_t vertex = 0; vertex < submesh.vertexCount(); ++vertex) {
        EXPECT_EQ(wind.values[2 * vertex + 1], 2 * submesh.sourceVertices()[vertex] + 1);
    }
    const ModelData data = core.toData();
    EXPECT_EQ(data.skins[0].extras, R"("skin")");
    EXPECT_THAT(data.meshes[0].submeshes[1].morphTargets[0].tangents, ElementsAre(Vector3(-1, 1, 0)));
}

TEST(Annotations, SurviveBakingCookingUnbakingAndExtending) {
    const auto core = baked(annotatedModel());
    expectAnnotations(*core);
    const Bytes bytes = cook(*core).value();
    const auto viewed = must(viewCooked(bytes));
    expectAnnotations(*viewed);
    EXPECT_TRUE(sameBytes(cook(*viewed).value(), bytes));
    EXPECT_TRUE(sameBits(playEverything(viewed), playEverything(core)));
    expectAnnotations(*baked(viewed->toData()));

    ModelData more{.animations = {holdClip(1)}, .copyright = "CC-BY Ada", .extras = "0", .name = "Other"};
    more.animations[0].extras = "7";
    const auto extended = must(viewCooked(must(cook(*must(extend(*viewed, more)))), {.copy = true}));
    expectAnnotations(*extended);
    EXPECT_EQ(extended->extras(AnimationId{2}), "7");
    EXPECT_EQ(must(extend(*core, {.copyright = "CC0 Bo"}))->copyright(), "CC-BY Ada\nCC0 Bo");
}

TEST(Annotations, AFlattenedSceneKeepsThoseOfItsMeshesAndEveryCredit) {
    const SceneData scene{.library = {.copyright = "CC0 Bo", .name = "Hall"},
                          .assets = {{.files = {"ada.glb"}, .model = baked(annotatedModel())}},
                          .nodes = {{.content = ModelNode{}}, {.content = ModelNode{}}}};
    const ModelData flat = must(flatten(scene));
    EXPECT_EQ(flat.name, "Hall");
    EXPECT_EQ(flat.copyright, "CC0 Bo\nCC-BY Ada");
    EXPECT_EQ(flat.meshes[0].geometryName + flat.meshes[0].extras, R"(torso"mesh")");
    EXPECT_EQ(flat.meshes[0].submeshes[1].attributes.at(0).values.size(), 24U);
}

TEST(Annotations, BadOnesAreRefused) {
    ModelData data = annotatedModel();
    AttributeData& wind = data.meshes[0].submeshes[1].attributes[0];
    wind.values[3] = notANumber;
    EXPECT_TRUE(failsWith(validate(data), ErrorCode::InvalidAsset, {"submesh 1", "\"_WIND\""}));
    wind.width = 3;
    EXPECT_TRUE(failsWith(validate(data), ErrorCode::InvalidAsset, {"24 numbers", "width 3"}));
}

TEST(Annotations, AModelWithoutThemGetsNoSectionsForThem) {
    ModelData plain = sampleModel();
    plain.meshes[0].submeshes[0].morphTargets[0].normals.clear(); // which would turn its tangents
    EXPECT_EQ(readAt<std::uint32_t>(cook(*baked(plain)).value(), 20), 7U);
}

TEST(DataLimit, TheSizeThatARefusalNamesIsJustEnough) {
    const ModelData data = annotatedModel();
    const auto refused = bake(data, {.limits = {.maxDataBytes = 500}});
    ASSERT_TRUE(failsWith(refused, ErrorCode::LimitExceeded, {"mesh \"body\"", "at least ", "--max-data-bytes"}));
    const std::string& message = refused.error().message;
    const std::size_t needed = std::stoul(message.substr(message.find("at least ") + 9));
    EXPECT_TRUE(succeeds(bake(data, {.limits = {.maxDataBytes = needed}})));
    EXPECT_TRUE(failsWith(bake(data, {.limits = {.maxDataBytes = needed - 1}}), ErrorCode::LimitExceeded));
}

TEST(Annex1, KeepsItsAnnotationsAndSplitVertices) {
    const auto core = fixture();
    expectAnnotations(*core);
    const CoreMesh& seams = core->mesh(MeshId{2});
    const std::array<std::pair<std::size_t, std::size_t>, 3> counts{{{9, 12}, {9, 12}, {8, 24}}};
    for (std::size_t index = 0; index < counts.size(); ++index) {
        EXPECT_EQ(std::pair(seams.submesh(index).sourceVertexCount(), seams.submesh(index).vertexCount()),
                  counts[index]);
    }
    const std::vector<SubmeshData> back = core->toData().meshes[2].submeshes;
    const std::vector<SubmeshData> source = annotatedModel().meshes[2].submeshes;
    EXPECT_TRUE(sameBits(back[0].collapses, source[0].collapses));
    EXPECT_EQ(back[0].tangentUvSet, 0U);
    EXPECT_TRUE(sameBits(back[1].springs, source[1].springs));
    EXPECT_TRUE(back[2].flatShaded);
    EXPECT_EQ(back[2].indices, source[2].indices);
}

TEST(Fingerprint, DoesNotChangeWhenVerticesAreSplit) {
    const ModelData data = carriedByABone(mirroredSheet(2));
    EXPECT_EQ(detail::baked(*baked(data, {.tangentUvSet = 0})).fingerprint, detail::baked(*baked(data)).fingerprint);
}

} // namespace
} // namespace sinew::test
