#pragma once

#include "support/vertices.hpp"

#include <gtest/gtest.h>

namespace sinew::test {

/// Where a vertex buffer keeps its attributes.
struct Layout {
    static constexpr int absent = -1;

    const char* name = "";
    std::size_t stride = 0;
    int position = absent; ///< Byte offset in the vertex, as are the next two.
    int normal = absent;
    int tangent = absent;
    bool separate = false; ///< Each attribute has a stretch of the buffer to itself.
    bool unitNormals = true;
    DirectionFormat format = DirectionFormat::Float;
};

/// The usual layouts and some awkward ones. Those with tangents need a model that has them.
std::span<const Layout> everyLayout();

/// The same for packed normals and tangents.
std::span<const Layout> everyPackedLayout();

/// A vertex buffer that knows whether anything but its vertices' attributes was written to.
class GuardedVertices {
public:
    /// The first vertex is `misalignment` bytes past a cache line's start.
    GuardedVertices(const Layout& layout, std::size_t count, std::size_t misalignment = 0);

    /// They claim room for `spare` more vertices, which count as guards.
    [[nodiscard]] SkinTargets targets(std::size_t spare = 0);
    /// Attributes that the layout lacks are empty. Packed ones are decoded as a GPU does it.
    [[nodiscard]] Vertices read() const;
    [[nodiscard]] ::testing::AssertionResult guardsIntact() const;
    [[nodiscard]] ::testing::AssertionResult untouched() const;

    static constexpr std::size_t maxSpare = 32;

private:
    /// Of attribute 0, 1 or 2 of the first vertex.
    [[nodiscard]] std::optional<std::size_t> offsetOf(std::size_t attribute) const;

    Layout layout_;
    std::size_t count_;
    std::size_t regionBytes_;
    std::vector<std::byte> bytes_;
    std::size_t start_;
};

} // namespace sinew::test
