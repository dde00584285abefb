#include "geometry.hpp"

#include "host_state.hpp"

#include <cstring>

namespace sinew::gles {
namespace {

std::size_t influencesInUse(const GeometrySource& source) {
    std::size_t most = std::min<std::size_t>(source.influences, 1);
    for (std::size_t first = 0; first < source.weights.size(); first += source.influences) {
        for (std::size_t index = most; index < source.influences; ++index) {
            most = source.weights[first + index] != 0.0F ? index + 1 : most;
        }
    }
    return most;
}

const void* asPointer(std::size_t offset) {
    return reinterpret_cast<const void*>(offset);
}

} // namespace

Result<GeometryLayout> GeometryLayout::of(const Driver& gl, const GeometrySource& source) {
    SINEW_TRY(detail::checkGeometry(source, gl.capabilities));
    SINEW_TRY(DataTexture::checkCount(gl, DataTexture::Item::Vector, source.morphPositions.size(), "morph offsets"));
    GeometryLayout layout;
    layout.vertexCount = source.positions.size();
    layout.indexCount = source.indices.size();
    layout.influences = influencesInUse(source);
    layout.boneCount = source.influences > 0 ? source.boneCount : 0;
    layout.morphCount = source.morphCount;
    // Index 65,535 restarts a primitive, if the host has that switched on.
    layout.indexType = layout.vertexCount <= 65535 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    layout.dynamic = source.dynamic;

    const auto reserve = [&](std::size_t size) {
        return std::exchange(layout.bytes, layout.bytes + (size + 3) / 4 * 4);
    };
    const auto addArray = [&](Attribute attribute, auto values, GLint components, GLenum type = GL_FLOAT) {
        if (!values.empty()) {
            layout.arrays[attribute] = {reserve(values.size_bytes()), components, type,
                                        static_cast<GLsizei>(values.size_bytes() / layout.vertexCount)};
        }
    };
    addArray(Position, source.positions, 3);
    addArray(Normal, source.normals, 3);
    addArray(Uv, source.uvs[0], 2);
    addArray(SecondUv, source.uvs[1], 2);
    addArray(Color, source.colors, 4);
    addArray(Weights, source.weights, 4);
    addArray(Slots, source.slots, 4, GL_UNSIGNED_SHORT);
    if (layout.influences > 4) {
        (layout.arrays[MoreWeights] = layout.arrays[Weights]).offset += 4 * sizeof(float);
        (layout.arrays[MoreSlots] = layout.arrays[Slots]).offset += 4 * sizeof(std::uint16_t);
    }
    layout.indices = reserve(layout.indexCount * layout.indexSize());
    layout.morphPositions = reserve(source.morphPositions.size_bytes());
    layout.morphNormals = reserve(source.morphNormals.size_bytes());
    return layout;
}

void GeometryLayout::pack(const GeometrySource& source, std::byte* block) const {
    const auto put = [&](std::size_t offset, auto values) {
        if (!values.empty()) {
            std::memcpy(block + offset, std::as_bytes(values).data(), values.size_bytes());
        }
    };
    put(arrays[Position].offset, source.positions);
    put(arrays[Normal].offset, source.normals);
    put(arrays[Uv].offset, source.uvs[0]);
    put(arrays[SecondUv].offset, source.uvs[1]);
    put(arrays[Color].offset, source.colors);
    put(arrays[Weights].offset, source.weights);
    put(arrays[Slots].offset, source.slots);
    put(morphPositions, source.morphPositions);
    put(morphNormals, source.morphNormals);
    if (indexType == GL_UNSIGNED_INT) {
        put(indices, source.indices);
    } else {
        std::transform(source.indices.begin(), source.indices.end(), reinterpret_cast<std::uint16_t*>(block + indices),
                       [](std::uint32_t index) { return static_cast<std::uint16_t>(index); });
    }
}

void Geometry::upload(const Driver& gl, const std::byte* block) {
    if (objects.buffers[0] == 0) {
        gl.glGenBuffers(2, objects.buffers.data());
    }
    const HostBuffers hostBuffers{gl};
    if (gl.vertexArrays) {
        if (objects.vertexArray == 0) {
            gl.glGenVertexArrays(1, &objects.vertexArray);
        }
        gl.glBindVertexArray(objects.vertexArray);
    }
    const GLenum usage = layout.dynamic ? GL_STREAM_DRAW : GL_STATIC_DRAW;
    gl.glBindBuffer(GL_ARRAY_BUFFER, objects.buffers[0]);
    gl.glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(layout.indices), block, usage);
    gl.glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, objects.buffers[1]);
    gl.glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(layout.morphPositions - layout.indices),
                    block + layout.indices, usage);
    objects.vertexArrayIsSet = false;
    if (layout.morphCount > 0) {
        const HostTextures hostTextures{gl, 1};
        const HostPixelStore hostPixels{gl, HostPixelStore::Direction::Upload};
        objects.morphPositions.upload(gl, DataTexture::Item::Vector, block + layout.morphPositions,
                                      layout.morphCount * layout.vertexCount);
        objects.morphNormals.upload(gl, DataTexture::Item::Vector, block + layout.morphNormals,
                                    (layout.bytes - layout.morphNormals) / sizeof(Vector3));
    }
}

void Geometry::bind(const Driver& gl, GLuint instanceBuffer) {
    if (gl.vertexArrays) {
        gl.glBindVertexArray(objects.vertexArray);
        if (std::exchange(objects.vertexArrayIsSet, true)) {
            return;
        }
    }
    gl.glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, objects.buffers[1]);
    gl.glBindBuffer(GL_ARRAY_BUFFER, objects.buffers[0]);
    for (GLuint index = 0; index < usedVertexAttributes(gl); ++index) {
        const GeometryLayout::Array& array = layout.arrays[index];
        if (array.components == 0) {
            gl.glDisableVertexAttribArray(index);
            continue;
        }
        gl.glEnableVertexAttribArray(index);
        gl.glVertexAttribPointer(index, array.components, array.type, GL_FALSE, array.stride, asPointer(array.offset));
    }
    if (gl.es3) {
        constexpr GLsizei rowBytes = 4 * sizeof(float);
        gl.glBindBuffer(GL_ARRAY_BUFFER, instanceBuffer);
        for (GLuint row = 0; row < instanceRowCount; ++row) {
            gl.glEnableVertexAttribArray(FirstInstanceRow + row);
            gl.glVertexAttribPointer(FirstInstanceRow + row, 4, GL_FLOAT, GL_FALSE, instanceRowCount * rowBytes,
                                     asPointer(row * rowBytes));
            gl.glVertexAttribDivisor(FirstInstanceRow + row, 1);
        }
    }
}

void Geometry::destroy(const Driver& gl) const {
    if (objects.vertexArray != 0) {
        gl.glDeleteVertexArrays(1, &objects.vertexArray);
    }
    gl.glDeleteBuffers(2, objects.buffers.data());
    objects.morphPositions.destroy(gl);
    objects.morphNormals.destroy(gl);
}

} // namespace sinew::gles
