#include "support/allocations.hpp"
#include "support/cloth.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/instance/crowd_world.hpp>

#include <map>

namespace sinew::test {
namespace {

constexpr AnimationId worldWalk{0};
constexpr AnimationId worldLeap{1};

/// 2 high, with a second mesh of cloth. It walks 2 along x in a second, or leaps to x = 50 without root motion.
ModelData walkerData() {
    ModelData data = clothModel({submeshOf({{0, -1, 0}, {0, 1, 0}, {0.1F, 0, 0}}, {3, {{0, 1.0F}}}), pendulum()});
    data.materialSets = {{"day"}, {"night"}};
    data.animations = {clipOf(1, {turnTrack({0, 1}, {0, 80})}), clipOf(1, {slideTrack({0, 1}, {0, 50})})};
    data.animations[0].rootMotion.translation = {{0, 1}, {{0, 0, 0}, {2, 0, 0}}};
    data.animations[0].markers = {{"step", 0.5F}};
    return data;
}

class CrowdWorlds : public ::testing::Test {
protected:
    CrowdMember& add(const Vector3& place, AnimationId clip = worldWalk) {
        CrowdMember& member = *must(world.add(kind, {place}));
        must(member.mixer().blendCycle(clip, 1.0F, 0.0F));
        member.mixer().advance(0.0F);
        return member;
    }

    // With a right angle of view, something 2 high at a distance d takes 1 / d of the picture.
    const Camera camera{.verticalFov = 1.5707964F};
    const std::shared_ptr<const CoreModel> core = baked(walkerData());
    CrowdWorld world;
    KindId kind = must(world.addKind(core, {.clothCount = 2}));
};

TEST_F(CrowdWorlds, IdsAndAddressesLastUntilTheirMemberIsRemoved) {
    const std::array kinds{kind, must(world.addKind(baked(boneChain(3))))};
    std::map<MemberId, CrowdMember*> living;
    std::vector<MemberId> gone{MemberId{}, MemberId{~std::uint64_t{0}}};
    Random random{1};
    for (int step = 0; step < 3000; ++step) {
        if (living.empty() || random.chance(step < 2000 ? 0.65F : 0.3F)) {
            CrowdMember* member = must(world.add(kinds[random.below(2)], {{0, 0, random.between(-20, 5)}}));
            ASSERT_TRUE(living.emplace(member->id(), member).second);
        } else {
            const auto doomed = std::next(living.begin(), random.below(static_cast<std::uint32_t>(living.size())));
            must(world.remove(gone.emplace_back(doomed->first)));
            living.erase(doomed);
        }
        must(step % 7 == 0 ? world.pose(camera) : Result<void>{});
        for (const CrowdMember* seen : world.visible(kinds[step % 2])) {
            ASSERT_TRUE(living.at(seen->id()) == seen && seen->isVisible() && seen->kind() == kinds[step % 2]);
        }
    }
    ASSERT_EQ(world.size(), living.size());
    for (CrowdMember* member : world.members()) {
        EXPECT_EQ(living.at(member->id()), member);
        EXPECT_EQ(world.find(member->id()), member);
    }
    for (const MemberId id : gone) {
        ASSERT_EQ(world.find(id), nullptr);
        ASSERT_TRUE(failsWith(world.remove(id), ErrorCode::InvalidArgument, {"stale"}));
    }
}

TEST_F(CrowdWorlds, CullingGoesByTheBoundsOfWhatIsPlaying) {
    const CrowdMember& ahead = add({0, 0, -10});
    CrowdMember& behind = add({0, 0, 10});
    const CrowdMember& beside = add({-40, 0, -10});
    const CrowdMember& leaping = add({-40, 0, -10}, worldLeap);
    must(world.pose(camera));
    EXPECT_EQ((std::array{ahead.isVisible(), behind.isVisible(), beside.isVisible(), leaping.isVisible()}),
              (std::array{true, false, false, true}));
    EXPECT_TRUE(behind.deformation().palette.empty());
    must(world.pose(camera, {.alsoWithin = std::array{Frustum{Camera{.position = {-40, 0, 0}}}}}));
    EXPECT_TRUE(ahead.isVisible() && beside.isVisible() && !behind.isVisible());
    behind.setAlwaysPosed(true);
    must(world.pose(camera));
    EXPECT_EQ(world.visible(kind).size(), 3U);
    must(world.pose(camera, {.cull = false}));
    EXPECT_EQ(world.counters().visible, 4U);
}

TEST_F(CrowdWorlds, StepsGoBySizeOnTheScreenAndDoNotFlicker) {
    const std::array<DetailStep, 3> steps{{{0.1F, 1.0F, 1}, {0.05F, 0.5F, 1}, {0.01F, 0.0F, 1}}};
    CrowdMember& member = add({0, 0, -9});
    for (const auto& [distance, scale, level] : {std::tuple{9.0F, 1.0F, 1.0F},
                                                 {10.5F, 1.0F, 1.0F},
                                                 {11.5F, 1.0F, 0.5F},
                                                 {10.5F, 1.0F, 0.5F},
                                                 {500.0F, 1.0F, 0.0F},
                                                 {500.0F, 60.0F, 1.0F}}) {
        must(member.setPlacement({.translation = {0, 0, -distance}, .scale = Vector3::Constant(scale)}));
        must(world.pose(camera, {.steps = steps}));
        EXPECT_EQ(member.lodLevel(), level) << distance;
    }
}

TEST_F(CrowdWorlds, PosesAreSpreadOverFramesWhileClocksEventsAndRootMotionNeverSkip) {
    for (int index = 0; index < 200; ++index) {
        add({0, 0, index < 120 ? -100.0F : 100.0F});
    }
    Model twin{core};
    twin.mixer() = world.members()[0]->mixer();
    const std::array steps{DetailStep{0.0F, 0.0F, 4}};
    must(world.pose(camera, {.steps = steps}));
    EXPECT_EQ(world.counters().posed, 120U) << "all that come into sight";
    std::map<const CrowdMember*, int> poses;
    std::size_t events = 0;
    for (int frame = 0; frame < 16; ++frame) {
        world.advance(0.125F);
        twin.update(0.125F);
        must(world.pose(camera, {.steps = steps}));
        EXPECT_EQ(world.counters().posed, 30U);
        for (const CrowdMember* member : world.members()) {
            events += member->mixer().events().size();
            poses[member] += member->isFresh() ? 1 : 0;
            ASSERT_TRUE(!member->isFresh() || sameBits(member->deformation().palette, twin.skeleton().palette()));
        }
    }
    EXPECT_EQ(events, 400U);
    for (const CrowdMember* member : world.members()) {
        ASSERT_EQ(poses[member], member->isVisible() ? 4 : 0);
        ASSERT_NEAR(member->placement().translation.x(), 4.0F, 1e-5F);
    }
}

// The last default step is every eighth frame, and holds no pose for over 0.2 s.
TEST_F(CrowdWorlds, FarMembersArePosedAsOftenInASecondAtALowFrameRate) {
    const CrowdMember& distant = add({0, 0, -100});
    for (const auto& [framesPerSecond, posesInTwoSeconds] :
         {std::pair{120, 30}, {60, 15}, {30, 15}, {15, 15}, {4, 8}}) {
        int poses = 0;
        for (int frame = -8; frame < 2 * framesPerSecond; ++frame) {
            world.advance(1.0F / static_cast<float>(framesPerSecond));
            must(world.pose(camera));
            poses += frame >= 0 && distant.isFresh() ? 1 : 0;
        }
        EXPECT_EQ(poses, posesInTwoSeconds) << framesPerSecond;
    }
    EXPECT_TRUE(failsWith(world.pose(camera, {.steps = std::array{DetailStep{.maxHoldSeconds = -1.0F}}}),
                          ErrorCode::InvalidArgument, {"longest hold"}));
}

TEST_F(CrowdWorlds, RootMotionIkAndSocketsAreInTheWorld) {
    ModelData data = boneChain(3);
    data.animations = {holdClip(0)};
    data.animations[0].rootMotion = {{{0, 1}, {{0, 0, 0}, {0, 0, 1}}}, {{0, 1}, {0, 1.5707964F}}};
    CrowdMember& member = *must(
        world.add(must(world.addKind(baked(data))), {{5, 0, 0}, turn(90, Vector3::UnitY()), Vector3::Constant(2)}));
    must(member.mixer().executeAction({}));
    world.advance(1.0F);
    EXPECT_TRUE(isNear(member.placement().translation, {7, 0, 0}));
    EXPECT_TRUE(isNear(member.placement().rotation, turn(180, Vector3::UnitY())));
    must(must(member.ik())->setTwoBone({{BoneId{0}, BoneId{1}, BoneId{2}}, {8, 2, 1}}));
    std::array<std::array<std::byte, 1024>, 2> states{};
    must(member.saveSnapshot(states[0]));
    EXPECT_TRUE(isNear(Vector3{must(world.worldTransform(member.id(), {BoneId{2}})).col(3)}, {8, 2, 1}, 1e-3F));
    must(member.saveSnapshot(states[1]));
    EXPECT_TRUE(sameBits(states[0], states[1])) << "posing leaves no trace";
    must(member.ik())->clearAll();
    must(must(member.overrides())->set(BoneId{0}, {.translation = Vector3{0, 4, 0}}, 1.0F));
    world.advance(0.5F);
    EXPECT_TRUE(isNear(Vector3{must(world.worldTransform(member.id(), {BoneId{0}})).col(3)}, {7, 4, 0}, 1e-3F));

    std::vector<std::byte> bytes(member.snapshotSize());
    must(member.saveSnapshot(bytes));
    CrowdMember& other = *must(world.add(member.kind()));
    must(other.restoreSnapshot(bytes));
    world.advance(0.25F);
    EXPECT_TRUE(isNear(Vector3{must(world.worldTransform(other.id(), {BoneId{0}})).col(3)}, {7, 6, 0}, 1e-3F));
}

TEST_F(CrowdWorlds, ClothGoesToTheNearestThatWearItAndSwingsAsAModelsDoes) {
    CrowdMember& bare = add({0, 0, -2});
    must(bare.setMeshes(std::array{MeshId{0}}));
    const CrowdMember& third = add({0, 0, -6});
    const CrowdMember& first = add({0, 0, -3});
    const CrowdMember& second = add({0, 0, -4});
    const CrowdMember& distant = add({0, 0, -50});
    Model twin{core};
    twin.mixer() = first.mixer();
    const ClothOptions windy{.wind = {0, 0, 3}};
    must(twin.enableCloth(windy));
    must(world.setClothOptions(kind, windy));
    for (int frame = 0; frame < 10; ++frame) {
        world.advance(0.02F);
        must(world.pose(camera));
        must(twin.cloth()->setWorldTransform(first.placement()));
        twin.update(0.02F);
    }
    EXPECT_TRUE(bare.cloth() == nullptr && third.cloth() == nullptr && second.cloth() != nullptr);
    ASSERT_NE(first.cloth(), nullptr);
    EXPECT_TRUE(isNear(first.cloth()->bounds().center(), twin.cloth()->bounds().center()));
    must(world.find(first.id())->teleport(first.placement()));
    must(world.pose(camera));
    twin.cloth()->reset();
    twin.pose();
    EXPECT_TRUE(isNear(first.cloth()->bounds().center(), twin.cloth()->bounds().center()));
    must(world.remove(first.id()));
    must(world.remove(second.id()));
    must(world.pose(camera));
    EXPECT_TRUE(third.cloth() != nullptr && distant.cloth() == nullptr);
    EXPECT_EQ(world.counters().withCloth, 1U);
}

TEST_F(CrowdWorlds, ClothComesAlongWithARestoreThatGoesFarAndFeelsOneThatDoesNot) {
    const float size = (core->restBounds().max - core->restBounds().min).maxCoeff();
    CrowdMember& member = add({0, 0, -3});
    Model twin{core};
    twin.mixer() = member.mixer();
    must(twin.enableCloth({}));
    const auto step = [&](bool carries) {
        world.advance(0.02F);
        must(world.pose(camera));
        must(carries ? twin.cloth()->teleport(member.placement())
                     : twin.cloth()->setWorldTransform(member.placement()));
        twin.update(0.02F);
    };
    step(false);
    for (const float way : {0.05F, 0.5F}) {
        must(member.setPlacement({member.placement().translation - Vector3{0, 0, way * size}}));
        std::vector<std::byte> bytes(member.snapshotSize());
        must(member.saveSnapshot(bytes));
        must(member.restoreSnapshot(bytes));
        step(way > 0.1F);
        ASSERT_NE(member.cloth(), nullptr);
        EXPECT_TRUE(isNear(member.cloth()->bounds().center(), twin.cloth()->bounds().center())) << way;
    }
}

TEST_F(CrowdWorlds, ThreadsChangeNoBitAndASteadyFrameDoesNotAllocate) {
    ThreadPool pool{3};
    CrowdWorld threaded{{.executor = &pool}};
    must(threaded.addKind(core, {.clothCount = 2}));
    Random random{2};
    for (int index = 0; index < 500; ++index) {
        CrowdMember& member = add(random.point(60.0F));
        must(member.mixer().setPhase(random.between(0, 1)));
        must(threaded.add(kind, member.placement()))->mixer() = member.mixer();
    }
    const std::size_t before = heapAllocations();
    for (int frame = 0; frame < 20; ++frame) {
        for (CrowdWorld* each : {&world, &threaded}) {
            each->advance(0.07F);
            must(each->pose(camera));
        }
    }
    EXPECT_EQ(heapAllocations(), before);
    ASSERT_GT(world.counters().visible, 50U);
    for (std::size_t index = 0; index < world.size(); ++index) {
        ASSERT_TRUE(
            sameBits(world.members()[index]->deformation().palette, threaded.members()[index]->deformation().palette));
    }
}

TEST_F(CrowdWorlds, BadArgumentsAndALackOfMemoryChangeNothing) {
    CrowdMember& member = add({0, 0, -5});
    constexpr ErrorCode bad = ErrorCode::InvalidArgument;
    EXPECT_TRUE(failsWith(world.addKind(nullptr), bad));
    EXPECT_TRUE(failsWith(world.addKind(core, {.margin = notANumber}), bad, {"margin"}));
    EXPECT_TRUE(failsWith(world.add(KindId{1}), bad, {"kind"}));
    EXPECT_TRUE(failsWith(world.add(kind, {.scale = Vector3::Zero()}), bad, {"placement"}));
    EXPECT_TRUE(failsWith(member.setMeshes(std::array{MeshId{0}, MeshId{2}}), bad, {"mesh"}));
    EXPECT_TRUE(failsWith(member.setMaterialSet(MaterialSetId{2}), bad));
    EXPECT_TRUE(failsWith(world.pose(camera, {.steps = {}}), bad, {"steps"}));
    EXPECT_TRUE(failsWith(world.pose(camera, {.steps = std::array{DetailStep{.interval = 0}}}), bad, {"interval"}));
    EXPECT_TRUE(failsWith(world.pose({.aspect = 0.0F}), bad));
    EXPECT_TRUE(failsWith(world.worldTransform(member.id(), {BoneId{1}}), bad, {"bone"}));
    EXPECT_EQ(std::tuple(world.size(), world.kindCount(), member.meshes().size()), std::tuple(1U, 1U, 2U));
    must(member.setMeshes(std::array{MeshId{1}, MeshId{0}, MeshId{1}}));
    EXPECT_TRUE(std::ranges::equal(member.meshes(), std::array{MeshId{0}, MeshId{1}}));

    for (std::size_t successes = 0, refusals = 1; refusals > 0; ++successes) {
        TestAllocator allocator;
        CrowdWorld scarce{{.allocator = &allocator}};
        allocator.failAfter(successes);
        Result<KindId> added = scarce.addKind(core);
        added = added ? added : scarce.addKind(core);
        const bool joined = scarce.add(must(added)) || scarce.add(must(added));
        must(scarce.pose(camera, {.cull = false}));
        ASSERT_TRUE(joined && scarce.size() == 1 && scarce.kindCount() == 1 && scarce.counters().posed == 1);
        refusals = allocator.hasRefused() ? 1 : 0;
    }
}

} // namespace
} // namespace sinew::test
