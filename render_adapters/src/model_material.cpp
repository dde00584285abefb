#include "model_material.hpp"

#include "validate_common.hpp"

namespace sinew::detail {
namespace {

/// A highlight of about the size and strength that glTF's model would give.
void setPhysicalColors(const Surface& surface, bool emissiveMap, Material& out) {
    out.diffuse = out.ambient = linearToSrgb(surface.diffuse.head<3>());
    const float roughness = std::clamp(surface.roughness, 0.05F, 1.0F);
    const float metallic = std::clamp(surface.metallic, 0.0F, 1.0F);
    out.specular = (1.0F - roughness) * (Vector3::Constant(0.3F * (1.0F - metallic)) + 0.6F * metallic * out.diffuse);
    out.shininess = std::clamp(2.0F / (roughness * roughness * roughness * roughness) - 2.0F, 4.0F, 128.0F);
    // The factor is meant for the few texels of that map that glow.
    out.emissive = emissiveMap ? Vector3::Zero() : linearToSrgb(surface.emissive);
}

void setClassicColors(const Surface& surface, bool textured, Material& out) {
    // Exporters leave in a textured material whatever colours it had before it got its texture.
    out.diffuse = textured ? Vector3::Ones() : Vector3{surface.diffuse.head<3>()};
    out.ambient = textured || surface.ambient.head<3>().isZero() ? out.diffuse : Vector3{surface.ambient.head<3>()};
    out.emissive = surface.emissive;
    // Some write OpenGL's exponent, and others the highlight's strength, from 0 to 1.
    out.shininess = surface.shininess > 1.0F ? surface.shininess : 32.0F;
    out.specular = std::clamp(surface.shininess, 0.0F, 1.0F) * surface.specular.head<3>();
}

} // namespace

Vector3 linearToSrgb(const Vector3& color) {
    return color.unaryExpr([](float linear) {
        return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1.0F / 2.4F) - 0.055F;
    });
}

const TextureBinding* findBinding(const CoreMaterial& material, TextureUsage usage) {
    const auto found = std::ranges::find_if(
        material.maps, [&](const CoreMap& map) { return map.binding.usage == usage && map.binding.image >= 0; });
    return found != material.maps.end() ? &found->binding : nullptr;
}

ModelMaterial convertMaterial(const CoreMaterial& source, TextureId texture, TextureId lightmap) {
    const Surface& surface = source.surface;
    ModelMaterial converted{
        .material = {.twoSided = surface.twoSided, .wireframe = surface.wireframe, .unlit = surface.unlit},
        .linearColors = surface.colorSpace == ColorSpace::Linear};
    Material& out = converted.material;
    if (converted.linearColors) {
        setPhysicalColors(surface, findBinding(source, TextureUsage::Emissive) != nullptr, out);
    } else {
        setClassicColors(surface, texture != TextureId{}, out);
    }
    if (surface.alphaMode == AlphaMode::Blend) {
        out.blend = Blend::Alpha;
        out.opacity = surface.diffuse.w();
    } else if (surface.alphaMode == AlphaMode::Mask) {
        out.alphaCutoff = std::min(surface.alphaCutoff / std::max(surface.diffuse.w(), 1e-6F), 2.0F);
    }
    if (const TextureBinding* binding = findBinding(source, TextureUsage::BaseColor)) {
        out.texture = {texture, binding->wrapU, binding->wrapV, binding->nearest};
        converted.uvSets[0] = binding->uvSet;
        const float cosine = std::cos(binding->rotation);
        const float sine = std::sin(binding->rotation);
        out.textureMatrix = {cosine * binding->scale.x(), sine * binding->scale.y(),   binding->offset.x(),
                             -sine * binding->scale.x(),  cosine * binding->scale.y(), binding->offset.y()};
    }
    if (const TextureBinding* binding = findBinding(source, TextureUsage::Lightmap)) {
        out.lightmap = {lightmap, binding->wrapU, binding->wrapV, binding->nearest};
        converted.uvSets[1] = binding->uvSet;
    }
    return converted;
}

Material withTexture(Material material, TextureId texture) {
    if (texture != TextureId{}) {
        material.texture.texture = texture;
        const bool solid = material.blend == Blend::Copy && material.opacity >= 1.0F && material.alphaCutoff == 0.0F;
        material.alphaCutoff = solid ? 0.5F : material.alphaCutoff;
    }
    return material;
}

Result<void> checkMaterial(const Material& material) {
    const auto usable = [](float number) { return isUsable(number); };
    if (!isUsable(material.ambient) || !isUsable(material.diffuse) || !isUsable(material.specular) ||
        !isUsable(material.emissive) ||
        !isUsable(Vector3{material.shininess, material.opacity, material.alphaCutoff}) ||
        !std::ranges::all_of(material.textureMatrix, usable)) {
        return badArgument("the material has a number that is not finite");
    }
    return {};
}

} // namespace sinew::detail
