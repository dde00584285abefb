#pragma once

#include <sinew/core/core_model.hpp>
#include <sinew/physique/destination.hpp>
#include <sinew/physique/dual_quaternion.hpp>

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
    /// Four floats. As in glTF, cross(normal, xyz) * w points towards lower v. See BakeOptions::tangentUvSet.
    VertexStream tangents;
    /// False leaves normals and tangents at any length, for a shader that normalises. A normal of length 0 stays 0.
    bool unitNormals = true;
    Destination destination = Destination::Cached; ///< A Crowd streams large output unasked.
};

enum class SkinningMethod : std::uint8_t {
    Linear,
    DualQuaternion, ///< Keeps the volume of twisted limbs, for more work at each joint.
};

/// What a mesh is deformed by.
struct Deformation {
    std::span<const Matrix3x4> palette;
    /// By MorphId; empty for the model's default weights. A target at weight 0 costs nothing.
    std::span<const float> morphWeights;
    /// The palette after toDualQuaternions(), to skin with those; empty for linear skinning.
    std::span<const DualQuaternion> dualQuaternions;
    /// Set this if you gave bones a non-uniform scale yourself, so that normals stay perpendicular to the surface.
    /// Such scale in the model's own rest pose, skins and clips is known already.
    bool stretched = false;
};

/// Skins one submesh of `core` at full detail. Does not allocate. Fails, writing nothing, if a span or a
/// stream is too small, or if it has no tangents to give.
SINEW_API Result<void> skin(const CoreModel& core, const CoreSubmesh& submesh, const Deformation& deformation,
                            const SkinTargets& targets);

} // namespace sinew
