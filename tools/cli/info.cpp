#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/json.hpp"

#include <sinew/physique/physique.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace sinew::tools {
namespace {

struct Counts {
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    std::size_t morphs = 0;
    std::size_t springs = 0;
};

Counts countsOf(std::span<const MeshData> meshes) {
    Counts counts;
    for (const MeshData& mesh : meshes) {
        for (const SubmeshData& submesh : mesh.submeshes) {
            counts.vertices += submesh.positions.size();
            counts.triangles += submesh.indices.size() / 3;
            counts.morphs += submesh.morphTargets.size();
            counts.springs += submesh.springs.size();
        }
    }
    return counts;
}

Counts countsOf(const CoreMesh& mesh) {
    Counts counts;
    for (std::size_t submesh = 0; submesh < mesh.submeshCount(); ++submesh) {
        counts.vertices += mesh.submesh(submesh).sourceVertexCount();
        counts.triangles += mesh.submesh(submesh).indices().size() / 3;
    }
    return counts;
}

Counts countsOf(const SceneData& scene, const NodeData& node) {
    if (const auto* held = std::get_if<ModelNode>(&node.content)) {
        if (const AssetData& asset = scene.assets[held->asset]; held->worn) {
            Counts counts;
            for (const std::uint32_t item : *held->worn) {
                if (asset.assembly == nullptr || !asset.assembly->parts[item].levels.empty()) {
                    const Counts own = countsOf(asset.model->mesh(
                        asset.assembly == nullptr ? MeshId{item} : asset.assembly->parts[item].levels.front().mesh));
                    counts.vertices += own.vertices;
                    counts.triangles += own.triangles;
                }
            }
            return counts;
        }
        const Physique worn{scene.assets[held->asset].model};
        Counts counts{.triangles = worn.indexCount() / 3};
        for (const MeshPart& part : worn.parts()) {
            counts.vertices += part.submesh->sourceVertexCount();
        }
        return counts;
    }
    const auto* mesh = std::get_if<MeshNode>(&node.content);
    const GeometryData* geometry = mesh != nullptr ? &scene.geometries[mesh->levels[0].geometry] : nullptr;
    if (geometry == nullptr || geometry->mesh < 0) {
        return {};
    }
    return geometry->asset < 0
               ? countsOf({&scene.library.meshes[geometry->mesh], 1})
               : countsOf(scene.assets[geometry->asset].model->mesh(static_cast<MeshId>(geometry->mesh)));
}

Counts countsOf(const SceneData& scene) {
    Counts total;
    for (const NodeData& node : scene.nodes) {
        const Counts own = countsOf(scene, node);
        total.vertices += own.vertices;
        total.triangles += own.triangles;
    }
    return total;
}

/// The plain data of a cooked model also has the copies of the vertices that the baker split.
Counts countsOf(const Input& input, std::size_t mesh) {
    Counts counts = countsOf({&input.model.meshes[mesh], 1});
    if (input.cooked) {
        counts.vertices = countsOf(input.cooked->mesh(static_cast<MeshId>(mesh))).vertices;
    }
    return counts;
}

Counts countsOf(const Input& input) {
    Counts total = countsOf(input.model.meshes);
    total.vertices = 0;
    for (std::size_t mesh = 0; mesh < input.model.meshes.size(); ++mesh) {
        total.vertices += countsOf(input, mesh).vertices;
    }
    return total;
}

std::size_t realBoneCount(const ModelData& model) {
    return model.bones.size() - std::count_if(model.bones.begin(), model.bones.end(), isPlaceholder);
}

std::size_t trackCount(const AnimationData& clip) {
    return clip.tracks.size() + clip.morphTracks.size();
}

const char* upAxis(const ModelData& model) {
    return model.up == UpAxis::Z ? "z" : "y";
}

/// What a scene, or an MDM model, has beyond meshes.
struct Furniture {
    std::vector<NodeData> nodes;
    Counts counts; ///< Of a scene.
    std::size_t modelBones = 0;
    std::vector<AnimationData> modelClips; ///< Without their tracks.

    template <typename Content>
    [[nodiscard]] std::size_t count() const {
        return std::ranges::count_if(
            nodes, [](const NodeData& node) { return std::holds_alternative<Content>(node.content); });
    }
};

Result<Furniture> furnitureOf(const Input& input, InputArguments arguments) {
    if (!input.scene) {
        if (identifyFile(input.model.file) != FileFormat::MdmModel) {
            return Furniture{};
        }
        arguments.prune = false;
        const Result<SceneData> scene = loadAsScene(arguments, nullptr, nullptr);
        SINEW_TRY(scene);
        return Furniture{scene->assets[0].assembly->attachments};
    }
    Furniture furniture{input.scene->nodes, countsOf(*input.scene)};
    for (const AssetData& asset : input.scene->assets) {
        furniture.modelBones += asset.model->skeleton().boneCount();
        for (std::size_t index = 0; index < asset.model->animationCount(); ++index) {
            const CoreAnimation& clip = asset.model->animation(static_cast<AnimationId>(index));
            furniture.modelClips.push_back({.name = std::string{clip.name()}, .duration = clip.duration()});
        }
    }
    return furniture;
}

const char* kindOf(const NodeData& node) {
    return std::array{
        "group", "mesh", "model", "light", "camera", "dummy", "room", "portal", "ground"}[node.content.index()];
}

std::vector<float> radiiOf(const NodeData& node) {
    std::vector<float> radii;
    if (const auto* mesh = std::get_if<MeshNode>(&node.content)) {
        std::ranges::transform(mesh->levels, std::back_inserter(radii), &LevelData::radius);
    }
    return radii;
}

Json toJson(const std::vector<MarkerData>& markers) {
    Json list = Json::array();
    for (const MarkerData& marker : markers) {
        list.push_back({{"name", marker.name}, {"time", marker.time}, {"sync", marker.sync}});
    }
    return list;
}

Json toJson(const NodeData& node) {
    Json userData = Json::array();
    for (const UserValue& user : node.userData) {
        userData.push_back(
            {{"key", user.key}, {"value", std::visit([](const auto& value) { return Json(value); }, user.value)}});
    }
    return {{"name", node.name},     {"kind", kindOf(node)},   {"parent", node.parent},
            {"source", node.source}, {"radii", radiiOf(node)}, {"userData", userData}};
}

Json toJson(const Input& input, const Furniture& furniture) {
    const ModelData& model = input.model;
    const Counts total = model.meshes.empty() ? furniture.counts : countsOf(input);
    Json meshes = Json::array();
    for (const MeshData& mesh : model.meshes) {
        const Counts counts = countsOf(input, meshes.size());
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
    for (const AnimationData& clip : furniture.modelClips) {
        clips.push_back({{"name", clip.name}, {"duration", clip.duration}});
    }
    Json nodes = Json::array();
    for (const NodeData& node : furniture.nodes) {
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
    return {{"up", upAxis(model)},
            {"copyright", model.copyright},
            {"extras", model.extras},
            {"bones", realBoneCount(model) + furniture.modelBones},
            {"vertices", total.vertices},
            {"triangles", total.triangles},
            {"morphs", total.morphs},
            {"springs", total.springs},
            {"rooms", furniture.count<RoomNode>()},
            {"portals", furniture.count<PortalNode>()},
            {"dummies", furniture.count<Dummy>()},
            {"lights", furniture.count<Light>()},
            {"boneNames", boneNames},
            {"morphNames", morphNames},
            {"masks", masks},
            {"meshes", meshes},
            {"clips", clips},
            {"materials", materials},
            {"nodes", nodes},
            {"warnings", input.warnings}};
}

/// A heading and a numbered line for each part, or nothing if there are no parts.
template <typename Part, typename Describe>
std::string table(const char* heading, const std::vector<Part>& parts, Describe describe) {
    std::size_t width = 0;
    for (const Part& part : parts) {
        width = std::max(width, std::min<std::size_t>(part.name.size(), 40));
    }
    std::string text = parts.empty() ? "" : fmt::format("\n{}\n", heading);
    for (std::size_t index = 0; index < parts.size(); ++index) {
        text += fmt::format("{:4}  {:{}}  {}\n", index, printable(parts[index].name), width, describe(parts[index]));
    }
    return text;
}

std::string toText(const Input& input, const Furniture& furniture) {
    const ModelData& model = input.model;
    const Counts total = model.meshes.empty() ? furniture.counts : countsOf(input);
    std::string text = fmt::format(
        "up axis    {}\nbones      {}\nvertices   {}\ntriangles  {}\nmorphs     {}\nsprings    {}\n", upAxis(model),
        realBoneCount(model) + furniture.modelBones, total.vertices, total.triangles, total.morphs, total.springs);
    std::istringstream credits{model.copyright};
    for (std::string line; std::getline(credits, line);) {
        text += fmt::format("copyright  {}\n", printable(line));
    }
    if (!model.extras.empty()) {
        text += fmt::format("extras     {}\n", printable(model.extras));
    }
    if (!furniture.nodes.empty()) {
        text += fmt::format("rooms      {}\nportals    {}\ndummies    {}\nlights     {}\n", furniture.count<RoomNode>(),
                            furniture.count<PortalNode>(), furniture.count<Dummy>(), furniture.count<Light>());
    }
    text += table("nodes", furniture.nodes, [&](const NodeData& node) {
        const std::vector<float> radii = radiiOf(node);
        const bool switches = !radii.empty() && radii.front() != 0.0F;
        return kindOf(node) + (node.parent < 0 ? "" : " in " + printable(furniture.nodes[node.parent].name)) +
               (switches ? fmt::format(", LOD radii {:g}", fmt::join(radii, " ")) : "");
    });
    text += table("clips", furniture.modelClips,
                  [](const AnimationData& clip) { return fmt::format("{:8.3f} s", clip.duration); });
    text += table("meshes", model.meshes, [&](const MeshData& mesh) {
        const Counts counts = countsOf(input, &mesh - model.meshes.data());
        return fmt::format("{:6} vertices  {:6} triangles", counts.vertices, counts.triangles);
    });
    text += table("morphs", model.morphs,
                  [](const MorphData& morph) { return fmt::format("default weight {:g}", morph.defaultWeight); });
    text += table("clips", model.animations, [](const AnimationData& clip) {
        return fmt::format("{:8.3f} s  {:4} tracks{}{}{}", clip.duration, trackCount(clip),
                           clip.additive ? ", additive" : "", clip.rootMotion.empty() ? "" : ", root motion",
                           clip.markers.empty() ? "" : fmt::format(", {} markers", clip.markers.size()));
    });
    text += table("masks", model.masks, [](const MaskData& mask) {
        return fmt::format("{} bones", std::ranges::count_if(mask.weights, [](float weight) { return weight > 0.0F; }));
    });
    text += table("materials", model.materials, [](const MaterialData& material) {
        std::string maps;
        for (const MapData& map : material.maps) {
            maps += (maps.empty() ? "" : ", ") + printable(map.name);
        }
        return material.maps.empty() ? "no maps" : maps;
    });
    return text;
}

} // namespace

Result<void> runInfo(const InfoArguments& arguments) {
    const Result<Input> input = loadInput(arguments.input);
    SINEW_TRY(input);
    const Result<Furniture> furniture = furnitureOf(*input, arguments.input);
    SINEW_TRY(furniture);
    return arguments.json ? printJson(toJson(*input, *furniture)) : printResult(toText(*input, *furniture));
}

} // namespace sinew::tools
