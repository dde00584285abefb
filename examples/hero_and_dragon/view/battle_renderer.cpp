#include "battle_renderer.hpp"

#include "battle/steering.hpp"
#include "sky.hpp"

namespace demo {
namespace {

using sinew::Matrix3x4;
using sinew::StencilMode;

constexpr std::size_t maxFireLights = 3;

/// Along the sun's rays, onto the plane that the ground has where the shadow of `point` falls.
Matrix3x4 shadowProjection(const HeightMap& ground, const Vector3& point) {
    const Vector2 landing = xz(point - towardsSun * ((point.y() - ground.pointAt(xz(point)).y()) / towardsSun.y()));
    const Vector2 slope = ground.slopeAt(landing).cwiseMax(-0.25F).cwiseMin(0.25F);
    const Vector3 normal{-slope.x(), 1.0F, -slope.y()};
    const Vector3 ray = towardsSun / normal.dot(towardsSun);
    Matrix3x4 flatten;
    flatten << Eigen::Matrix3f::Identity() - ray * normal.transpose(),
        ray * (normal.dot(ground.pointAt(landing)) + 0.05F);
    return flatten;
}

/// From white heat at age 0, through orange, to smoke that thins away.
sinew::Vector4 flameColor(float age) {
    static const sinew::Keys<Vector3> colors{
        {0.0F, 0.1F, 0.3F, 0.52F, 0.72F}, {rgb(0xFFF8D0), rgb(0xFFD040), rgb(0xFF8414), rgb(0xC83410), rgb(0x3C3230)}};
    static const sinew::Keys<float> opacity{{0.0F, 0.5F, 0.72F, 1.0F}, {0.9F, 0.7F, 0.4F, 0.0F}};
    return rgba(sinew::evaluate(colors, age), sinew::evaluate(opacity, age));
}

} // namespace

Result<void> BattleRenderer::draw(sinew::Renderer& renderer, Battle& battle, const sinew::Camera& camera) {
    Field& field = battle.field();
    SINEW_TRY(renderer.setCamera(camera));
    SINEW_TRY(renderer.setAmbient({0.40F, 0.42F, 0.52F}));
    SINEW_TRY(renderer.setFog({.mode = sinew::FogMode::Exponential, .color = haze, .density = 1.35F / field.radius}));
    SINEW_TRY(renderer.clear({.stencil = true, .colorValue = rgba(haze)}));
    findLights(battle, camera);
    // Shadows mark the stencil. The ground is drawn without the sun where it is marked, and with it elsewhere.
    if (field.arena) {
        // Walls hide shadows, so they come first.
        SINEW_TRY(field.arena->query(camera, arena_, {.portals = false, .lod = false}));
        SINEW_TRY(drawGround(renderer, field, StencilMode::Off));
        SINEW_TRY(markShadows(renderer, battle, camera));
    } else {
        // A flat shadow would dip under rolling ground, so depth plays no part.
        SINEW_TRY(markShadows(renderer, battle, camera));
        SINEW_TRY(renderer.clear({.color = false}));
        SINEW_TRY(drawGround(renderer, field, StencilMode::Equal));
    }
    SINEW_TRY(drawGround(renderer, field, StencilMode::NotEqual));
    SINEW_TRY(renderer.setModes({.fog = true}));
    SINEW_TRY(renderer.draw(battle.world()));
    SINEW_TRY(field.valley ? renderer.drawCharacters(field.valley, field.props) : Result<void>{});
    SINEW_TRY(drawSky(renderer, camera));
    SINEW_TRY(drawFire(renderer, battle.fire(), camera.position));
    return renderer.flush();
}

// The members are drawn a second time from the same palettes, flattened and at their coarsest.
Result<void> BattleRenderer::markShadows(sinew::Renderer& renderer, const Battle& battle, const sinew::Camera& camera) {
    const sinew::Material plain{.opacity = battle.field().arena ? 0.0F : 1.0F, .twoSided = true, .unlit = true};
    SINEW_TRY(renderer.setModes({.stencil = StencilMode::Write, .stencilValue = 1}));
    for (const auto& [kind, reach] : {std::pair{battle.armies().kind(), 75.0F}, {battle.dragons().kind(), 250.0F}}) {
        shadows_.clear();
        for (const sinew::CrowdMember* member : battle.world().visible(kind)) {
            const sinew::Transform& placement = member->placement();
            if ((placement.translation - camera.position).norm() < reach && !member->meshes().empty()) {
                const Matrix3x4 world = sinew::compose(shadowProjection(battle.field().ground, placement.translation),
                                                       sinew::toMatrix(placement));
                shadows_.push_back({.palette = member->deformation().palette,
                                    .world = world,
                                    .meshes = member->meshes(),
                                    .lodLevel = 0.0F});
            }
        }
        SINEW_TRY(
            renderer.drawCharacters(battle.world().sharedCore(kind), shadows_, {.material = &plain, .cull = false}));
    }
    return {};
}

Result<void> BattleRenderer::drawGround(sinew::Renderer& renderer, const Field& field, StencilMode stencil) {
    SINEW_TRY(renderer.setLights(std::span{lights_}.subspan(stencil == StencilMode::NotEqual ? 0 : 1)));
    SINEW_TRY(renderer.setModes({.fog = true, .stencil = stencil, .stencilValue = 1}));
    return field.arena ? renderer.draw(arena_) : renderer.drawMesh(field.valley, sinew::MeshId{0});
}

void BattleRenderer::findLights(const Battle& battle, const sinew::Camera& camera) {
    lights_ = {{.color = {1.0F, 0.84F, 0.62F}, .direction = -towardsSun},
               {.color = {0.16F, 0.19F, 0.26F}, .direction = {-0.6F, -0.5F, -0.6F}}};
    const std::size_t daylight = lights_.size();
    for (const Threat& threat : battle.dragons().threats()) {
        if (threat.fireImpact) {
            lights_.push_back({.kind = sinew::LightKind::Point,
                               .color = {1.7F, 0.65F, 0.12F},
                               .position = battle.field().ground.pointAt(*threat.fireImpact) + Vector3{0, 3.5F, 0},
                               .radius = 17.0F});
        }
    }
    std::ranges::stable_sort(std::span{lights_}.subspan(daylight), {},
                             [&](const sinew::Light& light) { return (light.position - camera.position).norm(); });
    lights_.resize(std::min(lights_.size(), daylight + maxFireLights));
}

Result<void> BattleRenderer::drawFire(sinew::Renderer& renderer, const Fire& fire, const Vector3& eye) {
    const Result<sinew::TextureId> puff = puffTexture(renderer);
    SINEW_TRY(puff);
    smoke_.clear();
    glow_.clear();
    for (const Flame& flame : fire.flames()) {
        const float size = 0.45F + 3.0F * std::pow(flame.age * flame.seconds, 0.75F);
        // One that would fill the picture thins away.
        const float clear = std::clamp((flame.position - eye).norm() / (2.0F * size) - 1.0F, 0.0F, 1.0F);
        if (clear == 0.0F) {
            continue;
        }
        smoke_.push_back({flame.position,
                          {size, size},
                          flame.spin * (1.0F + flame.age),
                          flameColor(flame.age).cwiseProduct(sinew::Vector4{1, 1, 1, clear * clear})});
        if (flame.age < 0.4F) {
            glow_.push_back(
                {flame.position, {0.8F * size, 0.8F * size}, flame.spin, {1.0F, 0.6F, 0.2F, 0.4F - flame.age}});
        }
    }
    // Transparent draws are sorted by distance. A flush keeps the smoke over the clouds, and the glow over the smoke.
    SINEW_TRY(renderer.flush());
    SINEW_TRY(renderer.setModes({.fog = true}));
    SINEW_TRY(renderer.drawSprites(smoke_, {.blend = sinew::Blend::Alpha, .texture = {*puff}}));
    SINEW_TRY(renderer.flush());
    return renderer.drawSprites(glow_, {.blend = sinew::Blend::Add, .texture = {*puff}});
}

} // namespace demo
