// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_TRANSFORMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_TRANSFORMS_INL
#undef SINEW_TRANSFORMS_INL
#else
#define SINEW_TRANSFORMS_INL
#endif

#include "blend/blend_kernels.hpp"

#include <core/math/vectors-inl.hpp>

// The arithmetic of blending, on one vector of bones.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// Scale comes last.
template <bool Scaled>
inline constexpr std::size_t channelCount = Scaled ? 3 : 2;

/// `changed`, but for the lanes without weight. Blending changes a rotation's length even there, and whether such a
/// lane is blended at all depends on the vector's width, which must not show in the bits.
template <std::size_t Count>
HWY_INLINE Vecs<Count> whereWeighted(Vec weight, const Vecs<Count>& original, Vecs<Count> changed) {
    for (std::size_t row = 0; row < Count; ++row) {
        changed[row] = hn::IfThenElse(weight == hn::Zero(Tag{}), original[row], changed[row]);
    }
    return changed;
}

/// The transforms of one vector of bones. Scale costs nothing unless `Scaled`.
template <bool Scaled>
struct Transforms {
    static HWY_INLINE Transforms load(const PoseGroup& group, std::size_t lane) {
        return {loadRows<4>(group.channel(RotationChannel), lane), loadRows<3>(group.channel(TranslationChannel), lane),
                Scaled ? loadRows<3>(group.channel(ScaleChannel), lane) : ones()};
    }

    static HWY_INLINE Vecs<3> ones() { return {splat(1.0F), splat(1.0F), splat(1.0F)}; }

    HWY_INLINE void store(PoseGroup& group, std::size_t lane) const {
        storeRows(rotation, group.channel(RotationChannel), lane);
        storeRows(translation, group.channel(TranslationChannel), lane);
        if constexpr (Scaled) {
            storeRows(scale, group.channel(ScaleChannel), lane);
        }
    }

    Vecs<4> rotation;
    Vecs<3> translation;
    Vecs<3> scale;
};

/// The first half of a blend of two rotations of any length: its one root and one division.
struct Arc {
    static constexpr float least = 1e-18F; // a damaged clip may hold a rotation of length 0

    static HWY_INLINE Arc between(const Vecs<4>& from, const Vecs<4>& to) {
        const Vec squared = squaredLength(to, least);
        const Vec both = squaredLength(from, least) * squared;
        // Neither waits for the other, as they would in 1 / sqrt.
        return {squared, hn::Sqrt(both) * (splat(1.0F) / both), dot(from, to)};
    }

    static HWY_INLINE Arc fromIdentity(const Vecs<4>& to) {
        const Vec squared = squaredLength(to, least);
        return {squared, hn::Sqrt(squared) * (splat(1.0F) / squared), to[3]};
    }

    [[nodiscard]] HWY_INLINE Vec cosine() const { return hn::Abs(product) * overLengths; }

    Vec toSquared;
    Vec overLengths;
    Vec product;
};

/// Corrected nlerp. `from` is scaled to the length of `to`, a fresh sample, so the result does not shrink however many
/// layers are folded in.
HWY_INLINE Vecs<4> moveAlong(Vecs<4> from, const Vecs<4>& to, const Arc& arc, Vec share) {
    const auto& [toSquared, overLengths, product] = arc;
    const Vec c = arc.cosine();
    const Vec fitA =
        hn::MulAdd(hn::MulAdd(hn::MulAdd(splat(slerpFitA[3]), c, splat(slerpFitA[2])), c, splat(slerpFitA[1])), c,
                   splat(slerpFitA[0]));
    const Vec fitB = hn::MulAdd(hn::MulAdd(splat(slerpFitB[2]), c, splat(slerpFitB[1])), c, splat(slerpFitB[0]));
    const Vec offCentre = share - splat(0.5F);
    const Vec bent =
        hn::MulAdd(hn::MulSub(share, share, share) * offCentre, hn::MulAdd(fitA, offCentre * offCentre, fitB), share);
    const Vec lengthRatio = toSquared * overLengths;
    const Vec fromShare = hn::NegMulAdd(bent, lengthRatio, lengthRatio);
    const Vec toShare = hn::CopySignToAbs(bent, product);
    for (std::size_t row = 0; row < 4; ++row) {
        from[row] = hn::MulAdd(from[row], fromShare, to[row] * toShare);
    }
    return from;
}

HWY_INLINE Vecs<4> mixRotations(const Vecs<4>& from, const Vecs<4>& to, Vec share) {
    return moveAlong(from, to, Arc::between(from, to), share);
}

template <bool Scaled>
HWY_INLINE Transforms<Scaled> mix(const Transforms<Scaled>& from, const Transforms<Scaled>& to, Vec share) {
    return {mixRotations(from.rotation, to.rotation, share), lerp(from.translation, to.translation, share),
            Scaled ? lerp(from.scale, to.scale, share) : from.scale};
}

HWY_INLINE Vecs<4> multiplied(const Vecs<4>& a, const Vecs<4>& b) {
    return {hn::NegMulAdd(a[2], b[1], hn::MulAdd(a[1], b[2], hn::MulAdd(a[0], b[3], a[3] * b[0]))),
            hn::NegMulAdd(a[0], b[2], hn::MulAdd(a[2], b[0], hn::MulAdd(a[1], b[3], a[3] * b[1]))),
            hn::NegMulAdd(a[1], b[0], hn::MulAdd(a[0], b[1], hn::MulAdd(a[2], b[3], a[3] * b[2]))),
            hn::NegMulAdd(a[2], b[2], hn::NegMulAdd(a[1], b[1], hn::NegMulAdd(a[0], b[0], a[3] * b[3])))};
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
