#pragma once

#include <sinew/core/camera.hpp>
#include <sinew/physique/skinning.hpp>
#include <sinew/render_adapters/material.hpp>
#include <sinew/render_adapters/vertex_buffer.hpp>

namespace sinew {

class Crowd;
class CrowdWorld;
class DrawList;
class Model;
class SpringSystem;
struct CrowdPoses;

struct RendererOptions {
    /// Empty for loadTextureByDefault(). Set it for a FileSystem, Limits or image formats of your own.
    TextureLoader loadTexture;
    /// If set, is told once of each image of a model that fails to load. The model is drawn without it.
    Warnings* warnings = nullptr;
    /// LOD levels are rounded up to a multiple of 1 / lodSteps, or to one of CoreModel::lodLevels(), so that characters
    /// can share geometry. From 1 to 1,024.
    std::uint32_t lodSteps = 20;
};

enum class PixelOperation : std::uint8_t {
    Copy, ///< As the material blends.
    Or,   ///< Bitwise, whatever the material. Needs Capabilities::blendOr.
};

/// Switches for all the draws that follow Renderer::setModes().
struct RenderModes {
    bool backToFront = false; ///< Opaque draws and each character are sorted by distance too, and not by state.
    bool depth = true;        ///< False neither tests nor writes depth; draws keep their order unless backToFront.
    bool perspectiveCorrect = true;
    bool fast = false;    ///< Nearest texels and no highlights.
    bool nearest = false; ///< Nearest texels only.
    bool lighting = true;
    bool fog = false;
    PixelOperation pixelOperation = PixelOperation::Copy;
    StencilMode stencil = StencilMode::Off;
    std::uint8_t stencilValue = 0;
};

/// A light's index in Renderer::lights(), so the third light of any Renderer is LightId{2}.
enum class LightId : std::uint32_t {};

/// A vertex of geometry that is given anew at every draw. It is not lit.
struct ColoredVertex {
    Vector3 position = Vector3::Zero();
    Vector4 color = Vector4::Ones();
    Vector2 uv = Vector2::Zero();
};

/// A rectangle that faces the camera. It is not lit.
struct Sprite {
    Vector3 center = Vector3::Zero(); ///< In world space.
    Vector2 size = Vector2::Ones();
    float rotation = 0.0F; ///< Radians, counter-clockwise on the screen.
    Vector4 color = Vector4::Ones();
    Vector2 uvTopLeft = Vector2::Zero();
    Vector2 uvBottomRight = Vector2::Ones();
};

/// One of the characters in Renderer::drawCharacters().
struct CharacterInstance {
    std::span<const Matrix3x4> palette;  ///< Empty for the rest pose.
    std::span<const float> morphWeights; ///< By MorphId; empty for the model's default weights.
    Matrix3x4 world = Matrix3x4::Identity();
    std::span<const MeshId> meshes; ///< Empty for those that a new Model has attached.
    MaterialSetId materialSet{};
    float lodLevel = 1.0F;
    const SpringSystem* cloth = nullptr; ///< Of the same model. If null, cloth is only skinned.
};

struct ModelDrawOptions {
    const Material* material = nullptr; ///< If set, takes the place of all the model's own.
    Vector4 tint = Vector4::Ones(); ///< Multiplies ambient and diffuse colours, and with its last number the opacity.
    /// A box in model space around any pose, to cull with. If it is empty, each character's own is worked out.
    Bounds bounds;
    bool cull = true;
    /// Set it if the palettes have non-uniform scale, so that normals take the inverse transpose. A Model knows this
    /// itself.
    bool stretched = false;
    SkinningMethod skinning = SkinningMethod::Linear; ///< For drawCharacters(). A Model and a Crowd have their own.
    /// If set, takes the place of the materials' own texture. In an opaque one, texels under half alpha are holes.
    TextureId texture{};
};

/// What a Renderer has done since its resetCounters().
struct RenderCounters {
    std::size_t draws = 0; ///< Calls to the graphics API, as the adapter counts them.
    std::size_t triangles = 0;
    std::size_t lines = 0;
    std::size_t points = 0;
    std::size_t stateChanges = 0; ///< Times that the adapter was given another view or another ShadeState.
    std::size_t culled = 0;       ///< Buffers, meshes and characters that were out of sight.
    std::size_t uploads = 0;      ///< Geometries sent to the adapter, as cloth is in every frame.
};

/// Culls, sorts and batches what you draw, and hands it to a RenderAdapter at flush(). A draw takes the state as it is
/// then, and copies what it needs. Once its queues have grown to the size of a frame, it does not allocate; until then
/// it uses operator new. If that fails, so does the call, with ErrorCode::OutOfMemory.
/// Use it from one thread. A call that is given a number that is not finite fails, but palettes, morph weights and the
/// contents of buffers are not checked: what such a number touches is drawn wrongly, or not at all.
///
/// Draws are sorted between barriers: a clear, or a change of viewport, depth mode or stencil mode. Opaque ones come
/// first, grouped by state; then transparent ones, from far to near.
class SINEW_API Renderer {
public:
    /// The adapter must outlive it. At first the viewport is the whole target, all matrices are the identity, there is
    /// no light, and the ambient light is white.
    explicit Renderer(RenderAdapter& adapter, RendererOptions options = {});
    Renderer(Renderer&& other) noexcept;
    Renderer& operator=(Renderer&& other) noexcept;
    ~Renderer();

    [[nodiscard]] RenderAdapter& adapter() const noexcept;
    [[nodiscard]] TextureCache& textures() noexcept;
    [[nodiscard]] TargetSize screenSize() const;

    /// With none, it is the whole target, whatever size that takes. Fails for a negative size.
    Result<void> setViewport(const std::optional<Viewport>& viewport);
    [[nodiscard]] Viewport viewport() const;
    /// The viewport's width over its height, for Camera::aspect.
    [[nodiscard]] float aspect() const;

    /// Sets both the view and the projection.
    Result<void> setCamera(const Camera& camera);
    /// From the world to the eye, which looks down -z with y up. It must be rigid, or a mirror for a reflection.
    Result<void> setView(const Matrix3x4& view);
    /// From the eye's space to OpenGL's clip space.
    Result<void> setProjection(const Matrix4& projection);
    [[nodiscard]] const Matrix3x4& view() const noexcept;
    [[nodiscard]] const Matrix4& projection() const noexcept;
    /// For visibility tests, in world space.
    [[nodiscard]] const Frustum& frustum() const noexcept;

    /// The light that reaches every lit surface. Fails for a negative channel.
    Result<void> setAmbient(const Vector3& color);
    /// Lights are in world space, and there may be any number.
    /// A new light is on, unless maxActiveLights are on already.
    Result<LightId> addLight(const Light& light);
    /// Replaces all lights, and switches the first maxActiveLights on. Their ids are their indices.
    Result<void> setLights(std::span<const Light> lights);
    Result<void> setLight(LightId id, const Light& light);
    /// Fails with ErrorCode::LimitExceeded if that would put more than maxActiveLights on.
    Result<void> switchLight(LightId id, bool on);
    [[nodiscard]] std::span<const Light> lights() const noexcept;
    [[nodiscard]] bool isOn(LightId id) const noexcept;

    /// Shows while RenderModes::fog is set.
    Result<void> setFog(const Fog& fog);
    /// Fails with ErrorCode::Unsupported for a pixel operation that the adapter lacks.
    Result<void> setModes(const RenderModes& modes);
    [[nodiscard]] const RenderModes& modes() const noexcept;

    /// Clears the viewport, in its turn among the draws.
    Result<void> clear(const ClearOptions& options = {});

    /// Draws the buffer's level of detail for its distance. Fails with ErrorCode::Unsupported if that has more
    /// vertices than the adapter takes.
    Result<void> draw(const VertexBuffer& buffer, const Material& material,
                      const Matrix3x4& world = Matrix3x4::Identity());
    /// Three vertices for each triangle, or two for each line.
    Result<void> draw(Primitive primitive, std::span<const ColoredVertex> vertices, const Material& material = {},
                      const Matrix3x4& world = Matrix3x4::Identity());
    /// Draws all the sprites in one draw, from far to near if they are transparent.
    Result<void> drawSprites(std::span<const Sprite> sprites, const Material& material);

    // A CoreModel is prepared when it is first drawn. The first flush() after it is gone frees its geometry, and those
    // of its textures that nothing else uses.

    /// As it was last posed. Cloth, dual quaternions and whatever else the adapter cannot do are deformed on the CPU.
    Result<void> draw(const Model& model, const Matrix3x4& world = Matrix3x4::Identity(),
                      const ModelDrawOptions& options = {});
    /// `worlds` has a matrix for each member.
    Result<void> draw(const Crowd& crowd, const CrowdPoses& poses, std::span<const Matrix3x4> worlds,
                      const ModelDrawOptions& options = {});
    /// What its last pose() saw, instanced as by drawCharacters(). It has been culled, so it is not culled again.
    Result<void> draw(const CrowdWorld& world, const ModelDrawOptions& options = {});
    /// One instanced draw for each submesh, material and LOD level in use. Transparent submeshes are sorted within
    /// their draw.
    Result<void> drawCharacters(const std::shared_ptr<const CoreModel>& core,
                                std::span<const CharacterInstance> characters, const ModelDrawOptions& options = {});
    /// One mesh in the rest pose, with material set 0: static geometry.
    Result<void> drawMesh(const std::shared_ptr<const CoreModel>& core, MeshId mesh,
                          const Matrix3x4& world = Matrix3x4::Identity(), const ModelDrawOptions& options = {});

    /// What Scene::query() found, with the camera and the lights that are set here. Nodes that share an opaque mesh
    /// are instanced. Host geometry other than a BufferGeometry is left to you.
    Result<void> draw(const DrawList& list);

    /// What one of a model's materials is drawn with. Loads its textures.
    Result<Material> material(const std::shared_ptr<const CoreModel>& core, MaterialId id);
    /// Replaces it for the draws that follow: to give it an animated texture, say. A model that extend() makes from
    /// `core` starts with its own again.
    Result<void> setMaterial(const std::shared_ptr<const CoreModel>& core, MaterialId id, const Material& material);

    /// Draws all that is queued, in one pass. The queue is empty afterwards, even if that fails.
    Result<void> flush();

    /// What has been done since the last reset. Draws count when they are flushed.
    [[nodiscard]] const RenderCounters& counters() const noexcept;
    void resetCounters() noexcept;

    /// For when the adapter has lost its textures and geometries, as with a GL context. Drops the queue and forgets
    /// them, without destroying them. Each is made again when it is next drawn, and every TextureId stays good.
    void rebuild();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace sinew
