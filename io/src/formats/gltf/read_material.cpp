#include "formats/gltf/read.hpp"

#include "formats/gltf/sampler_codes.hpp"
#include "formats/gltf/specular_glossiness.hpp"
#include "image/image_file.hpp"
#include "support/text.hpp"

#include <numeric>

namespace sinew::io::gltf::reading {
namespace {

constexpr std::string_view variantsExtension = "KHR_materials_variants";

/// What an image of the file became.
struct ImageLink {
    std::int32_t image = -1;
    std::string name;
};

ImageLink readImage(const Json& item, Import& import) {
    Document& document = import.document;
    document.take(1, sizeof(ImageData) + sizeof(ImageLink));
    ImageData image{.name = document.copy(item["name"].text("")),
                    .mimeType = document.copy(item["mimeType"].text("")),
                    .extras = document.extrasOf(item)};
    ImageLink link{.name = image.name};
    const Json uri = item["uri"];
    if (const Json view = item["bufferView"]) {
        const std::uint32_t index = view.indexIn(document["bufferViews"]);
        Bytes bytes = document.view(index);
        if (document.isExternal(index)) {
            const std::optional<ImageContent> content = findImageIn(bytes);
            if (!content) {
                view.warn("holds no image; it is left out");
                return link;
            }
            bytes = bytes.first(content->size);
        }
        document.take(bytes.size(), 1);
        image.bytes.assign(bytes.begin(), bytes.end());
    } else if (!uri) {
        // An image with no source is as good as an empty one.
    } else if (std::optional<DataUri> embedded = decodeDataUri(uri)) {
        document.take(embedded->bytes.size(), 1);
        image.bytes = std::move(embedded->bytes);
        image.mimeType = image.mimeType.empty() ? embedded->mimeType : image.mimeType;
    } else {
        auto [file, reference] = document.find(uri, &LoadContext::findImage);
        link.name = std::move(reference);
        if (!file) {
            uri.warn("{}; the image is left out", file.error().message);
            return link;
        }
        image.path = file->path;
        image.name = image.name.empty() ? link.name : image.name;
    }
    if (image.bytes.empty() && image.path.empty()) {
        item.warn("has no data, and is left out");
        return link;
    }
    link.image = static_cast<std::int32_t>(import.model.images.size());
    import.model.images.push_back(std::move(image));
    return link;
}

TextureWrap wrapOf(const Json& mode) {
    constexpr std::uint64_t repeat = 10497;
    constexpr std::uint64_t clamp = 33071;
    constexpr std::uint64_t mirror = 33648;
    const std::uint64_t code = mode.natural(repeat);
    if (code != repeat && code != clamp && code != mirror) {
        mode.warn("{} is not a wrap mode; the texture repeats", code);
    }
    return code == clamp ? TextureWrap::Clamp : (code == mirror ? TextureWrap::Mirror : TextureWrap::Repeat);
}

MinFilter minFilterOf(const Json& filter) {
    const std::size_t index = std::ranges::find(minFilterCodes, filter.natural(0)) - minFilterCodes.begin();
    if (index == minFilterCodes.size()) {
        filter.warn("{} is not a filter; the renderer chooses one", filter.natural());
        return MinFilter::Default;
    }
    return static_cast<MinFilter>(index);
}

/// Blender writes -1 for a UV map that the mesh lacks.
std::uint32_t uvSetOf(const Json& set) {
    if (set.number(0.0F) == -1.0F) {
        set.warn("is -1; the first UV set is used");
        return 0;
    }
    return static_cast<std::uint32_t>(set.natural(0));
}

/// The plain image if there is one, since every decoder knows PNG and JPEG.
Json sourceOf(const Json& texture) {
    Json source = texture["source"];
    for (const char* name : {"EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu", "MSFT_texture_dds"}) {
        source = source ? source : texture.extension(name)["source"];
    }
    return source;
}

class MaterialReader {
public:
    MaterialReader(Import& import, std::span<const ImageLink> images)
        : document_(import.document), images_(images), converter_(import.document, import.model.images) {}

    MaterialData read(const Json& item) {
        document_.take(1, sizeof(MaterialData));
        material_ = {.name = document_.copy(item["name"].text("")), .extras = document_.extrasOf(item)};
        Surface& surface = material_.surface;
        surface.colorSpace = ColorSpace::Linear;
        const Json glossy = item.extension("KHR_materials_pbrSpecularGlossiness");
        if (glossy) {
            readSpecularGlossiness(glossy);
            converter_.convert(material_, glossy);
            item["pbrMetallicRoughness"].markHandled(); // a stand-in for readers that lack the extension
        } else {
            readMetallicRoughness(item["pbrMetallicRoughness"]);
        }
        item["emissiveFactor"].numbers({surface.emissive.data(), 3});
        surface.emissive *= item.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1.0F);
        if (const Json mode = item["alphaMode"]) {
            constexpr std::array modes{AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend};
            surface.alphaMode = modes[mode.oneOf({"OPAQUE", "MASK", "BLEND"})];
        }
        surface.alphaCutoff = item["alphaCutoff"].number(0.5F);
        surface.twoSided = item["doubleSided"].flag();
        surface.unlit = static_cast<bool>(item.extension("KHR_materials_unlit"));
        addMap(item, "normalTexture", TextureUsage::Normal);
        addMap(item, "occlusionTexture", TextureUsage::Occlusion);
        addMap(item, "emissiveTexture", TextureUsage::Emissive);
        return std::move(material_);
    }

private:
    void readMetallicRoughness(const Json& model) {
        Surface& surface = material_.surface;
        model["baseColorFactor"].numbers({surface.diffuse.data(), 4});
        surface.metallic = model["metallicFactor"].number(1.0F);
        surface.roughness = model["roughnessFactor"].number(1.0F);
        addMap(model, "baseColorTexture", TextureUsage::BaseColor);
        addMap(model, "metallicRoughnessTexture", TextureUsage::MetallicRoughness);
    }

    void readSpecularGlossiness(const Json& model) {
        Surface& surface = material_.surface;
        model["diffuseFactor"].numbers({surface.diffuse.data(), 4});
        surface.specular = Vector4::Ones();
        model["specularFactor"].numbers({surface.specular.data(), 3});
        surface.roughness = 1.0F - model["glossinessFactor"].number(1.0F);
        addMap(model, "diffuseTexture", TextureUsage::BaseColor);
        addMap(model, "specularGlossinessTexture", TextureUsage::Other);
    }

    void addMap(const Json& owner, std::string_view key, TextureUsage usage) {
        const Json reference = owner[key];
        if (!reference) {
            return;
        }
        document_.take(1, sizeof(MapData));
        MapData& map = material_.maps.emplace_back(MapData{.type = std::string{key}});
        TextureBinding& binding = map.binding;
        binding.usage = usage;
        binding.strength = reference[usage == TextureUsage::Normal ? "scale" : "strength"].number(1.0F);
        const Json transform = reference.extension("KHR_texture_transform");
        reference["texCoord"].markHandled();
        binding.uvSet = uvSetOf(transform["texCoord"] ? transform["texCoord"] : reference["texCoord"]);
        transform["offset"].numbers({binding.offset.data(), 2});
        transform["scale"].numbers({binding.scale.data(), 2});
        binding.rotation = transform["rotation"].number(0.0F);
        const Json texture = reference["index"].itemOf(document_["textures"]);
        if (const Json source = sourceOf(texture)) {
            const ImageLink& link = images_[source.indexIn(document_["images"])];
            binding.image = link.image;
            map.name = document_.copy(link.name);
        }
        if (texture["sampler"]) {
            constexpr std::uint64_t nearest = 9728;
            const Json sampler = texture["sampler"].itemOf(document_["samplers"]);
            binding.wrapU = wrapOf(sampler["wrapS"]);
            binding.wrapV = wrapOf(sampler["wrapT"]);
            binding.nearest = sampler["magFilter"].natural(0) == nearest;
            binding.minFilter = minFilterOf(sampler["minFilter"]);
        }
    }

    const Document& document_;
    std::span<const ImageLink> images_;
    SpecularGlossinessConverter converter_;
    MaterialData material_;
};

/// Only a material can say that vertex colours are linear.
bool hasColorsOnly(const Json& primitive) {
    return !primitive["material"] && primitive["attributes"]["COLOR_0"];
}

bool needsDefaultMaterial(const Document& document) {
    for (const Json mesh : document["meshes"]) {
        for (const Json primitive : mesh["primitives"]) {
            if (hasColorsOnly(primitive)) {
                return true;
            }
        }
    }
    return false;
}

Json variantsOf(const Document& document) {
    return document["extensions"][variantsExtension]["variants"];
}

} // namespace

void readMaterials(Import& import) {
    const Document& document = import.document;
    ModelData& model = import.model;
    std::vector<ImageLink> images;
    for (const Json image : document["images"]) {
        images.push_back(readImage(image, import));
    }
    MaterialReader reader{import, images};
    for (const Json material : document["materials"]) {
        model.materials.push_back(reader.read(material));
    }
    if (needsDefaultMaterial(document)) {
        import.defaultMaterial = static_cast<std::int32_t>(model.materials.size());
        model.materials.push_back({.name = "default", .surface = {.metallic = 1.0F, .colorSpace = ColorSpace::Linear}});
    }
    const Json variants = variantsOf(document);
    if (variants.size() > 0) {
        document.take(variants.size() + 1, sizeof(MaterialSetData) + model.materials.size() * sizeof(std::int32_t));
        std::vector<std::int32_t> plain(model.materials.size());
        std::iota(plain.begin(), plain.end(), 0);
        model.materialSets.push_back({"default", plain});
        for (const Json variant : variants) {
            model.materialSets.push_back({document.copy(variant["name"].text("")), plain});
        }
    }
}

std::int32_t materialThreadOf(const Json& primitive, Import& import) {
    const Json materials = import.document["materials"];
    const Json own = primitive["material"];
    const std::int32_t material = own ? static_cast<std::int32_t>(own.indexIn(materials))
                                      : (hasColorsOnly(primitive) ? import.defaultMaterial : -1);
    const Json mappings = primitive.extension(variantsExtension)["mappings"];
    std::vector<MaterialSetData>& sets = import.model.materialSets;
    if (mappings.size() == 0 || sets.empty()) {
        return material;
    }
    // Primitives that share a material may part ways in a variant, so each needs a thread of its own.
    import.document.take(sets.size() + mappings.size(), sizeof(std::int32_t));
    for (MaterialSetData& set : sets) {
        set.materials.push_back(material);
    }
    const Json variants = variantsOf(import.document);
    for (const Json mapping : mappings) {
        import.document.take(mapping["variants"].size(), sizeof(std::int32_t));
        for (const Json variant : mapping["variants"]) {
            sets[variant.indexIn(variants) + 1].materials.back() =
                static_cast<std::int32_t>(mapping["material"].indexIn(materials));
        }
    }
    return static_cast<std::int32_t>(sets.front().materials.size() - 1);
}

} // namespace sinew::io::gltf::reading
