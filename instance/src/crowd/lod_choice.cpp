#include "crowd/lod_choice.hpp"

#include <core/data/validate_common.hpp>
#include <core/math/stretch.hpp>
#include <sinew/instance/crowd_world.hpp>
#include <sinew/instance/model.hpp>

namespace sinew {

using namespace detail;

namespace {

float lodLevelBySize(float screenSize, float present) {
    for (const DetailStep& step : defaultDetailSteps) {
        if (screenSize * (step.lodLevel == present ? stepHysteresis : 1.0F) >= step.screenSize) {
            return step.lodLevel;
        }
    }
    return 1.0F; // for a size that is no number
}

/// How much larger than at rest the pose makes the figure, or a part of it.
float growthOf(const Model& model) {
    const float atRest = baked(model.core()).lod.restStretch;
    float now = atRest;
    for (const Matrix3x4& matrix : model.deformation().palette) {
        now = std::max(now, largestStretch(matrix));
    }
    return atRest > 0.0F ? now / atRest : 1.0F;
}

} // namespace

Result<void> detail::checkPixelError(const PixelError& limit) {
    if (!isAmount(limit.pictureHeight) || limit.pictureHeight == 0.0F || !isAmount(limit.maxPixels)) {
        return badArgument("the picture's height (", limit.pictureHeight, ") must be above 0, the error in pixels (",
                           limit.maxPixels, ") not negative, and both finite");
    }
    return {};
}

Result<float> chooseLodLevel(const Model& model, const Camera& camera, const Matrix3x4& world,
                             const PixelError& limit) {
    SINEW_TRY(validate(camera));
    SINEW_TRY(checkPixelError(limit));
    if (!isUsable(world)) {
        return badArgument("the world matrix has a number that is not finite");
    }
    const float present = model.physique().lodLevel();
    const Bounds posed = model.bounds();
    const Bounds rest = model.core().restBounds();
    if (posed.empty() || rest.empty()) {
        return present;
    }
    // The size does not follow the limbs, or their swing would take the level to and fro.
    const float scale = largestStretch(world) * growthOf(model);
    const float size = scale * (rest.max - rest.min).maxCoeff();
    const float distance = lengthOf(Vector3{transformPoint(world, posed.center()) - camera.position});
    const float bySize = lodLevelBySize(0.5F * camera.projection()(1, 1) * size / distance, present);
    const float allowed = errorPerDistance(camera, limit) * std::max(distance - 0.5F * size, 0.0F) / scale;
    return lodLevelByError(baked(model.core()).lod, allowed, present, bySize);
}

} // namespace sinew
