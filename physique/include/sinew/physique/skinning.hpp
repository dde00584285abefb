#pragma once

#include <sinew/core/core_model.hpp>
#include <sinew/physique/destination.hpp>
#include <sinew/physique/dual_quaternion.hpp>

#include <span>

namespace sinew {

/// One attribute in the caller's vertex buffer, at any alignment. Bytes between its elements are left alone.
struct VertexStream {
    void* data = nullptr;   ///< The first vertex's attribute; null to skip the attribute.
    std::size_t stride = 0; ///< Bytes from one vertex to the next; from the attribute's size to 16 MiB.
    std::size_t count = 0;  ///< How many vertices there is room for.
};

/// How normals and tangents are stored. The packed formats are signed normalised integers, rounded to the nearest, in
/// the CPU's byte order. They hold x, y, z and w, where w is 0 for a normal and the handedness for a tangent.
enum class DirectionFormat : std::uint8_t {
    Float,   ///< Three floats for a normal, and four for a tangent.
    Snorm16, ///< Four 16-bit integers, in which 32,767 stands for 1: 8 bytes.
    Snorm10, ///< 10:10:10:2, in a 32-bit word with x in its lowest bits. 511 stands for 1, except in w, where 1 does.
};

/// Where skinned vertices go, in model space. The fastest layout has a position, its normal and its tangent in that
/// order, with nothing between them.
struct SkinTargets {
    VertexStream positions; ///< Three floats.
    VertexStream normals;   ///< Three floats, unless `directionFormat` packs them.
    /// Four floats, unless `directionFormat` packs them. As in glTF, cross(normal, xyz) * w points towards lower v.
    /// The mesh must have tangents, of its own or from BakeOptions::tangentUvSet.
    VertexStream tangents;
    /// False leaves normals and tangents at any length, for a shader that normalises. Packed ones are always
    /// normalised. A normal of length 0 stays 0.
    bool unitNormals = true;
    Destination destination = Destination::Cached; ///< A Crowd streams large output unasked.
    DirectionFormat directionFormat = DirectionFormat::Float;
};

enum class SkinningMethod : std::uint8_t {
    Linear,         ///< Blends the bones' matrices. The fastest; a twisted limb gets thin.
    DualQuaternion, ///< Keeps the volume of twisted limbs, for more work at each joint.
};

/// What a mesh is deformed by.
struct Deformation {
    /// CoreModel::paletteSize() skinning matrices. None of these spans is owned.
    std::span<const Matrix3x4> palette;
    /// By MorphId; empty for the model's default weights. A target at weight 0 costs nothing.
    std::span<const float> morphWeights;
    /// The palette after toDualQuaternions(), to skin with those; empty for linear skinning.
    std::span<const DualQuaternion> dualQuaternions;
    /// Set this if you gave bones a non-uniform scale yourself, so that normals stay perpendicular to the surface
    /// and dual quaternions allow for it. Such scale in the model's own rest pose, skins and clips is known already.
    bool stretched = false;
};

/// Skins one submesh of `core` at full detail. Does not allocate. Fails, writing nothing, if a span or a
/// stream is too small, or if it has no tangents to give.
SINEW_API Result<void> skin(const CoreModel& core, const CoreSubmesh& submesh, const Deformation& deformation,
                            const SkinTargets& targets);

/// Whether the palette turns a submesh inside out: it mirrors most of the submesh's weight and the rest pose does not,
/// or the other way round. The fronts of its triangles are then their clockwise sides. Normals and tangents need no
/// correction. Does not allocate, and looks at no vertex unless only some of the mesh's bones are mirrored.
/// Where they share a submesh with the others, only Physique::writePosedIndices() is right for every triangle.
/// Fails for an unknown submesh or a short palette.
SINEW_API Result<bool> isMirrored(const CoreModel& core, MeshId mesh, std::size_t submeshIndex,
                                  std::span<const Matrix3x4> palette);

/// False if the palette mirrors no bone otherwise than the rest pose does, so that no submesh need be asked about.
SINEW_API Result<bool> mirrorsAnyBone(const CoreModel& core, std::span<const Matrix3x4> palette);

} // namespace sinew
