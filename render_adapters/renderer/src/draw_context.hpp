#pragma once

#include "render_resources.hpp"

namespace sinew::detail {

/// A Renderer's state, and the way from a material and a geometry into its queue.
struct DrawContext {
    DrawContext(RenderAdapter& target, RendererOptions options);

    [[nodiscard]] Viewport viewport() const;
    void setMatrices(const Matrix3x4& toEye, const Matrix4& toClip, const Frustum& viewFrustum);
    /// Along the view axis.
    [[nodiscard]] float distanceTo(const Vector3& point) const;
    [[nodiscard]] bool isMirrored(const Matrix3x4& world) const;
    /// Counts it as culled if so.
    bool isOutOfSight(const Bounds& box, const Matrix3x4& world);

    /// Under the current modes.
    Result<ShadeState> shadeOf(const Material& material);
    [[nodiscard]] DrawOrder orderOf(const ShadeState& shade) const;
    /// Tells the queue of any change to the view. It comes before each addition.
    void syncView();
    void enqueue(const Drawable& drawable, const ShadeState& shade, const Matrix3x4& world, const Vector3& center);

    RenderAdapter& adapter;
    RenderCounters counters;
    RenderResources resources;
    DrawQueue queue;

    ViewState view; // but for its viewport and its lights, which syncView() fills in
    bool viewChanged = true;
    bool viewMirrors = false;
    Vector3 eye = Vector3::Zero();
    Frustum frustum{Matrix4::Identity().eval()};
    std::optional<Viewport> explicitViewport;
    std::vector<Light> lights;
    std::vector<LightId> lightsOn;
    RenderModes modes;
};

Result<void> checkWorld(const Matrix3x4& world);

} // namespace sinew::detail
