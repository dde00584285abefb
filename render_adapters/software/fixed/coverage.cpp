#include "interpolator.hpp"

#include <optional>

// Which pixels a triangle, a line or a point covers.
namespace sinew::fixed {
namespace {

/// Twice the area that a pixel's centre makes with one side of a clockwise triangle: the far corner's weight.
struct Edge {
    Edge(const ScreenPoint& from, const ScreenPoint& to, const Rectangle& box)
        : across(Wide{from.y - to.y} * onePixel), down(Wide{to.x - from.x} * onePixel),
          // A centre exactly on a side belongs to the triangle if that is a left side, or a level top one.
          bias(across > 0 || (across == 0 && down > 0) ? 0 : 1),
          inside(Wide{from.y - to.y} * (box.left * onePixel + halfPixel - from.x) +
                 Wide{to.x - from.x} * (box.top * onePixel + halfPixel - from.y) - bias) {}

    [[nodiscard]] Wide weightAt(Wide column) const { return inside + bias + column * across; }

    Wide across;
    Wide down;
    Wide bias;
    Wide inside; // not negative if the row's first pixel is on the inner side
};

/// The covered columns of a row: from the first up to the second.
std::pair<Wide, Wide> coveredColumns(const std::array<Edge, 3>& edges, Wide width) {
    Wide first = 0;
    Wide end = width;
    if (width <= 8) {
        // Most triangles of a crowd are this small, and trying each pixel beats dividing.
        unsigned covered = 0;
        for (Wide column = 0; column < width; ++column) {
            const Wide signs = (edges[0].inside + column * edges[0].across) |
                               (edges[1].inside + column * edges[1].across) |
                               (edges[2].inside + column * edges[2].across);
            covered |= (signs >= 0 ? 1U : 0U) << column;
        }
        return {std::countr_zero(covered), bitWidth(covered)};
    }
    for (const Edge& edge : edges) {
        if (edge.inside < 0) {
            first = std::max(first, edge.across > 0 ? (edge.across - 1 - edge.inside) / edge.across : width);
        } else if (edge.across < 0) {
            end = std::min(end, edge.inside / -edge.across + 1);
        }
    }
    return {first, end};
}

bool containsPixel(const Rectangle& area, std::int32_t x, std::int32_t y) {
    return x >= area.left && x < area.right && y >= area.top && y < area.bottom;
}

} // namespace

bool passesEarlyDepth(const Job& job, const ScreenPoint& a, const ScreenPoint& b, const ScreenPoint& c,
                      const Rectangle& box) {
    const std::int32_t width = box.right - box.left;
    if (width * (box.bottom - box.top) > 256) {
        return true;
    }
    const Target& target = job.pixels.target;
    const std::int32_t nearest = job.pixels.depth ? std::min({a.depth, b.depth, c.depth}) - depthSlack : 0;
    const std::uint32_t* depths = target.depths + static_cast<std::size_t>(box.top) * target.width + box.left;
    std::array edges{Edge{b, c, box}, Edge{c, a, box}, Edge{a, b, box}};
    // One loop for the whole box, since the end of each short row would be mispredicted.
    for (std::int32_t left = width * (box.bottom - box.top), column = 0; left > 0; --left) {
        const Wide signs = (edges[0].inside + column * edges[0].across) | (edges[1].inside + column * edges[1].across) |
                           (edges[2].inside + column * edges[2].across) |
                           (static_cast<std::int32_t>(depths[column] & farthestDepth) - nearest);
        if (signs >= 0) {
            return true;
        }
        const Wide wraps = -static_cast<Wide>(++column == width);
        column &= static_cast<std::int32_t>(~wraps);
        depths += wraps & target.width;
        for (Edge& edge : edges) {
            edge.inside += wraps & edge.down;
        }
    }
    return false;
}

void drawTriangle(const Job& job, const std::array<Corner, 3>& corners, const Rectangle& area) {
    const ScreenPoint& a = *corners[0].screen;
    const ScreenPoint& b = *corners[1].screen;
    const ScreenPoint& c = *corners[2].screen;
    const Rectangle box = pixelsAround(a, b, c, area);
    std::array edges{Edge{b, c, box}, Edge{c, a, box}, Edge{a, b, box}};
    std::optional<Interpolator> interpolator;
    for (std::int32_t y = box.top; y < box.bottom; ++y) {
        if (const auto [first, end] = coveredColumns(edges, box.right - box.left); first < end) {
            if (!interpolator) {
                interpolator.emplace(job, corners, areaOf(a, b, c),
                                     Interpolator::Weights{edges[1].across, edges[2].across},
                                     Interpolator::Weights{edges[1].down, edges[2].down});
            }
            interpolator->paintRow(box.left + static_cast<std::int32_t>(first), y,
                                   static_cast<std::int32_t>(end - first),
                                   {edges[1].weightAt(first), edges[2].weightAt(first)});
        }
        for (Edge& edge : edges) {
            edge.inside += edge.down;
        }
    }
}

// One pixel in each column or row whose centre the line passes, but for one exactly at its end, so that a strip of
// lines draws none twice.
void drawLine(const Job& job, const Corner& from, const Corner& to, const Rectangle& area) {
    const Pair start{from.screen->x, from.screen->y};
    const Pair change{to.screen->x - start[0], to.screen->y - start[1]};
    const std::size_t major = magnitude(change[0]) >= magnitude(change[1]) ? 0 : 1;
    const std::size_t minor = 1 - major;
    const Wide length = magnitude(change[major]);
    if (length == 0) {
        return;
    }
    const bool forwards = change[major] > 0;
    const std::int32_t low = forwards ? start[major] : start[major] + change[major] + 1;
    const auto pixelFrom = [](Wide position) {
        return static_cast<std::int32_t>((position + halfPixel - 1) >> subpixelBits);
    };
    const std::int32_t first = std::max(pixelFrom(low), major == 0 ? area.left : area.top);
    const std::int32_t end = std::min(pixelFrom(low + length), major == 0 ? area.right : area.bottom);
    Interpolator interpolator{job, {from, to, from}, length, {onePixel, 0}, {0, 0}};
    for (std::int32_t along = first; along < end; ++along) {
        const Wide travelled = magnitude(along * onePixel + halfPixel - start[major]);
        Pair pixel{along, along};
        pixel[minor] = static_cast<std::int32_t>(start[minor] + change[minor] * travelled / length) >> subpixelBits;
        if (containsPixel(area, pixel[0], pixel[1])) {
            interpolator.paintRow(pixel[0], pixel[1], 1, {travelled, 0});
        }
    }
}

void drawPoint(const Job& job, const Corner& point, const Rectangle& area) {
    const std::int32_t x = point.screen->x >> subpixelBits;
    const std::int32_t y = point.screen->y >> subpixelBits;
    if (containsPixel(area, x, y)) {
        Interpolator{job, {point, point, point}, 1, {0, 0}, {0, 0}}.paintRow(x, y, 1, {0, 0});
    }
}

} // namespace sinew::fixed
