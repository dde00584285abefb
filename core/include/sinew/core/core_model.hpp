#pragma once

#include <sinew/core/core_animation.hpp>
#include <sinew/core/core_material.hpp>
#include <sinew/core/core_mesh.hpp>
#include <sinew/core/core_skeleton.hpp>
#include <sinew/core/ids.hpp>
#include <sinew/core/model_data.hpp>

#include <memory>
#include <optional>

namespace sinew {

/// One matrix of a palette: the bone's model-space transform times the inverse bind.
struct PaletteSlot {
    std::optional<BoneId> bone; ///< None for the identity, which vertices that follow no bone use.
    Matrix3x4 inverseBind = Matrix3x4::Identity();
};

/// One level of detail of a whole model.
struct LodLevel {
    float level = 1.0F;        ///< What to pass to setLodLevel(): from 1, full detail, down to 0.
    float error = 0.0F;        ///< How far the surface then strays from the full one, in model units.
    std::size_t triangles = 0; ///< Of all the meshes, attached or not.
};

/// Everything that the instances of one character share. Made by bake(); it never changes, so any thread may read
/// it. An accessor aborts, with a message, for an unknown id. Each find gives the first part of that name.
class SINEW_API CoreModel {
public:
    CoreModel(const CoreModel&) = delete;
    CoreModel& operator=(const CoreModel&) = delete;

    [[nodiscard]] const CoreSkeleton& skeleton() const noexcept;
    [[nodiscard]] UpAxis upAxis() const noexcept;
    /// The model-space box around all the meshes in the rest pose, or around the bones if there is no vertex.
    [[nodiscard]] Bounds restBounds() const noexcept;

    [[nodiscard]] std::size_t animationCount() const noexcept;
    [[nodiscard]] const CoreAnimation& animation(AnimationId id) const noexcept;
    [[nodiscard]] Result<AnimationId> findAnimation(std::string_view name) const;

    [[nodiscard]] std::size_t maskCount() const noexcept;
    [[nodiscard]] std::string_view maskName(MaskId id) const noexcept;
    [[nodiscard]] Result<MaskId> findMask(std::string_view name) const;
    /// From 0 to 1: what a layer's weight is multiplied by at that bone.
    [[nodiscard]] float maskWeight(MaskId id, BoneId bone) const noexcept;

    [[nodiscard]] std::size_t meshCount() const noexcept;
    [[nodiscard]] const CoreMesh& mesh(MeshId id) const noexcept;
    [[nodiscard]] Result<MeshId> findMesh(std::string_view name) const;

    /// The few levels that are worth choosing among by error, from 1 down to 0. Empty if no submesh has recorded
    /// errors. Levels without errors, such as a progressive mesh's, count in the triangles only.
    [[nodiscard]] std::span<const LodLevel> lodLevels() const noexcept;
    /// The coarsest of lodLevels() whose error is at most `maxError`, in model units; 1 if there is none.
    [[nodiscard]] float lodLevelWithin(float maxError) const noexcept;

    [[nodiscard]] std::size_t morphCount() const noexcept;
    [[nodiscard]] std::string_view morphName(MorphId id) const noexcept;
    [[nodiscard]] Result<MorphId> findMorph(std::string_view name) const;
    /// The weights that a new instance starts with, by MorphId.
    [[nodiscard]] std::span<const float> defaultMorphWeights() const noexcept;

    [[nodiscard]] std::span<const CoreMaterial> materials() const noexcept;
    [[nodiscard]] std::span<const CoreImage> images() const noexcept;
    /// How many looks the model has; at least 1.
    [[nodiscard]] std::size_t materialSetCount() const noexcept;
    [[nodiscard]] std::string_view materialSetName(MaterialSetId id) const noexcept;
    [[nodiscard]] Result<MaterialSetId> findMaterialSet(std::string_view name) const;
    /// What a submesh's thread means in that set, as an index into materials(); none if the pair has no material.
    [[nodiscard]] std::optional<MaterialId> material(std::int32_t thread, MaterialSetId set = {}) const noexcept;

    /// Matrices in one palette. The first skin's joints come first, in order, so for Cal3D models a slot is a
    /// BoneId. Then come the further skins' joints and the bones of rigid meshes, without repeats.
    [[nodiscard]] std::size_t paletteSize() const noexcept;
    [[nodiscard]] PaletteSlot paletteSlot(std::size_t slot) const noexcept;

    /// The name of the file's scene; often empty.
    [[nodiscard]] std::string_view name() const noexcept;
    /// The credit that the model's licence may ask for; often empty.
    [[nodiscard]] std::string_view copyright() const noexcept;
    /// What an artist or a tool attached to the model or to one part: JSON text, or empty.
    [[nodiscard]] std::string_view extras() const noexcept;
    [[nodiscard]] std::string_view extras(BoneId id) const noexcept;
    [[nodiscard]] std::string_view extras(MeshId id) const noexcept;
    [[nodiscard]] std::string_view extras(AnimationId id) const noexcept;
    [[nodiscard]] std::string_view extras(MaterialId id) const noexcept;

    /// Plain data again: meshes exactly, with their original vertices in their original order, and clips as they were
    /// baked. Smooth normals and tangents that the baker made come too, but a submesh that is flat-shaded or was split
    /// at a seam has `flatShaded` or `tangentUvSet` in their place. These tell the next bake, or generateTangents(),
    /// what to make again.
    [[nodiscard]] Result<ModelData> tryToData() const;
    /// The model as plain data, like tryToData(). Where the heap runs out it throws std::bad_alloc, as a vector does.
    [[nodiscard]] ModelData toData() const;

protected:
    CoreModel() = default;
    ~CoreModel() = default;
};

} // namespace sinew
