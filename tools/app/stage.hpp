#pragma once

#include "app/framing.hpp"

#include <sinew/io/image.hpp>
#include <sinew/render_adapters/renderer.hpp>

// How the tools show a model: lit, on a floor, before a backdrop.
namespace sinew::stage {

/// Options for a Renderer that decodes textures with io. `warnings` may be null.
[[nodiscard]] RendererOptions rendererOptions(Warnings* warnings, const ImageOptions& images = {});

/// Clears the viewport to a colour, or with none to a soft glow. Set the camera and the modes afterwards.
Result<void> drawBackground(Renderer& renderer, const std::optional<Vector3>& color);
/// Key, fill and rim lights that follow the camera, and ambient light.
Result<void> setStudioLights(Renderer& renderer, const Camera& camera, UpAxis up);
/// The bones, over everything drawn so far.
Result<void> drawSkeleton(Renderer& renderer, const Model& model, const Bounds& extent);

struct Look {
    std::optional<UpAxis> up;          ///< If not the model's own.
    std::optional<Vector3> background; ///< A flat colour, with no floor and no shadow.
    bool unlit = false;
    bool nearest = false;
    bool skeleton = false;
    bool wireframe = false;
};

/// A whole picture in the viewport, flushed. The floor lies under `extent`, which holds the model in all the poses to
/// be shown.
Result<void> drawPicture(Renderer& renderer, const Model& model, const Camera& camera, const Bounds& extent,
                         const Look& look = {});

} // namespace sinew::stage
