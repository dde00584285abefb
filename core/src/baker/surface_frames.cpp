#include "baker/surface_frames.hpp"

namespace sinew::detail {

std::vector<Vector3> smoothNormals(const SubmeshData& data) {
    std::vector<Eigen::Vector3d> sums(data.positions.size(), Eigen::Vector3d::Zero());
    for (std::size_t at = 0; at < data.indices.size(); at += 3) {
        const auto corner = [&](std::size_t index) -> Eigen::Vector3d {
            return data.positions[data.indices[at + index]].cast<double>();
        };
        const Eigen::Vector3d areaNormal = (corner(1) - corner(0)).cross(corner(2) - corner(0));
        for (std::size_t index = 0; index < 3; ++index) {
            sums[data.indices[at + index]] += areaNormal;
        }
    }
    std::vector<Vector3> normals;
    normals.reserve(sums.size());
    for (const Eigen::Vector3d& sum : sums) {
        normals.emplace_back(sum.normalized().cast<float>());
    }
    return normals;
}

std::vector<Vector4> makeTangents(const SubmeshData& data, std::span<const Vector3> normals, std::size_t uvSet) {
    using Eigen::Vector3d;
    const auto normalAt = [&](std::size_t vertex) -> Vector3d { return normals[vertex].cast<double>().normalized(); };
    std::vector<Vector3d> sums(normals.size(), Vector3d::Zero());
    std::vector<double> handedness(normals.size());
    for (std::size_t at = 0; at < data.indices.size() && uvSet < data.uvSets.size(); at += 3) {
        const std::span<const std::uint32_t> corners = std::span{data.indices}.subspan(at, 3);
        const auto edge = [&](const auto& values, std::size_t corner) {
            return (values[corners[corner]] - values[corners[0]]).template cast<double>().eval();
        };
        const auto uv1 = edge(data.uvSets[uvSet], 1);
        const auto uv2 = edge(data.uvSets[uvSet], 2);
        const double area = uv1.x() * uv2.y() - uv2.x() * uv1.y();
        // Relative to the triangle's size in the texture, or a dense mesh would lose all its triangles here.
        if (std::abs(area) <= 1e-6 * uv1.norm() * uv2.norm()) {
            continue;
        }
        const Vector3d alongU = (edge(data.positions, 1) * uv2.y() - edge(data.positions, 2) * uv1.y()) / area;
        const Vector3d alongV = (edge(data.positions, 2) * uv1.x() - edge(data.positions, 1) * uv2.x()) / area;
        for (const std::uint32_t vertex : corners) {
            const Vector3d normal = normalAt(vertex);
            const Vector3d tangent = (alongU - alongU.dot(normal) * normal).normalized();
            sums[vertex] += tangent;
            handedness[vertex] -= normal.cross(tangent).dot(alongV.normalized());
        }
    }
    std::vector<Vector4> tangents(normals.size());
    for (std::size_t vertex = 0; vertex < normals.size(); ++vertex) {
        const Vector3d normal = normalAt(vertex);
        const Vector3d arbitrary = normal.isZero() ? Vector3d::UnitX() : normal.unitOrthogonal();
        tangents[vertex].head<3>() = (sums[vertex].norm() > 1e-6 ? sums[vertex].normalized() : arbitrary).cast<float>();
        tangents[vertex].w() = handedness[vertex] < 0.0 ? -1.0F : 1.0F;
    }
    return tangents;
}

} // namespace sinew::detail
