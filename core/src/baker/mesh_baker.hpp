#pragma once

#include "baked/mesh.hpp"

namespace sinew::detail {

/// How one mesh's vertices reach the palette.
struct MeshBinding {
    std::span<const std::uint32_t> skinSlots; // by joint
    std::uint32_t rigidSlot = 0;              // for vertices without influences
    std::span<const Matrix3x4> inverseBinds;  // by slot
};

/// Whether some vertex has no influence with any weight.
bool hasRigidVertices(const MeshData& mesh);

/// The bytes that viewMesh() reads.
std::vector<std::byte> bakeMesh(const MeshData& mesh, const MeshBinding& binding,
                                std::optional<std::uint32_t> tangentUvSet);

} // namespace sinew::detail
