#pragma once

#include "bindings.hpp"

// Guards that save a part of the host's state, and restore it when they end, unless the context was lost meanwhile.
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
    bool reversed_ = false;
};

class HostBuffers : HostState {
public:
    explicit HostBuffers(const Driver& driver);
    ~HostBuffers();

private:
    GLint vertices_;
    GLint vertexArrayOrIndices_; // the vertex array object, or where there are none, the index buffer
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

/// While it lives, the bound framebuffer is read from the colour buffer that the adapter draws into.
class HostReadBuffer : HostState {
public:
    HostReadBuffer(const Driver& driver, GLuint framebuffer);
    ~HostReadBuffer();

private:
    std::optional<GLenum> changed_;
};

/// The vertex array object, or where there are none, the attribute arrays.
class HostVertexArrays : HostState {
public:
    explicit HostVertexArrays(const Driver& driver);
    ~HostVertexArrays();

private:
    struct Array {
        GLint enabled, buffer, size, type, normalized, stride, divisor;
        void* pointer;
    };

    HostBuffers buffers_; // restored last
    std::array<Array, VertexAttributeCount> arrays_{};
};

} // namespace sinew::gles
