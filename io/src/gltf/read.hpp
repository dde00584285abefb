#pragma once

#include "accessor.hpp"

#include <sinew/core/model_data.hpp>

namespace sinew::io::gltf::reading {

/// What a node of the file became.
struct Node {
    std::int32_t parent = -1;
    std::int32_t bone = -1; ///< -1 if nothing in the scene needs it.
    bool inScene = false;
    std::uint32_t firstMorph = 0;
    std::uint32_t morphs = 0;
};

/// One file on its way to a ModelData. The steps below fill it, in their order.
struct Import {
    Import(const SourceFile& file, LoadContext& context) : document(file, context), accessors(document) {}

    Document document;
    Accessors accessors;
    std::vector<Node> nodes;
    ModelData model;
};

/// Makes the bones, and the morphs of each node in the scene.
void readNodes(Import& import);

/// Makes the images and the materials, and a material set for each variant.
void readMaterials(Import& import);

/// Makes the meshes and their skins.
void readMeshes(Import& import);

void readAnimations(Import& import);

/// The index of a primitive's material, or a thread beyond the materials if variants replace it.
std::int32_t materialThreadOf(const Json& primitive, Import& import);

/// A node's name, or else its mesh's.
std::string_view meshNameOf(const Json& node, const Document& document);

/// Gives a rotation unit length, unless it has that within rounding. False if its length is 0.
bool normalize(Quaternion& rotation);

} // namespace sinew::io::gltf::reading
