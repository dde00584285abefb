#pragma once

#include "host_state.hpp"

#include <bitset>

// The guards for the program and the fixed stages.
namespace sinew::gles {

/// Blending and the colour mask, of each draw buffer. Blending is left off.
class HostDrawBuffers : HostState {
public:
    explicit HostDrawBuffers(const Driver& driver);
    ~HostDrawBuffers();

private:
    struct DrawBuffer {
        bool blends;
        std::array<GLint, 4> factors;
        std::array<GLint, 2> equations;
        std::array<GLint, 4> mask;

        bool operator==(const DrawBuffer&) const = default;
    };

    std::array<DrawBuffer, maxStateIndices> buffers_{};
};

/// Each viewport, with its scissor box and depth range.
class HostViewports : HostState {
public:
    explicit HostViewports(const Driver& driver);
    ~HostViewports();

private:
    struct Area {
        bool scissors;
        std::array<GLfloat, 4> viewport;
        std::array<GLint, 4> scissor;
        std::array<GLfloat, 2> depthRange;
    };

    std::array<Area, maxStateIndices> areas_{};
};

/// What extensions add between the vertex shader and the pixels. All of it is left as a new context has it.
class HostRasterExtensions : HostState {
public:
    explicit HostRasterExtensions(const Driver& driver);
    ~HostRasterExtensions();

private:
    GLint clipOrigin_ = 0;
    GLint clipDepth_ = 0;
    GLint polygonMode_ = 0;
    GLint rectangleMode_ = 0;
    GLint rectangleCount_ = 0;
    std::array<GLint, 4 * maxStateIndices> rectangles_{};
};

/// Those, the program, and the other fixed stages. All of Driver::switches are left off, and transform feedback paused.
class HostPipeline : HostState {
public:
    explicit HostPipeline(const Driver& driver);
    ~HostPipeline();

private:
    using StencilFace = std::array<GLint, 7>;

    HostDrawBuffers drawBuffers_{gl};
    HostViewports viewports_{gl};
    HostRasterExtensions rasterExtensions_{gl};
    std::bitset<maxSwitches> enabled_;
    bool capturing_ = false;
    std::array<StencilFace, 2> stencil_{};
    std::array<GLfloat, 4> clearColor_{};
    GLfloat clearDepth_ = 0.0F;
    GLfloat lineWidth_ = 0.0F;
    GLint program_ = gl.integer(GL_CURRENT_PROGRAM);
    GLint clearStencil_ = gl.integer(GL_STENCIL_CLEAR_VALUE);
    GLint depthFunction_ = gl.integer(GL_DEPTH_FUNC);
    GLint depthMask_ = gl.integer(GL_DEPTH_WRITEMASK);
    GLint culledFace_ = gl.integer(GL_CULL_FACE_MODE);
    GLint frontFace_ = gl.integer(GL_FRONT_FACE);
};

} // namespace sinew::gles
