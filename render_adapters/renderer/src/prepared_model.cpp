#include "prepared_model.hpp"

#include <core/baked/model.hpp>
#include <render_adapters/primitives.hpp>
#include <sinew/instance/model.hpp>

namespace sinew::detail {
namespace {

/// A vertex that loses more of its weight than this to the adapter's limit would be seen out of place.
constexpr float maxDroppedWeight = 0.01F;
/// An adapter takes an offset for every vertex and morph. The CPU's are sparse.
constexpr std::size_t maxMorphOffsets = std::size_t{1} << 22;
/// GeometrySource::slots have 16 bits.
constexpr std::size_t maxSlots = 65536;

/// Keeps the vertices that `indices` use, in their order, and renumbers those. Gives the old numbers.
std::vector<std::uint32_t> dropUnusedVertices(std::vector<std::uint32_t>& indices, std::size_t vertexCount) {
    std::vector<std::uint32_t> numbers(vertexCount, 0);
    for (const std::uint32_t index : indices) {
        numbers[index] = 1;
    }
    std::vector<std::uint32_t> used;
    for (std::uint32_t vertex = 0; vertex < vertexCount; ++vertex) {
        if (numbers[vertex] != 0) {
            numbers[vertex] = static_cast<std::uint32_t>(used.size());
            used.push_back(vertex);
        }
    }
    for (std::uint32_t& index : indices) {
        index = numbers[index];
    }
    return used;
}

bool isRigid(std::span<const float> weights, std::span<const std::uint16_t> slots, std::size_t influences) {
    for (std::size_t at = 0; at < weights.size(); at += influences) {
        if (weights[at] != 1.0F || weights[at + 1] != 0.0F || slots[at] != slots[0]) {
            return false;
        }
    }
    return true;
}

/// False only if every determinant is above 0. It runs on every bone of a crowd, so it stays in floats.
bool mayMirror(std::span<const Matrix3x4> palette) {
    return !std::ranges::all_of(palette, [](const Matrix3x4& bone) { return bone.leftCols<3>().determinant() > 0.0F; });
}

/// The model's own levels are among them, so that one that was chosen by its error is drawn as it is.
std::vector<float> listLodSteps(const CoreModel& core, std::uint32_t evenSteps) {
    std::vector<float> steps;
    for (std::uint32_t step = 0; step <= evenSteps; ++step) {
        steps.push_back(static_cast<float>(step) / static_cast<float>(evenSteps));
    }
    for (const LodLevel& own : core.lodLevels()) {
        steps.push_back(own.level);
    }
    std::ranges::sort(steps);
    steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
    return steps;
}

} // namespace

Result<PreparedModel> PreparedModel::create(const std::shared_ptr<const CoreModel>& core,
                                            const Capabilities& capabilities, std::uint32_t lodSteps) {
    const Result<Model> atRest = Model::create(core);
    SINEW_TRY(atRest);
    PreparedModel prepared;
    prepared.owner = baked(*core).life.watch();
    prepared.lodSteps_ = listLodSteps(*core, std::clamp<std::uint32_t>(lodSteps, 1, 1024));
    prepared.restPalette.assign(atRest->skeleton().palette().begin(), atRest->skeleton().palette().end());
    prepared.restMayMirror_ = mayMirror(prepared.restPalette);
    prepared.restBounds.resize(core->meshCount());
    prepared.materials.resize(core->materials().size());
    prepared.imageWarned.resize(core->images().size());
    for (std::size_t mesh = 0; mesh < core->meshCount(); ++mesh) {
        if (atRest->physique().isAttached(static_cast<MeshId>(mesh))) {
            prepared.defaultMeshes.push_back(static_cast<MeshId>(mesh));
        }
        if (baked(*core).meshes[mesh]->maxInfluences > 4 && capabilities.maxInfluences >= 8) {
            prepared.influences_ = 8;
        }
    }

    prepared.sharesPalette_ = capabilities.maxBones == 0 && core->paletteSize() <= maxSlots;
    HardwareOptions options{.maxInfluences = prepared.influences_, .modelPalette = prepared.sharesPalette_};
    if (!prepared.sharesPalette_) {
        options.maxBones = capabilities.maxBones == 0 ? maxSlots : std::min(capabilities.maxBones, maxSlots);
    }
    if (capabilities.maxVertices != 0) {
        options.maxVertices = capabilities.maxVertices;
    }
    const std::shared_ptr<const CoreModel> unowned{std::shared_ptr<void>{}, core.get()};
    auto hardware = HardwareModel::create(unowned, options);
    const bool canSkin = capabilities.maxInfluences >= 4 && hardware;
    if (!hardware && hardware.error().code == ErrorCode::LimitExceeded) {
        options.maxBones = maxSlots; // too few bones even for one triangle, so the CPU skins
        hardware = HardwareModel::create(unowned, options);
    }
    SINEW_TRY(hardware);
    prepared.hardware_ = *hardware;
    prepared.findParts(capabilities, canSkin);
    SINEW_TRY(prepared.readVertices());
    return prepared;
}

void PreparedModel::findParts(const Capabilities& capabilities, bool canSkin) {
    const CoreModel& core = hardware_->core();
    for (std::size_t index = 0; index < core.meshCount(); ++index) {
        firstParts_.push_back(parts_.size());
        for (const BakedSubmesh& submesh : baked(core).meshes[index]->submeshes) {
            parts_.push_back({.needsCpu = !canSkin, .hasLod = !submesh.blockRanks.empty()});
        }
    }
    const std::span<const HardwareBatch> batches = hardware_->batches();
    for (std::size_t index = batches.size(); index-- > 0;) {
        const HardwareBatch& batch = batches[index];
        Part& own = parts_[firstParts_[toIndex(batch.mesh)] + batch.submeshIndex];
        own.firstBatch = index;
        ++own.batchCount;
        own.needsCpu = own.needsCpu || batch.morphs.size() > capabilities.maxMorphs ||
                       std::uint64_t{batch.morphs.size()} * batch.vertexCount > maxMorphOffsets;
    }
    for (const DroppedInfluences& dropped : hardware_->dropped()) {
        parts_[firstParts_[toIndex(dropped.mesh)] + dropped.submeshIndex].needsCpu |=
            dropped.largestShare > maxDroppedWeight;
    }
}

Result<void> PreparedModel::readVertices() {
    const std::size_t count = hardware_->vertexCount();
    const auto read = [&](auto& items, std::size_t width, VertexLayout layout) {
        items.resize(count * width);
        layout.stride = width * sizeof items[0];
        return hardware_->writeVertices(std::as_writable_bytes(std::span{items}), layout);
    };
    SINEW_TRY(read(positions_, 1, {.position = 0}));
    SINEW_TRY(read(normals_, 1, {.normal = 0}));
    SINEW_TRY(read(weights_, influences_, {.weights = 0}));
    return read(slots_, influences_, {.slots = 0, .slotFormat = ComponentFormat::Uint16});
}

std::uint32_t PreparedModel::stepOf(float lodLevel) const {
    // The margin keeps a level that is a step but for rounding from going up to the next.
    constexpr float margin = 1e-6F;
    const auto step = std::ranges::lower_bound(lodSteps_, std::min(lodLevel, 1.0F) - margin);
    return static_cast<std::uint32_t>(step - lodSteps_.begin());
}

bool PreparedModel::mirrorsBones(std::span<const Matrix3x4> palette) const {
    return (restMayMirror_ || mayMirror(palette)) && mirrorsAnyBone(hardware_->core(), palette).value();
}

Result<std::span<const std::uint32_t>> PreparedModel::indicesOf(const VariantKey& key) {
    auto found = levels_.find(key.lodStep);
    if (found == levels_.end()) {
        const float lodLevel = levelOf(key.lodStep);
        Level level{std::vector<std::uint32_t>(hardware_->indexCount(lodLevel)),
                    std::vector<IndexRange>(hardware_->batches().size())};
        SINEW_TRY(hardware_->writeIndices(level.indices, {.lodLevel = lodLevel, .ranges = level.ranges}));
        found = levels_.emplace(key.lodStep, std::move(level)).first;
    }
    const IndexRange& range = found->second.ranges[key.batch];
    return std::span<const std::uint32_t>{found->second.indices}.subspan(range.firstIndex, range.indexCount);
}

Result<void> PreparedModel::upload(const HardwareBatch& batch, std::span<const std::uint32_t> used,
                                   GeometryArrays& arrays, RenderAdapter& adapter, BatchVariant& variant) const {
    std::vector<float> weights;
    std::vector<std::uint16_t> slots;
    gatherItems(std::span{positions_}.subspan(batch.baseVertex), used, arrays.positions);
    gatherItems(std::span{normals_}.subspan(batch.baseVertex), used, arrays.normals);
    gatherItems(std::span{weights_}.subspan(batch.baseVertex * influences_), used, weights, influences_);
    gatherItems(std::span{slots_}.subspan(batch.baseVertex * influences_), used, slots, influences_);
    GeometrySource source = arrays.source();
    if (isRigid(weights, slots, influences_)) {
        variant.rigidSlot = batch.slots[slots[0]];
    } else {
        source.influences = influences_;
        source.weights = weights;
        source.slots = slots;
        source.boneCount = batch.slots.size();
    }

    std::array<std::vector<Vector3>, 2> morphs; // positions and normals
    std::vector<std::array<Vector3, 2>> offsets(batch.morphs.empty() ? 0 : batch.vertexCount);
    for (const MorphId morph : batch.morphs) {
        SINEW_TRY(hardware_->writeMorph(batch, morph, {&offsets[0][0], sizeof offsets[0], offsets.size()},
                                        {&offsets[0][1], sizeof offsets[0], offsets.size()}));
        for (const std::uint32_t vertex : used) {
            morphs[0].push_back(offsets[vertex][0]);
            morphs[1].push_back(offsets[vertex][1]);
        }
    }
    source.morphCount = batch.morphs.size();
    source.morphPositions = morphs[0];
    if (std::ranges::any_of(morphs[1], [](const Vector3& offset) { return offset != Vector3::Zero(); })) {
        source.morphNormals = morphs[1];
    }
    const auto geometry = adapter.createGeometry(source, {});
    SINEW_TRY(geometry);
    variant.drawable.geometry = *geometry;
    return {};
}

Result<const BatchVariant*> PreparedModel::variant(const VariantKey& key, RenderAdapter& adapter,
                                                   RenderCounters& counters) {
    if (const auto found = variants_.find(key); found != variants_.end()) {
        return &found->second;
    }
    const HardwareBatch& batch = hardware_->batches()[key.batch];
    const auto indices = indicesOf(key);
    SINEW_TRY(indices);
    GeometryArrays arrays{.indices = {indices->begin(), indices->end()}};
    const std::vector<std::uint32_t> used = dropUnusedVertices(arrays.indices, batch.vertexCount);
    if (key.wireframe) {
        toEdges(arrays.indices, arrays.edges);
    }
    std::vector<std::uint32_t> bakedVertices;
    gatherItems(batch.bakedVertices, used, bakedVertices);
    key.mapping.gather(*batch.submesh, bakedVertices, arrays);

    // The map's node is made first, so that nothing can fail once the adapter holds the geometry.
    decltype(variants_) added;
    BatchVariant& made = added[key];
    made.drawable = {{}, key.wireframe ? Primitive::Lines : Primitive::Triangles, arrays.indices.size()};
    if (key.onCpu) {
        made.bakedVertices = std::move(bakedVertices);
        made.fixedArrays = std::move(arrays);
    } else if (!used.empty()) {
        SINEW_TRY(upload(batch, used, arrays, adapter, made));
        ++counters.uploads;
    }
    variants_.merge(added);
    return &made;
}

void PreparedModel::dropVariants(RenderAdapter* adapter) {
    for (const auto& [key, made] : variants_) {
        if (adapter != nullptr && made.drawable.geometry != AdapterGeometry{}) {
            adapter->destroyGeometry(made.drawable.geometry);
        }
    }
    variants_.clear();
}

} // namespace sinew::detail
