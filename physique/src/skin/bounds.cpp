#include "skin/bounds.hpp"

#include "skin/shared_scale.hpp"
#include "skin/skin_kernels.hpp"

#include <core/math/ordered_math.hpp>
#include <physique/mesh_bounds.hpp>
#include <sinew/physique/physique.hpp>

namespace sinew {

using namespace detail;

namespace {

Bounds movedBoxes(const BakedMesh& mesh, std::span<const Matrix3x4> palette, float reach) {
    Bounds bounds;
    for (const SlotBox& box : mesh.boxes) {
        const Matrix3x4& matrix = palette[box.slot];
        const Matrix3x4 frame = compose(matrix, box.frame);
        Vector3 half = frame.col(0).cwiseAbs() + frame.col(1).cwiseAbs() + frame.col(2).cwiseAbs();
        for (int row = 0; row < 3 && reach > 0.0F; ++row) {
            half[row] += reach * lengthOf(matrix.row(row).head<3>());
        }
        bounds.extend(frame.col(3) - half);
        bounds.extend(frame.col(3) + half);
    }
    return bounds;
}

template <typename Palette>
BoneDivergence findDivergence(const MeshPairs& pairs, Palette&& palette, float reach) {
    BoneDivergence most = pairs.areListed ? BoneDivergence{} : unknownDivergence;
    for (const BonePairBlock& block : pairs.blocks) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const auto vectorOf = [&](const std::array<Lanes, 3>& rows) {
                return Vector3{rows[0][lane], rows[1][lane], rows[2][lane]};
            };
            Matrix3x4 apart = palette.matrix(block.firstSlots[lane]);
            const Quaternion rotation = palette.motion(block.firstSlots[lane]).real;
            apart -= palette.matrix(block.secondSlots[lane]);
            const Vector3 distance = transformPoint(apart, vectorOf(block.centres)).cwiseAbs() +
                                     transformVector(apart.cwiseAbs(), vectorOf(block.halfSizes).array() + reach);
            most.squaredDistance = std::max(most.squaredDistance, orderedDot(distance, distance));
            most.cosine =
                std::min(most.cosine, std::abs(orderedDot(rotation, palette.motion(block.secondSlots[lane]).real)));
        }
    }
    return most;
}

/// Under a shared scale, what bounds the margin holds before that is applied.
Bounds findBoundsUnder(const std::optional<SharedScale>& sharedScale, const BoundsJob& job) {
    const Deformation& deformation = job.deformation;
    std::optional<UnscaledPalette> unscaled;
    if (sharedScale) {
        unscaled.emplace(*sharedScale, deformation.palette);
    }
    const auto marginOf = [&](std::size_t index, const Bounds& linear, float reach) -> Vector3 {
        const BakedMesh& mesh = *job.model.meshes[index];
        const MeshPairs& pairs = job.model.bonePairs.meshes[index];
        float maxScale = 0.0F;
        for (const SlotBox& box : mesh.boxes) {
            maxScale = std::max(maxScale, deformation.dualQuaternions[box.slot].exactScale);
        }
        const float shift = exactScaleShift(pairs, maxScale, reach);
        if (mesh.maxInfluences <= 1) {
            return Vector3::Constant(shift);
        }
        const ConvertedPalette own{deformation.palette.data(), deformation.dualQuaternions.data()};
        const BoneDivergence most =
            unscaled ? findDivergence(pairs, *unscaled, reach) : findDivergence(pairs, own, reach);
        const Vector3 sides = linear.max - linear.min;
        const Vector3 diagonal = sharedScale ? transformVector(sharedScale->inverse.cwiseAbs(), sides) : sides;
        Vector3 margin = Vector3::Constant(dualQuaternionMargin(mesh, most, orderedDot(diagonal, diagonal), shift));
        for (int row = 0; row < 3 && sharedScale; ++row) {
            margin[row] *= lengthOf(sharedScale->matrix.row(row).head<3>());
        }
        return margin;
    };
    Bounds all;
    for (std::size_t place = 0; place < job.wanted.size(); ++place) {
        const BakedMesh& mesh = *job.model.meshes[job.firstMesh + place];
        if (!job.wanted[place] || mesh.boxes.empty()) {
            continue;
        }
        const float reach = morphReach(job, mesh);
        Bounds own = movedBoxes(mesh, deformation.palette, reach);
        if (!deformation.dualQuaternions.empty()) {
            const Vector3 margin = marginOf(job.firstMesh + place, own, reach);
            own = {own.min - margin, own.max + margin};
        }
        // Weights that do not sum to 1 scale a vertex about the origin.
        for (const float weightSum : {mesh.minWeightSum, mesh.maxWeightSum}) {
            all.extend(weightSum * own.min);
            all.extend(weightSum * own.max);
        }
    }
    return all;
}

Bounds findAnyBounds(const BoundsJob& job, bool blends) {
    const std::optional<SharedScale> sharedScale = blends ? findSharedScale(job.model, job.deformation) : std::nullopt;
    return sharedScale ? findBoundsUnder(sharedScale, job) : runBoundsKernel(job);
}

} // namespace

Bounds plain::findBounds(const BoundsJob& job) {
    return findBoundsUnder(std::nullopt, job);
}

void detail::extendByMesh(Bounds& all, const BakedModel& model, MeshId mesh, const Deformation& deformation) {
    const bool wanted = true;
    all.merge(findAnyBounds({model, deformation, toIndex(mesh), {&wanted, 1}},
                            model.meshes[toIndex(mesh)]->maxInfluences > 1));
}

Result<Bounds> Physique::bounds(const Deformation& deformation) const {
    const BakedModel& model = baked(*core_);
    SINEW_TRY(checkDeformation(model, deformation));
    const Bounds all = findAnyBounds({model, deformation, 0, attached_}, true);
    if (all.empty()) {
        return all;
    }
    const Vector3 margin = Vector3::Constant(boundsRounding * (-all.min).cwiseMax(all.max).maxCoeff());
    return Bounds{all.min - margin, all.max + margin};
}

} // namespace sinew
