// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_BLOCK_MATRICES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_BLOCK_MATRICES_INL
#undef SINEW_BLOCK_MATRICES_INL
#else
#define SINEW_BLOCK_MATRICES_INL
#endif

#include "palette/dual_quaternion_blend.hpp"
#include "skin/shared_scale.hpp"

#include <core/baked/mesh.hpp>
#include <core/math/vectors-inl.hpp>
#include <sinew/physique/dual_quaternion.hpp>

// One skinning matrix for each vertex of a block, as twelve vectors, row after row; and what is done with them.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// One block's bones.
struct BlockBones {
    const std::uint32_t* slots;
    const Lanes* weights;
    std::size_t count;
};

template <bool IsPoint>
HWY_INLINE Vecs<3> transform(const Vecs<12>& matrix, const Vecs<3>& value) {
    Vecs<3> moved{};
    HWY_UNROLL(3)
    for (std::size_t row = 0; row < 3; ++row) {
        const Vec* m = &matrix[4 * row];
        moved[row] = hn::MulAdd(
            m[2], value[2], hn::MulAdd(m[1], value[1], IsPoint ? hn::MulAdd(m[0], value[0], m[3]) : m[0] * value[0]));
    }
    return moved;
}

/// The sign bit in the lanes whose matrix mirrors.
HWY_INLINE Vec mirrorSign(const Vecs<12>& m) {
    const Vec determinant = dot(Vecs<3>{m[0], m[1], m[2]}, cross({m[4], m[5], m[6]}, {m[8], m[9], m[10]}));
    return hn::IfThenElseZero(determinant < splat(0.0F), splat(-0.0F));
}

/// By the inverse transpose, scaled so that it stays finite where the matrix flattens space.
HWY_INLINE Vecs<3> transformNormal(const Vecs<12>& m, const Vecs<3>& normal) {
    const Vecs<3> row0{m[0], m[1], m[2]};
    const Vecs<3> row1{m[4], m[5], m[6]};
    const Vecs<3> row2{m[8], m[9], m[10]};
    const Vecs<3> cofactors0 = cross(row1, row2);
    const Vec sign = mirrorSign(m);
    // (r2 x r0) . n and (r0 x r1) . n, rearranged so that they share one cross product.
    const Vecs<3> across = cross(row0, normal);
    return {hn::Xor(dot(cofactors0, normal), sign), hn::Xor(dot(row2, across), sign),
            hn::Xor(hn::Neg(dot(row1, across)), sign)};
}

/// Keeps the address in one register. With a base and an index, Intel cores split each multiply-add that reads it.
HWY_INLINE const float* elementsOf(const Matrix3x4& matrix) {
    const float* elements = matrix.data();
#if HWY_COMPILER_GCC
    asm("" : "+r"(elements));
#endif
    return elements;
}

HWY_INLINE Vecs<12> splatMatrix(const float* elements) {
    Vecs<12> matrix{};
    HWY_UNROLL(12)
    for (std::size_t element = 0; element < 12; ++element) {
        matrix[element] = splat(elements[element]);
    }
    return matrix;
}

/// Each lane's weighted sum of the block's matrices.
HWY_INLINE Vecs<12> blendMatrices(const Matrix3x4* palette, const BlockBones& bones, std::size_t lane) {
    Vecs<12> sum{};
    const float* first = elementsOf(palette[bones.slots[0]]);
    const Vec firstWeight = load(bones.weights[0], lane);
    HWY_UNROLL(12)
    for (std::size_t element = 0; element < 12; ++element) {
        sum[element] = firstWeight * splat(first[element]);
    }
    for (std::size_t bone = 1; bone < bones.count; ++bone) {
        const float* matrix = elementsOf(palette[bones.slots[bone]]);
        const Vec weight = load(bones.weights[bone], lane);
        HWY_UNROLL(12)
        for (std::size_t element = 0; element < 12; ++element) {
            sum[element] = hn::MulAdd(weight, splat(matrix[element]), sum[element]);
        }
    }
    return sum;
}

HWY_INLINE Vecs<4> splatRotation(const Quaternion& rotation) {
    return {splat(rotation.x()), splat(rotation.y()), splat(rotation.z()), splat(rotation.w())};
}

/// Adds a rotation, flipped to the side of the sum so far, and gives its weight with that sign. A bone at weight 0 has
/// no say in the sum, so a vertex does not depend on its neighbours in the block.
HWY_INLINE Vec addRotation(Vecs<4>& sum, const Vecs<4>& rotation, Vec weight) {
    const Vec signedWeight = hn::IfThenElse(dot(sum, rotation) < splat(0.0F), hn::Neg(weight), weight);
    for (std::size_t row = 0; row < 4; ++row) {
        sum[row] = hn::MulAdd(signedWeight, rotation[row], sum[row]);
    }
    return signedWeight;
}

/// The share of each bone's weight that is blended by rotation, and not linearly.
class RotationShares {
public:
    template <typename Palette>
    HWY_INLINE RotationShares(Palette& palette, const BlockBones& bones, std::size_t lane) {
        Vec weightSum = splat(0.0F);
        Vec size = weightSum;
        Vec squaredSize = weightSum;
        Vec thickness = weightSum;
        for (std::size_t bone = 0; bone < bones.count; ++bone) {
            const Vec weight = load(bones.weights[bone], lane);
            weightSum = weightSum + weight;
            const DualQuaternion& motion = palette.motion(bones.slots[bone]);
            const Vec own = splat(motion.size);
            size = hn::MulAdd(weight, own, size);
            squaredSize = hn::MulAdd(weight * own, own, squaredSize);
            thickness = hn::MulAdd(weight, splat(motion.thickness), thickness);
        }
        const Vec gain = splat(thinRatio) * size / hn::Max(squaredSize * weightSum, splat(1e-30F));
        perThickness_ = hn::CopySign(gain * weightSum, thickness);
        most_ = hn::Min(gain * hn::Abs(thickness), splat(1.0F));
    }

    [[nodiscard]] HWY_INLINE Vec of(const DualQuaternion& motion) const {
        return hn::Min(hn::Max(perThickness_ * splat(motion.thickness), splat(0.0F)), most_);
    }

private:
    Vec perThickness_;
    Vec most_;
};

/// See dual_quaternion_blend.hpp. With r = w q / sum(w q), the vector part of y r is r.w y + y x r.xyz.
template <typename Palette>
HWY_INLINE Vecs<12> blendAnyScale(Palette& palette, const BlockBones& bones, std::size_t lane) {
    const Vec zero = splat(0.0F);
    const RotationShares shares{palette, bones, lane};
    Vecs<4> sum{zero, zero, zero, zero};
    Vec rotatedWeight = zero;
    for (std::size_t bone = 0; bone < bones.count; ++bone) {
        const DualQuaternion& motion = palette.motion(bones.slots[bone]);
        const Vec rotated = load(bones.weights[bone], lane) * shares.of(motion);
        addRotation(sum, splatRotation(motion.real), rotated);
        rotatedWeight = rotatedWeight + rotated;
    }
    const Vecs<4> divisor = scaled(sum, rotatedWeight / hn::Max(dot(sum, sum), splat(1e-30F)));
    Vecs<12> matrix{zero, zero, zero, zero, zero, zero, zero, zero, zero, zero, zero, zero};
    sum = {zero, zero, zero, zero}; // again, for the signs
    for (std::size_t bone = 0; bone < bones.count; ++bone) {
        const DualQuaternion& motion = palette.motion(bones.slots[bone]);
        const Vec weight = load(bones.weights[bone], lane);
        const Vec rotated = weight * shares.of(motion);
        const Vecs<4> q = splatRotation(motion.real);
        const Vec signedWeight = addRotation(sum, q, rotated);
        const Vec along = hn::MulAdd(signedWeight, dot(q, divisor), weight - rotated);
        Vecs<3> axis = cross({divisor[0], divisor[1], divisor[2]}, {q[0], q[1], q[2]});
        for (std::size_t row = 0; row < 3; ++row) {
            axis[row] = signedWeight * hn::MulAdd(divisor[3], q[row], hn::NegMulAdd(q[3], divisor[row], axis[row]));
        }
        const float* own = elementsOf(palette.matrix(bones.slots[bone]));
        for (std::size_t column = 0; column < 4; ++column) {
            const Vecs<3> y{splat(own[column]), splat(own[4 + column]), splat(own[8 + column])};
            for (std::size_t row = 0; row < 3; ++row) {
                const std::size_t next = (row + 1) % 3;
                const std::size_t last = (row + 2) % 3;
                Vec& element = matrix[4 * row + column];
                element = hn::MulAdd(y[next], axis[last],
                                     hn::NegMulAdd(y[last], axis[next], hn::MulAdd(along, y[row], element)));
            }
        }
    }
    return matrix;
}

static HWY_NOINLINE HWY_MAYBE_UNUSED void blendScaledDualQuaternions(ConvertedPalette palette,
                                                                     UnscaledPalette* unscaled, BlockBones bones,
                                                                     std::size_t lane, Vecs<12>& out) {
    if (unscaled == nullptr) {
        const Vecs<12> matrix = blendAnyScale(palette, bones, lane);
        for (std::size_t element = 0; element < 12; ++element) {
            out[element] = matrix[element];
        }
        return;
    }
    const Vecs<12> matrix = blendAnyScale(*unscaled, bones, lane);
    for (std::size_t element = 0; element < 12; ++element) {
        const std::size_t column = element % 4;
        const float* row = unscaled->sharedScale().data() + (element - column);
        out[element] = dot(Vecs<3>{splat(row[0]), splat(row[1]), splat(row[2])},
                           Vecs<3>{matrix[column], matrix[4 + column], matrix[8 + column]});
    }
}

/// Each lane's blend of the block's dual quaternions.
HWY_INLINE Vecs<12> blendDualQuaternions(const Matrix3x4* palette, const DualQuaternion* motions,
                                         UnscaledPalette* unscaled, const BlockBones& bones, std::size_t lane) {
    const Vec zero = splat(0.0F);
    Vecs<4> real{zero, zero, zero, zero};
    Vecs<4> dual = real;
    Vec scale = zero;
    Vec weightSum = zero;
    const float firstScale = unscaled == nullptr ? motions[bones.slots[0]].exactScale : 0.0F;
    for (std::size_t bone = 0; bone < bones.count; ++bone) {
        const DualQuaternion& motion = motions[bones.slots[bone]];
        if (!(std::abs(motion.exactScale - firstScale) < exactScaleTolerance * firstScale)) [[unlikely]] {
            Vecs<12> general{};
            blendScaledDualQuaternions({palette, motions}, unscaled, bones, lane, general);
            Vecs<12> copy{}; // whose address is never taken, so that the usual path keeps it in registers
            for (std::size_t element = 0; element < 12; ++element) {
                copy[element] = general[element];
            }
            return copy;
        }
        const Vec weight = load(bones.weights[bone], lane);
        const Vec signedWeight = addRotation(real, splatRotation(motion.real), weight);
        for (int row = 0; row < 4; ++row) {
            dual[row] = hn::MulAdd(signedWeight, splat(motion.dual.coeffs()[row]), dual[row]);
        }
        scale = hn::MulAdd(weight, splat(motion.scale), scale);
        weightSum = weightSum + weight;
    }
    const Vec twoOverSquared = splat(2.0F) / hn::Max(dot(real, real), splat(1e-30F));
    const Vecs<9> rotation = rotationMatrix(real, twoOverSquared);
    const Vecs<3> across = cross({real[0], real[1], real[2]}, {dual[0], dual[1], dual[2]});
    Vecs<12> matrix{};
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            matrix[4 * row + column] = rotation[3 * row + column] * scale;
        }
        // Times the weights' sum, as `scale` is, so that a sum other than 1 does what it does to linear skinning.
        matrix[4 * row + 3] = hn::MulAdd(real[3], dual[row], hn::NegMulAdd(dual[3], real[row], across[row])) *
                              (twoOverSquared * weightSum);
    }
    return matrix;
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
