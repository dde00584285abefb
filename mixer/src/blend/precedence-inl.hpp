// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_PRECEDENCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_PRECEDENCE_INL
#undef SINEW_PRECEDENCE_INL
#else
#define SINEW_PRECEDENCE_INL
#endif

#include "blend/precedence.hpp"

#include <core/math/vectors-inl.hpp>

// The rule of precedence.hpp for a vector of bones. Rotations cannot be summed, so the kernels fold layers in pairs,
// and each share here is the factor of one blend from what is there towards what comes.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// As much of an Override layer's weight as counts, after earlier ones of that total.
HWY_INLINE Vec countedOverride(Vec weight, Vec total) {
    return hn::Min(weight, hn::ZeroIfNegative(splat(1.0F) - total));
}

/// Of a layer against the earlier ones of its tier; 0 if neither has weight.
HWY_INLINE Vec relativeShare(Vec weight, Vec total) {
    return weight / hn::Max(weight + total, splat(leastWeight));
}

/// Of all the cycles against all the actions, given the total weight of each.
HWY_INLINE Vec cycleShare(Vec cycles, Vec actions) {
    const Vec actionWeight = hn::Min(actions, splat(1.0F));
    return relativeShare(hn::Min(cycles, splat(1.0F) - actionWeight), actionWeight);
}

/// Of Override layers of that total weight against what lies beneath.
HWY_INLINE Vec overrideShare(Vec total) {
    return hn::Min(total, splat(1.0F));
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
