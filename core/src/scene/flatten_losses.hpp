#pragma once

#include <sinew/core/scene_data.hpp>

#include <span>

namespace sinew::detail {

/// One mesh where one node has it.
struct MeshCopy {
    const ModelData* from;
    std::size_t mesh;
    std::size_t node;
};

/// Names what the scene has and `flat` lacks: in one warning for the nodes, and in one for each model that is drawn.
/// Mesh n of `flat` is copy n. `shown` is by node.
void warnOfFlatteningLosses(const SceneData& scene, const std::vector<bool>& shown, std::span<const MeshCopy> copies,
                            const ModelData& flat, Warnings& warnings);

} // namespace sinew::detail
