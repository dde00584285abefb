#pragma once

#include "app/model_preview.hpp"

#include <sinew/instance/scene.hpp>

// How the tools show a Scene.
namespace sinew::app {

inline constexpr float walkingFov = 1.1F;

struct PreviewScene {
    Scene scene;
    std::vector<Vector3> points; ///< For framing.
    Model* model = nullptr;      ///< The scene's first model, which `clip` belongs to. Null if it has none.
    std::optional<AnimationId> clip;
};

[[nodiscard]] std::vector<NodeId> nodesOfKind(const Scene& scene, NodeKind kind);

/// The scene's first camera, or else one in the middle of its largest room. None if it has neither.
[[nodiscard]] std::optional<Camera> firstCamera(const Scene& scene);

/// A whole picture in the viewport, flushed, with the scene's own lights or else daylight. PreviewOptions::skeleton
/// outlines the portals, dummies and lights. Portals cull only for a camera within `extent`, since grounds know no
/// ceiling.
Result<void> drawScenePreview(Renderer& renderer, Scene& scene, DrawList& list, const Camera& camera,
                              const Bounds& extent, const PreviewOptions& options, QueryOptions query = {});

} // namespace sinew::app
