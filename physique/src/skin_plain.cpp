#include "skin_kernels.hpp"

namespace sinew::detail::plain {
namespace {

/// By the inverse transpose, scaled so that it stays finite where the matrix flattens space.
Vector3 stretchNormal(const Matrix3x4& matrix, const Vector3& normal) {
    const Vector3 x = matrix.col(0);
    const Vector3 y = matrix.col(1);
    const Vector3 z = matrix.col(2);
    const Vector3 turned = normal.x() * y.cross(z) + normal.y() * z.cross(x) + normal.z() * x.cross(y);
    return isMirror(matrix) ? Vector3{-turned} : turned;
}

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

Matrix3x4 skinningMatrix(const Deformation& deformation, const Influences& bones) {
    if (deformation.dualQuaternions.empty() || bones.count == rigidBlock) {
        return blendMatrices(deformation.palette, bones);
    }
    Quaternion real{0.0F, 0.0F, 0.0F, 0.0F};
    Quaternion dual = real;
    float scale = 0.0F;
    float weightSum = 0.0F;
    for (std::size_t bone = 0; bone < bones.count; ++bone) {
        const DualQuaternion& motion = deformation.dualQuaternions[bones.slots[bone]];
        const float weight = bones.weights[bone][bones.lane];
        if (motion.fallsBack() && weight > 0.0F) {
            return blendMatrices(deformation.palette, bones);
        }
        const float sided = real.dot(motion.real) < 0.0F ? -weight : weight;
        real.coeffs() += sided * motion.real.coeffs();
        dual.coeffs() += sided * motion.dual.coeffs();
        scale += weight * motion.scale;
        weightSum += weight;
    }
    const float squared = std::max(real.squaredNorm(), 1e-30F);
    return toMatrix(
        {2.0F * weightSum / squared * (dual * real.conjugate()).vec(), normalised(real), Vector3::Constant(scale)});
}

VertexBlock morphedBlock(const SubmeshLayout& submesh, std::size_t block, std::span<const float> weights) {
    VertexBlock vertices = submesh.blocks[block];
    for (const MorphTarget& target : submesh.morphTargets) {
        const std::size_t entry = weights[target.morph] == 0.0F ? target.end : firstMorphEntry(submesh, target, block);
        if (entry == target.end || submesh.morphBlocks[entry] != block) {
            continue;
        }
        for (std::size_t row = 0; row < vertices.size(); ++row) {
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                vertices[row][lane] += weights[target.morph] * submesh.morphOffsets[entry][row][lane];
            }
        }
    }
    return vertices;
}

template <typename Value>
void write(const VertexStream& stream, std::size_t vertex, const Value& value) {
    if (stream.data != nullptr) {
        std::memcpy(elementOf(stream, vertex), value.data(), sizeof(value));
    }
}

void skinRange(const SkinJob& job, const SkinRange& range) {
    const SubmeshLayout& submesh = *range.submesh;
    const SkinTargets& targets = job.targets;
    const auto finish = [&](const Vector3& direction) {
        return targets.unitNormals ? direction.normalized() : direction;
    };
    Influences bones{submesh.slots.data(), submesh.weights.data(), 0, 0};
    for (std::size_t block = 0, vertex = 0; vertex < range.vertexCount; ++block) {
        const VertexBlock morphed = morphedBlock(submesh, block, job.deformation.morphWeights);
        const std::span<const VertexBlock> vertices{&morphed, 1};
        bones.count = submesh.boneCounts[block];
        for (bones.lane = 0; vertex < verticesInBlocks(block + 1, submesh.source.size()); ++bones.lane, ++vertex) {
            const Matrix3x4 matrix = skinningMatrix(job.deformation, bones);
            const Vector3 normal = readVector(vertices, bones.lane, 3);
            write(targets.positions, range.firstVertex + vertex,
                  transformPoint(matrix, readVector(vertices, bones.lane)));
            write(targets.normals, range.firstVertex + vertex,
                  finish(job.deformation.stretched ? stretchNormal(matrix, normal) : transformVector(matrix, normal)));
            if (targets.tangents.data != nullptr) {
                const Vector3 tangent =
                    finish(transformVector(matrix, readVector(submesh.tangents.subspan(block), bones.lane)));
                const float side = submesh.tangents[block][3][bones.lane];
                write(targets.tangents, range.firstVertex + vertex,
                      Vector4{tangent.x(), tangent.y(), tangent.z(), isMirror(matrix) ? -side : side});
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
