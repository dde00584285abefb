#include <physique/palette_kernels.hpp>

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "palette/palette_kernels.cpp"
#include <hwy/foreach_target.h>

#include "palette/local_matrices-inl.hpp"
#include "palette/rows-inl.hpp"
#include "palette/stores-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

/// A matrix in registers. It is loaded in the shape that it was stored in, so that the stores are forwarded.
struct Rows {
    static constexpr std::size_t upperCount = 8 / vectorWidth;

    static HWY_INLINE Rows load(const float* from) {
        Rows rows{{}, hn::LoadU(QuadTag{}, from + 8)};
        for (std::size_t at = 0; at < upperCount; ++at) {
            rows.upper[at] = hn::LoadU(Tag{}, from + at * vectorWidth);
        }
        return rows;
    }

    template <bool Streamed = false>
    HWY_INLINE void store(float* to) const {
        for (std::size_t at = 0; at < upperCount; ++at) {
            if constexpr (Streamed) {
                for (std::size_t quad = 0; quad < quadsPerVector; ++quad) {
                    hn::Stream(quadOf(upper[at], quad), QuadTag{}, to + at * vectorWidth + 4 * quad);
                }
            } else {
                hn::StoreU(upper[at], Tag{}, to + at * vectorWidth);
            }
        }
        Streamed ? hn::Stream(last, QuadTag{}, to + 8) : hn::StoreU(last, QuadTag{}, to + 8);
    }

    [[nodiscard]] HWY_INLINE Rows times(const float* inner, std::size_t rowStride = 4) const {
        const Vec inner0 = hn::LoadDup128(Tag{}, inner);
        const Vec inner1 = hn::LoadDup128(Tag{}, inner + rowStride);
        const Vec inner2 = hn::LoadDup128(Tag{}, inner + 2 * rowStride);
        Rows product{{}, multiplyRows(QuadTag{}, last, quadOf(inner0, 0), quadOf(inner1, 0), quadOf(inner2, 0))};
        for (std::size_t at = 0; at < upperCount; ++at) {
            product.upper[at] = multiplyRows(Tag{}, upper[at], inner0, inner1, inner2);
        }
        return product;
    }

    Vecs<upperCount> upper;
    Quad last;
};

constexpr std::array<float, 12> identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

/// Quad q of vector i of a row belongs to lane 4q + i.
template <bool Scaled>
HWY_INLINE std::array<Vecs<4>, 3> localRows(const PoseGroup& group, std::size_t lane, Vec factor) {
    const Vecs<12> m = localMatrices<Scaled>(group, lane, factor);
    return {transposed(m[0], m[1], m[2], m[3]), transposed(m[4], m[5], m[6], m[7]),
            transposed(m[8], m[9], m[10], m[11])};
}

constexpr std::size_t mostGroups = PaletteStep::maxBones / laneCount;

/// For at most mostGroups.
HWY_INLINE void findFactors(const PoseGroup* pose, std::size_t groups, Lanes* factors) {
    for (std::size_t group = 0; group < groups; ++group) {
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            store(rotationFactor(pose[group], lane), factors[group], lane);
        }
    }
}

HWY_INLINE void scatterMatrices(const std::array<Vecs<4>, 3>& rows, const std::uint32_t* laneBones, std::size_t count,
                                Matrix3x4* bones) {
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

template <bool Scaled>
HWY_INLINE void writeLocalMatrices(const BakedSkeleton& skeleton, const PoseGroup* pose, Matrix3x4* bones) {
    const std::uint32_t* laneBones = skeleton.laneBones.data();
    alignas(64) std::array<Lanes, mostGroups> factors;
    for (std::size_t lane = 0, count = skeleton.bones.size(); lane < count; lane += vectorWidth) {
        const std::size_t group = lane / laneCount;
        if (lane % PaletteStep::maxBones == 0) {
            findFactors(pose + group, std::min(groupsFor(count - lane), mostGroups), factors.data());
        }
        const Vec factor = load(factors[group % mostGroups], lane % laneCount);
        scatterMatrices(localRows<Scaled>(pose[group], lane % laneCount, factor), laneBones + lane, count - lane,
                        bones);
    }
}

template <bool Streamed>
HWY_INLINE void multiplySlot(std::int32_t bone, const Matrix3x4* bones, const Matrix3x4& inverseBind, Matrix3x4& out) {
    Rows::load(HWY_UNLIKELY(bone < 0) ? identity.data() : bones[bone].data())
        .times(inverseBind.data())
        .store<Streamed>(out.data());
}

template <bool Streamed>
HWY_INLINE void multiplySlots(const BindingsLayout& model, const Matrix3x4* bones, Matrix3x4* palette) {
    const Matrix3x4* inverseBind = model.inverseBinds.data();
    for (const std::int32_t bone : model.slotBones) {
        multiplySlot<Streamed>(bone, bones, *inverseBind++, *palette++);
    }
}

HWY_INLINE void placeBone(const PaletteStep& step, const float* locals, float* bones) {
    if (HWY_LIKELY(step.parent != PaletteStep::none)) {
        Rows::load(bones + step.parent).times(locals + step.local, PaletteStep::rowStride).store(bones + step.bone);
        return;
    }
    const auto row = [&](std::size_t index)
                         HWY_ATTR { return hn::Load(QuadTag{}, locals + step.local + index * PaletteStep::rowStride); };
    Rows root{{joinQuads(row(0), row(1))}, row(2)};
    if constexpr (Rows::upperCount == 2) {
        root.upper[Rows::upperCount - 1] = joinQuads(row(1), row(1));
    }
    root.store(bones + step.bone);
}

/// Makes all the local matrices. The first bones form a chain, in which each waits for its parent, so one is placed
/// after each group, and the groups that those need come first. Gives the number of steps that it took.
template <bool Scaled>
HWY_INLINE std::size_t takeFirstSteps(std::span<const PaletteStep> steps, const PoseGroup* pose, float* locals,
                                      float* bones) {
    constexpr std::size_t groupFloats = PaletteStep::localOf(laneCount);
    const std::size_t groups = groupsFor(steps.size());
    alignas(64) std::array<Lanes, mostGroups> factors;
    findFactors(pose, groups, factors.data());
    std::uint64_t left = (std::uint64_t{1} << groups) - 1;
    for (std::size_t index = 0; index < groups; ++index) {
        const std::size_t needed = steps[index].local / groupFloats;
        const std::size_t group =
            (left >> needed & 1U) != 0 ? needed : static_cast<std::size_t>(std::countr_zero(left));
        left &= ~(std::uint64_t{1} << group);
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            const std::array<Vecs<4>, 3> rows = localRows<Scaled>(pose[group], lane, load(factors[group], lane));
            float* first = locals + group * groupFloats + PaletteStep::localOf(lane);
            HWY_UNROLL(12)
            for (std::size_t at = 0; at < 12; ++at) {
                hn::Store(rows[at / 4][at % 4], Tag{}, first + at * laneCount);
            }
        }
        if (index > 0) {
            placeBone(steps[index - 1], locals, bones);
        }
    }
    return groups - 1;
}

/// Later bones wait for their parents too, so the palette matrix of one a few steps back is made in that time.
template <bool Prefetches>
HWY_INLINE void takeSteps(const BakedModel& model, const PoseGroup* pose, bool scaled, float* bones, float* palette) {
    alignas(64) std::array<float, 12 * PaletteStep::maxBones> locals;
    const std::span<const PaletteStep> steps = model.steps;
    const std::size_t taken = scaled ? takeFirstSteps<true>(steps, pose, locals.data(), bones)
                                     : takeFirstSteps<false>(steps, pose, locals.data(), bones);
    const auto* inverseBinds = reinterpret_cast<const float*>(model.inverseBinds.data());
    const std::size_t paletteBytes = model.inverseBinds.size_bytes();
    const auto finish = [&](const PaletteStep& step) HWY_ATTR {
        if (const std::size_t slot = step.slot; HWY_LIKELY(slot != PaletteStep::none)) {
            Rows::load(bones + step.bone).times(inverseBinds + slot).store(palette + slot);
            if constexpr (Prefetches) {
                prefetchAhead<1>(palette + slot, paletteBytes); // the next character's
            }
        }
    };
    const std::size_t lag = std::max(taken, std::min<std::size_t>(steps.size(), 4));
    for (const PaletteStep& step : steps.first(lag).subspan(taken)) {
        placeBone(step, locals.data(), bones);
    }
    for (std::size_t index = lag; index < steps.size(); ++index) {
        placeBone(steps[index], locals.data(), bones);
        finish(steps[index - lag]);
    }
    for (const PaletteStep& step : steps.last(lag)) {
        finish(step);
    }
}

} // namespace

void localToModel(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, Matrix3x4* bones) {
    scaled ? writeLocalMatrices<true>(skeleton, pose, bones) : writeLocalMatrices<false>(skeleton, pose, bones);
    for (const BoneLink link : skeleton.links) {
        Rows::load(bones[link.parent].data()).times(bones[link.bone].data()).store(bones[link.bone].data());
    }
}

void buildPalette(const BindingsLayout& model, const Matrix3x4* bones, Matrix3x4* palette, bool streamed) {
    streamed ? multiplySlots<true>(model, bones, palette) : multiplySlots<false>(model, bones, palette);
}

void localToPalette(const BakedModel& model, const PoseGroup* pose, bool scaled, Matrix3x4* bones, Matrix3x4* palette,
                    bool streamed) {
    // Streaming needs the palette's own order.
    if (model.steps.empty() || (streamed && !prefersPrefetching())) {
        localToModel(*model.rig, pose, scaled, bones);
        buildPalette(model, bones, palette, streamed);
        return;
    }
    auto* boneFloats = reinterpret_cast<float*>(bones);
    auto* paletteFloats = reinterpret_cast<float*>(palette);
    streamed ? takeSteps<true>(model, pose, scaled, boneFloats, paletteFloats)
             : takeSteps<false>(model, pose, scaled, boneFloats, paletteFloats);
    for (const std::uint32_t slot : model.otherSlots) {
        multiplySlot<false>(model.slotBones[slot], bones, model.inverseBinds[slot], palette[slot]);
    }
}
#else
using plain::buildPalette;
using plain::localToModel;
using plain::localToPalette;
#endif

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(localToModel);
HWY_EXPORT(buildPalette);
HWY_EXPORT(localToPalette);

void runLocalToModel(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, Matrix3x4* bones) {
    HWY_DYNAMIC_DISPATCH(localToModel)(skeleton, pose, scaled, bones);
}

void runLocalToPalette(const BakedModel& model, const PoseGroup* pose, bool scaled, Matrix3x4* bones,
                       Matrix3x4* palette, bool streamed) {
    HWY_DYNAMIC_DISPATCH(localToPalette)(model, pose, scaled, bones, palette, streamed);
}

void runBuildPalette(const BindingsLayout& model, const Matrix3x4* bones, Matrix3x4* palette, bool streamed) {
    HWY_DYNAMIC_DISPATCH(buildPalette)(model, bones, palette, streamed);
}

} // namespace sinew::detail
#endif
