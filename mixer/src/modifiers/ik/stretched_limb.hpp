#pragma once

#include <core/math/ordered_math.hpp>

namespace sinew::detail::ik {

/// A limb with non-uniform scale between its start and its middle. Its end runs round an ellipse as it bends, so the
/// law of cosines does not hold, and it need not be longest when straight. A bend is from 0, straight, to 1, folded.
class StretchedLimb {
public:
    /// The vectors are in the space of the start's parent: the upper bone, and the lower when straight and at a right
    /// angle.
    StretchedLimb(const Vector3& upper, const Vector3& straight, const Vector3& bent)
        : upper_(upper), straight_(straight), bent_(bent), farthest_(extreme(1.0F)), nearest_(extreme(-1.0F)) {}

    [[nodiscard]] float longest() const { return lengthOf(endAt(farthest_)); }
    [[nodiscard]] float shortest() const { return lengthOf(endAt(nearest_)); }

    /// The cosine and sine of the bend that puts the end at that distance from the start, or comes nearest.
    [[nodiscard]] Vector2 bendFor(float distance) const {
        if (distance >= longest() || distance <= shortest()) {
            return directionAt(distance >= longest() ? farthest_ : nearest_);
        }
        return directionAt(bisect(nearest_, farthest_, [&](float bend) { return lengthOf(endAt(bend)) < distance; }));
    }

private:
    static Vector2 directionAt(float bend) {
        const float open = 1.0F - bend;
        return Vector2{open - bend, 2.0F * open * bend} / (open * open + bend * bend);
    }

    /// Where `holds` stops being true on the way from `from` to `to`.
    template <typename Holds>
    static float bisect(float from, float to, const Holds& holds) {
        for (int step = 0; step < 22; ++step) {
            const float guess = 0.5F * (from + to);
            (holds(guess) ? from : to) = guess;
        }
        return from;
    }

    [[nodiscard]] Vector3 endAt(float bend) const {
        const Vector2 direction = directionAt(bend);
        return upper_ + direction.x() * straight_ + direction.y() * bent_;
    }

    /// The bend at which the distance, times `sign`, is greatest.
    [[nodiscard]] float extreme(float sign) const {
        constexpr int samples = 8;
        float best = 0.0F;
        float greatest = sign * lengthOf(endAt(best));
        for (int sample = 1; sample <= samples; ++sample) {
            const float bend = static_cast<float>(sample) / samples;
            if (const float value = sign * lengthOf(endAt(bend)); value > greatest) {
                greatest = value;
                best = bend;
            }
        }
        const auto rises = [&](float bend) {
            const Vector2 direction = directionAt(bend);
            return sign * orderedDot(endAt(bend), direction.x() * bent_ - direction.y() * straight_) > 0.0F;
        };
        return bisect(std::max(best - 1.0F / samples, 0.0F), std::min(best + 1.0F / samples, 1.0F), rises);
    }

    Vector3 upper_;
    Vector3 straight_;
    Vector3 bent_;
    float farthest_;
    float nearest_;
};

} // namespace sinew::detail::ik
