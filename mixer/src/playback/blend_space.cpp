#include <sinew/mixer/blend_space.hpp>

#include "playback/fade.hpp"

#include <core/base/memory.hpp>
#include <core/math/travel.hpp>

#include <bitset>

namespace sinew {

using namespace detail;

namespace {

struct Flat {
    double x;
    double y;

    Flat(const Vector2& from, const Vector2& to) : x(double{to.x()} - from.x()), y(double{to.y()} - from.y()) {}
    [[nodiscard]] double dot(const Flat& other) const { return x * other.x + y * other.y; }
    [[nodiscard]] double cross(const Flat& other) const { return x * other.y - y * other.x; }
};

/// Joins points by the shortest edges that cross no others. That takes points on a grid or on a line in its stride.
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
            return std::pair{way(pair[0], pair[1]).dot(way(pair[0], pair[1])), pair};
        };
        std::sort(pairs.data(), end, [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
        for (const auto* pair = pairs.data(); pair != end; ++pair) {
            joined_[(*pair)[0]][(*pair)[1]] = isClear((*pair)[0], (*pair)[1]);
        }
    }

    template <typename Take>
    void forEachCell(const Take& take) const {
        forEachEdge([&](std::uint8_t a, std::uint8_t b) {
            for (std::uint8_t c = b + 1; c < count_; ++c) {
                if (joined_[a][c] && joined_[b][c] && isEmpty(a, b, c)) {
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

    [[nodiscard]] Flat way(std::size_t from, std::size_t to) const {
        return {points_[from].position, points_[to].position};
    }

    /// 1 or -1, or 0 for a point that is on the line but for rounding.
    [[nodiscard]] int sideOf(std::size_t from, std::size_t to, std::size_t point) const {
        const Flat line = way(from, to);
        const Flat out = way(from, point);
        const double area = line.cross(out);
        return area * area <= 1e-12 * line.dot(line) * out.dot(out) ? 0 : (area > 0.0 ? 1 : -1);
    }

    [[nodiscard]] bool isClear(std::size_t a, std::size_t b) const {
        bool clear = true;
        for (std::size_t point = 0; point < count_; ++point) {
            clear = clear && (sideOf(a, b, point) != 0 || way(point, a).dot(way(point, b)) >= 0.0);
        }
        forEachEdge([&](std::size_t c, std::size_t d) {
            clear = clear && (sideOf(a, b, c) * sideOf(a, b, d) >= 0 || sideOf(c, d, a) * sideOf(c, d, b) >= 0);
        });
        return clear;
    }

    [[nodiscard]] bool isEmpty(std::size_t a, std::size_t b, std::size_t c) const {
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

/// The shares of the corners of a cell at the place in it that is nearest to an input.
struct Nearest {
    std::array<double, 3> shares{};
    double distance = std::numeric_limits<double>::infinity(); // squared
};

Nearest nearestIn(const std::array<Vector2, 3>& corners, const Vector2& input) {
    const Flat edge{corners[0], corners[1]};
    const Flat out{corners[0], input};
    if (corners[1] != corners[2]) {
        const Flat other{corners[0], corners[2]};
        const double second = out.cross(other) / edge.cross(other);
        const double third = edge.cross(out) / edge.cross(other);
        // Outside, one of its edges is as near.
        return second >= 0.0 && third >= 0.0 && second + third <= 1.0
                   ? Nearest{{1.0 - second - third, second, third}, 0.0}
                   : Nearest{};
    }
    const double share = corners[0] != corners[1] ? std::clamp(out.dot(edge) / edge.dot(edge), 0.0, 1.0) : 0.0;
    const double x = out.x - share * edge.x;
    const double y = out.y - share * edge.y;
    return {{1.0 - share, share, 0.0}, x * x + y * y};
}

} // namespace

float BlendWeights::of(AnimationId clip) const noexcept {
    const WeightedClip* found =
        std::find_if(begin(), end(), [&](const WeightedClip& item) { return item.clip == clip; });
    return found != end() ? found->weight : 0.0F;
}

Result<BlendSpace> BlendSpace::create(std::span<const BlendPoint> points, Allocator& allocator) {
    if (points.empty() || points.size() > maxPoints) {
        return badArgument("a blend space needs from 1 to ", maxPoints, " points, not ", points.size());
    }
    for (std::size_t index = 0; index < points.size(); ++index) {
        const auto isAtOnePlace = [&](const BlendPoint& other) { return other.position == points[index].position; };
        if (!isUsable(points[index].position) ||
            std::any_of(points.begin(), points.begin() + static_cast<std::ptrdiff_t>(index), isAtOnePlace)) {
            return badArgument("point ", index, " of the blend space is not finite, or is where an earlier one is");
        }
    }
    const Triangulation mesh{points};
    std::size_t count = 0;
    mesh.forEachCell([&](const Cell& /*cell*/) { ++count; });
    BlendSpace space;
    SINEW_TRY(allocate(space.points_, allocator, points.size(), "a blend space"));
    SINEW_TRY(allocate(space.cells_, allocator, count, "a blend space"));
    std::copy(points.begin(), points.end(), space.points_.begin());
    Cell* next = space.cells_.begin();
    mesh.forEachCell([&](const Cell& cell) { *next++ = cell; });
    return space;
}

Vector2 BlendSpace::velocity(float speed, float radians) noexcept {
    const auto [sine, cosine] = sineCosine(radians);
    return {static_cast<float>(speed * sine), static_cast<float>(speed * cosine)};
}

BlendWeights BlendSpace::weights(const Vector2& input) const noexcept {
    Vector2 at{finiteOrZero(input.x()), finiteOrZero(input.y())};
    // From very far away, all points would be equally near.
    float reach = 0.0F;
    for (const BlendPoint& point : points_) {
        reach = std::max(reach, 1e4F * point.position.cwiseAbs().maxCoeff());
    }
    at *= at.cwiseAbs().maxCoeff() > reach ? reach / at.cwiseAbs().maxCoeff() : 1.0F;
    Nearest best;
    Cell chosen{};
    for (const Cell* cell = cells_.begin(); cell != cells_.end() && best.distance > 0.0; ++cell) {
        const Nearest near =
            nearestIn({points_[(*cell)[0]].position, points_[(*cell)[1]].position, points_[(*cell)[2]].position}, at);
        if (near.distance < best.distance) {
            best = near;
            chosen = *cell;
        }
    }
    BlendWeights result;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        if (const auto share = static_cast<float>(best.shares[corner]); share > 0.0F) {
            const AnimationId clip = points_[chosen[corner]].clip;
            const std::size_t index =
                std::find_if(result.begin(), result.end(), [&](const auto& item) { return item.clip == clip; }) -
                result.begin();
            result.items[index] = {clip, result.items[index].weight + share};
            result.count = std::max(result.count, index + 1);
        }
    }
    return result;
}

Result<void> BlendSpace::apply(Mixer& mixer, const Vector2& input, float fadeSeconds,
                               const CycleOptions& options) const {
    SINEW_TRY(checkFactor("input", input.x()));
    SINEW_TRY(checkFactor("input", input.y()));
    const BlendWeights wanted = weights(input);
    return mixer.crossFade({wanted.begin(), wanted.count}, fadeSeconds, options);
}

} // namespace sinew
