// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_PRECEDENCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_PRECEDENCE_INL
#undef SINEW_PRECEDENCE_INL
#else
#define SINEW_PRECEDENCE_INL
#endif

#include "blend/precedence.hpp"

#include <core/math/vectors-inl.hpp>

// The rule of precedence.hpp for a vector of bones.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// As much of an Override or ModelSpace layer's claim as counts, after earlier ones of that total.
HWY_INLINE Vec countedOverride(Vec claim, Vec total) {
    return hn::Min(claim, hn::ZeroIfNegative(splat(1.0F) - total));
}

/// Of a layer against the earlier ones of its group; 0 if neither has weight.
HWY_INLINE Vec relativeShare(Vec weight, Vec total) {
    return weight / hn::Max(weight + total, splat(leastWeight));
}

/// mixShares() as two moves: from the actions towards the cycles, and from those two towards what lies beneath.
struct MixMoves {
    static HWY_INLINE MixMoves of(const Stage& stage, Vec actions, Vec cycles, float allCycles) {
        const Vec one = splat(1.0F);
        const Vec presence = splat(stage.others.weight);
        const Vec full = splat(std::clamp(allCycles, leastWeight, 1.0F));
        const Vec covered = presence * (hn::Min(cycles, full) / full);
        if (stage.actions.count == 0) {
            return {one, one - covered};
        }
        const Vec claimed = hn::Min(actions, one) * splat(stage.actions.weight);
        const Vec relative = relativeShare(claimed, hn::Min(splat(allCycles), one - claimed));
        const Vec first = hn::Min(hn::MulAdd(relative - claimed, presence, claimed), one);
        const Vec second = hn::Min(covered, one - first);
        return {relativeShare(second, first), one - first - second};
    }

    Vec toCycles;
    Vec toBeneath;
};

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
