#include "formats/gltf/sampler_codes.hpp"
#include "formats/gltf/write.hpp"
#include "image/image_file.hpp"
#include "pipeline/save/surfaces.hpp"

#include <array>

namespace sinew::io::gltf::writer {
namespace {

bool hasGltfSlot(TextureUsage usage) {
    return usage != TextureUsage::Other && usage != TextureUsage::Lightmap;
}

bool hasPhongColors(const Surface& surface) {
    return surface.ambient.head<3>().maxCoeff() > 0.0F || surface.specular.head<3>().maxCoeff() > 0.0F;
}

/// Which images a material can show.
std::vector<bool> usedImages(const ModelData& model) {
    std::vector<bool> used(model.images.size());
    for (const MaterialData& material : model.materials) {
        for (const MapData& map : material.maps) {
            if (map.binding.image >= 0 && hasGltfSlot(map.binding.usage)) {
                used[map.binding.image] = true;
            }
        }
    }
    return used;
}

struct ImageKind {
    const char* mimeType;
    const char* ending;
    const char* extension = nullptr; ///< That a texture needs to name such an image.
};

/// The kinds that glTF has extensions for. We cannot decode them, so they are copied unchecked.
std::optional<ImageKind> extendedKindOf(std::span<const std::byte> bytes) {
    const std::string_view ending = findImageIn(bytes).value_or(ImageContent{}).extension;
    for (const ImageKind& kind :
         {ImageKind{"image/webp", ".webp", "EXT_texture_webp"}, ImageKind{"image/ktx2", ".ktx2", "KHR_texture_basisu"},
          ImageKind{"image/avif", ".avif", "EXT_texture_avif"}}) {
        if (ending == kind.ending) {
            return kind;
        }
    }
    return std::nullopt;
}

struct WrittenImage {
    std::size_t index;
    const char* extension;
};

std::optional<WrittenImage> writeImage(Document& document, const ImageData& source) {
    std::optional<std::vector<std::byte>> bytes = document.context.readImage(source);
    if (!bytes) {
        return std::nullopt;
    }
    std::optional<ImageKind> kind = extendedKindOf(*bytes);
    if (!kind) {
        // Even one that is passed through is decoded, because a damaged image would make the whole file invalid.
        const Result<Image> decoded = decodeImage(*bytes, document.context.options().limits);
        if (!decoded) {
            document.context.warn("left out: " + decoded.error().message, "image", source.name);
            return std::nullopt;
        }
        const ImageFormat format = imageFormatOf(*bytes);
        kind = format == ImageFormat::Jpeg ? ImageKind{"image/jpeg", ".jpg"} : ImageKind{"image/png", ".png"};
        if (format != ImageFormat::Jpeg && format != ImageFormat::Png) {
            bytes = orFail(encodePng(*decoded));
        }
    }
    JsonValue image = document.describe(source, "image");
    image["mimeType"] = kind->mimeType;
    if (document.binary) {
        image["bufferView"] = document.addView(*bytes, Use::Other);
    } else {
        image["uri"] = toUri(document.context.addImageFile(source, kind->ending, std::move(*bytes)));
    }
    if (kind->extension != nullptr) {
        document.requireExtension(kind->extension);
    }
    return WrittenImage{document.add("images", std::move(image)), kind->extension};
}

class MaterialWriter {
public:
    explicit MaterialWriter(Document& document) : document_(document) {
        const ModelData& model = document.model;
        const std::vector<bool> used = usedImages(model);
        for (std::size_t image = 0; image < used.size(); ++image) {
            images_.push_back(used[image] ? writeImage(document, model.images[image]) : std::nullopt);
            document.context.reportProgress();
        }
        for (const MeshData& mesh : model.meshes) {
            for (const SubmeshData& submesh : mesh.submeshes) {
                mostUvSets_ = std::max(mostUvSets_, submesh.uvSets.size());
            }
        }
    }

    /// Returns how many UV sets it needs.
    std::size_t write(const MaterialData& source) {
        JsonValue material = document_.describe(source, "material");
        std::size_t uvSets = 0;
        for (const MapData& map : source.maps) {
            const TextureBinding& binding = map.binding;
            if (binding.image < 0) {
                document_.context.warn("a map without an image is left out", "material", source.name);
            } else if (!hasGltfSlot(binding.usage) ||
                       ownerOf(material, binding.usage).contains(slotOf(binding.usage))) {
                document_.context.warn("a map that has no place in a glTF material is left out", "material",
                                       source.name);
            } else if (binding.uvSet >= mostUvSets_) {
                document_.context.warn("a map whose UV set no mesh has is left out", "material", source.name);
            } else if (const std::optional<WrittenImage>& image = images_[binding.image]) {
                ownerOf(material, binding.usage)[slotOf(binding.usage)] = textureInfo(binding, *image);
                uvSets = std::max(uvSets, std::size_t{binding.uvSet} + 1);
            }
        }
        if (source.surface.wireframe) {
            document_.context.warn("glTF has no wireframe, so the surface is filled", "material", source.name);
        }
        if (source.surface.colorSpace == ColorSpace::Srgb && hasPhongColors(source.surface)) {
            document_.context.warn("glTF has no ambient or specular colour and no shininess; they are left out",
                                   "material", source.name);
        }
        writeSurface(source.surface, material);
        document_.add("materials", std::move(material));
        return uvSets;
    }

private:
    static const char* slotOf(TextureUsage usage) {
        static constexpr std::array slots{"baseColorTexture", "normalTexture", "metallicRoughnessTexture",
                                          "occlusionTexture", "emissiveTexture"};
        return slots[static_cast<std::size_t>(usage)];
    }

    static JsonValue& ownerOf(JsonValue& material, TextureUsage usage) {
        const bool nested = usage == TextureUsage::BaseColor || usage == TextureUsage::MetallicRoughness;
        return nested ? material["pbrMetallicRoughness"] : material;
    }

    JsonValue& extension(JsonValue& owner, const char* name) {
        document_.useExtension(name);
        return owner["extensions"][name] = JsonValue{};
    }

    void writeSurface(const Surface& surface, JsonValue& material) {
        Vector4 color = convertColor(surface.diffuse, surface.colorSpace, ColorSpace::Linear);
        JsonValue& pbr = material["pbrMetallicRoughness"];
        // In Cal3D's viewers a texture replaces the diffuse colour, so textured materials hold any leftover there.
        if (surface.colorSpace == ColorSpace::Srgb && pbr.contains(slotOf(TextureUsage::BaseColor))) {
            color.head<3>().setOnes();
        }
        if (surface.alphaMode == AlphaMode::Opaque) {
            color.w() = 1.0F;
        } else {
            material["alphaMode"] = surface.alphaMode == AlphaMode::Mask ? "MASK" : "BLEND";
        }
        if (surface.alphaMode == AlphaMode::Mask) {
            material["alphaCutoff"] = std::max(surface.alphaCutoff, 0.0F);
        }
        pbr["baseColorFactor"] = JsonValue::array(color);
        pbr["metallicFactor"] = std::clamp(surface.metallic, 0.0F, 1.0F);
        pbr["roughnessFactor"] = std::clamp(surface.roughness, 0.0F, 1.0F);
        if (const float brightest = surface.emissive.maxCoeff(); brightest > 0.0F) {
            const Vector3 within = surface.emissive / std::max(brightest, 1.0F);
            const Vector4 linear = convertColor(within.homogeneous(), surface.colorSpace, ColorSpace::Linear);
            material["emissiveFactor"] = JsonValue::array(Vector3{linear.head<3>()});
            if (brightest > 1.0F) {
                extension(material, "KHR_materials_emissive_strength")["emissiveStrength"] = brightest;
            }
        }
        if (surface.twoSided) {
            material["doubleSided"] = true;
        }
        if (surface.unlit) {
            extension(material, "KHR_materials_unlit");
        }
    }

    std::size_t addOnce(const char* array, const JsonValue& item) {
        const auto [entry, fresh] = known_.try_emplace(item.toText());
        return fresh ? entry->second = document_.add(array, item) : entry->second;
    }

    JsonValue textureInfo(const TextureBinding& binding, const WrittenImage& image) {
        static constexpr std::array wraps{10497, 33071, 33648};
        const MinFilter usual = binding.nearest ? MinFilter::Nearest : MinFilter::LinearMipmapLinear;
        const MinFilter minFilter = binding.minFilter == MinFilter::Default ? usual : binding.minFilter;
        const JsonValue sampler{{"magFilter", binding.nearest ? 9728 : 9729},
                                {"minFilter", minFilterCodes[static_cast<std::size_t>(minFilter)]},
                                {"wrapS", wraps[static_cast<std::size_t>(binding.wrapU)]},
                                {"wrapT", wraps[static_cast<std::size_t>(binding.wrapV)]}};
        JsonValue texture{{"sampler", addOnce("samplers", sampler)}};
        (image.extension != nullptr ? extension(texture, image.extension) : texture)["source"] = image.index;
        JsonValue info{{"index", addOnce("textures", texture)}, {"texCoord", binding.uvSet}};
        if (binding.usage == TextureUsage::Normal) {
            info["scale"] = binding.strength;
        } else if (binding.usage == TextureUsage::Occlusion) {
            info["strength"] = std::clamp(binding.strength, 0.0F, 1.0F);
        }
        if (binding.offset != Vector2::Zero() || binding.scale != Vector2::Ones() || binding.rotation != 0.0F) {
            extension(info, "KHR_texture_transform") = {{"offset", JsonValue::array(binding.offset)},
                                                        {"scale", JsonValue::array(binding.scale)},
                                                        {"rotation", binding.rotation}};
        }
        return info;
    }

    Document& document_;
    std::vector<std::optional<WrittenImage>> images_;
    std::map<std::string, std::size_t> known_;
    std::size_t mostUvSets_ = 1;
};

} // namespace

std::size_t firstVariant(const ModelData& model) {
    const std::vector<MaterialSetData>& sets = model.materialSets;
    return sets.size() > 1 && sets.front().name != "default" ? 0 : 1;
}

std::vector<std::size_t> writeMaterials(Document& document) {
    document.context.warnOfLooseImages();
    MaterialWriter writer{document};
    std::vector<std::size_t> uvSets;
    for (const MaterialData& material : document.model.materials) {
        uvSets.push_back(writer.write(material));
    }
    const std::vector<MaterialSetData>& sets = document.model.materialSets;
    for (std::size_t set = firstVariant(document.model); set < sets.size(); ++set) {
        document.useExtension("KHR_materials_variants");
        document.json["extensions"]["KHR_materials_variants"]["variants"].append(
            named(sets[set].name.empty() ? fmt::format("set {}", set) : sets[set].name));
    }
    return uvSets;
}

} // namespace sinew::io::gltf::writer
