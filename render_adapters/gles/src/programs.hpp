#pragma once

#include "bindings.hpp"

#include <core/base/list.hpp>

#include <compare>

namespace sinew::gles {

/// What one program does. Each field is a macro of the shaders, so a draw pays only for what it uses.
struct Variant {
    std::uint16_t uniformBones = 0;
    std::uint8_t influences = 0;
    std::uint8_t directionalLights = 0;
    std::uint8_t pointLights = 0;
    std::uint8_t fog = 0; ///< FogMode + 1, or 0 for none.
    bool instanced = false;
    bool morphs = false;
    bool morphNormals = false;
    bool nonUniformScale = false;
    bool highlight = false;
    bool twoSided = false;
    bool colors = false;
    bool texture = false;
    bool lightmap = false;
    bool emission = false;
    bool emissiveMapOnFirst = false;
    bool emissiveMapOnSecond = false;
    bool uvs = false;
    bool secondUvs = false;
    bool affine = false;
    bool alphaTest = false;
    bool opaque = false;
    bool bitwiseOr = false;
    bool points = false;

    auto operator<=>(const Variant&) const = default;
};

struct Program {
    Variant variant;
    GLuint name = 0;

    GLint projectionRows = -1;
    GLint lights = -1;
    GLint material = -1;
    GLint textureMatrix = -1;
    GLint constants = -1;
    GLint instance = -1;
    GLint palette = -1;
    GLint morphCounts = -1;
    GLint activeMorphs = -1;

    // Which view and which shading its uniforms hold, as Pass counts them.
    std::uint64_t viewStamp = 0;
    std::uint64_t shadeStamp = 0;
};

/// Builds each variant when it is first needed.
class Programs {
public:
    /// Makes it the current program. The result is good until the next call.
    Result<Program*> use(const Driver& gl, const Variant& variant, Allocator& allocator);
    void destroy(const Driver& gl) const;

private:
    detail::List<Program> sorted_;
};

} // namespace sinew::gles
