#pragma once

#include <sinew/render_adapters/vertex_buffer.hpp>

namespace sinew::detail {

/// In the order of their VertexFormat bits.
enum class Attribute : std::uint8_t { Position, Normal, FaceNormal, Uv0, Uv1, Intensity, Color };
inline constexpr std::array<std::size_t, 7> componentCounts{3, 3, 3, 2, 2, 1, 4};

constexpr VertexFormat flagOf(std::size_t attribute) {
    return static_cast<VertexFormat>(1U << attribute);
}

/// An attribute that the format lacks is empty.
struct VertexArrays {
    std::array<std::vector<float>, componentCounts.size()> numbers;
    std::vector<std::uint32_t> indices;

    template <typename Element>
    [[nodiscard]] std::span<Element> view(Attribute attribute) {
        std::vector<float>& floats = numbers[static_cast<std::size_t>(attribute)];
        return {reinterpret_cast<Element*>(floats.data()), floats.size() * sizeof(float) / sizeof(Element)};
    }
    [[nodiscard]] std::size_t vertexCount() const { return numbers[0].size() / 3; }
};

struct PackedAttribute {
    std::vector<std::uint16_t> steps;
    std::array<double, 4> least{};
    std::array<double, 4> step{};
};

/// What a VertexBuffer, its locks and the Renderers that drew it share.
struct VertexStore {
    explicit VertexStore(const VertexBufferOptions& given);

    void lock();
    void unlock();
    /// Of the working copy.
    void resize(std::size_t vertices, std::size_t indices);
    /// Copies out what the last unlock left.
    void copyCommitted(VertexArrays& out) const;

    VertexBufferOptions options;
    VertexArrays working; // with room for the capacities, so that spans survive setCounts()
    std::size_t locks = 0;
    bool written = false;

    std::uint64_t revision = 0;
    VertexArrays committed; // of a packed buffer, only the indices
    std::array<PackedAttribute, componentCounts.size()> packed;
    std::size_t vertexCount = 0;
    Bounds bounds;
    BoundingSphere sphere;

private:
    void commit();
};

} // namespace sinew::detail
