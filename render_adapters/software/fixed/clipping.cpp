#include "stages.hpp"

namespace sinew::fixed {
namespace {

struct ClipVertex {
    ClipPoint point;
    std::array<Varyings, 2> sides;
};

/// A plane adds one corner to a convex polygon. Rounding can dent one, hence the room to spare.
struct Polygon {
    std::array<ClipVertex, 16> corners;
    std::size_t count = 0;

    void add(const ClipVertex& corner) {
        if (count < corners.size()) {
            corners[count++] = corner;
        }
    }
};

/// Always measured from the inside, so two triangles that share an edge get the same point.
ClipVertex crossing(const ClipVertex& inside, const ClipVertex& outside, std::size_t plane) {
    const Wide before = planeDistances(inside.point)[plane];
    const Wide share = ratio(before, before - planeDistances(outside.point)[plane]);
    ClipVertex cut = inside;
    for (std::size_t axis = 0; axis < 4; ++axis) {
        cut.point[axis] += shareOf(outside.point[axis] - inside.point[axis], share);
    }
    for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t index = 0; index < VaryingCount; ++index) {
            const Wide change = Wide{outside.sides[side][index]} - inside.sides[side][index];
            cut.sides[side][index] += static_cast<std::int32_t>(roundDown(change * share, 30));
        }
    }
    return cut;
}

bool isInside(const ClipVertex& vertex, std::size_t plane) {
    return planeDistances(vertex.point)[plane] >= 0;
}

void clipLine(const Job& job, ClipVertex from, ClipVertex to, const Rectangle& area) {
    for (std::size_t plane = 0; plane < clipPlaneCount; ++plane) {
        if (!isInside(from, plane) && !isInside(to, plane)) {
            return;
        }
        if (!isInside(from, plane)) {
            from = crossing(to, from, plane);
        } else if (!isInside(to, plane)) {
            to = crossing(from, to, plane);
        }
    }
    const std::array ends{project(from.point), project(to.point)};
    drawLine(job, {&ends[0], from.sides.data()}, {&ends[1], to.sides.data()}, area);
}

void cutAtPlane(const Polygon& whole, std::size_t plane, Polygon& kept) {
    kept.count = 0;
    for (std::size_t index = 0; index < whole.count; ++index) {
        const ClipVertex& own = whole.corners[index];
        const ClipVertex& next = whole.corners[(index + 1) % whole.count];
        const bool inside = isInside(own, plane);
        if (inside) {
            kept.add(own);
        }
        if (inside != isInside(next, plane)) {
            kept.add(inside ? crossing(own, next, plane) : crossing(next, own, plane));
        }
    }
}

void drawFan(const Job& job, const Polygon& polygon, const Rectangle& area) {
    std::array<ScreenPoint, 16> points{};
    for (std::size_t index = 0; index < polygon.count; ++index) {
        points[index] = project(polygon.corners[index].point);
    }
    for (std::size_t last = 2; last < polygon.count; ++last) {
        const Wide size = areaOf(points[0], points[last - 1], points[last]);
        const bool back = (size > 0) != job.mirrored;
        const auto corner = [&](std::size_t index) {
            return Corner{&points[index], &polygon.corners[index].sides[back ? 1 : 0]};
        };
        if (size != 0 && (!back || job.twoSided)) {
            drawTriangle(job, {corner(0), corner(size > 0 ? last - 1 : last), corner(size > 0 ? last : last - 1)},
                         area);
        }
    }
}

} // namespace

void drawClipped(const Job& job, const std::uint32_t* indices, const Rectangle& area) {
    std::array<Polygon, 2> polygons;
    for (const std::uint32_t vertex : std::span{indices, job.corners}) {
        polygons[0].add({toClipSpace(job, job.vertices[vertex].eye),
                         {job.varyings[vertex], job.varyings[job.varyingsIndex(vertex, true)]}});
    }
    if (job.corners == 2) {
        clipLine(job, polygons[0].corners[0], polygons[0].corners[1], area);
        return;
    }
    for (std::size_t plane = 0; plane < clipPlaneCount; ++plane) {
        cutAtPlane(polygons[plane % 2], plane, polygons[1 - plane % 2]);
    }
    drawFan(job, polygons[clipPlaneCount % 2], area);
}

} // namespace sinew::fixed
