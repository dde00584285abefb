#include <sinew/physique/physique.hpp>

#include "skin/lod.hpp"
#include "skin/skin_kernels.hpp"

#include <physique/winding.hpp>

namespace sinew {

using namespace detail;

namespace {

template <typename Index>
Result<void> writeIndicesAs(const Physique& physique, std::span<Index> indices, std::size_t baseVertex) {
    SINEW_TRY(checkRoom("the index buffer", indices.size(), physique.indexCount()));
    constexpr std::uint64_t range = std::numeric_limits<Index>::max();
    if (baseVertex > range || physique.vertexCount() > range - baseVertex) {
        return badArgument(physique.vertexCount(), " vertices from ", baseVertex, " on do not fit ", 8 * sizeof(Index),
                           "-bit indices");
    }
    for (const MeshPart& part : physique.parts()) {
        const BakedSubmesh& submesh = baked(*part.submesh);
        const LodCut cut = cutAt(submesh, physique.lodLevel());
        std::transform(cut.indices.begin(), cut.indices.end(), indices.begin() + part.firstIndex,
                       [&](std::uint32_t vertex) {
                           return static_cast<Index>(baseVertex + part.firstVertex + collapse(submesh, cut, vertex));
                       });
    }
    return {};
}

template <typename Index>
Result<void> writePosedIndicesAs(const Physique& physique, std::span<const Matrix3x4> palette, std::span<Index> indices,
                                 std::size_t baseVertex) {
    SINEW_TRY(checkRoom("the palette", palette.size(), physique.core().paletteSize()));
    SINEW_TRY(writeIndicesAs(physique, indices, baseVertex));
    for (const MeshPart& part : physique.parts()) {
        Winding{baked(physique.core()), part.mesh, part.submeshIndex, palette}.orient(
            indices.subspan(part.firstIndex, part.indexCount),
            [&](Index index) { return static_cast<std::uint32_t>(index - baseVertex - part.firstVertex); });
    }
    return {};
}

template <typename Value, typename ValuesOf>
Result<void> writeAttribute(const Physique& physique, const char* name, const VertexStream& stream,
                            const Value& fallback, const ValuesOf& valuesOf) {
    SINEW_TRY(checkStream(name, stream, sizeof(Value), physique.vertexCount()));
    for (const MeshPart& part : physique.parts()) {
        const std::span<const Value> values = valuesOf(*part.submesh);
        for (std::size_t vertex = 0; vertex < part.vertexCount && stream.data != nullptr; ++vertex) {
            std::memcpy(elementOf(stream, part.firstVertex + vertex),
                        (values.empty() ? fallback : values[vertex]).data(), sizeof(Value));
        }
    }
    return {};
}

} // namespace

Physique::PartIterator::PartIterator(const Physique& physique) noexcept : physique_(&physique) {
    skipToAttached();
}

Physique::PartIterator& Physique::PartIterator::operator++() noexcept {
    part_.firstVertex += part_.vertexCount;
    part_.firstIndex += part_.indexCount;
    ++part_.submeshIndex;
    skipToAttached();
    return *this;
}

// Moves on to the first attached submesh from where the iterator stands.
void Physique::PartIterator::skipToAttached() noexcept {
    const BakedModel& model = baked(*physique_->core_);
    for (std::size_t mesh = toIndex(part_.mesh); mesh < model.meshes.size(); ++mesh, part_.submeshIndex = 0) {
        if (physique_->attached_[mesh] && part_.submeshIndex < model.meshes[mesh]->submeshes.size()) {
            const BakedSubmesh& submesh = model.meshes[mesh]->submeshes[part_.submeshIndex];
            part_.mesh = static_cast<MeshId>(mesh);
            part_.submesh = &submesh;
            const LodCut cut = cutAt(submesh, physique_->lodLevel_);
            part_.vertexCount = cut.vertexCount;
            part_.indexCount = cut.indices.size();
            return;
        }
    }
    part_.submesh = nullptr;
}

Physique::Physique(std::shared_ptr<const CoreModel> core) : Physique(create(std::move(core)).value()) {}

Result<Physique> Physique::create(std::shared_ptr<const CoreModel> core, Allocator& allocator) {
    if (core == nullptr) {
        return badArgument("the core model is null");
    }
    Physique physique;
    SINEW_TRY(allocate(physique.attached_, allocator, core->meshCount(), "a list of meshes"));
    for (std::size_t mesh = 0; mesh < core->meshCount(); ++mesh) {
        physique.attached_[mesh] = baked(*core).meshes[mesh]->attached;
    }
    physique.core_ = std::move(core);
    physique.count();
    return physique;
}

Result<void> Physique::attachMesh(MeshId mesh) {
    return setAttached(mesh, true);
}

Result<void> Physique::detachMesh(MeshId mesh) {
    return setAttached(mesh, false);
}

bool Physique::isAttached(MeshId mesh) const noexcept {
    return toIndex(mesh) < attached_.size() && attached_[toIndex(mesh)];
}

Result<void> Physique::setAttached(MeshId mesh, bool attached) {
    SINEW_TRY(checkId("mesh", mesh, attached_.size()));
    if (std::exchange(attached_[toIndex(mesh)], attached) != attached) {
        countMesh(toIndex(mesh), attached);
    }
    return {};
}

Result<void> Physique::setLodLevel(float level) {
    if (std::isnan(level)) {
        return badArgument("the LOD level is not a number");
    }
    lodLevel_ = std::clamp(level, 0.0F, 1.0F);
    count();
    return {};
}

void Physique::count() noexcept {
    vertexCount_ = 0;
    indexCount_ = 0;
    partsWithoutTangents_ = 0;
    for (std::size_t mesh = 0; mesh < attached_.size(); ++mesh) {
        if (attached_[mesh]) {
            countMesh(mesh, true);
        }
    }
}

void Physique::countMesh(std::size_t mesh, bool add) noexcept {
    const auto change = [&](std::size_t& total, std::size_t part) { total = add ? total + part : total - part; };
    for (const BakedSubmesh& submesh : baked(*core_).meshes[mesh]->submeshes) {
        const LodCut cut = cutAt(submesh, lodLevel_);
        change(vertexCount_, cut.vertexCount);
        change(indexCount_, cut.indices.size());
        change(partsWithoutTangents_, submesh.hasTangents() ? 0 : 1);
    }
}

Result<void> Physique::writeIndices(std::span<std::uint16_t> indices, std::size_t baseVertex) const {
    return writeIndicesAs(*this, indices, baseVertex);
}

Result<void> Physique::writeIndices(std::span<std::uint32_t> indices, std::size_t baseVertex) const {
    return writeIndicesAs(*this, indices, baseVertex);
}

Result<void> Physique::writePosedIndices(std::span<const Matrix3x4> palette, std::span<std::uint16_t> indices,
                                         std::size_t baseVertex) const {
    return writePosedIndicesAs(*this, palette, indices, baseVertex);
}

Result<void> Physique::writePosedIndices(std::span<const Matrix3x4> palette, std::span<std::uint32_t> indices,
                                         std::size_t baseVertex) const {
    return writePosedIndicesAs(*this, palette, indices, baseVertex);
}

Result<void> Physique::writeUvs(const VertexStream& uvs, std::size_t set) const {
    return writeAttribute(*this, "the stream of UVs", uvs, Vector2{0.0F, 0.0F},
                          [&](const CoreSubmesh& submesh) { return submesh.uvs(set); });
}

Result<void> Physique::writeColors(const VertexStream& colors) const {
    return writeAttribute(*this, "the stream of colours", colors, Vector4{1.0F, 1.0F, 1.0F, 1.0F},
                          [](const CoreSubmesh& submesh) { return submesh.colors(); });
}

Result<void> Physique::checkTargets(const SkinTargets& targets, std::size_t characters) const {
    if (characters > 1 && vertexCount_ > SIZE_MAX / characters) {
        return badArgument("no buffer can hold the vertices of ", static_cast<std::ptrdiff_t>(characters),
                           " characters");
    }
    return checkStreams(targets, characters * vertexCount_, partsWithoutTangents_ == 0);
}

Result<void> Physique::skin(const Deformation& deformation, const SkinTargets& targets) const {
    const BakedModel& model = baked(*core_);
    SINEW_TRY(checkTargets(targets));
    SINEW_TRY(checkDeformation(model, deformation));
    const Deformation complete = withDefaults(model, deformation);
    // Characters come in many small submeshes, so they go to the kernel in batches.
    std::array<SkinRange, 64> ranges;
    const bool fullDetail = lodLevel_ == 1.0F;
    std::size_t queued = 0;
    std::size_t firstVertex = 0;
    for (std::size_t mesh = 0; mesh < attached_.size(); ++mesh) {
        if (!attached_[mesh]) {
            continue;
        }
        for (const BakedSubmesh& submesh : model.meshes[mesh]->submeshes) {
            const std::size_t vertices = fullDetail ? submesh.source.size() : cutAt(submesh, lodLevel_).vertexCount;
            ranges[queued++] = {&submesh, firstVertex, vertices};
            firstVertex += vertices;
            if (queued == ranges.size()) {
                runSkin(model, complete, targets, {ranges.data(), std::exchange(queued, 0)});
            }
        }
    }
    if (queued > 0) {
        runSkin(model, complete, targets, {ranges.data(), queued});
    }
    return {};
}

} // namespace sinew
