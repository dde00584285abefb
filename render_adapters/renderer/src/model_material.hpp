#pragma once

#include "geometry_arrays.hpp"

#include <sinew/core/core_material.hpp>
#include <sinew/core/core_mesh.hpp>
#include <sinew/render_adapters/material.hpp>

namespace sinew::detail {

using UvMatrix = std::array<float, 6>;
inline constexpr UvMatrix identityUvMatrix{1.0F, 0.0F, 0.0F, 0.0F, 1.0F, 0.0F};

/// How a material reads a submesh's UVs and colours.
struct AttributeMapping {
    std::array<std::uint32_t, 2> uvSets{0, 1};  ///< The submesh's, for the geometry's two.
    UvMatrix secondUvMatrix = identityUvMatrix; ///< An adapter has a matrix only for the first.
    /// If the colours are linear, the linear factor by which the material multiplies them.
    std::optional<std::array<float, 3>> linearFactor;

    bool operator==(const AttributeMapping&) const = default;

    /// Without what makes no difference to that submesh, so that materials can share its geometry.
    [[nodiscard]] AttributeMapping canonicalFor(const CoreSubmesh& submesh) const;
    /// Fills in the UVs and colours of those vertices.
    void gather(const CoreSubmesh& submesh, std::span<const std::uint32_t> vertices, GeometryArrays& out) const;
};

/// A model's material, and what it asks of the vertices.
struct ModelMaterial {
    Material material;
    AttributeMapping mapping;
    bool replaced = false; ///< By the program, whose textures are not the model's to load again.
};

/// The usages that are drawn, in the order of mapsOf().
inline constexpr std::array drawnUsages{TextureUsage::BaseColor, TextureUsage::Lightmap, TextureUsage::Emissive};
using MaterialTextures = std::array<TextureId, drawnUsages.size()>;

inline std::array<const MaterialMap*, drawnUsages.size()> mapsOf(const Material& material) {
    return {&material.texture, &material.lightmap, &material.emissiveMap};
}

/// The first map of that usage that has an image, or null.
const TextureBinding* findBinding(const CoreMaterial& material, TextureUsage usage);

/// Any of the textures may be none.
ModelMaterial convertMaterial(const CoreMaterial& source, const MaterialTextures& textures);

/// How the vertices are read when another material takes the place of that one.
AttributeMapping mappingForOverride(const CoreMaterial& source);

/// The material with that texture in place of its own, unless the id is none.
Material withTexture(Material material, TextureId texture);

Result<void> checkMaterial(const Material& material);

} // namespace sinew::detail
