#pragma once

#include <sinew/core/material_data.hpp>
#include <sinew/core/result.hpp>
#include <sinew/render_adapters/render_state.hpp>

#include <span>

// What an engine implements to have a Renderer draw through its own graphics API.
// Qt defines this as nothing.
#pragma push_macro("slots")
#undef slots

namespace sinew {

/// An adapter's handle of a texture, numbered as it likes; 0 is none. sinew's own adapters refuse a handle that was
/// destroyed, and one from another adapter.
enum class AdapterTexture : std::uint64_t {};
/// An adapter's handle of a geometry, numbered as it likes; 0 is none. sinew's own adapters refuse a handle that was
/// destroyed, and one from another adapter.
enum class AdapterGeometry : std::uint64_t {};

/// What an adapter can do. A Renderer works round what is missing, or else fails the draw with ErrorCode::Unsupported.
struct Capabilities {
    std::size_t maxBones = 0;      ///< In one draw's palette. 0 means no limit, and then palettes are never split.
    std::size_t maxVertices = 0;   ///< In one geometry; 0 means no limit.
    std::size_t maxInfluences = 4; ///< 4 or 8; with 0, the Renderer skins on the CPU.
    std::size_t maxMorphs = 0;     ///< In one geometry. The Renderer applies more than that on the CPU.
    std::uint32_t maxTextureSide = 2048; ///< In texels. The Renderer halves a larger image until it fits.
    bool blendOr = false;                ///< Whether it draws with Blend::Or.
    bool emissiveMaps = false;           ///< Without them, a material that has one is drawn with no emission.
};

/// The pixels of a new texture, four bytes each. The adapter copies what it needs.
struct TextureSource {
    std::uint32_t width = 0; ///< Any size, up to Capabilities::maxTextureSide.
    std::uint32_t height = 0;
    std::span<const std::uint8_t> rgba; ///< Top row first, which is v = 0.
    bool mipmaps = true;
};

/// Each vertex array is empty or has an entry for every position. The adapter copies what it needs.
struct GeometrySource {
    std::span<const Vector3> positions;
    std::span<const Vector3> normals;            ///< Of any length. Without them, there is no lighting.
    std::array<std::span<const Vector2>, 2> uvs; ///< For the texture and the lightmap; (0, 0) without them.
    std::span<const Vector4> colors;             ///< White without them.
    std::span<const std::uint32_t> indices;

    /// 0, 4 or 8: how many `weights` and `slots` each vertex has. Those of weight 0 come last.
    std::size_t influences = 0;
    std::span<const float> weights;
    std::span<const std::uint16_t> slots; ///< Below `boneCount`.
    std::size_t boneCount = 0;

    /// Offsets at weight 1, one for each vertex, morph after morph. They are added before skinning.
    std::size_t morphCount = 0;
    std::span<const Vector3> morphPositions;
    std::span<const Vector3> morphNormals;

    bool dynamic = false; ///< A hint that it will be replaced every frame.
};

/// What holds for a run of draws.
struct ViewState {
    Viewport viewport; ///< Nothing outside it is touched. It may reach past the target.
    /// From the world to the eye, which looks down -z with y up. It keeps lengths. If it mirrors, DrawCall::mirrored
    /// allows for that.
    Matrix3x4 view = Matrix3x4::Identity();
    Matrix4 projection = Matrix4::Identity(); ///< From the eye's space to OpenGL's clip space.
    Vector3 ambient = Vector3::Zero();
    std::array<Light, maxActiveLights> lights; ///< In world space. The first `lightCount` are on.
    std::size_t lightCount = 0;
    Fog fog;
};

/// A texture, and how it is wrapped and filtered.
struct Sampler {
    AdapterTexture texture{}; ///< None samples as white.
    TextureWrap wrapU = TextureWrap::Repeat;
    TextureWrap wrapV = TextureWrap::Repeat;
    bool nearest = false; ///< The nearest texel of the full image. Otherwise bilinear, in the nearest mipmap.
    /// Unless it is Default, it rules where the texture is drawn smaller than it is, and `nearest` only elsewhere.
    /// sinew's adapters take the nearest mipmap for a filter that would blend two.
    MinFilter minFilter = MinFilter::Default;

    bool operator==(const Sampler&) const = default;
};

/// How pixels are coloured. At each vertex, with `lighting` and normals:
///
///     light = min(1, emissive + ambient * the view's ambient + diffuse * sum(c * max(0, n.l)))
///     shine = min(1, specular * sum(c * max(0, n.h)^shininess, where n.l > 0))
///
/// where c is a light's colour after falloff, and h lies halfway between l and the view axis. Otherwise light is
/// `diffuse` and there is no shine. The back of a two-sided triangle is lit with -n. At each pixel:
///
///     rgb   = fog(min(1, light * vertex colour * texture * lightmap + shine))
///     alpha = opacity * the alphas of vertex colour and texture; Blend::Copy writes 1
///
/// With `emissiveAfterTexture`, `light` has no emissive term. The colour that would go into the fog becomes
///
///     srgb(min(1, linear(colour) + linear(emissive) * linear(emissiveMap)))
///
/// where linear() and srgb() are sRGB's transfer functions. This needs no normals.
struct ShadeState {
    Vector3 ambient = Vector3::Ones();
    Vector3 diffuse = Vector3::Ones();
    Vector3 specular = Vector3::Zero();
    Vector3 emissive = Vector3::Zero();
    float shininess = 16.0F; ///< From 1 to 128.
    float opacity = 1.0F;
    float alphaCutoff = 0.0F; ///< Pixels with less alpha are dropped.

    Sampler texture;
    Sampler lightmap;
    /// Rows that take the first UV set, as (u, v, 1), to the texture's.
    std::array<float, 6> textureMatrix{1.0F, 0.0F, 0.0F, 0.0F, 1.0F, 0.0F};

    Blend blend = Blend::Copy;
    StencilMode stencil = StencilMode::Off;
    std::uint8_t stencilValue = 0;
    bool twoSided = false; ///< Otherwise only counter-clockwise triangles are drawn.
    bool depth = true;     ///< Draws only what is as near or nearer. False neither tests nor writes depth.
    bool lighting = true;
    bool fog = false;
    /// False interpolates texture coordinates linearly on the screen, and lets colours be so too.
    bool perspectiveCorrect = true;
    bool fast = false; ///< Samples the nearest texel of the full image, and leaves out the shine.

    bool emissiveAfterTexture = false;   ///< Only with `lighting`.
    bool emissiveMapOnSecondUvs = false; ///< Otherwise it has the texture's coordinates, after the matrix.
    Sampler emissiveMap;                 ///< Only with `emissiveAfterTexture`.

    bool operator==(const ShadeState&) const = default;
};

/// One copy of a draw's geometry.
struct DrawInstance {
    /// Applies after skinning. Normals take its inverse transpose.
    Matrix3x4 world = Matrix3x4::Identity();
    std::uint32_t firstBone = 0;        ///< Where its `boneCount` matrices start in DrawPools::palettes.
    std::uint32_t firstMorphWeight = 0; ///< Where its `morphCount` weights start in DrawPools::morphWeights.
};

/// A range of one geometry's indices, drawn once for each instance with the current view and ShadeState.
struct DrawCall {
    AdapterGeometry geometry{};
    Primitive primitive = Primitive::Triangles; ///< Lines and points are one pixel wide.
    std::size_t firstIndex = 0;
    std::size_t indexCount = 0;
    std::span<const DrawInstance> instances; ///< Drawn in order.
    bool mirrored = false;                   ///< The front of a triangle is its clockwise side.
    bool stretched = false;                  ///< Bones have non-uniform scale, so normals take the inverse transpose.
};

/// What the instances of all the draws of one pass point into.
struct DrawPools {
    std::span<const Matrix3x4> palettes;
    std::span<const float> morphWeights;
};

/// In pixels.
struct TargetSize {
    std::int32_t width = 0;
    std::int32_t height = 0;
};

/// A Renderer's way to one graphics API.
/// Called from one thread. A Renderer passes only handles that are alive, and indices that are in range; numbers may
/// be of any size, or not finite. Resources are made and destroyed outside passes.
class SINEW_API RenderAdapter {
public:
    virtual ~RenderAdapter() = default;

    [[nodiscard]] virtual Capabilities capabilities() const = 0;
    [[nodiscard]] virtual TargetSize targetSize() const = 0;

    virtual Result<AdapterTexture> createTexture(const TextureSource& source) = 0;
    virtual void destroyTexture(AdapterTexture texture) = 0;
    /// Unless `reuse` is none, the new geometry takes its place and its handle.
    virtual Result<AdapterGeometry> createGeometry(const GeometrySource& source, AdapterGeometry reuse) = 0;
    virtual void destroyGeometry(AdapterGeometry geometry) = 0;

    /// The pools, and the instances of every draw, stay as they are until endPass().
    virtual Result<void> beginPass(const DrawPools& pools) = 0;
    /// Within a pass, both states are set before the first draw, and again only when they change.
    virtual void setView(const ViewState& view) = 0;
    virtual void setShade(const ShadeState& shade) = 0;
    /// Clears the view's viewport.
    virtual void clear(const ClearOptions& options) = 0;
    /// Gives the number of calls to the graphics API that it took.
    virtual std::size_t draw(const DrawCall& call) = 0;
    /// Reports what failed in the pass.
    virtual Result<void> endPass() = 0;

    /// The whole target, four bytes for each pixel, top row first. Called outside passes.
    virtual Result<void> readPixels(std::span<std::uint8_t> rgba) = 0;
};

} // namespace sinew

#pragma pop_macro("slots")
