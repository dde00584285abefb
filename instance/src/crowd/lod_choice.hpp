#pragma once

#include <core/baked/model.hpp>
#include <sinew/instance/lod.hpp>

#include <algorithm>

namespace sinew::detail {

/// A figure keeps its step and its cloth until it has shrunk by this much more, so that neither flickers.
inline constexpr float stepHysteresis = 1.1F;

Result<void> checkPixelError(const PixelError& limit);

/// The error that the limit allows at a distance of 1, in world units.
inline float errorPerDistance(const Camera& camera, const PixelError& limit) {
    return limit.maxPixels / (0.5F * camera.projection()(1, 1) * limit.pictureHeight);
}

/// The level for an error of `allowed` model units. `present` is the level that is shown, or 0 if none is. `bySize` is
/// the level for whatever has no recorded errors.
inline float lodLevelByError(const LodTable& table, float allowed, float present, float bySize) {
    constexpr float spare = 0.8F;
    float level = table.count == 0 ? bySize : 1.0F;
    for (const LodLevel& own : std::span{table.levels}.first(table.count)) {
        level = own.error <= (own.level < present ? spare * allowed : allowed) ? own.level : level;
    }
    return table.complete ? level : std::max(level, bySize);
}

} // namespace sinew::detail
