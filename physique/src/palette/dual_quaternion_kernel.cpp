#include "palette/dual_quaternion_blend.hpp"
#include "palette/plain_motions.hpp"

#include <physique/palette_kernels.hpp>

#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "palette/dual_quaternion_kernel.cpp"
#include <hwy/foreach_target.h>

#include "palette/rows-inl.hpp"
#include "palette/stores-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

/// The columns of matrixAt(0) up to matrixAt(count - 1), side by side. Spare lanes repeat the last matrix.
template <typename MatrixAt>
HWY_INLINE std::array<Vecs<3>, 4> loadColumns(const MatrixAt& matrixAt, std::size_t count) {
    if (count == 1) { // as the batch of a rigid mesh has
        const Matrix3x4& matrix = matrixAt(0);
        const auto column = [&](int at) HWY_ATTR {
            return Vecs<3>{splat(matrix(0, at)), splat(matrix(1, at)), splat(matrix(2, at))};
        };
        return {column(0), column(1), column(2), column(3)};
    }
    const auto pair = [&](std::size_t index) HWY_ATTR {
        return loadRowPairs(matrixAt(std::min(index, count - 1)).data(),
                            matrixAt(std::min(index + vectorWidth - 4, count - 1)).data());
    };
    const std::array<Vecs<3>, 4> rows{pair(0), pair(1), pair(2), pair(3)};
    const auto across = [&](std::size_t row)
                            HWY_ATTR { return transposed(rows[0][row], rows[1][row], rows[2][row], rows[3][row]); };
    const std::array<Vecs<4>, 3> lanes{across(0), across(1), across(2)};
    const auto column = [&](std::size_t at) HWY_ATTR { return Vecs<3>{lanes[0][at], lanes[1][at], lanes[2][at]}; };
    return {column(0), column(1), column(2), column(3)};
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

/// The parts of one vector of DualQuaternions. They are right where `scale` is above 0, which it is not for a matrix
/// with more than a uniform scale. Those are rare, and take the plain way.
struct Motions {
    Vecs<4> real;
    Vecs<4> dual;
    Vec scale;
    Vec exactScale;
};

HWY_INLINE Motions motionsOf(const std::array<Vecs<3>, 4>& columns) {
    const auto& [x, y, z, translation] = columns;
    const Vecs<3> half = scaled(translation, splat(0.5F));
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
    return {real,
            {hn::MulAdd(half[0], real[3], across[0]), hn::MulAdd(half[1], real[3], across[1]),
             hn::MulAdd(half[2], real[3], across[2]), hn::Neg(dot(half, axis))},
            hn::IfThenElseZero(isUniform, scale),
            hn::IfThenElseZero(deviation < splat(exactScaleTolerance) * squared, scale)};
}

/// Each of the first `count` lanes gets four floats of each of the parts in turn.
template <std::size_t Parts>
HWY_INLINE void storeLanes(const std::array<Vecs<4>, Parts>& parts, std::size_t count, void* to) {
    std::array<Vecs<4>, Parts> quads = parts;
    for (Vecs<4>& part : quads) {
        part = transposed(part[0], part[1], part[2], part[3]);
    }
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < vectorWidth; ++lane) {
        if (lane >= count) {
            return;
        }
        for (std::size_t part = 0; part < Parts; ++part) {
            storeQuadDirectly(quads[part][lane % 4], lane / 4,
                              static_cast<std::byte*>(to) + 16 * (Parts * lane + part));
        }
    }
}

/// Converts those of the first `count` that need the plain way, calls take(lane, motion) for each, and gives the number
/// that fall back.
template <typename MatrixAt, typename Take>
HWY_NOINLINE std::size_t convertOthers(const Lanes& scales, std::size_t count, MatrixAt matrixAt, Take take) {
    std::array<DualQuaternion, vectorWidth> motions;
    std::array<const Matrix3x4*, vectorWidth> matrices{};
    std::array<DualQuaternion*, vectorWidth> targets{};
    std::size_t others = 0;
    for (std::size_t lane = 0; lane < count; ++lane) {
        matrices[others] = &matrixAt(lane);
        targets[others] = &motions[lane];
        others += scales[lane] > 0.0F ? 0 : 1;
    }
    const std::size_t fallbacks = convertEach({matrices.data(), others}, targets.data());
    for (const DualQuaternion* motion : std::span{targets}.first(others)) {
        take(static_cast<std::size_t>(motion - motions.data()), *motion);
    }
    return fallbacks;
}

template <typename MatrixAt, typename Take>
HWY_INLINE std::size_t redoOthers(Vec scale, std::size_t count, const MatrixAt& matrixAt, const Take& take) {
    if (HWY_LIKELY(hn::AllTrue(Tag{}, scale > splat(0.0F)))) {
        return 0;
    }
    Lanes scales;
    store(scale, scales, 0);
    return convertOthers(scales, count, matrixAt, take);
}

} // namespace

std::size_t toDualQuaternions(std::span<const Matrix3x4> palette, DualQuaternion* out) {
    static_assert(offsetof(DualQuaternion, dual) == 16 && offsetof(DualQuaternion, scale) == 32 &&
                  offsetof(DualQuaternion, exactScale) == 36 && sizeof(DualQuaternion) == 48);
    std::size_t fallbacks = 0;
    for (std::size_t first = 0; first < palette.size(); first += vectorWidth) {
        const std::size_t count = std::min(vectorWidth, palette.size() - first);
        const auto matrixAt = [=](std::size_t lane) -> const Matrix3x4& { return palette[first + lane]; };
        const Motions own = motionsOf(loadColumns(matrixAt, count));
        storeLanes<3>({own.real, own.dual, Vecs<4>{own.scale, own.exactScale, own.scale, own.scale}}, count,
                      out + first);
        fallbacks += redoOthers(own.scale, count, matrixAt,
                                [=](std::size_t lane, const DualQuaternion& motion) { out[first + lane] = motion; });
    }
    return fallbacks;
}

std::size_t packDualQuaternions(std::span<const std::uint32_t> slots, const Matrix3x4* palette, float* out) {
    std::size_t fallbacks = 0;
    for (std::size_t first = 0; first < slots.size(); first += vectorWidth) {
        const std::size_t count = std::min(vectorWidth, slots.size() - first);
        const auto matrixAt = [=](std::size_t lane) -> const Matrix3x4& { return palette[slots[first + lane]]; };
        const Motions own = motionsOf(loadColumns(matrixAt, count));
        const Vec size = hn::Max(own.scale, splat(leastPackedSize));
        storeLanes<2>({scaled(own.real, size), scaled(own.dual, size)}, count, out + 8 * first);
        fallbacks += redoOthers(own.scale, count, matrixAt, [=](std::size_t lane, const DualQuaternion& motion) {
            pack(motion, out + 8 * (first + lane));
        });
    }
    return fallbacks;
}
#else
using plain::packDualQuaternions;
using plain::toDualQuaternions;
#endif

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(toDualQuaternions);
HWY_EXPORT(packDualQuaternions);

std::size_t runToDualQuaternions(std::span<const Matrix3x4> palette, DualQuaternion* out) {
    return HWY_DYNAMIC_DISPATCH(toDualQuaternions)(palette, out);
}

std::size_t runPackDualQuaternions(std::span<const std::uint32_t> slots, const Matrix3x4* palette, float* out) {
    return HWY_DYNAMIC_DISPATCH(packDualQuaternions)(slots, palette, out);
}

} // namespace sinew::detail
#endif
