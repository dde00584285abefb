#include "field.hpp"
#include "math.hpp"
#include "models/mesh_builder.hpp"
#include "random.hpp"

namespace demo {
namespace {

constexpr std::array propMeshes{sinew::MeshId{1}, sinew::MeshId{2}};

float smoothstep(float from, float to, float value) {
    const float fraction = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return fraction * fraction * (3.0F - 2.0F * fraction);
}

/// Smooth, from -1 to 1, with features about 1 apart.
float noise(const Vector2& position) {
    const Vector2 cell = position.array().floor();
    const auto at = [&](int x, int y) {
        return Random{static_cast<std::uint64_t>(static_cast<int>(cell.x()) + x),
                      static_cast<std::uint64_t>(static_cast<int>(cell.y()) + y)}
            .between(-1, 1);
    };
    const float across = smoothstep(0, 1, position.x() - cell.x());
    return std::lerp(std::lerp(at(0, 0), at(1, 0), across), std::lerp(at(0, 1), at(1, 1), across),
                     smoothstep(0, 1, position.y() - cell.y()));
}

/// A plain that rises behind either army, in a ring of hills and then mountains.
struct Landscape {
    float plain;

    [[nodiscard]] float radius() const { return plain + 520.0F; }

    [[nodiscard]] Vector3 pointAt(const Vector2& position) const {
        const float beyond = position.norm() - plain;
        const float ridges = 1.0F - std::abs(noise(position / 130.0F)) + 0.22F * noise(position / 70.0F);
        const float slopes = 0.11F * (std::hypot(position.y(), 22.0F) - 22.0F) * (1.0F - smoothstep(0, 250, beyond));
        return {position.x(),
                0.7F * noise(position / 26.0F) * smoothstep(5, 40, position.norm()) + slopes +
                    smoothstep(-10, 90, beyond) * (9.0F + 8.0F * noise(position / 55.0F)) +
                    135.0F * smoothstep(120, 430, beyond) * ridges,
                position.y()};
    }

    [[nodiscard]] Vector3 colorAt(const Vector3& point, float steepness, Random& random) const {
        const Vector2 position{point.x(), point.z()};
        Vector3 color = rgb(0x6E9A3E);
        const auto tint = [&](Color other, float fraction) { color += fraction * (rgb(other) - color); };
        tint(0xA8AE4C, smoothstep(-0.2F, 0.8F, noise(position / 14.0F)));
        tint(0x9C8452, smoothstep(13, 3, std::abs(position.y()) + 6.0F * noise(position / 5.0F)) *
                           smoothstep(plain, 0.6F * plain, std::abs(position.x())));
        tint(0x4A7440, smoothstep(0, 90, position.norm() - plain));
        tint(0x7C7680, smoothstep(40, 70, point.y() + 60.0F * steepness));
        tint(0xF4F4FF, smoothstep(85, 135, point.y() + 12.0F * noise(position / 30.0F)));
        return color * random.between(0.95F, 1.04F);
    }
};

/// An uneven grid, whose cells grow with their distance from the middle.
sinew::MeshData buildLand(const Landscape& landscape, Random& random) {
    constexpr int half = 46;
    constexpr float stretch = 3.4F;
    const auto positionOf = [&](int column, int row) -> Vector2 {
        const float jitter =
            0.3F * smoothstep(0.7F * half, 0.0F, static_cast<float>(std::max(std::abs(column), std::abs(row))));
        const Vector2 even = (Eigen::Vector2i{column, row}.cast<float>() +
                              jitter * Vector2{random.between(-1, 1), random.between(-1, 1)}) /
                             half;
        const float out = std::max(even.cwiseAbs().maxCoeff(), 1e-3F);
        return landscape.radius() * std::sinh(stretch * out) / std::sinh(stretch) / out * even;
    };
    const auto rowAt = [&](int row) {
        std::vector<Vector3> points;
        for (int column = -half; column <= half; ++column) {
            points.push_back(landscape.pointAt(positionOf(column, row)));
        }
        return points;
    };
    MeshBuilder mesh{false};
    std::vector<Vector3> back = rowAt(-half);
    for (int row = 1 - half; row <= half; ++row) {
        const std::vector<Vector3> front = rowAt(row);
        for (std::size_t left = 0, right = 1; right < front.size(); ++left, ++right) {
            for (const Triangle& corners :
                 {Triangle{back[left], front[left], back[right]}, Triangle{back[right], front[left], front[right]}}) {
                const float steepness =
                    1.0F - (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized().y();
                mesh.face(std::array<Vertex, 3>{{{corners[0]}, {corners[1]}, {corners[2]}}},
                          landscape.colorAt((corners[0] + corners[1] + corners[2]) / 3.0F, steepness, random));
            }
        }
        back = front;
    }
    return mesh.finish("land");
}

sinew::MeshData buildPine() {
    MeshBuilder mesh{false};
    mesh.spike({0, -1, 0}, {0, 5, 0}, 0.45F, {}, 0x4E3424, 3);
    for (const auto& [height, radius, color] :
         {std::tuple{1.4F, 2.6F, 0x285232U}, {3.8F, 2.0F, 0x2F6038U}, {6.0F, 1.4F, 0x3A7040U}}) {
        mesh.spike({0, height, 0}, {0, height + 4.2F, 0}, radius, {}, color, 5);
    }
    return mesh.finish("pine", false);
}

sinew::MeshData buildRock() {
    constexpr Color stone = 0x908C88;
    MeshBuilder mesh{false};
    mesh.tube({{{0, -0.5F, 0}, 1.3F, 1, {}, stone},
               {{0.1F, 0.6F, 0}, 1.2F, 0.9F, {}, stone},
               {{0.3F, 1.2F, 0.1F}, 0.5F, 0.4F, {}, stone}},
              {.sides = 5});
    return mesh.finish("rock", false);
}

std::vector<sinew::CharacterInstance> scatterProps(const Landscape& landscape, const Layout& layout, Random& random) {
    std::vector<sinew::CharacterInstance> props;
    for (int attempt = 0; attempt < 5000; ++attempt) {
        const Vector2 position = (landscape.plain + 200.0F) * Vector2{random.between(-1, 1), random.between(-1, 1)};
        const Vector3 point = landscape.pointAt(position);
        const bool inTheWay =
            std::abs(position.x()) < layout.halfWidth() + 45.0F && std::abs(position.y()) < layout.halfDepth() + 20.0F;
        const bool isRock = random.chance(0.04F);
        if (!inTheWay && point.y() < 50.0F && (isRock || noise(position / 40.0F) > 0.1F)) {
            const sinew::Transform placement{point, fromEuler({0, random.between(0, 360), 0}),
                                             Vector3::Constant(random.between(0.8F, 1.6F))};
            props.push_back({.world = sinew::toMatrix(placement), .meshes = {&propMeshes[isRock ? 1 : 0], 1}});
        }
    }
    return props;
}

} // namespace

Field makeValley(const Layout& layout) {
    const Landscape landscape{std::hypot(layout.halfWidth(), layout.halfDepth())};
    Random random{0, 0};
    const sinew::ModelData valley{.meshes = {buildLand(landscape, random), buildPine(), buildRock()},
                                  .materials = {makeMaterial("land", white)}};
    std::vector<Triangle> floors;
    findFloors(valley.meshes[0], floors);
    return {{floors, landscape.plain + 80.0F},
            landscape.radius(),
            sinew::bake(valley).value(),
            scatterProps(landscape, layout, random)};
}

} // namespace demo
