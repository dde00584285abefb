#pragma once

#include "app/framing.hpp"

namespace sinew::app {

/// The movement keys that are held down. They are found by their place on the keyboard, whatever its language.
struct MoveKeys {
    [[nodiscard]] static MoveKeys held();

    [[nodiscard]] bool any() const { return right != 0.0F || up != 0.0F || forward != 0.0F || turn != 0.0F; }

    float right = 0.0F;   ///< D less A.
    float up = 0.0F;      ///< E less Q.
    float forward = 0.0F; ///< W and the up arrow, less S and the down arrow.
    float turn = 0.0F;    ///< The right arrow less the left one.
    bool fast = false;    ///< Shift.
};

/// A first-person camera, which never rolls.
class FlyCamera {
public:
    explicit FlyCamera(UpAxis up) : angles_{.up = up} {}

    /// Of unit length.
    [[nodiscard]] Vector3 forward() const { return -angles_.eye(); }
    void lookAlong(const Vector3& direction);
    /// Radians to the right and downwards, as a mouse moves.
    void rotate(const Vector2& radians);

    /// Moves parallel to the ground, and along the up axis. `speed` is in units a second.
    void walk(const MoveKeys& keys, float speed, float seconds);
    /// Moves along the camera's own axes.
    void fly(const MoveKeys& keys, float speed, float seconds);

    Vector3 eye = Vector3::Zero();

private:
    void move(const MoveKeys& keys, float speed, float seconds, bool level);

    Orbit angles_; // a unit from the origin
};

} // namespace sinew::app
