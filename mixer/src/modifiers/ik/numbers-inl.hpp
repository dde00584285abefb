// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_IK_NUMBERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_IK_NUMBERS_INL
#undef SINEW_IK_NUMBERS_INL
#else
#define SINEW_IK_NUMBERS_INL
#endif

#include <core/math/vectors-inl.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

// The numbers that the solvers are written in. A Real<W> holds one number for each of W characters, where W is 1 or
// batchWidth. No operation lets one character's numbers meet another's, so the bits depend neither on W nor on the
// neighbours, as long as the solvers keep one rule: what is computed under `if (any(mask))` is put in place by
// select(mask, ...).

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::ik::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if SINEW_SIMD
inline constexpr std::size_t batchWidth = detail::HWY_NAMESPACE::vectorWidth;
/// A lone character's number fills a quad, so that a Bundle can put four of his vectors side by side.
inline constexpr std::size_t loneLanes = 4;
#else
inline constexpr std::size_t batchWidth = 1;
inline constexpr std::size_t loneLanes = 1;
#endif

template <std::size_t W>
using TagOf = hn::CappedTag<float, W == 1 ? loneLanes : W>;

template <std::size_t W>
struct Mask {
    hn::Mask<TagOf<W>> bits;

    HWY_INLINE Mask operator&(Mask other) const { return {hn::And(bits, other.bits)}; }
    HWY_INLINE Mask operator|(Mask other) const { return {hn::Or(bits, other.bits)}; }
    HWY_INLINE Mask operator~() const { return {hn::Not(bits)}; }
};

template <std::size_t W>
HWY_INLINE bool any(Mask<W> mask) {
    return !hn::AllFalse(TagOf<W>{}, mask.bits);
}

template <std::size_t W>
HWY_INLINE bool all(Mask<W> mask) {
    return hn::AllTrue(TagOf<W>{}, mask.bits);
}

/// The operators are friends so that a float converts on either side. GCC gives a friend no target unless it is told.
template <std::size_t W>
struct Real {
    using Vec = hn::Vec<TagOf<W>>;

    HWY_INLINE Real(Vec numbers) : lanes(numbers) {}
    HWY_INLINE Real(float number) : lanes(hn::Set(TagOf<W>{}, number)) {}

    friend HWY_ATTR HWY_INLINE Real operator+(Real a, Real b) { return hn::Add(a.lanes, b.lanes); }
    friend HWY_ATTR HWY_INLINE Real operator-(Real a, Real b) { return hn::Sub(a.lanes, b.lanes); }
    friend HWY_ATTR HWY_INLINE Real operator*(Real a, Real b) { return hn::Mul(a.lanes, b.lanes); }
    friend HWY_ATTR HWY_INLINE Real operator/(Real a, Real b) { return hn::Div(a.lanes, b.lanes); }
    friend HWY_ATTR HWY_INLINE Real operator-(Real a) { return hn::Neg(a.lanes); }
    friend HWY_ATTR HWY_INLINE Mask<W> operator<(Real a, Real b) { return {hn::Lt(a.lanes, b.lanes)}; }
    friend HWY_ATTR HWY_INLINE Mask<W> operator>(Real a, Real b) { return {hn::Lt(b.lanes, a.lanes)}; }
    friend HWY_ATTR HWY_INLINE Mask<W> operator<=(Real a, Real b) { return {hn::Le(a.lanes, b.lanes)}; }
    friend HWY_ATTR HWY_INLINE Mask<W> operator>=(Real a, Real b) { return {hn::Le(b.lanes, a.lanes)}; }
    friend HWY_ATTR HWY_INLINE Mask<W> equal(Real a, Real b) { return {hn::Eq(a.lanes, b.lanes)}; }

    /// a * b + c
    friend HWY_ATTR HWY_INLINE Real mulAdd(Real a, Real b, Real c) { return hn::MulAdd(a.lanes, b.lanes, c.lanes); }
    /// c - a * b
    friend HWY_ATTR HWY_INLINE Real negMulAdd(Real a, Real b, Real c) {
        return hn::NegMulAdd(a.lanes, b.lanes, c.lanes);
    }
    friend HWY_ATTR HWY_INLINE Real sqrt(Real a) { return hn::Sqrt(a.lanes); }
    friend HWY_ATTR HWY_INLINE Real abs(Real a) { return hn::Abs(a.lanes); }
    friend HWY_ATTR HWY_INLINE Real copySign(Real size, Real sign) { return hn::CopySign(size.lanes, sign.lanes); }

    // mulSub() is a * b - c. For a tie or a NaN, min() and max() give `a`, as the standard library's do. Highway's
    // three are just that on x86, and elsewhere differ in NaNs or in the signs of zeros.
#if HWY_ARCH_X86 && SINEW_SIMD
    friend HWY_ATTR HWY_INLINE Real mulSub(Real a, Real b, Real c) {
        return hn::MulSub(a.lanes, b.lanes, c.lanes);
    }
    friend HWY_ATTR HWY_INLINE Real min(Real a, Real b) {
        return hn::Min(b.lanes, a.lanes);
    }
    friend HWY_ATTR HWY_INLINE Real max(Real a, Real b) {
        return hn::Max(b.lanes, a.lanes);
    }
#else
    friend HWY_ATTR HWY_INLINE Real mulSub(Real a, Real b, Real c) {
        return mulAdd(a, b, -c);
    }
    friend HWY_ATTR HWY_INLINE Real min(Real a, Real b) {
        return hn::IfThenElse((b < a).bits, b.lanes, a.lanes);
    }
    friend HWY_ATTR HWY_INLINE Real max(Real a, Real b) {
        return hn::IfThenElse((a < b).bits, b.lanes, a.lanes);
    }
#endif
    friend HWY_ATTR HWY_INLINE Real clamp(Real a, Real least, Real most) {
        return min(max(a, least), most);
    }

    Vec lanes;
};

template <std::size_t W>
HWY_INLINE Real<W> select(Mask<W> mask, std::type_identity_t<Real<W>> yes, std::type_identity_t<Real<W>> no) {
    return hn::IfThenElse(mask.bits, yes.lanes, no.lanes);
}

template <std::size_t W>
HWY_INLINE Mask<W> everyone() {
    return Real<W>{0.0F} < 1.0F;
}

/// Lane i is that of of(i). Blends with fixed masks cost less than inserts do, or a gather instruction.
template <std::size_t W, std::size_t Lanes, std::size_t First = 0, typename Of>
HWY_INLINE Real<W> interleave(const Of& of) {
    if constexpr (Lanes == 1) {
        return of(First);
    } else {
        const TagOf<W> tag;
        const auto lower = interleave<W, Lanes / 2, First>(of).lanes;
        const auto upper = interleave<W, Lanes / 2, First + Lanes / 2>(of).lanes;
        if constexpr (Lanes == 2) {
            return hn::OddEven(upper, lower);
        } else if constexpr (Lanes == hn::MaxLanes(TagOf<W>{})) {
            return ConcatUpperLower(tag, upper, lower); // unqualified, since the scalar target has none
        } else {
            const hn::Repartition<std::uint64_t, TagOf<W>> pairs;
            return hn::BitCast(tag, hn::OddEven(hn::BitCast(pairs, upper), hn::BitCast(pairs, lower)));
        }
    }
}

/// of(character) gives a float.
template <std::size_t W, typename Of>
HWY_INLINE Real<W> gather(const Of& of) {
    return interleave<W, W>(of);
}

/// By character.
template <std::size_t W>
HWY_INLINE std::array<float, W> floatsOf(Real<W> numbers) {
    if constexpr (W == 1) {
        return {hn::GetLane(numbers.lanes)};
    } else {
        std::array<float, W> floats; // NOLINT(*-member-init): filled at once
        hn::StoreU(numbers.lanes, TagOf<W>{}, floats.data());
        return floats;
    }
}

/// An array whose items are assigned before they are read.
template <typename Item, std::size_t Count>
struct Uninitialised {
    HWY_INLINE Uninitialised() {}

    union {
        Item items[Count];
    };
};

template <std::size_t W>
struct Angle {
    Real<W> cosine;
    Real<W> sine;

    [[nodiscard]] HWY_INLINE Angle doubled() const {
        return {negMulAdd(sine, sine, cosine * cosine), (sine + sine) * cosine};
    }
};

/// Of half an angle from -pi to pi, by Taylor series, to within 2e-7.
template <std::size_t W>
HWY_INLINE Angle<W> halfOf(Real<W> radians) {
    const Real<W> x = 0.5F * radians;
    const Real<W> square = x * x;
    Angle<W> sum{1.0F / 479001600.0F, -1.0F / 39916800.0F};
    for (const float term : {-1.0F / 3628800.0F, 1.0F / 40320.0F, -1.0F / 720.0F, 1.0F / 24.0F, -0.5F, 1.0F}) {
        sum.cosine = mulAdd(sum.cosine, square, term);
    }
    for (const float term : {1.0F / 362880.0F, -1.0F / 5040.0F, 1.0F / 120.0F, -1.0F / 6.0F, 1.0F}) {
        sum.sine = mulAdd(sum.sine, square, term);
    }
    return {sum.cosine, sum.sine * x};
}

/// Of a cosine that is not negative. Abramowitz and Stegun, 4.4.46.
template <std::size_t W>
HWY_INLINE Real<W> arcCosine(Real<W> cosine) {
    const Real<W> x = min(cosine, 1.0F);
    Real<W> sum = -0.0012624911F;
    for (const float term :
         {0.0066700901F, -0.0170881256F, 0.0308918810F, -0.0501743046F, 0.0889789874F, -0.2145988016F, 1.5707963050F}) {
        sum = mulAdd(sum, x, term);
    }
    return sum * sqrt(1.0F - x);
}

} // namespace sinew::detail::ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
