#include "cli/json.hpp"

#include <nlohmann/json.hpp>

namespace sinew::tools {
namespace {

/// Keeps keys in order, and prints a float with only the digits that it needs.
using Json =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

Json toJson(const std::vector<MarkerData>& markers) {
    Json list = Json::array();
    for (const MarkerData& marker : markers) {
        list.push_back({{"name", marker.name}, {"time", marker.time}, {"sync", marker.sync}});
        if (marker.duration > 0.0F) {
            list.back()["duration"] = marker.duration;
        }
        if (!marker.payload.empty()) {
            list.back()["payload"] = marker.payload;
        }
    }
    return list;
}

Json toJson(std::span<const LodLevel> levels) {
    Json list = Json::array();
    for (const LodLevel& level : levels) {
        list.push_back({{"level", level.level}, {"triangles", level.triangles}, {"error", level.error}});
    }
    return list;
}

Json toJson(const NodeData& node) {
    Json userData = Json::array();
    for (const UserValue& user : node.userData) {
        userData.push_back(
            {{"key", user.key}, {"value", std::visit([](const auto& value) { return Json(value); }, user.value)}});
    }
    return {{"name", node.name},     {"kind", kindName(node)},  {"parent", node.parent},
            {"source", node.source}, {"radii", lodRadii(node)}, {"userData", userData}};
}

std::string dump(const Json& json) {
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

} // namespace

std::string infoJson(const Input& input, const SceneContents& contents) {
    const ModelData& model = input.model;
    const Counts total = totalCounts(input, contents);
    Json meshes = Json::array();
    for (const MeshData& mesh : model.meshes) {
        const Counts counts = meshCounts(input, meshes.size());
        meshes.push_back({{"name", mesh.name},
                          {"submeshes", mesh.submeshes.size()},
                          {"vertices", counts.vertices},
                          {"triangles", counts.triangles}});
    }
    Json clips = Json::array();
    for (const AnimationData& clip : model.animations) {
        clips.push_back({{"name", clip.name},
                         {"duration", clip.duration},
                         {"tracks", trackCount(clip)},
                         {"additive", clip.additive},
                         {"rootMotion", !clip.rootMotion.empty()},
                         {"markers", toJson(clip.markers)}});
    }
    for (const AnimationData& clip : contents.modelClips) {
        clips.push_back({{"name", clip.name}, {"duration", clip.duration}});
    }
    Json nodes = Json::array();
    for (const NodeData& node : contents.nodes) {
        nodes.push_back(toJson(node));
    }
    Json materials = Json::array();
    for (const MaterialData& material : model.materials) {
        Json maps = Json::array();
        for (const MapData& map : material.maps) {
            maps.push_back(map.name);
        }
        materials.push_back({{"name", material.name}, {"maps", maps}});
    }
    Json boneNames = Json::array();
    for (const BoneData& bone : model.bones) {
        if (!isPlaceholder(bone)) {
            boneNames.push_back(bone.name);
        }
    }
    Json masks = Json::array();
    for (const MaskData& mask : model.masks) {
        masks.push_back(mask.name);
    }
    Json morphNames = Json::array();
    for (const MorphData& morph : model.morphs) {
        morphNames.push_back(morph.name);
    }
    return dump({{"up", upAxisName(model)},
                 {"copyright", model.copyright},
                 {"extras", model.extras},
                 {"bones", boneCount(model, contents)},
                 {"vertices", total.vertices},
                 {"triangles", total.triangles},
                 {"morphs", total.morphs},
                 {"springs", total.springs},
                 {"rooms", contents.count<RoomNode>()},
                 {"portals", contents.count<PortalNode>()},
                 {"dummies", contents.count<Dummy>()},
                 {"lights", contents.count<Light>()},
                 {"boneNames", boneNames},
                 {"morphNames", morphNames},
                 {"masks", masks},
                 {"meshes", meshes},
                 {"lodLevels", input.cooked ? toJson(input.cooked->lodLevels()) : Json::array()},
                 {"clips", clips},
                 {"materials", materials},
                 {"nodes", nodes},
                 {"warnings", input.warnings}});
}

std::string poseJson(const Skeleton& skeleton, std::span<const BoneId> bones) {
    Json list = Json::array();
    for (const BoneId bone : bones) {
        Eigen::Matrix4f matrix = Eigen::Matrix4f::Identity();
        matrix.topRows<3>() = skeleton.modelTransform(bone);
        list.push_back({{"name", skeleton.core().name(bone)},
                        {"source", skeleton.core().source(bone)},
                        {"matrix", std::vector<float>(matrix.data(), matrix.data() + matrix.size())}});
    }
    return dump({{"bones", list}});
}

} // namespace sinew::tools
