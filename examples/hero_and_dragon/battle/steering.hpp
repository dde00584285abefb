#pragma once

#include "characters/archetype.hpp"

// On the ground, a Vector2 is x and z. A heading is in radians from +z towards +x.
namespace demo {

inline Vector2 xz(const Vector3& point) {
    return {point.x(), point.z()};
}

inline Vector2 directionOf(float heading) {
    return {std::sin(heading), std::cos(heading)};
}

/// The shorter turn from a heading to a direction.
inline float turnTowards(float heading, const Vector2& direction) {
    return std::remainder(std::atan2(direction.x(), direction.y()) - heading, 2.0F * pi);
}

inline float approach(float value, float target, float step) {
    return value + std::clamp(target - value, -step, step);
}

/// Turns a member's head towards a point in the world, or with weight 0 lets it go.
inline void lookAt(sinew::CrowdMember& member, const Archetype& archetype, const Vector3& target, float weight) {
    if (archetype.neck.empty()) {
        return;
    }
    sinew::IkGoals& goals = *member.ik().value();
    if (weight > 0.0F) {
        goals.setAim({.chain = archetype.neck, .target = target, .forward = archetype.aimAxis, .weight = weight})
            .value();
    } else {
        goals.clearAll();
    }
}

} // namespace demo
