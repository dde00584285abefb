#include <sinew/physique/physique.hpp>

#include "ordered_math.hpp"
#include "skin_kernels.hpp"

// A linearly skinned vertex is a weighted mean of where each of its bones would take it, and each of those points
// is in that bone's box. So the moved boxes hold the whole mesh, without touching a vertex.

namespace sinew {

using namespace detail;

namespace {

/// No vertex of the mesh is morphed further than this.
float morphReach(const BakedMesh& mesh, std::span<const float> weights) {
    float furthest = 0.0F;
    for (const BakedSubmesh& submesh : mesh.submeshes) {
        float reach = 0.0F;
        for (const MorphTarget& target : submesh.morphTargets) {
            reach += std::abs(weights[target.morph]) * target.reach;
        }
        furthest = std::max(furthest, reach);
    }
    return furthest;
}

float length(const Vector3& vector) {
    return std::sqrt(orderedDot(vector, vector));
}

Bounds movedBoxes(const BakedMesh& mesh, std::span<const Matrix3x4> palette, float reach) {
    Bounds bounds;
    for (const SlotBox& box : mesh.boxes) {
        const Matrix3x4& matrix = palette[box.slot];
        const Matrix3x4 frame = compose(matrix, box.frame);
        Vector3 half = frame.col(0).cwiseAbs() + frame.col(1).cwiseAbs() + frame.col(2).cwiseAbs();
        for (int row = 0; row < 3 && reach > 0.0F; ++row) {
            half[row] += reach * length(matrix.row(row).head<3>());
        }
        bounds.extend(frame.col(3) - half);
        bounds.extend(frame.col(3) + half);
    }
    return bounds;
}

/// A blend of k dual quaternions leaves the mean's hull, but stays within sqrt(k) times any ball around it.
/// Scale is blended apart from the motion, which moves each bone's point by the difference in scale.
Bounds allowForDualQuaternions(const Bounds& linear, const BakedMesh& mesh, std::span<const DualQuaternion> motions,
                               float reach) {
    float leastScale = std::numeric_limits<float>::infinity();
    float greatestScale = 0.0F;
    float furthest = 0.0F;
    for (const SlotBox& box : mesh.boxes) {
        if (!motions[box.slot].fallsBack()) {
            leastScale = std::min(leastScale, motions[box.slot].scale);
            greatestScale = std::max(greatestScale, motions[box.slot].scale);
            const Matrix3x4 size = box.frame.cwiseAbs();
            furthest = std::max(furthest, reach + length(size.col(0) + size.col(1) + size.col(2) + size.col(3)));
        }
    }
    if (greatestScale == 0.0F) {
        return linear;
    }
    const float scaleSpread = 1.002F * greatestScale - leastScale; // with the flaws that toDualQuaternion accepts
    const float radius = length(linear.max - linear.min) / 2.0F + scaleSpread * furthest;
    const Vector3 half = Vector3::Constant(radius * std::sqrt(static_cast<float>(mesh.mostInfluences)));
    const Vector3 centre = (linear.min + linear.max) / 2.0F;
    return {centre - half, centre + half};
}

} // namespace

Result<Bounds> Physique::bounds(const Deformation& deformation) const {
    const BakedModel& model = baked(*core_);
    SINEW_TRY(checkDeformation(model, deformation));
    Bounds all;
    for (std::size_t index = 0; index < attached_.size(); ++index) {
        const BakedMesh& mesh = *model.meshes[index];
        if (!attached_[index] || mesh.boxes.empty()) {
            continue;
        }
        const float reach = model.morphs.empty() ? 0.0F : morphReach(mesh, withDefaults(model, deformation).morphWeights);
        Bounds own = movedBoxes(mesh, deformation.palette, reach);
        if (!deformation.dualQuaternions.empty() && mesh.mostInfluences > 1) {
            own = allowForDualQuaternions(own, mesh, deformation.dualQuaternions, reach);
        }
        // Weights that do not sum to 1 scale a vertex about the origin.
        for (const float weightSum : {mesh.leastWeightSum, mesh.greatestWeightSum}) {
            all.extend(weightSum * own.min);
            all.extend(weightSum * own.max);
        }
    }
    if (all.empty()) {
        return all;
    }
    const Vector3 rounding = Vector3::Constant(1e-5F * all.min.cwiseAbs().cwiseMax(all.max.cwiseAbs()).maxCoeff());
    return Bounds{all.min - rounding, all.max + rounding};
}

} // namespace sinew
