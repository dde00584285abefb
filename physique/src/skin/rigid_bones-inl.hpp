// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_RIGID_BONES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_RIGID_BONES_INL
#undef SINEW_RIGID_BONES_INL
#else
#define SINEW_RIGID_BONES_INL
#endif

#include "skin/block_matrices-inl.hpp"

#include <core/baked/mesh.hpp>
#include <core/math/vectors-inl.hpp>

#include <algorithm>
#include <array>
#include <span>

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// What holds for every bone of a palette. It spares the usual character all questions about single bones.
struct PaletteSurvey {
    bool mirrorsNone = false;
    bool keepsLengths =
        false; // by the very arithmetic of RigidBone, so that the vertices do not depend on who is asked
};

/// Finds out what is asked for. There must be a block of matrices or more.
static HWY_NOINLINE HWY_MAYBE_UNUSED PaletteSurvey survey(std::span<const Matrix3x4> palette, bool mirrors,
                                                          bool lengths) {
    const Vec zero = splat(0.0F);
    for (std::size_t next = 0; next < palette.size() && (mirrors || lengths); next += vectorWidth) {
        const Matrix3x4* first = &palette[std::min(next, palette.size() - vectorWidth)];
        const auto rowAt = [&](std::size_t row) HWY_ATTR {
            const auto ofBones = [&](std::size_t bone) HWY_ATTR {
                return joinQuads(hn::LoadU(QuadTag{}, first[bone].data() + 4 * row),
                                 hn::LoadU(QuadTag{}, first[bone + vectorWidth - 4].data() + 4 * row));
            };
            return transposed(ofBones(0), ofBones(1), ofBones(2), ofBones(3));
        };
        const Vecs<4> x = rowAt(0);
        const Vecs<4> y = rowAt(1);
        const Vecs<4> z = rowAt(2);
        if (mirrors) {
            const Vec signs = mirrorSign({x[0], x[1], x[2], zero, y[0], y[1], y[2], zero, z[0], z[1], z[2], zero});
            mirrors = hn::AllTrue(Tag{}, zero < hn::Or(signs, splat(1.0F)));
        }
        if (lengths) {
            auto exact = zero == zero;
            HWY_UNROLL(3)
            for (std::size_t at = 0; at < 3; ++at) {
                const std::size_t other = (at + 1) % 3;
                const Vec skew = hn::MulAdd(z[at], z[other], hn::MulAdd(y[at], y[other], x[at] * x[other]));
                const Vec excess =
                    hn::MulAdd(z[at], z[at], hn::MulAdd(y[at], y[at], hn::MulSub(x[at], x[at], splat(1.0F))));
                exact = hn::And(exact, hn::Abs(excess) + hn::Abs(skew) < splat(unitLengthTolerance));
            }
            lengths = hn::AllTrue(Tag{}, exact);
        }
    }
    return {mirrors, lengths};
}

/// What is the same for all the vertices that follow one bone alone, and so is found once for them all. They are about
/// half of a character's.
struct RigidBone {
    /// What the bone does to a unit direction. They count as kept if any length will do.
    enum class Lengths : std::uint8_t { Kept, Scaled, Unknown };

    Lengths lengths;
    float inverseScale;              // if they are Scaled
    float mirrorSign;                // the sign bit, if it mirrors
    const float* forNormals;         // rows of four: the bone's own, or the cofactors
    std::array<float, 12> cofactors; // with the determinant's sign

    template <bool Tangents>
    HWY_INLINE void describe(const Matrix3x4& matrix, bool unit, bool nonUniformScale) {
        const QuadTag tag;
        const Quad x = hn::LoadU(tag, matrix.data());
        const Quad y = hn::LoadU(tag, matrix.data() + 4);
        const Quad z = hn::LoadU(tag, matrix.data() + 8);
        const Lengths found = unit || nonUniformScale ? findLengths(x, y, z, unit) : Lengths::Kept;
        lengths = unit ? found : Lengths::Kept;
        const bool tilts = nonUniformScale && found == Lengths::Unknown;
        forNormals = tilts ? cofactors.data() : matrix.data();
        if (Tangents || tilts) {
            const Quad first = crossOf(y, z);
            const Quad terms = x * first;
            const Quad determinant = hn::Broadcast<0>(terms + turned(terms) + turned(turned(terms)));
            const Quad sign = hn::IfThenElseZero(determinant < hn::Zero(tag), hn::Set(tag, -0.0F));
            mirrorSign = hn::GetLane(sign);
            if (tilts) {
                hn::StoreU(hn::Xor(first, sign), tag, cofactors.data());
                hn::StoreU(hn::Xor(crossOf(z, x), sign), tag, cofactors.data() + 4);
                hn::StoreU(hn::Xor(crossOf(x, y), sign), tag, cofactors.data() + 8);
            }
        }
    }

private:
    /// y, z, x, and x again in place of the translation.
    static HWY_INLINE Quad turned(Quad row) {
        return hn::TableLookupLanes(row, hn::SetTableIndices(QuadTag{}, std::array{1, 2, 0, 0}.data()));
    }

    static HWY_INLINE Quad crossOf(Quad a, Quad b) { return turned(hn::MulSub(a, turned(b), turned(a) * b)); }

    /// Lengths are known if the columns are equally long and at right angles, but for rounding.
    HWY_INLINE Lengths findLengths(Quad x, Quad y, Quad z, bool mayScale) {
        const QuadTag tag;
        const Quad one = hn::Set(tag, 1.0F);
        const Quad tolerance = hn::Set(tag, unitLengthTolerance);
        const Quad skew = hn::Abs(hn::MulAdd(z, turned(z), hn::MulAdd(y, turned(y), x * turned(x))));
        const Quad excess = hn::MulAdd(z, z, hn::MulAdd(y, y, hn::MulSub(x, x, one)));
        const auto translation = hn::Not(hn::FirstN(tag, 3));
        if (hn::AllTrue(tag, hn::Or(hn::Abs(excess) + skew < tolerance, translation))) {
            return Lengths::Kept;
        }
        if (!mayScale) {
            return Lengths::Unknown; // raw normals must be as long as their blended neighbours, which take cofactors
        }
        const Quad squares = hn::MulAdd(z, z, hn::MulAdd(y, y, x * x));
        const Quad squared = hn::Broadcast<0>(squares);
        const Quad least = hn::Set(tag, 1e-36F); // below which the squares lose their digits
        const bool uniform =
            hn::AllTrue(tag, hn::Or(hn::Abs(squares - squared) + skew + least < tolerance * squared, translation));
        inverseScale = hn::GetLane(one / hn::Sqrt(squared));
        return uniform ? Lengths::Scaled : Lengths::Unknown;
    }
};

/// The bones that rigid blocks have asked for. Skinning may not allocate, so it is a cache.
class RigidBones {
public:
    HWY_INLINE void clear() { slots_.fill(~0U); }

    template <bool Tangents>
    HWY_INLINE const RigidBone& find(const Matrix3x4* palette, std::uint32_t slot, bool unit, bool nonUniformScale) {
        const std::size_t place = slot % size;
        if (slots_[place] != slot) [[unlikely]] {
            slots_[place] = slot;
            bones_[place].describe<Tangents>(palette[slot], unit, nonUniformScale);
        }
        return bones_[place];
    }

private:
    static constexpr std::size_t size = 32;

    std::array<std::uint32_t, size> slots_;
    std::array<RigidBone, size> bones_;
};

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
