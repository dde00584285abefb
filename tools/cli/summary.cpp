#include "cli/summary.hpp"

#include <sinew/physique/physique.hpp>

#include <fmt/format.h>

#include <cmath>

namespace sinew::tools {
namespace {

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

} // namespace

// The plain data of a cooked model also has the copies of the vertices that the baker split.
Counts meshCounts(const Input& input, std::size_t mesh) {
    Counts counts = countsOf({&input.model.meshes[mesh], 1});
    if (input.cooked) {
        counts.vertices = countsOf(input.cooked->mesh(static_cast<MeshId>(mesh))).vertices;
    }
    return counts;
}

Counts totalCounts(const Input& input, const SceneContents& contents) {
    if (input.model.meshes.empty()) {
        return contents.counts;
    }
    Counts total = countsOf(input.model.meshes);
    total.vertices = 0;
    for (std::size_t mesh = 0; mesh < input.model.meshes.size(); ++mesh) {
        total.vertices += meshCounts(input, mesh).vertices;
    }
    return total;
}

std::size_t boneCount(const ModelData& model, const SceneContents& contents) {
    return contents.modelBones + model.bones.size() -
           std::count_if(model.bones.begin(), model.bones.end(), isPlaceholder);
}

std::size_t trackCount(const AnimationData& clip) {
    return clip.tracks.size() + clip.morphTracks.size();
}

const char* upAxisName(const ModelData& model) {
    return model.up == UpAxis::Z ? "z" : "y";
}

Result<SceneContents> sceneContentsOf(const Input& input, InputArguments arguments) {
    if (!input.scene) {
        if (identifyFile(input.model.file) != FileFormat::MdmModel) {
            return SceneContents{};
        }
        arguments.prune = false;
        const Result<SceneData> scene = loadAsScene(arguments, nullptr, nullptr);
        SINEW_TRY(scene);
        return SceneContents{scene->assets[0].assembly->attachments};
    }
    SceneContents contents{input.scene->nodes, countsOf(*input.scene)};
    for (const AssetData& asset : input.scene->assets) {
        contents.modelBones += asset.model->skeleton().boneCount();
        for (std::size_t index = 0; index < asset.model->animationCount(); ++index) {
            const CoreAnimation& clip = asset.model->animation(static_cast<AnimationId>(index));
            contents.modelClips.push_back({.name = std::string{clip.name()}, .duration = clip.duration()});
        }
    }
    return contents;
}

const char* kindName(const NodeData& node) {
    return std::array{
        "group", "mesh", "model", "light", "camera", "dummy", "room", "portal", "ground"}[node.content.index()];
}

std::vector<float> lodRadii(const NodeData& node) {
    std::vector<float> radii;
    if (const auto* mesh = std::get_if<MeshNode>(&node.content)) {
        std::ranges::transform(mesh->levels, std::back_inserter(radii), &LevelData::radius);
    }
    return radii;
}

std::string describeLodLevels(const CoreModel& model) {
    if (model.lodLevels().empty()) {
        return {};
    }
    const float size = (model.restBounds().max - model.restBounds().min).maxCoeff();
    std::string text = fmt::format("\n{:>9} {:>10} {:>12} {:>8}\n", "LOD level", "triangles", "error", "of size");
    for (const LodLevel& level : model.lodLevels()) {
        // Rounded down, so that passing it to --lod gives this level.
        text += fmt::format("{:9.4f} {:10} {:12.2e} {:7.1f}%\n", std::floor(1e4F * level.level) / 1e4F, level.triangles,
                            level.error, size > 0.0F ? 100.0F * level.error / size : 0.0F);
    }
    return text;
}

} // namespace sinew::tools
