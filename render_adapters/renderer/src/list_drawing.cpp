#include "list_drawing.hpp"

#include <sinew/render_adapters/buffer_geometry.hpp>

namespace sinew {

using namespace detail;

namespace {

const char bufferKind = 0;

Result<void> drawItem(const DrawItem& item, TextureId texture, GeometryDrawing& geometry,
                      CharacterDrawing& characters) {
    const ModelDrawOptions options{.bounds = item.bounds, .cull = false, .texture = texture};
    if (item.model != nullptr) {
        return characters.draw(*item.model, item.world, options);
    }
    if (item.core != nullptr) {
        const CharacterInstance instance{.world = item.world, .meshes = {&item.mesh, 1}};
        return characters.draw(*item.core, {&instance, 1}, options);
    }
    if (item.host->kind() != &bufferKind) {
        return {};
    }
    const auto& own = static_cast<const BufferGeometry&>(*item.host);
    return geometry.draw(own.buffer, withTexture(own.material, texture), item.world);
}

} // namespace

const void* BufferGeometry::kind() const noexcept {
    return &bufferKind;
}

Result<void> detail::drawList(const DrawList& list, DrawContext& context, GeometryDrawing& geometry,
                              CharacterDrawing& characters) {
    context.syncView();
    for (const DrawItem& item : list.items()) {
        // Never loaded by name, since the name may come from a file.
        const std::optional<TextureId> texture =
            item.texture.empty() ? std::nullopt : context.resources.textures().find(item.texture);
        SINEW_TRY(drawItem(item, texture.value_or(TextureId{}), geometry, characters));
    }
    return {};
}

} // namespace sinew
