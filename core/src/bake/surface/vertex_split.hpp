#pragma once

#include "base/byte_budget.hpp"

#include <sinew/core/mesh_data.hpp>

#include <span>

// A vertex has one normal and one tangent, so where its triangles need several, it is split into copies.

namespace sinew::detail {

/// Corners of one vertex share a copy if their labels are equal.
using CornerLabel = std::uint64_t;
/// For a corner that any copy suits.
inline constexpr CornerLabel anyCopy = 0;

/// A vertex's copies take its place in the order, so a progressive mesh drops them one after another.
struct VertexSplit {
    /// Vertex v becomes those from firstCopies[v] up to firstCopies[v + 1].
    std::vector<std::uint32_t> firstCopies;
    std::vector<std::uint32_t> indices; // the triangles, over the copies

    [[nodiscard]] bool addsCopies() const { return firstCopies.back() >= firstCopies.size(); }
};

/// `labels` has one for each of data.indices, or is empty to split nothing.
VertexSplit planSplit(const SubmeshData& data, std::span<const CornerLabel> labels);

/// For each copy, the vertex that it came from.
std::vector<std::uint32_t> originsOf(std::span<const std::uint32_t> firstCopies);

/// Springs, LOD levels and collapses lead to the first copy of each vertex.
Result<SubmeshData> applySplit(const SubmeshData& data, const VertexSplit& split, ByteBudget budget);

/// Undoes a split: each vertex is its first copy again.
SubmeshData joinCopies(const SubmeshData& data, std::span<const std::uint32_t> firstCopies);

/// Gives each first copy its vertex's old number, and puts the others after them. There must be no collapses.
SubmeshData withCopiesLast(const SubmeshData& data, std::span<const std::uint32_t> firstCopies);

} // namespace sinew::detail
