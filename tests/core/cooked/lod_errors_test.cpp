#include "support/cooked_sample.hpp"
#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <core/baked/model.hpp>
#include <sinew/core/model_editing.hpp>

#include <gmock/gmock.h>

namespace sinew::test {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;

TEST(LodErrors, SurviveBakingCookingAndToData) {
    const auto fresh = baked(measuredModel());
    const Bytes bytes = must(cook(*fresh));
    const auto stored = viewStored("lod1.sinew");
    for (const auto& core : {fresh, must(viewCooked(bytes)), stored, baked(stored->toData()),
                             must(extend(*stored, {.animations = {holdClip(1)}}))}) {
        EXPECT_THAT(core->toData().meshes[0].submeshes[1].lodErrors, ElementsAre(0.25F, 0.5F));
        // The levels have 10, 3 and 1 triangles. Beside them are a flag of 1 and a progressive strip of 10, which
        // takes 6 of its 9 steps at 0.3.
        EXPECT_THAT(core->lodLevels(),
                    ElementsAre(FieldsAre(1.0F, 0.0F, 21U), FieldsAre(0.3F, 0.25F, 8U), FieldsAre(0.0F, 0.5F, 3U)));
        EXPECT_EQ(core->lodLevelWithin(0.24F), 1.0F);
        EXPECT_EQ(core->lodLevelWithin(0.25F), 0.3F);
        EXPECT_EQ(core->lodLevelWithin(infinity), 0.0F);
        EXPECT_EQ(core->lodLevelWithin(notANumber), 1.0F);
    }
}

TEST(LodErrors, SurviveTheSplittingOfVertices) {
    ModelData data = measuredModel();
    SubmeshData& submesh = data.meshes[0].submeshes[1];
    submesh.normals.clear();
    submesh.flatShaded = true;
    submesh.positions[5].z() = 1.0F;
    const auto core = baked(data);
    ASSERT_GT(core->mesh({}).submesh(1).vertexCount(), 12U);
    EXPECT_THAT(core->toData().meshes[0].submeshes[1].lodErrors, ElementsAre(0.25F, 0.5F));
}

TEST(LodErrors, AreAbsentFromReleasedFilesAndWhereTheListsHaveChanged) {
    ModelData edited = measuredModel();
    edited.meshes[0].submeshes[1].lodIndices.pop_back();
    for (const auto& core : {viewStored("version1.sinew"), baked(edited)}) {
        EXPECT_TRUE(core->lodLevels().empty());
        EXPECT_EQ(core->lodLevelWithin(100.0F), 1.0F);
        EXPECT_TRUE(core->toData().meshes[0].submeshes[1].lodErrors.empty());
    }
}

TEST(LodErrors, ScaleWithTheirMesh) {
    ModelData data = measuredModel();
    must(scaleModel(data, 4.0F));
    EXPECT_THAT(data.meshes[0].submeshes[1].lodErrors, ElementsAre(1.0F, 2.0F));
    transformMesh(data.meshes[0], toMatrix({.scale = {1, -3, 2}}));
    EXPECT_THAT(data.meshes[0].submeshes[1].lodErrors, ElementsAre(3.0F, 6.0F));
}

TEST(LodErrors, ThatFallOrAreNoNumbersAreRefused) {
    const Bytes bytes = must(cook(*baked(measuredModel())));
    const auto core = must(viewCooked(bytes));
    const detail::LevelError& last = detail::baked(core->mesh({}).submesh(1)).levelErrors[1];
    const auto viewWith = [&](const void* field, auto value) {
        Bytes damaged = bytes;
        writeAt(damaged, static_cast<std::size_t>(static_cast<const std::byte*>(field) - bytes.data()), value);
        repairChecksum(damaged);
        return viewCooked(damaged, {.copy = true});
    };
    for (const float wrong : {0.2F, -1.0F, notANumber, infinity}) {
        ModelData data = measuredModel();
        data.meshes[0].submeshes[1].lodErrors[1] = wrong;
        EXPECT_TRUE(failsWith(validate(data), ErrorCode::InvalidAsset, {"body", "error of LOD level 1"}));
        EXPECT_TRUE(failsWith(viewWith(&last.error, wrong), ErrorCode::InvalidAsset, {"body", "error of LOD level 1"}));
    }
    for (const float wrong : {0.4F, -1.0F, notANumber}) {
        EXPECT_TRUE(failsWith(viewWith(&last.lodLevel, wrong), ErrorCode::InvalidAsset, {"LOD level 1 is drawn from"}));
    }
    const std::byte* count = reinterpret_cast<const std::byte*>(&last - 1) - 4;
    EXPECT_TRUE(failsWith(viewWith(count, 1U), ErrorCode::InvalidAsset, {"mesh 0", "LOD errors"}));
}

} // namespace
} // namespace sinew::test
