#pragma once

#include <sinew/core/core_model.hpp>
#include <sinew/physique/skinning.hpp>

namespace sinew::bench {

struct GeneratedShape {
    std::uint32_t bones = 64;
    std::uint32_t clips = 1;
    std::uint32_t vertices = 0;
    std::uint32_t influences = 2; ///< For each vertex; at most `bones`.
    std::uint32_t keys = 30;      ///< Intervals in the first clip.
    std::uint32_t morphs = 0;     ///< Each moves a quarter of the vertices, and has keys in every clip.
};

/// A made-up character, the same on every run: limbs of five bones, clips that turn every bone and move the root
/// at 30 keys a second, and runs of vertices that share their bones, as in a real mesh.
[[nodiscard]] ModelData generateData(const GeneratedShape& shape);
[[nodiscard]] std::shared_ptr<const CoreModel> generateCore(const GeneratedShape& shape);

/// Interleaved positions and normals.
struct SkinnedVertices {
    explicit SkinnedVertices(std::size_t vertices) : floats(6 * vertices) {}

    SkinTargets targets(bool unitNormals) {
        const std::size_t count = floats.size() / 6;
        return {.positions = {&floats[0], 6 * sizeof(float), count},
                .normals = {&floats[3], 6 * sizeof(float), count},
                .unitNormals = unitNormals};
    }

    std::vector<float> floats;
};

} // namespace sinew::bench
