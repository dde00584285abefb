#pragma once

#include "base/byte_budget.hpp"

#include <core/baked/mesh.hpp>

#include <core/data/rest_mirrors.hpp>

namespace sinew::detail {

/// How one mesh's vertices reach the palette.
struct MeshBinding {
    std::span<const std::uint32_t> skinSlots; // by joint
    std::uint32_t rigidSlot = 0;              // for vertices without influences
    std::span<const Matrix3x4> inverseBinds;  // by slot
    const RestMirrors* mirrors = nullptr;
};

/// Whether some vertex has no influence with any weight.
bool hasRigidVertices(const MeshData& mesh);

/// What viewMesh() reads.
struct MeshBytes {
    std::vector<std::byte> mesh;
    std::vector<std::byte> annex;
};

/// Stops early if the bytes would be more than the budget has left.
Result<MeshBytes> bakeMesh(const MeshData& mesh, const MeshBinding& binding, std::optional<std::uint32_t> tangentUvSet,
                           ByteBudget budget);

} // namespace sinew::detail
