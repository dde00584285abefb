#include "support/allocations.hpp"
#include "support/fixtures.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/instance/scene.hpp>

#include <gmock/gmock.h>

namespace sinew::test {
namespace {

using ::testing::ElementsAre;

Vector3 originOf(const Scene& scene, NodeId node) {
    return must(scene.worldTransform(node)).col(3);
}

/// One bone, which its clip slides from x = 0 to 4 in a second.
AssetData slider() {
    return {.model = baked(looseBones(1, {clipOf(1.0F, {slideTrack({0.0F, 1.0F}, {0.0F, 4.0F})})}))};
}

TEST(SceneTree, ChildrenFollowTheirParentsAndAreFoundInTreeOrder) {
    Scene scene;
    const NodeId table = must(scene.addGroup({.name = "table", .local = toMatrix({{1, 0, 0}, turn(90.0F)})}));
    const NodeId shelf = must(scene.addGroup({.name = "shelf"}));
    const NodeId other = must(scene.addGroup({.name = "cup", .parent = shelf}));
    const NodeId cup = must(scene.addGroup({.name = "cup", .parent = table, .local = moved(2, 0)}));
    EXPECT_TRUE(isNear(originOf(scene, cup), {1, 2, 0}));
    must(scene.setLocalTransform(table, moved(0, 0, 5)));
    EXPECT_TRUE(isNear(originOf(scene, cup), {2, 0, 5}));
    must(scene.setWorldTransform(cup, moved(1, 1, 1)));
    EXPECT_TRUE(isNear(must(scene.info(cup)).local, moved(1, 1, -4)));

    EXPECT_THAT(scene.nodes(), ElementsAre(table, cup, shelf, other));
    EXPECT_THAT(must(scene.children({})), ElementsAre(table, shelf));
    EXPECT_EQ(must(scene.find("cup")), cup);
    EXPECT_EQ(must(scene.find("cup", shelf)), other);
    EXPECT_TRUE(failsWith(scene.find("table", shelf), ErrorCode::NotFound, {"table"}));
}

TEST(SceneTree, StaleIdsCyclesAndBadNumbersAreRefused) {
    Scene scene;
    const NodeId top = must(scene.addGroup());
    const NodeId child = must(scene.addGroup({.parent = top}));
    const NodeId flat = must(scene.addGroup({.local = toMatrix({.scale = {1, 0, 1}})}));
    EXPECT_TRUE(failsWith(scene.reparent(top, child), ErrorCode::InvalidArgument, {"cycle"}));
    EXPECT_TRUE(failsWith(scene.reparent(child, child), ErrorCode::InvalidArgument, {"cycle"}));
    EXPECT_TRUE(failsWith(scene.reparent(child, flat, {.keepWorld = true}), ErrorCode::InvalidArgument, {"flattens"}));
    EXPECT_TRUE(failsWith(scene.reparent(child, top, {.bone = BoneId{0}}), ErrorCode::InvalidArgument, {"model"}));
    EXPECT_TRUE(failsWith(scene.setLocalTransform(top, moved(notANumber, 0)), ErrorCode::InvalidArgument));
    EXPECT_TRUE(failsWith(scene.light(top), ErrorCode::InvalidArgument, {"not a light"}));
    EXPECT_EQ(must(scene.info(child)).parent, top);

    must(scene.remove(top));
    const std::array reused{must(scene.addGroup()), must(scene.addGroup())};
    for (const NodeId stale : {top, child, NodeId{}, NodeId{std::uint64_t{1} << 32U}, NodeId{UINT64_MAX}}) {
        EXPECT_FALSE(scene.contains(stale));
        EXPECT_TRUE(failsWith(scene.worldTransform(stale), ErrorCode::InvalidArgument, {"stale"}));
        EXPECT_TRUE(failsWith(scene.addGroup({.parent = stale}), ErrorCode::InvalidArgument, {"stale"}));
        EXPECT_TRUE(failsWith(scene.remove(stale), ErrorCode::InvalidArgument, {"stale"}));
    }
    EXPECT_THAT(scene.nodes(), ElementsAre(flat, reused[0], reused[1]));
}

/// From the local transforms alone.
Matrix3x4 uncachedWorld(const Scene& scene, NodeId node) {
    Matrix3x4 world = Matrix3x4::Identity();
    for (std::optional<NodeId> above = node; above; above = must(scene.info(*above)).parent) {
        const NodeInfo info = must(scene.info(*above));
        world = compose(info.local, world);
        if (info.bone) {
            world = compose(must(scene.model(*info.parent))->skeleton().modelTransform(*info.bone), world);
        }
    }
    return world;
}

void editAtRandom(Scene& scene, const AssetData& asset, Random& random) {
    const std::vector<NodeId> nodes = scene.nodes();
    const NodeId node = nodes[random.below(nodes.size())];
    const NodeId other = nodes[random.below(nodes.size())];
    const auto bone = scene.model(other) && random.chance(0.7F) ? std::optional{BoneId{0}} : std::nullopt;
    const Matrix3x4 local = toMatrix({random.point(1.0F), random.rotation()});
    const std::uint32_t edit = random.below(12);
    if (edit < 2) {
        must(scene.addGroup({.parent = other, .bone = bone, .local = local}));
    } else if (edit < 4) {
        const NodeId model = must(scene.addModel(asset, {.parent = other, .bone = bone, .local = local}));
        must(must(scene.model(model))->mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F));
    } else if (edit < 6) {
        must(scene.setLocalTransform(node, local));
    } else if (edit < 8) {
        const Matrix3x4 before = uncachedWorld(scene, node);
        if (const bool keep = random.chance(0.5F); scene.reparent(node, other, {keep, bone}) && keep) {
            EXPECT_TRUE(isNear(uncachedWorld(scene, node), before, 1e-2F));
        }
    } else if (edit == 8 && node != nodes[0]) {
        must(scene.remove(node));
    } else if (const Result<Model*> model = scene.model(node)) {
        (*model)->update(0.3F);
    }
}

TEST(SceneTree, CachedTransformsEqualPlainOnesAfterAnyEdits) {
    const AssetData asset = slider();
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        Random random{seed};
        Scene scene;
        must(scene.addGroup());
        for (int step = 0; step < 300; ++step) {
            editAtRandom(scene, asset, random);
            const std::vector<NodeId> nodes = scene.nodes();
            ASSERT_EQ(nodes.size(), scene.nodeCount());
            const NodeId node = nodes[random.below(nodes.size())];
            ASSERT_TRUE(isNear(must(scene.worldTransform(node)), uncachedWorld(scene, node), 1e-2F)) << seed;
        }
    }
}

TEST(SceneTree, AChainOf100000WorksThroughEveryCall) {
    constexpr int depth = 100'000;
    Scene scene;
    const GeometryId box = must(scene.addGeometry(BuiltBox{Box{}}));
    const NodeId root = must(scene.addGroup());
    NodeId last = root;
    for (int level = 0; level < depth; ++level) {
        const NodeId next = must(scene.addGroup({.local = moved(1, 0)}));
        must(scene.reparent(next, std::exchange(last, next)));
    }
    must(scene.addMesh(box, {.name = "end", .parent = last}));
    must(scene.setLocalTransform(root, moved(-depth, 0, -5)));
    const SceneData data = scene.toData();
    Scene copy{must(bake(data))};
    EXPECT_TRUE(isNear(originOf(copy, must(copy.find("end"))), {0, 0, -5}));
    EXPECT_TRUE(isNear(must(flatten(data)).meshes.at(0).submeshes[0].positions[0], {0.5F, -0.5F, -4.5F}));
    DrawList list;
    must(scene.query({}, list));
    EXPECT_EQ(list.items().size(), 1U);
    must(scene.remove(root));
    EXPECT_EQ(scene.nodeCount(), 0U);
}

TEST(SceneTree, NodesHangFromBonesAndCamerasFromNodes) {
    Scene scene;
    const NodeId hero = must(scene.addModel(slider(), {.local = toMatrix({{0, 1, 0}, turn(90.0F, Vector3::UnitY())})}));
    const NodeId eye = must(scene.addCamera({.position = {0, 2, 0}}, {.parent = hero, .bone = BoneId{0}}));
    EXPECT_TRUE(failsWith(scene.addGroup({.parent = hero, .bone = BoneId{1}}), ErrorCode::InvalidArgument, {"bone"}));
    must(must(scene.model(hero))->mixer().executeAction(AnimationId{0}));
    must(scene.update(0.5F));
    const Camera camera = must(scene.worldCamera(eye));
    EXPECT_TRUE(isNear(camera.position, {0, 3, -2}, 1e-3F));
    EXPECT_TRUE(isNear(camera.orientation, turn(90.0F, Vector3::UnitY())));
}

SceneData furnishedRooms() {
    Scene scene;
    const std::array rooms{must(scene.addRoom({.name = "hall"})), must(scene.addRoom())};
    must(scene.addPortal({rooms}));
    must(scene.addGround({{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}, {0, 1, 2}}, {.parent = rooms[0]}));
    must(scene.addMesh(must(scene.addGeometry(BuiltBox{Box{}}, "crate")), {.local = moved(0, 0, -4)}));
    const NodeId hero = must(scene.addModel(slider(), {.name = "hero"}));
    must(scene.addLight({}, {.parent = hero, .bone = BoneId{0}}));
    must(scene.setUserData(hero, std::array{UserValue{"class", std::string{"rogue"}}}));
    return scene.toData();
}

TEST(SceneTree, IdsOfAnotherSceneAreRefused) {
    const auto core = must(bake(furnishedRooms()));
    std::optional<Scene> first{core};
    const NodeId hero = must(first->find("hero"));
    const GeometryId crate = must(first->findGeometry("crate"));
    const auto expectRefusedBy = [&](Scene& other) {
        EXPECT_FALSE(other.contains(hero));
        EXPECT_TRUE(failsWith(other.remove(hero), ErrorCode::InvalidArgument, {"another scene"}));
        EXPECT_TRUE(failsWith(other.addGroup({.parent = hero}), ErrorCode::InvalidArgument, {"another scene"}));
        EXPECT_TRUE(failsWith(other.addMesh(crate), ErrorCode::InvalidArgument, {"another scene"}));
        EXPECT_TRUE(succeeds(other.find("hero")));
    };
    Scene twin{core};
    expectRefusedBy(twin);
    twin = std::move(*first);
    EXPECT_TRUE(twin.contains(hero));
    twin = Scene{};
    first.emplace(core); // at the address of the scene that gave the ids
    expectRefusedBy(*first);
}

TEST(SceneMemory, RunningOutAtAnyPointChangesNothing) {
    const SceneData data = furnishedRooms();
    for (std::size_t successes = 0, failures = 1; failures > 0; ++successes) {
        TestAllocator allocator;
        Scene scene = must(Scene::create(UpAxis::Y, allocator));
        allocator.failAfter(successes);
        const auto core = bake(data, {.allocator = &allocator});
        const Result<NodeId> added = core ? scene.addScene(*core) : core.error();
        failures = allocator.hasRefused() ? 1 : 0;
        ASSERT_TRUE(failures > 0 ? failsWith(added, ErrorCode::OutOfMemory) : succeeds(added));
        EXPECT_EQ(scene.nodeCount(), added ? data.nodes.size() + 1 : 0);
        EXPECT_EQ(scene.findGeometry("crate").has_value(), added.has_value());
    }
}

TEST(SceneMemory, ASteadyFrameDoesNotAllocate) {
    Scene scene{must(bake(furnishedRooms()))};
    const NodeId hero = must(scene.find("hero"));
    const NodeId hall = must(scene.find("hall"));
    DrawList list;
    must(scene.query({}, list));
    const std::size_t before = heapAllocations();
    must(scene.setLocalTransform(hero, moved(1, 0)));
    must(scene.reparent(hero, hall, {.keepWorld = true}));
    must(scene.setVisible(hero, false));
    must(scene.update(0.1F));
    must(scene.query({.position = {0.1F, 1.0F, 0.1F}}, list));
    EXPECT_EQ(heapAllocations(), before);
    EXPECT_EQ(list.rooms()[0], hall);
}

TEST(SceneData, EveryBrokenLinkIsNamed) {
    const auto fails = [](void (*spoil)(SceneData&), std::string_view phrase) {
        SceneData data = furnishedRooms();
        spoil(data);
        return failsWith(bake(data), ErrorCode::InvalidAsset, {phrase});
    };
    EXPECT_TRUE(fails([](SceneData& data) { data.nodes[0].parent = 1; }, "\"hall\": its chain of parents"));
    EXPECT_TRUE(fails([](SceneData& data) { data.nodes[0].parent = 99; }, "its parent is 99"));
    EXPECT_TRUE(fails([](SceneData& data) { data.nodes[0].content = GroupNode{}; }, "not a room"));
    EXPECT_TRUE(fails([](SceneData& data) { data.nodes[1].bone = 0; }, "holds no model"));
    EXPECT_TRUE(fails([](SceneData& data) { data.nodes.back().bone = 1; }, "bone 1"));
    EXPECT_TRUE(fails([](SceneData& data) { data.nodes[1].content = GroundNode{{}, {0, 0, 0}}; }, "vertex 0"));
    EXPECT_TRUE(fails([](SceneData& data) { data.nodes[1].content = MeshNode{}; }, "no level"));
    EXPECT_TRUE(fails([](SceneData& data) { data.nodes[1].content = Light{.radius = -1.0F}; }, "light"));
    EXPECT_TRUE(fails([](SceneData& data) { data.geometries.clear(); }, "geometry 0"));
    EXPECT_TRUE(fails([](SceneData& data) { data.geometries[0].mesh = 4; }, "no mesh 4"));
    EXPECT_TRUE(fails([](SceneData& data) { data.assets[0].model = nullptr; }, "asset 0"));
}

TEST(SceneEditing, NamesAndDummiesCanBeChanged) {
    Scene scene;
    const NodeId spot = must(scene.addDummy({}, {.name = "old"}));
    must(scene.setName(spot, "new"));
    must(scene.setDummy(spot, {.shape = DummyShape::Sphere, .radius = 2}));
    EXPECT_TRUE(failsWith(scene.find("old"), ErrorCode::NotFound));
    EXPECT_TRUE(failsWith(scene.setDummy(spot, {.radius = notANumber}), ErrorCode::InvalidArgument));
    EXPECT_EQ(must(scene.dummy(must(scene.find("new")))).radius, 2.0F);
}

} // namespace
} // namespace sinew::test
