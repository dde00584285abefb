#include "app/scene_preview.hpp"

#include <numbers>

namespace sinew::app {
namespace {

/// Textures of scenes tend to have their light painted in, so this only gives some shape.
Result<void> setDaylight(Renderer& renderer, UpAxis up) {
    const Vector3 toSun = upVector(up) + 0.55F * frontVector(up) + 0.35F * Vector3::UnitX();
    SINEW_TRY(renderer.setAmbient({0.68F, 0.69F, 0.73F}));
    return renderer.setLights(std::array{Light{.color = {0.42F, 0.39F, 0.33F}, .direction = -toSun}});
}

class Outlines {
public:
    void add(const Scene& scene, NodeId node, float lightSize) {
        world_ = *scene.worldTransform(node);
        const NodeKind kind = scene.info(node)->kind;
        if (kind == NodeKind::Portal) {
            color_ = {0.2F, 0.9F, 1.0F, 1.0F};
            const std::array corners = scene.portal(node)->corners;
            for (std::size_t corner = 0; corner < corners.size(); ++corner) {
                line(corners[corner], corners[(corner + 1) % corners.size()]);
            }
        } else if (kind == NodeKind::Dummy) {
            color_ = {1.0F, 0.35F, 0.8F, 1.0F};
            const Dummy dummy = *scene.dummy(node);
            dummy.shape == DummyShape::Box ? box(dummy.box) : sphere(Vector3::Zero(), dummy.radius);
        } else if (kind == NodeKind::Light) {
            color_ = {1.0F, 0.9F, 0.2F, 1.0F};
            sphere(scene.light(node)->position, lightSize);
        }
    }

    std::vector<ColoredVertex> lines;

private:
    void line(const Vector3& from, const Vector3& to) {
        lines.insert(lines.end(), {{transformPoint(world_, from), color_}, {transformPoint(world_, to), color_}});
    }

    void box(const Bounds& bounds) {
        const Box shape{bounds.max - bounds.min};
        for (std::size_t corner = 0; corner < shape.corners.size(); ++corner) {
            for (const std::size_t axis : {1U, 2U, 4U}) {
                if ((corner & axis) == 0) {
                    line(bounds.center() + shape.corners[corner], bounds.center() + shape.corners[corner | axis]);
                }
            }
        }
    }

    void sphere(const Vector3& center, float radius) {
        constexpr int steps = 24;
        for (int axis = 0; axis < 3; ++axis) {
            const auto at = [&](int step) -> Vector3 {
                const float angle = 2.0F * std::numbers::pi_v<float> * static_cast<float>(step) / steps;
                return center +
                       radius * (Eigen::AngleAxisf{angle, Vector3::Unit(axis)} * Vector3::Unit((axis + 1) % 3));
            };
            for (int step = 0; step < steps; ++step) {
                line(at(step), at(step + 1));
            }
        }
    }

    Matrix3x4 world_ = Matrix3x4::Identity();
    Vector4 color_ = Vector4::Ones();
};

} // namespace

std::vector<NodeId> nodesOfKind(const Scene& scene, NodeKind kind) {
    std::vector<NodeId> nodes = scene.nodes();
    std::erase_if(nodes, [&](NodeId node) { return scene.info(node)->kind != kind; });
    return nodes;
}

std::optional<Camera> firstCamera(const Scene& scene) {
    if (const std::vector<NodeId> cameras = nodesOfKind(scene, NodeKind::Camera); !cameras.empty()) {
        return *scene.worldCamera(cameras.front());
    }
    Bounds largest{Vector3::Zero(), Vector3::Zero()};
    for (const NodeId room : nodesOfKind(scene, NodeKind::Room)) {
        const Bounds box = *scene.bounds(room);
        if (!box.empty() && (box.max - box.min).prod() > (largest.max - largest.min).prod() &&
            scene.findRoom(box.center()) == room) {
            largest = box;
        }
    }
    if (largest.min == largest.max) {
        return std::nullopt;
    }
    const Vector3 ahead = (largest.max - largest.min).norm() * frontVector(scene.upAxis());
    return cameraAt(largest.center(), largest.center() + ahead, scene.upAxis(), walkingFov, 1.0F, scene.bounds());
}

Result<void> drawScenePreview(Renderer& renderer, Scene& scene, DrawList& list, const Camera& camera,
                              const Bounds& extent, const PreviewOptions& options, QueryOptions query) {
    query.portals = query.portals && (extent.min.array() <= camera.position.array()).all() &&
                    (camera.position.array() <= extent.max.array()).all();
    SINEW_TRY(scene.query(camera, list, query));
    SINEW_TRY(drawBackground(renderer, options.background));
    SINEW_TRY(renderer.setCamera(camera));
    SINEW_TRY(renderer.setModes({.nearest = options.nearest, .lighting = !options.unlit}));
    if (list.lights().empty()) {
        SINEW_TRY(setDaylight(renderer, options.up.value_or(scene.upAxis())));
    } else {
        SINEW_TRY(renderer.setAmbient(Vector3::Constant(0.3F)));
        SINEW_TRY(renderer.setLights(list.lights()));
    }
    SINEW_TRY(renderer.draw(list));
    if (options.skeleton) {
        Outlines outlines;
        for (const NodeId node : scene.nodes()) {
            outlines.add(scene, node, 0.005F * (extent.max - extent.min).norm());
        }
        SINEW_TRY(renderer.setModes({.depth = false}));
        SINEW_TRY(renderer.draw(Primitive::Lines, outlines.lines));
    }
    return renderer.flush();
}

} // namespace sinew::app
