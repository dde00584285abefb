#pragma once

#include "job.hpp"

#include <sinew/core/allocator.hpp>
#include <sinew/render_adapters/render_adapter.hpp>

// Textures and geometry, converted to integers once.
namespace sinew::software {

struct Texture {
    static Result<Texture> create(const TextureSource& source, Allocator& allocator);

    detail::Buffer<fixed::Level> levels;
    detail::Buffer<std::int32_t> texels;
};

struct Geometry {
    /// Keeps its memory if that is large enough. On failure nothing changes.
    Result<void> assign(const GeometrySource& source, Allocator& allocator);

    struct UvRange {
        double scale = 1.0; ///< From the source's numbers to the mesh's.
        std::array<double, 2> center{};
        std::array<double, 2> extent{}; ///< From the centre.
    };

    fixed::Mesh mesh;
    std::span<const std::uint32_t> indices;
    std::span<const std::uint32_t> slots; ///< The palette entry of each of the mesh's bones.
    std::span<const double> morphExtents; ///< The largest component of each morph's offsets.
    std::size_t paletteSize = 0;
    double scale = 1.0;     ///< From the source's positions to the mesh's.
    double extent = 0.0;    ///< The largest component of a position. Both extents are in the mesh's units.
    double weightSum = 1.0; ///< The most that any vertex has, and at least 1.
    std::array<UvRange, 2> uvRanges;
    detail::Buffer<std::byte> storage;
};

} // namespace sinew::software
