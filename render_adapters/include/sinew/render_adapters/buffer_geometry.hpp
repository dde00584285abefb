#pragma once

#include <sinew/instance/draw_list.hpp>
#include <sinew/render_adapters/material.hpp>
#include <sinew/render_adapters/vertex_buffer.hpp>

namespace sinew {

/// A VertexBuffer as the geometry of a Scene's nodes, which any Renderer draws. Keep a pointer to it, and they follow
/// each edit of its members.
struct SINEW_API BufferGeometry final : HostGeometry {
    explicit BufferGeometry(VertexBuffer vertices, const Material& surface = {})
        : buffer(std::move(vertices)), material(surface) {}

    [[nodiscard]] Bounds bounds() const noexcept override { return buffer.bounds(); }
    [[nodiscard]] const void* kind() const noexcept override;

    VertexBuffer buffer;
    Material material;
};

} // namespace sinew
