#include "hardware/layout.hpp"
#include "hardware/morph_offsets.hpp"

#include <numeric>

namespace sinew {

using namespace detail;

namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

Result<void> checkOptions(const CoreModel* core, const HardwareOptions& options) {
    if (core == nullptr) {
        return badArgument("the core model is null");
    }
    if (options.maxInfluences < 1 || options.maxInfluences > KeptInfluences::capacity) {
        return badArgument("maxInfluences is ", options.maxInfluences, ", but must be from 1 to 8");
    }
    if (options.maxVertices.value_or(unlimited) < 3) {
        return badArgument("maxVertices is ", *options.maxVertices, ", but a triangle needs 3");
    }
    if (options.modelPalette && options.maxBones.value_or(unlimited) < core->paletteSize()) {
        return makeError(ErrorCode::LimitExceeded, "modelPalette needs a maxBones of ", core->paletteSize(), ", not ",
                         *options.maxBones);
    }
    return {};
}

struct SlotWeight {
    std::uint32_t slot;
    float weight;
};

KeptInfluences keepLargest(std::vector<SlotWeight>& all, std::size_t most, DroppedInfluences& dropped) {
    float gain = 1.0F;
    if (all.size() > most) {
        const auto sum = [&] {
            return std::accumulate(all.begin(), all.end(), 0.0F,
                                   [](float total, const SlotWeight& one) { return total + one.weight; });
        };
        const float whole = sum();
        ++dropped.vertices;
        dropped.influences += all.size() - most;
        std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.weight > b.weight; });
        all.resize(most);
        // Back in the order in which the CPU blends them, on which the signs of dual quaternions depend.
        std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.slot < b.slot; });
        gain = whole / sum();
        dropped.largestShare = std::max(dropped.largestShare, 1.0F - sum() / whole);
    }
    KeptInfluences kept{.count = all.size()};
    for (std::size_t index = 0; index < all.size(); ++index) {
        kept.slots[index] = all[index].slot;
        kept.weights[index] = gain * all[index].weight;
    }
    return kept;
}

std::vector<KeptInfluences> keepInfluences(const SubmeshLayout& submesh, std::size_t most, DroppedInfluences& dropped) {
    std::vector<KeptInfluences> kept;
    kept.reserve(submesh.source.size());
    std::vector<SlotWeight> pending;
    const auto finishBefore = [&](std::size_t vertex) {
        while (kept.size() < vertex) {
            if (pending.empty()) {
                pending.push_back({0, 0.0F});
            }
            kept.push_back(keepLargest(pending, most, dropped));
            pending.clear();
        }
    };
    forEachInfluence(submesh, [&](std::size_t vertex, std::uint32_t slot, float weight) {
        finishBefore(vertex);
        pending.push_back({slot, weight});
    });
    finishBefore(submesh.source.size());
    return kept;
}

void appendLevel(std::span<const std::uint32_t> indices, std::size_t stage, std::vector<LodTriangle>& triangles) {
    const auto only = static_cast<std::uint32_t>(stage);
    for (std::size_t at = 0; at < indices.size(); at += 3) {
        triangles.push_back({{indices[at], indices[at + 1], indices[at + 2]}, only, only});
    }
}

/// Appends the forms that one face of a progressive mesh takes, from full detail until it leaves.
void appendForms(const SubmeshLayout& submesh, LodTriangle form, std::size_t face, std::vector<LodTriangle>& forms) {
    const auto stepsWithout =
        std::partition_point(submesh.collapses.begin(), submesh.collapses.end(),
                             [&](const CollapseStep& step) { return step.trianglesLeft <= face; });
    const auto lastStage = static_cast<std::uint32_t>(submesh.source.size() - (submesh.collapses.end() - stepsWithout));
    while (true) {
        const auto [a, b, c] = form.corners;
        const std::uint32_t nextToGo = std::max({submesh.source[a], submesh.source[b], submesh.source[c]});
        form.coarsest = std::max(lastStage, nextToGo + 1);
        forms.push_back(form);
        if (form.coarsest == lastStage) {
            return;
        }
        form.finest = nextToGo;
        for (std::uint32_t& corner : form.corners) {
            corner = collapse(submesh, {.keptSourceVertices = nextToGo}, corner);
        }
    }
}

/// Every triangle that any level draws. None if there are too many.
std::optional<std::vector<LodTriangle>> listTriangles(const SubmeshLayout& submesh, bool lod) {
    std::vector<LodTriangle> triangles;
    appendLevel(submesh.triangles, stageAt(submesh, 1.0F), triangles);
    if (!lod) {
        return triangles;
    }
    if (submesh.collapses.empty()) {
        std::size_t start = 0;
        for (const std::uint32_t end : submesh.levelEnds) {
            appendLevel(submesh.levelIndices.subspan(start, end - start), (end - start) / 3, triangles);
            start = end;
        }
        return triangles;
    }
    // Exported meshes have a handful of forms for each face, but one long chain could give a quadratic number.
    // Only small meshes get much leeway, or a large one would take gigabytes before it is refused.
    const std::uint64_t size = triangles.size() + submesh.collapses.size();
    const std::uint64_t maxForms = std::min(256 * size, 16 * size + (1U << 20U));
    std::vector<LodTriangle> forms;
    for (std::size_t face = 0; face < triangles.size(); ++face) {
        appendForms(submesh, triangles[face], face, forms);
        if (forms.size() > maxForms) {
            return std::nullopt;
        }
    }
    return forms;
}

template <typename T>
Result<void> keep(Buffer<T>& buffer, const std::vector<T>& items, Allocator& allocator) {
    SINEW_TRY(allocate(buffer, allocator, items.size(), "a hardware model"));
    std::copy(items.begin(), items.end(), buffer.begin());
    return {};
}

/// Gathers the model's arrays, whose sizes are known only at the end.
class HardwareBuilder {
public:
    HardwareBuilder(const CoreModel& core, const HardwareOptions& options)
        : core_(core), options_(options), width_(options.maxInfluences <= 4 ? 4 : 8) {
        if (options.modelPalette) {
            paletteSlots_.resize(core.paletteSize());
            std::iota(paletteSlots_.begin(), paletteSlots_.end(), 0U);
        }
    }

    Result<void> addSubmesh(MeshId mesh, std::size_t index) {
        const BakedSubmesh& submesh = baked(core_.mesh(mesh).submesh(index));
        const auto place = [&] { return concat("mesh \"", core_.mesh(mesh).name(), "\": submesh ", index, ": "); };
        DroppedInfluences dropped{mesh, index};
        const std::vector<KeptInfluences> influences = keepInfluences(submesh, options_.maxInfluences, dropped);
        if (dropped.vertices > 0) {
            dropped_.push_back(dropped);
        }
        const auto triangles = listTriangles(submesh, options_.lod);
        if (!triangles) {
            return makeError(ErrorCode::LimitExceeded, place(),
                             "its chains of LOD collapses are too long; set HardwareOptions::lod to false");
        }
        const std::size_t maxBones = options_.maxBones.value_or(unlimited);
        const std::size_t needed = maxBones < 3 * options_.maxInfluences ? bonesNeeded(*triangles, influences) : 0;
        if (needed > std::max(maxBones, bonesNeeded_)) {
            bonesNeeded_ = needed;
            worstSubmesh_ = place();
        }
        // After a failure the other submeshes are still measured, so that the limit named suits them all.
        if (bonesNeeded_ == 0) {
            for (const SplitBatch& batch :
                 split(*triangles, influences, maxBones, options_.maxVertices.value_or(unlimited))) {
                addBatch({mesh, index, &submesh, submesh.thread, !submesh.springs.empty()}, batch, influences);
            }
        }
        return {};
    }

    Result<std::shared_ptr<BakedHardwareModel>> finish(Allocator& allocator) const {
        if (bonesNeeded_ > 0) {
            return makeError(ErrorCode::LimitExceeded, worstSubmesh_, "a triangle needs a maxBones of ", bonesNeeded_,
                             ", not ", *options_.maxBones);
        }
        auto made = makeShared<BakedHardwareModel>(allocator);
        SINEW_TRY(made);
        BakedHardwareModel& model = **made;
        model.influencesPerVertex = width_;
        model.lod = options_.lod;
        model.mirrors.emplace(baked(core_));
        SINEW_TRY(keep(model.batchList, batches_, allocator));
        SINEW_TRY(keep(model.droppedList, dropped_, allocator));
        SINEW_TRY(keep(model.triangles, triangles_, allocator));
        SINEW_TRY(keep(model.triangleStarts, triangleStarts_, allocator));
        SINEW_TRY(keep(model.paletteSlots, paletteSlots_, allocator));
        SINEW_TRY(keep(model.bakedVertices, bakedVertices_, allocator));
        SINEW_TRY(keep(model.morphs, morphs_, allocator));
        SINEW_TRY(keep(model.weights, weights_, allocator));
        SINEW_TRY(keep(model.entries, entries_, allocator));
        SINEW_TRY(keep(model.blendedSlots, listBlendedSlots(baked(core_)), allocator));
        for (std::size_t index = 0; index < batches_.size(); ++index) {
            HardwareBatch& batch = model.batchList[index];
            const std::span<const std::uint32_t> slots = model.paletteSlots;
            batch.slots = options_.modelPalette ? slots : part(slots, slotStarts_, index);
            batch.morphs = part<MorphId>(model.morphs, morphStarts_, index);
            batch.bakedVertices = {model.bakedVertices.data() + batch.baseVertex, batch.vertexCount};
        }
        return made;
    }

private:
    template <typename T>
    static std::span<const T> part(std::span<const T> all, const std::vector<std::size_t>& starts, std::size_t index) {
        return all.subspan(starts[index], starts[index + 1] - starts[index]);
    }

    void addBatch(HardwareBatch batch, const SplitBatch& content, std::span<const KeptInfluences> influences) {
        const BakedSubmesh& submesh = baked(*batch.submesh);
        batch.baseVertex = bakedVertices_.size();
        batch.vertexCount = content.vertices.size();
        batch.firstIndex = batches_.empty() ? 0 : batches_.back().firstIndex + batches_.back().indexCount;
        const std::size_t fullDetail = stageAt(submesh, 1.0F);
        for (const LodTriangle& triangle : content.triangles) {
            batch.indexCount += triangle.isDrawnAt(fullDetail) ? 3 : 0;
        }
        batches_.push_back(batch);

        triangles_.insert(triangles_.end(), content.triangles.begin(), content.triangles.end());
        triangleStarts_.push_back(triangles_.size());
        if (!options_.modelPalette) {
            paletteSlots_.insert(paletteSlots_.end(), content.slots.begin(), content.slots.end());
            slotStarts_.push_back(paletteSlots_.size());
        }
        for (const std::uint32_t vertex : content.vertices) {
            bakedVertices_.push_back(vertex);
            addInfluences(influences[vertex], options_.modelPalette ? paletteSlots_ : content.slots);
        }
        addMorphs(submesh, content.vertices);
    }

    void addInfluences(const KeptInfluences& kept, const std::vector<std::uint32_t>& palette) {
        for (std::size_t index = 0; index < width_; ++index) {
            // Padding has slot 0, which finds entry 0 in any palette.
            const auto entry = std::lower_bound(palette.begin(), palette.end(), kept.slots[index]) - palette.begin();
            entries_.push_back(static_cast<std::uint32_t>(entry));
            weights_.push_back(kept.weights[index]);
        }
    }

    void addMorphs(const SubmeshLayout& submesh, std::span<const std::uint32_t> vertices) {
        std::vector<MorphId> moving;
        for (const MorphTarget& target : submesh.morphTargets) {
            const MorphOffsets offsets{submesh, target, vertices.size()};
            if (std::any_of(vertices.begin(), vertices.end(), [&](std::uint32_t vertex) {
                    return offsets.at(vertex, MorphedAttribute::Position) != Vector3::Zero() ||
                           offsets.at(vertex, MorphedAttribute::Normal) != Vector3::Zero() ||
                           offsets.at(vertex, MorphedAttribute::Tangent) != Vector3::Zero();
                })) {
                moving.push_back(static_cast<MorphId>(target.morph));
            }
        }
        std::sort(moving.begin(), moving.end());
        morphs_.insert(morphs_.end(), moving.begin(), std::unique(moving.begin(), moving.end()));
        morphStarts_.push_back(morphs_.size());
    }

    const CoreModel& core_;
    const HardwareOptions& options_;
    std::size_t width_;
    std::size_t bonesNeeded_ = 0; // above 0 only if that is more than the limit
    std::string worstSubmesh_;

    std::vector<HardwareBatch> batches_;
    std::vector<DroppedInfluences> dropped_;
    std::vector<LodTriangle> triangles_;
    std::vector<std::size_t> triangleStarts_{0};
    std::vector<std::uint32_t> paletteSlots_;
    std::vector<std::size_t> slotStarts_{0};
    std::vector<MorphId> morphs_;
    std::vector<std::size_t> morphStarts_{0};
    std::vector<std::uint32_t> bakedVertices_;
    std::vector<float> weights_;
    std::vector<std::uint32_t> entries_;
};

Result<std::shared_ptr<const HardwareModel>> buildHardwareModel(std::shared_ptr<const CoreModel> core,
                                                                const HardwareOptions& options) {
    SINEW_TRY(checkOptions(core.get(), options));
    HardwareBuilder builder{*core, options};
    for (std::size_t index = 0; index < core->meshCount(); ++index) {
        const auto mesh = static_cast<MeshId>(index);
        for (std::size_t submesh = 0; submesh < core->mesh(mesh).submeshCount(); ++submesh) {
            SINEW_TRY(builder.addSubmesh(mesh, submesh));
        }
    }
    const auto model = builder.finish(options.allocator != nullptr ? *options.allocator : defaultAllocator());
    SINEW_TRY(model);
    (*model)->coreModel = std::move(core);
    return *model;
}

} // namespace

Result<std::shared_ptr<const HardwareModel>> HardwareModel::create(std::shared_ptr<const CoreModel> core,
                                                                   const HardwareOptions& options) {
    return catchOutOfMemory("a hardware model", [&] { return buildHardwareModel(std::move(core), options); });
}

} // namespace sinew
