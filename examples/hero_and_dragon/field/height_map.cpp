#include "height_map.hpp"

namespace demo {

void findFloors(const sinew::MeshData& mesh, std::vector<Triangle>& floors) {
    for (const sinew::SubmeshData& submesh : mesh.submeshes) {
        for (std::size_t first = 0; first < submesh.indices.size(); first += 3) {
            const auto corner = [&](std::size_t index) { return submesh.positions[submesh.indices[first + index]]; };
            if ((corner(1) - corner(0)).cross(corner(2) - corner(0)).normalized().y() > 0.3F) {
                floors.push_back({corner(0), corner(1), corner(2)});
            }
        }
    }
}

HeightMap::HeightMap(std::span<const Triangle> floors, float halfSide)
    : halfSide_(halfSide), heights_(side * side, std::numeric_limits<float>::infinity()) {
    for (const Triangle& floor : floors) {
        cover(floor);
    }
    std::ranges::replace(heights_, std::numeric_limits<float>::infinity(), 0.0F);
}

void HeightMap::cover(const Triangle& floor) {
    std::array<Vector2, 3> corners;
    std::ranges::transform(floor, corners.begin(), [&](const Vector3& corner) {
        return toGrid({corner.x(), corner.z()});
    });
    Eigen::Matrix2f edges;
    edges << corners[1] - corners[0], corners[2] - corners[0];
    const Eigen::Matrix2f toBarycentric = edges.inverse();
    const Eigen::Vector2i low =
        corners[0].cwiseMin(corners[1]).cwiseMin(corners[2]).cwiseMax(0.0F).cwiseMin(float{side}).cast<int>();
    const Eigen::Vector2i high =
        corners[0].cwiseMax(corners[1]).cwiseMax(corners[2]).cwiseMax(-1.0F).cwiseMin(side - 1.0F).cast<int>();
    for (int row = low.y(); row <= high.y(); ++row) {
        for (int column = low.x(); column <= high.x(); ++column) {
            const Vector2 barycentric = toBarycentric * (Eigen::Vector2i{column, row}.cast<float>() - corners[0]);
            const float height =
                floor[0].y() + barycentric.dot(Vector2{floor[1].y() - floor[0].y(), floor[2].y() - floor[0].y()});
            float& known = heights_[row * side + column];
            if (barycentric.minCoeff() > -1e-3F && barycentric.sum() < 1.001F && std::abs(height) < std::abs(known)) {
                known = height;
            }
        }
    }
}

Vector3 HeightMap::pointAt(const Vector2& position) const {
    const Vector2 at = toGrid(position).cwiseMax(0.0F).cwiseMin(side - 1.001F);
    const Eigen::Vector2i cell = at.cast<int>();
    const Vector2 fraction = at - cell.cast<float>();
    const auto alongRow = [&](int row) {
        const float* heights = &heights_[row * side + cell.x()];
        return heights[0] + fraction.x() * (heights[1] - heights[0]);
    };
    return {position.x(), std::lerp(alongRow(cell.y()), alongRow(cell.y() + 1), fraction.y()), position.y()};
}

Vector2 HeightMap::slopeAt(const Vector2& position) const {
    return Vector2{pointAt(position + Vector2::UnitX()).y(), pointAt(position + Vector2::UnitY()).y()}.array() -
           pointAt(position).y();
}

} // namespace demo
