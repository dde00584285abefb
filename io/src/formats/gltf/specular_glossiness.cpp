#include "formats/gltf/specular_glossiness.hpp"

#include "pipeline/save/surfaces.hpp"

#include <sinew/io/image.hpp>

#include <algorithm>
#include <array>

namespace sinew::io::gltf::reading {
namespace {

/// What a surface that is no metal reflects, seen head on.
constexpr float dielectric = 0.04F;
/// No metal reflects less, and nothing else nearly as much.
constexpr float leastOfMetals = 0.3F;

struct Metal {
    Vector3 baseColor;
    float metallic = 0.0F;
};

float brightness(const Vector3& color) {
    return std::sqrt(Vector3{0.299F, 0.587F, 0.114F}.dot(color.cwiseAbs2()));
}

/// Solves diffuse = base (1 - dielectric) (1 - m) and specular = mix(dielectric, base, m), for linear colours.
Metal toMetal(const Vector3& diffuse, const Vector3& specular) {
    const float reflected = brightness(specular);
    if (reflected <= dielectric) {
        return {diffuse};
    }
    const Vector3 scattered = diffuse * (1.0F - std::min(specular.maxCoeff(), 1.0F)) / (1.0F - dielectric);
    const float b = brightness(scattered) + reflected - 2.0F * dielectric;
    const float root = std::sqrt(b * b + 4.0F * dielectric * (reflected - dielectric));
    const float metallic = std::clamp((root - b) / (2.0F * dielectric), 0.0F, 1.0F);
    // Each equation gives the base colour times its share of the surface.
    const Vector3 base = scattered + specular - Vector3::Constant(dielectric * (1.0F - metallic));
    return {base.cwiseMax(0.0F).cwiseMin(1.0F), metallic};
}

std::uint8_t toByte(float value) {
    return static_cast<std::uint8_t>(std::lrint(std::clamp(value, 0.0F, 1.0F) * 255.0F));
}

/// Between linear numbers and sRGB bytes, by table.
class SrgbTables {
public:
    SrgbTables() {
        const auto convert = [](std::size_t step, std::size_t steps, ColorSpace from, ColorSpace to) {
            return convertColor(Vector4::Constant(static_cast<float>(step) / static_cast<float>(steps - 1)), from, to)
                .x();
        };
        for (std::size_t step = 0; step < linear_.size(); ++step) {
            linear_[step] = convert(step, linear_.size(), ColorSpace::Srgb, ColorSpace::Linear);
        }
        for (std::size_t step = 0; step < encoded_.size(); ++step) {
            encoded_[step] = toByte(convert(step, encoded_.size(), ColorSpace::Linear, ColorSpace::Srgb));
        }
    }

    /// The texel nearest to that of a picture of another size.
    [[nodiscard]] Vector4 sample(const Image& image, std::size_t x, std::size_t y, const Image& grid) const {
        const std::uint8_t* texel =
            &image.rgba[4 * (y * image.height / grid.height * image.width + x * image.width / grid.width)];
        return {linear_[texel[0]], linear_[texel[1]], linear_[texel[2]], static_cast<float>(texel[3]) / 255.0F};
    }

    [[nodiscard]] std::uint8_t encode(float value) const {
        return encoded_[static_cast<std::size_t>(std::lrint(std::clamp(value, 0.0F, 1.0F) * 4095.0F))];
    }

private:
    std::array<float, 256> linear_{};
    std::array<std::uint8_t, 4096> encoded_{};
};

MapData* mapWith(MaterialData& material, TextureUsage usage) {
    const auto found = std::ranges::find_if(
        material.maps, [&](const MapData& map) { return map.binding.usage == usage && map.binding.image >= 0; });
    return found == material.maps.end() ? nullptr : &*found;
}

bool lieAlike(const TextureBinding& one, const TextureBinding& other) {
    return one.uvSet == other.uvSet && one.offset == other.offset && one.scale == other.scale &&
           one.rotation == other.rotation;
}

} // namespace

SpecularGlossinessConverter::SpecularGlossinessConverter(const Document& document, std::vector<ImageData>& images)
    : document_(document), images_(images),
      allowedBytes_(std::min(document.context().budget().limits().maxDataBytes, SIZE_MAX / 2)) {}

void SpecularGlossinessConverter::convert(MaterialData& material, const Json& place) {
    Surface& surface = material.surface;
    MapData* diffuse = mapWith(material, TextureUsage::BaseColor);
    const MapData* specular = mapWith(material, TextureUsage::Other);
    const bool hasSpecularMap = static_cast<bool>(place["specularGlossinessTexture"]);
    if (diffuse == nullptr && !hasSpecularMap) {
        const Metal metal = toMetal(surface.diffuse.head<3>(), surface.specular.head<3>());
        // Exporters leave the factor at its default, which is a mirror, on surfaces whose colour is plainly diffuse.
        if (place["specularFactor"] || surface.diffuse.head<3>().maxCoeff() < dielectric) {
            surface.diffuse.head<3>() = metal.baseColor;
            surface.metallic = metal.metallic;
        }
        return;
    }
    if (specular == nullptr &&
        (hasSpecularMap || !place["specularFactor"] || brightness(surface.specular.head<3>()) < leastOfMetals)) {
        return;
    }
    if (diffuse != nullptr && specular != nullptr && !lieAlike(diffuse->binding, specular->binding)) {
        place.warn("its two textures lie differently on the mesh, so it is read as no metal");
        return;
    }
    const std::int32_t diffuseImage = diffuse != nullptr ? diffuse->binding.image : -1;
    const std::int32_t specularImage = specular != nullptr ? specular->binding.image : -1;
    const Vector4 d = surface.diffuse;
    const Vector4 s = surface.specular;
    const std::string key = fmt::format("{} {} {} {} {} {} {} {} {}", diffuseImage, specularImage, d.x(), d.y(), d.z(),
                                        s.x(), s.y(), s.z(), surface.roughness);
    auto entry = known_.find(key);
    if (entry == known_.end()) {
        entry = known_.emplace(key, convertTextures(material, diffuseImage, specularImage)).first;
    }
    const Result<Converted>& converted = entry->second;
    if (!converted) {
        place.warn("{}; it is read as no metal", converted.error().message);
        return;
    }
    surface.diffuse.head<3>() = converted->surface.diffuse.head<3>();
    surface.metallic = converted->surface.metallic;
    surface.roughness = converted->surface.roughness;
    if (converted->baseColor < 0) {
        return;
    }
    TextureBinding binding = (diffuse != nullptr ? diffuse : specular)->binding;
    if (diffuse != nullptr) {
        diffuse->binding.usage = TextureUsage::Other;
    }
    document_.take(2, sizeof(MapData));
    for (const auto& [image, usage, type] :
         {std::tuple{converted->metallicRoughness, TextureUsage::MetallicRoughness, "metallicRoughnessTexture"},
          {converted->baseColor, TextureUsage::BaseColor, "baseColorTexture"}}) {
        binding.image = image;
        binding.usage = usage;
        material.maps.insert(material.maps.begin(), {document_.copy(images_[image].name), type, binding});
    }
}

Result<SpecularGlossinessConverter::Converted>
SpecularGlossinessConverter::convertTextures(const MaterialData& material, std::int32_t diffuse,
                                             std::int32_t specular) {
    const Surface& factors = material.surface;
    const SrgbTables srgb;
    const Result<Image> speculars = decode(specular);
    SINEW_TRY(speculars);
    const auto specularAt = [&](std::size_t x, std::size_t y, const Image& grid) -> Vector4 {
        Vector4 texel = srgb.sample(*speculars, x, y, grid);
        texel.head<3>().array() *= factors.specular.head<3>().array();
        texel.w() = 1.0F - texel.w() * (1.0F - factors.roughness);
        return texel;
    };
    // Most such materials hold no metal. Their diffuse texture serves as it is, and need not be decoded.
    double roughness = 0.0;
    float brightest = 0.0F;
    for (std::size_t y = 0; y < speculars->height; ++y) {
        for (std::size_t x = 0; x < speculars->width; ++x) {
            const Vector4 texel = specularAt(x, y, *speculars);
            roughness += texel.w();
            brightest = std::max(brightest, brightness(texel.head<3>()));
        }
    }
    Converted converted{factors};
    converted.surface.roughness = static_cast<float>(roughness / speculars->width / speculars->height);
    if (brightest < leastOfMetals) {
        return converted;
    }
    const Result<Image> diffuses = decode(diffuse);
    SINEW_TRY(diffuses);
    Image colors = diffuses->rgba.size() > speculars->rgba.size() ? *diffuses : *speculars;
    Image metals = colors;
    for (std::size_t y = 0, at = 0; y < colors.height; ++y) {
        for (std::size_t x = 0; x < colors.width; ++x, at += 4) {
            const Vector4 own = srgb.sample(*diffuses, x, y, colors);
            const Vector4 gloss = specularAt(x, y, colors);
            const auto [base, metallic] = toMetal(own.cwiseProduct(factors.diffuse).head<3>(), gloss.head<3>());
            std::ranges::copy(
                std::array{srgb.encode(base.x()), srgb.encode(base.y()), srgb.encode(base.z()), toByte(own.w())},
                &colors.rgba[at]);
            std::ranges::copy(std::array{toByte(1.0F), toByte(gloss.w()), toByte(metallic), toByte(1.0F)},
                              &metals.rgba[at]);
        }
    }
    converted.surface = {.metallic = 1.0F};
    converted.baseColor = addImage(material.name + "_base_color", colors);
    converted.metallicRoughness = addImage(material.name + "_metallic_roughness", metals);
    return converted;
}

Result<Image> SpecularGlossinessConverter::decode(std::int32_t image) {
    if (image < 0) {
        return Image{1, 1, {255, 255, 255, 255}};
    }
    const Limits& limits = document_.context().budget().limits();
    if (decodedBytes_ >= allowedBytes_) {
        return Error{ErrorCode::LimitExceeded, "the textures converted before it have used up maxDataBytes"};
    }
    Result<Image> pixels = guarded(images_[image].name, [&] {
        SourceFile file{.name = images_[image].name, .path = images_[image].path};
        if (images_[image].bytes.empty()) {
            document_.context().read(file);
        }
        const Bytes bytes = images_[image].bytes.empty() ? file.bytes : images_[image].bytes;
        // A real texture pays for its pixels, so a model may have any number. One that is used again does not.
        constexpr std::uint64_t pixelBytesPerByte = 256;
        if (paid_.insert(std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()}))
                .second) {
            allowedBytes_ += bytes.size() * pixelBytesPerByte;
        }
        return decodeImage(bytes, limits);
    });
    if (!pixels && pixels.error().code == ErrorCode::OutOfMemory) {
        throw Failure{pixels.error()};
    }
    // A damaged image can take as long as a sound one.
    decodedBytes_ += pixels ? pixels->rgba.size() : limits.maxDataBytes / 16;
    return pixels;
}

std::int32_t SpecularGlossinessConverter::addImage(std::string name, const Image& pixels) {
    std::vector<std::byte> bytes = orFail(encodePng(pixels));
    document_.take(1, sizeof(ImageData) + name.size() + bytes.size());
    images_.push_back({.name = std::move(name), .mimeType = "image/png", .bytes = std::move(bytes)});
    return static_cast<std::int32_t>(images_.size() - 1);
}

} // namespace sinew::io::gltf::reading
