#pragma once

#include <sinew/mixer/blend_space.hpp>

#include <bitset>

namespace sinew::detail {

/// From one point to another, in doubles.
struct Offset2 {
    double x;
    double y;

    Offset2(const Vector2& from, const Vector2& to) : x(double{to.x()} - from.x()), y(double{to.y()} - from.y()) {}
    [[nodiscard]] double dot(const Offset2& other) const { return x * other.x + y * other.y; }
    [[nodiscard]] double cross(const Offset2& other) const { return x * other.y - y * other.x; }
};

/// A greedy triangulation: it joins points by the shortest edges that cross no others, which works for points on a grid
/// or on a line too.
class Triangulation {
public:
    using Cell = std::array<std::uint8_t, 3>;

    explicit Triangulation(std::span<const BlendPoint> points)
        : points_(points), count_(static_cast<std::uint8_t>(points.size())) {
        std::array<std::array<std::uint8_t, 2>, BlendSpace::maxPoints*(BlendSpace::maxPoints - 1) / 2> pairs{};
        auto* end = pairs.data();
        for (std::uint8_t second = 0; second < count_; ++second) {
            for (std::uint8_t first = 0; first < second; ++first) {
                *end++ = {first, second};
            }
        }
        const auto rank = [&](const std::array<std::uint8_t, 2>& pair) {
            return std::pair{offset(pair[0], pair[1]).dot(offset(pair[0], pair[1])), pair};
        };
        std::sort(pairs.data(), end, [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
        for (const auto* pair = pairs.data(); pair != end; ++pair) {
            joined_[(*pair)[0]][(*pair)[1]] = isFreeEdge((*pair)[0], (*pair)[1]);
        }
    }

    /// Calls take(cell) for the triangles, then the edges, and then the first point.
    template <typename Take>
    void forEachCell(const Take& take) const {
        forEachEdge([&](std::uint8_t a, std::uint8_t b) {
            for (std::uint8_t c = b + 1; c < count_; ++c) {
                if (joined_[a][c] && joined_[b][c] && isEmptyTriangle(a, b, c)) {
                    take(Cell{a, b, c});
                }
            }
        });
        forEachEdge([&](std::uint8_t a, std::uint8_t b) { take(Cell{a, b, b}); });
        take(Cell{});
    }

private:
    template <typename Take>
    void forEachEdge(const Take& take) const {
        for (std::uint8_t a = 0; a < count_; ++a) {
            for (std::uint8_t b = a + 1; b < count_; ++b) {
                if (joined_[a][b]) {
                    take(a, b);
                }
            }
        }
    }

    [[nodiscard]] Offset2 offset(std::size_t from, std::size_t to) const {
        return {points_[from].position, points_[to].position};
    }

    /// 1 or -1, or 0 for a point that is on the line but for rounding.
    [[nodiscard]] int sideOf(std::size_t from, std::size_t to, std::size_t point) const {
        const Offset2 line = offset(from, to);
        const Offset2 toPoint = offset(from, point);
        const double area = line.cross(toPoint);
        return area * area <= 1e-12 * line.dot(line) * toPoint.dot(toPoint) ? 0 : (area > 0.0 ? 1 : -1);
    }

    [[nodiscard]] bool isFreeEdge(std::size_t a, std::size_t b) const {
        bool clear = true;
        for (std::size_t point = 0; point < count_; ++point) {
            clear = clear && (sideOf(a, b, point) != 0 || offset(point, a).dot(offset(point, b)) >= 0.0);
        }
        forEachEdge([&](std::size_t c, std::size_t d) {
            clear = clear && (sideOf(a, b, c) * sideOf(a, b, d) >= 0 || sideOf(c, d, a) * sideOf(c, d, b) >= 0);
        });
        return clear;
    }

    [[nodiscard]] bool isEmptyTriangle(std::size_t a, std::size_t b, std::size_t c) const {
        const int inner = sideOf(a, b, c);
        for (std::size_t point = 0; point < count_; ++point) {
            if (inner == 0 ||
                (sideOf(a, b, point) == inner && sideOf(b, c, point) == inner && sideOf(c, a, point) == inner)) {
                return false;
            }
        }
        return true;
    }

    std::span<const BlendPoint> points_;
    std::uint8_t count_;
    std::array<std::bitset<BlendSpace::maxPoints>, BlendSpace::maxPoints> joined_{}; // the lower index first
};

} // namespace sinew::detail
