#include "battle/dice.hpp"
#include "cast/animator.hpp"
#include "cast/sculptor.hpp"
#include "field.hpp"

namespace demo {
namespace {

constexpr std::array propMeshes{sinew::MeshId{1}, sinew::MeshId{2}};

float ease(float from, float to, float value) {
    const float share = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return share * share * (3.0F - 2.0F * share);
}

/// Smooth, from -1 to 1, with features about 1 apart.
float noise(const Vector2& place) {
    const Vector2 cell = place.array().floor();
    const auto at = [&](int x, int y) {
        return Dice{static_cast<std::uint64_t>(static_cast<int>(cell.x()) + x),
                    static_cast<std::uint64_t>(static_cast<int>(cell.y()) + y)}
            .between(-1, 1);
    };
    const float across = ease(0, 1, place.x() - cell.x());
    return std::lerp(std::lerp(at(0, 0), at(1, 0), across), std::lerp(at(0, 1), at(1, 1), across),
                     ease(0, 1, place.y() - cell.y()));
}

/// A plain that rises behind either army, in a ring of hills and then mountains.
struct Landscape {
    float plain;

    [[nodiscard]] float radius() const { return plain + 520.0F; }

    [[nodiscard]] Vector3 pointAt(const Vector2& place) const {
        const float beyond = place.norm() - plain;
        const float ridges = 1.0F - std::abs(noise(place / 130.0F)) + 0.22F * noise(place / 70.0F);
        const float slopes = 0.11F * (std::hypot(place.y(), 22.0F) - 22.0F) * (1.0F - ease(0, 250, beyond));
        return {place.x(),
                0.7F * noise(place / 26.0F) * ease(5, 40, place.norm()) + slopes +
                    ease(-10, 90, beyond) * (9.0F + 8.0F * noise(place / 55.0F)) +
                    135.0F * ease(120, 430, beyond) * ridges,
                place.y()};
    }

    [[nodiscard]] Vector3 colorAt(const Vector3& point, float steepness, Dice& dice) const {
        const Vector2 place{point.x(), point.z()};
        Vector3 color = rgb(0x6E9A3E);
        const auto tint = [&](Color other, float share) { color += share * (rgb(other) - color); };
        tint(0xA8AE4C, ease(-0.2F, 0.8F, noise(place / 14.0F)));
        tint(0x9C8452, ease(13, 3, std::abs(place.y()) + 6.0F * noise(place / 5.0F)) *
                           ease(plain, 0.6F * plain, std::abs(place.x())));
        tint(0x4A7440, ease(0, 90, place.norm() - plain));
        tint(0x7C7680, ease(40, 70, point.y() + 60.0F * steepness));
        tint(0xF4F4FF, ease(85, 135, point.y() + 12.0F * noise(place / 30.0F)));
        return color * dice.between(0.95F, 1.04F);
    }
};

/// An uneven grid, whose cells grow with their distance from the middle.
sinew::MeshData carveLand(const Landscape& landscape, Dice& dice) {
    constexpr int half = 46;
    constexpr float stretch = 3.4F;
    const auto placeOf = [&](int column, int row) -> Vector2 {
        const float jitter =
            0.3F * ease(0.7F * half, 0.0F, static_cast<float>(std::max(std::abs(column), std::abs(row))));
        const Vector2 even =
            (Eigen::Vector2i{column, row}.cast<float>() + jitter * Vector2{dice.between(-1, 1), dice.between(-1, 1)}) /
            half;
        const float out = std::max(even.cwiseAbs().maxCoeff(), 1e-3F);
        return landscape.radius() * std::sinh(stretch * out) / std::sinh(stretch) / out * even;
    };
    const auto rowAt = [&](int row) {
        std::vector<Vector3> points;
        for (int column = -half; column <= half; ++column) {
            points.push_back(landscape.pointAt(placeOf(column, row)));
        }
        return points;
    };
    Sculptor s{false};
    std::vector<Vector3> back = rowAt(-half);
    for (int row = 1 - half; row <= half; ++row) {
        const std::vector<Vector3> front = rowAt(row);
        for (std::size_t left = 0, right = 1; right < front.size(); ++left, ++right) {
            for (const Triangle& corners :
                 {Triangle{back[left], front[left], back[right]}, Triangle{back[right], front[left], front[right]}}) {
                const float steepness =
                    1.0F - (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized().y();
                s.face(std::array<Corner, 3>{{{corners[0]}, {corners[1]}, {corners[2]}}},
                       landscape.colorAt((corners[0] + corners[1] + corners[2]) / 3.0F, steepness, dice));
            }
        }
        back = front;
    }
    return s.finish("land");
}

sinew::MeshData carvePine() {
    Sculptor s{false};
    s.spike({0, -1, 0}, {0, 5, 0}, 0.45F, {}, 0x4E3424, 3);
    for (const auto& [height, radius, color] :
         {std::tuple{1.4F, 2.6F, 0x285232U}, {3.8F, 2.0F, 0x2F6038U}, {6.0F, 1.4F, 0x3A7040U}}) {
        s.spike({0, height, 0}, {0, height + 4.2F, 0}, radius, {}, color, 5);
    }
    return s.finish("pine", false);
}

sinew::MeshData carveRock() {
    constexpr Color stone = 0x908C88;
    Sculptor s{false};
    s.tube({{{0, -0.5F, 0}, 1.3F, 1, {}, stone},
            {{0.1F, 0.6F, 0}, 1.2F, 0.9F, {}, stone},
            {{0.3F, 1.2F, 0.1F}, 0.5F, 0.4F, {}, stone}},
           {.sides = 5});
    return s.finish("rock", false);
}

std::vector<sinew::CharacterInstance> scatterProps(const Landscape& landscape, const Layout& layout, Dice& dice) {
    std::vector<sinew::CharacterInstance> props;
    for (int attempt = 0; attempt < 5000; ++attempt) {
        const Vector2 place = (landscape.plain + 200.0F) * Vector2{dice.between(-1, 1), dice.between(-1, 1)};
        const Vector3 point = landscape.pointAt(place);
        const bool inTheWay =
            std::abs(place.x()) < layout.halfWidth() + 45.0F && std::abs(place.y()) < layout.halfDepth() + 20.0F;
        const bool isRock = dice.chance(0.04F);
        if (!inTheWay && point.y() < 50.0F && (isRock || noise(place / 40.0F) > 0.1F)) {
            const sinew::Transform placement{point, turned({0, dice.between(0, 360), 0}),
                                             Vector3::Constant(dice.between(0.8F, 1.6F))};
            props.push_back({.world = sinew::toMatrix(placement), .meshes = {&propMeshes[isRock ? 1 : 0], 1}});
        }
    }
    return props;
}

} // namespace

Field makeValley(const Layout& layout) {
    const Landscape landscape{std::hypot(layout.halfWidth(), layout.halfDepth())};
    Dice dice{0, 0};
    const sinew::ModelData valley{.meshes = {carveLand(landscape, dice), carvePine(), carveRock()},
                                  .materials = {paint("land", white)}};
    std::vector<Triangle> floors;
    findFloors(valley.meshes[0], floors);
    return {{floors, landscape.plain + 80.0F},
            landscape.radius(),
            sinew::bake(valley).value(),
            scatterProps(landscape, layout, dice)};
}

} // namespace demo
