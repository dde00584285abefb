#pragma once

#include <core/math/lanes.hpp>

// Vertices are sorted into blocks of eight that share a set of bones, so a kernel broadcasts each bone's matrix
// once and never gathers. Only a submesh's first block may be partly filled: its spare lanes are written too, and
// the next block overwrites them, which removes the tail loop at every LOD level.

namespace sinew::detail {

/// Position x, y, z, then normal x, y, z. A morph target's offsets have the same form.
using VertexBlock = std::array<Lanes, 6>;
using TangentBlock = std::array<Lanes, 4>;
/// What a morph target adds to a TangentBlock's x, y and z.
using TangentOffsetBlock = std::array<Lanes, 3>;

/// In place of a block's bone count: one bone at weight 1, with no weights stored.
inline constexpr std::uint32_t rigidBlock = 0;

constexpr std::size_t firstBlockSize(std::size_t vertices) {
    return vertices == 0 ? 0 : (vertices - 1) % laneCount + 1;
}

/// Block * 8 + lane of a baked vertex.
constexpr std::size_t laneOfVertex(std::size_t vertex, std::size_t vertices) {
    const std::size_t first = firstBlockSize(vertices);
    return vertex < first ? vertex : vertex + laneCount - first;
}

/// Vertices in the first `blocks` blocks.
constexpr std::size_t verticesInBlocks(std::size_t blocks, std::size_t vertices) {
    return blocks == 0 ? 0 : firstBlockSize(vertices) + (blocks - 1) * laneCount;
}

} // namespace sinew::detail
