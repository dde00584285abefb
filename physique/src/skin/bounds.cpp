#include <sinew/physique/physique.hpp>

#include "palette/dual_quaternion_blend.hpp"
#include "skin/skin_kernels.hpp"

#include <core/math/ordered_math.hpp>
#include <physique/mesh_bounds.hpp>

// A linearly skinned vertex is a weighted mean of where each of its bones would take it, and each of those points
// is in that bone's box. So the moved boxes hold the whole mesh, without touching a vertex.

namespace sinew {

using namespace detail;

namespace {

/// As a share of the numbers involved.
constexpr float rounding = 1e-5F;

/// No vertex of the mesh is morphed further than this.
float morphReach(const BakedMesh& mesh, std::span<const float> weights) {
    float furthest = 0.0F;
    for (const BakedSubmesh& submesh : mesh.submeshes) {
        float reach = 0.0F;
        for (const MorphTarget& target : submesh.morphTargets) {
            reach += std::abs(weights[target.morph]) * target.maxOffset;
        }
        furthest = std::max(furthest, reach);
    }
    return furthest;
}

/// Of the axis-aligned box around a SlotBox's frame.
Vector3 halfSize(const Matrix3x4& frame) {
    return frame.col(0).cwiseAbs() + frame.col(1).cwiseAbs() + frame.col(2).cwiseAbs();
}

Bounds movedBoxes(const BakedMesh& mesh, std::span<const Matrix3x4> palette, float reach) {
    Bounds bounds;
    for (const SlotBox& box : mesh.boxes) {
        const Matrix3x4& matrix = palette[box.slot];
        const Matrix3x4 frame = compose(matrix, box.frame);
        Vector3 half = halfSize(frame);
        for (int row = 0; row < 3 && reach > 0.0F; ++row) {
            half[row] += reach * lengthOf(matrix.row(row).head<3>());
        }
        bounds.extend(frame.col(3) - half);
        bounds.extend(frame.col(3) + half);
    }
    return bounds;
}

/// The most that two bones which share a vertex differ by.
struct BoneDivergence {
    float distance = 0.0F; // between the places they would take it to
    float cosine = 1.0F;   // between their quaternions
};

/// Bones can share a vertex only where their unposed boxes overlap. None if there are too many pairs to try.
std::optional<BoneDivergence> findDivergence(const BakedMesh& mesh, const Deformation& deformation,
                                             const std::optional<SharedScale>& sharedScale, float reach) {
    struct Region {
        Vector3 min;
        Vector3 max;
        Quaternion rotation;
        std::uint32_t slot;
    };
    std::array<Region, 256> regions; // NOLINT(*-member-init): filled before use, and clearing costs more than the rest
    if (mesh.boxes.size() > regions.size()) {
        return std::nullopt;
    }
    const auto unscaled = [&](const Matrix3x4& matrix) {
        return sharedScale ? compose(sharedScale->inverse, matrix) : matrix;
    };
    BoneDivergence most;
    std::size_t count = 0;
    for (const SlotBox& box : mesh.boxes) {
        const Quaternion rotation = sharedScale ? toDualQuaternion(unscaled(deformation.palette[box.slot])).real
                                                : deformation.dualQuaternions[box.slot].real;
        const Vector3 centre = box.frame.col(3);
        Vector3 half = halfSize(box.frame);
        half.array() += rounding * (centre.cwiseAbs() + half).maxCoeff();
        const Region own{centre - half, centre + half, rotation, box.slot};
        for (const Region& other : std::span{regions}.first(count)) {
            const Vector3 low = own.min.cwiseMax(other.min);
            const Vector3 high = own.max.cwiseMin(other.max);
            if ((high - low).minCoeff() < 0.0F) {
                continue;
            }
            const Matrix3x4 apart = unscaled(deformation.palette[own.slot] - deformation.palette[other.slot]);
            const Vector3 distance = transformPoint(apart, (low + high) / 2.0F).cwiseAbs() +
                                     transformVector(apart.cwiseAbs(), ((high - low) / 2.0F).array() + reach);
            most.distance = std::max(most.distance, lengthOf(distance));
            most.cosine = std::min(most.cosine, std::abs(orderedDot(own.rotation, other.rotation)));
        }
        regions[count++] = own;
    }
    return most;
}

// If its bones take a vertex to the points y with the rotations q, whose weighted means are Y and Q, dual quaternions
// take it to Y + mean((y - Y)(q - Q)) / Q. By Cauchy and Schwarz that is no further from Y, where linear skinning
// puts it, than the points' standard deviation times sqrt(1 / |Q|^2 - 1). Weight that passes to linear blending
// only brings it nearer. Under a shared scale, all this holds before that is applied.
Vector3 dualQuaternionMargin(const Bounds& linear, const BakedMesh& mesh, const Deformation& deformation,
                             const std::optional<SharedScale>& sharedScale, float reach) {
    float maxScale = 0.0F;
    float furthest = 0.0F;
    for (const SlotBox& box : mesh.boxes) {
        maxScale = std::max(maxScale, deformation.dualQuaternions[box.slot].exactScale);
        furthest = std::max(furthest, reach + lengthOf(halfSize(box.frame) + box.frame.col(3).cwiseAbs()));
    }
    const Vector3 sides = linear.max - linear.min;
    const float diagonal = lengthOf(sharedScale ? transformVector(sharedScale->inverse.cwiseAbs(), sides) : sides);
    const BoneDivergence most =
        mesh.maxInfluences <= 1
            ? BoneDivergence{}
            : findDivergence(mesh, deformation, sharedScale, reach).value_or(BoneDivergence{diagonal, 0.0F});
    // The kernel for bones of one scale overlooks small deviations, which moves the points.
    const float shift = 5.0F * exactScaleTolerance * maxScale * furthest;
    // Equal weights are the worst case. This much of their products is between different bones.
    const float mixed = 1.0F - 1.0F / static_cast<float>(std::max(mesh.maxInfluences, 1U));
    const float deviation = shift + std::min(most.distance * std::sqrt(mixed / 2.0F), diagonal / 2.0F);
    // Three bones that are rotated 120 degrees apart have no signs on which every pair agrees.
    const float cosine = mesh.maxInfluences == 2 || most.cosine > 0.501F ? most.cosine - rounding : 0.0F;
    const float lost = mixed * std::max(1.0F - cosine, 0.0F); // 1 - |Q|^2
    Vector3 margin = Vector3::Constant(shift + deviation * std::sqrt(lost / (1.0F - lost)));
    for (int row = 0; row < 3 && sharedScale; ++row) {
        margin[row] *= lengthOf(sharedScale->matrix.row(row).head<3>());
    }
    return margin;
}

} // namespace

void detail::extendByMesh(Bounds& all, const BakedModel& model, const BakedMesh& mesh, const Deformation& deformation) {
    if (mesh.boxes.empty()) {
        return;
    }
    const float reach = model.morphs.empty() ? 0.0F : morphReach(mesh, withDefaults(model, deformation).morphWeights);
    Bounds own = movedBoxes(mesh, deformation.palette, reach);
    if (!deformation.dualQuaternions.empty()) {
        const std::optional<SharedScale> sharedScale =
            mesh.maxInfluences > 1 ? findSharedScale(model, deformation) : std::nullopt;
        const Vector3 margin = dualQuaternionMargin(own, mesh, deformation, sharedScale, reach);
        own = {own.min - margin, own.max + margin};
    }
    // Weights that do not sum to 1 scale a vertex about the origin.
    for (const float weightSum : {mesh.minWeightSum, mesh.maxWeightSum}) {
        all.extend(weightSum * own.min);
        all.extend(weightSum * own.max);
    }
}

Result<Bounds> Physique::bounds(const Deformation& deformation) const {
    const BakedModel& model = baked(*core_);
    SINEW_TRY(checkDeformation(model, deformation));
    Bounds all;
    for (std::size_t index = 0; index < attached_.size(); ++index) {
        if (attached_[index]) {
            extendByMesh(all, model, *model.meshes[index], deformation);
        }
    }
    if (all.empty()) {
        return all;
    }
    const Vector3 margin = Vector3::Constant(rounding * all.min.cwiseAbs().cwiseMax(all.max.cwiseAbs()).maxCoeff());
    return Bounds{all.min - margin, all.max + margin};
}

} // namespace sinew
