#pragma once

#include <sinew/render_adapters/render_adapter.hpp>

#include <vector>

namespace sinew::detail {

/// What a GeometrySource is put together in. It keeps its memory from one use to the next.
struct GeometryArrays {
    std::vector<Vector3> positions;
    std::vector<Vector3> normals;
    std::array<std::vector<Vector2>, 2> uvs;
    std::vector<Vector4> colors;
    std::vector<std::uint32_t> indices;
    std::vector<std::uint64_t> edges;

    void clear() {
        positions.clear();
        normals.clear();
        uvs[0].clear();
        uvs[1].clear();
        colors.clear();
        indices.clear();
    }

    [[nodiscard]] GeometrySource source() const { return {positions, normals, {uvs[0], uvs[1]}, colors, indices}; }
};

/// Fills `to` with `width` items of `from` for each of `chosen`. An empty array stays empty.
template <typename T>
void gatherItems(std::span<const T> from, std::span<const std::uint32_t> chosen, std::vector<T>& to,
                 std::size_t width = 1) {
    to.resize(from.empty() ? 0 : chosen.size() * width);
    for (std::size_t at = 0; at < to.size() / width; ++at) {
        std::copy_n(&from[chosen[at] * width], width, &to[at * width]);
    }
}

} // namespace sinew::detail
