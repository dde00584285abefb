#include "stages.hpp"

namespace sinew::fixed {
namespace {

WideTriple morphed(const Triple& rest, std::span<const Triple> offsets, std::span<const ActiveMorph> morphs,
                   std::size_t vertex) {
    WideTriple sum{rest[0], rest[1], rest[2]};
    for (const ActiveMorph& morph : morphs) {
        const Triple& offset = offsets[morph.firstOffset + vertex];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            sum[axis] += (morph.weight * offset[axis]) >> 16;
        }
    }
    return sum;
}

std::span<const Influence> influencesOf(const Mesh& mesh, std::size_t vertex) {
    static constexpr Influence rigid{1 << 24, 0};
    if (mesh.influenceStarts.empty()) {
        return {&rigid, 1};
    }
    return {mesh.influences.data() + mesh.influenceStarts[vertex],
            mesh.influences.data() + mesh.influenceStarts[vertex + 1]};
}

/// The cofactors are the inverse transpose times the determinant, of which only the sign matters.
WideTriple byInverseTranspose(std::array<Wide, 9> matrix, WideTriple normal) {
    rescale(matrix, 19);
    rescale(normal, 20);
    const auto at = [&](std::size_t row, std::size_t column) { return matrix[3 * (row % 3) + column % 3]; };
    WideTriple transformed{};
    Wide determinant = 0;
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            const Wide cofactor =
                at(row + 1, column + 1) * at(row + 2, column + 2) - at(row + 1, column + 2) * at(row + 2, column + 1);
            transformed[row] += cofactor * normal[column];
            determinant += row == 0 ? cofactor * at(0, column) : 0;
        }
    }
    return determinant < 0 ? WideTriple{-transformed[0], -transformed[1], -transformed[2]} : transformed;
}

} // namespace

void transformVertices(Job& job) {
    const Mesh& mesh = job.mesh;
    for (std::size_t index = 0; index < job.vertices.size(); ++index) {
        Vertex& vertex = job.vertices[index];
        vertex.litSides = 0;
        if (mesh.positions[index][0] == notFinite) [[unlikely]] {
            vertex.outside = unusable;
            continue;
        }
        const WideTriple position = morphed(mesh.positions[index], mesh.morphPositions, job.morphs, index);
        WideTriple sum{};
        for (const Influence& influence : influencesOf(mesh, index)) {
            const auto& toEye = job.bones[influence.bone].toEye;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                sum[axis] += ((dot(toEye[axis], position) + toEye[axis][3]) >> 26) * influence.weight;
            }
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            vertex.eye[axis] = static_cast<std::int32_t>(roundDown(sum[axis], 28) + job.origin[axis]);
        }
        const ClipPoint clip = toClipSpace(job, vertex.eye);
        const auto distances = planeDistances(clip);
        vertex.outside = 0;
        if ((distances[0] | distances[1] | distances[2] | distances[3] | distances[4] | distances[5]) >= 0) [[likely]] {
            vertex.screen = project(clip);
            continue;
        }
        for (std::size_t plane = 0; plane < distances.size(); ++plane) {
            vertex.outside |= static_cast<std::uint8_t>(distances[plane] < 0 ? 1U << plane : 0U);
        }
    }
}

Triple normalOf(const Job& job, std::uint32_t vertex) {
    const Mesh& mesh = job.mesh;
    const Triple& rest = mesh.normals[vertex];
    WideTriple normal{rest[0], rest[1], rest[2]};
    if (!mesh.morphNormals.empty() && !job.morphs.empty()) {
        normal = morphed(rest, mesh.morphNormals, job.morphs, vertex);
        rescale(normal, 21);
    }
    if (job.nonUniformScale) {
        std::array<Wide, 9> matrix{};
        for (const Influence& influence : influencesOf(mesh, vertex)) {
            for (std::size_t entry = 0; entry < matrix.size(); ++entry) {
                matrix[entry] += Wide{influence.weight} * job.bones[influence.bone].normalMatrix[entry / 3][entry % 3];
            }
        }
        return unit(byInverseTranspose(matrix, normal));
    }
    WideTriple sum{};
    for (const Influence& influence : influencesOf(mesh, vertex)) {
        const auto& normalMatrix = job.bones[influence.bone].normalMatrix;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            sum[axis] += (dot(normalMatrix[axis], normal) >> 16) * influence.weight;
        }
    }
    return unit(sum);
}

} // namespace sinew::fixed
