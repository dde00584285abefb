#pragma once

#include <sinew/core/core_model.hpp>

#include <span>

namespace sinew {

/// One attribute in the caller's vertex buffer, at any alignment. Bytes between its elements are left alone.
struct VertexStream {
    void* data = nullptr;   ///< The first vertex's attribute; null to skip the attribute.
    std::size_t stride = 0; ///< Bytes from one vertex to the next; at least the attribute's size.
    std::size_t count = 0;  ///< How many vertices there is room for.
};

/// Where skinned vertices go, in model space. A normal right after its position is the fastest layout.
struct SkinTargets {
    VertexStream positions; ///< Three floats.
    VertexStream normals;   ///< Three floats.
    /// False leaves normals at any length, for a shader that normalises. A normal of length 0 stays 0.
    bool unitNormals = true;
};

/// Whether each stream that is in use can take that many vertices.
Result<void> checkTargets(const SkinTargets& targets, std::size_t vertices);

/// What a mesh is deformed by.
struct Deformation {
    std::span<const Matrix3x4> palette;
    /// Set this if you gave bones a non-uniform scale yourself, so that normals stay perpendicular to the surface.
    /// Such scale in the model's own rest pose, skins and clips is known already.
    bool stretched = false;
};

/// Skins one submesh of `core` at full detail. Does not allocate. Fails, writing nothing, if the palette or a
/// stream is too small.
Result<void> skin(const CoreModel& core, const CoreSubmesh& submesh, const Deformation& deformation,
                  const SkinTargets& targets);

} // namespace sinew
