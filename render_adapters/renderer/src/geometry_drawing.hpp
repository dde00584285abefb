#pragma once

#include "draw_context.hpp"

namespace sinew::detail {

/// Queues vertex buffers, loose vertices and sprites.
class GeometryDrawing {
public:
    explicit GeometryDrawing(DrawContext& context) : context_(context) {}

    Result<void> draw(const VertexBuffer& buffer, const Material& material, const Matrix3x4& world);
    Result<void> draw(Primitive primitive, std::span<const ColoredVertex> vertices, const Material& material,
                      const Matrix3x4& world);
    Result<void> draw(std::span<const Sprite> sprites, const Material& material);

private:
    struct DrawState {
        Primitive primitive;
        const ShadeState& shade;
        bool wireframe;
        const Matrix3x4& world;
    };

    void addVertex(const Vector3& position, const Vector4& color, const Vector2& uv);
    Result<void> drawArrays(const DrawState& drawState);
    /// In as few draws as the adapter's limit on vertices allows.
    template <typename AddItem>
    Result<void> drawItems(const DrawState& drawState, std::size_t count, std::size_t verticesEach,
                           const AddItem& addItem);

    DrawContext& context_;
    GeometryArrays arrays_;
    std::vector<std::pair<float, std::size_t>> spriteOrder_;
};

} // namespace sinew::detail
