#pragma once

#include "app/framing.hpp"

#include <sinew/render_adapters/renderer.hpp>

// How the tools show a model: lit, on a floor, before a backdrop.
namespace sinew::app {

/// Clears the viewport to a colour, or with none to a soft glow. Set the camera and the modes afterwards.
Result<void> drawBackground(Renderer& renderer, const std::optional<Vector3>& color);
/// Key, fill and rim lights that follow the camera, and ambient light.
Result<void> setStudioLights(Renderer& renderer, const Camera& camera, UpAxis up);
/// The bones, over everything drawn so far.
Result<void> drawSkeleton(Renderer& renderer, const Model& model, const Bounds& extent);

struct PreviewOptions {
    std::optional<UpAxis> up;          ///< If not the model's own.
    std::optional<Vector3> background; ///< A flat colour, with no floor and no shadow.
    bool unlit = false;
    bool nearest = false;
    bool skeleton = false;
    bool wireframe = false;
};

/// A whole picture in the viewport, flushed. The floor lies under `extent`, which holds the model in all the poses to
/// be shown.
Result<void> drawModelPreview(Renderer& renderer, const Model& model, const Camera& camera, const Bounds& extent,
                              const PreviewOptions& options = {});

} // namespace sinew::app
