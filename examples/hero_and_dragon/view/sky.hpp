#pragma once

#include "math.hpp"

#include <sinew/render_adapters/renderer.hpp>

namespace demo {

/// Late afternoon.
inline const Vector3 towardsSun = Vector3{-0.72F, 0.56F, -0.41F}.normalized();
inline const Vector3 haze = rgb(0xE9CDB0);

/// A soft, uneven disc, for clouds, fire and smoke.
sinew::Result<sinew::TextureId> puffTexture(sinew::Renderer& renderer);

/// A dome and clouds round the camera, just within its far plane.
sinew::Result<void> drawSky(sinew::Renderer& renderer, const sinew::Camera& camera);

} // namespace demo
