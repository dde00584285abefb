#include "host_state.hpp"

namespace sinew::gles {
namespace {

// Alignment comes first: it is all that ES 2.0 has.
constexpr std::array<GLenum, 4> unpackNames{GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
                                            GL_UNPACK_SKIP_PIXELS};
constexpr std::array<GLenum, 4> packNames{GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                                          GL_PACK_SKIP_PIXELS};

} // namespace

HostPixelStore::HostPixelStore(const Driver& driver, Direction direction) : HostState(driver) {
    const bool upload = direction == Direction::Upload;
    names_ = std::span{upload ? unpackNames : packNames}.first((upload ? gl.unpackRows : gl.packRows) ? 4 : 1);
    bufferTarget_ = upload ? GL_PIXEL_UNPACK_BUFFER : GL_PIXEL_PACK_BUFFER;
    for (std::size_t index = 0; index < names_.size(); ++index) {
        values_[index] = gl.integer(names_[index]);
        gl.glPixelStorei(names_[index], index == 0 ? 4 : 0);
    }
    if (gl.pixelBuffers) {
        buffer_ = gl.integer(upload ? GL_PIXEL_UNPACK_BUFFER_BINDING : GL_PIXEL_PACK_BUFFER_BINDING);
        gl.glBindBuffer(bufferTarget_, 0);
    }
    reversed_ = !upload && gl.packReversed && gl.integer(GL_PACK_REVERSE_ROW_ORDER_ANGLE) != 0;
    if (reversed_) {
        gl.glPixelStorei(GL_PACK_REVERSE_ROW_ORDER_ANGLE, GL_FALSE);
    }
}

HostPixelStore::~HostPixelStore() {
    for (std::size_t index = 0; index < names_.size(); ++index) {
        gl.glPixelStorei(names_[index], values_[index]);
    }
    if (buffer_ != 0) {
        gl.glBindBuffer(bufferTarget_, buffer_);
    }
    if (reversed_) {
        gl.glPixelStorei(GL_PACK_REVERSE_ROW_ORDER_ANGLE, GL_TRUE);
    }
}

// A host may delete a buffer's name and leave the buffer to its vertex array object, so that binding cannot be put back
// by name. Where there are such objects, indices are bound only within the adapter's own.
HostBuffers::HostBuffers(const Driver& driver)
    : HostState(driver), vertices_(gl.integer(GL_ARRAY_BUFFER_BINDING)),
      vertexArrayOrIndices_(gl.integer(gl.vertexArrays ? GL_VERTEX_ARRAY_BINDING : GL_ELEMENT_ARRAY_BUFFER_BINDING)) {}

HostBuffers::~HostBuffers() {
    if (gl.lost) {
        return;
    }
    gl.glBindBuffer(GL_ARRAY_BUFFER, vertices_);
    if (gl.vertexArrays) {
        gl.glBindVertexArray(vertexArrayOrIndices_);
    } else {
        gl.glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, vertexArrayOrIndices_);
    }
}

HostTextures::HostTextures(const Driver& driver, GLuint units)
    : HostState(driver), units_(units), active_(gl.integer(GL_ACTIVE_TEXTURE)) {
    for (GLuint unit = units_; unit-- > 0;) {
        gl.glActiveTexture(GL_TEXTURE0 + unit);
        textures_[unit] = gl.integer(GL_TEXTURE_BINDING_2D);
        if (gl.es3) {
            samplers_[unit] = gl.integer(GL_SAMPLER_BINDING);
            gl.glBindSampler(unit, 0);
        }
    }
}

HostTextures::~HostTextures() {
    if (gl.lost) {
        return;
    }
    for (GLuint unit = 0; unit < units_; ++unit) {
        gl.glActiveTexture(GL_TEXTURE0 + unit);
        gl.glBindTexture(GL_TEXTURE_2D, textures_[unit]);
        if (gl.es3) {
            gl.glBindSampler(unit, samplers_[unit]);
        }
    }
    gl.glActiveTexture(active_);
}

HostFramebuffer::HostFramebuffer(const Driver& driver, GLuint framebuffer)
    : HostState(driver), draw_(gl.integer(GL_FRAMEBUFFER_BINDING)),
      read_(gl.readFramebuffer ? gl.integer(GL_READ_FRAMEBUFFER_BINDING) : draw_) {
    gl.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

HostFramebuffer::~HostFramebuffer() {
    if (gl.lost) {
        return;
    }
    gl.glBindFramebuffer(GL_FRAMEBUFFER, draw_);
    if (read_ != draw_) {
        gl.glBindFramebuffer(GL_READ_FRAMEBUFFER, read_);
    }
}

HostReadBuffer::HostReadBuffer(const Driver& driver, GLuint framebuffer) : HostState(driver) {
    if (!gl.es3) {
        return;
    }
    const GLenum chosen = gl.integer(GL_READ_BUFFER);
    if (framebuffer != 0 ? chosen != GL_COLOR_ATTACHMENT0 : chosen == GL_NONE) {
        changed_ = chosen;
        gl.glReadBuffer(framebuffer != 0 ? GL_COLOR_ATTACHMENT0 : GL_BACK);
    }
}

HostReadBuffer::~HostReadBuffer() {
    if (changed_) {
        gl.glReadBuffer(*changed_);
    }
}

HostVertexArrays::HostVertexArrays(const Driver& driver) : HostState(driver), buffers_(driver) {
    if (gl.vertexArrays) {
        return;
    }
    for (GLuint index = 0; index < usedVertexAttributes(gl); ++index) {
        Array& array = arrays_[index];
        gl.glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &array.enabled);
        gl.glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &array.buffer);
        gl.glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_SIZE, &array.size);
        gl.glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_TYPE, &array.type);
        gl.glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, &array.normalized);
        gl.glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_STRIDE, &array.stride);
        gl.glGetVertexAttribPointerv(index, GL_VERTEX_ATTRIB_ARRAY_POINTER, &array.pointer);
        if (gl.glVertexAttribDivisor != nullptr) {
            gl.glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_DIVISOR, &array.divisor);
            gl.glVertexAttribDivisor(index, 0);
        }
    }
}

HostVertexArrays::~HostVertexArrays() {
    if (gl.lost || gl.vertexArrays) {
        return;
    }
    for (GLuint index = 0; index < usedVertexAttributes(gl); ++index) {
        const Array& array = arrays_[index];
        gl.glBindBuffer(GL_ARRAY_BUFFER, array.buffer);
        gl.glVertexAttribPointer(index, array.size, array.type, array.normalized != 0, array.stride, array.pointer);
        (array.enabled != 0 ? gl.glEnableVertexAttribArray : gl.glDisableVertexAttribArray)(index);
        if (array.divisor != 0) {
            gl.glVertexAttribDivisor(index, array.divisor);
        }
    }
}

} // namespace sinew::gles
