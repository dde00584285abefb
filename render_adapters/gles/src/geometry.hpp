#pragma once

#include "textures.hpp"

namespace sinew::gles {

/// Where each of a geometry's arrays lies in one block of bytes: vertices first, then indices, then morphs.
struct GeometryLayout {
    struct Array {
        std::size_t offset = 0;
        GLint components = 0; ///< 0 if the geometry lacks it.
        GLenum type = GL_FLOAT;
        GLsizei stride = 0;
    };

    /// Fails if the source is inconsistent, or more than the driver takes.
    static Result<GeometryLayout> of(const Driver& gl, const GeometrySource& source);
    /// `block` has room for `bytes`.
    void pack(const GeometrySource& source, std::byte* block) const;

    [[nodiscard]] bool has(Attribute attribute) const { return arrays[attribute].components != 0; }
    [[nodiscard]] std::size_t indexSize() const { return indexType == GL_UNSIGNED_SHORT ? 2 : 4; }

    std::array<Array, VertexAttributeCount> arrays;
    std::size_t indices = 0;
    std::size_t morphPositions = 0;
    std::size_t morphNormals = 0; ///< Equal to `bytes` if there are none.
    std::size_t bytes = 0;

    std::size_t vertexCount = 0;
    std::size_t indexCount = 0;
    std::size_t influences = 0; ///< The most that any vertex uses.
    std::size_t boneCount = 0;
    std::size_t morphCount = 0;
    GLenum indexType = GL_UNSIGNED_SHORT;
    bool dynamic = false;
};

struct Geometry {
    /// What lives in a context.
    struct Objects {
        std::array<GLuint, 2> buffers{}; // vertices, indices
        GLuint vertexArray = 0;
        bool vertexArrayIsSet = false;
        DataTexture morphPositions;
        DataTexture morphNormals;
    };

    /// Leaves the host's state as it was.
    void upload(const Driver& gl, const std::byte* block);
    /// For drawing. On ES 3.0 the instances' rows come from the start of `instanceBuffer`.
    void bind(const Driver& gl, GLuint instanceBuffer);
    void destroy(const Driver& gl) const;

    GeometryLayout layout;
    Objects objects;
    detail::Buffer<std::byte> copy;
};

} // namespace sinew::gles
