#include "commands.hpp"
#include "input.hpp"
#include "json.hpp"

#include <sinew/io/load.hpp>

#include <fmt/core.h>

#include <algorithm>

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

std::size_t realBoneCount(const ModelData& model) {
    return model.bones.size() - std::count_if(model.bones.begin(), model.bones.end(), isPlaceholder);
}

std::size_t trackCount(const AnimationData& clip) {
    return clip.tracks.size() + clip.morphTracks.size();
}

const char* upAxis(const ModelData& model) {
    return model.up == UpAxis::Z ? "z" : "y";
}

Json toJson(const Input& input) {
    const ModelData& model = input.model;
    const Counts total = countsOf(model.meshes);
    Json meshes = Json::array();
    for (const MeshData& mesh : model.meshes) {
        const Counts counts = countsOf({&mesh, 1});
        meshes.push_back({{"name", mesh.name},
                          {"submeshes", mesh.submeshes.size()},
                          {"vertices", counts.vertices},
                          {"triangles", counts.triangles}});
    }
    Json clips = Json::array();
    for (const AnimationData& clip : model.animations) {
        clips.push_back({{"name", clip.name}, {"duration", clip.duration}, {"tracks", trackCount(clip)}});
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
    Json morphNames = Json::array();
    for (const MorphData& morph : model.morphs) {
        morphNames.push_back(morph.name);
    }
    // A character has no rooms, portals or dummies.
    return {{"up", upAxis(model)},
            {"bones", realBoneCount(model)},
            {"vertices", total.vertices},
            {"triangles", total.triangles},
            {"morphs", total.morphs},
            {"springs", total.springs},
            {"rooms", 0},
            {"portals", 0},
            {"dummies", 0},
            {"boneNames", boneNames},
            {"morphNames", morphNames},
            {"meshes", meshes},
            {"clips", clips},
            {"materials", materials},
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

std::string toText(const ModelData& model) {
    const Counts total = countsOf(model.meshes);
    std::string text =
        fmt::format("up axis    {}\nbones      {}\nvertices   {}\ntriangles  {}\nmorphs     {}\nsprings    {}\n",
                    upAxis(model), realBoneCount(model), total.vertices, total.triangles, total.morphs, total.springs);
    text += table("meshes", model.meshes, [](const MeshData& mesh) {
        const Counts counts = countsOf({&mesh, 1});
        return fmt::format("{:6} vertices  {:6} triangles", counts.vertices, counts.triangles);
    });
    text += table("morphs", model.morphs,
                  [](const MorphData& morph) { return fmt::format("default weight {:g}", morph.defaultWeight); });
    text += table("clips", model.animations, [](const AnimationData& clip) {
        return fmt::format("{:8.3f} s  {:4} tracks", clip.duration, trackCount(clip));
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
    return arguments.json ? printJson(toJson(*input)) : printResult(toText(input->model));
}

} // namespace sinew::tools
