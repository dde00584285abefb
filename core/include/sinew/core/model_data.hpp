#pragma once

#include <sinew/core/animation_data.hpp>
#include <sinew/core/limits.hpp>
#include <sinew/core/material_data.hpp>
#include <sinew/core/math.hpp>
#include <sinew/core/mesh_data.hpp>
#include <sinew/core/result.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace sinew {

/// Which of a model's axes points up. Importers record it, and rotate nothing.
enum class UpAxis : std::uint8_t { Y, Z };

/// One bone of a skeleton.
struct BoneData {
    std::string name;         ///< May be empty or repeat.
    std::int32_t parent = -1; ///< Any other bone, earlier or later; -1 for a root.
    Transform rest;           ///< Relative to the parent.
    std::int32_t source = -1; ///< The bone's id in its file; -1 stands for its index here.
    std::string extras;       ///< JSON text that an artist or a tool attached to it, or empty.
};

/// A bone as one skin uses it.
struct JointData {
    std::uint32_t bone = 0;                        ///< Index into ModelData::bones.
    Matrix3x4 inverseBind = Matrix3x4::Identity(); ///< From the mesh's space to the bone's.
};

/// The bones that a mesh's influences refer to. Skins may share bones, each with its own inverse binds.
struct SkinData {
    std::string name;
    std::vector<JointData> joints;
    std::string extras; ///< JSON text that an artist or a tool attached to it, or empty.
};

/// How the tracks of several playing clips combine on one morph.
enum class MorphBlend : std::uint8_t {
    LikeBones, ///< By relative weight, actions before cycles; the result replaces the weight set by hand.
    Additive,  ///< Each value times its clip's weight is added to the weight set by hand.
    Clamped,   ///< Each value times its clip's weight is added to the weight set by hand, up to 1.
    Average,   ///< The weighted mean is added to the weight set by hand.
    Exclusive, ///< The weighted mean is added, but a newer action pushes the other clips out as it fades in.
};

/// One weight, which may move several submeshes.
struct MorphData {
    std::string name;
    float defaultWeight = 0.0F;
    MorphBlend blend = MorphBlend::LikeBones;
};

/// Limits a layer to part of the skeleton. makeMask() builds one from bone names.
struct MaskData {
    std::string name;
    std::vector<float> weights; ///< One for each bone, from 0 to 1. It multiplies the layer's weight there.
};

/// A character as plain, editable data, in its file's frame and units. Readers fill it, or you do;
/// bake() turns it into a CoreModel, whose ids are the indices here.
struct ModelData {
    std::string file; ///< Where it, or its skeleton, came from; for messages.
    UpAxis up = UpAxis::Y;
    std::vector<BoneData> bones;
    std::vector<SkinData> skins;
    std::vector<MorphData> morphs;
    std::vector<MeshData> meshes;
    std::vector<AnimationData> animations;
    std::vector<MaterialData> materials;
    /// If empty, there is one set, in which thread n is material n.
    std::vector<MaterialSetData> materialSets;
    std::vector<ImageData> images;
    std::vector<MaskData> masks; ///< At most 65,535.
    std::string copyright;       ///< The credit that the model's licence may ask for.
    /// What an artist or a tool attached for the game to read: one JSON value, as glTF's `extras`, or empty. Bones,
    /// skins, meshes, submeshes, clips, materials and images have their own. sinew only passes it on.
    std::string extras;
    std::string name; ///< The name of the file's scene; often empty.
};

/// Checks every count, index, link and number. The error names the file, the place and the cause.
SINEW_API Result<void> validate(const ModelData& data, const Limits& limits = {});

/// The bones' indices with every parent before its children, shallowest first. Bones in a cycle are left out.
[[nodiscard]] SINEW_API std::vector<std::uint32_t> parentsFirst(const std::vector<BoneData>& bones);

/// Each bone's rest transform in model space. The bones must be valid.
[[nodiscard]] SINEW_API std::vector<Matrix3x4> restMatrices(const std::vector<BoneData>& bones);

/// A skin over all the bones, bound in the rest pose, so that a joint's index is its bone's.
[[nodiscard]] SINEW_API SkinData restPoseSkin(const std::vector<BoneData>& bones);

} // namespace sinew
