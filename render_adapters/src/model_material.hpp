#pragma once

#include <sinew/core/core_material.hpp>
#include <sinew/render_adapters/material.hpp>

namespace sinew::detail {

/// A model's material, and what it asks of the vertices.
struct ModelMaterial {
    Material material;
    std::array<std::uint32_t, 2> uvSets{0, 1}; ///< Of the submesh, for the texture and the lightmap.
    bool linearColors = false;
    bool replaced = false; ///< By the program, whose textures are not the model's to load again.
};

/// The first map of that usage that has an image, or null.
const TextureBinding* findBinding(const CoreMaterial& material, TextureUsage usage);

/// Either texture may be none.
ModelMaterial convertMaterial(const CoreMaterial& source, TextureId texture, TextureId lightmap);

Vector3 linearToSrgb(const Vector3& color);

/// See ModelDrawOptions::texture.
Material withTexture(Material material, TextureId texture);

Result<void> checkMaterial(const Material& material);

} // namespace sinew::detail
