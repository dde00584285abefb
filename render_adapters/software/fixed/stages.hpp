#pragma once

#include "job.hpp"

// The steps of prepare() and drawRows().
namespace sinew::fixed {

inline constexpr std::int32_t onePixel = 1 << subpixelBits;
inline constexpr std::int32_t halfPixel = onePixel / 2;
inline constexpr int clipPlaneCount = 6;
/// In Vertex::outside.
inline constexpr std::uint8_t unusable = 1 << clipPlaneCount;

/// Rounding takes no pixel's depth further than this beyond those of its corners.
inline constexpr std::int32_t depthSlack = 2;

using ClipPoint = std::array<Wide, 4>;

inline ClipPoint toClipSpace(const Job& job, const Triple& eye) {
    const auto row = [&](std::size_t index) { return dot(job.projection[index], eye) + job.projection[index][3]; };
    return {row(0), row(1), row(2), row(3)};
}

/// Negative beyond the plane.
inline std::array<Wide, clipPlaneCount> planeDistances(const ClipPoint& point) {
    const auto [x, y, z, w] = point;
    return {z, w - z, w + x, w - x, w + y, w - y};
}

/// For a point inside all planes, or within rounding of that.
inline ScreenPoint project(const ClipPoint& point) {
    const Wide w = std::max<Wide>(point[3], 1);
    const int bits = bitWidth(w);
    const Wide inverse = powerOfTwo(60) / shiftDown(w, bits - 31);
    const auto share = [&](Wide value) { return shiftDown(std::clamp(value, -w, w), bits - 31) * inverse; };
    constexpr int toSubpixels = 60 - guardBandBits - subpixelBits;
    return {static_cast<std::int32_t>(roundDown(share(point[0]), toSubpixels)),
            static_cast<std::int32_t>(roundDown(share(point[1]), toSubpixels)),
            static_cast<std::int32_t>(std::clamp<Wide>(roundDown(share(point[2]), 36), 0, farthestDepth)),
            static_cast<std::int32_t>(inverse), static_cast<std::int8_t>(bits)};
}

/// Twice the area; above 0 if the corners run clockwise on the screen.
inline Wide areaOf(const ScreenPoint& a, const ScreenPoint& b, const ScreenPoint& c) {
    return Wide{b.x - a.x} * (c.y - a.y) - Wide{b.y - a.y} * (c.x - a.x);
}

/// The pixels of `within` whose centres are in the triangle's box.
inline Rectangle pixelsAround(const ScreenPoint& a, const ScreenPoint& b, const ScreenPoint& c,
                              const Rectangle& within) {
    const auto first = [](std::int32_t low) { return (low + halfPixel - 1) >> subpixelBits; };
    const auto end = [](std::int32_t high) { return (high + halfPixel) >> subpixelBits; };
    return {std::max(first(std::min({a.x, b.x, c.x})), within.left),
            std::max(first(std::min({a.y, b.y, c.y})), within.top),
            std::min(end(std::max({a.x, b.x, c.x})), within.right),
            std::min(end(std::max({a.y, b.y, c.y})), within.bottom)};
}

inline bool isEmpty(const Rectangle& area) {
    return area.left >= area.right || area.top >= area.bottom;
}

void transformVertices(Job& job);
/// In the eye's space, in Q24.
Triple normalOf(const Job& job, std::uint32_t vertex);
void shadeVertex(const Job& job, std::uint32_t vertex, bool back, Varyings& out);

struct Corner {
    const ScreenPoint* screen;
    const Varyings* varyings;
};

/// Clips a line or a triangle, and draws what is left.
void drawClipped(const Job& job, const std::uint32_t* indices, const Rectangle& area);
/// False if a clockwise triangle covers no pixel of its box, or only ones that are nearer already. Depths never grow
/// between clears, so that still holds when its turn comes.
bool passesEarlyDepth(const Job& job, const ScreenPoint& a, const ScreenPoint& b, const ScreenPoint& c,
                      const Rectangle& box);
/// The corners run clockwise.
void drawTriangle(const Job& job, const std::array<Corner, 3>& corners, const Rectangle& area);
void drawLine(const Job& job, const Corner& from, const Corner& to, const Rectangle& area);
void drawPoint(const Job& job, const Corner& point, const Rectangle& area);

} // namespace sinew::fixed
