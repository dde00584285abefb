#include "pipeline/lod/silhouettes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

namespace sinew::detail {
namespace {

/// The corners' shares of a point, times twice the triangle's signed area.
Vector3 sidesAt(const std::array<Vector2, 3>& corners, const Vector2& at) {
    const auto across = [&](const Vector2& a, const Vector2& b) {
        return (a.x() - at.x()) * (b.y() - at.y()) - (a.y() - at.y()) * (b.x() - at.x());
    };
    return {across(corners[1], corners[2]), across(corners[2], corners[0]), across(corners[0], corners[1])};
}

/// Sets the pixels of each triangle that faces the view to valueOf(triangle).
template <typename Pixel, typename ValueOf>
void rasterise(const Figure& figure, const SilhouetteView& view, std::span<const Corners> triangles,
               std::span<Pixel> picture, const ValueOf& valueOf) {
    // The first pixel whose centre is at or after a coordinate.
    const auto pixelAfter = [&](float at) {
        return view.side -
               static_cast<int>(std::clamp(static_cast<float>(view.side) - at, 0.0F, static_cast<float>(view.side)));
    };
    for (std::size_t triangle = 0; triangle < triangles.size(); ++triangle) {
        std::array<Vector2, 3> corners = view.project(figure.placesOf(triangles[triangle], view.pose));
        if (!(sidesAt(corners, corners[0]).x() > 0.0F)) {
            continue;
        }
        std::ranges::sort(corners, {}, [](const Vector2& corner) { return corner.y(); });
        for (int row = pixelAfter(corners[0].y()), end = pixelAfter(corners[2].y()); row < end; ++row) {
            const auto y = static_cast<float>(row);
            const auto crossing = [&](const Vector2& from, const Vector2& to) {
                const float share = (y - from.y()) / std::max(to.y() - from.y(), 1e-6F);
                return pixelAfter(from.x() + std::clamp(share, 0.0F, 1.0F) * (to.x() - from.x()));
            };
            const int one = crossing(corners[0], corners[2]);
            const int other = y < corners[1].y() ? crossing(corners[0], corners[1]) : crossing(corners[1], corners[2]);
            std::fill_n(picture.begin() + row * view.side + std::min(one, other), std::abs(one - other),
                        valueOf(triangle));
        }
    }
}

/// The corners' shares where the way from a point in the triangle to another leaves it.
Vector3 sharesAtExit(const std::array<Vector2, 3>& corners, const Vector2& inside, const Vector2& outside) {
    Vector3 from = sidesAt(corners, inside);
    const Vector3 to = sidesAt(corners, outside) / from.sum();
    from /= from.sum();
    float way = 1.0F;
    for (int corner = 0; corner < 3; ++corner) {
        way = to[corner] < 0.0F ? std::min(way, from[corner] / (from[corner] - to[corner])) : way;
    }
    const Vector3 shares = (from + way * (to - from)).cwiseMax(0.0F);
    return shares.allFinite() && shares.sum() > 0.0F ? Vector3{shares / shares.sum()} : Vector3::UnitX();
}

/// Characters are seen mostly from the side, often from above, and seldom from below.
Vector3 towardsEye(std::size_t index, std::size_t count, UpAxis up) {
    const Vector3 even = spreadDirection(index, count);
    const float off = even.z() - 0.35F;
    const float height = 0.2F + 0.6F * off + 1.4F * off * off * off;
    const Vector2 round = std::sqrt(1.0F - height * height) * even.head<2>().normalized();
    return up == UpAxis::Z ? Vector3{round.x(), round.y(), height} : Vector3{round.x(), height, round.y()};
}

} // namespace

Vector3 spreadDirection(std::size_t index, std::size_t count) {
    constexpr float goldenAngle = 2.3999632F;
    const float z = (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
    const float angle = goldenAngle * static_cast<float>(index + 1);
    return {std::sqrt(1.0F - z * z) * std::cos(angle), std::sqrt(1.0F - z * z) * std::sin(angle), z};
}

SilhouetteView::SilhouetteView(const Figure& figure, std::span<const Corners> triangles, std::size_t index,
                               std::size_t count, int pixels)
    : side(pixels), pose(index % figure.bodyPoses), direction(towardsEye(index, count, figure.up)),
      right(direction.unitOrthogonal()), up(direction.cross(right)) {
    Eigen::AlignedBox2f box;
    for (const Corners& triangle : triangles) {
        std::ranges::for_each(project(figure.placesOf(triangle, pose)), [&](const Vector2& at) { box.extend(at); });
    }
    // The pixels at the rim stay empty.
    zoom = static_cast<float>(side - 2) / std::max(box.sizes().maxCoeff(), 1e-4F);
    offset = Vector2::Constant(0.5F) - zoom * box.min();
}

std::array<Vector2, 3> SilhouetteView::project(const Triangle& places) const {
    const auto of = [&](const Vector3& place) -> Vector2 {
        return zoom * Vector2{right.dot(place), up.dot(place)} + offset;
    };
    return {of(places[0]), of(places[1]), of(places[2])};
}

Silhouettes::Silhouettes(const Figure& figure, std::span<const Corners> triangles) : figure_(figure) {
    constexpr std::size_t count = 42;
    for (std::size_t index = 0; index < count && !triangles.empty(); ++index) {
        const SilhouetteView view{figure, triangles, index, count, side};
        views_.emplace_back(view, maskOf(view, triangles));
    }
}

float Silhouettes::overlapOf(std::span<const Corners> triangles) const {
    std::uint32_t both = 0;
    std::uint32_t either = 0;
    for (const auto& [view, full] : views_) {
        const Mask mask = maskOf(view, triangles);
        for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
            both += mask[pixel] & full[pixel];
            either += mask[pixel] | full[pixel];
        }
    }
    return either == 0 ? 1.0F : static_cast<float>(both) / static_cast<float>(either);
}

Silhouettes::Mask Silhouettes::maskOf(const SilhouetteView& view, std::span<const Corners> triangles) const {
    Mask mask(std::size_t{side} * side);
    rasterise(figure_, view, triangles, std::span{mask}, [](std::size_t /*triangle*/) { return std::uint8_t{1}; });
    return mask;
}

std::vector<OutlinePoint> sampleOutlines(const Figure& figure, std::span<const Corners> triangles) {
    const std::size_t views = std::clamp<std::size_t>(triangles.size() / 8, 24, 128);
    constexpr int side = 192;
    constexpr std::size_t spacing = 7; // in edges of pixels
    constexpr std::size_t empty = ~std::size_t{0};
    std::vector<OutlinePoint> points;
    std::vector<std::size_t> picture;
    std::size_t edges = 0;
    for (std::size_t index = 0; index < views && !triangles.empty(); ++index) {
        const SilhouetteView view{figure, triangles, index, views, side};
        picture.assign(std::size_t{side} * side, empty);
        rasterise(figure, view, triangles, std::span{picture}, std::identity{});
        // The edges of pixels go round a line in steps, which are longer than it.
        const float length =
            0.25F * std::numbers::pi_v<float> * float{spacing} / (view.zoom * static_cast<float>(views));
        const auto placeOf = [](std::size_t pixel) {
            const std::size_t row = pixel / side;
            return Vector2{static_cast<float>(pixel % side), static_cast<float>(row)};
        };
        for (std::size_t pixel = side; pixel + side < picture.size(); ++pixel) {
            if (picture[pixel] == empty) {
                continue;
            }
            for (const std::size_t next : {pixel - side, pixel - 1, pixel + 1, pixel + side}) {
                if (picture[next] == empty && ++edges % spacing == 0) {
                    const auto corners = view.project(figure.placesOf(triangles[picture[pixel]], view.pose));
                    points.push_back({picture[pixel], sharesAtExit(corners, placeOf(pixel), placeOf(next)), view.pose,
                                      view.direction, length});
                }
            }
        }
    }
    return points;
}

} // namespace sinew::detail
