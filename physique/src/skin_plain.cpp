#include "skin_kernels.hpp"

namespace sinew::detail::plain {
namespace {

/// By the inverse transpose, scaled so that it stays finite where the matrix flattens space.
Vector3 stretchNormal(const Matrix3x4& matrix, const Vector3& normal) {
    const Vector3 x = matrix.col(0);
    const Vector3 y = matrix.col(1);
    const Vector3 z = matrix.col(2);
    const Vector3 turned = normal.x() * y.cross(z) + normal.y() * z.cross(x) + normal.z() * x.cross(y);
    return x.dot(y.cross(z)) < 0.0F ? Vector3{-turned} : turned;
}

void write(const VertexStream& stream, std::size_t vertex, const Vector3& value) {
    if (stream.data != nullptr) {
        std::memcpy(elementOf(stream, vertex), value.data(), sizeof(value));
    }
}

void skinRange(const SkinJob& job, const SkinRange& range) {
    const SubmeshLayout& submesh = *range.submesh;
    const std::uint32_t* slots = submesh.slots.data();
    const Lanes* weights = submesh.weights.data();
    for (std::size_t block = 0, vertex = 0; vertex < range.vertexCount; ++block) {
        const std::size_t bones = submesh.boneCounts[block];
        const std::span<const VertexBlock> vertices = submesh.blocks.subspan(block, 1);
        for (std::size_t lane = 0; vertex < verticesInBlocks(block + 1, submesh.source.size()); ++lane, ++vertex) {
            Matrix3x4 matrix = bones == rigidBlock ? job.deformation.palette[slots[0]] : Matrix3x4::Zero();
            for (std::size_t bone = 0; bone < bones; ++bone) {
                matrix += weights[bone][lane] * job.deformation.palette[slots[bone]];
            }
            Vector3 normal = readVector(vertices, lane, 3);
            normal = job.deformation.stretched ? stretchNormal(matrix, normal) : transformVector(matrix, normal);
            write(job.targets.positions, range.firstVertex + vertex,
                  transformPoint(matrix, readVector(vertices, lane)));
            write(job.targets.normals, range.firstVertex + vertex,
                  job.targets.unitNormals ? normal.normalized() : normal);
        }
        slots += std::max<std::size_t>(bones, 1);
        weights += bones;
    }
}

} // namespace

void skinRanges(const SkinJob& job, std::span<const SkinRange> ranges) {
    for (const SkinRange& range : ranges) {
        skinRange(job, range);
    }
}

} // namespace sinew::detail::plain
