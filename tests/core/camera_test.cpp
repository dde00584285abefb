#include "support/fixtures.hpp"
#include "support/random_model.hpp"

#include <sinew/core/camera.hpp>

namespace sinew::test {
namespace {

Vector3 projected(const Camera& camera, const Vector3& point) {
    const Vector4 clip = camera.projection() * transformPoint(camera.view(), point).homogeneous();
    return clip.head<3>() / clip.w();
}

TEST(Camera, ProjectsItsPlanesAndEdgesToTheUnitCube) {
    Camera camera{
        .position = {1.0F, 2.0F, 3.0F}, .verticalFov = 1.5707964F, .aspect = 2.0F, .nearPlane = 1.0F, .farPlane = 9.0F};
    camera.lookAt({5.0F, 2.0F, 3.0F}, Vector3::UnitZ()); // so -y is to its right
    EXPECT_TRUE(isNear(projected(camera, {2.0F, 0.0F, 4.0F}), Vector3{1.0F, 1.0F, -1.0F}));
    EXPECT_TRUE(isNear(projected(camera, {10.0F, 11.0F, 3.0F}), Vector3{-0.5F, 0.0F, 1.0F}));
    camera.lookAt({1.0F, 2.0F, 0.0F}, Vector3::UnitZ());
    EXPECT_TRUE(isNear(transformPoint(camera.view(), {1.0F, 2.0F, 0.0F}), Vector3{0.0F, 0.0F, -3.0F}));
}

TEST(Frustum, TellsOutsideCrossingAndInside) {
    const Frustum frustum{Camera{.verticalFov = 1.5707964F, .nearPlane = 1.0F, .farPlane = 10.0F}};
    const Bounds cube{Vector3::Constant(-1.0F), Vector3::Constant(1.0F)};
    const auto at = [&](float x, float z) { return frustum.classify(cube, toMatrix({.translation = {x, 0.0F, z}})); };
    EXPECT_EQ(at(2.9F, -5.0F), Containment::Inside);
    EXPECT_EQ(at(3.1F, -5.0F), Containment::Crossing);
    EXPECT_EQ(at(7.1F, -5.0F), Containment::Outside);
    EXPECT_EQ(at(0.0F, -10.9F), Containment::Crossing);
    EXPECT_EQ(at(0.0F, 0.1F), Containment::Outside);
    EXPECT_EQ(frustum.classify(Bounds{}), Containment::Outside);
    // (7, 0, -5) is the root of 2 from the right side.
    EXPECT_EQ(frustum.classify({7.0F, 0.0F, -5.0F}, 1.4F), Containment::Outside);
    EXPECT_EQ(frustum.classify({7.0F, 0.0F, -5.0F}, 1.45F), Containment::Crossing);
}

TEST(Frustum, HoldsJustThePointsThatProjectIntoTheCube) {
    Random random{2};
    int inside = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        const Camera camera{
            random.point(2.0F), random.rotation(), random.between(0.5F, 2.5F), random.between(0.5F, 2.0F), 1.0F, 6.0F};
        const Vector3 point = random.point(5.0F);
        const float reach = projected(camera, point).cwiseAbs().maxCoeff();
        if (std::abs(reach - 1.0F) > 1e-3F) {
            Matrix4 view = Matrix4::Identity();
            view.topRows<3>() = camera.view();
            const Containment expected = reach < 1.0F ? Containment::Inside : Containment::Outside;
            ASSERT_EQ(Frustum{camera}.classify(point, 0.0F), expected);
            ASSERT_EQ(Frustum{Matrix4{camera.projection() * view}}.classify(point, 0.0F), expected);
            inside += reach < 1.0F ? 1 : 0;
        }
    }
    EXPECT_GT(inside, 200);
}

} // namespace
} // namespace sinew::test
