#include "render_resources.hpp"

#include <render_adapters/primitives.hpp>

#include <numeric>

namespace sinew::detail {

RenderResources::RenderResources(RenderAdapter& adapter, RendererOptions options, RenderCounters& counters)
    : adapter_(adapter), counters_(counters), warnings_(options.warnings), lodSteps_(options.lodSteps),
      textures_(adapter, std::move(options.loadTexture)) {}

RenderResources::~RenderResources() {
    expiredModels_.merge(models_);
    destroyExpiredModels();
    for (const auto& [key, uploaded] : buffers_) {
        destroy(uploaded.drawable.geometry);
    }
    destroyAll(retired_);
    textures_.destroyAll();
}

Result<Sampler> RenderResources::sampler(const MaterialMap& map) {
    const Result<AdapterTexture> texture = textures_.resolve(map.texture);
    SINEW_TRY(texture);
    return Sampler{*texture, map.wrapU, map.wrapV, map.nearest, map.minFilter};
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
        expiredModels_.insert(models_.extract(found));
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
    const Result<TextureId> id = textures_.acquire(model.hardware().core().images()[index], model.owner);
    SINEW_TRY(id);
    TextureStore::Entry& entry = *textures_.entryOf(*id);
    const Result<void> uploaded = textures_.upload(entry);
    if (!entry.failure) {
        return uploaded ? id : uploaded.error();
    }
    if (warnings_ != nullptr && !model.imageWarned[index]) {
        warnings_->push_back(entry.failure->message);
        model.imageWarned[index] = true;
    }
    return TextureId{};
}

Result<const ModelMaterial*> RenderResources::material(PreparedModel& model, MaterialId id) {
    if (std::exchange(model.textureRevision, textures_.revision()) != textures_.revision()) {
        for (std::optional<ModelMaterial>& made : model.materials) {
            if (made && !made->replaced) {
                made.reset();
            }
        }
    }
    std::optional<ModelMaterial>& known = model.materials[toIndex(id)];
    if (!known) {
        const CoreMaterial& source = model.hardware().core().materials()[toIndex(id)];
        MaterialTextures textures{};
        for (std::size_t map = 0; map < textures.size(); ++map) {
            const Result<TextureId> texture = textureOf(model, findBinding(source, drawnUsages[map]));
            SINEW_TRY(texture);
            textures[map] = *texture;
        }
        known = convertMaterial(source, textures);
    }
    return &*known;
}

Result<Material> RenderResources::copyMaterial(PreparedModel& model, MaterialId id) {
    const Result<const ModelMaterial*> found = material(model, id);
    SINEW_TRY(found);
    for (const MaterialMap* map : mapsOf((*found)->material)) {
        if (TextureStore::Entry* entry = textures_.entryOf(map->texture)) {
            entry->exposed = true;
        }
    }
    return (*found)->material;
}

void RenderResources::replaceMaterial(PreparedModel& model, MaterialId id, const Material& material) {
    for (const MaterialMap* map : mapsOf(material)) {
        // It may be another model's file, which this one then keeps loaded.
        if (TextureStore::Entry* entry = textures_.entryOf(map->texture); entry != nullptr && !entry->name.empty()) {
            TextureStore::addUser(*entry, model.owner);
        }
    }
    const CoreMaterial& source = model.hardware().core().materials()[toIndex(id)];
    model.materials[toIndex(id)] = {material, convertMaterial(source, {}).mapping, true};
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
    const VertexStore& store = *buffer.store();
    wireframe = wireframe && store.options.primitive == Primitive::Triangles;
    UploadedBuffer& uploaded = buffers_[{&store, wireframe}];
    if (uploaded.owner.expired() || uploaded.revision != store.revision) {
        SINEW_TRY(unpack(store, wireframe));
        AdapterGeometry& geometry = uploaded.drawable.geometry;
        if (uploaded.lastFrame == frame_ && geometry != AdapterGeometry{}) {
            retired_.push_back(geometry);
            geometry = {};
        }
        GeometrySource source = arrays_.source();
        source.dynamic = !uploaded.owner.expired();
        const Result<AdapterGeometry> made = source.indices.empty() ? geometry : upload(source, geometry);
        SINEW_TRY(made);
        uploaded = {buffer.store(),
                    store.revision,
                    frame_,
                    {*made, wireframe ? Primitive::Lines : store.options.primitive, source.indices.size()}};
    }
    uploaded.lastFrame = frame_;
    return uploaded.drawable;
}

Result<AdapterGeometry> RenderResources::transient(GeometrySource source) {
    source.dynamic = true;
    if (transientsInUse_ == transients_.size()) {
        transients_.emplace_back();
    }
    Result<AdapterGeometry> geometry = upload(source, transients_[transientsInUse_]);
    SINEW_TRY(geometry);
    transients_[transientsInUse_++] = *geometry;
    return geometry;
}

bool RenderResources::endFrame() {
    for (auto next = models_.begin(); next != models_.end();) {
        if (const auto own = next++; own->second.owner.expired()) {
            expiredModels_.insert(models_.extract(own));
        }
    }
    const bool anyExpired = !expiredModels_.empty();
    if (anyExpired) {
        destroyExpiredModels();
    }
    for (auto next = buffers_.begin(); next != buffers_.end();) {
        if (const auto own = next++; own->second.owner.expired()) {
            destroy(own->second.drawable.geometry);
            buffers_.erase(own);
        }
    }
    destroyAll(retired_);
    textures_.destroyRetired();
    transientsInUse_ = 0;
    ++frame_;
    return anyExpired;
}

void RenderResources::destroy(AdapterGeometry geometry) {
    if (geometry != AdapterGeometry{}) {
        adapter_.destroyGeometry(geometry);
    }
}

void RenderResources::destroyAll(std::vector<AdapterGeometry>& geometries) {
    for (const AdapterGeometry geometry : geometries) {
        destroy(geometry);
    }
    geometries.clear();
}

void RenderResources::destroyExpiredModels() {
    for (auto& [core, model] : expiredModels_) {
        model.dropVariants(&adapter_);
    }
    expiredModels_.clear();
    destroyAll(transients_); // they keep the size of whatever was deformed on the CPU
    textures_.destroyUnused();
}

void RenderResources::forgetAdapterObjects() {
    for (auto& [core, model] : models_) {
        model.dropVariants(nullptr);
    }
    for (auto& [core, model] : expiredModels_) {
        model.dropVariants(nullptr);
    }
    buffers_.clear();
    transients_.clear();
    transientsInUse_ = 0;
    retired_.clear();
    textures_.forgetHandles();
}

} // namespace sinew::detail
