#pragma once

#include <sinew/core/mesh_data.hpp>

#include <span>

namespace sinew::detail {

/// One vertex's, in a valid submesh.
inline std::span<const Influence> influencesOf(const SubmeshData& data, std::size_t vertex) {
    if (data.influenceStarts.empty()) {
        return {};
    }
    return std::span{data.influences}.subspan(data.influenceStarts[vertex],
                                              data.influenceStarts[vertex + 1] - data.influenceStarts[vertex]);
}

} // namespace sinew::detail
