#pragma once

#include <sinew/core/mesh_data.hpp>

#include <array>
#include <span>

namespace sinew::detail {

/// Measures how much of a submesh's morphs a coarser list of its triangles loses.
class MorphMeter {
public:
    /// A morph, and how far it moves one vertex.
    using Offset = std::pair<std::uint32_t, std::array<float, 3>>;

    /// A vertex that the coarser triangles lack.
    struct Loss {
        std::uint32_t vertex;
        std::uint32_t triangle; // the one that stands in for it
        double error;
    };

    /// `greatestWeights` has one for each of the model's morphs.
    MorphMeter(const SubmeshData& submesh, std::span<const float> greatestWeights);

    [[nodiscard]] bool hasMorphs() const { return morphs_ > 0; }
    /// In the order of the morphs and without zeros, so vertices that move alike have equal lists.
    [[nodiscard]] const std::vector<Offset>& offsetsOf(std::size_t vertex) const { return offsets_[vertex]; }

    /// Those of `dropped` whose offsets differ by more than `tolerance` from those of the triangles that replace them.
    /// Morphs are played together, so their errors are added as independent ones are: by their squares.
    [[nodiscard]] std::vector<Loss> losses(std::span<const std::uint32_t> dropped,
                                           std::span<const std::uint32_t> triangles, double tolerance) const;

private:
    class Search;

    std::span<const Vector3> positions_;
    std::vector<std::vector<Offset>> offsets_; // by vertex
    std::size_t morphs_ = 0;                   // above the greatest in any list
};

} // namespace sinew::detail
