#include "app/console.hpp"
#include "cli/json.hpp"
#include "cli/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace sinew::tools {
namespace {

/// A heading and a numbered line for each part, or nothing if there are no parts.
template <typename Part, typename Describe>
std::string table(const char* heading, const std::vector<Part>& parts, Describe describe) {
    std::size_t width = 0;
    for (const Part& part : parts) {
        width = std::max(width, std::min<std::size_t>(part.name.size(), 40));
    }
    std::string text = parts.empty() ? "" : fmt::format("\n{}\n", heading);
    for (std::size_t index = 0; index < parts.size(); ++index) {
        text +=
            fmt::format("{:4}  {:{}}  {}\n", index, app::printable(parts[index].name), width, describe(parts[index]));
    }
    return text;
}

std::string toText(const Input& input, const SceneContents& contents) {
    const ModelData& model = input.model;
    const Counts total = totalCounts(input, contents);
    std::string text = fmt::format(
        "up axis    {}\nbones      {}\nvertices   {}\ntriangles  {}\nmorphs     {}\nsprings    {}\n", upAxisName(model),
        boneCount(model, contents), total.vertices, total.triangles, total.morphs, total.springs);
    std::istringstream credits{model.copyright};
    for (std::string line; std::getline(credits, line);) {
        text += fmt::format("copyright  {}\n", app::printable(line));
    }
    if (!model.extras.empty()) {
        text += fmt::format("extras     {}\n", app::printable(model.extras));
    }
    if (!contents.nodes.empty()) {
        text += fmt::format("rooms      {}\nportals    {}\ndummies    {}\nlights     {}\n", contents.count<RoomNode>(),
                            contents.count<PortalNode>(), contents.count<Dummy>(), contents.count<Light>());
    }
    text += table("nodes", contents.nodes, [&](const NodeData& node) {
        const std::vector<float> radii = lodRadii(node);
        const bool switches = !radii.empty() && radii.front() != 0.0F;
        return kindName(node) + (node.parent < 0 ? "" : " in " + app::printable(contents.nodes[node.parent].name)) +
               (switches ? fmt::format(", LOD radii {:g}", fmt::join(radii, " ")) : "");
    });
    text += table("clips", contents.modelClips,
                  [](const AnimationData& clip) { return fmt::format("{:8.3f} s", clip.duration); });
    text += table("meshes", model.meshes, [&](const MeshData& mesh) {
        const Counts counts = meshCounts(input, &mesh - model.meshes.data());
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
            maps += (maps.empty() ? "" : ", ") + app::printable(map.name);
        }
        return material.maps.empty() ? "no maps" : maps;
    });
    return input.cooked ? text + describeLodLevels(*input.cooked) : text;
}

} // namespace

Result<void> runInfo(const InfoArguments& arguments) {
    const Result<Input> input = loadInput(arguments.input);
    SINEW_TRY(input);
    const Result<SceneContents> contents = sceneContentsOf(*input, arguments.input);
    SINEW_TRY(contents);
    return app::printResult(arguments.json ? infoJson(*input, *contents) : toText(*input, *contents));
}

} // namespace sinew::tools
