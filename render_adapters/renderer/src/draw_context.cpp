#include "draw_context.hpp"

#include <core/data/validate_common.hpp>

namespace sinew::detail {

DrawContext::DrawContext(RenderAdapter& target, RendererOptions options)
    : adapter(target), resources(target, std::move(options), counters), view{.ambient = Vector3::Ones()} {
    lightsOn.reserve(maxActiveLights); // so that switching a light cannot fail half way
}

Viewport DrawContext::viewport() const {
    const TargetSize size = adapter.targetSize();
    return explicitViewport.value_or(Viewport{0, 0, size.width, size.height});
}

void DrawContext::setMatrices(const Matrix3x4& toEye, const Matrix4& toClip, const Frustum& viewFrustum) {
    view.view = toEye;
    view.projection = toClip;
    frustum = viewFrustum;
    viewMirrors = isMirror(toEye);
    eye = invert(toEye).col(3);
    viewChanged = true;
}

float DrawContext::distanceTo(const Vector3& point) const {
    const float distance = -transformPoint(view.view, point).z();
    return std::isnan(distance) ? 0.0F : distance; // it is sorted by
}

bool DrawContext::isMirrored(const Matrix3x4& world) const {
    return isMirror(world) != viewMirrors;
}

bool DrawContext::isOutOfSight(const Bounds& box, const Matrix3x4& world) {
    const bool outside = frustum.classify(box, world) == Containment::Outside;
    counters.culled += outside ? 1 : 0;
    return outside;
}

Result<ShadeState> DrawContext::shadeOf(const Material& material) {
    SINEW_TRY(checkMaterial(material));
    const auto color = [](const Vector3& given) -> Vector3 { return given.cwiseMax(0.0F).cwiseMin(16.0F); };
    ShadeState shade{.ambient = color(material.ambient),
                     .diffuse = color(material.diffuse),
                     .specular = color(material.specular),
                     .emissive = color(material.emissive),
                     .shininess = std::clamp(material.shininess, 1.0F, 128.0F),
                     .opacity = std::clamp(material.opacity, 0.0F, 1.0F),
                     .alphaCutoff = material.alphaCutoff,
                     .textureMatrix = material.textureMatrix,
                     .blend = material.blend == Blend::Copy && material.opacity < 1.0F ? Blend::Alpha : material.blend,
                     .stencil = modes.stencil,
                     .stencilValue = modes.stencilValue,
                     .twoSided = material.twoSided,
                     .depth = modes.depth,
                     .lighting = modes.lighting && !material.unlit,
                     .fog = modes.fog,
                     .perspectiveCorrect = modes.perspectiveCorrect,
                     .fast = modes.fast};
    if (modes.pixelOperation == PixelOperation::Or) {
        shade.blend = Blend::Or;
    } else if (shade.blend == Blend::Or && !adapter.capabilities().blendOr) {
        return makeError(ErrorCode::Unsupported, "the material has Blend::Or, which this adapter lacks");
    }
    const auto resolve = [&](const MaterialMap& map, Sampler& out) -> Result<void> {
        if (map.texture != TextureId{}) {
            const Result<Sampler> resolved = resources.sampler(map);
            SINEW_TRY(resolved);
            out = modes.nearest ? Sampler{resolved->texture, map.wrapU, map.wrapV, true} : *resolved;
        }
        return {};
    };
    SINEW_TRY(resolve(material.texture, shade.texture));
    SINEW_TRY(resolve(material.lightmap, shade.lightmap));
    const bool mapped = material.emissiveMap.texture != TextureId{};
    if (mapped && !adapter.capabilities().emissiveMaps) {
        shade.emissive.setZero();
    }
    if ((mapped || material.emissiveAfterTexture) && shade.lighting && shade.emissive != Vector3::Zero()) {
        shade.emissiveAfterTexture = true;
        shade.emissiveMapOnSecondUvs = material.emissiveMapOnSecondUvs;
        SINEW_TRY(resolve(material.emissiveMap, shade.emissiveMap));
    }
    return shade;
}

DrawOrder DrawContext::orderOf(const ShadeState& shade) const {
    if (!modes.depth && !modes.backToFront) {
        return DrawOrder::AsGiven;
    }
    // Without depth, only the order hides anything, so opaque and transparent draws must mingle.
    if (shade.blend != Blend::Copy || !modes.depth) {
        return DrawOrder::TransparentByDistance;
    }
    return modes.backToFront ? DrawOrder::OpaqueByDistance : DrawOrder::ByState;
}

void DrawContext::syncView() {
    if (const Viewport now = viewport(); viewChanged || now != view.viewport) {
        viewChanged = true; // until the queue has had room for it
        view.viewport = now;
        view.lightCount = lightsOn.size();
        std::ranges::transform(lightsOn, view.lights.begin(), [&](LightId id) { return lights[toIndex(id)]; });
        queue.setView(view);
        viewChanged = false;
    }
}

void DrawContext::enqueue(const Drawable& drawable, const ShadeState& shade, const Matrix3x4& world,
                          const Vector3& center) {
    syncView();
    const DrawInstance instance{world};
    queue.add({drawable, orderOf(shade), distanceTo(transformPoint(world, center)), isMirrored(world)}, shade,
              {&instance, 1});
}

Result<void> checkWorld(const Matrix3x4& world) {
    return isUsable(world) ? Result<void>{} : badArgument("the world matrix is not finite");
}

} // namespace sinew::detail
