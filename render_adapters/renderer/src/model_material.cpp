#include "model_material.hpp"

#include <core/data/validate_common.hpp>
#include <core/math/srgb.hpp>

namespace sinew::detail {
namespace {

/// A highlight of about the size and strength that glTF's model would give.
void setPbrColors(const Surface& surface, Material& out) {
    out.diffuse = out.ambient = linearToSrgb(surface.diffuse.head<3>());
    const float roughness = std::clamp(surface.roughness, 0.05F, 1.0F);
    const float metallic = std::clamp(surface.metallic, 0.0F, 1.0F);
    out.specular = (1.0F - roughness) * (Vector3::Constant(0.3F * (1.0F - metallic)) + 0.6F * metallic * out.diffuse);
    out.shininess = std::clamp(2.0F / (roughness * roughness * roughness * roughness) - 2.0F, 4.0F, 128.0F);
    out.emissive = linearToSrgb(surface.emissive);
    out.emissiveAfterTexture = true;
}

void setPhongColors(const Surface& surface, bool textured, Material& out) {
    // Exporters leave in a textured material whatever colours it had before it got its texture.
    out.diffuse = textured ? Vector3::Ones() : Vector3{surface.diffuse.head<3>()};
    out.ambient = textured || surface.ambient.head<3>().isZero() ? out.diffuse : Vector3{surface.ambient.head<3>()};
    out.emissive = surface.emissive;
    // Some write OpenGL's exponent, and others the highlight's strength, from 0 to 1.
    out.shininess = surface.shininess > 1.0F ? surface.shininess : 32.0F;
    out.specular = std::clamp(surface.shininess, 0.0F, 1.0F) * surface.specular.head<3>();
}

UvMatrix uvMatrixOf(const TextureBinding& binding) {
    const float cosine = std::cos(binding.rotation);
    const float sine = std::sin(binding.rotation);
    return {cosine * binding.scale.x(), sine * binding.scale.y(),   binding.offset.x(),
            -sine * binding.scale.x(),  cosine * binding.scale.y(), binding.offset.y()};
}

/// The texture has the first coordinates and the lightmap the second. The emissive map shares some, or takes free ones.
void bindMaps(const CoreMaterial& source, const MaterialTextures& textures, ModelMaterial& converted) {
    Material& out = converted.material;
    AttributeMapping& mapping = converted.mapping;
    const auto bind = [&](const TextureBinding& binding, TextureId texture, bool second) {
        mapping.uvSets[second ? 1 : 0] = binding.uvSet;
        (second ? mapping.secondUvMatrix : out.textureMatrix) = uvMatrixOf(binding);
        return MaterialMap{texture, binding.wrapU, binding.wrapV, binding.nearest, binding.minFilter};
    };
    const TextureBinding* color = findBinding(source, TextureUsage::BaseColor);
    const TextureBinding* lightmap = findBinding(source, TextureUsage::Lightmap);
    if (const TextureBinding* emissive = findBinding(source, TextureUsage::Emissive)) {
        out.emissiveMapOnSecondUvs =
            color != nullptr && (color->uvSet != emissive->uvSet || uvMatrixOf(*color) != uvMatrixOf(*emissive));
        out.emissiveMap = bind(*emissive, textures[2], out.emissiveMapOnSecondUvs);
    }
    if (color != nullptr) {
        out.texture = bind(*color, textures[0], false);
    }
    if (lightmap != nullptr) {
        out.lightmap = bind(*lightmap, textures[1], true);
    }
}

} // namespace

AttributeMapping AttributeMapping::canonicalFor(const CoreSubmesh& submesh) const {
    return {uvSets, secondUvMatrix, submesh.colors().empty() ? std::nullopt : linearFactor};
}

void AttributeMapping::gather(const CoreSubmesh& submesh, std::span<const std::uint32_t> vertices,
                              GeometryArrays& out) const {
    gatherItems(submesh.uvs(uvSets[0]), vertices, out.uvs[0]);
    gatherItems(submesh.uvs(uvSets[1]), vertices, out.uvs[1]);
    gatherItems(submesh.colors(), vertices, out.colors);
    if (const UvMatrix& rows = secondUvMatrix; rows != identityUvMatrix) {
        out.uvs[1].resize(vertices.size(), Vector2::Zero());
        for (Vector2& uv : out.uvs[1]) {
            uv = Vector2{rows[0] * uv.x() + rows[1] * uv.y() + rows[2], rows[3] * uv.x() + rows[4] * uv.y() + rows[5]};
        }
    }
    if (linearFactor) {
        // An adapter multiplies sRGB values, and the product of two is not quite the sRGB value of their product.
        const Vector3 factor = Vector3{linearFactor->data()}.cwiseMax(1e-6F);
        const Vector3 encoded = linearToSrgb(factor);
        for (Vector4& color : out.colors) {
            color.head<3>() = linearToSrgb(factor.cwiseProduct(color.head<3>())).cwiseQuotient(encoded);
        }
    }
}

const TextureBinding* findBinding(const CoreMaterial& material, TextureUsage usage) {
    const auto found = std::ranges::find_if(
        material.maps, [&](const CoreMap& map) { return map.binding.usage == usage && map.binding.image >= 0; });
    return found != material.maps.end() ? &found->binding : nullptr;
}

ModelMaterial convertMaterial(const CoreMaterial& source, const MaterialTextures& textures) {
    const Surface& surface = source.surface;
    ModelMaterial converted{{.twoSided = surface.twoSided, .wireframe = surface.wireframe, .unlit = surface.unlit}};
    Material& out = converted.material;
    bindMaps(source, textures, converted);
    if (surface.colorSpace == ColorSpace::Linear) {
        setPbrColors(surface, out);
        converted.mapping.linearFactor = {surface.diffuse.x(), surface.diffuse.y(), surface.diffuse.z()};
    } else {
        setPhongColors(surface, out.texture.texture != TextureId{}, out);
    }
    // The colour is meant for the few texels of its map that glow, and without them would flood the surface.
    const auto isEmissive = [](const CoreMap& map) { return map.binding.usage == TextureUsage::Emissive; };
    if (out.emissiveMap.texture == TextureId{} && std::ranges::any_of(source.maps, isEmissive)) {
        out.emissive.setZero();
    }
    if (surface.alphaMode == AlphaMode::Blend) {
        out.blend = Blend::Alpha;
        out.opacity = surface.diffuse.w();
    } else if (surface.alphaMode == AlphaMode::Mask) {
        out.alphaCutoff = std::min(surface.alphaCutoff / std::max(surface.diffuse.w(), 1e-6F), 2.0F);
    }
    return converted;
}

AttributeMapping mappingForOverride(const CoreMaterial& source) {
    const bool linear = source.surface.colorSpace == ColorSpace::Linear;
    return {.linearFactor = linear ? std::optional{std::array{1.0F, 1.0F, 1.0F}} : std::nullopt};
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
