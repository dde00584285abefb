#pragma once

#include "cloth/scale.hpp"

#include <sinew/core/allocator.hpp>
#include <sinew/core/ids.hpp>

// Points are four floats with a w of 0, so that each is one vector register on every CPU. Only element-wise
// operations and sums that are written out touch them, which gives the same bits everywhere.

namespace sinew::detail {

inline Vector4 padded(const Vector3& point) {
    return {point.x(), point.y(), point.z(), 0.0F};
}

struct Segment {
    Vector4 start = Vector4::Zero();
    Vector4 end = Vector4::Zero();
};

/// A collider's axis in model space, at the moments that matter.
struct MovingCapsule {
    Segment posed;
    Segment lastPosed;
    Segment stepped;
    Segment lastStepped;
    float radius = 0.0F;
};

/// One submesh with springs. The arrays are by baked vertex, in model space.
struct ClothPiece {
    MeshId mesh{};
    const BakedSubmesh* submesh = nullptr;
    bool running = false; // if not, the arrays mean nothing
    Bounds bounds;

    ClothScale scale;
    std::span<const ClothLink> links; // at their lengths for this update
    /// The submesh's, but 0 for the copies of a split vertex: those are not simulated, and are shown where it is.
    Buffer<float> weights;

    Buffer<Vector4> memory;
    std::span<Vector4> posed;     // skinned for this update
    std::span<Vector4> lastPosed; // and for the one before
    std::span<Vector4> points;    // after the last step
    std::span<Vector4> lastPoints;
    std::span<Vector4> shown; // at the time of the last update, which lies between steps
};

/// In model space.
struct StepForces {
    Vector4 gravity;
    Vector4 wind;
    float velocityRetention;
    float secondsSquared;
};

/// The point `shareLeft` of the way back from `now`; exact at 0 and for a point that stands still.
inline Vector4 stepBack(const Vector4& now, const Vector4& before, float shareLeft) {
    return now + shareLeft * (before - now);
}

void transformFreePoints(const ClothPiece& piece, const Matrix3x4& motion, std::span<Vector4> points);

/// Puts the pins in their place for this step, and moves the free vertices by Verlet integration.
void integrate(ClothPiece& piece, const StepForces& forces, float shareLeft);

/// One pass over the springs of the pieces that are running.
void relax(std::span<ClothPiece> pieces);

enum class Moment : std::uint8_t { Stepped, Shown };

/// Pushes the edges and free vertices of that moment out of the capsules. One push can undo another, so it goes
/// round them again while any lay deep, `rounds` times at most.
void collide(ClothPiece& piece, std::span<const MovingCapsule> capsules, Moment moment, int rounds);

} // namespace sinew::detail
