#pragma once

#include <sinew/core/math.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace sinew {

/// Mask drops the pixels whose alpha is below Surface::alphaCutoff; Blend mixes by alpha.
enum class AlphaMode : std::uint8_t { Opaque, Mask, Blend };
/// How a Surface's colours are encoded.
enum class ColorSpace : std::uint8_t { Srgb, Linear };
/// What a map is for, with glTF's meanings. A Lightmap multiplies the colour.
enum class TextureUsage : std::uint8_t { BaseColor, Normal, MetallicRoughness, Occlusion, Emissive, Other, Lightmap };
enum class TextureWrap : std::uint8_t { Repeat, Clamp, Mirror };
/// How a texture is sampled where it is drawn smaller than it is, with OpenGL's names.
enum class MinFilter : std::uint8_t {
    Default, ///< The file does not say, so the renderer chooses.
    Nearest,
    Linear,
    NearestMipmapNearest,
    LinearMipmapNearest,
    NearestMipmapLinear,
    LinearMipmapLinear,
};

/// A material's numbers. Colours are RGBA from 0 to 1, as the file had them.
struct Surface {
    Vector4 ambient{0.0F, 0.0F, 0.0F, 1.0F};
    Vector4 diffuse{1.0F, 1.0F, 1.0F, 1.0F}; ///< glTF's base colour.
    Vector4 specular{0.0F, 0.0F, 0.0F, 1.0F};
    Vector3 emissive = Vector3::Zero();
    float shininess = 0.0F;
    float metallic = 0.0F;
    float roughness = 1.0F;
    float alphaCutoff = 0.5F;
    /// Opaque ignores alpha, which is 0 in many opaque Cal3D materials.
    AlphaMode alphaMode = AlphaMode::Opaque;
    ColorSpace colorSpace = ColorSpace::Srgb;
    bool twoSided = false;
    bool unlit = false;
    bool wireframe = false;
};

/// How a map is sampled. UVs are scaled, rotated and offset, in that order; v = 0 is the image's top row.
struct TextureBinding {
    std::int32_t image = -1; ///< Index of the model's image, or -1 if none was found.
    std::uint32_t uvSet = 0;
    Vector2 offset = Vector2::Zero();
    Vector2 scale = Vector2::Ones();
    float rotation = 0.0F; ///< Radians, as in KHR_texture_transform.
    float strength = 1.0F; ///< Scale of a normal map, or strength of an occlusion map.
    TextureUsage usage = TextureUsage::BaseColor;
    TextureWrap wrapU = TextureWrap::Repeat;
    TextureWrap wrapV = TextureWrap::Repeat;
    bool nearest = false; ///< Magnified without filtering.
    MinFilter minFilter = MinFilter::Default;
};

/// One texture of a material.
struct MapData {
    std::string name; ///< The file's own text. It may be any path, so never open it unchecked.
    std::string type; ///< The file's word for the map's purpose, such as "Opacity"; often empty.
    TextureBinding binding;
};

/// A material as plain, editable data.
struct MaterialData {
    std::string name;
    Surface surface;
    std::vector<MapData> maps;
    std::string extras; ///< JSON text that an artist or a tool attached to it, or empty.
};

/// An image that has not been decoded: embedded in `bytes`, or else a file at `path`.
struct ImageData {
    std::string name;
    std::string path; ///< Checked against the load's root, and ready for its FileSystem.
    std::string mimeType;
    std::vector<std::byte> bytes;
    std::string extras; ///< JSON text that an artist or a tool attached to it, or empty.
};

/// One look of a model. A submesh names a thread, and the chosen set says which material that is.
struct MaterialSetData {
    std::string name;
    std::vector<std::int32_t> materials; ///< By thread; -1 for none.
};

} // namespace sinew
