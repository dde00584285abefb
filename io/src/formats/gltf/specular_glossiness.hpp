#pragma once

#include "formats/gltf/document.hpp"

#include <sinew/core/image.hpp>
#include <sinew/core/material_data.hpp>

namespace sinew::io::gltf::reading {

/// Turns materials of KHR_materials_pbrSpecularGlossiness into metallic-roughness ones. There a metal is black, and has
/// its colour in the specular one. Where a texture decides what is metal, new textures are made.
class SpecularGlossinessConverter {
public:
    /// New images are appended to `images`.
    SpecularGlossinessConverter(const Document& document, std::vector<ImageData>& images);

    /// The material has the extension's colours and maps so far, and 1 minus its glossiness as the roughness.
    void convert(MaterialData& material, const Json& place);

private:
    /// The surface that two textures and their factors come to, and its new images if it needs any.
    struct Converted {
        Surface surface;
        std::int32_t baseColor = -1;
        std::int32_t metallicRoughness = -1;
    };

    Result<Converted> convertTextures(const MaterialData& material, std::int32_t diffuse, std::int32_t specular);
    Result<Image> decode(std::int32_t image);
    std::int32_t addImage(std::string name, const Image& pixels);

    const Document& document_;
    std::vector<ImageData>& images_;
    std::uint64_t allowedBytes_; ///< Of decoded pixels, which bounds the time that a file can take.
    std::uint64_t decodedBytes_ = 0;
    std::set<std::size_t> paid_; ///< The hashes of the images that have added to allowedBytes_.
    std::map<std::string, Result<Converted>> known_;
};

} // namespace sinew::io::gltf::reading
