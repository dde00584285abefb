#pragma once

#include "math.hpp"

#include <sinew/core/mesh_data.hpp>

#include <array>
#include <span>

namespace demo {

using Triangle = std::array<Vector3, 3>;

/// Appends those of a static mesh that face upwards.
void findFloors(const sinew::MeshData& mesh, std::vector<Triangle>& floors);

/// The height of the ground, on a grid round the origin.
class HeightMap {
public:
    /// Where floors overlap, it takes the one nearest to y = 0. Where there is none, the height is 0.
    HeightMap(std::span<const Triangle> floors, float halfSide);

    /// At an x and a z. Beyond the grid, its edge goes on.
    [[nodiscard]] Vector3 pointAt(const Vector2& position) const;
    /// The rise for each metre along x and z.
    [[nodiscard]] Vector2 slopeAt(const Vector2& position) const;

private:
    static constexpr int side = 512;

    void cover(const Triangle& floor);
    [[nodiscard]] Vector2 toGrid(const Vector2& position) const {
        return (position.array() + halfSide_) * ((side - 1) / (2.0F * halfSide_));
    }

    float halfSide_;
    std::vector<float> heights_;
};

} // namespace demo
