#pragma once

#include "app/stage.hpp"

#include <sinew/instance/scene.hpp>

// How the tools show a Scene.
namespace sinew::stage {

inline constexpr float walkingFov = 1.1F;

[[nodiscard]] std::vector<NodeId> nodesOfKind(const Scene& scene, NodeKind kind);

/// The scene's first camera, or else one in the middle of its largest room. None if it has neither.
[[nodiscard]] std::optional<Camera> firstCamera(const Scene& scene);

/// A whole picture in the viewport, flushed, with the scene's own lights or else daylight. Look::skeleton outlines the
/// portals, dummies and lights. Portals cull only for a camera within `extent`, since grounds know no ceiling.
Result<void> drawScenePicture(Renderer& renderer, Scene& scene, DrawList& list, const Camera& camera,
                              const Bounds& extent, const Look& look, QueryOptions query = {});

} // namespace sinew::stage
