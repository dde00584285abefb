#pragma once

#include "formats/gltf/accessor.hpp"

#include <sinew/core/model_data.hpp>

namespace sinew::io::gltf::reading {

/// What a node of the file became.
struct Node {
    std::int32_t parent = -1;
    std::int32_t bone = -1;     ///< -1 if nothing in the scene needs it.
    std::int32_t meshBone = -1; ///< What its mesh follows if that is rigid: `bone`, or a child that clips hide it by.
    bool inScene = false;
    bool visible = true;  ///< Its own flag, whatever its ancestors say.
    bool attached = true; ///< Whether an instance starts with its mesh.
    std::uint32_t firstMorph = 0;
    std::uint32_t morphs = 0;
};

/// The keys of one clip that show and hide nodes, by node.
using VisibilityKeys = std::map<std::uint32_t, Keys<float>>;

/// One file on its way to a ModelData. The steps below fill it, in their order.
struct Import {
    Import(const SourceFile& file, LoadContext& context) : document(file, context), accessors(document) {}

    Document document;
    Accessors accessors;
    std::vector<Node> nodes;
    std::vector<bool> morphIsNamed;         ///< By the file, not by the reader.
    std::vector<VisibilityKeys> visibility; ///< By clip.
    std::int32_t defaultMaterial = -1;
    std::set<std::pair<std::int32_t, std::uint32_t>> quantizedUvs; ///< A material thread and a UV set.
    std::set<const Accessor*> zeroOffsets; ///< Those that morph targets have used, and that hold only zeros.
    ModelData model;
};

/// Makes the bones, and the morphs of each node in the scene.
void readNodes(Import& import);

void readAnimations(Import& import);

/// Decides which meshes start hidden, and gives bones to those that clips show and hide.
void applyVisibility(Import& import);

/// Makes the images and the materials, and a material set for each variant.
void readMaterials(Import& import);

/// Makes the meshes and their skins.
void readMeshes(Import& import);

/// Moves the scale of quantised UVs from the materials' texture transforms into the UVs.
void restoreQuantizedUvs(Import& import);

/// Appends the clips of an additional file, of which the nodes and animations have been read.
void addClips(Import& first, Import& additional);

/// Makes one morph of those that share a name and that nothing in the model tells apart.
void mergeMorphs(Import& import);

/// The accessors of a morph target's offsets; null for those that it lacks.
struct TargetAccessors {
    const Accessor* positions = nullptr;
    const Accessor* normals = nullptr;
    const Accessor* tangents = nullptr;
};

/// Lists only the vertices that it changes.
MorphTargetData readMorphTarget(std::uint32_t morph, const TargetAccessors& accessors, Import& import);

/// The index of a primitive's material, or a thread beyond the materials if variants replace it.
std::int32_t materialThreadOf(const Json& primitive, Import& import);

/// Without the morphs' names, which the morphs hold.
std::string meshExtrasOf(const Json& meshOrPrimitive, const Document& document);

/// A node's name, or else its mesh's.
std::string_view meshNameOf(const Json& node, const Document& document);

/// Gives a rotation unit length, unless it has that within rounding. False if its length is 0.
bool normalize(Quaternion& rotation);

} // namespace sinew::io::gltf::reading
