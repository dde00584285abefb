#pragma once

#include <sinew/core/mesh_data.hpp>

#include <cstddef>
#include <span>
#include <utility>

namespace sinew::detail {

/// Says at which LOD level each list with a recorded error is drawn. The lists of all the meshes are taken in the order
/// of their errors, and a list's level is the share of their triangles that is left once it has been taken.
class LodSchedule {
public:
    explicit LodSchedule(std::span<const MeshData> meshes);

    /// The `lod` section of one of those meshes; empty if it has no errors.
    [[nodiscard]] std::vector<std::byte> sectionOf(const MeshData& mesh) const;

private:
    std::vector<std::pair<float, float>> shares_; // by ascending error
};

} // namespace sinew::detail
