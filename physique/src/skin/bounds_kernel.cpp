#include "skin/bounds.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "skin/bounds_kernel.cpp"
#include <hwy/foreach_target.h>

#include "palette/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

/// x, y and z in each quad. A new value always comes first in Min and Max, which then pass over a NaN.
template <typename D>
struct Extent {
    static HWY_INLINE Extent empty() {
        return {hn::Set(D{}, std::numeric_limits<float>::infinity()),
                hn::Set(D{}, -std::numeric_limits<float>::infinity())};
    }
    HWY_INLINE void merge(hn::Vec<D> otherLow, hn::Vec<D> otherHigh) {
        low = hn::Min(otherLow, low);
        high = hn::Max(otherHigh, high);
    }

    hn::Vec<D> low;
    hn::Vec<D> high;
};

/// A box for each quad of a vector.
template <bool Morphed>
HWY_INLINE void addBoxes(Extent<Tag>& extent, const SlotBox& first, const SlotBox& second, const Matrix3x4* palette,
                         float reach) {
    const Vecs<3> outer = loadRowPairs(palette[first.slot].data(), palette[second.slot].data());
    const Vecs<3> inner = loadRowPairs(first.frame.data(), second.frame.data());
    const auto row = [&](std::size_t index)
                         HWY_ATTR { return multiplyRows(Tag{}, outer[index], inner[0], inner[1], inner[2]); };
    const Vec last = row(2);
    const Vecs<4> columns = transposed(row(0), row(1), last, last);
    Vec half = hn::Abs(columns[0]) + hn::Abs(columns[1]) + hn::Abs(columns[2]);
    if constexpr (Morphed) {
        const Vecs<4> axes = transposed(outer[0], outer[1], outer[2], outer[2]);
        half = hn::MulAdd(splat(reach), hn::Sqrt(squaredLength(Vecs<3>{axes[0], axes[1], axes[2]}, 0.0F)), half);
    }
    extent.merge(columns[3] - half, columns[3] + half);
}

/// It also calls visit(slot, slot) for the boxes, two at a time.
template <bool Morphed, typename Visit>
HWY_INLINE Extent<QuadTag> moveBoxes(std::span<const SlotBox> boxes, const Matrix3x4* palette, float reach,
                                     const Visit& visit) {
    Extent<Tag> extent = Extent<Tag>::empty();
    const SlotBox* last = &boxes.back();
    for (std::size_t index = 0; index < boxes.size(); index += quadsPerVector) {
        const SlotBox& second = *std::min(&boxes[index] + 1, last);
        addBoxes<Morphed>(extent, boxes[index], second, palette, reach);
        visit(boxes[index].slot, second.slot);
    }
    Extent<QuadTag> joined{quadOf(extent.low, 0), quadOf(extent.high, 0)};
    joined.merge(quadOf(extent.low, 1), quadOf(extent.high, 1));
    return joined;
}

/// For two pairs of bones, one in each quad: the rows of one's matrix less the other's, and then the product of their
/// rotations, part by part.
HWY_INLINE Vecs<4> comparePairs(const BonePairBlock& block, std::size_t lane, const Matrix3x4* palette,
                                const DualQuaternion* motions) {
    const auto gather = [&](const std::array<std::uint32_t, laneCount>& slots) HWY_ATTR {
        const std::size_t one = slots[lane];
        const std::size_t other = slots[lane + vectorWidth - 4];
        const auto rotation = [&](std::size_t slot)
                                  HWY_ATTR { return hn::LoadU(QuadTag{}, motions[slot].real.coeffs().data()); };
        const Vecs<3> rows = loadRowPairs(palette[one].data(), palette[other].data());
        return Vecs<4>{rows[0], rows[1], rows[2], joinQuads(rotation(one), rotation(other))};
    };
    const Vecs<4> first = gather(block.firstSlots);
    const Vecs<4> second = gather(block.secondSlots);
    return {first[0] - second[0], first[1] - second[1], first[2] - second[2], first[3] * second[3]};
}

HWY_INLINE BoneDivergence findDivergence(const MeshPairs& pairs, const Deformation& deformation, float reach) {
    Vec furthest = splat(0.0F);
    Vec cosine = splat(1.0F);
    for (const BonePairBlock& block : pairs.blocks) {
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            const auto compare = [&](std::size_t index) HWY_ATTR {
                return comparePairs(block, lane + index, deformation.palette.data(),
                                    deformation.dualQuaternions.data());
            };
            const std::array<Vecs<4>, 4> quads{compare(0), compare(1), compare(2), compare(3)};
            const auto across = [&](std::size_t row) HWY_ATTR {
                return transposed(quads[0][row], quads[1][row], quads[2][row], quads[3][row]);
            };
            const auto halfSize = [&](std::size_t axis)
                                      HWY_ATTR { return load(block.halfSizes[axis], lane) + splat(reach); };
            const Vecs<3> half{halfSize(0), halfSize(1), halfSize(2)};
            const auto distanceAlong = [&](std::size_t row) HWY_ATTR {
                const Vecs<4> apart = across(row);
                Vec atCentre = apart[3];
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    atCentre = hn::MulAdd(apart[axis], load(block.centres[axis], lane), atCentre);
                }
                return hn::Abs(atCentre) + dot(Vecs<3>{hn::Abs(apart[0]), hn::Abs(apart[1]), hn::Abs(apart[2])}, half);
            };
            const Vecs<3> distance{distanceAlong(0), distanceAlong(1), distanceAlong(2)};
            furthest = hn::Max(dot(distance, distance), furthest);
            const Vecs<4> terms = across(3);
            cosine = hn::Min(hn::Abs((terms[0] + terms[1]) + (terms[2] + terms[3])), cosine);
        }
    }
    return {hn::GetLane(hn::MaxOfLanes(Tag{}, furthest)), hn::GetLane(hn::MinOfLanes(Tag{}, cosine))};
}

HWY_INLINE float findMargin(const BakedMesh& mesh, const MeshPairs& pairs, const Deformation& deformation,
                            const Extent<QuadTag>& linear, float maxExactScale, float reach) {
    const float shift = exactScaleShift(pairs, maxExactScale, reach);
    if (mesh.maxInfluences <= 1) {
        return shift;
    }
    const Quad sides = linear.high - linear.low;
    const Quad squares = sides * sides;
    const float squaredDiagonal = hn::GetLane(squares + hn::Broadcast<1>(squares) + hn::Broadcast<2>(squares));
    return dualQuaternionMargin(mesh, pairs.areListed ? findDivergence(pairs, deformation, reach) : unknownDivergence,
                                squaredDiagonal, shift);
}

template <bool Dual>
HWY_NOINLINE HWY_FLATTEN Bounds addMeshes(const BoundsJob& job) {
    const Matrix3x4* palette = job.deformation.palette.data();
    Extent<QuadTag> all = Extent<QuadTag>::empty();
    for (std::size_t place = 0; place < job.wanted.size(); ++place) {
        const BakedMesh& mesh = *job.model.meshes[job.firstMesh + place];
        if (!job.wanted[place] || mesh.boxes.empty()) {
            continue;
        }
        const float reach = morphReach(job, mesh);
        float maxExactScale = 0.0F;
        const auto noteScales = [&]([[maybe_unused]] std::size_t one, [[maybe_unused]] std::size_t other) {
            if constexpr (Dual) {
                const DualQuaternion* motions = job.deformation.dualQuaternions.data();
                maxExactScale = std::max(maxExactScale, std::max(motions[one].exactScale, motions[other].exactScale));
            }
        };
        Extent<QuadTag> own = reach > 0.0F ? moveBoxes<true>(mesh.boxes, palette, reach, noteScales)
                                           : moveBoxes<false>(mesh.boxes, palette, reach, noteScales);
        if constexpr (Dual) {
            const MeshPairs& pairs = job.model.bonePairs.meshes[job.firstMesh + place];
            const Quad margin = hn::Set(QuadTag{}, findMargin(mesh, pairs, job.deformation, own, maxExactScale, reach));
            own = {own.low - margin, own.high + margin};
        }
        // Weights that do not sum to 1 scale a vertex about the origin.
        const Quad least = hn::Set(QuadTag{}, mesh.minWeightSum);
        const Quad most = hn::Set(QuadTag{}, mesh.maxWeightSum);
        all.merge(least * own.low, least * own.high);
        all.merge(most * own.low, most * own.high);
    }
    std::array<float, 8> corners{};
    hn::StoreU(all.low, QuadTag{}, corners.data());
    hn::StoreU(all.high, QuadTag{}, corners.data() + 4);
    return {{corners[0], corners[1], corners[2]}, {corners[4], corners[5], corners[6]}};
}

} // namespace

Bounds findBounds(const BoundsJob& job) {
    return job.deformation.dualQuaternions.empty() ? addMeshes<false>(job) : addMeshes<true>(job);
}
#else
using plain::findBounds;
#endif

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(findBounds);

Bounds runBoundsKernel(const BoundsJob& job) {
    return HWY_DYNAMIC_DISPATCH(findBounds)(job);
}

} // namespace sinew::detail
#endif
