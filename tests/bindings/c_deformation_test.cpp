#include "bindings/statuses.hpp"
#include "support/cloth.hpp"
#include "support/heap_failure.hpp"
#include "support/results.hpp"

#include <sinew/core/cooked.hpp>

namespace sinew::test {
namespace {

/// A triangle whose corners lie at (1, 1, 0), shared equally by two bones. Its clip twists the second by 120 degrees
/// about y and stretches it that way. Its second morph turns the normals from z to x. A second mesh is cloth.
std::vector<std::byte> cookedWrist() {
    ModelData data = boneChain(2);
    SubmeshData triangle = submeshOf({3, Vector3{1, 1, 0}}, {3, {{0, 0.5F}, {1, 0.5F}}});
    triangle.tangents.assign(3, {1, 0, 0, 1});
    triangle.morphTargets = {{1, {0, 1, 2}, {3, Vector3::Zero()}, {3, Vector3{1, 0, -1}}}};
    data.meshes = {{.skin = 0, .submeshes = {triangle}}, {.skin = 0, .attached = false, .submeshes = {clothSheet(1)}}};
    data.morphs = {{"idle"}, {"turn"}};
    data.animations = {clipOf(
        1,
        {{.bone = 1, .rotation = {{0.0F}, {turn(120, Vector3::UnitY())}}, .scale = {{0.0F}, {Vector3{1, 1.5F, 1}}}}})};
    return must(cook(*baked(data)));
}

class CDeformation : public ::testing::Test {
protected:
    CDeformation() {
        ok(sinew_core_load_memory(bytes.data(), bytes.size(), nullptr, &core));
        ok(sinew_model_create(core, nullptr, &model));
        ok(sinew_crowd_create(core, 1, nullptr, &crowd));
        ok(sinew_hardware_create(core, nullptr, &hardware));
    }
    ~CDeformation() override {
        sinew_hardware_destroy(hardware);
        sinew_crowd_destroy(crowd);
        sinew_model_destroy(model);
        sinew_core_destroy(core);
    }

    const std::vector<std::byte> bytes = cookedWrist();
    sinew_core* core = nullptr;
    sinew_model* model = nullptr;
    sinew_crowd* crowd = nullptr;
    sinew_hardware* hardware = nullptr;
};

TEST_F(CDeformation, NormalsMayBeRawOrPacked) {
    // At half its weight the second morph takes the normal to (1/2, 0, 1/2), and the tangent to (1, 0, -1) / sqrt(2).
    const std::array weights{0.0F, 0.5F};
    ok(sinew_model_blend_morph(model, 1, weights[1], 0));
    ok(sinew_model_update(model, 0));
    std::array<float, 24> palette{};
    std::array<float, 2> crowdWeights{};
    const sinew_poses poses{sizeof poses, palette.data(), palette.size(), crowdWeights.data(), crowdWeights.size()};
    ok(sinew_crowd_pose(crowd, &poses));
    crowdWeights = weights;
    for (const bool ofCrowd : {false, true}) {
        const auto skin = [&](const sinew_targets& targets) {
            return ofCrowd ? sinew_crowd_skin(crowd, &poses, &targets) : sinew_model_skin(model, &targets);
        };
        std::array<Vector3, 3> normals;
        sinew_targets targets{sizeof targets, {}, {normals.data(), sizeof(Vector3), 3}, {}, SINEW_RAW_NORMALS};
        ok(skin(targets));
        EXPECT_TRUE(isNear(normals[2], Vector3{0.5F, 0, 0.5F}));

        // What follows the struct as it was released is not read.
        targets.size = offsetof(sinew_targets, flags);
        targets.direction_format = -1;
        ok(skin(targets));
        EXPECT_TRUE(isNear(normals[2], Vector3{1, 0, 1}.normalized()));
        targets.size = sizeof targets;
        EXPECT_TRUE(isRefused(skin(targets), "direction format -1"));
        EXPECT_TRUE(isRefused(skin({sizeof targets, {}, {}, {}, 2}), "flag"));

        // 511 / sqrt(2) is 361.3, and 32,767 / sqrt(2) is 23,169.8.
        std::array<std::uint32_t, 6> words{};
        ok(skin({sizeof targets, {}, {words.data(), 8, 3}, {&words[1], 8, 3}, 0, SINEW_DIRECTIONS_SNORM10}));
        EXPECT_EQ(words[4], 361U | 361U << 20);
        EXPECT_EQ(words[5], 361U | (1024U - 361U) << 20 | 1U << 30);
        std::array<std::array<std::int16_t, 4>, 3> shorts{};
        ok(skin({sizeof targets, {}, {}, {shorts.data(), 8, 3}, SINEW_RAW_NORMALS, SINEW_DIRECTIONS_SNORM16}));
        EXPECT_EQ(shorts[2], (std::array<std::int16_t, 4>{23'170, 0, -23'170, 32'767}));
    }
    const sinew_targets packed{sizeof packed, {}, {}, {}, 0, SINEW_DIRECTIONS_SNORM10};
    EXPECT_TRUE(isRefused(sinew_hardware_write_morph(hardware, 0, 1, &packed), "plain floats"));
}

TEST_F(CDeformation, DualQuaternionsKeepAStretchedWristRound) {
    const Vector3 halfway = turn(60, Vector3::UnitY()) * Vector3{1, 1, 0};
    std::array<Vector3, 3> positions;
    std::array<float, 24> palette{};
    const sinew_targets targets{sizeof targets, {positions.data(), sizeof(Vector3), 3}};
    const sinew_poses poses{sizeof poses, palette.data(), palette.size()};
    sinew_mixer* mixer = nullptr;
    ok(sinew_model_mixer(model, &mixer));
    ok(sinew_mixer_cross_fade(mixer, 0, 0, nullptr));
    ok(sinew_model_set_skinning_method(model, SINEW_SKIN_DUAL_QUATERNION));
    ok(sinew_model_update(model, 0));
    ok(sinew_model_skin(model, &targets));
    EXPECT_TRUE(isNear(std::exchange(positions[0], Vector3::Zero()), halfway, 1e-3F));
    ok(sinew_crowd_mixer(crowd, 0, &mixer));
    ok(sinew_mixer_cross_fade(mixer, 0, 0, nullptr));
    ok(sinew_crowd_set_skinning_method(crowd, SINEW_SKIN_DUAL_QUATERNION));
    ok(sinew_crowd_update(crowd, 0, &poses, &targets));
    EXPECT_TRUE(isNear(positions[0], halfway, 1e-3F));
    EXPECT_TRUE(isRefused(sinew_model_set_skinning_method(model, 256), "skinning method 256"));
    EXPECT_TRUE(isRefused(sinew_crowd_set_skinning_method(crowd, -1), "skinning method -1"));

    std::array<float, 48> entries{};
    ok(sinew_hardware_write_dual_quaternions(hardware, 0, palette.data(), 24, entries.data(), 48));
    EXPECT_TRUE(sameBits(std::span{entries}.subspan(24, 12), std::span{palette}.subspan(12)));
    EXPECT_TRUE(isNear(Quaternion{&entries[36]}.normalized(), turn(120, Vector3::UnitY()), 1e-3F));
    EXPECT_TRUE(
        isRefused(sinew_hardware_write_dual_quaternions(hardware, 0, palette.data(), 24, entries.data(), 47), "48"));
}

TEST_F(CDeformation, AMorphTurnsTangentsOnTheCpuAndGivesItsOffsetsForTheGpu) {
    std::array<Vector4, 3> tangents;
    const sinew_targets targets{sizeof targets, {}, {}, {tangents.data(), sizeof(Vector4), 3}};
    ok(sinew_model_blend_morph(model, 1, 1, 0));
    ok(sinew_model_update(model, 0));
    ok(sinew_model_skin(model, &targets));
    EXPECT_TRUE(isNear(Vector3{tangents[0].head<3>()}, {0, 0, -1}));

    uint32_t morph = 0;
    size_t count = 0;
    ok(sinew_hardware_morphs(hardware, 0, &morph, 1, &count));
    EXPECT_EQ(std::pair(morph, count), std::pair(1U, size_t{1}));
    std::array<Vector3, 3> normalOffsets;
    std::array<Vector3, 3> tangentOffsets;
    const sinew_targets offsets{
        sizeof offsets, {}, {normalOffsets.data(), sizeof(Vector3), 3}, {tangentOffsets.data(), sizeof(Vector3), 3}};
    ok(sinew_hardware_write_morph(hardware, 0, morph, &offsets));
    EXPECT_TRUE(isNear(normalOffsets[2], {1, 0, -1}));
    EXPECT_TRUE(isNear(tangentOffsets[2], {-1, 0, -1}));
    EXPECT_TRUE(isRefused(sinew_hardware_write_morph(hardware, 0, 2, &offsets), "morph 2"));
}

#ifndef SINEW_TEST_DLL // its heap cannot be made to fail from here
TEST_F(CDeformation, ReportsEachFailureOfTheHeap) {
    expectCleanWhenHeapRunsOut([&]() -> Result<void> {
        sinew_core* own = nullptr;
        sinew_model* one = nullptr;
        sinew_crowd* many = nullptr;
        sinew_hardware* batches = nullptr;
        sinew_status status = sinew_core_load_memory(bytes.data(), bytes.size(), nullptr, &own);
        status = status != SINEW_OK ? status : sinew_model_create(own, nullptr, &one);
        status = status != SINEW_OK ? status : sinew_model_set_cloth(one, 1);
        status = status != SINEW_OK ? status : sinew_model_set_skinning_method(one, SINEW_SKIN_DUAL_QUATERNION);
        status = status != SINEW_OK ? status : sinew_crowd_create(own, 3, nullptr, &many);
        status = status != SINEW_OK ? status : sinew_crowd_resize(many, 30);
        status = status != SINEW_OK ? status : sinew_hardware_create(own, nullptr, &batches);
        sinew_core_destroy(own);
        sinew_model_destroy(one);
        sinew_crowd_destroy(many);
        sinew_hardware_destroy(batches);
        return status == SINEW_OK ? Result<void>{} : Error{static_cast<ErrorCode>(status - 1), {}};
    });
}
#endif

} // namespace
} // namespace sinew::test
