#pragma once

#include "palette/dual_quaternion_blend.hpp"

#include <core/baked/model.hpp>
#include <sinew/physique/skinning.hpp>

#include <algorithm>
#include <cmath>

// A linearly skinned vertex is a weighted mean of where each of its bones would take it, and each of those points
// is in that bone's box. So the moved boxes hold the whole mesh, without touching a vertex.

namespace sinew::detail {

/// As a share of the numbers involved.
inline constexpr float boundsRounding = 1e-5F;

struct BoundsJob {
    const BakedModel& model;
    const Deformation& deformation; // checked
    std::size_t firstMesh;
    std::span<const bool> wanted; // for each mesh from that one on
};

/// No vertex of the mesh is morphed further than this.
inline float morphReach(const BoundsJob& job, const BakedMesh& mesh) {
    if (job.model.morphs.empty()) {
        return 0.0F;
    }
    const std::span<const float> given = job.deformation.morphWeights;
    const float* weights = given.empty() ? job.model.morphWeights.data() : given.data();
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

/// The most that two bones which share a vertex differ by.
struct BoneDivergence {
    float squaredDistance = 0.0F; // between the places they would take it to
    float cosine = 1.0F;          // between their quaternions
};

/// The kernel for bones of one scale overlooks small deviations, which moves the points by up to this.
inline float exactScaleShift(const MeshPairs& pairs, float maxExactScale, float reach) {
    return 5.0F * exactScaleTolerance * maxExactScale * (reach + pairs.radius);
}

/// If its bones take a vertex to the points y with the rotations q, whose weighted means are Y and Q, dual quaternions
/// take it to Y + mean((y - Y)(q - Q)) / Q. By Cauchy and Schwarz that is no further from Y, where linear skinning
/// puts it, than the points' standard deviation times sqrt(1 / |Q|^2 - 1). Weight that passes to linear blending
/// only brings it nearer. The mesh blends bones, and `squaredDiagonal` is that of its linear bounds.
inline float dualQuaternionMargin(const BakedMesh& mesh, BoneDivergence most, float squaredDiagonal, float shift) {
    // Equal weights are the worst case. This much of their products is between different bones.
    const float mixed = 1.0F - 1.0F / static_cast<float>(mesh.maxInfluences);
    const float deviation = shift + std::sqrt(std::min(0.25F * squaredDiagonal, most.squaredDistance * (0.5F * mixed)));
    // Three bones that are rotated 120 degrees apart have no signs on which every pair agrees.
    const float cosine = mesh.maxInfluences == 2 || most.cosine > 0.501F ? most.cosine - boundsRounding : 0.0F;
    const float lost = mixed * std::max(1.0F - cosine, 0.0F); // 1 - |Q|^2
    return shift + deviation * std::sqrt(lost / (1.0F - lost));
}

/// For a mesh whose pairs are not listed.
inline constexpr BoneDivergence unknownDivergence{std::numeric_limits<float>::infinity(), 0.0F};

/// Goes to the best kernel for this CPU. It is not for dual quaternions under a shared scale.
Bounds runBoundsKernel(const BoundsJob& job);

/// The same in plain C++, for any job.
namespace plain {
Bounds findBounds(const BoundsJob& job);
} // namespace plain

} // namespace sinew::detail
