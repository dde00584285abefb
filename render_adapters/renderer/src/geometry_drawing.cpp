#include "geometry_drawing.hpp"

#include <core/data/validate_common.hpp>
#include <core/scene/detail_levels.hpp>
#include <render_adapters/primitives.hpp>

namespace sinew::detail {

Result<void> GeometryDrawing::draw(const VertexBuffer& buffer, const Material& material, const Matrix3x4& world) {
    SINEW_TRY(checkWorld(world));
    const Result<ShadeState> shade = context_.shadeOf(material);
    SINEW_TRY(shade);
    const Bounds finest = buffer.bounds();
    const Vector3 center = finest.empty() ? Vector3::Zero() : finest.center();
    const VertexBuffer* level = buffer.lodAt(switchDistance(context_.eye, transformPoint(world, center)));
    if (level == nullptr) {
        ++context_.counters.culled;
        return {};
    }
    if (context_.isOutOfSight(level->bounds(), world)) {
        return {};
    }
    const Result<Drawable> drawable = context_.resources.drawable(*level, material.wireframe);
    SINEW_TRY(drawable);
    context_.enqueue(*drawable, *shade, world, center);
    return {};
}

void GeometryDrawing::addVertex(const Vector3& position, const Vector4& color, const Vector2& uv) {
    arrays_.positions.push_back(position);
    arrays_.colors.push_back(color);
    arrays_.uvs[0].push_back(uv);
}

Result<void> GeometryDrawing::drawArrays(const DrawState& drawState) {
    auto [primitive, shade, wireframe, world] = drawState;
    Bounds box;
    for (const Vector3& position : arrays_.positions) {
        box.extend(position);
    }
    if (box.empty() || context_.isOutOfSight(box, world)) {
        return {};
    }
    if (wireframe && primitive == Primitive::Triangles) {
        toEdges(arrays_.indices, arrays_.edges);
        primitive = Primitive::Lines;
    }
    const Result<AdapterGeometry> geometry = context_.resources.transient(arrays_.source());
    SINEW_TRY(geometry);
    context_.enqueue({*geometry, primitive, arrays_.indices.size()}, shade, world, box.center());
    return {};
}

template <typename AddItem>
Result<void> GeometryDrawing::drawItems(const DrawState& drawState, std::size_t count, std::size_t verticesEach,
                                        const AddItem& addItem) {
    const std::size_t most = context_.adapter.capabilities().maxVertices;
    const std::size_t perDraw = most == 0 ? count : std::max<std::size_t>(most / verticesEach, 1);
    for (std::size_t first = 0; first < count; first += perDraw) {
        arrays_.clear();
        for (std::size_t item = first; item < std::min(first + perDraw, count); ++item) {
            addItem(item);
        }
        SINEW_TRY(drawArrays(drawState));
    }
    return {};
}

Result<void> GeometryDrawing::draw(Primitive primitive, std::span<const ColoredVertex> vertices,
                                   const Material& material, const Matrix3x4& world) {
    SINEW_TRY(checkWorld(world));
    if (vertices.size() % cornersOf(primitive) != 0) {
        return badArgument("there are ", vertices.size(), " vertices, but each primitive takes ", cornersOf(primitive));
    }
    const Result<ShadeState> shade = context_.shadeOf(material);
    SINEW_TRY(shade);
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        if (!isUsable(vertices[index].position) || !isUsable(vertices[index].color) || !isUsable(vertices[index].uv)) {
            return badArgument("vertex ", index, " has a number that is not finite");
        }
    }
    const std::size_t corners = cornersOf(primitive);
    return drawItems({primitive, *shade, material.wireframe, world}, vertices.size() / corners, corners,
                     [&](std::size_t item) {
                         for (const ColoredVertex& vertex : vertices.subspan(item * corners, corners)) {
                             arrays_.indices.push_back(static_cast<std::uint32_t>(arrays_.positions.size()));
                             addVertex(vertex.position, vertex.color, vertex.uv);
                         }
                     });
}

Result<void> GeometryDrawing::draw(std::span<const Sprite> sprites, const Material& material) {
    Result<ShadeState> shade = context_.shadeOf(material);
    SINEW_TRY(shade);
    shade->twoSided = true; // a negative size flips the picture
    const bool sorted = context_.orderOf(*shade) > DrawOrder::ByState;
    spriteOrder_.clear();
    for (const Sprite& sprite : sprites) {
        if (!isUsable(sprite.center) || !isUsable(sprite.size) || !isUsable(sprite.rotation) ||
            !isUsable(sprite.color) || !isUsable(sprite.uvTopLeft) || !isUsable(sprite.uvBottomRight)) {
            return badArgument("sprite ", spriteOrder_.size(), " has a number that is not finite");
        }
        spriteOrder_.emplace_back(sorted ? -context_.distanceTo(sprite.center) : 0.0F, spriteOrder_.size());
    }
    std::ranges::sort(spriteOrder_);

    const Vector3 right = context_.view.view.row(0).head<3>();
    const Vector3 up = context_.view.view.row(1).head<3>();
    return drawItems(
        {Primitive::Triangles, *shade, material.wireframe, Matrix3x4::Identity()}, sprites.size(), 4,
        [&](std::size_t item) {
            const Sprite& sprite = sprites[spriteOrder_[item].second];
            const float cosine = std::cos(sprite.rotation);
            const float sine = std::sin(sprite.rotation);
            const Vector3 across = 0.5F * sprite.size.x() * (cosine * right + sine * up);
            const Vector3 upwards = 0.5F * sprite.size.y() * (cosine * up - sine * right);
            const auto first = static_cast<std::uint32_t>(arrays_.positions.size());
            addVertex(sprite.center - across + upwards, sprite.color, sprite.uvTopLeft);
            addVertex(sprite.center - across - upwards, sprite.color, {sprite.uvTopLeft.x(), sprite.uvBottomRight.y()});
            addVertex(sprite.center + across - upwards, sprite.color, sprite.uvBottomRight);
            addVertex(sprite.center + across + upwards, sprite.color, {sprite.uvBottomRight.x(), sprite.uvTopLeft.y()});
            arrays_.indices.insert(arrays_.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
        });
}

} // namespace sinew::detail
