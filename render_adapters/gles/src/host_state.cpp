#include "host_state.hpp"

namespace sinew::gles {
namespace {

// Alignment comes first: it is all that ES 2.0 has.
constexpr std::array<GLenum, 4> unpackNames{GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
                                            GL_UNPACK_SKIP_PIXELS};
constexpr std::array<GLenum, 4> packNames{GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                                          GL_PACK_SKIP_PIXELS};

template <std::size_t Count>
std::array<GLint, Count> integers(const Driver& gl, const GLenum (&names)[Count]) {
    std::array<GLint, Count> values{};
    std::transform(names, names + Count, values.begin(), [&](GLenum name) { return gl.integer(name); });
    return values;
}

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
}

HostPixelStore::~HostPixelStore() {
    for (std::size_t index = 0; index < names_.size(); ++index) {
        gl.glPixelStorei(names_[index], values_[index]);
    }
    if (buffer_ != 0) {
        gl.glBindBuffer(bufferTarget_, buffer_);
    }
}

// A host may delete a buffer's name and leave the buffer to its vertex array object, so that binding cannot be put back
// by name. Where there are such objects, indices are bound only within the adapter's own.
HostBuffers::HostBuffers(const Driver& driver)
    : HostState(driver), vertices_(gl.integer(GL_ARRAY_BUFFER_BINDING)),
      holder_(gl.integer(gl.vertexArrays ? GL_VERTEX_ARRAY_BINDING : GL_ELEMENT_ARRAY_BUFFER_BINDING)) {}

HostBuffers::~HostBuffers() {
    if (gl.lost) {
        return;
    }
    gl.glBindBuffer(GL_ARRAY_BUFFER, vertices_);
    if (gl.vertexArrays) {
        gl.glBindVertexArray(holder_);
    } else {
        gl.glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, holder_);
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
    }
}

HostPipeline::HostPipeline(const Driver& driver) : HostState(driver) {
    for (std::size_t index = 0; index < featureCount(); ++index) {
        enabled_[index] = gl.glIsEnabled(features[index]) != GL_FALSE;
        gl.glDisable(features[index]);
    }
    gl.glGetIntegerv(GL_VIEWPORT, viewport_.data());
    gl.glGetIntegerv(GL_SCISSOR_BOX, scissor_.data());
    gl.glGetBooleanv(GL_COLOR_WRITEMASK, colorMask_.data());
    gl.glGetFloatv(GL_COLOR_CLEAR_VALUE, clearColor_.data());
    gl.glGetFloatv(GL_DEPTH_RANGE, depthRange_.data());
    gl.glGetFloatv(GL_DEPTH_CLEAR_VALUE, &clearDepth_);
    gl.glGetFloatv(GL_LINE_WIDTH, &lineWidth_);
    blend_ = integers(gl, {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA,
                           GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA});
    stencil_[0] = integers(gl, {GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK, GL_STENCIL_FAIL,
                                GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_WRITEMASK});
    stencil_[1] =
        integers(gl, {GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK, GL_STENCIL_BACK_FAIL,
                      GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS, GL_STENCIL_BACK_WRITEMASK});
}

HostPipeline::~HostPipeline() {
    if (gl.lost) {
        return;
    }
    for (std::size_t index = 0; index < featureCount(); ++index) {
        gl.enable(features[index], enabled_[index]);
    }
    // A program that the host had deleted while it was in use went when another took its place.
    gl.glUseProgram(gl.glIsProgram(program_) != GL_FALSE ? program_ : 0);
    gl.glViewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
    gl.glScissor(scissor_[0], scissor_[1], scissor_[2], scissor_[3]);
    gl.glColorMask(colorMask_[0], colorMask_[1], colorMask_[2], colorMask_[3]);
    gl.glClearColor(clearColor_[0], clearColor_[1], clearColor_[2], clearColor_[3]);
    gl.glClearDepthf(clearDepth_);
    gl.glClearStencil(clearStencil_);
    gl.glDepthRangef(depthRange_[0], depthRange_[1]);
    gl.glDepthFunc(depthFunction_);
    gl.glDepthMask(depthMask_ != 0);
    gl.glLineWidth(lineWidth_);
    gl.glCullFace(culledFace_);
    gl.glFrontFace(frontFace_);
    gl.glBlendFuncSeparate(blend_[0], blend_[1], blend_[2], blend_[3]);
    gl.glBlendEquationSeparate(blend_[4], blend_[5]);
    for (const GLenum side : {GL_FRONT, GL_BACK}) {
        const StencilFace& face = stencil_[side == GL_FRONT ? 0 : 1];
        gl.glStencilFuncSeparate(side, face[0], face[1], face[2]);
        gl.glStencilOpSeparate(side, face[3], face[4], face[5]);
        gl.glStencilMaskSeparate(side, face[6]);
    }
}

} // namespace sinew::gles
