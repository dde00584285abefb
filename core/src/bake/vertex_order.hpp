#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sinew::detail {

/// What decides a vertex's place in the baked order.
struct VertexKey {
    std::span<const std::uint32_t> slots; // ascending
    std::uint32_t band = 0;               // LOD levels drop the higher bands first
    std::uint32_t morphs = 0;             // equal for vertices that the same targets move
};

/// The vertices in an order that gives blocks of eight few bones each. See block_layout.hpp.
std::vector<std::uint32_t> orderVertices(const std::vector<VertexKey>& keys);

} // namespace sinew::detail
