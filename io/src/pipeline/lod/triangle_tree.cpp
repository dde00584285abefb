#include "pipeline/lod/triangle_tree.hpp"

#include "pipeline/lod/nearest_point.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sinew::detail {

TriangleTree::TriangleTree(const Figure& figure, std::vector<Corners> triangles)
    : figure_(figure), triangles_(std::move(triangles)),
      boxes_(2 * std::bit_ceil((triangles_.size() + leafSize - 1) / leafSize)) {
    std::vector<Vector3> middles;
    for (const Corners& triangle : triangles_) {
        const Triangle places = figure.placesOf(triangle, 0);
        order_.push_back(static_cast<std::uint32_t>(middles.size()));
        middles.emplace_back(places[0] + places[1] + places[2]);
    }
    for (std::size_t width = leafSize * boxes_.size() / 2; width > leafSize; width /= 2) {
        for (std::size_t first = 0; first + width / 2 < order_.size(); first += width) {
            const auto node = std::span{order_}.subspan(first, std::min(width, order_.size() - first));
            Bounds box;
            std::ranges::for_each(node, [&](std::uint32_t triangle) { box.extend(middles[triangle]); });
            int axis = 0;
            (box.max - box.min).maxCoeff(&axis);
            std::ranges::nth_element(node, node.begin() + static_cast<std::ptrdiff_t>(width / 2), {},
                                     [&](std::uint32_t triangle) { return middles[triangle][axis]; });
        }
    }
    setPose(0);
}

void TriangleTree::setPose(std::size_t pose) {
    pose_ = pose;
    std::ranges::fill(boxes_, Bounds{});
    const std::size_t firstLeaf = boxes_.size() / 2;
    for (std::size_t place = 0; place < order_.size(); ++place) {
        for (const std::uint32_t point : triangles_[order_[place]]) {
            boxes_[firstLeaf + place / leafSize].extend(figure_.poses[pose][point]);
        }
    }
    for (std::size_t node = boxes_.size() - 1; node > 1; --node) {
        boxes_[node / 2].merge(boxes_[node]);
    }
}

template <typename Enters, typename Visit>
void TriangleTree::walk(const Enters& enters, const Visit& visit) const {
    const std::size_t firstLeaf = boxes_.size() / 2;
    for (std::size_t node = 1; node > 0;) {
        if (!boxes_[node].empty() && enters(boxes_[node])) {
            if (node < firstLeaf) {
                node *= 2;
                continue;
            }
            const std::size_t first = (node - firstLeaf) * leafSize;
            for (std::size_t place = first; place < std::min(first + leafSize, order_.size()); ++place) {
                if (!visit(order_[place])) {
                    return;
                }
            }
        }
        node >>= std::countr_one(node); // up to the nearest first child, whose sibling is next
        node += node > 0 ? 1 : 0;
    }
}

float TriangleTree::distanceTo(const Vector3& place, float least, float most, std::uint32_t& hint) const {
    float best = most * most;
    const auto isTooFar = [&](std::size_t triangle) {
        const float squared = nearestPoint(figure_.placesOf(triangles_[triangle], pose_), place).squaredDistance;
        if (squared < best) {
            best = squared;
            hint = static_cast<std::uint32_t>(triangle);
        }
        return best > least * least;
    };
    if (most > least && hint < triangles_.size() && isTooFar(hint)) {
        walk(
            [&](const Bounds& box) { return (place - place.cwiseMax(box.min).cwiseMin(box.max)).squaredNorm() < best; },
            isTooFar);
    }
    return std::max(least, std::sqrt(best));
}

std::optional<TriangleTree::Hit> TriangleTree::cast(const Vector3& from, const Vector3& direction, float length) const {
    const Vector3 inverse = (direction.array().abs() < 1e-20F).select(1e-20F, direction).cwiseInverse();
    std::optional<Hit> hit;
    walk(
        [&](const Bounds& box) {
            const Vector3 one = (box.min - from).cwiseProduct(inverse);
            const Vector3 other = (box.max - from).cwiseProduct(inverse);
            return std::max(one.cwiseMin(other).maxCoeff(), 0.0F) <= std::min(one.cwiseMax(other).minCoeff(), length);
        },
        [&](std::size_t triangle) {
            const auto [a, b, c] = figure_.placesOf(triangles_[triangle], pose_);
            const Vector3 across = (b - from).cross(c - from);
            const Vector3 sides{direction.dot(across), direction.dot((c - from).cross(a - from)),
                                direction.dot((a - from).cross(b - from))};
            if ((sides.minCoeff() >= 0.0F) != (sides.maxCoeff() <= 0.0F)) {
                if (const float distance = (a - from).dot(across) / sides.sum(); distance > 0.0F && distance < length) {
                    hit = {triangle, sides / sides.sum(), distance};
                    length = distance;
                }
            }
            return true;
        });
    return hit;
}

} // namespace sinew::detail
