#include "render_resources.hpp"

#include "geometry_math.hpp"

#include <numeric>

namespace sinew::detail {

RenderResources::RenderResources(RenderAdapter& adapter, RendererOptions options, RenderCounters& counters)
    : adapter_(adapter), counters_(counters), warnings_(options.warnings), loadsTextures_(options.loadTexture),
      lodSteps_(options.lodSteps), textures_(adapter, std::move(options.loadTexture)) {}

RenderResources::~RenderResources() {
    retireAll();
    destroyRetired();
    textures_.destroyAll();
}

Result<Sampler> RenderResources::sampler(const MaterialMap& map) {
    const Result<AdapterTexture> texture = textures_.resolve(map.texture);
    SINEW_TRY(texture);
    return *texture == AdapterTexture{} ? Sampler{} : Sampler{*texture, map.wrapU, map.wrapV, map.nearest};
}

Result<PreparedModel*> RenderResources::prepare(const std::shared_ptr<const CoreModel>& core) {
    if (!core) {
        return badArgument("the model to draw is null");
    }
    if (const auto found = models_.find(core.get()); found != models_.end()) {
        if (!found->second.owner.expired()) {
            return &found->second;
        }
        // A new model at the address of one that is gone.
        found->second.release(retired_);
        models_.erase(found);
    }
    Result<PreparedModel> prepared = PreparedModel::create(core, adapter_.capabilities(), lodSteps_);
    SINEW_TRY(prepared);
    return &models_.emplace(core.get(), std::move(*prepared)).first->second;
}

Result<TextureId> RenderResources::textureOf(PreparedModel& model, const TextureBinding* binding) {
    if (binding == nullptr) {
        return TextureId{};
    }
    const auto index = static_cast<std::size_t>(binding->image);
    const TextureId id = textures_.entryFor(model.hardware().core().images()[index], model.owner);
    TextureCache::Entry& entry = textures_.entries_.at(id);
    const Result<void> uploaded = textures_.upload(entry);
    if (!entry.failure) {
        return uploaded ? Result<TextureId>{id} : uploaded.error();
    }
    if (warnings_ != nullptr && loadsTextures_ && !model.warnedOf[index]) {
        model.warnedOf[index] = true;
        warnings_->push_back(entry.failure->message);
    }
    return TextureId{};
}

Result<const ModelMaterial*> RenderResources::material(PreparedModel& model, MaterialId id) {
    if (std::exchange(model.textureRevision, textures_.revision_) != textures_.revision_) {
        for (std::optional<ModelMaterial>& made : model.materials) {
            if (made && !made->replaced) {
                made.reset();
            }
        }
    }
    std::optional<ModelMaterial>& known = model.materials[toIndex(id)];
    if (!known) {
        const CoreMaterial& source = model.hardware().core().materials()[toIndex(id)];
        const Result<TextureId> texture = textureOf(model, findBinding(source, TextureUsage::BaseColor));
        SINEW_TRY(texture);
        const Result<TextureId> lightmap = textureOf(model, findBinding(source, TextureUsage::Lightmap));
        SINEW_TRY(lightmap);
        known = convertMaterial(source, *texture, *lightmap);
    }
    return &*known;
}

Result<void> RenderResources::unpack(const VertexStore& store, bool wireframe) {
    store.copyCommitted(committed_);
    const VertexFormat format = store.options.format;
    std::vector<std::uint32_t>& indices = arrays_.indices;
    indices = committed_.indices;
    if (!has(format, VertexFormat::Indices)) {
        indices.resize(store.vertexCount);
        std::iota(indices.begin(), indices.end(), 0U);
    }
    indices.resize(indices.size() - indices.size() % cornersOf(store.options.primitive));
    SINEW_TRY(checkIndexRange(indices, store.vertexCount));

    // A flat triangle needs three vertices of its own.
    const bool flat = has(format, VertexFormat::FaceNormal) && !has(format, VertexFormat::Normal) && !wireframe;
    if (flat) {
        sourceVertices_ = indices;
        std::iota(indices.begin(), indices.end(), 0U);
    } else {
        sourceVertices_.resize(store.vertexCount);
        std::iota(sourceVertices_.begin(), sourceVertices_.end(), 0U);
    }
    gatherItems<Vector3>(committed_.view<Vector3>(Attribute::Position), sourceVertices_, arrays_.positions);
    gatherItems<Vector3>(committed_.view<Vector3>(Attribute::Normal), sourceVertices_, arrays_.normals);
    gatherItems<Vector2>(committed_.view<Vector2>(Attribute::Uv0), sourceVertices_, arrays_.uvs[0]);
    gatherItems<Vector2>(committed_.view<Vector2>(Attribute::Uv1), sourceVertices_, arrays_.uvs[1]);
    gatherItems<Vector4>(committed_.view<Vector4>(Attribute::Color), sourceVertices_, arrays_.colors);
    for (std::size_t corner = 0; flat && corner < indices.size(); ++corner) {
        arrays_.normals.push_back(committed_.view<Vector3>(Attribute::FaceNormal)[corner / 3]);
    }
    if (has(format, VertexFormat::Intensity)) {
        arrays_.colors.resize(sourceVertices_.size(), Vector4::Ones());
        for (std::size_t at = 0; at < sourceVertices_.size(); ++at) {
            arrays_.colors[at].head<3>() *= committed_.view<float>(Attribute::Intensity)[sourceVertices_[at]];
        }
    }
    if (wireframe) {
        toEdges(indices, arrays_.edges);
    }
    return {};
}

Result<AdapterGeometry> RenderResources::upload(const GeometrySource& source, AdapterGeometry reuse) {
    if (const std::size_t most = adapter_.capabilities().maxVertices; most != 0 && source.positions.size() > most) {
        return makeError(ErrorCode::Unsupported, "a draw has ", source.positions.size(),
                         " vertices, but the adapter takes at most ", most);
    }
    Result<AdapterGeometry> geometry = adapter_.createGeometry(source, reuse);
    counters_.uploads += geometry ? 1 : 0;
    return geometry;
}

Result<Drawable> RenderResources::drawable(const VertexBuffer& buffer, bool wireframe) {
    const VertexStore& store = *buffer.store_;
    wireframe = wireframe && store.options.primitive == Primitive::Triangles;
    UploadedBuffer& uploaded = buffers_[{&store, wireframe}];
    if (uploaded.owner.expired() || uploaded.revision != store.revision) {
        SINEW_TRY(unpack(store, wireframe));
        AdapterGeometry& geometry = uploaded.drawable.geometry;
        if (uploaded.lastFrame == frame_ && geometry != AdapterGeometry{}) {
            retired_.push_back(std::exchange(geometry, {}));
        }
        GeometrySource source = arrays_.source();
        source.dynamic = !uploaded.owner.expired();
        const Result<AdapterGeometry> made = source.indices.empty() ? geometry : upload(source, geometry);
        SINEW_TRY(made);
        uploaded = {buffer.store_,
                    store.revision,
                    frame_,
                    {*made, wireframe ? Primitive::Lines : store.options.primitive, source.indices.size()}};
    }
    uploaded.lastFrame = frame_;
    return uploaded.drawable;
}

Result<AdapterGeometry> RenderResources::transient(GeometrySource source) {
    source.dynamic = true;
    const bool fresh = transientsInUse_ == transients_.size();
    Result<AdapterGeometry> geometry = upload(source, fresh ? AdapterGeometry{} : transients_[transientsInUse_]);
    SINEW_TRY(geometry);
    if (fresh) {
        transients_.push_back(*geometry);
    }
    ++transientsInUse_;
    return geometry;
}

void RenderResources::endFrame() {
    for (auto next = models_.begin(); next != models_.end();) {
        if (const auto own = next++; own->second.owner.expired()) {
            own->second.release(retired_);
            models_.erase(own);
        }
    }
    for (auto next = buffers_.begin(); next != buffers_.end();) {
        if (const auto own = next++; own->second.owner.expired()) {
            retired_.push_back(own->second.drawable.geometry);
            buffers_.erase(own);
        }
    }
    destroyRetired();
    textures_.eraseOrphans();
    textures_.destroyRetired();
    transientsInUse_ = 0;
    ++frame_;
}

void RenderResources::retireAll() {
    for (auto& [core, model] : models_) {
        model.release(retired_);
    }
    for (const auto& [key, uploaded] : buffers_) {
        retired_.push_back(uploaded.drawable.geometry);
    }
    buffers_.clear();
    retired_.insert(retired_.end(), transients_.begin(), transients_.end());
    transients_.clear();
    transientsInUse_ = 0;
}

void RenderResources::destroyRetired() {
    for (const AdapterGeometry geometry : retired_) {
        if (geometry != AdapterGeometry{}) {
            adapter_.destroyGeometry(geometry);
        }
    }
    retired_.clear();
}

void RenderResources::forgetAdapterObjects() {
    retireAll();
    retired_.clear();
    textures_.forgetHandles();
}

} // namespace sinew::detail
