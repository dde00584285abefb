#include <sinew/core/shapes.hpp>

#include <core/math/ordered_math.hpp>

#include <algorithm>

namespace sinew {

Box::Box(const Vector3& size) noexcept {
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        for (int axis = 0; axis < 3; ++axis) {
            corners[corner][axis] = (((corner >> axis) & 1U) != 0 ? 0.5F : -0.5F) * size[axis];
        }
    }
}

MeshData makeBox(const Box& box) {
    // Seen from outside: bottom left, bottom right, top right, top left.
    static constexpr std::array<std::array<std::uint8_t, 4>, 6> faces{
        {{5, 1, 3, 7}, {0, 4, 6, 2}, {6, 7, 3, 2}, {0, 1, 5, 4}, {4, 5, 7, 6}, {1, 0, 2, 3}}};
    SubmeshData part{.materialThread = 0};
    part.uvSets.resize(1);
    for (std::uint32_t face = 0; face < faces.size(); ++face) {
        const auto at = [&](int corner) { return box.corners[faces[face][corner]]; };
        // The diagonals give the mean normal of a face that is no longer flat.
        Vector3 normal = detail::stableUnitOrZero((at(2) - at(0)).cross(at(3) - at(1)));
        if (detail::isZero(normal)) {
            normal = (face % 2 == 0 ? 1.0F : -1.0F) * Vector3::Unit(face / 2);
        }
        for (int corner = 0; corner < 4; ++corner) {
            part.positions.push_back(at(corner));
            part.normals.push_back(normal);
            part.uvSets[0].emplace_back(corner == 1 || corner == 2 ? 1.0F : 0.0F, corner < 2 ? 1.0F : 0.0F);
        }
        const std::uint32_t first = 4 * face;
        part.indices.insert(part.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
    }
    return {.name = "box", .submeshes = {std::move(part)}};
}

MeshData makePlane(const PlaneOptions& options) {
    const std::uint32_t columns = std::clamp<std::uint32_t>(options.columns, 1, 1024);
    const std::uint32_t rows = std::clamp<std::uint32_t>(options.rows, 1, 1024);
    SubmeshData part{.materialThread = 0};
    part.uvSets.resize(1);
    for (std::uint32_t row = 0; row <= rows; ++row) {
        for (std::uint32_t column = 0; column <= columns; ++column) {
            const float u = static_cast<float>(column) / static_cast<float>(columns);
            const float v = static_cast<float>(row) / static_cast<float>(rows);
            part.positions.emplace_back((u - 0.5F) * options.size.x(), 0.0F, (v - 0.5F) * options.size.y());
            part.normals.emplace_back(0.0F, 1.0F, 0.0F);
            part.uvSets[0].emplace_back(u * options.uvRepeats.x(), v * options.uvRepeats.y());
            if (row < rows && column < columns) {
                const std::uint32_t top = row * (columns + 1) + column;
                const std::uint32_t bottom = top + columns + 1;
                part.indices.insert(part.indices.end(), {bottom, bottom + 1, top + 1, bottom, top + 1, top});
            }
        }
    }
    return {.name = "plane", .submeshes = {std::move(part)}};
}

} // namespace sinew
