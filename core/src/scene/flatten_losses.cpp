#include "scene/flatten_losses.hpp"

#include <core/base/message.hpp>
#include <sinew/core/core_assembly.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace sinew::detail {
namespace {

/// Kinds of thing, in the order in which they were met, each with the name of the first.
class Losses {
public:
    void add(bool lost, std::string_view kind, std::string_view name = {}) {
        constexpr std::size_t longest = 60;
        if (lost && kinds_.insert(kind).second) {
            text_.append(text_.empty() ? "" : ", ").append(kind);
            text_.append(name.empty() ? "" : concat(" such as \"", name.substr(0, longest), "\""));
        }
    }

    template <typename Named>
    void addAll(const std::vector<Named>& items, std::string_view kind) {
        if (!items.empty()) {
            add(true, kind, items.front().name);
        }
    }

    void report(const std::string& file, std::string_view what, Warnings& warnings) const {
        if (!text_.empty()) {
            warnings.push_back(concat(filePrefix(file), what, text_));
        }
    }

private:
    std::set<std::string_view> kinds_;
    std::string text_;
};

template <typename Content>
bool holds(const NodeData& node) {
    return std::holds_alternative<Content>(node.content);
}

void addLossesOfNode(const SceneData& scene, const NodeData& node, bool shown, Losses& losses) {
    const auto add = [&](bool lost, std::string_view kind) { losses.add(lost, kind, node.name); };
    add(holds<GroupNode>(node) && !node.name.empty(), "groups");
    add(holds<Light>(node), "lights");
    add(holds<Camera>(node), "cameras");
    add(holds<Dummy>(node), "dummies");
    add(holds<RoomNode>(node), "rooms");
    add(holds<PortalNode>(node), "portals");
    add(holds<GroundNode>(node), "grounds");
    add(!node.userData.empty(), "user data");
    add(!shown && (holds<MeshNode>(node) || holds<ModelNode>(node)), "hidden nodes");
    if (const auto* mesh = std::get_if<MeshNode>(&node.content)) {
        add(mesh->levels.size() > 1 || mesh->levels[0].radius != 0.0F, "levels of detail");
        add(!mesh->texture.empty(), "the textures of nodes");
        add(scene.geometries[mesh->levels[0].geometry].mesh < 0, "the host's geometry");
    } else if (const auto* model = std::get_if<ModelNode>(&node.content)) {
        add(!model->radii.empty(), "levels of detail");
        add(scene.assets[model->asset].assembly != nullptr, "the parts of assemblies");
        add(scene.assets[model->asset].model->meshCount() == 0, "models without meshes");
    }
}

/// What is drawn of one model.
struct Use {
    std::string file;
    std::set<std::size_t> meshes;
    std::set<std::int32_t> bonesWithExtrasKept;
    bool isWhole = false; ///< A node holds the model, and not only some of its meshes.
};

Losses lossesOf(const ModelData& model, const Use& use, const ModelData& flat) {
    Losses losses;
    losses.add(!model.extras.empty() && model.extras != flat.extras, "its extras", model.extras);
    for (std::size_t index = 0; index < model.meshes.size(); ++index) {
        const MeshData& mesh = model.meshes[index];
        if (!use.meshes.contains(index)) {
            losses.add(use.isWhole, "meshes that are not worn", mesh.name);
            continue;
        }
        losses.add(mesh.skin >= 0, "the bones and skins of meshes", mesh.name);
        losses.add(mesh.skin >= 0 && !model.skins[mesh.skin].extras.empty(), "the extras of skins");
        for (const SubmeshData& submesh : mesh.submeshes) {
            losses.add(!submesh.springs.empty(), "the cloth of meshes", mesh.name);
            for (const MorphTargetData& target : submesh.morphTargets) {
                losses.add(true, "morphs", model.morphs[target.morph].name);
            }
        }
    }
    for (std::int32_t bone = 0; bone < std::ssize(model.bones); ++bone) {
        losses.add(!model.bones[bone].extras.empty() && !use.bonesWithExtrasKept.contains(bone),
                   "the extras of bones or nodes", model.bones[bone].name);
    }
    losses.addAll(model.animations, "clips");
    losses.addAll(model.masks, "masks");
    losses.add(model.materialSets.size() > 1, "material sets after the first");
    return losses;
}

/// Null for the library.
const AssetData* assetOf(const SceneData& scene, const NodeData& node) {
    if (const auto* model = std::get_if<ModelNode>(&node.content)) {
        return &scene.assets[model->asset];
    }
    const std::int32_t asset = scene.geometries[std::get<MeshNode>(node.content).levels[0].geometry].asset;
    return asset < 0 ? nullptr : &scene.assets[asset];
}

} // namespace

void warnOfFlatteningLosses(const SceneData& scene, const std::vector<bool>& shown, std::span<const MeshCopy> copies,
                            const ModelData& flat, Warnings& warnings) {
    Losses ofNodes;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        addLossesOfNode(scene, scene.nodes[node], shown[node], ofNodes);
    }
    ofNodes.report(flat.file, "as one model, the scene keeps its meshes alone, and loses ", warnings);

    std::vector<const ModelData*> models; // in the nodes' order, so that the warnings' order is always the same
    std::map<const ModelData*, Use> uses;
    for (std::size_t index = 0; index < copies.size(); ++index) {
        const auto& [from, mesh, node] = copies[index];
        const auto [entry, isNew] = uses.try_emplace(from);
        Use& use = entry->second;
        if (isNew) {
            const AssetData* asset = assetOf(scene, scene.nodes[node]);
            use.file = asset != nullptr && !asset->files.empty() ? asset->files.front() : flat.file;
            models.push_back(from);
        }
        use.meshes.insert(mesh);
        use.isWhole = use.isWhole || holds<ModelNode>(scene.nodes[node]);
        if (const std::int32_t bone = from->meshes[mesh].bone;
            bone >= 0 && from->bones[bone].extras == flat.meshes[index].extras) {
            use.bonesWithExtrasKept.insert(bone);
        }
    }
    for (const ModelData* model : models) {
        lossesOf(*model, uses[model], flat)
            .report(uses[model].file, "as part of a scene it is kept in its rest pose, and loses ", warnings);
    }
}

} // namespace sinew::detail
