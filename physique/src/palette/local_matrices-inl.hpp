// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_LOCAL_MATRICES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_LOCAL_MATRICES_INL
#undef SINEW_LOCAL_MATRICES_INL
#else
#define SINEW_LOCAL_MATRICES_INL
#endif

#include <core/math/vectors-inl.hpp>

// From transforms to matrices, one vector of them side by side.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// What localMatrices() needs in place of unit rotations. Its division is slow, so it pays to ask for several first.
HWY_INLINE Vec rotationFactor(const PoseGroup& group, std::size_t lane) {
    return splat(2.0F) / squaredLength(loadRows<4>(group.channel(RotationChannel), lane));
}

/// Twelve vectors, row after row.
template <bool Scaled>
HWY_INLINE Vecs<12> localMatrices(const PoseGroup& group, std::size_t lane, Vec factor) {
    const Vecs<4> rotation = loadRows<4>(group.channel(RotationChannel), lane);
    const Vecs<3> translation = loadRows<3>(group.channel(TranslationChannel), lane);
    Vecs<9> linear = rotationMatrix(rotation, factor);
    if constexpr (Scaled) {
        const Vecs<3> scale = loadRows<3>(group.channel(ScaleChannel), lane);
        for (std::size_t element = 0; element < 9; ++element) {
            linear[element] = linear[element] * scale[element % 3];
        }
    }
    return {linear[0], linear[1],      linear[2], translation[0], linear[3], linear[4],
            linear[5], translation[1], linear[6], linear[7],      linear[8], translation[2]};
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
