#pragma once

#include "prepared_model.hpp"
#include "texture_store.hpp"
#include "vertex_store.hpp"

namespace sinew::detail {

/// All that a Renderer has made on its adapter. Nothing that a queued draw may use is destroyed before endFrame().
class RenderResources {
public:
    RenderResources(RenderAdapter& adapter, RendererOptions options, RenderCounters& counters);
    RenderResources(const RenderResources&) = delete;
    RenderResources& operator=(const RenderResources&) = delete;
    ~RenderResources();

    [[nodiscard]] TextureCache& textures() { return cache_; }
    Result<Sampler> sampler(const MaterialMap& map);

    Result<PreparedModel*> prepare(const std::shared_ptr<const CoreModel>& core);
    Result<const ModelMaterial*> material(PreparedModel& model, MaterialId id);
    /// For the program, which may draw with its textures when the model is gone.
    Result<Material> copyMaterial(PreparedModel& model, MaterialId id);
    void replaceMaterial(PreparedModel& model, MaterialId id, const Material& material);

    /// As the last unlock left it.
    Result<Drawable> drawable(const VertexBuffer& buffer, bool wireframe);
    /// Geometry for this frame only.
    Result<AdapterGeometry> transient(GeometrySource source);

    /// After a flush: frees what belonged to models and buffers that are gone. Tells whether a model was.
    bool endFrame();
    void forgetAdapterObjects();

private:
    struct UploadedBuffer {
        std::weak_ptr<const VertexStore> owner;
        std::uint64_t revision = 0;
        std::uint64_t lastFrame = 0;
        Drawable drawable;
    };

    Result<TextureId> textureOf(PreparedModel& model, const TextureBinding* binding);
    Result<void> unpack(const VertexStore& store, bool wireframe);
    Result<AdapterGeometry> upload(const GeometrySource& source, AdapterGeometry reuse);
    void destroy(AdapterGeometry geometry);
    void destroyAll(std::vector<AdapterGeometry>& geometries);
    void destroyExpiredModels();

    RenderAdapter& adapter_;
    RenderCounters& counters_;
    Warnings* warnings_;
    std::uint32_t lodSteps_;
    TextureStore textures_;
    TextureCache cache_{textures_};
    std::map<const CoreModel*, PreparedModel> models_;
    std::multimap<const CoreModel*, PreparedModel> expiredModels_;          // until endFrame()
    std::map<std::pair<const VertexStore*, bool>, UploadedBuffer> buffers_; // solid or wireframe
    std::vector<AdapterGeometry> transients_;
    std::size_t transientsInUse_ = 0;
    std::vector<AdapterGeometry> retired_;
    std::uint64_t frame_ = 1;

    VertexArrays committed_;
    std::vector<std::uint32_t> sourceVertices_;
    GeometryArrays arrays_;
};

} // namespace sinew::detail
