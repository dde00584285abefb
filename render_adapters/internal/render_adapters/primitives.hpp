#pragma once

#include <core/base/message.hpp>
#include <sinew/render_adapters/render_state.hpp>

#include <algorithm>
#include <span>

namespace sinew::detail {

constexpr std::size_t cornersOf(Primitive primitive) {
    return primitive == Primitive::Triangles ? 3 : (primitive == Primitive::Lines ? 2 : 1);
}

inline Result<void> checkIndexRange(std::span<const std::uint32_t> indices, std::size_t vertices) {
    for (std::size_t at = 0; at < indices.size(); ++at) {
        if (indices[at] >= vertices) {
            return badArgument("index ", at, " of the vertex buffer is ", indices[at], ", but it has ", vertices,
                               " vertices");
        }
    }
    return {};
}

/// Turns triangles into lines. An edge that two of them share is listed once, so that it blends once.
inline void toEdges(std::vector<std::uint32_t>& indices, std::vector<std::uint64_t>& scratch) {
    scratch.clear();
    for (std::size_t at = 0; at < indices.size() / 3 * 3; ++at) {
        const auto [low, high] = std::minmax(indices[at], indices[at % 3 == 2 ? at - 2 : at + 1]);
        scratch.push_back(std::uint64_t{low} << 32U | high);
    }
    std::sort(scratch.begin(), scratch.end());
    scratch.erase(std::unique(scratch.begin(), scratch.end()), scratch.end());
    indices.clear();
    for (const std::uint64_t edge : scratch) {
        indices.push_back(static_cast<std::uint32_t>(edge >> 32U));
        indices.push_back(static_cast<std::uint32_t>(edge));
    }
}

} // namespace sinew::detail
