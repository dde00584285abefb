#pragma once

#include "arithmetic.hpp"

#include <cstddef>
#include <span>

namespace sinew::fixed {

static_assert(std::endian::native == std::endian::little, "a pixel's red byte is taken as the lowest of its word");

inline constexpr std::int32_t farthestDepth = (1 << 24) - 1;
inline constexpr int depthFractionBits = 6;
inline constexpr int uvBits = 20;
/// Times a coordinate of uvBits, it just fits 32 bits.
inline constexpr std::uint32_t maxTextureSize = 4096;

struct Target {
    std::byte* pixels = nullptr;
    std::size_t stride = 0;
    std::uint32_t* depths = nullptr; ///< The stencil is the top byte of each.
    std::int32_t width = 0;
    bool rgb565 = false;
};

/// The right and bottom edges are outside.
struct Rectangle {
    std::int32_t left = 0;
    std::int32_t top = 0;
    std::int32_t right = 0;
    std::int32_t bottom = 0;
};

struct Level {
    std::int32_t* texels = nullptr;
    std::int32_t width = 0;
    std::int32_t height = 0;
};

// Copies of the public enums, whose headers bring floating point with them.
enum class Wrap : std::uint8_t { Repeat, Clamp, Mirror };
enum class Operation : std::uint8_t { Copy, Alpha, Add, Or };
enum class Stencil : std::uint8_t { Off, Write, Equal, NotEqual };
enum class Falloff : std::uint8_t { None, Linear, Exponential, ExponentialSquared };

struct Sampling {
    std::span<const Level> levels; ///< Empty for no texture.
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
    bool magnifyNearest = false;
    bool minifyNearest = false;
    bool needsLod = false;  ///< It has mipmaps, or two filters.
    std::uint8_t uvSet = 0; ///< 0 for the texture's varyings, and 1 for the lightmap's.
};

enum Map : std::uint8_t { TextureMap, LightMap, EmissiveMap, MapCount };

/// What a run samples one map from.
struct LevelChoice {
    const Level* level;
    bool nearest;
};

inline constexpr int srgbTableBits = 12;

struct SrgbTables {
    std::array<std::int32_t, 256> toLinear;                    ///< Q16.
    std::array<std::int32_t, (1 << srgbTableBits) + 1> toSrgb; ///< From 0 to 255.
};

/// Light that is added to each pixel, in linear terms.
struct Emission {
    const SrgbTables* tables = nullptr; ///< Null for none.
    Triple strength{};                  ///< Q14, up to 4,096.
    Triple fullTexel{};                 ///< Q16. A brighter texel saturates anyway, and its product would overflow.
};

/// What is interpolated across a primitive. The rarer ones come last, and are left out unless a draw needs them.
/// Colours are Q24. Fog is the eye's distance at a corner, and what Falloff takes, in Q16, in a Run.
enum Varying : std::uint8_t {
    Red,
    Green,
    Blue,
    Alpha,
    TextureU,
    TextureV,
    SpecularRed,
    SpecularGreen,
    SpecularBlue,
    FogAmount,
    LightmapU,
    LightmapV,
    VaryingCount,
};
using Varyings = std::array<std::int32_t, VaryingCount>;

constexpr Varying uvVarying(std::size_t set, std::size_t axis) {
    return static_cast<Varying>((set == 0 ? TextureU : LightmapU) + axis);
}

struct PixelState {
    Target target;
    std::array<Sampling, MapCount> maps;
    Emission emission;
    std::int32_t alphaCutoff = 0; ///< Q12 times 255.
    Triple fogColor{};            ///< From 0 to 255.
    Falloff fog = Falloff::None;
    Operation operation = Operation::Copy;
    Stencil stencil = Stencil::Off;
    std::uint8_t stencilValue = 0;
    bool depth = true;
    bool highlight = false;
};

/// Pixels in a row, few enough that everything changes linearly along them.
struct Run {
    std::int32_t x;
    std::int32_t y;
    std::int32_t count;
    std::int32_t depth;
    std::int32_t depthStep;
    std::array<LevelChoice, MapCount> levels;
    Varyings start;
    Varyings step;
};

using RunPainter = void (*)(const PixelState& state, const Run& run);

/// The scalar path, from the run's pixel `first` on.
void paintFrom(const PixelState& state, const Run& run, std::int32_t first);
void paintScalar(const PixelState& state, const Run& run);

/// `color` is RGBA from 0 to 255.
void fillColor(const Target& target, const Rectangle& area, const Quad& color);
/// Changes the bits of `mask` only.
void fillDepths(const Target& target, const Rectangle& area, std::uint32_t value, std::uint32_t mask);
void readRow(const Target& target, std::int32_t y, std::uint8_t* rgba);

/// Fills a mipmap from the one before, which is twice as large but for rounding.
void shrink(const Level& from, const Level& to);

} // namespace sinew::fixed
