#include "support/allocations.hpp"
#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <sinew/instance/crowd_world.hpp>
#include <sinew/instance/lod.hpp>
#include <sinew/instance/model.hpp>
#include <sinew/physique/hardware_model.hpp>

namespace sinew::test {
namespace {

/// A strip that is 2 high and about the origin, with a level for each number of triangles after the first.
SubmeshData stripWithLevels(const std::vector<std::size_t>& triangles, std::vector<float> errors) {
    std::vector<Vector3> positions;
    for (std::size_t vertex = 0; vertex < triangles[0] + 2; ++vertex) {
        positions.emplace_back(0.0F, vertex % 2 == 0 ? -1.0F : 1.0F, 0.0F);
    }
    SubmeshData strip = submeshOf(positions);
    for (const std::size_t count : std::span{triangles}.subspan(1)) {
        strip.lodIndices.emplace_back(strip.indices.data(), strip.indices.data() + 3 * count);
    }
    strip.lodErrors = std::move(errors);
    return strip;
}

std::shared_ptr<const CoreModel> figureOf(std::vector<SubmeshData> submeshes) {
    ModelData data = boneChain(1);
    data.meshes = {{.bone = 0, .submeshes = std::move(submeshes)}};
    return baked(data);
}

TEST(LodSchedule, ListsAreTakenInTheOrderOfTheirErrorsThroughoutTheModel) {
    const auto core =
        figureOf({stripWithLevels({80, 40, 8}, {0.01F, 0.03F}), stripWithLevels({20, 18, 0}, {0.02F, 0.03F})});
    const auto hardware = must(HardwareModel::create(core));
    Physique physique{core};
    // The model has 100, 60, 58 and 8 triangles, and at each level no less than that share.
    for (const auto& [level, triangles] :
         {std::pair{0.61F, 100U}, {0.6F, 60U}, {0.59F, 60U}, {0.58F, 58U}, {0.09F, 58U}, {0.08F, 8U}, {0.0F, 8U}}) {
        must(physique.setLodLevel(level));
        EXPECT_EQ(physique.indexCount(), 3 * triangles) << level;
        EXPECT_EQ(hardware->indexCount(level), 3 * triangles) << level;
    }
    EXPECT_LE(physique.vertexCount(), 10U + 7U + 8U);
    ASSERT_EQ(core->lodLevels().size(), 3U);
    EXPECT_EQ(core->lodLevels()[1].triangles, 60U);
    EXPECT_EQ(core->lodLevels()[2].error, 0.03F);
}

TEST(LodSchedule, EqualErrorsHideNoList) {
    Physique physique{figureOf({stripWithLevels({80, 40, 20}, {0.0F, 0.0F})})};
    must(physique.setLodLevel(0.5F));
    EXPECT_EQ(physique.indexCount(), 3U * 40U);
}

/// With a right angle of view and 1,000 pixels, one pixel is 1/500 of the distance. So the errors of 0.02 and 0.1 are a
/// pixel at 10 and at 50 from the figure's near side, which is half its size nearer than its middle.
class LodChoice : public ::testing::TestWithParam<bool> {
protected:
    void wear(const std::shared_ptr<const CoreModel>& core) {
        model.emplace(core);
        member = must(world.add(must(world.addKind(core))));
    }

    BoneOverrides& overrides() { return GetParam() ? *must(member->overrides()) : model->overrides(); }

    float levelAt(float distance, float scale = 1.0F, const PixelError& limit = {1000.0F, 1.0F}) {
        const Transform place{.translation = {0, 0, -distance}, .scale = {1.0F, scale, 1.0F}};
        if (GetParam()) {
            must(member->setPlacement(place));
            world.advance(0.0F);
            must(world.pose(camera, {.pixelError = limit}));
            return member->lodLevel();
        }
        model->update(0.0F);
        must(model->setLodLevel(must(chooseLodLevel(*model, camera, toMatrix(place), limit))));
        return model->physique().lodLevel();
    }

    const SubmeshData measured = stripWithLevels({80, 40, 8}, {0.02F, 0.1F});
    const Camera camera{.verticalFov = 1.5707964F};
    CrowdWorld world;
    CrowdMember* member = nullptr;
    std::optional<Model> model;
};

TEST_P(LodChoice, GoesFinerAtTheLimitAndCoarserOnlyWithAFifthToSpare) {
    wear(figureOf({measured}));
    for (const auto& [distance, level] : {std::pair{0.5F, 1.0F},
                                          {13.4F, 1.0F},
                                          {13.6F, 0.5F},
                                          {11.1F, 0.5F},
                                          {63.0F, 0.5F},
                                          {64.0F, 0.0F},
                                          {51.5F, 0.0F},
                                          {50.5F, 0.5F},
                                          {10.9F, 1.0F},
                                          {900.0F, 0.0F}}) {
        EXPECT_EQ(levelAt(distance), level) << distance;
    }
}

TEST_P(LodChoice, DoesNotFlickerOnABorder) {
    wear(figureOf({measured}));
    for (const float border : {11.0F, 13.5F, 51.0F, 63.5F}) {
        levelAt(0.98F * border);
        const float settled = levelAt(1.02F * border);
        const std::size_t allocations = heapAllocations();
        for (int frame = 0; frame < 10; ++frame) {
            EXPECT_EQ(levelAt((frame % 2 == 0 ? 0.98F : 1.02F) * border), settled) << border;
        }
        EXPECT_EQ(heapAllocations(), allocations);
    }
}

TEST_P(LodChoice, FollowsThePictureTheLimitAndEveryScale) {
    wear(figureOf({measured}));
    EXPECT_EQ(levelAt(70.0F), 0.0F);
    EXPECT_EQ(levelAt(70.0F, 1.0F, {2000.0F, 1.0F}), 0.5F);
    EXPECT_EQ(levelAt(70.0F, 1.0F, {2000.0F, 2.0F}), 0.0F);
    EXPECT_EQ(levelAt(70.0F, 1.0F, {2000.0F, 0.0F}), 1.0F);
    EXPECT_EQ(levelAt(70.0F, -2.0F), 0.5F);
    EXPECT_EQ(levelAt(70.0F, 7.0F), 1.0F);
    must(overrides().set(BoneId{0}, {.scale = Vector3::Constant(2.0F)}));
    EXPECT_EQ(levelAt(70.0F), 0.5F);
}

// It takes 1 / distance of the picture, and the default steps change at 0.12 and 0.06.
TEST_P(LodChoice, LevelsWithoutErrorsGoBySize) {
    SubmeshData progressive = stripWithLevels({20}, {});
    addStripCollapses(progressive, 16);
    for (const SubmeshData& unmeasured : {progressive, stripWithLevels({20, 10, 2}, {})}) {
        wear(figureOf({unmeasured}));
        EXPECT_EQ(levelAt(8.0F), 1.0F);
        EXPECT_EQ(levelAt(9.0F), 1.0F);
        EXPECT_EQ(levelAt(10.0F), 0.5F);
        EXPECT_EQ(levelAt(20.0F), 0.0F);
        // Beside levels with errors, the finer choice holds.
        wear(figureOf({unmeasured, measured}));
        EXPECT_EQ(levelAt(8.0F, 1.0F, {1000.0F, 100.0F}), 1.0F);
        EXPECT_EQ(levelAt(30.0F), 0.5F);
        EXPECT_EQ(levelAt(70.0F), 0.0F);
    }
}

INSTANTIATE_TEST_SUITE_P(, LodChoice, ::testing::Bool(), [](const auto& own) { return own.param ? "World" : "Model"; });

TEST(LodInAWorld, StepsStillChooseWithoutALimitAndEachLevelIsOneBatch) {
    CrowdWorld world;
    const KindId kind = must(world.addKind(figureOf({stripWithLevels({80, 24, 8}, {0.02F, 0.1F})})));
    for (int distance = 5; distance < 100; ++distance) {
        must(world.add(kind, {{0, 0, -static_cast<float>(distance)}}));
    }
    const auto levelsWith = [&](const CrowdView& view) {
        must(world.pose({.verticalFov = 1.5707964F}, view));
        std::vector<float> buffer(world.instanceFloatCount());
        std::vector<float> levels;
        for (const InstanceBatch& batch : must(world.writeInstances(buffer))) {
            levels.push_back(batch.lodLevel);
        }
        std::ranges::sort(levels);
        return levels;
    };
    EXPECT_EQ(levelsWith({}), (std::vector{0.0F, 0.5F, 1.0F}));
    EXPECT_EQ(levelsWith({.pixelError = PixelError{1000.0F, 1.0F}}), (std::vector{0.0F, 0.3F, 1.0F}));
}

TEST(LodInAWorld, BadLimitsAreRefusedHereAndForAModel) {
    CrowdWorld world;
    const Model model{figureOf({stripWithLevels({8, 2}, {0.1F})})};
    constexpr ErrorCode bad = ErrorCode::InvalidArgument;
    for (const PixelError limit : {PixelError{0.0F}, {-1.0F}, {infinity}, {720.0F, -1.0F}, {720.0F, notANumber}}) {
        EXPECT_TRUE(failsWith(world.pose({}, {.pixelError = limit}), bad, {"pixels"}));
        EXPECT_TRUE(failsWith(chooseLodLevel(model, {}, Matrix3x4::Identity(), limit), bad, {"pixels"}));
    }
    EXPECT_TRUE(failsWith(chooseLodLevel(model, {.aspect = 0.0F}), bad));
    EXPECT_TRUE(failsWith(chooseLodLevel(model, {}, moved(notANumber, 0)), bad, {"world"}));
}

} // namespace
} // namespace sinew::test
