#include "app/pictures.hpp"
#include "app/scene_preview.hpp"
#include "support/assets.hpp"
#include "support/random_model.hpp"
#include "support/render/easel.hpp"

#include <sinew/io/image.hpp>
#include <sinew/io/scene_files.hpp>

namespace sinew::test {
namespace {

class SampleScenes : public AssetTest, public ::testing::WithParamInterface<AdapterKind> {
protected:
    static Scene load(std::initializer_list<std::string> files) {
        std::vector<std::filesystem::path> paths;
        for (const std::string& file : files) {
            paths.push_back(assetPath("mdm/" + file));
        }
        return Scene{must(loadCoreScene(paths))};
    }

    static Camera cameraOf(const Vector3& eye, const Vector3& target, float degrees) {
        Camera camera{.position = eye, .verticalFov = degrees * 0.017453293F, .aspect = 4.0F / 3.0F, .nearPlane = 1.0F};
        camera.lookAt(target);
        return camera;
    }

    Image draw(Scene& scene, const Camera& camera, const QueryOptions& options = {}) {
        must(scene.query(camera, list, options));
        must(renderer.clear({.colorValue = toColor({0, 0, 128, 255})}));
        must(renderer.setCamera(camera));
        must(renderer.setModes({.nearest = true, .lighting = false}));
        must(renderer.draw(list));
        must(renderer.flush());
        return must(app::capture(*easel.adapter));
    }

    void expectReference(Scene& scene, const std::string& name, const Camera& camera, float seconds = 0.0F) {
        for (const NodeId node : app::nodesOfKind(scene, NodeKind::Model)) {
            must(must(scene.model(node))->pose(std::array{Layer{.time = seconds}}));
        }
        const Image drawn = draw(scene, camera);
        const Image reference =
            must(loadImage(ImageData{.path = assetPath("mdm/reference/" + name + ".png").string()}));
        ASSERT_EQ(drawn.rgba.size(), reference.rgba.size());
        std::array<double, 4> means{};
        for (std::size_t at = 0; at < drawn.rgba.size(); ++at) {
            means[at % 4] += std::abs(drawn.rgba[at] - reference.rgba[at]) / (320.0 * 240.0);
        }
        std::printf("%s: mean difference %.2f\n", name.c_str(), *std::ranges::max_element(means));
        // Well under 8, which an empty picture of the small man would pass.
        EXPECT_LT(*std::ranges::max_element(means), 1.0) << name;
    }

    Easel easel{GetParam(), 320, 240};
    Renderer renderer{*easel.adapter};
    DrawList list;
};

TEST_P(SampleScenes, MatchTheReferencePictures) {
    Scene arena = load({"Arena-01/arena-01_h.MDM"});
    expectReference(arena, "arena_overview", cameraOf({85, 45, -10}, {30, 0, 42}, 60));
    expectReference(arena, "arena_masks", cameraOf({34, 14, 54}, {29, 9, 34}, 70));
    Scene rooms = load({"portals/portals.MDM"});
    expectReference(rooms, "portals_start", cameraOf({0, 20, 0}, {0, 20, 20}, 70));
    Scene man = load({"tweening/tweening.MDM"});
    expectReference(man, "tweening_t1200", cameraOf({15, 12, 15}, {0, 9, 0}, 55), 0.25F);
    Scene robot = load({"robo_joint/ground.MDM", "robo_joint/joint_collection.MDM", "robo_joint/joint_animation.MDM"});
    expectReference(robot, "robot_t0", cameraOf({13, 9, 14}, {0, 5, 0}, 55));
    expectReference(robot, "robot_t4800", cameraOf({13, 9, 14}, {0, 5, 0}, 55), 1.0F);
}

/// The walls are 1 thick, and the grounds meet in their middle. From within one, the backs of other rooms show.
bool isWithinAWall(const Scene& scene, const Vector3& eye) {
    return std::ranges::any_of(std::array<Vector3, 4>{{{0.5F, 0, 0}, {-0.5F, 0, 0}, {0, 0, 0.5F}, {0, 0, -0.5F}}},
                               [&](const Vector3& step) { return scene.findRoom(eye + step) != scene.findRoom(eye); });
}

TEST_P(SampleScenes, PortalsCullOverHalfAndChangeNoPicture) {
    Scene scene = load({"portals/portals.MDM"});
    const Bounds all = scene.bounds();
    Random random{6};
    std::array<std::size_t, 2> objects{};
    double worst = 1.0;
    double mean = 0.0;
    for (int cameras = 0; cameras < 200;) {
        const Vector3 eye{random.between(all.min.x(), all.max.x()), random.between(5.0F, all.max.y() - 5.0F),
                          random.between(all.min.z(), all.max.z())};
        if (!scene.findRoom(eye)) {
            continue;
        }
        ++cameras;
        const Camera camera = cameraOf(eye, eye + random.direction().cwiseProduct(Vector3{1.0F, 0.3F, 1.0F}), 70);
        const Image culled = draw(scene, camera);
        objects[0] += list.items().size();
        const Image whole = draw(scene, camera, {.portals = false});
        objects[1] += list.items().size();
        std::size_t same = 0;
        for (std::size_t at = 0; at < whole.rgba.size(); at += 4) {
            same += std::memcmp(&whole.rgba[at], &culled.rgba[at], 4) == 0 ? 1 : 0;
        }
        const double share = static_cast<double>(same) / (320.0 * 240.0);
        worst = std::min(worst, share);
        mean += share / 200.0;
        EXPECT_TRUE(share >= 0.999 || isWithinAWall(scene, eye))
            << share << " from camera " << cameras << " at " << eye.transpose();
    }
    EXPECT_GE(mean, 0.999);
    std::printf("equal pixels %.6f, at worst %.5f; %zu objects against %zu\n", mean, worst, objects[0], objects[1]);
    EXPECT_LT(2 * objects[0], objects[1]);
}

INSTANTIATE_TEST_SUITE_P(Software, SampleScenes, ::testing::Values(AdapterKind::Software));
INSTANTIATE_TEST_SUITE_P(OnGles, SampleScenes, ::testing::Values(AdapterKind::Gles));

} // namespace
} // namespace sinew::test
