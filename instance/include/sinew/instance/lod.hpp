#pragma once

#include <sinew/core/camera.hpp>

namespace sinew {

class Model;

/// How much a level of detail may differ from the full mesh on the screen.
struct PixelError {
    float pictureHeight = 1080.0F; ///< Of the viewport, in pixels; above 0.
    float maxPixels = 1.5F;        ///< How far the worst point of the surface may stray; not negative.
};

/// The level to pass to Model::setLodLevel() for a model that `world` places: the coarsest of CoreModel::lodLevels()
/// whose error is within the limit, at the model's distance and at the scale of `world` and of its last pose. It goes
/// coarser than the model's present level only with a fifth of the limit to spare, so it does not flicker. Levels
/// without recorded errors go by the model's size on the screen, as in defaultDetailSteps. Fails for an invalid camera
/// or limit, or a `world` that is not finite. Does not allocate.
[[nodiscard]] SINEW_API Result<float> chooseLodLevel(const Model& model, const Camera& camera,
                                                     const Matrix3x4& world = Matrix3x4::Identity(),
                                                     const PixelError& limit = {});

} // namespace sinew
