#include "gles_host.hpp"

#include <GLES2/gl2ext.h>

namespace sinew::test {
namespace {

bool hasExtension(std::string_view name) {
    return glText(GL_EXTENSIONS).find(name) != std::string_view::npos;
}

bool isEs32() {
    return glText(GL_VERSION) >= "OpenGL ES 3.2";
}

bool hasIndexedBlending() {
    return isEs32() || hasExtension("GL_OES_draw_buffers_indexed");
}

template <typename Function>
Function extension(const char* name) {
    return reinterpret_cast<Function>(HeadlessContext::loader(name));
}

/// The switches of later versions and extensions that this context has.
std::vector<GLenum> laterSwitches() {
    std::vector<GLenum> names;
    for (const auto& [name, present] : {std::pair{GL_SAMPLE_MASK, isEs32()},
                                        {GL_SAMPLE_SHADING, isEs32()},
                                        {GL_DEPTH_CLAMP_EXT, hasExtension("GL_EXT_depth_clamp")},
                                        {GL_FRAMEBUFFER_SRGB_EXT, hasExtension("GL_EXT_sRGB_write_control")},
                                        {GL_CLIP_DISTANCE0_EXT + 5, hasExtension("GL_EXT_clip_cull_distance")}}) {
        if (present) {
            names.push_back(name);
        }
    }
    return names;
}

void noteIndexedState(std::vector<float>& state) {
    for (GLuint index = 0; index < 4 && hasIndexedBlending(); ++index) {
        for (const GLenum name : {GL_BLEND_SRC_RGB, GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA,
                                  GL_COLOR_WRITEMASK}) {
            std::array<GLint, 4> values{};
            glGetIntegeri_v(name, index, values.data());
            state.insert(state.end(), values.begin(), values.end());
        }
        state.push_back(glIsEnabledi(GL_BLEND, index));
    }
    for (GLuint index = 0; index < 4 && hasExtension("GL_OES_viewport_array"); ++index) {
        for (const GLenum name : {GL_VIEWPORT, GL_SCISSOR_BOX, GL_DEPTH_RANGE}) {
            std::array<float, 4> values{};
            extension<PFNGLGETFLOATI_VOESPROC>("glGetFloati_vOES")(name, index, values.data());
            state.insert(state.end(), values.begin(), values.end());
        }
        state.push_back(glIsEnabledi(GL_SCISSOR_TEST, index));
    }
}

std::vector<float> hostState() {
    std::vector<float> state;
    const auto note = [&](std::initializer_list<GLenum> names) {
        for (const GLenum name : names) {
            std::array<float, 4> values{};
            glGetFloatv(name, values.data());
            state.insert(state.end(), values.begin(), values.end());
        }
    };
    // clang-format off
    note({GL_ACTIVE_TEXTURE, GL_ARRAY_BUFFER_BINDING, GL_BLEND, GL_BLEND_DST_ALPHA, GL_BLEND_DST_RGB,
          GL_BLEND_EQUATION_RGB, GL_BLEND_SRC_RGB, GL_COLOR_CLEAR_VALUE, GL_COLOR_WRITEMASK, GL_CULL_FACE,
          GL_CULL_FACE_MODE, GL_CURRENT_PROGRAM, GL_DEPTH_CLEAR_VALUE, GL_DEPTH_FUNC, GL_DEPTH_RANGE, GL_DEPTH_TEST,
          GL_DEPTH_WRITEMASK, GL_DITHER, GL_ELEMENT_ARRAY_BUFFER_BINDING, GL_FRAMEBUFFER_BINDING, GL_FRONT_FACE,
          GL_PACK_ALIGNMENT, GL_POLYGON_OFFSET_FILL, GL_SCISSOR_BOX, GL_SCISSOR_TEST, GL_STENCIL_BACK_FUNC,
          GL_STENCIL_CLEAR_VALUE, GL_STENCIL_FUNC, GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_REF, GL_STENCIL_TEST,
          GL_STENCIL_WRITEMASK, GL_UNPACK_ALIGNMENT, GL_VIEWPORT});
    // clang-format on
    GLint active = 0;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLuint index = 0; index < 8; ++index) {
        glActiveTexture(GL_TEXTURE0 + index);
        note({GL_TEXTURE_BINDING_2D});
        if (isEs3()) {
            note({GL_SAMPLER_BINDING});
        }
        for (const GLenum name :
             {GL_VERTEX_ATTRIB_ARRAY_ENABLED, GL_VERTEX_ATTRIB_ARRAY_STRIDE, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING}) {
            glGetVertexAttribfv(index, name, &state.emplace_back());
        }
    }
    glActiveTexture(active);
    GLint indexBytes = 0;
    glGetBufferParameteriv(GL_ELEMENT_ARRAY_BUFFER, GL_BUFFER_SIZE, &indexBytes);
    state.push_back(static_cast<float>(indexBytes));
    if (isEs3()) {
        note({GL_VERTEX_ARRAY_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_UNPACK_ROW_LENGTH, GL_RASTERIZER_DISCARD,
              GL_TRANSFORM_FEEDBACK_ACTIVE, GL_TRANSFORM_FEEDBACK_PAUSED});
    }
    for (const GLenum name : laterSwitches()) {
        state.push_back(glIsEnabled(name));
    }
    if (hasExtension("GL_EXT_clip_control")) {
        note({GL_CLIP_ORIGIN_EXT, GL_CLIP_DEPTH_MODE_EXT});
    }
    if (hasExtension("GL_ANGLE_pack_reverse_row_order")) {
        note({GL_PACK_REVERSE_ROW_ORDER_ANGLE});
    }
    noteIndexedState(state);
    return state;
}

void useOwnProgram() {
    const GLuint program = glCreateProgram();
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const GLuint shader = glCreateShader(stage);
        const char* text = stage == GL_VERTEX_SHADER ? "void main() { gl_Position = vec4(0.0); }" : "void main() {}";
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    if (const char* captured = "gl_Position"; isEs3()) {
        glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    }
    glLinkProgram(program);
    glUseProgram(program);
}

void setAwkwardState() {
    useOwnProgram();
    std::array<GLuint, 3> names{};
    if (isEs3()) {
        glGenSamplers(3, names.data());
        for (GLuint unit = 0; unit < 3; ++unit) {
            glBindSampler(unit, names[unit]);
        }
        // Only the vertex array object keeps these indices alive.
        glGenVertexArrays(1, &names[0]);
        glBindVertexArray(names[0]);
        glGenBuffers(1, &names[1]);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, names[1]);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, 600, nullptr, GL_STATIC_DRAW);
        glBindVertexArray(0);
        glDeleteBuffers(1, &names[1]);
        glBindVertexArray(names[0]);
    }
    glGenBuffers(3, names.data());
    glBindBuffer(GL_ARRAY_BUFFER, names[0]);
    if (!isEs3()) {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, names[1]);
    } else {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, names[2]);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 77);
        glEnable(GL_RASTERIZER_DISCARD);
    }
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(1, 2, GL_SHORT, GL_TRUE, 20, nullptr);
    glGenTextures(3, names.data());
    for (GLuint unit = 0; unit < 3; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, names[unit]);
    }
    glGenFramebuffers(1, names.data());
    glBindFramebuffer(GL_FRAMEBUFFER, names[0]);
    for (const GLenum feature : {GL_BLEND, GL_CULL_FACE, GL_POLYGON_OFFSET_FILL, GL_SCISSOR_TEST}) {
        glEnable(feature);
    }
    glBlendEquation(GL_FUNC_REVERSE_SUBTRACT);
    glBlendFunc(GL_DST_COLOR, GL_SRC_COLOR);
    glClearColor(0.1F, 0.2F, 0.3F, 0.4F);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glCullFace(GL_FRONT_AND_BACK);
    glDepthFunc(GL_GREATER);
    glDepthMask(GL_FALSE);
    glDepthRangef(0.9F, 0.2F);
    glFrontFace(GL_CW);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glScissor(1, 2, 3, 4);
    glStencilFunc(GL_NEVER, 0, 5);
    glStencilMask(6);
    glViewport(5, 6, 7, 8);
}

void setLaterState() {
    std::ranges::for_each(laterSwitches(), glEnable);
    if (hasExtension("GL_KHR_blend_equation_advanced")) {
        glBlendEquation(GL_MULTIPLY_KHR);
    }
    if (hasExtension("GL_EXT_clip_control")) {
        extension<PFNGLCLIPCONTROLEXTPROC>("glClipControlEXT")(GL_UPPER_LEFT_EXT, GL_ZERO_TO_ONE_EXT);
    }
    if (hasExtension("GL_ANGLE_pack_reverse_row_order")) {
        glPixelStorei(GL_PACK_REVERSE_ROW_ORDER_ANGLE, GL_TRUE);
    }
    if (isEs32()) {
        glSampleMaski(0, 0);
    }
    if (hasIndexedBlending()) { // Mesa answers to ES 3.2's names for the extension's functions too
        glDisablei(GL_BLEND, 1);
        glBlendEquationi(1, GL_SCREEN);
        glBlendEquationSeparatei(2, GL_MIN, GL_MAX);
        glBlendFuncSeparatei(2, GL_ONE, GL_ONE, GL_DST_ALPHA, GL_SRC_ALPHA);
        glColorMaski(3, GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);
    }
    if (hasExtension("GL_OES_viewport_array")) {
        const auto setViewport = extension<PFNGLVIEWPORTINDEXEDFOESPROC>("glViewportIndexedfOES");
        setViewport(0, 0.5F, 1.25F, 7.0F, 8.0F);
        setViewport(1, 9.0F, 8.0F, 7.0F, 6.0F);
        extension<PFNGLSCISSORINDEXEDOESPROC>("glScissorIndexedOES")(2, 4, 3, 2, 1);
        extension<PFNGLDEPTHRANGEINDEXEDFOESPROC>("glDepthRangeIndexedfOES")(3, 0.25F, 0.5F);
        glDisablei(GL_SCISSOR_TEST, 1);
    }
}

void beginTransformFeedback() {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 64, nullptr, GL_STREAM_READ);
    glBeginTransformFeedback(GL_POINTS);
}

TEST_F(GlesHost, TheHostsStateNeitherChangesNorMatters) {
    const auto first = makeAdapter();
    Renderer undisturbed{*first};
    const Picture expected = drawScene(undisturbed);

    setAwkwardState();
    setLaterState();
    if (isEs3()) {
        beginTransformFeedback();
    }
    const std::vector<float> before = hostState();
    ASSERT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    {
        const auto adapter = makeAdapter();
        Renderer renderer{*adapter};
        EXPECT_EQ(drawScene(renderer).differences(expected), 0);
        EXPECT_EQ(hostState(), before);
    }
    EXPECT_EQ(hostState(), before);
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    if (isEs3()) {
        glEndTransformFeedback(); // or Mesa never frees its program
    }
}

TEST_F(GlesHost, AnSrgbTargetGetsTheSameBytesWhateverItsReadBuffer) {
    if (!hasExtension("GL_EXT_sRGB_write_control")) {
        GTEST_SKIP() << "this context cannot switch sRGB encoding off";
    }
    GLuint texture = 0;
    GLuint framebuffer = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_SRGB8_ALPHA8, 4, 4);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glReadBuffer(GL_NONE);
    glEnable(GL_FRAMEBUFFER_SRGB_EXT);
    const auto adapter = must(GlesAdapter::create(HeadlessContext::loader, {4, 4, framebuffer}));
    Renderer renderer{*adapter};
    must(renderer.draw(Primitive::Triangles, quad({}, gray(100))));
    must(renderer.flush());
    EXPECT_TRUE(Picture{*adapter}.has(1, 1, gray(100)));
    GLint readBuffer = -1;
    glGetIntegerv(GL_READ_BUFFER, &readBuffer);
    EXPECT_EQ(readBuffer, GL_NONE);
}

} // namespace
} // namespace sinew::test
