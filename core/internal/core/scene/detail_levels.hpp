#pragma once

#include <sinew/core/math.hpp>

#include <optional>

namespace sinew::detail {

/// The distance that levels of detail switch by. It is Mobile Dragon's, and not Euclidean.
inline float switchDistance(const Vector3& eye, const Vector3& center) {
    return (center - eye).cwiseAbs().maxCoeff();
}

/// A radius of 0 has no limit.
inline bool isWithinRadius(float distance, float radius) {
    return radius == 0.0F || distance < radius;
}

inline float radiusOf(float radius) {
    return radius;
}

template <typename Level>
float radiusOf(const Level& level) {
    return level.radius;
}

/// None beyond the last radius.
template <typename Levels>
std::optional<std::uint32_t> chooseLevel(const Levels& levels, float distance) {
    for (std::uint32_t level = 0; level < levels.size(); ++level) {
        if (isWithinRadius(distance, radiusOf(levels[level]))) {
            return level;
        }
    }
    return std::nullopt;
}

} // namespace sinew::detail
