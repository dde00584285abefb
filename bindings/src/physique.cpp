#include "handles.hpp"

using namespace sinew;
using namespace sinew::c;

sinew_status sinew_physique_counts(const sinew_physique* physique, size_t* vertices, size_t* indices) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(physique, vertices, indices);
        *vertices = unwrap(physique).vertexCount();
        *indices = unwrap(physique).indexCount();
        return {};
    });
}

sinew_status sinew_physique_parts(const sinew_physique* physique, sinew_part* parts, size_t capacity, size_t* count) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(physique, count);
        return writeList(unwrap(physique).parts(), "parts", parts, capacity, *count, [](const MeshPart& part) {
            return sinew_part{part.firstVertex,
                              part.vertexCount,
                              part.firstIndex,
                              part.indexCount,
                              static_cast<uint32_t>(part.mesh),
                              part.submesh->materialThread()};
        });
    });
}

sinew_status sinew_physique_mirrored_parts(const sinew_physique* physique, const float* palette, size_t paletteFloats,
                                           int32_t* mirrored, size_t capacity) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(physique);
        const auto matrices = paletteOf(palette, paletteFloats);
        SINEW_TRY(matrices);
        return writeMirrored(unwrap(physique), *matrices, mirrored, capacity);
    });
}

sinew_status sinew_physique_write_indices(const sinew_physique* physique, uint32_t* indices, size_t count) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(physique);
        SINEW_TRY(checkCapacity("indices", indices, count, unwrap(physique).indexCount()));
        return unwrap(physique).writeIndices(std::span{indices, count});
    });
}

sinew_status sinew_physique_write_posed_indices(const sinew_physique* physique, const float* palette,
                                                size_t paletteFloats, uint32_t* indices, size_t count) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(physique);
        const auto matrices = paletteOf(palette, paletteFloats);
        SINEW_TRY(matrices);
        SINEW_TRY(checkCapacity("indices", indices, count, unwrap(physique).indexCount()));
        return unwrap(physique).writePosedIndices(*matrices, std::span{indices, count});
    });
}

sinew_status sinew_physique_write_uvs(const sinew_physique* physique, const sinew_stream* uvs, size_t set) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(physique, uvs);
        SINEW_TRY(checkCount("set", set, mostUsed));
        SINEW_TRY(checkCapacity("uvs", uvs->data, uvs->count, unwrap(physique).vertexCount()));
        return unwrap(physique).writeUvs(streamOf(*uvs), set);
    });
}

sinew_status sinew_physique_write_colors(const sinew_physique* physique, const sinew_stream* colors) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(physique, colors);
        SINEW_TRY(checkCapacity("colors", colors->data, colors->count, unwrap(physique).vertexCount()));
        return unwrap(physique).writeColors(streamOf(*colors));
    });
}
