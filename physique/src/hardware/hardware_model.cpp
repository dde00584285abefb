#include "hardware/layout.hpp"
#include "hardware/morph_offsets.hpp"
#include "palette/dual_quaternion_blend.hpp"
#include "skin/skin_kernels.hpp"

#include <physique/palette_formats.hpp>
#include <physique/winding.hpp>
#include <sinew/physique/dual_quaternion.hpp>

namespace sinew {

using namespace detail;

namespace {

/// Calls visit(triangle) for those that one batch draws at a level. A level that is no number means full detail.
template <typename Visit>
void forEachTriangle(const BakedHardwareModel& model, std::size_t batch, float level, const Visit& visit) {
    const std::size_t stage =
        stageAt(baked(*model.batchList[batch].submesh), model.lod && level < 1.0F ? std::max(level, 0.0F) : 1.0F);
    for (std::size_t at = model.triangleStarts[batch]; at < model.triangleStarts[batch + 1]; ++at) {
        if (model.triangles[at].isDrawnAt(stage)) {
            visit(model.triangles[at]);
        }
    }
}

template <typename Index>
Result<void> checkIndices(const HardwareModel& model, std::span<Index> indices, const IndexOptions& options) {
    if (std::isnan(options.lodLevel)) {
        return badArgument("the LOD level is not a number");
    }
    SINEW_TRY(checkRoom("the index buffer", indices.size(), model.indexCount(options.lodLevel)));
    if (!options.ranges.empty()) {
        SINEW_TRY(checkRoom("the span of index ranges", options.ranges.size(), model.batches().size()));
    }
    if (!options.palette.empty()) {
        SINEW_TRY(checkRoom("the palette", options.palette.size(), model.core().paletteSize()));
    }
    constexpr std::size_t most = std::numeric_limits<Index>::max();
    if (const auto& from = options.absoluteFrom; from && (*from > most || model.vertexCount() > most - *from)) {
        return badArgument(model.vertexCount(), " vertices from ", *from, " on do not fit ", 8 * sizeof(Index),
                           "-bit absolute indices");
    }
    for (const HardwareBatch& batch : model.batches()) {
        if (batch.vertexCount > most) {
            return badArgument("a batch of ", batch.vertexCount, " vertices does not fit ", 8 * sizeof(Index),
                               "-bit indices; set HardwareOptions::maxVertices to ", most);
        }
    }
    return {};
}

template <typename Index>
Result<void> writeIndicesAs(const BakedHardwareModel& model, std::span<Index> indices, const IndexOptions& options) {
    SINEW_TRY(checkIndices(model, indices, options));
    std::size_t written = 0;
    for (std::size_t batch = 0; batch < model.batchList.size(); ++batch) {
        const std::size_t first = written;
        const std::size_t base = options.absoluteFrom ? *options.absoluteFrom + model.batchList[batch].baseVertex : 0;
        forEachTriangle(model, batch, options.lodLevel, [&](const LodTriangle& triangle) {
            for (const std::uint32_t corner : triangle.corners) {
                indices[written++] = static_cast<Index>(base + corner);
            }
        });
        if (const HardwareBatch& own = model.batchList[batch]; !options.palette.empty()) {
            Winding{baked(model.core()), own.mesh, own.submeshIndex, options.palette}.orient(
                indices.subspan(first, written - first), [&](Index index) { return own.bakedVertices[index - base]; });
        }
        if (!options.ranges.empty()) {
            options.ranges[batch] = {first, written - first};
        }
    }
    return {};
}

/// False unless the CPU may blend some of the batch's bones in part linearly. It errs towards true.
bool hasUnevenSizes(const HardwareBatch& batch, const Matrix3x4* palette) {
    float least = std::numeric_limits<float>::infinity();
    float greatest = 0.0F;
    for (const std::uint32_t slot : batch.slots) {
        const float squaredSize = palette[slot].leftCols<3>().squaredNorm();
        least = std::min(least, squaredSize);
        greatest = std::max(greatest, squaredSize);
    }
    return 0.99F * thinRatio * thinRatio * least < greatest;
}

/// The batch's bones that may be small enough for the CPU to blend them in part linearly.
std::size_t countThinBones(const BakedMesh& mesh, const HardwareBatch& batch, const Matrix3x4* palette) {
    const auto scaleOf = [&](const SlotBox& box) {
        return std::ranges::binary_search(batch.slots, box.slot) ? toDualQuaternion(palette[box.slot]).scale : 0.0F;
    };
    float greatest = 0.0F;
    for (const SlotBox& box : mesh.boxes) {
        greatest = std::max(greatest, scaleOf(box));
    }
    return static_cast<std::size_t>(std::ranges::count_if(mesh.boxes, [&](const SlotBox& box) {
        const float scale = scaleOf(box);
        return scale > 0.0F && thinRatio * scale < greatest;
    }));
}

/// A copy of a batch is as good as the batch itself.
Result<void> checkBatch(const BakedHardwareModel& model, const HardwareBatch& batch) {
    const std::uint32_t* vertices = batch.bakedVertices.data();
    if (std::less{}(vertices, model.bakedVertices.begin()) || !std::less{}(vertices, model.bakedVertices.end())) {
        return badArgument("the batch belongs to another hardware model");
    }
    return {};
}

template <MorphedAttribute Attribute>
void writeOffsets(const HardwareBatch& batch, MorphId morph, const VertexStream stream) {
    if (stream.data == nullptr) {
        return;
    }
    const BakedSubmesh& submesh = baked(*batch.submesh);
    const std::span<const std::uint32_t> vertices = batch.bakedVertices;
    bool isWritten = false;
    for (const MorphTarget& target : submesh.morphTargets) {
        if (target.morph != toIndex(morph)) {
            continue;
        }
        const MorphOffsets offsets{submesh, target, vertices.size()};
        for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
            Vector3 sum = Vector3::Zero();
            // A submesh may list a morph several times, and then the offsets add up.
            if (isWritten) [[unlikely]] {
                std::memcpy(sum.data(), elementOf(stream, vertex), sizeof(sum));
            }
            sum += offsets.at(vertices[vertex], Attribute);
            std::memcpy(elementOf(stream, vertex), sum.data(), sizeof(sum));
        }
        isWritten = true;
    }
    for (std::size_t vertex = 0; vertex < vertices.size() && !isWritten; ++vertex) {
        std::memset(elementOf(stream, vertex), 0, sizeof(Vector3));
    }
}

} // namespace

const CoreModel& HardwareModel::core() const noexcept {
    return *baked(*this).coreModel;
}

std::span<const HardwareBatch> HardwareModel::batches() const noexcept {
    return baked(*this).batchList;
}

std::size_t HardwareModel::vertexCount() const noexcept {
    return baked(*this).bakedVertices.size();
}

std::size_t HardwareModel::indexCount(float lodLevel) const noexcept {
    std::size_t count = 0;
    for (std::size_t batch = 0; batch < batches().size(); ++batch) {
        if (baked(*this).lod && lodLevel < 1.0F) {
            forEachTriangle(baked(*this), batch, lodLevel, [&](const LodTriangle& /*triangle*/) { count += 3; });
        } else {
            count += batches()[batch].indexCount;
        }
    }
    return count;
}

std::size_t HardwareModel::largestPalette() const noexcept {
    std::size_t largest = 0;
    for (const HardwareBatch& batch : batches()) {
        largest = std::max(largest, batch.slots.size());
    }
    return largest;
}

bool HardwareModel::isStretched() const noexcept {
    return baked(core()).nonUniformScale;
}

std::span<const DroppedInfluences> HardwareModel::dropped() const noexcept {
    return baked(*this).droppedList;
}

Result<void> HardwareModel::writeIndices(std::span<std::uint16_t> indices, const IndexOptions& options) const {
    return writeIndicesAs(baked(*this), indices, options);
}

Result<void> HardwareModel::writeIndices(std::span<std::uint32_t> indices, const IndexOptions& options) const {
    return writeIndicesAs(baked(*this), indices, options);
}

Result<void> HardwareModel::writePalette(const HardwareBatch& batch, std::span<const Matrix3x4> palette,
                                         std::span<float> out, PaletteFormat format, std::size_t* fallbacks) const {
    SINEW_TRY(checkBatch(baked(*this), batch));
    SINEW_TRY(checkRoom("the palette", palette.size(), baked(core()).slotBones.size()));
    SINEW_TRY(checkRoom("the span of floats", out.size(), batch.slots.size() * floatsPerBone(format)));
    std::size_t approximated = 0;
    if (format == PaletteFormat::ScaledDualQuaternion) {
        writeScaledDualQuaternions(batch.slots, palette, findSharedScale(baked(*this).blendedSlots, palette),
                                   out.data());
    } else {
        approximated = formatPalette(baked(core()), batch.slots, palette, format, out.data());
    }
    if (fallbacks != nullptr) {
        const bool mayBeThin = format == PaletteFormat::DualQuaternion && hasUnevenSizes(batch, palette.data());
        *fallbacks =
            approximated + (mayBeThin ? countThinBones(baked(core().mesh(batch.mesh)), batch, palette.data()) : 0);
    }
    return {};
}

Result<bool> HardwareModel::isMirrored(const HardwareBatch& batch, std::span<const Matrix3x4> palette) const {
    SINEW_TRY(checkBatch(baked(*this), batch));
    SINEW_TRY(checkId("mesh", batch.mesh, core().meshCount()));
    SINEW_TRY(checkRoom("the palette", palette.size(), core().paletteSize()));
    if (!baked(*this).mirrors->reversesAny(batch.mesh, palette)) {
        return false;
    }
    return sinew::isMirrored(core(), batch.mesh, batch.submeshIndex, palette);
}

Result<void> HardwareModel::writeMorph(const HardwareBatch& batch, MorphId morph, const VertexStream& positions,
                                       const VertexStream& normals, const VertexStream& tangents) const {
    SINEW_TRY(checkBatch(baked(*this), batch));
    SINEW_TRY(checkId("morph", morph, core().morphCount()));
    SINEW_TRY(checkStream("the stream of positions", positions, sizeof(Vector3), batch.bakedVertices.size()));
    SINEW_TRY(checkStream("the stream of normals", normals, sizeof(Vector3), batch.bakedVertices.size()));
    SINEW_TRY(checkStream("the stream of tangents", tangents, sizeof(Vector3), batch.bakedVertices.size()));
    writeOffsets<MorphedAttribute::Position>(batch, morph, positions);
    writeOffsets<MorphedAttribute::Normal>(batch, morph, normals);
    writeOffsets<MorphedAttribute::Tangent>(batch, morph, tangents);
    return {};
}

} // namespace sinew
