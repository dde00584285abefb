#pragma once

#include <sinew/render_adapters/texture_cache.hpp>

namespace sinew {

/// One of a Material's textures, and how it is wrapped and filtered.
struct MaterialMap {
    TextureId texture{}; ///< From the cache of the Renderer that draws it. None samples as white.
    TextureWrap wrapU = TextureWrap::Repeat;
    TextureWrap wrapV = TextureWrap::Repeat;
    bool nearest = false; ///< Otherwise bilinear, with mipmaps.
    /// Unless it is Default, it rules where the texture is drawn smaller than it is, and `nearest` only elsewhere.
    MinFilter minFilter = MinFilter::Default;
};

/// How a Renderer colours a surface; ShadeState has the formula. Unlit, a surface has its `diffuse` colour.
struct Material {
    Vector3 ambient = Vector3::Ones();
    Vector3 diffuse = Vector3::Ones();
    Vector3 specular = Vector3::Zero();
    Vector3 emissive = Vector3::Zero();
    float shininess = 16.0F;   ///< Kept from 1 to 128.
    float opacity = 1.0F;      ///< Below 1, Blend::Copy becomes Blend::Alpha.
    float alphaCutoff = 0.0F;  ///< Pixels with less alpha are dropped.
    Blend blend = Blend::Copy; ///< Any other makes a draw transparent.
    bool twoSided = false;
    bool wireframe = false; ///< Draws the edges of all triangles, whichever way they face.
    bool unlit = false;

    MaterialMap texture;  ///< On the first UV set.
    MaterialMap lightmap; ///< On the second UV set; it multiplies the colour.
    /// Rows that take the first UV set, as (u, v, 1), to the texture's.
    std::array<float, 6> textureMatrix{1.0F, 0.0F, 0.0F, 0.0F, 1.0F, 0.0F};

    /// Adds `emissive` to the finished colour, as glTF does. Otherwise it is a light on the surface, which the textures
    /// and vertex colours multiply, as in fixed-function OpenGL.
    bool emissiveAfterTexture = false;
    /// Multiplies `emissive`, and implies `emissiveAfterTexture`. It has the texture's coordinates, after the matrix.
    MaterialMap emissiveMap;
    bool emissiveMapOnSecondUvs = false; ///< Gives it the lightmap's coordinates instead.
};

} // namespace sinew
