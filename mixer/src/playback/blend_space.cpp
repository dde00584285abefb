#include <sinew/mixer/blend_space.hpp>

#include "playback/arguments.hpp"
#include "playback/triangulation.hpp"

#include <core/base/memory.hpp>
#include <core/math/travel.hpp>

namespace sinew {

using namespace detail;

namespace {

/// The point of a cell that is nearest to an input.
struct Nearest {
    std::array<double, 3> barycentric{};
    double distance = std::numeric_limits<double>::infinity(); // squared
};

Nearest nearestIn(const std::array<Vector2, 3>& corners, const Vector2& input) {
    const Offset2 edge{corners[0], corners[1]};
    const Offset2 toPoint{corners[0], input};
    if (corners[1] != corners[2]) {
        const Offset2 other{corners[0], corners[2]};
        const double second = toPoint.cross(other) / edge.cross(other);
        const double third = edge.cross(toPoint) / edge.cross(other);
        // Outside, one of its edges is as near.
        return second >= 0.0 && third >= 0.0 && second + third <= 1.0
                   ? Nearest{{1.0 - second - third, second, third}, 0.0}
                   : Nearest{};
    }
    const double share = corners[0] != corners[1] ? std::clamp(toPoint.dot(edge) / edge.dot(edge), 0.0, 1.0) : 0.0;
    const double x = toPoint.x - share * edge.x;
    const double y = toPoint.y - share * edge.y;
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
    float farLimit = 0.0F;
    for (const BlendPoint& point : points_) {
        farLimit = std::max(farLimit, 1e4F * point.position.cwiseAbs().maxCoeff());
    }
    at *= at.cwiseAbs().maxCoeff() > farLimit ? farLimit / at.cwiseAbs().maxCoeff() : 1.0F;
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
        if (const auto share = static_cast<float>(best.barycentric[corner]); share > 0.0F) {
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
