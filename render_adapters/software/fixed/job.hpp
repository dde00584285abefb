#pragma once

#include "pixels.hpp"

// Each instance has a unit of length of its own, chosen so that no vertex is more than 2^30 units from the eye. That
// is how models of any size get the same precision.
namespace sinew::fixed {

inline constexpr int subpixelBits = 8;
/// Clip space spans 2^14 pixels either way from the target's corner, so few triangles are clipped at the sides.
inline constexpr int guardBandBits = 14;
inline constexpr std::int32_t notFinite = INT32_MIN;

struct Influence {
    std::int32_t weight; ///< Q24; one vertex's add up to at most 64.
    std::uint32_t bone;
};

struct Mesh {
    std::span<const Triple> positions; ///< Up to 2^29. A vertex whose x is notFinite is not drawn.
    std::span<const Triple> normals;   ///< Q20.
    std::array<std::span<const Pair>, 2> uvs;
    std::span<const Quad> colors;                   ///< Q24, from 0 to 16.
    std::span<const std::uint32_t> influenceStarts; ///< One more than the vertices; empty if they follow bone 0.
    std::span<const Influence> influences;
    std::span<const Triple> morphPositions;
    std::span<const Triple> morphNormals;
};

struct Bone {
    std::array<std::array<Wide, 4>, 3> toEye; ///< From a position to the eye's space, in Q30.
    std::array<Triple, 3> normalMatrix;       ///< For normals; up to 2^24.
};

struct ActiveMorph {
    std::size_t firstOffset;
    Wide weight; ///< Q16, up to 256.
};

/// saturate(((x a + y b) >> shift) + offset)
struct Affine {
    Wide x = 0;
    Wide y = 0;
    Wide offset = 0;
    int shift = 0;

    [[nodiscard]] std::int32_t at(Wide a, Wide b = 0) const { return saturate(((x * a + y * b) >> shift) + offset); }
};

struct EyeLight {
    Triple color;        ///< Q16.
    Triple toLight;      ///< Q24, of a directional light.
    Triple halfway;      ///< Q24, of a directional light.
    WideTriple position; ///< Of a point light.
    Wide radius;         ///< 0 for no falloff.
    bool point;
};

/// Colours are Q16, from 0 to 16.
struct Lighting {
    Triple base{}; ///< What a vertex has without any light.
    Triple diffuse{};
    Triple specular{};
    std::int32_t opacity = 0;
    std::int32_t shininess = 0;      ///< Q8.
    std::int32_t specularCutoff = 0; ///< Q24. Below this cosine, a highlight is too faint to see.
    std::size_t lightCount = 0;
    std::array<EyeLight, 8> lights;
};

struct ScreenPoint {
    std::int32_t x; ///< In subpixels, with y down.
    std::int32_t y;
    std::int32_t depth;
    std::int32_t inverseW; ///< From 2^29 to 2^30, and to be divided by 2^wBits.
    std::int8_t wBits;
};

struct Vertex {
    Triple eye;
    ScreenPoint screen;    ///< Only if `outside` is 0.
    std::uint8_t outside;  ///< A bit for each clip plane that it is beyond.
    std::uint8_t litSides; ///< A bit for each of its Varyings that has been worked out.
};

/// A primitive that may cover a pixel, and the rows in which it can.
struct Candidate {
    std::uint32_t firstIndex;
    std::int16_t top;
    std::int16_t bottom;
};

/// One instance of a draw.
struct Job {
    Mesh mesh;
    std::span<const std::uint32_t> indices;
    std::size_t corners = 3;
    std::span<const Bone> bones;
    std::span<const ActiveMorph> morphs;
    WideTriple origin{}; ///< Added after skinning.
    /// From the eye's space to clip space, at any scale. Depth runs from 0 to w.
    std::array<std::array<Wide, 4>, 4> projection{};
    std::array<bool, 2> usesUvs{};
    std::array<std::array<bool, 2>, 2> uvsClamp{}; ///< By set and axis: whether any map clamps there.
    std::array<std::array<Affine, 2>, 2> uvMatrices;
    /// By set: bits of the fraction that corners give up, so that coordinates of over 1,024 fit.
    std::array<int, 2> uvShifts{};
    bool uvsSaturate = false; ///< Then they are not linear, and each pixel needs its own.
    Affine fog;
    Lighting lighting;

    PixelState pixels;
    RunPainter painter = paintScalar;
    Rectangle scissor;
    std::size_t varyingCount = VaryingCount;
    bool twoSided = false;
    bool mirrored = false;
    bool nonUniformScale = false;
    bool perspectiveCorrect = true;

    // Room for prepare(), which cuts `candidates` down to those it finds.
    std::span<Vertex> vertices;
    std::span<Varyings> varyings; ///< For each vertex, and again for the backs if lightsBackFaces().
    std::span<Candidate> candidates;
    std::int32_t top = 0;
    std::int32_t bottom = 0;

    [[nodiscard]] bool lightsBackFaces() const { return twoSided && corners == 3 && lighting.lightCount > 0; }
    [[nodiscard]] std::size_t varyingsIndex(std::uint32_t vertex, bool back) const {
        return back && lightsBackFaces() ? vertices.size() + vertex : vertex;
    }
};

/// On one thread. It gives the pixels of the next two, and can skip more of what is hidden.
void drawWhole(Job& job);
/// Skins and projects the vertices, finds the candidates and lights their corners. Jobs may do this side by side,
/// while nothing is drawn.
void prepare(Job& job);
/// Draws the job's part of those rows. Other threads may draw other rows meanwhile.
void drawRows(const Job& job, std::int32_t top, std::int32_t bottom);

} // namespace sinew::fixed
