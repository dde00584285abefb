#include "hardware/layout.hpp"
#include "palette/dual_quaternion_blend.hpp"
#include "skin/skin_kernels.hpp"

#include <physique/palette_kernels.hpp>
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

template <int Rows, int Order>
void writeMatrices(std::span<const std::uint32_t> slots, const Matrix3x4* palette, float* out) {
    for (const std::uint32_t slot : slots) {
        // A whole matrix is built and then copied, so that write-combined memory is filled in order.
        Eigen::Matrix<float, Rows, 4, Order | Eigen::DontAlign> matrix;
        matrix.template topRows<3>() = palette[slot];
        if constexpr (Rows == 4) {
            matrix.row(3) = Eigen::RowVector4f::UnitW();
        }
        std::memcpy(out, matrix.data(), sizeof(matrix));
        out += matrix.size();
    }
}

/// Calls visit(matrix, dualQuaternion) for each slot in turn, without the shared scale.
template <typename Visit>
void forEachDualQuaternion(std::span<const std::uint32_t> slots, const Matrix3x4* palette,
                           const std::optional<SharedScale>& sharedScale, const Visit& visit) {
    std::array<Matrix3x4, 32> matrices;
    std::array<DualQuaternion, matrices.size()> motions;
    for (std::size_t first = 0; first < slots.size(); first += matrices.size()) {
        const std::size_t count = std::min(matrices.size(), slots.size() - first);
        for (std::size_t index = 0; index < count; ++index) {
            const Matrix3x4& matrix = palette[slots[first + index]];
            matrices[index] = sharedScale ? compose(sharedScale->inverse, matrix) : matrix;
        }
        runToDualQuaternions(std::span{matrices}.first(count), motions.data());
        for (std::size_t index = 0; index < count; ++index) {
            visit(matrices[index], motions[index]);
        }
    }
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

std::size_t writeDualQuaternions(const CoreModel& core, const HardwareBatch& batch, const Matrix3x4* palette,
                                 float* out) {
    // A shader divides by the scale, and a bone may be scaled to nothing to hide it.
    constexpr float minScale = 1e-9F;
    std::size_t fallbacks = 0;
    float least = std::numeric_limits<float>::infinity();
    float greatest = 0.0F;
    forEachDualQuaternion(batch.slots, palette, std::nullopt,
                          [&](const Matrix3x4& /*matrix*/, const DualQuaternion& motion) {
                              fallbacks += motion.fallsBack() ? 1 : 0;
                              least = std::min(least, motion.size);
                              greatest = std::max(greatest, motion.size);
                              Eigen::Map<Vector4>{out} = std::max(motion.size, minScale) * motion.real.coeffs();
                              Eigen::Map<Vector4>{out + 4} = std::max(motion.size, minScale) * motion.dual.coeffs();
                              out += 8;
                          });
    return fallbacks +
           (thinRatio * least < greatest ? countThinBones(baked(core.mesh(batch.mesh)), batch, palette) : 0);
}

void writeScaledDualQuaternions(const BakedModel& model, std::span<const std::uint32_t> slots,
                                std::span<const Matrix3x4> palette, float* out) {
    const std::optional<SharedScale> sharedScale = findSharedScale(model, palette);
    const Matrix3x4 shared = sharedScale ? sharedScale->matrix : Matrix3x4{Matrix3x4::Identity()};
    const std::array packed{shared(0, 0), shared(1, 1), shared(2, 2), 0.0F,
                            shared(0, 1), shared(1, 2), shared(2, 0), 0.0F};
    forEachDualQuaternion(slots, palette.data(), sharedScale,
                          [&](const Matrix3x4& matrix, const DualQuaternion& motion) {
                              std::memcpy(out, matrix.data(), sizeof(matrix));
                              Eigen::Map<Vector4>{out + 12} = std::abs(motion.thickness) * motion.real.coeffs();
                              std::ranges::copy(packed, out + 16);
                              out += 24;
                          });
}

/// A copy of a batch is as good as the batch itself.
Result<void> checkBatch(const BakedHardwareModel& model, const HardwareBatch& batch) {
    const std::uint32_t* vertices = batch.bakedVertices.data();
    if (std::less{}(vertices, model.bakedVertices.begin()) || !std::less{}(vertices, model.bakedVertices.end())) {
        return badArgument("the batch belongs to another hardware model");
    }
    return {};
}

void writeOffsets(const HardwareBatch& batch, MorphId morph, MorphedAttribute attribute, const VertexStream& stream) {
    const BakedSubmesh& submesh = baked(*batch.submesh);
    // A submesh may list a morph several times, and then the offsets add up.
    std::span<const MorphTarget> targets = submesh.morphTargets;
    while (!targets.empty() && targets.front().morph != toIndex(morph)) {
        targets = targets.subspan(1);
    }
    while (!targets.empty() && targets.back().morph != toIndex(morph)) {
        targets = targets.first(targets.size() - 1);
    }
    for (std::size_t vertex = 0; vertex < batch.bakedVertices.size() && stream.data != nullptr; ++vertex) {
        Vector3 offset = Vector3::Zero();
        for (const MorphTarget& target : targets) {
            if (target.morph == toIndex(morph)) {
                offset += morphOffset(submesh, target, batch.bakedVertices[vertex], attribute);
            }
        }
        std::memcpy(elementOf(stream, vertex), offset.data(), sizeof(offset));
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
        forEachTriangle(baked(*this), batch, lodLevel, [&](const LodTriangle& /*triangle*/) { count += 3; });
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
    switch (format) {
    case PaletteFormat::Rows3x4:
        writeMatrices<3, Eigen::RowMajor>(batch.slots, palette.data(), out.data());
        break;
    case PaletteFormat::Columns3x4:
        writeMatrices<3, Eigen::ColMajor>(batch.slots, palette.data(), out.data());
        break;
    case PaletteFormat::Rows4x4:
        writeMatrices<4, Eigen::RowMajor>(batch.slots, palette.data(), out.data());
        break;
    case PaletteFormat::Columns4x4:
        writeMatrices<4, Eigen::ColMajor>(batch.slots, palette.data(), out.data());
        break;
    case PaletteFormat::DualQuaternion:
        approximated = writeDualQuaternions(core(), batch, palette.data(), out.data());
        break;
    case PaletteFormat::ScaledDualQuaternion:
        writeScaledDualQuaternions(baked(core()), batch.slots, palette, out.data());
        break;
    }
    if (fallbacks != nullptr) {
        *fallbacks = approximated;
    }
    return {};
}

Result<bool> HardwareModel::isMirrored(const HardwareBatch& batch, std::span<const Matrix3x4> palette) const {
    SINEW_TRY(checkBatch(baked(*this), batch));
    return sinew::isMirrored(core(), batch.mesh, batch.submeshIndex, palette);
}

Result<void> HardwareModel::writeMorph(const HardwareBatch& batch, MorphId morph, const VertexStream& positions,
                                       const VertexStream& normals, const VertexStream& tangents) const {
    SINEW_TRY(checkBatch(baked(*this), batch));
    SINEW_TRY(checkId("morph", morph, core().morphCount()));
    SINEW_TRY(checkStream("the stream of positions", positions, sizeof(Vector3), batch.bakedVertices.size()));
    SINEW_TRY(checkStream("the stream of normals", normals, sizeof(Vector3), batch.bakedVertices.size()));
    SINEW_TRY(checkStream("the stream of tangents", tangents, sizeof(Vector3), batch.bakedVertices.size()));
    writeOffsets(batch, morph, MorphedAttribute::Position, positions);
    writeOffsets(batch, morph, MorphedAttribute::Normal, normals);
    writeOffsets(batch, morph, MorphedAttribute::Tangent, tangents);
    return {};
}

} // namespace sinew
