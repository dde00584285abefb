#include "sky.hpp"

#include "random.hpp"

namespace demo {
namespace {

/// Both are in turns.
Vector3 skyDirection(float around, float up) {
    return {wave(around) * wave(up + 0.25F), wave(up), wave(around + 0.25F) * wave(up + 0.25F)};
}

std::vector<sinew::ColoredVertex> makeDome() {
    constexpr int sectors = 24;
    const std::array<std::pair<float, Vector3>, 7> bands{{{-0.25F, haze},
                                                          {0.012F, haze},
                                                          {0.03F, rgb(0xD4C6C0)},
                                                          {0.05F, rgb(0x9FB2D0)},
                                                          {0.08F, rgb(0x6890C8)},
                                                          {0.13F, rgb(0x426CB4)},
                                                          {0.25F, rgb(0x2C4C98)}}};
    const auto at = [&](std::size_t band, int sector) {
        const Vector3 direction = skyDirection(static_cast<float>(sector) / sectors, bands[band].first);
        const float glow = std::pow(std::max(direction.dot(towardsSun), 0.0F), 6.0F);
        return sinew::ColoredVertex{direction, rgba(bands[band].second + glow * (rgb(0xFFF0C8) - bands[band].second))};
    };
    std::vector<sinew::ColoredVertex> dome;
    for (std::size_t band = 0; band + 1 < bands.size(); ++band) {
        for (int sector = 0; sector < sectors; ++sector) {
            dome.insert(dome.end(), {at(band, sector), at(band + 1, sector), at(band + 1, sector + 1), at(band, sector),
                                     at(band + 1, sector + 1), at(band, sector + 1)});
        }
    }
    return dome;
}

/// On a sphere of radius 1.
std::vector<sinew::Sprite> makeClouds() {
    std::vector<sinew::Sprite> puffs;
    Random random{7, 0};
    for (int cloud = 0; cloud < 26; ++cloud) {
        const float around = (static_cast<float>(cloud) + random.between(0, 1)) / 26.0F;
        const float up = random.between(0.035F, 0.1F);
        for (int puff = 0; puff < 7; ++puff) {
            const float lit = random.between(0, 1);
            const Vector3 color = rgb(0xE0BCB4) + lit * (rgb(0xFFF6E6) - rgb(0xE0BCB4));
            puffs.push_back({.center = (1.0F - 0.01F * lit) *
                                       skyDirection(around + random.between(-0.018F, 0.018F), up + 0.005F * lit),
                             .size = random.between(0.6F, 1.2F) * sinew::Vector2{0.2F, 0.055F},
                             .color = rgba(color, 0.6F)});
        }
    }
    return puffs;
}

} // namespace

sinew::Result<sinew::TextureId> puffTexture(sinew::Renderer& renderer) {
    if (const std::optional<sinew::TextureId> known = renderer.textures().find("puff")) {
        return *known;
    }
    constexpr std::uint32_t side = 64;
    sinew::Image image{side, side};
    for (std::uint32_t pixel = 0; pixel < side * side; ++pixel) {
        const sinew::Vector2 at =
            (Eigen::Matrix<std::uint32_t, 2, 1>{pixel % side, pixel / side}.cast<float>().array() + 0.5F) *
                (2.0F / side) -
            1.0F;
        const float turn = std::atan2(at.y(), at.x()) / (2.0F * pi);
        const float inside = std::clamp(
            1.5F * (1.0F - at.norm() / (0.86F + 0.07F * wave(3 * turn) + 0.06F * wave(5 * turn + 0.3F))), 0.0F, 1.0F);

        image.rgba.insert(
            image.rgba.end(),
            {255, 255, 255, static_cast<std::uint8_t>(255.0F * inside * inside * (3.0F - 2.0F * inside))});
    }
    return renderer.textures().add("puff", std::move(image));
}

sinew::Result<void> drawSky(sinew::Renderer& renderer, const sinew::Camera& camera) {
    static const std::vector<sinew::ColoredVertex> dome = makeDome();
    static const std::vector<sinew::Sprite> clouds = makeClouds();
    const sinew::Result<sinew::TextureId> puff = puffTexture(renderer);
    SINEW_TRY(puff);
    SINEW_TRY(renderer.setModes({}));
    SINEW_TRY(renderer.draw(
        sinew::Primitive::Triangles, dome, {.twoSided = true},
        sinew::toMatrix({.translation = camera.position, .scale = Vector3::Constant(0.98F * camera.farPlane)})));
    std::vector<sinew::Sprite> placed = clouds;
    for (sinew::Sprite& sprite : placed) {
        sprite.center = camera.position + 0.85F * camera.farPlane * sprite.center;
        sprite.size *= 0.85F * camera.farPlane;
    }
    return renderer.drawSprites(placed, {.blend = sinew::Blend::Alpha, .texture = {*puff}});
}

} // namespace demo
