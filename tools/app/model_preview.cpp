#include "app/model_preview.hpp"

#include <numbers>

namespace sinew::app {
namespace {

/// The direction to a light, by how far it is to the camera's right, above, and towards the camera.
Vector3 lightDirection(const Camera& camera, UpAxis up, float right, float above, float towards) {
    const Vector3 side = camera.view().row(0).head<3>();
    return (right * side + above * upVector(up) + towards * side.cross(upVector(up))).normalized();
}

Vector3 toKeyLight(const Camera& camera, UpAxis up) {
    return lightDirection(camera, up, -0.55F, 0.95F, 0.75F);
}

/// Rings round the origin of the xy plane, each with a radius and a colour.
std::vector<ColoredVertex> disc(std::initializer_list<std::pair<float, Vector4>> rings) {
    constexpr int sectors = 48;
    std::vector<ColoredVertex> vertices;
    for (auto inner = rings.begin(); inner + 1 != rings.end(); ++inner) {
        const auto at = [&](int ring, int sector) {
            const float angle = 2.0F * std::numbers::pi_v<float> * static_cast<float>(sector % sectors) / sectors;
            return ColoredVertex{inner[ring].first * Vector3{std::cos(angle), std::sin(angle), 0.0F},
                                 inner[ring].second};
        };
        for (int sector = 0; sector < sectors; ++sector) {
            vertices.insert(vertices.end(), {at(0, sector), at(1, sector), at(1, sector + 1), at(0, sector),
                                             at(1, sector + 1), at(0, sector + 1)});
        }
    }
    return vertices;
}

Result<void> drawBackdrop(Renderer& renderer) {
    static const std::vector<ColoredVertex> glow = disc({{0.0F, {0.33F, 0.37F, 0.44F, 1.0F}},
                                                         {0.35F, {0.305F, 0.343F, 0.41F, 1.0F}},
                                                         {0.8F, {0.215F, 0.24F, 0.295F, 1.0F}},
                                                         {1.5F, {0.11F, 0.125F, 0.16F, 1.0F}}});
    SINEW_TRY(renderer.setView(Matrix3x4::Identity()));
    SINEW_TRY(renderer.setProjection(Matrix4::Identity()));
    SINEW_TRY(renderer.setModes({.depth = false}));
    return renderer.draw(Primitive::Triangles, glow);
}

/// A pool of light, and the model's shadow on it: the model is flattened into the stencil, and that part is darkened.
Result<void> drawFloor(Renderer& renderer, const Model& model, const Camera& camera, const Bounds& extent,
                       UpAxis axis) {
    static const std::vector<ColoredVertex> pool = disc({{0.0F, {0.62F, 0.66F, 0.73F, 0.62F}},
                                                         {0.35F, {0.62F, 0.66F, 0.73F, 0.52F}},
                                                         {0.7F, {0.58F, 0.62F, 0.7F, 0.17F}},
                                                         {0.87F, {0.58F, 0.62F, 0.7F, 0.045F}},
                                                         {1.0F, {0.58F, 0.62F, 0.7F, 0.0F}}});
    static const std::vector<ColoredVertex> shade = disc({{0.0F, {0.03F, 0.04F, 0.08F, 0.55F}},
                                                          {0.4F, {0.03F, 0.04F, 0.08F, 0.4F}},
                                                          {1.0F, {0.03F, 0.04F, 0.08F, 0.0F}}});

    const Vector3 up = upVector(axis);
    const float level = up.dot(extent.min);
    if (up.dot(camera.position) <= level) {
        return {};
    }
    const float radius = 0.72F * (extent.max - extent.min).norm();
    const Vector3 center = extent.center();
    Matrix3x4 floor;
    floor << radius * Vector3::UnitX(), -radius * frontVector(axis), radius * up,
        center + (level - up.dot(center)) * up;
    SINEW_TRY(renderer.draw(Primitive::Triangles, pool, {.blend = Blend::Alpha}, floor));

    const Vector3 toLight = toKeyLight(camera, axis);
    const Vector3 slant = toLight / toLight.dot(up);
    Matrix3x4 flatten;
    flatten << Eigen::Matrix3f::Identity() - slant * up.transpose(), level * slant;
    const Material invisible{.opacity = 0.0F, .twoSided = true, .unlit = true};
    SINEW_TRY(renderer.setModes({.depth = false, .stencil = StencilMode::Write, .stencilValue = 1}));
    SINEW_TRY(renderer.draw(model, flatten, {.material = &invisible}));
    SINEW_TRY(renderer.setModes({.depth = false, .stencil = StencilMode::Equal, .stencilValue = 1}));
    return renderer.draw(Primitive::Triangles, shade, {.blend = Blend::Alpha}, floor);
}

/// Two pyramids on one base, shaded by hand, since loose vertices are not lit.
void appendBone(const BoneLine& bone, float maxRadius, const Vector3& toLight, std::vector<ColoredVertex>& vertices) {
    const Vector3 along = bone.child - bone.parent;
    if (!(along.norm() > 1e-3F * maxRadius) || !along.allFinite()) {
        return;
    }
    const Vector3 across = std::min(0.12F * along.norm(), maxRadius) * along.unitOrthogonal();
    const Vector3 other = along.normalized().cross(across);
    const Vector3 waist = bone.parent + 0.18F * along;
    const std::array<Vector3, 5> ring{waist + across, waist + other, waist - across, waist - other, waist + across};
    const auto addFace = [&](const Vector3& a, const Vector3& b, const Vector3& c) {
        const float light = 0.72F + 0.28F * (b - a).cross(c - a).stableNormalized().dot(toLight);
        const Vector4 color{0.2F * light, 0.9F * light, light, 1.0F};
        vertices.insert(vertices.end(), {{a, color}, {b, color}, {c, color}});
    };
    for (std::size_t side = 0; side < 4; ++side) {
        addFace(ring[side], ring[side + 1], bone.child);
        addFace(ring[side + 1], ring[side], bone.parent);
    }
}

} // namespace

Result<void> drawBackground(Renderer& renderer, const std::optional<Vector3>& color) {
    SINEW_TRY(renderer.clear({.stencil = true, .colorValue = color.value_or(Vector3::Zero()).homogeneous()}));
    return color ? Result<void>{} : drawBackdrop(renderer);
}

Result<void> setStudioLights(Renderer& renderer, const Camera& camera, UpAxis up) {
    const std::array lights{
        Light{.color = {0.7F, 0.66F, 0.6F}, .direction = -toKeyLight(camera, up)},
        Light{.color = {0.2F, 0.23F, 0.28F}, .direction = -lightDirection(camera, up, 0.9F, 0.05F, 0.6F)},
        Light{.color = {0.4F, 0.43F, 0.5F}, .direction = -lightDirection(camera, up, 0.7F, 0.5F, -0.9F)}};
    SINEW_TRY(renderer.setAmbient({0.36F, 0.37F, 0.4F}));
    return renderer.setLights(lights);
}

Result<void> drawSkeleton(Renderer& renderer, const Model& model, const Bounds& extent) {
    std::vector<BoneLine> bones(model.skeleton().core().boneCount());
    bones.resize(model.skeleton().writeBoneLines(bones).value());
    const Vector3 toLight = (renderer.view().row(2) + renderer.view().row(1) - renderer.view().row(0)).head<3>();
    std::vector<ColoredVertex> vertices;
    for (const BoneLine& bone : bones) {
        appendBone(bone, 0.009F * (extent.max - extent.min).norm(), toLight.normalized(), vertices);
    }
    SINEW_TRY(renderer.clear({.color = false}));
    return renderer.draw(Primitive::Triangles, vertices);
}

Result<void> drawModelPreview(Renderer& renderer, const Model& model, const Camera& camera, const Bounds& extent,
                              const PreviewOptions& options) {
    const UpAxis up = options.up.value_or(model.core().upAxis());
    SINEW_TRY(drawBackground(renderer, options.background));
    SINEW_TRY(renderer.setCamera(camera));
    if (!options.background) {
        SINEW_TRY(drawFloor(renderer, model, camera, extent, up));
    }
    SINEW_TRY(renderer.setModes({.nearest = options.nearest, .lighting = !options.unlit}));
    SINEW_TRY(setStudioLights(renderer, camera, up));
    const Material wires{.ambient = {1.0F, 1.2F, 1.4F}, .diffuse = {0.75F, 0.88F, 1.0F}, .wireframe = true};
    SINEW_TRY(renderer.draw(model, Matrix3x4::Identity(), {.material = options.wireframe ? &wires : nullptr}));
    if (options.skeleton) {
        SINEW_TRY(drawSkeleton(renderer, model, extent));
    }
    return renderer.flush();
}

} // namespace sinew::app
