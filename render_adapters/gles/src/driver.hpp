#pragma once

#include <sinew/render_adapters/gles_adapter.hpp>

// Only the types: every function comes from the host's loader.
#define GL_GLES_PROTOTYPES 0
#include <GLES3/gl32.h>

#include <GLES2/gl2ext.h>

namespace sinew::gles {

// clang-format off
#define SINEW_GLES2_FUNCTIONS(X) \
    X(ACTIVETEXTURE, glActiveTexture) X(ATTACHSHADER, glAttachShader) X(BINDATTRIBLOCATION, glBindAttribLocation) \
    X(BINDBUFFER, glBindBuffer) X(BINDFRAMEBUFFER, glBindFramebuffer) X(BINDTEXTURE, glBindTexture) \
    X(BLENDEQUATIONSEPARATE, glBlendEquationSeparate) X(BLENDFUNCSEPARATE, glBlendFuncSeparate) \
    X(BLENDEQUATION, glBlendEquation) X(BUFFERDATA, glBufferData) X(CLEAR, glClear) \
    X(CLEARCOLOR, glClearColor) X(CLEARDEPTHF, glClearDepthf) X(CLEARSTENCIL, glClearStencil) \
    X(COLORMASK, glColorMask) X(COMPILESHADER, glCompileShader) X(CREATEPROGRAM, glCreateProgram) \
    X(CREATESHADER, glCreateShader) X(CULLFACE, glCullFace) X(DELETEBUFFERS, glDeleteBuffers) \
    X(DELETEPROGRAM, glDeleteProgram) X(DELETESHADER, glDeleteShader) X(DELETETEXTURES, glDeleteTextures) \
    X(DEPTHFUNC, glDepthFunc) X(DEPTHMASK, glDepthMask) X(DEPTHRANGEF, glDepthRangef) X(DISABLE, glDisable) \
    X(DISABLEVERTEXATTRIBARRAY, glDisableVertexAttribArray) X(DRAWELEMENTS, glDrawElements) X(ENABLE, glEnable) \
    X(ENABLEVERTEXATTRIBARRAY, glEnableVertexAttribArray) X(FRONTFACE, glFrontFace) X(GENBUFFERS, glGenBuffers) \
    X(GENERATEMIPMAP, glGenerateMipmap) X(GENTEXTURES, glGenTextures) \
    X(GETERROR, glGetError) X(GETFLOATV, glGetFloatv) X(GETINTEGERV, glGetIntegerv) \
    X(GETPROGRAMINFOLOG, glGetProgramInfoLog) X(GETPROGRAMIV, glGetProgramiv) \
    X(GETSHADERINFOLOG, glGetShaderInfoLog) X(GETSTRING, glGetString) X(GETUNIFORMLOCATION, glGetUniformLocation) \
    X(GETVERTEXATTRIBIV, glGetVertexAttribiv) X(GETVERTEXATTRIBPOINTERV, glGetVertexAttribPointerv) \
    X(ISENABLED, glIsEnabled) X(ISPROGRAM, glIsProgram) X(LINEWIDTH, glLineWidth) X(LINKPROGRAM, glLinkProgram) \
    X(PIXELSTOREI, glPixelStorei) X(READPIXELS, glReadPixels) X(SCISSOR, glScissor) X(SHADERSOURCE, glShaderSource) \
    X(STENCILFUNCSEPARATE, glStencilFuncSeparate) X(STENCILMASKSEPARATE, glStencilMaskSeparate) \
    X(STENCILOPSEPARATE, glStencilOpSeparate) X(TEXIMAGE2D, glTexImage2D) X(TEXPARAMETERI, glTexParameteri) \
    X(TEXSUBIMAGE2D, glTexSubImage2D) X(UNIFORM1I, glUniform1i) X(UNIFORM2I, glUniform2i) \
    X(UNIFORM3FV, glUniform3fv) X(UNIFORM4FV, glUniform4fv) X(UNIFORM4IV, glUniform4iv) \
    X(UNIFORMMATRIX4FV, glUniformMatrix4fv) X(USEPROGRAM, glUseProgram) \
    X(VERTEXATTRIBPOINTER, glVertexAttribPointer) X(VIEWPORT, glViewport)
#define SINEW_VERTEX_ARRAY_FUNCTIONS(X) \
    X(BINDVERTEXARRAY, glBindVertexArray) X(DELETEVERTEXARRAYS, glDeleteVertexArrays) \
    X(GENVERTEXARRAYS, glGenVertexArrays)
#define SINEW_GLES3_FUNCTIONS(X) \
    X(BINDSAMPLER, glBindSampler) X(DELETESAMPLERS, glDeleteSamplers) \
    X(DRAWELEMENTSINSTANCED, glDrawElementsInstanced) X(GENSAMPLERS, glGenSamplers) \
    X(SAMPLERPARAMETERI, glSamplerParameteri) X(READBUFFER, glReadBuffer) X(GETINTEGERI_V, glGetIntegeri_v) \
    X(PAUSETRANSFORMFEEDBACK, glPauseTransformFeedback) X(RESUMETRANSFORMFEEDBACK, glResumeTransformFeedback)
// Each of these groups is null where the context lacks the state that it is for.
#define SINEW_DIVISOR_FUNCTIONS(X) X(VERTEXATTRIBDIVISOR, glVertexAttribDivisor)
#define SINEW_DRAW_BUFFER_FUNCTIONS(X) \
    X(BLENDEQUATIONI, glBlendEquationi) X(BLENDEQUATIONSEPARATEI, glBlendEquationSeparatei) \
    X(BLENDFUNCSEPARATEI, glBlendFuncSeparatei) X(COLORMASKI, glColorMaski)
#define SINEW_INDEXED_SWITCH_FUNCTIONS(X) X(DISABLEI, glDisablei) X(ENABLEI, glEnablei) X(ISENABLEDI, glIsEnabledi)
#define SINEW_VIEWPORT_FUNCTIONS(X) \
    X(DEPTHRANGEINDEXEDFOES, glDepthRangeIndexedf) X(GETFLOATI_VOES, glGetFloati_v) \
    X(SCISSORINDEXEDVOES, glScissorIndexedv) X(VIEWPORTINDEXEDFVOES, glViewportIndexedfv)
#define SINEW_CLIP_CONTROL_FUNCTIONS(X) X(CLIPCONTROLEXT, glClipControl)
#define SINEW_POLYGON_MODE_FUNCTIONS(X) X(POLYGONMODENV, glPolygonMode)
#define SINEW_WINDOW_RECTANGLE_FUNCTIONS(X) X(WINDOWRECTANGLESEXT, glWindowRectangles)
// clang-format on

/// What the shaders take at most, whatever the driver.
inline constexpr std::size_t maxMorphs = 256;
inline constexpr std::size_t maxUniformBones = 256;

/// Room for the host's state, which is more than any driver has.
inline constexpr std::size_t maxSwitches = 32;
inline constexpr GLint maxStateIndices = 32;

/// One context's functions, and what it can do.
struct Driver {
    static Result<Driver> load(GlesLoader loader);

#define SINEW_DECLARE(TYPE, name) PFNGL##TYPE##PROC name = nullptr;
    SINEW_GLES2_FUNCTIONS(SINEW_DECLARE)
    SINEW_VERTEX_ARRAY_FUNCTIONS(SINEW_DECLARE)
    SINEW_GLES3_FUNCTIONS(SINEW_DECLARE)
    SINEW_DIVISOR_FUNCTIONS(SINEW_DECLARE)
    SINEW_DRAW_BUFFER_FUNCTIONS(SINEW_DECLARE)
    SINEW_INDEXED_SWITCH_FUNCTIONS(SINEW_DECLARE)
    SINEW_VIEWPORT_FUNCTIONS(SINEW_DECLARE)
    SINEW_CLIP_CONTROL_FUNCTIONS(SINEW_DECLARE)
    SINEW_POLYGON_MODE_FUNCTIONS(SINEW_DECLARE)
    SINEW_WINDOW_RECTANGLE_FUNCTIONS(SINEW_DECLARE)
#undef SINEW_DECLARE

    [[nodiscard]] GLint integer(GLenum name) const;
    void enable(GLenum feature, bool on) const {
        (on ? glEnable : glDisable)(feature);
    }
    /// Empties the context's errors, and reports the worst. ErrorCode::Io means that the context is lost.
    Result<void> takeErrors(const char* activity) const;

    Capabilities capabilities;
    std::array<GLint, 2> maxViewport{};
    bool lost = false; ///< Then nothing may be called.
    bool es3 = false;
    // ES 3.0 has all of these, and ES 2.0 may through extensions.
    bool vertexArrays = false;
    bool anyTextureSize = false;
    bool pixelBuffers = false;
    bool unpackRows = false;
    bool packRows = false;
    bool readFramebuffer = false;

    bool packReversed = false;  ///< Whether there is a switch to read rows from the top down.
    GLuint drawBufferCount = 1; ///< Of those that have their own blending and colour mask.
    GLuint viewportCount = 1;
    /// What glEnable() can switch on to change a draw, but for blending and the scissor test, which may be indexed.
    std::array<GLenum, maxSwitches> switches{};
    std::size_t switchCount = 0;
};

} // namespace sinew::gles
