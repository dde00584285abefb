// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_IK_GEOMETRY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_IK_GEOMETRY_INL
#undef SINEW_IK_GEOMETRY_INL
#else
#define SINEW_IK_GEOMETRY_INL
#endif

#include "modifiers/ik/numbers-inl.hpp"

#include <core/data/validate_common.hpp>
#include <sinew/core/math.hpp>

#include <limits>

// Vectors and rotations of W characters.

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::ik::HWY_NAMESPACE {

template <std::size_t W>
struct Vec3 {
    Real<W> x;
    Real<W> y;
    Real<W> z;

    static HWY_INLINE Vec3 zero() { return {0.0F, 0.0F, 0.0F}; }
    static HWY_INLINE Vec3 unit(int axis) {
        return {axis == 0 ? 1.0F : 0.0F, axis == 1 ? 1.0F : 0.0F, axis == 2 ? 1.0F : 0.0F};
    }
    /// The same for every character.
    static HWY_INLINE Vec3 of(const Vector3& vector) { return {vector.x(), vector.y(), vector.z()}; }

    HWY_INLINE Vec3 operator+(const Vec3& other) const { return {x + other.x, y + other.y, z + other.z}; }
    HWY_INLINE Vec3 operator-(const Vec3& other) const { return {x - other.x, y - other.y, z - other.z}; }
    HWY_INLINE Vec3 operator-() const { return {-x, -y, -z}; }
    HWY_INLINE Vec3 operator*(Real<W> factor) const { return {x * factor, y * factor, z * factor}; }
    /// Component by component.
    HWY_INLINE Vec3 times(const Vec3& other) const { return {x * other.x, y * other.y, z * other.z}; }
};

/// of(character) gives a Vector3.
template <std::size_t W, typename Of>
HWY_INLINE Vec3<W> gatherVectors(const Of& of) {
    return {gather<W>([&](std::size_t lane) HWY_ATTR { return of(lane).x(); }),
            gather<W>([&](std::size_t lane) HWY_ATTR { return of(lane).y(); }),
            gather<W>([&](std::size_t lane) HWY_ATTR { return of(lane).z(); })};
}

template <std::size_t W>
HWY_INLINE Vec3<W> select(Mask<W> mask, const Vec3<W>& yes, const Vec3<W>& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

/// a * b + c
template <std::size_t W>
HWY_INLINE Vec3<W> mulAdd(const Vec3<W>& a, std::type_identity_t<Real<W>> b, const Vec3<W>& c) {
    return {mulAdd(a.x, b, c.x), mulAdd(a.y, b, c.y), mulAdd(a.z, b, c.z)};
}

/// c - a * b
template <std::size_t W>
HWY_INLINE Vec3<W> negMulAdd(const Vec3<W>& a, Real<W> b, const Vec3<W>& c) {
    return {negMulAdd(a.x, b, c.x), negMulAdd(a.y, b, c.y), negMulAdd(a.z, b, c.z)};
}

template <std::size_t W>
HWY_INLINE Real<W> dot(const Vec3<W>& a, const Vec3<W>& b) {
    return mulAdd(a.z, b.z, mulAdd(a.y, b.y, a.x * b.x));
}

template <std::size_t W>
HWY_INLINE Vec3<W> cross(const Vec3<W>& a, const Vec3<W>& b) {
    return {negMulAdd(a.z, b.y, a.y * b.z), negMulAdd(a.x, b.z, a.z * b.x), negMulAdd(a.y, b.x, a.x * b.y)};
}

template <std::size_t W>
HWY_INLINE Real<W> lengthOf(const Vec3<W>& vector) {
    return sqrt(dot(vector, vector));
}

template <std::size_t W>
HWY_INLINE Mask<W> isZero(const Vec3<W>& vector) {
    return equal(abs(vector.x) + abs(vector.y) + abs(vector.z), 0.0F);
}

template <std::size_t W>
HWY_INLINE Mask<W> isFinite(const Vec3<W>& vector) {
    return abs(vector.x) + abs(vector.y) + abs(vector.z) <= std::numeric_limits<float>::max();
}

template <std::size_t W>
HWY_INLINE Mask<W> isUsable(const Vec3<W>& vector) {
    return (abs(vector.x) <= largestNumber) & (abs(vector.y) <= largestNumber) & (abs(vector.z) <= largestNumber);
}

/// Whether it can be divided by.
template <std::size_t W>
HWY_INLINE Mask<W> isLength(Real<W> length) {
    return (length > 1e-18F) & (length <= std::numeric_limits<float>::max());
}

/// A vector, taken apart. For one that is too short or too long to square, `unit` and `inverse` are zero.
template <std::size_t W>
struct Measured {
    Vec3<W> unit;
    Real<W> length;
    Real<W> inverse; // of the length
};

template <std::size_t W>
HWY_INLINE Measured<W> measure(const Vec3<W>& vector) {
    const Real<W> squared = dot(vector, vector);
    const Real<W> length = sqrt(squared);
    const Real<W> inverse = length * (1.0F / squared); // the division need not wait for the root
    const Mask<W> valid = (squared > 1e-36F) & (squared <= std::numeric_limits<float>::max());
    return {select(valid, vector * inverse, Vec3<W>::zero()), length, select(valid, inverse, 0.0F)};
}

template <std::size_t W>
HWY_INLINE Vec3<W> unitOrZero(const Vec3<W>& vector) {
    return measure(vector).unit;
}

/// The part of `vector` at right angles to a unit normal.
template <std::size_t W>
HWY_INLINE Vec3<W> projectOntoPlane(const Vec3<W>& vector, const Vec3<W>& normal) {
    return negMulAdd(normal, dot(vector, normal), vector);
}

/// The direction of what `vector` has at right angles to the unit `axis`; zero if it lies within 0.06 degrees of it.
template <std::size_t W>
HWY_INLINE Vec3<W> unitPerpendicular(const Vec3<W>& vector, const Vec3<W>& axis) {
    const Vec3<W> projected = projectOntoPlane(vector, axis);
    const Vec3<W> unit = unitOrZero(projectOntoPlane(projected, axis)); // again, for what rounding left
    return select(dot(projected, projected) > 1e-6F * dot(vector, vector), unit, Vec3<W>::zero());
}

/// A unit vector at right angles to the unit `axis`.
template <std::size_t W>
HWY_NOINLINE Vec3<W> anyPerpendicular(Vec3<W> axis) {
    return unitPerpendicular(select(abs(axis.x) < 0.6F, Vec3<W>::unit(0), Vec3<W>::unit(1)), axis);
}

/// The same, but the one nearest to `preferred` if there is one.
template <std::size_t W>
HWY_INLINE Vec3<W> nearestPerpendicular(const Vec3<W>& preferred, const Vec3<W>& axis) {
    const Vec3<W> nearest = unitPerpendicular(preferred, axis);
    const Mask<W> none = isZero(nearest);
    return HWY_UNLIKELY(any(none)) ? select(none, anyPerpendicular(axis), nearest) : nearest;
}

/// A quaternion. Unless a comment says otherwise it may have any length, which spares most roots and divisions.
template <std::size_t W>
struct Quat {
    Real<W> w;
    Vec3<W> axis;

    static HWY_INLINE Quat identity() { return {1.0F, Vec3<W>::zero()}; }

    /// The rotation that applies `other` first.
    HWY_INLINE Quat operator*(const Quat& other) const {
        return {negMulAdd(axis.z, other.axis.z, w * other.w) - mulAdd(axis.y, other.axis.y, axis.x * other.axis.x),
                mulAdd(axis, other.w, other.axis * w) + cross(axis, other.axis)};
    }
    [[nodiscard]] HWY_INLINE Quat times(Real<W> factor) const { return {w * factor, axis * factor}; }
    [[nodiscard]] HWY_INLINE Quat conjugate() const { return {w, -axis}; }
    /// Never quite 0, so that it can be divided by.
    [[nodiscard]] HWY_INLINE Real<W> squaredLength() const {
        return mulAdd(axis.y, axis.y, mulAdd(axis.x, axis.x, 1e-37F)) + mulAdd(axis.z, axis.z, mulAdd(w, w, 1e-37F));
    }
};

/// of(character) gives a Quaternion.
template <std::size_t W, typename Of>
HWY_INLINE Quat<W> gatherRotations(const Of& of) {
    return {gather<W>([&](std::size_t lane) HWY_ATTR { return of(lane).w(); }), gatherVectors<W>(of)};
}

template <std::size_t W>
HWY_INLINE Quat<W> select(Mask<W> mask, const Quat<W>& yes, const Quat<W>& no) {
    return {select(mask, yes.w, no.w), select(mask, yes.axis, no.axis)};
}

/// Of a rotation that the solvers have made, which has a length.
template <std::size_t W>
HWY_INLINE Quat<W> normalised(const Quat<W>& rotation) {
    const Real<W> squared = rotation.squaredLength();
    return rotation.times(1.0F / squared).times(sqrt(squared));
}

template <std::size_t W>
HWY_INLINE Vec3<W> rotate(const Quat<W>& rotation, const Vec3<W>& vector) {
    const Vec3<W> across = cross(rotation.axis, vector);
    return mulAdd(mulAdd(across, rotation.w, cross(rotation.axis, across)), 2.0F / rotation.squaredLength(), vector);
}

/// The columns of a 3x3 matrix.
template <std::size_t W>
struct Axes {
    Vec3<W> x;
    Vec3<W> y;
    Vec3<W> z;

    static HWY_INLINE Axes identity() { return {Vec3<W>::unit(0), Vec3<W>::unit(1), Vec3<W>::unit(2)}; }

    static HWY_INLINE Axes of(const Quat<W>& rotation) {
        const Vec3<W>& v = rotation.axis;
        const Vec3<W> k = v * (2.0F / rotation.squaredLength());
        const Vec3<W> kw = k * rotation.w;
        const Real<W> lessXx = negMulAdd(v.x, k.x, 1.0F);
        return {{negMulAdd(v.z, k.z, negMulAdd(v.y, k.y, 1.0F)), mulAdd(v.x, k.y, kw.z), mulSub(v.x, k.z, kw.y)},
                {mulSub(v.x, k.y, kw.z), negMulAdd(v.z, k.z, lessXx), mulAdd(v.y, k.z, kw.x)},
                {mulAdd(v.x, k.z, kw.y), mulSub(v.y, k.z, kw.x), negMulAdd(v.y, k.y, lessXx)}};
    }

    HWY_INLINE Vec3<W> operator*(const Vec3<W>& vector) const {
        return mulAdd(z, vector.z, mulAdd(y, vector.y, x * vector.x));
    }
    HWY_INLINE Axes operator*(const Axes& inner) const { return {*this * inner.x, *this * inner.y, *this * inner.z}; }
    [[nodiscard]] HWY_INLINE Vec3<W> transposeTimes(const Vec3<W>& vector) const {
        return {dot(x, vector), dot(y, vector), dot(z, vector)};
    }
    [[nodiscard]] HWY_INLINE Real<W> determinant() const { return dot(x, cross(y, z)); }
    /// Not finite for a matrix that flattens space.
    [[nodiscard]] HWY_INLINE Axes inverseTranspose() const {
        const Real<W> factor = 1.0F / determinant();
        return {cross(y, z) * factor, cross(z, x) * factor, cross(x, y) * factor};
    }
};

/// From unit axes at right angles that are not mirrored.
template <std::size_t W>
HWY_INLINE Quat<W> rotationFromAxes(const Vec3<W>& x, const Vec3<W>& y, const Vec3<W>& z) {
    // Each candidate is the quaternion times four times one of its components; the largest loses the least precision.
    const Vec3<W> sums{y.z + z.y, x.z + z.x, x.y + y.x};
    const Vec3<W> gaps{y.z - z.y, z.x - x.z, x.y - y.x};
    const Quat<W> byW{(1.0F + z.z) + (x.x + y.y), gaps};
    const Quat<W> byX{gaps.x, {(1.0F - z.z) + (x.x - y.y), sums.z, sums.y}};
    const Quat<W> byY{gaps.y, {sums.z, (1.0F - z.z) - (x.x - y.y), sums.x}};
    const Quat<W> byZ{gaps.z, {sums.y, sums.x, (1.0F + z.z) - (x.x + y.y)}};
    return select(z.z < 0.0F, select(x.x > y.y, byX, byY), select(x.x + y.y < 0.0F, byZ, byW));
}

/// The rotation that takes the x axis to the direction of `first`, and the y axis as near to `second` as it then can.
template <std::size_t W>
HWY_INLINE Quat<W> rotationOfAxes(const Vec3<W>& first, const Vec3<W>& second) {
    const Vec3<W> x = unitOrZero(first);
    const Vec3<W> y = unitOrZero(projectOntoPlane(second, x));
    return rotationFromAxes(x, y, cross(x, y));
}

/// The rotation that toTransform() finds: a mirror counts as a negative x scale, and the other axes stand in for one
/// that is scaled to nothing.
template <std::size_t W>
HWY_NOINLINE Quat<W> rotationIn(Axes<W> matrix) {
    const Vec3<W> z = unitOrZero(matrix.z);
    Vec3<W> x = unitOrZero(matrix.x);
    Vec3<W> y = unitOrZero(matrix.y);
    const Real<W> volume = dot(x, cross(y, z));
    x = select(volume < 0.0F, -x, x);
    if (const Mask<W> flat = abs(volume) < 1e-6F; any(flat)) [[unlikely]] {
        x = select(flat & isZero(x), unitOrZero(cross(y, z)), x);
        x = select(flat & isZero(x), anyPerpendicular(unitOrZero(y + z)), x);
        y = select(flat & isZero(unitPerpendicular(y, x)), nearestPerpendicular(cross(z, x), x), y);
    }
    return rotationOfAxes(x, y);
}

/// Up to four vectors that go through the same transforms, of which the first `Points` are positions. A lone
/// character has them side by side in his quads, and so transforms them all for the price of one.
template <std::size_t W, std::size_t Points, std::size_t Count>
class Bundle {
public:
    template <typename... Rest>
    HWY_INLINE explicit Bundle(const Vec3<W>& first, const Rest&... rest) : parts_{pack({first, rest...})} {
        static_assert(1 + sizeof...(Rest) == Count);
    }

    HWY_INLINE Vec3<W> operator[](std::size_t index) const {
        if constexpr (packed) {
            const Vec3<W>& whole = parts_.items[0];
            return {laneOf(whole.x, index), laneOf(whole.y, index), laneOf(whole.z, index)};
        } else {
            return parts_.items[index];
        }
    }

    /// Of each of three with `other`.
    [[nodiscard]] HWY_INLINE Vec3<W> dots(const Vec3<W>& other) const {
        static_assert(Count == 3);
        if constexpr (packed) {
            const Real<W> together = dot(parts_.items[0], other);
            return {laneOf(together, 0), laneOf(together, 1), laneOf(together, 2)};
        } else {
            return {dot(parts_.items[0], other), dot(parts_.items[1], other), dot(parts_.items[2], other)};
        }
    }

    /// Replaces each by map(it).
    template <typename Map>
    HWY_INLINE void transform(const Map& map) {
        HWY_UNROLL(4)
        for (std::size_t index = 0; index < (packed ? 1 : Count); ++index) {
            parts_.items[index] = map(parts_.items[index]);
        }
    }

    // These move the points. What the others get is the zero that leaves even their sign alone.
    HWY_INLINE void add(const Vec3<W>& offset) {
        HWY_UNROLL(4)
        for (std::size_t index = 0; index < movedParts; ++index) {
            parts_.items[index] = parts_.items[index] + forPoints(offset, -0.0F);
        }
    }
    HWY_INLINE void subtract(const Vec3<W>& offset) {
        HWY_UNROLL(4)
        for (std::size_t index = 0; index < movedParts; ++index) {
            parts_.items[index] = parts_.items[index] - forPoints(offset, 0.0F);
        }
    }

private:
    static constexpr bool packed = W == 1 && loneLanes == 4 && Count > 1;
    static constexpr std::size_t movedParts = packed && Points > 0 ? 1 : Points;

    template <std::size_t Size>
    struct Parts {
        Vec3<W> items[Size];
    };

    static HWY_INLINE auto pack(const Parts<Count>& apart) {
        if constexpr (packed) {
            const auto together = [&](Real<W> Vec3<W>::*component) HWY_ATTR {
                return interleave < W,
                       Count == 2 ? 2 : 4 > ([&](std::size_t lane) HWY_ATTR {
                                            return apart.items[lane < Count ? lane : Count - 1].*component;
                                        });
            };
            return Parts<1>{{{together(&Vec3<W>::x), together(&Vec3<W>::y), together(&Vec3<W>::z)}}};
        } else {
            return apart;
        }
    }

    static HWY_INLINE Real<W> laneOf(Real<W> quad, std::size_t lane) {
        constexpr int last = loneLanes - 1; // so that it compiles without vectors
        return lane == 0   ? hn::Broadcast<0>(quad.lanes)
               : lane == 1 ? hn::Broadcast<1 & last>(quad.lanes)
               : lane == 2 ? hn::Broadcast<2 & last>(quad.lanes)
                           : hn::Broadcast<last>(quad.lanes);
    }

    static HWY_INLINE Vec3<W> forPoints(const Vec3<W>& offset, [[maybe_unused]] float others) {
        if constexpr (packed && Points < Count) {
            return select(Mask<W>{hn::FirstN(TagOf<W>{}, Points)}, offset, Vec3<W>{others, others, others});
        } else {
            return offset;
        }
    }

    Parts<packed ? 1 : Count> parts_;
};

template <typename Vectors, std::size_t W>
HWY_INLINE Vectors rotated(Vectors vectors, const Quat<W>& rotation) {
    vectors.transform([&](const Vec3<W>& vector) HWY_ATTR { return rotate(rotation, vector); });
    return vectors;
}

} // namespace sinew::detail::ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
