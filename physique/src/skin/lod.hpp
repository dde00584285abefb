#pragma once

#include <core/baked/mesh.hpp>

#include <algorithm>

namespace sinew::detail {

/// What one submesh keeps at a LOD level. It draws from its first `vertexCount` baked vertices: whole blocks,
/// so a few more than its triangles use.
struct LodCut {
    std::size_t vertexCount = 0;
    std::span<const std::uint32_t> indices; // before collapsing
    std::size_t keptSourceVertices = 0;     // the others are replaced by their collapse targets
};

/// `level` is from 0 to 1, which is full detail.
inline LodCut cutAt(const SubmeshLayout& submesh, float level) {
    const std::size_t vertices = submesh.source.size();
    LodCut cut{vertices, submesh.triangles, vertices};
    if (level >= 1.0F || submesh.blockRanks.empty()) [[likely]] {
        return cut;
    }
    std::size_t keptRanks = 0;
    if (const std::size_t steps = submesh.collapses.size(); steps > 0) {
        const std::size_t removed = collapsesAt(submesh, level);
        if (removed > 0) {
            cut.indices = cut.indices.first(3 * std::size_t{submesh.collapses[steps - removed].trianglesLeft});
        }
        keptRanks = cut.keptSourceVertices = vertices - removed;
    } else {
        const std::size_t taken = fixedLevelsAt(submesh, level);
        cut.indices = fixedLevel(submesh, taken);
        keptRanks = submesh.levelEnds.size() + 1 - taken;
    }
    const auto blocks = std::lower_bound(submesh.blockRanks.begin(), submesh.blockRanks.end(), keptRanks);
    cut.vertexCount = verticesInBlocks(static_cast<std::size_t>(blocks - submesh.blockRanks.begin()), vertices);
    return cut;
}

/// The baked vertex that stands for one of `cut.indices`.
inline std::uint32_t collapse(const SubmeshLayout& submesh, const LodCut& cut, std::uint32_t vertex) {
    const auto kept = static_cast<std::int64_t>(cut.keptSourceVertices);
    std::int64_t source = submesh.source[vertex];
    if (source < kept) {
        return vertex;
    }
    const std::size_t firstStep = submesh.source.size() - submesh.collapses.size();
    while (source >= kept) {
        const CollapseStep& step = submesh.collapses[static_cast<std::size_t>(source) - firstStep];
        source = step.jump >= kept ? step.jump : step.target;
    }
    return source < 0 ? 0 : submesh.bakedVertices[static_cast<std::size_t>(source)];
}

} // namespace sinew::detail
