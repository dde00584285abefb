#include <sinew/sinew.hpp>

#include <cstdio>

// Turns a point at (2, 0, 0) half way through a quarter turn about a bone at (1, 0, 0), which leaves it at
// 1 + cos 45 and sin 45. The structs that cross into the library hold every kind of Eigen type that it uses.
int main() {
    const sinew::Quaternion quarterTurn{Eigen::AngleAxisf{1.5707964F, sinew::Vector3::UnitZ()}};
    sinew::ModelData data{.bones = {{.name = "arm", .rest = {{1, 0, 0}}}}};
    data.skins = {sinew::restPoseSkin(data.bones)};
    data.meshes = {{.skin = 0,
                    .submeshes = {{.positions = {{2, 0, 0}},
                                   .colors = {{1, 1, 1, 1}},
                                   .influenceStarts = {0, 1},
                                   .influences = {{0, 1.0F}}}}}};
    data.animations = {
        {.duration = 1, .tracks = {{.rotation = {{0, 1}, {sinew::Quaternion::Identity(), quarterTurn}}}}}};

    sinew::CrowdWorld world;
    const sinew::KindId kind = world.addKind(sinew::bake(data).value()).value();
    sinew::CrowdMember& member = *world.add(kind, {.translation = {0, 0, -5}}).value();
    member.mixer().executeAction(sinew::AnimationId{0}).value();
    world.advance(0.5F);
    world.pose(sinew::Camera{}).value();
    sinew::Vector3 point;
    sinew::Physique{world.sharedCore(kind)}
        .skin(member.deformation(), {.positions = {point.data(), sizeof point, 1}})
        .value();
    std::printf("version %d.%d.%d: %.2f, %.2f\n", SINEW_VERSION_MAJOR, SINEW_VERSION_MINOR, SINEW_VERSION_PATCH,
                point.x(), point.y());
}
