#include "handles.hpp"

#include <sinew/physique/shaders.hpp>

using namespace sinew;
using namespace sinew::c;

namespace {

template <typename Call>
sinew_status withBatch(const sinew_hardware* hardware, size_t batch, const Call& call) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(hardware);
        SINEW_TRY(checkBelow("batch", batch, hardware->model->batches().size()));
        return call(hardware->model->batches()[batch]);
    });
}

sinew_status writePaletteAs(PaletteFormat format, const sinew_hardware* hardware, size_t batch, const float* palette,
                            size_t paletteFloats, float* out, size_t outFloats) {
    return withBatch(hardware, batch, [&](const HardwareBatch& own) -> Result<void> {
        const auto matrices = paletteOf(palette, paletteFloats);
        SINEW_TRY(matrices);
        SINEW_NEED(out);
        SINEW_TRY(checkCount("out_floats", outFloats));
        return hardware->model->writePalette(own, *matrices, {out, outFloats}, format);
    });
}

} // namespace

sinew_status sinew_hardware_create(const sinew_core* core, const sinew_hardware_options* options,
                                   sinew_hardware** hardware) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(core, hardware);
        const sinew_hardware_options defaults{sizeof defaults};
        const sinew_hardware_options& own = options != nullptr ? *options : defaults;
        SINEW_TRY(checkSize(own, "sinew_hardware_options"));
        SINEW_TRY(checkLimits({{"max_bones", own.max_bones}, {"max_vertices", own.max_vertices}}));
        const auto limit = [](std::size_t most) { return most != 0 ? std::optional{most} : std::nullopt; };
        Result<Owned<sinew_hardware>> made = makeHandle<sinew_hardware>(core->host.hooks());
        SINEW_TRY(made);
        const auto created = HardwareModel::create(core->model, {.maxBones = limit(own.max_bones),
                                                                 .maxVertices = limit(own.max_vertices),
                                                                 .lod = false,
                                                                 .allocator = &core->host});
        SINEW_TRY(created);
        (*made)->core = share(*core);
        (*made)->model = *created;
        *hardware = made->release();
        return {};
    });
}

void sinew_hardware_destroy(sinew_hardware* hardware) {
    const Owned<sinew_hardware> owned{hardware};
}

sinew_status sinew_hardware_counts(const sinew_hardware* hardware, size_t* vertices, size_t* indices) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(hardware, vertices, indices);
        *vertices = hardware->model->vertexCount();
        *indices = hardware->model->indexCount();
        return {};
    });
}

sinew_status sinew_hardware_batches(const sinew_hardware* hardware, sinew_batch* batches, size_t capacity,
                                    size_t* count) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(hardware, count);
        return writeList(
            hardware->model->batches(), "batches", batches, capacity, *count, [&](const HardwareBatch& batch) {
                return sinew_batch{{batch.baseVertex, batch.vertexCount, batch.firstIndex, batch.indexCount,
                                    static_cast<uint32_t>(batch.mesh), batch.materialThread},
                                   batch.slots.size(),
                                   batch.needsCpu ? 1 : 0,
                                   hardware->model->isStretched() ? 1 : 0};
            });
    });
}

sinew_status sinew_hardware_write_vertices(const sinew_hardware* hardware, void* vertices, size_t bytes,
                                           const sinew_vertex_layout* layout) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(hardware, layout);
        SINEW_TRY(checkCapacity("vertices", vertices, bytes, bytes));
        SINEW_TRY(checkSize(*layout, "sinew_vertex_layout"));
        const auto at = [](int32_t offset) {
            return offset == -1 ? std::nullopt : std::optional<std::size_t>{static_cast<std::size_t>(offset)};
        };
        return hardware->model->writeVertices({static_cast<std::byte*>(vertices), bytes},
                                              {.stride = layout->stride,
                                               .position = at(layout->position),
                                               .weights = at(layout->weights),
                                               .slots = at(layout->slots),
                                               .normal = at(layout->normal),
                                               .tangent = at(layout->tangent),
                                               .color = at(layout->color),
                                               .uvs = {at(layout->uvs[0]), at(layout->uvs[1])}});
    });
}

sinew_status sinew_hardware_write_indices(const sinew_hardware* hardware, uint32_t* indices, size_t count) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(hardware);
        SINEW_TRY(checkCapacity("indices", indices, count, hardware->model->indexCount()));
        return hardware->model->writeIndices(std::span{indices, count}, {.absoluteFrom = 0});
    });
}

sinew_status sinew_hardware_write_posed_indices(const sinew_hardware* hardware, const float* palette,
                                                size_t paletteFloats, uint32_t* indices, size_t count) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(hardware);
        const auto matrices = paletteOf(palette, paletteFloats);
        SINEW_TRY(matrices);
        SINEW_TRY(checkCapacity("palette", palette, paletteFloats, 12 * hardware->model->core().paletteSize()));
        SINEW_TRY(checkCapacity("indices", indices, count, hardware->model->indexCount()));
        return hardware->model->writeIndices(std::span{indices, count}, {.absoluteFrom = 0, .palette = *matrices});
    });
}

sinew_status sinew_hardware_write_palette(const sinew_hardware* hardware, size_t batch, const float* palette,
                                          size_t paletteFloats, float* out, size_t outFloats) {
    return writePaletteAs(PaletteFormat::Rows3x4, hardware, batch, palette, paletteFloats, out, outFloats);
}

sinew_status sinew_hardware_write_dual_quaternions(const sinew_hardware* hardware, size_t batch, const float* palette,
                                                   size_t paletteFloats, float* out, size_t outFloats) {
    return writePaletteAs(PaletteFormat::ScaledDualQuaternion, hardware, batch, palette, paletteFloats, out, outFloats);
}

sinew_status sinew_hardware_morphs(const sinew_hardware* hardware, size_t batch, uint32_t* morphs, size_t capacity,
                                   size_t* count) {
    return withBatch(hardware, batch, [&](const HardwareBatch& own) -> Result<void> {
        SINEW_NEED(count);
        return writeList(own.morphs, "morphs", morphs, capacity, *count,
                         [](MorphId morph) { return static_cast<uint32_t>(morph); });
    });
}

sinew_status sinew_hardware_write_morph(const sinew_hardware* hardware, size_t batch, uint32_t morph,
                                        const sinew_targets* offsets) {
    return withBatch(hardware, batch, [&](const HardwareBatch& own) -> Result<void> {
        SINEW_NEED(offsets);
        const Result<SkinTargets> streams = targetsOf(offsets);
        SINEW_TRY(streams);
        if (!streams->unitNormals || streams->directionFormat != DirectionFormat::Float) {
            return wrong("a morph's offsets are plain floats, so `flags` and `direction_format` must be 0");
        }
        return hardware->model->writeMorph(own, MorphId{morph}, streams->positions, streams->normals,
                                           streams->tangents);
    });
}

sinew_status sinew_hardware_is_mirrored(const sinew_hardware* hardware, size_t batch, const float* palette,
                                        size_t paletteFloats, int32_t* mirrored) {
    return withBatch(hardware, batch, [&](const HardwareBatch& own) -> Result<void> {
        const auto matrices = paletteOf(palette, paletteFloats);
        SINEW_TRY(matrices);
        SINEW_NEED(mirrored);
        const Result<bool> found = hardware->model->isMirrored(own, *matrices);
        SINEW_TRY(found);
        *mirrored = *found ? 1 : 0;
        return {};
    });
}

const char* sinew_glsl_skinning() {
    return glslSkinning().data();
}

const char* sinew_hlsl_skinning() {
    return hlslSkinning().data();
}
