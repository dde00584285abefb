#pragma once

#include <sinew/core/math.hpp>

#include <optional>

// How a character's moves in the world look to cloth, which is simulated in model space.
namespace sinew::detail {

inline bool isSameTransform(const Transform& a, const Transform& b) {
    return a.translation == b.translation && a.rotation.coeffs() == b.rotation.coeffs() && a.scale == b.scale;
}

inline Transform transformBetween(const Transform& from, const Transform& to, float share) {
    if (share >= 1.0F || isSameTransform(from, to)) {
        return to;
    }
    Transform world = blend(from, to, share);
    world.translation = from.translation + share * (to.translation - from.translation); // exact far from the origin
    return world;
}

inline Matrix3x4 directionsToModel(const Transform& world) {
    return invert(toMatrix({.rotation = world.rotation, .scale = world.scale}));
}

/// Adds to `lag` what a move of the character does to the model-space coordinates of a point that stays behind.
inline void addMotion(std::optional<Matrix3x4>& lag, const Transform& from, const Transform& to) {
    if (!isSameTransform(from, to)) {
        const Matrix3x4 motion =
            compose(directionsToModel(to), toMatrix({from.translation - to.translation, from.rotation, from.scale}));
        lag = lag ? compose(motion, *lag) : motion;
    }
}

inline Matrix3x4 scaledByInertia(const Matrix3x4& motion, float inertia) {
    return Matrix3x4::Identity() + inertia * (motion - Matrix3x4::Identity());
}

} // namespace sinew::detail
