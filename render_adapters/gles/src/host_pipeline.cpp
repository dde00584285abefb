#include "host_pipeline.hpp"

namespace sinew::gles {
namespace {

/// Index 0 is what the plain calls report, and all that a context without indexed state has.
void queryAt(const Driver& gl, GLenum name, GLuint index, GLint* values) {
    index == 0 ? gl.glGetIntegerv(name, values) : gl.glGetIntegeri_v(name, index, values);
}

bool isEnabledAt(const Driver& gl, GLenum name, GLuint index) {
    return (index == 0 ? gl.glIsEnabled(name) : gl.glIsEnabledi(name, index)) != GL_FALSE;
}

template <std::size_t Count>
std::array<GLint, Count> integers(const Driver& gl, const GLenum (&names)[Count], GLuint index = 0) {
    std::array<GLint, Count> values{};
    for (std::size_t at = 0; at < Count; ++at) {
        queryAt(gl, names[at], index, &values[at]);
    }
    return values;
}

} // namespace

HostDrawBuffers::HostDrawBuffers(const Driver& driver) : HostState(driver) {
    for (GLuint index = 0; index < gl.drawBufferCount; ++index) {
        buffers_[index] = {
            isEnabledAt(gl, GL_BLEND, index),
            integers(gl, {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA}, index),
            integers(gl, {GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA}, index)};
        queryAt(gl, GL_COLOR_WRITEMASK, index, buffers_[index].mask.data());
    }
    gl.glDisable(GL_BLEND);
}

// An advanced blend equation is one for colour and alpha together, and the calls that take two refuse it.
HostDrawBuffers::~HostDrawBuffers() {
    if (gl.lost) {
        return;
    }
    for (GLuint index = 0; index < gl.drawBufferCount; ++index) {
        const auto& [blends, factors, equations, mask] = buffers_[index];
        const auto [color, alpha] = equations;
        if (index == 0) { // these calls set every buffer
            gl.enable(GL_BLEND, blends);
            gl.glBlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
            color == alpha ? gl.glBlendEquation(color) : gl.glBlendEquationSeparate(color, alpha);
            gl.glColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
        } else if (buffers_[index] != buffers_[0]) {
            (blends ? gl.glEnablei : gl.glDisablei)(GL_BLEND, index);
            gl.glBlendFuncSeparatei(index, factors[0], factors[1], factors[2], factors[3]);
            color == alpha ? gl.glBlendEquationi(index, color) : gl.glBlendEquationSeparatei(index, color, alpha);
            gl.glColorMaski(index, mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
        }
    }
}

HostViewports::HostViewports(const Driver& driver) : HostState(driver) {
    for (GLuint index = 0; index < gl.viewportCount; ++index) {
        Area& area = areas_[index];
        area.scissors = isEnabledAt(gl, GL_SCISSOR_TEST, index);
        queryAt(gl, GL_SCISSOR_BOX, index, area.scissor.data());
        for (const auto& [name, values] :
             {std::pair{GL_VIEWPORT, area.viewport.data()}, std::pair{GL_DEPTH_RANGE, area.depthRange.data()}}) {
            index == 0 ? gl.glGetFloatv(name, values) : gl.glGetFloati_v(name, index, values);
        }
    }
}

HostViewports::~HostViewports() {
    if (gl.lost) {
        return;
    }
    for (GLuint index = 0; index < gl.viewportCount; ++index) {
        const auto& [scissors, viewport, scissor, depthRange] = areas_[index];
        if (gl.viewportCount > 1) {
            (scissors ? gl.glEnablei : gl.glDisablei)(GL_SCISSOR_TEST, index);
            gl.glViewportIndexedfv(index, viewport.data());
            gl.glScissorIndexedv(index, scissor.data());
            gl.glDepthRangeIndexedf(index, depthRange[0], depthRange[1]);
        } else {
            gl.enable(GL_SCISSOR_TEST, scissors);
            gl.glViewport(static_cast<GLint>(viewport[0]), static_cast<GLint>(viewport[1]),
                          static_cast<GLsizei>(viewport[2]), static_cast<GLsizei>(viewport[3]));
            gl.glScissor(scissor[0], scissor[1], scissor[2], scissor[3]);
            gl.glDepthRangef(depthRange[0], depthRange[1]);
        }
    }
}

HostRasterExtensions::HostRasterExtensions(const Driver& driver) : HostState(driver) {
    if (gl.glClipControl != nullptr) {
        clipOrigin_ = gl.integer(GL_CLIP_ORIGIN_EXT);
        clipDepth_ = gl.integer(GL_CLIP_DEPTH_MODE_EXT);
        gl.glClipControl(GL_LOWER_LEFT_EXT, GL_NEGATIVE_ONE_TO_ONE_EXT);
    }
    if (gl.glPolygonMode != nullptr) {
        std::array<GLint, 2> modes{}; // a driver that shares its code with desktop OpenGL gives one for each side
        gl.glGetIntegerv(GL_POLYGON_MODE_NV, modes.data());
        polygonMode_ = modes[0];
        gl.glPolygonMode(GL_FRONT_AND_BACK, GL_FILL_NV);
    }
    if (gl.glWindowRectangles != nullptr) {
        rectangleMode_ = gl.integer(GL_WINDOW_RECTANGLE_MODE_EXT);
        rectangleCount_ = std::min(gl.integer(GL_NUM_WINDOW_RECTANGLES_EXT), maxStateIndices);
        for (GLint index = 0; index < rectangleCount_; ++index) {
            gl.glGetIntegeri_v(GL_WINDOW_RECTANGLE_EXT, index, &rectangles_[4 * index]);
        }
        gl.glWindowRectangles(GL_EXCLUSIVE_EXT, 0, nullptr);
    }
}

HostRasterExtensions::~HostRasterExtensions() {
    if (gl.lost) {
        return;
    }
    if (gl.glClipControl != nullptr) {
        gl.glClipControl(clipOrigin_, clipDepth_);
    }
    if (gl.glPolygonMode != nullptr) {
        gl.glPolygonMode(GL_FRONT_AND_BACK, polygonMode_);
    }
    if (gl.glWindowRectangles != nullptr) {
        gl.glWindowRectangles(rectangleMode_, rectangleCount_, rectangles_.data());
    }
}

HostPipeline::HostPipeline(const Driver& driver) : HostState(driver) {
    capturing_ =
        gl.es3 && gl.integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 && gl.integer(GL_TRANSFORM_FEEDBACK_PAUSED) == 0;
    if (capturing_) {
        gl.glPauseTransformFeedback();
    }
    for (std::size_t index = 0; index < gl.switchCount; ++index) {
        enabled_[index] = gl.glIsEnabled(gl.switches[index]) != GL_FALSE;
        gl.glDisable(gl.switches[index]);
    }
    gl.glGetFloatv(GL_COLOR_CLEAR_VALUE, clearColor_.data());
    gl.glGetFloatv(GL_DEPTH_CLEAR_VALUE, &clearDepth_);
    gl.glGetFloatv(GL_LINE_WIDTH, &lineWidth_);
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
    for (std::size_t index = 0; index < gl.switchCount; ++index) {
        gl.enable(gl.switches[index], enabled_[index]);
    }
    // A program that the host had deleted while it was in use went when another took its place.
    gl.glUseProgram(gl.glIsProgram(program_) != GL_FALSE ? program_ : 0);
    gl.glClearColor(clearColor_[0], clearColor_[1], clearColor_[2], clearColor_[3]);
    gl.glClearDepthf(clearDepth_);
    gl.glClearStencil(clearStencil_);
    gl.glDepthFunc(depthFunction_);
    gl.glDepthMask(depthMask_ != 0);
    gl.glLineWidth(lineWidth_);
    gl.glCullFace(culledFace_);
    gl.glFrontFace(frontFace_);
    for (const GLenum side : {GL_FRONT, GL_BACK}) {
        const StencilFace& face = stencil_[side == GL_FRONT ? 0 : 1];
        gl.glStencilFuncSeparate(side, face[0], face[1], face[2]);
        gl.glStencilOpSeparate(side, face[3], face[4], face[5]);
        gl.glStencilMaskSeparate(side, face[6]);
    }
    if (capturing_) {
        gl.glResumeTransformFeedback();
    }
}

} // namespace sinew::gles
