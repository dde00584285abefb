#include "palette/dual_quaternion_blend.hpp"

#include <physique/palette_kernels.hpp>

#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "palette/dual_quaternion_kernel.cpp"
#include <hwy/foreach_target.h>

#include <core/math/vectors-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

/// One column of `count` matrices side by side. Spare lanes repeat the last matrix.
HWY_INLINE Vecs<3> gatherColumn(const Matrix3x4* matrices, std::size_t count, std::size_t column) {
    const hn::RebindToSigned<Tag> words;
    const auto starts = hn::Min(hn::Iota(words, 0), hn::Set(words, static_cast<int>(count) - 1)) * hn::Set(words, 12);
    const float* first = matrices->data() + column;
    return {hn::GatherIndex(Tag{}, first, starts), hn::GatherIndex(Tag{}, first + 4, starts),
            hn::GatherIndex(Tag{}, first + 8, starts)};
}

/// rotationFromAxes(), for axes of length `scale`.
HWY_INLINE Vecs<4> rotationsFromAxes(const Vecs<3>& x, const Vecs<3>& y, const Vecs<3>& z, Vec scale) {
    const std::array<Vecs<4>, 4> candidates{Vecs<4>{scale + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
                                            Vecs<4>{x[1] + y[0], scale - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
                                            Vecs<4>{x[2] + z[0], y[2] + z[1], scale - x[0] - y[1] + z[2], x[1] - y[0]},
                                            Vecs<4>{y[2] - z[1], z[0] - x[2], x[1] - y[0], scale + x[0] + y[1] + z[2]}};
    Vecs<4> best = candidates[3];
    Vec largest = best[3];
    for (std::size_t row = 0; row < 3; ++row) {
        const auto better = candidates[row][row] > largest;
        largest = hn::IfThenElse(better, candidates[row][row], largest);
        for (std::size_t component = 0; component < 4; ++component) {
            best[component] = hn::IfThenElse(better, candidates[row][component], best[component]);
        }
    }
    return normalised(best);
}

/// At most one vector of matrices. Those with more than a uniform scale are rare, and take the plain way.
HWY_INLINE void convertMatrices(const Matrix3x4* matrices, std::size_t count, DualQuaternion* out) {
    const Vecs<3> x = gatherColumn(matrices, count, 0);
    const Vecs<3> y = gatherColumn(matrices, count, 1);
    const Vecs<3> z = gatherColumn(matrices, count, 2);
    const Vecs<3> half = scaled(gatherColumn(matrices, count, 3), splat(0.5F));
    const Vec squared = (dot(x, x) + dot(y, y) + dot(z, z)) / splat(3.0F);
    Vec deviation = hn::Abs(dot(x, x) - squared);
    for (const Vec product : {dot(y, y) - squared, dot(x, y), dot(y, z), dot(z, x)}) {
        deviation = hn::Max(deviation, hn::Abs(product));
    }
    const auto isUniform = hn::And(deviation<splat(uniformScaleTolerance) * squared, dot(cross(x, y), z)> splat(0.0F));
    const Vec scale = hn::Sqrt(squared);
    const Vecs<4> real = rotationsFromAxes(x, y, z, scale);
    const Vecs<3> axis{real[0], real[1], real[2]};
    const Vecs<3> across = cross(half, axis);
    const Vecs<4> reals = transposed(real[0], real[1], real[2], real[3]);
    const Vecs<4> duals = transposed(hn::MulAdd(half[0], real[3], across[0]), hn::MulAdd(half[1], real[3], across[1]),
                                     hn::MulAdd(half[2], real[3], across[2]), hn::Neg(dot(half, axis)));
    static_assert(offsetof(DualQuaternion, thickness) == offsetof(DualQuaternion, scale) + 3 * sizeof(float));
    const Vecs<4> scales =
        transposed(scale, hn::IfThenElseZero(deviation < splat(exactScaleTolerance) * squared, scale), scale, scale);
    HWY_UNROLL(8)
    for (std::size_t index = 0; index < vectorWidth; ++index) {
        if (index < count) {
            hn::StoreU(quadOf(reals[index % 4], index / 4), QuadTag{}, out[index].real.coeffs().data());
            hn::StoreU(quadOf(duals[index % 4], index / 4), QuadTag{}, out[index].dual.coeffs().data());
            hn::StoreU(quadOf(scales[index % 4], index / 4), QuadTag{}, &out[index].scale);
        }
    }
    if (hn::AllTrue(Tag{}, isUniform)) [[likely]] {
        return;
    }
    Lanes uniform;
    store(hn::IfThenElseZero(isUniform, scale), uniform, 0);
    for (std::size_t index = 0; index < count; ++index) {
        if (uniform[index] == 0.0F) {
            out[index] = toDualQuaternion(matrices[index]);
        }
    }
}

} // namespace

void toDualQuaternions(std::span<const Matrix3x4> palette, DualQuaternion* out) {
    for (std::size_t first = 0; first < palette.size(); first += vectorWidth) {
        convertMatrices(&palette[first], std::min(vectorWidth, palette.size() - first), out + first);
    }
}
#else
using plain::toDualQuaternions;
#endif

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(toDualQuaternions);

void runToDualQuaternions(std::span<const Matrix3x4> palette, DualQuaternion* out) {
    HWY_DYNAMIC_DISPATCH(toDualQuaternions)(palette, out);
}

} // namespace sinew::detail
#endif
