#include "palette/dual_quaternion_blend.hpp"
#include "skin/direction_formats.hpp"
#include "skin/skin_kernels.hpp"

#include <core/math/cofactors.hpp>
#include <core/math/ordered_math.hpp>

namespace sinew::detail::plain {
namespace {

/// One vertex's bones, among those of its block.
struct Influences {
    const std::uint32_t* slots;
    const Lanes* weights;
    std::size_t count;
    std::size_t lane;
};

Matrix3x4 blendMatrices(std::span<const Matrix3x4> palette, const Influences& bones) {
    Matrix3x4 matrix = bones.count == rigidBlock ? palette[bones.slots[0]] : Matrix3x4::Zero();
    for (std::size_t bone = 0; bone < bones.count; ++bone) {
        matrix += bones.weights[bone][bones.lane] * palette[bones.slots[bone]];
    }
    return matrix;
}

/// Under any scale, as palette/dual_quaternion_blend.hpp explains.
template <typename Palette>
Matrix3x4 blendDualQuaternions(Palette& palette, const Influences& bones) {
    float weightSum = 0.0F;
    float size = 0.0F;
    float squaredSize = 0.0F;
    float thickness = 0.0F;
    for (std::size_t bone = 0; bone < bones.count; ++bone) {
        const float weight = bones.weights[bone][bones.lane];
        const DualQuaternion& motion = palette.motion(bones.slots[bone]);
        weightSum += weight;
        size += weight * motion.size;
        squaredSize += weight * motion.size * motion.size;
        thickness += weight * motion.thickness;
    }
    const float gain = thinRatio * size / std::max(squaredSize * weightSum, 1e-30F);
    Matrix3x4 matrix = Matrix3x4::Zero();
    Quaternion rotation{0.0F, 0.0F, 0.0F, 0.0F};
    std::array<Quaternion, 4> columns{rotation, rotation, rotation, rotation};
    float rotatedWeight = 0.0F;
    for (std::size_t bone = 0; bone < bones.count; ++bone) {
        const DualQuaternion& motion = palette.motion(bones.slots[bone]);
        const Matrix3x4& own = palette.matrix(bones.slots[bone]);
        const float weight = bones.weights[bone][bones.lane];
        const float least = std::min(std::copysign(weightSum, thickness) * motion.thickness, std::abs(thickness));
        const float rotated = weight * std::clamp(gain * least, 0.0F, 1.0F);
        const float signedWeight = rotation.dot(motion.real) < 0.0F ? -rotated : rotated;
        rotation.coeffs() += signedWeight * motion.real.coeffs();
        for (int column = 0; column < 4; ++column) {
            const Quaternion point{0.0F, own(0, column), own(1, column), own(2, column)};
            columns[column].coeffs() += signedWeight * (point * motion.real).coeffs();
        }
        matrix += (weight - rotated) * own;
        rotatedWeight += rotated;
    }
    for (int column = 0; column < 4; ++column) {
        matrix.col(column) +=
            rotatedWeight / std::max(rotation.squaredNorm(), 1e-30F) * (columns[column] * rotation.conjugate()).vec();
    }
    return matrix;
}

Matrix3x4 skinningMatrix(const SkinJob& job, const Influences& bones) {
    if (job.deformation.dualQuaternions.empty() || bones.count == rigidBlock) {
        return blendMatrices(job.deformation.palette, bones);
    }
    if (job.unscaled != nullptr) {
        return compose(job.unscaled->sharedScale(), blendDualQuaternions(*job.unscaled, bones));
    }
    const ConvertedPalette palette{job.deformation.palette.data(), job.deformation.dualQuaternions.data()};
    return blendDualQuaternions(palette, bones);
}

/// Adds one block's `offsets`, which lie beside the submesh's morphBlocks, to its first rows.
template <typename Block, typename Offsets>
Block morphedBlock(Block vertices, std::span<const Offsets> offsets, const SubmeshLayout& submesh, std::size_t block,
                   std::span<const float> weights) {
    for (const MorphTarget& target : submesh.morphTargets) {
        const std::size_t entry = weights[target.morph] == 0.0F ? target.end : firstMorphEntry(submesh, target, block);
        if (entry == target.end || submesh.morphBlocks[entry] != block || offsets.empty()) {
            continue;
        }
        for (std::size_t row = 0; row < offsets[entry].size(); ++row) {
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                vertices[row][lane] += weights[target.morph] * offsets[entry][row][lane];
            }
        }
    }
    return vertices;
}

/// Moves a morphed tangent back into the surface, along the line halfway between the old normal and the new.
Vector3 rotateTangent(const Vector3& tangent, const Vector3& normal, const Vector3& restTangent,
                      const Vector3& restNormal) {
    const Vector3 halfway = normal + restNormal * std::sqrt(orderedDot(normal, normal) /
                                                            std::max(orderedDot(restNormal, restNormal), 1e-30F));
    const float excess = orderedDot(normal, tangent) - orderedDot(restNormal, restTangent);
    return tangent - halfway * (excess / std::max(orderedDot(normal, halfway), minAlignment));
}

void skinRange(const SkinJob& job, const SkinRange& range) {
    const SubmeshLayout& submesh = *range.submesh;
    const SkinTargets& targets = job.targets;
    const auto finish = [&](const Vector3& direction) {
        return wantsUnitDirections(targets) ? direction.normalized() : direction;
    };
    Influences bones{submesh.slots.data(), submesh.weights.data(), 0, 0};
    for (std::size_t block = 0, vertex = 0; vertex < range.vertexCount; ++block) {
        const std::span<const float> weights = job.deformation.morphWeights;
        const VertexBlock morphed = morphedBlock(submesh.blocks[block], submesh.morphOffsets, submesh, block, weights);
        const TangentBlock tangents =
            targets.tangents.data != nullptr
                ? morphedBlock(submesh.tangents[block], submesh.morphTangents, submesh, block, weights)
                : TangentBlock{};
        const std::span<const VertexBlock> vertices{&morphed, 1};
        bones.count = submesh.boneCounts[block];
        for (bones.lane = 0; vertex < verticesInBlocks(block + 1, submesh.source.size()); ++bones.lane, ++vertex) {
            const Matrix3x4 matrix = skinningMatrix(job, bones);
            const Vector3 normal = readVector(vertices, bones.lane, 3);
            const std::size_t place = range.firstVertex + vertex;
            if (targets.positions.data != nullptr) {
                const Vector3 position = transformPoint(matrix, readVector(vertices, bones.lane));
                std::memcpy(elementOf(targets.positions, place), position.data(), sizeof position);
            }
            if (targets.normals.data != nullptr) {
                const Vector3 skinned = finish(job.deformation.stretched ? transformNormal(matrix, normal)
                                                                         : transformVector(matrix, normal));
                writeNormal(targets.directionFormat, skinned.data(), elementOf(targets.normals, place));
            }
            if (targets.tangents.data != nullptr) {
                const Vector3 rotated = rotateTangent(readVector(std::span{&tangents, 1}, bones.lane), normal,
                                                      readVector(submesh.tangents.subspan(block), bones.lane),
                                                      readVector(submesh.blocks.subspan(block), bones.lane, 3));
                const Vector3 tangent = finish(transformVector(matrix, rotated));
                const float side = submesh.tangents[block][3][bones.lane];
                writeTangent(targets.directionFormat, tangent.data(), isMirror(matrix) ? -side : side,
                             elementOf(targets.tangents, place));
            }
        }
        bones.slots += std::max<std::size_t>(bones.count, 1);
        bones.weights += bones.count;
    }
}

} // namespace

void skinRanges(const SkinJob& job, std::span<const SkinRange> ranges) {
    for (const SkinRange& range : ranges) {
        skinRange(job, range);
    }
}

} // namespace sinew::detail::plain
