#include "formats/gltf/write.hpp"

namespace sinew::io::gltf::writer {

MeshPlacer::MeshPlacer(Document& document)
    : document_(document), below_(document.model.bones.size()), taken_(below_.size()) {
    const ModelData& model = document.model;
    std::vector<bool> busy(below_.size());
    for (const BoneData& bone : model.bones) {
        if (bone.parent >= 0) {
            ++below_[bone.parent];
        }
    }
    for (const MeshData& mesh : model.meshes) {
        if (mesh.bone >= 0) {
            ++below_[mesh.bone];
            busy[mesh.bone] = true;
        }
    }
    std::vector<bool> isJoint(below_.size());
    for (const SkinData& skin : model.skins) {
        for (const JointData& joint : skin.joints) {
            isJoint[joint.bone] = true;
        }
    }
    for (const bool leaves : {true, false}) {
        for (std::int32_t bone = 0; bone < std::ssize(model.bones); ++bone) {
            const std::string& name = model.bones[bone].name;
            if (!busy[bone] && (!name.empty() || !isJoint[bone]) && leaves == (below_[bone] == 0)) {
                bare_.emplace(name, bone);
            }
        }
    }
}

std::int32_t MeshPlacer::takeBone(const MeshData& mesh, bool skinned) {
    // A node's name becomes its mesh's, and a hidden node hides all that lies below it.
    const auto suits = [&](std::int32_t bone) {
        const std::string& name = document_.model.bones[bone].name;
        return !taken_[bone] && (name.empty() || name == mesh.name) &&
               (mesh.attached || below_[bone] == (bone == mesh.bone ? 1 : 0));
    };
    if (mesh.bone >= 0 && suits(mesh.bone)) {
        taken_[mesh.bone] = true;
        return mesh.bone;
    }
    // A skinned mesh ignores its node's transform, so any node will do.
    for (const std::string_view name : {std::string_view{mesh.name}, std::string_view{}}) {
        if (const auto bare = bare_.lower_bound(name);
            skinned && bare != bare_.end() && bare->first == name && suits(bare->second)) {
            return bare_.extract(bare).mapped();
        }
    }
    return -1;
}

std::size_t MeshPlacer::place(const MeshData& source, JsonValue mesh, std::optional<std::size_t> skin) {
    const std::int32_t bone = takeBone(source, skin.has_value());
    const bool nodeHasName = !(bone < 0 ? source.name : document_.model.bones[bone].name).empty();
    if (const std::string& name = nodeHasName && !source.geometryName.empty() ? source.geometryName : source.name;
        !name.empty()) {
        mesh["name"] = name;
    }
    std::size_t index = bone;
    if (bone < 0) {
        index = skin ? document_.addTopNode(named(source.name)) : document_.addNodeOn(source.bone, named(source.name));
    }
    const std::size_t meshIndex = document_.add("meshes", std::move(mesh));
    JsonValue& node = document_.json["nodes"].at(index);
    node["mesh"] = meshIndex;
    if (skin) {
        node["skin"] = *skin;
    }
    if (!source.attached) {
        document_.useExtension("KHR_node_visibility");
        node["extensions"]["KHR_node_visibility"]["visible"] = false;
    }
    return index;
}

} // namespace sinew::io::gltf::writer
