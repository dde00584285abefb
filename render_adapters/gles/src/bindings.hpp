#pragma once

#include "driver.hpp"

// Where the shaders find their inputs.
namespace sinew::gles {

/// The first 8, which every driver has, serve all geometry with up to 4 influences.
enum Attribute : GLuint {
    Position,
    Normal,
    Uv,
    SecondUv,
    Color,
    Weights,
    Slots,
    MoreWeights,
    MoreSlots,
    VertexAttributeCount,
    FirstInstanceRow = VertexAttributeCount,
};

/// Nothing past the first three is touched on ES 2.0.
enum TextureUnit : GLuint {
    ImageUnit,
    LightmapUnit,
    EmissiveUnit,
    PalettesUnit,
    MorphWeightsUnit,
    MorphPositionsUnit,
    MorphNormalsUnit,
    TextureUnitCount,
};

inline constexpr GLuint instanceRowCount = 6;

// Rows of a DataTexture, which fit the 2,048 texels that ES 3.0 promises.
inline constexpr std::size_t bonesPerRow = 512;
inline constexpr std::size_t itemsPerRow = 2048;

inline GLuint usedVertexAttributes(const Driver& gl) {
    return gl.capabilities.maxInfluences > 4 ? VertexAttributeCount : MoreWeights;
}

} // namespace sinew::gles
