#include "support/fixtures.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/instance/scene.hpp>

#include <gmock/gmock.h>

namespace sinew::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Visibility : public ::testing::Test {
protected:
    NodeId addBox(std::string_view name, const Vector3& place, std::optional<NodeId> parent = {}) {
        return must(scene.addMesh(box, {.name = name, .parent = parent, .local = toMatrix({place})}));
    }

    /// 20 wide, from z = `near` to 10 beyond it.
    NodeId addRoom(float near, float height = -2.0F) {
        const NodeId room = must(scene.addRoom());
        const float far = near - 10.0F;
        must(scene.addGround(
            {{{-10, height, near}, {10, height, near}, {10, height, far}, {-10, height, far}}, {0, 1, 2, 0, 2, 3}},
            {.parent = room}));
        return room;
    }

    /// 2 by 2.
    NodeId addDoor(NodeId first, NodeId second, float x, float z) {
        return must(
            scene.addPortal({{first, second}, {{{x - 1, -1, z}, {x + 1, -1, z}, {x + 1, 1, z}, {x - 1, 1, z}}}}));
    }

    std::vector<std::string> seen(const QueryOptions& options = {}) {
        must(scene.query(camera, list, options));
        std::vector<std::string> names;
        for (const DrawItem& item : list.items()) {
            names.emplace_back(must(scene.info(item.node)).name);
        }
        return names;
    }

    Scene scene;
    GeometryId box = must(scene.addGeometry(BuiltBox{Box{Vector3::Constant(0.2F)}}));
    Camera camera{.verticalFov = 1.5707964F, .farPlane = 500.0F};
    DrawList list;
};

TEST_F(Visibility, TheFrustumAndHiddenAncestorsCull) {
    addBox("ahead", {0, 0, -5});
    addBox("behind", {0, 0, 5});
    addBox("edge", {5, 0, -5});
    addBox("beside", {5.5F, 0, -5});
    addBox("far", {0, 0, -501});
    const NodeId group = must(scene.addGroup());
    addBox("grouped", {0, 0, -3}, group);
    EXPECT_THAT(seen(), ElementsAre("ahead", "edge", "grouped"));
    must(scene.setVisible(group, false));
    EXPECT_THAT(seen(), ElementsAre("ahead", "edge"));
    camera.nearPlane = -1.0F;
    EXPECT_TRUE(failsWith(scene.query(camera, list), ErrorCode::InvalidArgument));
}

TEST_F(Visibility, EachPortalNarrowsTheView) {
    const std::array rooms{addRoom(5), addRoom(-5), addRoom(-15), addRoom(-15, -50)};
    const NodeId door = addDoor(rooms[0], rooms[1], 0, -5); // shows |x| < |z| / 5
    addDoor(rooms[2], rooms[1], 3, -15);                    // shows x from 2/15 to 4/15 of |z|
    addDoor(rooms[1], rooms[3], -6, -15);
    addBox("here", {3, 0, -4}, rooms[0]);
    addBox("through", {1.5F, 0, -10}, rooms[1]);
    addBox("behind the wall", {3, 0, -10}, rooms[1]);
    addBox("through both", {3.3F, 0, -20}, rooms[2]);
    addBox("only in the second", {5, 0, -20}, rooms[2]);
    addBox("only in the first", {1, 0, -20}, rooms[2]);
    addBox("unreached", {0, 0, -20}, rooms[3]);
    addBox("frame", {2, 0, -5}, door);
    addBox("outside", {9, 0, -20});
    EXPECT_THAT(seen(), ElementsAre("here", "through", "through both", "frame", "outside"));
    EXPECT_THAT(list.rooms(), ElementsAre(rooms[0], rooms[1], rooms[2]));
    EXPECT_EQ(seen({.portals = false}).size(), 9U);
    EXPECT_THAT(list.rooms(), IsEmpty());

    Portal shut = must(scene.portal(door));
    shut.open = false;
    must(scene.setPortal(door, shut));
    EXPECT_THAT(seen(), ElementsAre("here", "frame", "outside"));
    EXPECT_THAT(seen({.room = rooms[1]}), ::testing::Contains("frame"));
    camera.position.y() = -60.0F;
    camera.position.z() = 80.0F;
    EXPECT_EQ(seen().size(), 9U) << "from no room";

    must(scene.remove(rooms[1]));
    EXPECT_EQ(must(scene.info(door)).kind, NodeKind::Group);
    EXPECT_TRUE(succeeds(validate(scene.toData())));
}

TEST_F(Visibility, ANearPlaneThatPokesThroughAWallShowsTheRoomBehind) {
    addRoom(5);
    addBox("next door", {0, 0, -10}, addRoom(-5));
    camera.position.z() = -4.5F;
    EXPECT_THAT(seen(), IsEmpty());
    camera.nearPlane = 0.6F;
    EXPECT_THAT(seen(), ElementsAre("next door"));
}

TEST_F(Visibility, TheNearestGroundBeneathGivesTheRoom) {
    const NodeId cellar = addRoom(5, -9);
    const NodeId hall = addRoom(5, 0);
    EXPECT_EQ(scene.findRoom({0, 1000, 0}), hall); // on the edge between two triangles
    EXPECT_EQ(scene.findRoom({3, -1, 0}), cellar);
    EXPECT_EQ(scene.findRoom({3, -10, 0}), std::nullopt);
    EXPECT_EQ(scene.findRoom({11, 1, 0}), std::nullopt);
    EXPECT_EQ(scene.findRoom({notANumber, 1, 0}), std::nullopt);
    must(scene.setLocalTransform(hall, moved(20, 0)));
    EXPECT_EQ(scene.findRoom({11, 1, 0}), hall);

    Scene upright{UpAxis::Z};
    const NodeId room = must(upright.addRoom());
    must(upright.addGround({{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}, {0, 1, 2}}, {.parent = room}));
    EXPECT_EQ(upright.findRoom({1, 1, 3}), room);
}

TEST_F(Visibility, WhatARayThroughTheDoorsReachesIsNeverCulled) {
    const std::array rooms{addRoom(5), addRoom(-5), addRoom(-15)};
    for (const float x : {-4.0F, 0.0F, 4.0F}) { // several doors between two rooms make cycles
        addDoor(rooms[0], rooms[1], x, -5);
        addDoor(rooms[1], rooms[2], x, -15);
    }
    const NodeId target = addBox("target", {0, 0, 0}, rooms[2]);
    Random random{3};
    int reached = 0;
    for (int trial = 0; trial < 4000; ++trial) {
        const Vector3 place{random.between(-5, 5), random.between(-1, 1), random.between(-24, -16)};
        camera.position = {random.between(-5, 5), random.between(-1, 1), random.between(-5.3F, 4)};
        camera.lookAt(place + random.point(5.0F));
        must(scene.setLocalTransform(target, toMatrix({place})));
        const auto passes = [&](float z) {
            const Vector3 at = place + (camera.position - place) * (z - place.z()) / (camera.position.z() - place.z());
            return camera.position.z() < z || std::abs(std::remainder(at.x(), 4.0F)) < 1.0F;
        };
        if (passes(-5) && passes(-15)) {
            ++reached;
            ASSERT_THAT(seen(), ElementsAre("target")) << trial;
        }
    }
    EXPECT_GT(reached, 500);
}

TEST_F(Visibility, LevelsSwitchByTheLargestAxisAndVanishBeyondTheLast) {
    const GeometryId coarse = must(scene.addGeometry(BuiltMesh{makePlane()}));
    const std::array<DetailLevel, 4> levels{{{box, 10}, {coarse, 20}, {box, 30}, {coarse, 40}}};
    const NodeId node = must(scene.addMesh(levels));
    for (const auto& [distance, level] : {std::pair{9.9F, 0U}, {10.0F, 1U}, {29.0F, 2U}, {39.9F, 3U}}) {
        must(scene.setLocalTransform(node, moved(0.9F * distance, 0, -distance)));
        ASSERT_EQ(seen().size(), 1U);
        EXPECT_EQ(std::pair(list.items()[0].level, list.items()[0].geometry), std::pair(level, levels[level].geometry));
    }
    must(scene.setLocalTransform(node, moved(0, 0, -40)));
    EXPECT_THAT(seen(), IsEmpty());
    EXPECT_EQ(seen({.lod = false}).size(), 1U);
    must(scene.setLevels(node, std::array{DetailLevel{box, 10}, DetailLevel{coarse, 0}}));
    EXPECT_EQ(seen().size(), 1U);
    EXPECT_TRUE(failsWith(scene.setLevels(node, {}), ErrorCode::InvalidArgument));
}

TEST_F(Visibility, AModelsRadiiShareOutItsLodLevel) {
    const NodeId node = must(scene.addModel({.model = baked(randomModel(1))}));
    must(scene.setRadii(node, std::array{50.0F, 100.0F, 150.0F}));
    for (const auto& [distance, level] : {std::pair{25.0F, 1.0F}, {75.0F, 0.5F}, {125.0F, 0.0F}}) {
        camera.position.z() = distance;
        ASSERT_EQ(seen().size(), 1U);
        EXPECT_EQ(list.items()[0].model->physique().lodLevel(), level);
    }
    camera.position.z() = 175.0F;
    EXPECT_THAT(seen(), IsEmpty());
}

TEST_F(Visibility, LightsComeInWorldSpaceWithTheNearestFirst) {
    must(scene.addLight({.kind = LightKind::Point, .position = {1, 0, 0}}, {.local = moved(8, 0)}));
    must(scene.addLight({.kind = LightKind::Point, .radius = 2},
                        {.local = toMatrix({.translation = {2, 0, 0}, .scale = {3, 3, 3}})}));
    must(scene.addLight({.direction = {1, 0, 0}}, {.local = toMatrix({{50, 0, 0}, turn(90.0F)})}));
    must(scene.setVisible(must(scene.addLight({})), false));
    seen();
    ASSERT_EQ(list.lights().size(), 3U);
    EXPECT_TRUE(isNear(list.lights()[0].direction, {0, 1, 0}));
    EXPECT_TRUE(isNear(list.lights()[1].position, {2, 0, 0}));
    EXPECT_EQ(list.lights()[1].radius, 6.0F);
    EXPECT_TRUE(isNear(list.lights()[2].position, {9, 0, 0}));
}

} // namespace
} // namespace sinew::test
