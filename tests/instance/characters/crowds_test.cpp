#include "characters.hpp"
#include "support/allocations.hpp"
#include "support/cloth.hpp"
#include "support/random_model.hpp"

#include <map>
#include <set>

// What only one kind of character has, since it comes of how that kind is stored or scheduled.
namespace sinew::test {
namespace {

/// A chain of three, of which only the first two are in the skin. Bone 0 slides along x at 4 a second, and a morph
/// rises.
ModelData armData() {
    ModelData data = boneChain(3);
    data.skins[0].joints.resize(2);
    data.morphs = {{.name = "smile"}};
    data.materialSets = {{"day"}, {"night"}};
    data.meshes = {{.skin = 0, .submeshes = {submeshOf({{0, 0, 0}, {0, 2, 0}, {0.1F, 0, 0}}, {3, {{1, 1.0F}}})}},
                   {.skin = 0, .submeshes = {pendulum()}}};
    data.meshes[0].submeshes[0].morphTargets = {{0, {0, 1, 2}, std::vector<Vector3>(3, Vector3::UnitZ())}};
    data.animations = {clipOf(1, {slideTrack({0, 1}, {0, 4})})};
    data.animations[0].morphTracks = {{0, {{0, 1}, {0, 1}}}};
    return data;
}

Matrix3x4 matrixAt(const std::vector<float>& floats, std::size_t first) {
    return Eigen::Map<const Matrix3x4>{&floats.at(first)};
}

TEST(Characters, APlainMemberOfACrowdTakes256Bytes) {
    const auto core = baked(looseBones(40, {holdClip(1), holdClip(2)}));
    const auto bytesOf = [&](std::size_t size) {
        TestAllocator allocator;
        Crowd crowd{core, size, {.allocator = &allocator}};
        for (std::size_t member = 0; member < size; ++member) {
            must(crowd.mixer(member).blendCycle(AnimationId{0}, 1.0F, 0.1F));
            must(crowd.mixer(member).executeAction(AnimationId{1}));
        }
        return allocator.liveBytes();
    };
    EXPECT_LE(bytesOf(110) - bytesOf(10), 100U * 256U);
}

TEST(Characters, AModelsOwnPoseCarriesKeyedMorphs) {
    Model model{baked(armData())};
    must(model.mixer().executeAction(AnimationId{0}));
    model.advance(0.5F);
    must(model.pose(Pose{model.core()}, model.mixer().layers()));
    EXPECT_EQ(model.deformation().morphWeights[0], 0.5F);
    EXPECT_TRUE(isNear(model.skeleton().modelTransform(BoneId{0}), moved(0, 0)));
}

TEST(Characters, AnAnimatorMovesFromACrowdToAModelAndTheModelMovesOn) {
    const auto core = baked(armData());
    Crowd crowd{core, 1};
    must(crowd.mixer(0).executeAction(AnimationId{0}));
    crowd.advance(0.25F);
    Model hero{core};
    hero.animator() = std::move(crowd.animator(0));
    must(hero.setKeepPreviousPalette(true));
    hero.pose();
    std::vector<Model> models;
    models.push_back(std::move(hero));
    models.emplace_back(core);
    models[0].update(0.25F);
    EXPECT_NEAR(models[0].skeleton().previousPalette()[0](0, 3), 1.0F, 1e-3F);
    EXPECT_NEAR(models[0].skeleton().palette()[0](0, 3), 2.0F, 1e-3F);
    EXPECT_EQ(models[0].deformation().morphWeights[0], 0.5F);
    EXPECT_TRUE(std::as_const(models[0]).ik().empty());
    EXPECT_TRUE(crowd.mixer(0).layers().empty());
}

TEST(Characters, AnAnimatorRefusesAWorldThatIkCannotUse) {
    Animator animator{baked(armData())};
    Pose pose{animator.core()};
    must(must(animator.ik())->setTwoBone({{BoneId{0}, BoneId{1}, BoneId{2}}, {1, 1, 0}}));
    const Transform flat{.scale = {1, 0, 1}};
    EXPECT_TRUE(failsWith(animator.evaluate({}, pose, {}, &flat), ErrorCode::InvalidArgument, {"world"}));
}

TEST(Characters, ACrowdRefusesShortSpansAndPreviousPosesThatItDoesNotKeep) {
    Crowd crowd{baked(armData()), 2};
    std::vector<Matrix3x4> palettes(4);
    std::vector<Matrix3x4> more(5);
    EXPECT_TRUE(failsWith(crowd.pose({.palettes = palettes, .bones = more}), ErrorCode::InvalidArgument, {"bones"}));
    EXPECT_TRUE(failsWith(crowd.pose({.palettes = palettes, .previousPalettes = more}), ErrorCode::InvalidArgument,
                          {"setKeepPreviousPalette"}));
    EXPECT_TRUE(failsWith(crowd.deformation(2, {palettes}), ErrorCode::InvalidArgument, {"member"}));
}

TEST(Characters, ACrowdKeepsItsMembersWholeThroughResizingExtendingAndAFullHeap) {
    const auto core = baked(armData());
    const auto extended = must(extend(*core, {.morphs = {{.name = "late", .defaultWeight = 0.75F}}}));
    for (std::size_t successes = 0, refusals = 1; refusals > 0; ++successes) {
        TestAllocator allocator;
        Crowd crowd{core, 2, {.allocator = &allocator}};
        must(crowd.mixer(1).executeAction(AnimationId{0}));
        must(crowd.enableCloth(1));
        Morpher* morpher = must(crowd.morpher(1));
        std::vector<Matrix3x4> palettes(10 * core->paletteSize());
        allocator.failAfter(successes);
        const auto retry = [&](const auto& call) { must(call() ? Result<void>{} : call()); };
        retry([&] { return crowd.setKeepPreviousPalette(true); });
        must(crowd.update(0.25F, {palettes}));
        retry([&] { return crowd.resize(10); });
        retry([&] { return crowd.setCore(extended); });
        refusals = allocator.hasRefused() ? 1 : 0;
        EXPECT_EQ(copyOf(must(crowd.deformation(1, {palettes})).morphWeights), (std::vector{0.25F, 0.75F}));
        must(crowd.update(0.25F, {palettes}));
        ASSERT_EQ(crowd.animator(1).findMorpher(), morpher);
        EXPECT_EQ(copyOf(morpher->weights()), (std::vector{0.5F, 0.75F}));
        EXPECT_EQ(copyOf(crowd.animator(1).previousMorphWeights()), (std::vector{0.25F, 0.75F}));
        EXPECT_FALSE(crowd.animator(9).previousPalette().empty());
        EXPECT_FALSE(crowd.cloth(1)->bounds().empty());
    }
}

TEST(Characters, AMembersClothIsInItsSnapshotAndAWorldPassesOverIt) {
    const auto core = baked(armData());
    Crowd crowd{core, 2};
    std::vector<Matrix3x4> palettes(4);
    must(crowd.enableCloth(0, {.wind = {3, 0, 0}}));
    must(crowd.mixer(0).blendCycle(AnimationId{0}, 1.0F, 0.0F));
    for (int frame = 0; frame < 5; ++frame) {
        must(crowd.update(0.05F, {palettes}));
    }
    std::vector<std::byte> bytes(crowd.snapshotSize(0));
    must(crowd.saveSnapshot(0, bytes));
    must(crowd.restoreSnapshot(1, bytes));
    const std::size_t each = crowd.physique().vertexCount();
    Vertices vertices{2 * each};
    must(crowd.update(0.05F, {palettes}, vertices.targets()));
    ASSERT_NE(crowd.cloth(1), nullptr);
    EXPECT_TRUE(sameBits(std::span{vertices.positions}.first(each), std::span{vertices.positions}.last(each)));

    CrowdWorld world;
    CrowdMember& member = *must(world.add(must(world.addKind(core))));
    must(member.restoreSnapshot(bytes));
    EXPECT_TRUE(member.mixer().isPlaying(AnimationId{0}));
    bytes.resize(must(member.saveSnapshot(bytes)));
    must(crowd.restoreSnapshot(1, bytes));
    EXPECT_EQ(crowd.cloth(1), nullptr);
}

class DrawnWorld : public ::testing::Test {
protected:
    CrowdMember& add(KindId kind, const Transform& placement) {
        CrowdMember& member = *must(world.add(kind, placement));
        must(member.mixer().executeAction(AnimationId{0}));
        return member;
    }

    const Camera camera{.verticalFov = 1.5707964F};
    const std::shared_ptr<const CoreModel> core = baked(armData());
    TestAllocator allocator;
    CrowdWorld world{{.allocator = &allocator}};
};

TEST_F(DrawnWorld, ASocketIsWhereItIsDrawnWhileAFarPoseIsHeld) {
    const KindId kind = must(world.addKind(core));
    for (int index = 0; index < 70; ++index) {
        add(kind, {.translation = {0, 0, -200}, .scale = Vector3::Constant(2)});
    }
    const MemberId unseen = add(kind, {{0, 0, 200}}).id();
    std::map<MemberId, float> posedAt;
    std::size_t held = 0;
    for (int frame = 1; frame <= 12; ++frame) {
        world.advance(0.0625F);
        must(world.pose(camera, {.steps = std::array{DetailStep{.interval = 8}}}));
        const float now = 0.25F * static_cast<float>(frame);
        for (const CrowdMember* member : world.visible(kind)) {
            const float x = posedAt[member->id()] = member->isFresh() ? now : posedAt[member->id()];
            held += member->isFresh() ? 0 : 1;
            for (const std::uint32_t bone : {1, 2}) { // in the palette, and not
                const Socket socket{BoneId{bone}, {{0, 0, 1}}};
                const float y = 2.0F * static_cast<float>(bone);
                ASSERT_TRUE(
                    isNear(Vector3{must(world.drawnTransform(member->id(), socket)).col(3)}, {2 * x, y, -198}, 2e-3F));
                ASSERT_TRUE(isNear(Vector3{must(world.worldTransform(member->id(), socket)).col(3)}, {2 * now, y, -198},
                                   2e-3F));
            }
        }
        EXPECT_TRUE(isNear(must(world.drawnTransform(unseen, {})), moved(now, 0, 200), 1e-3F));
    }
    EXPECT_GT(held, 600U);
    EXPECT_TRUE(failsWith(world.drawnTransform(unseen, {BoneId{3}}), ErrorCode::InvalidArgument, {"bone"}));
}

TEST_F(DrawnWorld, InstancesHoldEachVisibleMemberOnceInBatchesThatLookAlike) {
    const std::array kinds{must(world.addKind(core, {.clothCount = 1})),
                           must(world.addKind(baked(randomModel(1, {.morphs = 5})), {.clothCount = 0}))};
    Random random{4};
    for (int index = 0; index < 400; ++index) {
        const Vector3 scale{random.chance(0.2F) ? -1.0F : 1.0F, 1, 1};
        CrowdMember& member = add(kinds[index % 2], {{0, 0, random.between(-90, 30)}, random.rotation(), scale});
        must(member.mixer().setSpeed(random.between(0, 2)));
        must(random.chance(0.5F) ? member.setMeshes(std::array{MeshId{0}}) : Result<void>{});
        must(index % 2 == 0 ? member.setMaterialSet(MaterialSetId{random.below(2)}) : Result<void>{});
    }
    for (int frame = 0; frame < 3; ++frame) {
        world.advance(0.1F);
        must(world.pose(camera));
    }
    must(world.remove(world.visible(kinds[1])[0]->id()));
    std::vector<float> buffer(world.instanceFloatCount(), notANumber);
    EXPECT_TRUE(failsWith(world.writeInstances(std::span{buffer}.subspan(1)), ErrorCode::InvalidArgument, {"room"}));
    const std::span<const InstanceBatch> batches = must(world.writeInstances(buffer));
    EXPECT_FALSE(std::ranges::any_of(buffer, [](float number) { return std::isnan(number); }));
    std::map<MemberId, int> written;
    for (const InstanceBatch& batch : batches) {
        std::size_t record = batch.firstFloat;
        for (const CrowdMember* member : batch.members) {
            ++written[member->id()];
            ASSERT_TRUE(member->isVisible() && member->kind() == batch.kind && member->lodLevel() == batch.lodLevel);
            ASSERT_TRUE(std::ranges::equal(member->meshes(), batch.meshes));
            ASSERT_EQ(member->materialSet(), batch.materialSet);
            ASSERT_EQ(member->placement().scale.x() < 0, batch.mirrored);
            ASSERT_TRUE(member->cloth() == nullptr || batch.members.size() == 1);
            const Deformation pose = member->deformation();
            ASSERT_EQ(matrixAt(buffer, record), toMatrix(member->placement()));
            ASSERT_TRUE(sameBits(std::span{buffer}.subspan(record + batch.layout.palette, 12 * pose.palette.size()),
                                 pose.palette));
            ASSERT_TRUE(
                sameBits(std::span{buffer}.subspan(record + batch.layout.morphWeights, pose.morphWeights.size()),
                         pose.morphWeights));
            ASSERT_EQ(record % 4, 0U);
            record += batch.layout.stride;
        }
    }
    EXPECT_EQ(written.size(), world.visible(kinds[0]).size() + world.visible(kinds[1]).size());
    EXPECT_TRUE(std::ranges::all_of(written, [](const auto& entry) { return entry.second == 1; }));
    // 3 levels x 2 outfits x 2 windings, in 2 material sets and in 1, and the wearer of the cloth.
    EXPECT_LE(batches.size(), 37U);
    const std::size_t requests = allocator.requests() + heapAllocations();
    world.advance(0.0F);
    EXPECT_TRUE(world.pose(camera) && world.writeInstances(buffer));
    EXPECT_EQ(allocator.requests() + heapAllocations(), requests);
}

TEST_F(DrawnWorld, AnInstanceWithABoneThatIsMirroredUnlikeItsRestPoseIsDrawnAlone) {
    for (const float rest : {2.0F, -2.0F}) {
        ModelData data = armData();
        data.bones[1].rest.scale = {rest, 2, 2};
        const KindId kind = must(world.addKind(baked(data), {.clothCount = 0}));
        for (const float scale : {rest, -rest, rest, -rest, 0.5F * rest}) {
            must(must(add(kind, {{0, 0, -5}}).overrides())->set(BoneId{1}, {.scale = Vector3{scale, 2, 2}}));
        }
    }
    world.advance(0.1F);
    must(world.pose(camera, {.cull = false}));
    std::vector<float> buffer(world.instanceFloatCount());
    std::multiset<std::size_t> sizes;
    for (const InstanceBatch& batch : must(world.writeInstances(buffer))) {
        sizes.insert(batch.members.size());
    }
    EXPECT_EQ(sizes, (std::multiset<std::size_t>{1, 1, 1, 1, 3, 3}));
}

TEST_F(DrawnWorld, InstancesHaveTheFormatsOfAHardwareModel) {
    const auto model = baked(randomModel(2));
    const CrowdMember& member = add(must(world.addKind(model, {.skinning = SkinningMethod::DualQuaternion})), {});
    world.advance(0.3F);
    must(world.pose(camera, {.cull = false}));
    const auto hardware = must(HardwareModel::create(model, {.modelPalette = true}));
    for (const std::optional<PaletteFormat> format :
         {std::optional<PaletteFormat>{}, {PaletteFormat::Columns4x4}, {PaletteFormat::DualQuaternion}}) {
        std::vector<float> buffer(world.instanceFloatCount(format));
        const InstanceLayout layout = must(world.writeInstances(buffer, format))[0].layout;
        ASSERT_EQ(layout.format, format.value_or(PaletteFormat::ScaledDualQuaternion));
        std::vector<float> expected(model->paletteSize() * floatsPerBone(layout.format));
        must(hardware->writePalette(hardware->batches()[0], member.deformation().palette, expected, layout.format));
        EXPECT_TRUE(sameBits(std::span{buffer}.subspan(layout.palette), expected));
    }
}

TEST_F(DrawnWorld, ThePreviousFrameIsWhatWasDrawnAndIsForgottenAtATeleportOrOutOfSight) {
    CrowdMember& member = add(must(world.addKind(core, {.keepPreviousPalette = true})), {{0, 0, -5}});
    // Gives how far the placement and the pose have moved along x since the last frame.
    const auto frame = [&] {
        world.advance(0.125F);
        must(world.pose(camera));
        std::vector<float> buffer(world.instanceFloatCount());
        for (const InstanceBatch& batch : must(world.writeInstances(buffer))) {
            const auto moved = [&](std::size_t at) { return buffer[at + 3] - buffer[batch.layout.previous + at + 3]; };
            return Vector3{moved(0), moved(batch.layout.palette), 0};
        }
        return Vector3{-1, -1, 0};
    };
    EXPECT_TRUE(isNear(frame(), {0, 0, 0}));
    must(member.setPlacement({{1, 0, -5}}));
    EXPECT_TRUE(isNear(frame(), {1, 0.5F, 0}, 1e-3F));
    must(world.pose(camera)); // the same frame again
    EXPECT_EQ(member.previousPlacement().translation.x(), 0.0F);
    must(member.teleport({{-2, 0, -5}}));
    EXPECT_TRUE(isNear(frame(), {0, 0, 0}));
    must(member.setPlacement({{0, 0, 50}}));
    EXPECT_TRUE(isNear(frame(), {-1, -1, 0}));
    must(member.setPlacement({{0, 0, -5}}));
    EXPECT_TRUE(isNear(frame(), {0, 0, 0}));
    EXPECT_TRUE(isNear(frame(), {0, 0.5F, 0}, 1e-3F));
}

TEST_F(DrawnWorld, AFarMemberShowsARestoredSnapshotAtOnce) {
    CrowdMember& member = add(must(world.addKind(core, {.keepPreviousPalette = true})), {{0, 0, -200}});
    std::vector<std::byte> bytes(member.snapshotSize());
    must(member.saveSnapshot(bytes));
    world.advance(0.5F);
    must(world.pose(camera));
    must(member.restoreSnapshot(bytes));
    must(world.pose(camera));
    EXPECT_NEAR(member.deformation().palette[0](0, 3), 0.0F, 1e-3F);
    EXPECT_TRUE(sameBits(member.animator().previousPalette(), member.deformation().palette));
}

TEST_F(DrawnWorld, CullingGoesByTheCallersLayers) {
    ModelData data = armData();
    data.animations.push_back(holdClip(40));
    CrowdMember& member = add(must(world.addKind(baked(data))), {{-40, 0, -10}});
    must(world.pose(camera));
    EXPECT_FALSE(member.isVisible());
    must(member.animator().setSource({std::array{Layer{AnimationId{1}}}}));
    must(world.pose(camera));
    EXPECT_TRUE(member.isVisible());
}

TEST_F(DrawnWorld, RemovingAKindFreesItsMembersAndItsCoreModel) {
    const KindId staying = must(world.addKind(core));
    CrowdMember& survivor = add(staying, {{0, 0, -5}});
    const std::size_t before = allocator.liveBytes();
    auto doomed = baked(armData());
    const std::weak_ptr<const CoreModel> watched = doomed;
    const KindId kind = must(world.addKind(std::exchange(doomed, nullptr)));
    MemberId last{};
    for (int index = 0; index < 1000; ++index) {
        last = add(kind, {{0, 0, -3}}).id();
    }
    must(world.pose(camera));
    must(world.removeKind(kind));
    EXPECT_TRUE(watched.expired());
    EXPECT_LE(allocator.liveBytes(), before + sizeof(void*)); // its place in the list of kinds
    EXPECT_FALSE(world.hasKind(kind));
    EXPECT_EQ(world.find(last), nullptr);
    EXPECT_TRUE(world.visible(kind).empty());
    EXPECT_TRUE(failsWith(world.add(kind), ErrorCode::InvalidArgument, {"removed"}));
    EXPECT_TRUE(failsWith(world.removeKind(kind), ErrorCode::InvalidArgument, {"removed"}));
    EXPECT_NE(must(world.addKind(core)), kind);
    world.advance(0.1F);
    must(world.pose(camera));
    EXPECT_EQ(copyOf(world.members()), std::vector{&survivor});
    EXPECT_EQ(copyOf(world.visible(staying)), std::vector<const CrowdMember*>{&survivor});
}

TEST_F(DrawnWorld, ShrinkingGivesBackTheRoomOfRemovedMembers) {
    const KindId kind = must(world.addKind(core));
    const MemberId survivor = add(kind, {{0, 0, -5}}).id();
    const std::size_t before = allocator.liveBytes();
    std::vector<MemberId> gone(1000);
    for (int round = 0; round < 2; ++round) {
        for (MemberId& id : gone) {
            const MemberId stale = std::exchange(id, add(kind, {{0, 0, -3}}).id());
            ASSERT_EQ(world.find(stale), nullptr);
        }
        must(world.pose(camera));
        for (const MemberId id : gone) {
            must(world.remove(id));
        }
        world.shrinkToFit();
        EXPECT_LE(allocator.liveBytes(), before);
        EXPECT_EQ(world.visible(kind)[0], world.find(survivor));
    }
}

TEST_F(DrawnWorld, AnIdOfAnotherWorldIsRefused) {
    std::vector<MemberId> foreign;
    for (int other = 0; other < 2; ++other) {
        CrowdWorld earlier;
        foreign.push_back(must(earlier.add(must(earlier.addKind(core))))->id());
    }
    add(must(world.addKind(core)), {});
    EXPECT_NE(foreign[0], foreign[1]);
    for (const MemberId id : foreign) {
        EXPECT_EQ(world.find(id), nullptr);
        EXPECT_TRUE(failsWith(world.remove(id), ErrorCode::InvalidArgument, {"another world"}));
        EXPECT_TRUE(failsWith(world.worldTransform(id, {}), ErrorCode::InvalidArgument, {"another world"}));
    }
    EXPECT_EQ(world.size(), 1U);
}

} // namespace
} // namespace sinew::test
