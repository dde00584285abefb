#pragma once

#include "bindings.hpp"

// Guards that note a part of the host's state, and put it back when they end, unless the context was lost meanwhile.
namespace sinew::gles {

class HostState {
public:
    HostState(const HostState&) = delete;
    HostState& operator=(const HostState&) = delete;

protected:
    explicit HostState(const Driver& driver) : gl(driver) {}
    ~HostState() = default;

    const Driver& gl;
};

/// While it lives, pixels move to or from tightly packed rows in main memory.
class HostPixelStore : HostState {
public:
    enum class Direction : std::uint8_t { Upload, Download };
    HostPixelStore(const Driver& driver, Direction direction);
    ~HostPixelStore();

private:
    std::span<const GLenum> names_;
    std::array<GLint, 4> values_{};
    GLenum bufferTarget_;
    GLint buffer_ = 0;
};

class HostBuffers : HostState {
public:
    explicit HostBuffers(const Driver& driver);
    ~HostBuffers();

private:
    GLint vertices_;
    GLint holder_; // the vertex array object, or where there are none, the index buffer
};

/// The 2D textures and samplers of the first `units` units. Unit 0 is left active.
class HostTextures : HostState {
public:
    HostTextures(const Driver& driver, GLuint units);
    ~HostTextures();

private:
    GLuint units_;
    GLint active_;
    std::array<GLint, TextureUnitCount> textures_{};
    std::array<GLint, TextureUnitCount> samplers_{};
};

/// Binds another framebuffer while it lives.
class HostFramebuffer : HostState {
public:
    HostFramebuffer(const Driver& driver, GLuint framebuffer);
    ~HostFramebuffer();

private:
    GLint draw_;
    GLint read_;
};

/// The vertex array object, or where there are none, the attribute arrays.
class HostVertexArrays : HostState {
public:
    explicit HostVertexArrays(const Driver& driver);
    ~HostVertexArrays();

private:
    struct Array {
        GLint enabled, buffer, size, type, normalized, stride;
        void* pointer;
    };

    HostBuffers buffers_; // restored last
    std::array<Array, VertexAttributeCount> arrays_{};
};

/// The program and the fixed stages. Every switch in `features` is left off.
class HostPipeline : HostState {
public:
    explicit HostPipeline(const Driver& driver);
    ~HostPipeline();

private:
    // The last is ES 3.0's.
    static constexpr std::array<GLenum, 10> features{
        GL_BLEND,        GL_CULL_FACE,    GL_DEPTH_TEST,          GL_DITHER,          GL_SAMPLE_ALPHA_TO_COVERAGE,
        GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_POLYGON_OFFSET_FILL, GL_SAMPLE_COVERAGE, GL_RASTERIZER_DISCARD};
    using StencilFace = std::array<GLint, 7>;

    [[nodiscard]] std::size_t featureCount() const { return features.size() - (gl.es3 ? 0 : 1); }

    std::array<bool, features.size()> enabled_{};
    std::array<GLint, 4> viewport_{};
    std::array<GLint, 4> scissor_{};
    std::array<GLint, 6> blend_{};
    std::array<StencilFace, 2> stencil_{};
    std::array<GLboolean, 4> colorMask_{};
    std::array<GLfloat, 4> clearColor_{};
    std::array<GLfloat, 2> depthRange_{};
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
