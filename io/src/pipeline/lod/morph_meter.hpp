#pragma once

#include <sinew/core/mesh_data.hpp>

#include <array>
#include <span>

namespace sinew::detail {

/// Measures how much of a submesh's morphs a coarser list of its triangles loses.
class MorphMeter {
public:
    /// A morph, and what it adds to one vertex's position, normal and tangent.
    using Offset = std::pair<std::uint32_t, std::array<float, 9>>;

    /// A vertex that the coarser triangles lack.
    struct Loss {
        std::uint32_t vertex;
        std::uint32_t triangle; // the one that stands in for it
        double error;
    };

    /// `greatestWeights` has one for each of the model's morphs.
    MorphMeter(const SubmeshData& submesh, std::span<const float> greatestWeights);

    [[nodiscard]] bool hasMorphs() const { return hasMorphs_; }
    [[nodiscard]] bool changes(std::size_t vertex) const { return !offsets_[vertex].empty(); }
    [[nodiscard]] std::span<const Offset> offsetsOf(std::size_t vertex) const { return offsets_[vertex]; }
    /// The square of what losses() calls the error, between `wanted` and those shares of three vertices.
    [[nodiscard]] double squaredErrorOf(std::span<const Offset> wanted, const std::uint32_t* corners,
                                        const Eigen::Vector3d& shares, double squaredReach) const;
    /// Equal for vertices that every morph moves alike, and shades roughly alike.
    [[nodiscard]] std::vector<Offset> keyOf(std::size_t vertex) const;

    /// Those of `dropped` whose offsets differ by more than `tolerance` from those of the triangles that replace them.
    /// Morphs are played together, so their errors are added as independent ones are: by their squares.
    /// A wrong normal or tangent counts as the height that such a slope gains on the way to the nearest corner.
    [[nodiscard]] std::vector<Loss> losses(std::span<const std::uint32_t> dropped,
                                           std::span<const std::uint32_t> triangles, double tolerance) const;

private:
    class Search;

    std::span<const Vector3> positions_;
    std::vector<std::vector<Offset>> offsets_; // by vertex, in the order of the morphs
    bool hasMorphs_ = false;
};

} // namespace sinew::detail
