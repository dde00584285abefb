#include "palette_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "palette_kernels.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

template <int Column, typename D>
HWY_INLINE hn::Vec<D> spreadColumn(D tag, hn::Vec<D> rows) {
    return hn::BitCast(tag, hn::Broadcast<Column>(hn::BitCast(hn::RebindToUnsigned<D>{}, rows)));
}

/// As many rows of a product as fit in a vector. Each quad of `inner` holds the same row.
template <typename D>
HWY_INLINE hn::Vec<D> multiplyRows(D tag, const float* outer, hn::Vec<D> inner0, hn::Vec<D> inner1, hn::Vec<D> inner2) {
    alignas(16) static constexpr std::array<std::uint32_t, 4> lastColumn{0, 0, 0, ~0U};
    const auto rows = hn::LoadU(tag, outer);
    auto sum = hn::And(rows, hn::BitCast(tag, hn::LoadDup128(hn::RebindToUnsigned<D>{}, lastColumn.data())));
    sum = hn::MulAdd(spreadColumn<0>(tag, rows), inner0, sum);
    sum = hn::MulAdd(spreadColumn<1>(tag, rows), inner1, sum);
    return hn::MulAdd(spreadColumn<2>(tag, rows), inner2, sum);
}

/// `product` may be `inner`. Loads of `outer` have the shape of the stores that made it, so they are forwarded.
template <bool Streamed>
HWY_INLINE void multiply(const float* outer, const float* inner, float* product) {
    const Vec inner0 = hn::LoadDup128(Tag{}, inner);
    const Vec inner1 = hn::LoadDup128(Tag{}, inner + 4);
    const Vec inner2 = hn::LoadDup128(Tag{}, inner + 8);
    for (std::size_t at = 0; at < 8; at += vectorWidth) {
        const Vec rows = multiplyRows(Tag{}, outer + at, inner0, inner1, inner2);
        if constexpr (Streamed) {
            for (std::size_t quad = 0; quad < quadsPerVector; ++quad) {
                hn::Stream(quadOf(rows, quad), QuadTag{}, product + at + 4 * quad);
            }
        } else {
            hn::StoreU(rows, Tag{}, product + at);
        }
    }
    const Quad last = multiplyRows(QuadTag{}, outer + 8, quadOf(inner0, 0), quadOf(inner1, 0), quadOf(inner2, 0));
    Streamed ? hn::Stream(last, QuadTag{}, product + 8) : hn::StoreU(last, QuadTag{}, product + 8);
}

/// Builds one vector of local matrices side by side, and transposes them to their bones' places.
HWY_INLINE void writeLocalMatrices(const PoseGroup& group, std::size_t lane, bool scaled,
                                   const std::uint32_t* laneBones, std::size_t count, Matrix3x4* bones) {
    const Vecs<4> rotation = loadRows<4>(group.channel(RotationChannel), lane);
    const Vecs<3> translation = loadRows<3>(group.channel(TranslationChannel), lane);
    Vecs<9> linear = rotationMatrix(rotation, splat(2.0F) / squaredLength(rotation));
    if (scaled) {
        const Vecs<3> scale = loadRows<3>(group.channel(ScaleChannel), lane);
        for (std::size_t element = 0; element < 9; ++element) {
            linear[element] = linear[element] * scale[element % 3];
        }
    }
    const std::array<Vecs<4>, 3> rows{transposed(linear[0], linear[1], linear[2], translation[0]),
                                      transposed(linear[3], linear[4], linear[5], translation[1]),
                                      transposed(linear[6], linear[7], linear[8], translation[2])};
    HWY_UNROLL(8)
    for (std::size_t index = 0; index < vectorWidth; ++index) {
        if (index < count) {
            float* matrix = bones[laneBones[index]].data();
            for (std::size_t row = 0; row < 3; ++row) {
                hn::StoreU(quadOf(rows[row][index % 4], index / 4), QuadTag{}, matrix + 4 * row);
            }
        }
    }
}

template <bool Streamed>
HWY_INLINE void multiplySlots(const BindingsLayout& model, const Matrix3x4* bones, Matrix3x4* palette) {
    static constexpr std::array<float, 12> identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    const Matrix3x4* inverseBind = model.inverseBinds.data();
    for (const std::int32_t bone : model.slotBones) {
        multiply<Streamed>(HWY_UNLIKELY(bone < 0) ? identity.data() : bones[bone].data(), (inverseBind++)->data(),
                           (palette++)->data());
    }
}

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

/// At most one vector of matrices. Those that fall back are rare, and take the plain way.
HWY_INLINE void convertMatrices(const Matrix3x4* matrices, std::size_t count, DualQuaternion* out) {
    const Vecs<3> x = gatherColumn(matrices, count, 0);
    const Vecs<3> y = gatherColumn(matrices, count, 1);
    const Vecs<3> z = gatherColumn(matrices, count, 2);
    const Vecs<3> half = scaled(gatherColumn(matrices, count, 3), splat(0.5F));
    const Vec squared = (dot(x, x) + dot(y, y) + dot(z, z)) / splat(3.0F);
    Vec flaw = hn::Abs(dot(x, x) - squared);
    for (const Vec product : {dot(y, y) - squared, dot(x, y), dot(y, z), dot(z, x)}) {
        flaw = hn::Max(flaw, hn::Abs(product));
    }
    const auto isUniform = hn::And(flaw<splat(toleratedFlaw) * squared, dot(cross(x, y), z)> splat(0.0F));
    const Vec scale = hn::Sqrt(squared);
    const Vecs<4> real = rotationsFromAxes(x, y, z, scale);
    const Vecs<3> axis{real[0], real[1], real[2]};
    const Vecs<3> across = cross(half, axis);
    const Vecs<4> reals = transposed(real[0], real[1], real[2], real[3]);
    const Vecs<4> duals = transposed(hn::MulAdd(half[0], real[3], across[0]), hn::MulAdd(half[1], real[3], across[1]),
                                     hn::MulAdd(half[2], real[3], across[2]), hn::Neg(dot(half, axis)));
    Lanes scales;
    store(hn::IfThenElseZero(isUniform, scale), scales, 0);
    HWY_UNROLL(8)
    for (std::size_t index = 0; index < vectorWidth; ++index) {
        if (index < count) {
            hn::StoreU(quadOf(reals[index % 4], index / 4), QuadTag{}, out[index].real.coeffs().data());
            hn::StoreU(quadOf(duals[index % 4], index / 4), QuadTag{}, out[index].dual.coeffs().data());
            out[index].scale = scales[index];
        }
    }
    for (std::size_t index = 0; index < count; ++index) {
        if (scales[index] == 0.0F) [[unlikely]] {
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

void localToModel(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, Matrix3x4* bones) {
    const std::uint32_t* laneBones = skeleton.laneBones.data();
    for (std::size_t lane = 0, count = skeleton.bones.size(); lane < count; lane += vectorWidth) {
        writeLocalMatrices(pose[lane / laneCount], lane % laneCount, scaled, laneBones + lane, count - lane, bones);
    }
    for (const BoneLink link : skeleton.links) {
        multiply<false>(bones[link.parent].data(), bones[link.bone].data(), bones[link.bone].data());
    }
}

void buildPalette(const BindingsLayout& model, const Matrix3x4* bones, Matrix3x4* palette, bool streamed) {
    streamed ? multiplySlots<true>(model, bones, palette) : multiplySlots<false>(model, bones, palette);
}
#else
using plain::buildPalette;
using plain::localToModel;
using plain::toDualQuaternions;
#endif

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(localToModel);
HWY_EXPORT(buildPalette);
HWY_EXPORT(toDualQuaternions);

void runToDualQuaternions(std::span<const Matrix3x4> palette, DualQuaternion* out) {
    HWY_DYNAMIC_DISPATCH(toDualQuaternions)(palette, out);
}

void runLocalToModel(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, Matrix3x4* bones) {
    HWY_DYNAMIC_DISPATCH(localToModel)(skeleton, pose, scaled, bones);
}

void runBuildPalette(const BindingsLayout& model, const Matrix3x4* bones, Matrix3x4* palette, bool streamed) {
    HWY_DYNAMIC_DISPATCH(buildPalette)(model, bones, palette, streamed);
}

} // namespace sinew::detail
#endif
