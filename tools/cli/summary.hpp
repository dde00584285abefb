#pragma once

#include "cli/input.hpp"

#include <algorithm>

// What `info` reports, as text or as JSON.
namespace sinew::tools {

/// As the files store them, at the finest level of detail.
struct Counts {
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    std::size_t morphs = 0;
    std::size_t springs = 0;
};

/// What a scene, or an MDM model, has beyond meshes.
struct SceneContents {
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

/// Reads an MDM model's files again, for its attachments.
Result<SceneContents> sceneContentsOf(const Input& input, InputArguments arguments);

[[nodiscard]] Counts meshCounts(const Input& input, std::size_t mesh);
[[nodiscard]] Counts totalCounts(const Input& input, const SceneContents& contents);
/// Without placeholders.
[[nodiscard]] std::size_t boneCount(const ModelData& model, const SceneContents& contents);
[[nodiscard]] std::size_t trackCount(const AnimationData& clip);
[[nodiscard]] const char* upAxisName(const ModelData& model);
[[nodiscard]] const char* kindName(const NodeData& node);
/// Empty unless the node is a mesh.
[[nodiscard]] std::vector<float> lodRadii(const NodeData& node);
/// A table of its levels of detail, after an empty line; nothing if it has no recorded errors.
[[nodiscard]] std::string describeLodLevels(const CoreModel& model);

} // namespace sinew::tools
