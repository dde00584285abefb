#include "support/allocations.hpp"
#include "support/assets.hpp"
#include "support/busy_character.hpp"
#include "support/cloth.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <core/base/checksum.hpp>
#include <sinew/core/clip_editing.hpp>
#include <sinew/core/cooked.hpp>
#include <sinew/instance/crowd_world.hpp>
#include <sinew/physique/palette.hpp>

#include <cstring>
#include <fstream>

namespace sinew::test {
namespace {

/// Plays on at random, and gives all that can be seen of it.
std::vector<float> playOn(Model& model, std::uint32_t seed, int steps) {
    Random random{seed};
    std::vector<float> seen;
    for (int step = 0; step < steps; ++step) {
        for (const Vector3& position : skinInSourceOrder(model).positions) {
            seen.insert(seen.end(), position.begin(), position.end());
        }
        const Matrix3x4& tip = model.skeleton().modelTransform(BoneId{4});
        seen.insert(seen.end(), tip.data(), tip.data() + 12);
        seen.insert(seen.end(), {model.morpher().weights()[0], static_cast<float>(model.materialSet())});
        steer(model.mixer(), model.overrides(), model.ik(), random);
        if (random.chance(0.2F)) {
            dress(model, random);
        }
        model.advance(random.between(0, 0.1F));
        if (random.chance(0.8F)) {
            model.pose();
        }
        seen.insert(seen.end(),
                    {model.mixer().rootMotion().translation.x(), static_cast<float>(model.mixer().events().size())});
    }
    return seen;
}

std::vector<std::byte> snapshotOf(const Model& model) {
    std::vector<std::byte> bytes(model.snapshotSize());
    EXPECT_EQ(must(model.saveSnapshot(bytes)), bytes.size());
    return bytes;
}

TEST(Snapshots, RestoringAndReplayingGivesTheSameBits) {
    const auto core = baked(busyModel());
    Model other{must(viewCooked(must(cook(*baked(busyModel()))), {.copy = true}))};
    for (std::uint32_t seed = 0; seed < 60; ++seed) {
        Model model{core};
        playOn(model, seed, static_cast<int>(seed));
        const std::vector<std::byte> bytes = snapshotOf(model);
        const std::vector<float> first = playOn(model, 1000 + seed, 30);
        for (Model* restored : {&model, &other}) {
            ASSERT_TRUE(succeeds(restored->restoreSnapshot(bytes))) << seed;
            ASSERT_TRUE(sameBits(snapshotOf(*restored), bytes)) << seed;
            ASSERT_TRUE(sameBits(playOn(*restored, 1000 + seed, 30), first)) << seed;
        }
    }
}

TEST(Snapshots, HoldEachBonesTransformByItsIdOnEverySimdTarget) {
    for (const std::size_t bones : {1, 4, 8, 13, 17}) {
        const auto core =
            baked(randomModel(1, {.bones = bones, .meshes = 0, .scaling = static_cast<Scaling>(bones % 3)}));
        onEverySimdTarget([&](std::string_view) {
            Model model{core};
            must(model.pose(std::array{Layer{.time = 0.4F}}));
            std::vector<std::byte> bytes(model.snapshotSize());
            must(model.saveSnapshot(bytes));
            // Only the last section follows the bones: a tag, a size and the LOD level.
            const std::byte* records = bytes.data() + bytes.size() - 12 - 40 * bones;
            for (std::uint32_t bone = 0; bone < bones; ++bone) {
                std::array<float, 10> stored{};
                std::memcpy(stored.data(), records + sizeof stored * bone, sizeof stored);
                const Transform own = model.skeleton().localTransform(BoneId{bone});
                EXPECT_EQ(Vector3{stored.data()}, own.translation);
                EXPECT_TRUE(isNear(Quaternion{&stored[3]}.normalized(), own.rotation));
                EXPECT_EQ(Vector3{&stored[7]}, own.scale);
            }
            Model other{core};
            must(other.restoreSnapshot(bytes));
            EXPECT_TRUE(sameBits(other.skeleton().modelTransforms(), model.skeleton().modelTransforms()));
        });
    }
}

TEST(Snapshots, AWalkThatOnceHadAnotherSpeedReplaysToTheBit) {
    ModelData data = busyModel();
    data.animations[1].markers.clear();
    Model walker{baked(data)};
    must(walker.mixer().blendCycle(AnimationId{1}, 1.0F, 0.0F));
    must(walker.mixer().setClipSpeed(AnimationId{1}, 1.2F));
    walker.update(0.1F);
    must(walker.mixer().setClipSpeed(AnimationId{1}, 1.0F));
    Model copy{walker.physique().sharedCore()};
    must(copy.restoreSnapshot(snapshotOf(walker)));
    for (int frame = 0; frame < 300; ++frame) {
        for (Model* model : {&walker, &copy}) {
            must(model->mixer().blendCycle(AnimationId{2}, frame % 50 < 25 ? 0.7F : 0.3F, 0.2F));
            model->update(0.013F);
        }
        ASSERT_TRUE(sameBits(snapshotOf(copy), snapshotOf(walker))) << frame;
    }
}

TEST(Snapshots, DamagedOrForeignOnesAreRefusedAndChangeNothing) {
    Model model{baked(busyModel())};
    playOn(model, 7, 40);
    const std::vector<std::byte> bytes = snapshotOf(model);
    playOn(model, 8, 10);
    const std::vector<std::byte> before = snapshotOf(model);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        std::vector<std::byte> changed = bytes;
        changed[at] ^= std::byte{0x40};
        ASSERT_FALSE(model.restoreSnapshot(changed)) << at;
        ASSERT_TRUE(failsWith(model.restoreSnapshot(std::span{bytes}.first(at)), ErrorCode::InvalidAsset)) << at;
    }
    ModelData renamed = busyModel();
    renamed.animations[1].name = "other";
    EXPECT_TRUE(
        failsWith(Model{baked(renamed)}.restoreSnapshot(bytes), ErrorCode::InvalidArgument, {"another core model"}));
    EXPECT_TRUE(
        failsWith(Crowd{baked(busyModel()), 1}.restoreSnapshot(0, bytes), ErrorCode::InvalidArgument, {"member"}));
    std::vector<std::byte> small(bytes.size() / 2);
    EXPECT_TRUE(failsWith(model.saveSnapshot(small), ErrorCode::InvalidArgument, {"room"}));
    EXPECT_TRUE(sameBits(snapshotOf(model), before));
}

TEST(Snapshots, ChangesUnderARightChecksumAreRefusedWholeOrPlayOn) {
    Model model{baked(busyModel())};
    playOn(model, 7, 40);
    const std::vector<std::byte> bytes = snapshotOf(model);
    for (std::size_t at = 24; at < bytes.size(); ++at) {
        must(model.restoreSnapshot(bytes));
        std::vector<std::byte> changed = bytes;
        changed[at] = std::byte{at % 2 == 0 ? std::uint8_t{0xFF} : std::uint8_t{0x7F}};
        const std::uint64_t checksum = detail::xxh64(std::span{changed}.subspan(16));
        std::memcpy(&changed[8], &checksum, sizeof checksum);
        if (model.restoreSnapshot(changed)) {
            playOn(model, 1, 3);
        } else {
            ASSERT_TRUE(sameBits(snapshotOf(model), bytes)) << at;
        }
    }
}

TEST(Snapshots, ARollbackDoesNotAllocateAndSurvivesRunningOut) {
    Model model{baked(busyModel())};
    playOn(model, 7, 40);
    must(model.enableCloth());
    must(model.cloth()->setColliders(std::array{ClothCollider{.radius = 1.0F}}));
    std::vector<std::byte> bytes = snapshotOf(model);
    const std::size_t before = heapAllocations();
    must(model.saveSnapshot(bytes));
    must(model.restoreSnapshot(bytes));
    EXPECT_EQ(heapAllocations(), before);
    for (std::size_t successes = 0, refusals = 1; refusals > 0; ++successes) {
        TestAllocator allocator;
        Model fresh = must(Model::create(model.physique().sharedCore(), allocator));
        allocator.failAfter(successes);
        const Result<void> restored = fresh.restoreSnapshot(bytes);
        refusals = allocator.hasRefused() ? 1 : 0;
        ASSERT_TRUE(refusals > 0 ? failsWith(restored, ErrorCode::OutOfMemory) : succeeds(restored));
        EXPECT_EQ(fresh.cloth() == nullptr && fresh.mixer().layers().empty() && fresh.ik().empty(), refusals > 0);
    }
}

TEST(Snapshots, AMemberOfACrowdMovesToAnother) {
    Crowd crowd{baked(busyModel()), 3};
    Random random{5};
    for (int step = 0; step < 40; ++step) {
        steer(crowd.mixer(0), *must(crowd.overrides(0)), *must(crowd.ik(0)), random);
        crowd.advance(0.05F);
    }
    const std::size_t slots = crowd.core().paletteSize();
    std::vector<Matrix3x4> palettes(3 * slots);
    for (const std::size_t from : {0, 2}) { // with controls, and then without
        std::vector<std::byte> bytes(crowd.snapshotSize(from));
        must(crowd.saveSnapshot(from, bytes));
        must(crowd.restoreSnapshot(1, bytes));
        must(crowd.update(0.1F, {palettes}));
        EXPECT_TRUE(
            sameBits(std::span{palettes}.subspan(slots, slots), std::span{palettes}.subspan(from * slots, slots)));
        EXPECT_FALSE(sameBits(std::span{palettes}.subspan(slots, slots),
                              std::span{palettes}.subspan((2 - from) * slots, slots)));
    }
}

std::vector<std::byte> fixture(const char* name) {
    std::ifstream file{storedPath(name), std::ios::binary};
    const std::string text{std::istreambuf_iterator<char>{file}, {}};
    const std::span bytes = std::as_bytes(std::span{text});
    return {bytes.begin(), bytes.end()};
}

// Another process wrote the files. It played clip 1 of busyModel() for 0.25 s, with cloth, a morph on its way to 1 in
// a second, an override that moves bone 0 to z = 2, and bone 3 reaching for (1, 2, 2).
class StoredSnapshots : public ::testing::TestWithParam<int> {
protected:
    static std::vector<std::byte> stored(const char* suffix) {
        return fixture(("version" + std::to_string(GetParam()) + suffix).c_str());
    }
};

INSTANTIATE_TEST_SUITE_P(Versions, StoredSnapshots, ::testing::Values(1, 2, 3), ::testing::PrintToStringParamName{});

TEST_P(StoredSnapshots, AModelsStillRestores) {
    Model model{must(viewCooked(fixture("cues1.sinew"), {.copy = true}))};
    must(model.animator().setSource({}));
    must(model.restoreSnapshot(stored(".snapshot")));
    model.update(0.25F);
    EXPECT_EQ(model.core().maskWeight(must(model.core().findMask("top")), BoneId{2}), 0.5F);
    EXPECT_EQ(model.mixer().animationTime(), 0.5);
    EXPECT_EQ(model.mixer().events().begin()->name, "right");
    EXPECT_NEAR(model.mixer().rootMotion().translation.x(), 0.5, 1e-5);
    EXPECT_EQ(model.morpher().weights()[0], 0.5F);
    EXPECT_NE(model.cloth(), nullptr);
    EXPECT_EQ(model.skeleton().modelTransform(BoneId{0})(2, 3), 2.0F);
    EXPECT_TRUE(isNear(Vector3{model.skeleton().modelTransform(BoneId{3}).col(3)}, {1, 2, 2}, 1e-4F));
}

// The member did the same, in material set 1 and without cloth. Version 1 has no morphs; from version 2 on the member
// is posed from a source of its own, which has bone 4 three along y from its parent.
TEST_P(StoredSnapshots, AMembersStillRestoresInBothKindsOfCrowd) {
    const auto core = must(viewCooked(fixture("cues1.sinew"), {.copy = true}));
    Crowd crowd{core, 1};
    CrowdWorld world;
    CrowdMember& member = *must(world.add(must(world.addKind(core, {.rootMotion = false}))));
    must(crowd.enableCloth(0));
    must(must(member.morpher())->setWeight(MorphId{0}, 9.0F));
    must(crowd.restoreSnapshot(0, stored("-member.snapshot")));
    must(member.restoreSnapshot(stored("-member.snapshot")));
    EXPECT_EQ(crowd.cloth(0), nullptr);
    EXPECT_EQ((std::array{crowd.materialSet(0), member.materialSet()}),
              (std::array{MaterialSetId{1}, MaterialSetId{1}}));
    for (Animator* animator : {&crowd.animator(0), &member.animator()}) {
        animator->advance(0.25F);
        Pose pose{*core};
        std::array<float, 1> weights{};
        std::array<Matrix3x4, 5> bones;
        must(animator->evaluate(animator->source(), pose, weights));
        must(localToModel(pose, bones));
        EXPECT_EQ(animator->mixer().animationTime(), 0.5);
        EXPECT_EQ(weights[0], GetParam() == 1 ? 0.0F : 0.5F);
        EXPECT_EQ(pose.transform(BoneId{4}).translation.y(), GetParam() == 1 ? 1.0F : 3.0F);
        EXPECT_EQ(bones[0](2, 3), 2.0F);
        EXPECT_TRUE(isNear(Vector3{bones[3].col(3)}, {1, 2, 2}, 1e-4F));
    }
}

// A member at x = 64, 0.25 s after these calls: a cross-fade of 1 s to clip 0, in model space on a mask; clip 2 as an
// action from 0.125 s at twice its speed; an override that takes bone 0 to z = 2 in 1 s; and a chain that brings bone 4
// to (1, 3, 1) in the space of bone 0.
TEST(Snapshots, AStoredOneHoldsGroupsHandlesChainsAndThePlacement) {
    const auto core = must(viewCooked(fixture("cues1.sinew"), {.copy = true}));
    CrowdWorld world;
    CrowdMember& member = *must(world.add(must(world.addKind(core, {.rootMotion = false}))));
    must(member.restoreSnapshot(fixture("version3-playback.snapshot")));
    world.advance(0.25F);
    const Mixer& mixer = member.mixer();
    const auto action = mixer.playbackStatus(mixer.findPlayback(AnimationId{2}));
    ASSERT_TRUE(action.has_value());
    EXPECT_NEAR(action->time, 1.125, 1e-6);
    EXPECT_EQ(mixer.layers().back().blend, LayerBlend::ModelSpace);
    EXPECT_NEAR(mixer.layers().back().weight * mixer.layers().back().group.weight(), 0.5F, 1e-3F);
    const Vector3 root = must(world.worldTransform(member.id(), {BoneId{0}})).col(3);
    EXPECT_TRUE(isNear(root, {64.0F + 0.5F * 2.0F * 1.125F / 1.6F, 0, 1}, 1e-3F));
    EXPECT_TRUE(isNear(Vector3{must(world.worldTransform(member.id(), {BoneId{4}})).col(3) - root}, {1, 3, 1}, 1e-2F));
}

} // namespace
} // namespace sinew::test
