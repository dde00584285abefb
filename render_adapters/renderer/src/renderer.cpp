#include "character_drawing.hpp"
#include "geometry_drawing.hpp"
#include "list_drawing.hpp"

#include <core/base/out_of_memory.hpp>
#include <core/data/validate_common.hpp>
#include <core/scene/validate_scene.hpp>

namespace sinew {

using namespace detail;

namespace {

Frustum frustumOf(const Matrix3x4& view, const Matrix4& projection) {
    Matrix4 toClip = projection.leftCols<3>().lazyProduct(view);
    toClip.col(3) += projection.col(3);
    return Frustum{toClip};
}

} // namespace

struct Renderer::State : DrawContext {
    using DrawContext::DrawContext;

    /// Runs one of the Renderer's calls. If it fails, for want of memory too, it leaves no draw in the queue.
    template <typename Call>
    auto attempt(const Call& call) {
        const std::size_t queued = queue.size();
        auto result = catchOutOfMemory({}, call);
        if (!result) {
            queue.truncate(queued);
        }
        return result;
    }

    GeometryDrawing geometry{*this};
    CharacterDrawing characters{*this};
};

Renderer::Renderer(RenderAdapter& adapter, RendererOptions options)
    : state_(std::make_unique<State>(adapter, std::move(options))) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

RenderAdapter& Renderer::adapter() const noexcept {
    return state_->adapter;
}

TextureCache& Renderer::textures() noexcept {
    return state_->resources.textures();
}

TargetSize Renderer::screenSize() const {
    return state_->adapter.targetSize();
}

Result<void> Renderer::setViewport(const std::optional<Viewport>& viewport) {
    return state_->attempt([&]() -> Result<void> {
        if (viewport && (viewport->width < 0 || viewport->height < 0)) {
            return badArgument("a viewport cannot be ", viewport->width, " x ", viewport->height);
        }
        state_->explicitViewport = viewport;
        return {};
    });
}

Viewport Renderer::viewport() const {
    return state_->viewport();
}

float Renderer::aspect() const {
    const Viewport area = viewport();
    return static_cast<float>(std::max(area.width, 1)) / static_cast<float>(std::max(area.height, 1));
}

Result<void> Renderer::setCamera(const Camera& camera) {
    return state_->attempt([&]() -> Result<void> {
        SINEW_TRY(validate(camera));
        state_->setMatrices(camera.view(), camera.projection(), Frustum{camera});
        return {};
    });
}

Result<void> Renderer::setView(const Matrix3x4& view) {
    return state_->attempt([&]() -> Result<void> {
        if (!isUsable(view)) {
            return badArgument("the view matrix is not finite");
        }
        state_->setMatrices(view, projection(), frustumOf(view, projection()));
        return {};
    });
}

Result<void> Renderer::setProjection(const Matrix4& projection) {
    return state_->attempt([&]() -> Result<void> {
        if (!isUsable(projection)) {
            return badArgument("the projection matrix is not finite");
        }
        state_->setMatrices(view(), projection, frustumOf(view(), projection));
        return {};
    });
}

const Matrix3x4& Renderer::view() const noexcept {
    return state_->view.view;
}

const Matrix4& Renderer::projection() const noexcept {
    return state_->view.projection;
}

const Frustum& Renderer::frustum() const noexcept {
    return state_->frustum;
}

Result<void> Renderer::setAmbient(const Vector3& color) {
    return state_->attempt([&]() -> Result<void> {
        if (!isUsable(color) || color.minCoeff() < 0.0F) {
            return badArgument("the ambient light is negative or not finite");
        }
        state_->view.ambient = color;
        state_->viewChanged = true;
        return {};
    });
}

Result<LightId> Renderer::addLight(const Light& light) {
    return state_->attempt([&]() -> Result<LightId> {
        SINEW_TRY(checkLight(light));
        const auto id = static_cast<LightId>(state_->lights.size());
        state_->lights.push_back(light);
        if (state_->lightsOn.size() < maxActiveLights) {
            SINEW_TRY(switchLight(id, true));
        }
        return id;
    });
}

Result<void> Renderer::setLights(std::span<const Light> lights) {
    return state_->attempt([&]() -> Result<void> {
        for (std::size_t index = 0; index < lights.size(); ++index) {
            SINEW_TRY(within(checkLight(lights[index]), "light ", index));
        }
        // They may be a part of lights() itself, which does not move unless it grows.
        std::vector<Light>& own = state_->lights;
        own.resize(std::max(own.size(), lights.size()));
        for (std::size_t index = 0; index < lights.size(); ++index) {
            own[index] = lights[index];
        }
        own.resize(lights.size());
        state_->lightsOn.clear();
        for (std::size_t index = 0; index < std::min(lights.size(), maxActiveLights); ++index) {
            state_->lightsOn.push_back(static_cast<LightId>(index));
        }
        state_->viewChanged = true;
        return {};
    });
}

Result<void> Renderer::setLight(LightId id, const Light& light) {
    return state_->attempt([&]() -> Result<void> {
        SINEW_TRY(checkId("light", id, state_->lights.size()));
        SINEW_TRY(checkLight(light));
        state_->lights[toIndex(id)] = light;
        state_->viewChanged = true;
        return {};
    });
}

Result<void> Renderer::switchLight(LightId id, bool on) {
    return state_->attempt([&]() -> Result<void> {
        SINEW_TRY(checkId("light", id, state_->lights.size()));
        std::vector<LightId>& lightsOn = state_->lightsOn;
        if (!on) {
            std::erase(lightsOn, id);
        } else if (!isOn(id)) {
            if (lightsOn.size() == maxActiveLights) {
                return makeError(ErrorCode::LimitExceeded, "light ", toIndex(id),
                                 " cannot be switched on: ", maxActiveLights, " are on already");
            }
            lightsOn.insert(std::ranges::lower_bound(lightsOn, id), id);
        }
        state_->viewChanged = true;
        return {};
    });
}

std::span<const Light> Renderer::lights() const noexcept {
    return state_->lights;
}

bool Renderer::isOn(LightId id) const noexcept {
    return std::ranges::binary_search(state_->lightsOn, id);
}

Result<void> Renderer::setFog(const Fog& fog) {
    return state_->attempt([&]() -> Result<void> {
        if (!isUsable(fog.color) || !isAmount(fog.density) || !isUsable(fog.start) || !isUsable(fog.end)) {
            return badArgument("fog needs finite numbers and a density that is not negative");
        }
        state_->view.fog = fog;
        state_->view.fog.color = fog.color.cwiseMax(0.0F).cwiseMin(1.0F);
        state_->viewChanged = true;
        return {};
    });
}

Result<void> Renderer::setModes(const RenderModes& modes) {
    return state_->attempt([&]() -> Result<void> {
        if (modes.pixelOperation == PixelOperation::Or && !state_->adapter.capabilities().blendOr) {
            return makeError(ErrorCode::Unsupported, "this adapter lacks PixelOperation::Or");
        }
        state_->modes = modes;
        return {};
    });
}

const RenderModes& Renderer::modes() const noexcept {
    return state_->modes;
}

Result<void> Renderer::clear(const ClearOptions& options) {
    return state_->attempt([&]() -> Result<void> {
        if (!isUsable(options.colorValue) || !isUsable(options.depthValue)) {
            return badArgument("the colour or the depth to clear to is not finite");
        }
        state_->syncView();
        state_->queue.addClear(options);
        return {};
    });
}

Result<void> Renderer::draw(const VertexBuffer& buffer, const Material& material, const Matrix3x4& world) {
    return state_->attempt([&] { return state_->geometry.draw(buffer, material, world); });
}

Result<void> Renderer::draw(Primitive primitive, std::span<const ColoredVertex> vertices, const Material& material,
                            const Matrix3x4& world) {
    return state_->attempt([&] { return state_->geometry.draw(primitive, vertices, material, world); });
}

Result<void> Renderer::drawSprites(std::span<const Sprite> sprites, const Material& material) {
    return state_->attempt([&] { return state_->geometry.draw(sprites, material); });
}

Result<void> Renderer::draw(const Model& model, const Matrix3x4& world, const ModelDrawOptions& options) {
    return state_->attempt([&] { return state_->characters.draw(model, world, options); });
}

Result<void> Renderer::draw(const Crowd& crowd, const CrowdPoses& poses, std::span<const Matrix3x4> worlds,
                            const ModelDrawOptions& options) {
    return state_->attempt([&] { return state_->characters.draw(crowd, poses, worlds, options); });
}

Result<void> Renderer::draw(const CrowdWorld& world, const ModelDrawOptions& options) {
    return state_->attempt([&] { return state_->characters.draw(world, options); });
}

Result<void> Renderer::drawCharacters(const std::shared_ptr<const CoreModel>& core,
                                      std::span<const CharacterInstance> characters, const ModelDrawOptions& options) {
    return state_->attempt([&] { return state_->characters.draw(core, characters, options); });
}

Result<void> Renderer::drawMesh(const std::shared_ptr<const CoreModel>& core, MeshId mesh, const Matrix3x4& world,
                                const ModelDrawOptions& options) {
    const CharacterInstance character{.world = world, .meshes = {&mesh, 1}};
    return drawCharacters(core, {&character, 1}, options);
}

Result<void> Renderer::draw(const DrawList& list) {
    return state_->attempt([&] { return drawList(list, *state_, state_->geometry, state_->characters); });
}

Result<Material> Renderer::material(const std::shared_ptr<const CoreModel>& core, MaterialId id) {
    return state_->attempt([&]() -> Result<Material> {
        const Result<PreparedModel*> prepared = state_->resources.prepare(core);
        SINEW_TRY(prepared);
        SINEW_TRY(checkId("material", id, core->materials().size()));
        return state_->resources.copyMaterial(**prepared, id);
    });
}

Result<void> Renderer::setMaterial(const std::shared_ptr<const CoreModel>& core, MaterialId id,
                                   const Material& material) {
    return state_->attempt([&]() -> Result<void> {
        const Result<PreparedModel*> prepared = state_->resources.prepare(core);
        SINEW_TRY(prepared);
        SINEW_TRY(checkId("material", id, core->materials().size()));
        SINEW_TRY(checkMaterial(material));
        state_->resources.replaceMaterial(**prepared, id, material);
        return {};
    });
}

Result<void> Renderer::flush() {
    Result<void> drawn = state_->queue.submit(state_->adapter, state_->counters);
    state_->viewChanged = true;
    if (state_->resources.endFrame()) {
        state_->characters.freeVertices();
    }
    return drawn;
}

const RenderCounters& Renderer::counters() const noexcept {
    return state_->counters;
}

void Renderer::resetCounters() noexcept {
    state_->counters = {};
}

void Renderer::rebuild() {
    state_->queue.reset();
    state_->viewChanged = true;
    state_->resources.forgetAdapterObjects();
}

} // namespace sinew
