#pragma once

#include <sinew/core/mesh_data.hpp>

#include <array>

namespace sinew {

/// Six faces between eight corners, which may be anywhere. Bits 0, 1 and 2 of a corner's index are set for the high
/// side of x, y and z.
struct SINEW_API Box {
    /// Centred on the origin.
    explicit Box(const Vector3& size = Vector3::Ones()) noexcept;

    std::array<Vector3, 8> corners;
};

struct PlaneOptions {
    Vector2 size = Vector2::Ones(); ///< Along x and z.
    /// Cells along x and z, each kept from 1 to 1,024. Lighting by the vertex needs many.
    std::uint32_t columns = 1;
    std::uint32_t rows = 1;
    Vector2 uvRepeats = Vector2::Ones(); ///< How often the texture repeats along x and z.
};

/// One submesh with normals, one UV set and material thread 0. Each face has four vertices of its own, a flat normal
/// and the whole texture. They face +x, -x, +y, -y, +z, -z.
[[nodiscard]] SINEW_API MeshData makeBox(const Box& box);

/// One submesh with normals, one UV set and material thread 0. It is centred on the origin and faces +y, with the top
/// of the texture towards -z.
[[nodiscard]] SINEW_API MeshData makePlane(const PlaneOptions& options = {});

} // namespace sinew
