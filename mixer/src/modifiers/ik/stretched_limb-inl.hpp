// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_IK_STRETCHED_LIMB_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_IK_STRETCHED_LIMB_INL
#undef SINEW_IK_STRETCHED_LIMB_INL
#else
#define SINEW_IK_STRETCHED_LIMB_INL
#endif

#include "modifiers/ik/geometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::ik::HWY_NAMESPACE {

/// A limb with non-uniform scale between its start and its middle. Its end runs round an ellipse as it bends, so the
/// law of cosines does not hold, and it need not be longest when straight. A bend is from 0, straight, to 1, folded.
template <std::size_t W>
class StretchedLimb {
public:
    /// The vectors are in the space of the start's parent: the upper bone, and the lower when straight and at a right
    /// angle.
    HWY_INLINE StretchedLimb(const Vec3<W>& upper, const Vec3<W>& straight, const Vec3<W>& bent)
        : upper_(upper), straight_(straight), bent_(bent), farthest_(extreme(1.0F)), nearest_(extreme(-1.0F)) {}

    [[nodiscard]] HWY_INLINE Real<W> longest() const { return lengthOf(endAt(farthest_)); }
    [[nodiscard]] HWY_INLINE Real<W> shortest() const { return lengthOf(endAt(nearest_)); }

    /// Half the angle of the bend that puts the end at that distance from the start, or comes nearest.
    [[nodiscard]] HWY_INLINE Angle<W> halfBendFor(Real<W> distance) const {
        const Real<W> between = bisect(nearest_, farthest_, [&](Real<W> bend) HWY_ATTR {
            const Vec3<W> end = endAt(bend);
            return dot(end, end) < distance * distance;
        });
        const Real<W> bend =
            select(distance >= longest(), farthest_, select(distance <= shortest(), nearest_, between));
        const Real<W> length = sqrt(mulAdd(1.0F - bend, 1.0F - bend, bend * bend));
        return {(1.0F - bend) / length, bend / length};
    }

private:
    static HWY_INLINE Angle<W> angleAt(Real<W> bend) {
        const Real<W> open = 1.0F - bend;
        const Real<W> factor = 1.0F / mulAdd(open, open, bend * bend);
        return {(open - bend) * factor, 2.0F * open * bend * factor};
    }

    /// Where `holds` stops being true on the way from `from` to `to`.
    template <typename Holds>
    static HWY_INLINE Real<W> bisect(Real<W> from, Real<W> to, const Holds& holds) {
        HWY_UNROLL(1)
        for (int step = 0; step < 22; ++step) {
            const Real<W> guess = 0.5F * (from + to);
            const Mask<W> held = holds(guess);
            from = select(held, guess, from);
            to = select(held, to, guess);
        }
        return from;
    }

    [[nodiscard]] HWY_INLINE Vec3<W> endAt(Real<W> bend) const {
        const Angle<W> angle = angleAt(bend);
        return mulAdd(bent_, angle.sine, mulAdd(straight_, angle.cosine, upper_));
    }

    /// The bend at which the distance, times `sign`, is greatest.
    [[nodiscard]] HWY_NOINLINE Real<W> extreme(float sign) const {
        constexpr int samples = 8;
        Real<W> best = 0.0F;
        Real<W> greatest = sign * lengthOf(endAt(best));
        HWY_UNROLL(1)
        for (int sample = 1; sample <= samples; ++sample) {
            const Real<W> bend = static_cast<float>(sample) / samples;
            const Real<W> value = sign * lengthOf(endAt(bend));
            best = select(value > greatest, bend, best);
            greatest = max(greatest, value);
        }
        return bisect(max(best - 1.0F / samples, 0.0F), min(best + 1.0F / samples, 1.0F), [&](Real<W> bend) HWY_ATTR {
            const Angle<W> angle = angleAt(bend);
            return sign * dot(endAt(bend), negMulAdd(straight_, angle.sine, bent_ * angle.cosine)) > 0.0F;
        });
    }

    Vec3<W> upper_;
    Vec3<W> straight_;
    Vec3<W> bent_;
    Real<W> farthest_;
    Real<W> nearest_;
};

} // namespace sinew::detail::ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
