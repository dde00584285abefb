#include "driver.hpp"

#include "message.hpp"

namespace sinew::gles {
namespace {

constexpr GLenum contextLostError = 0x0507;    // ES 3.2 and KHR_robustness
constexpr GLenum webContextLostError = 0x9242; // WebGL

// The vertex shader's uniforms other than the palette, with 8 lights, and room for the compiler's constants.
constexpr GLint reservedUniformVectors = 44;

bool lists(std::string_view extensions, std::string_view name) {
    for (std::size_t at = extensions.find(name); at != std::string_view::npos; at = extensions.find(name, at + 1)) {
        if (at + name.size() == extensions.size() || extensions[at + name.size()] == ' ') {
            return true;
        }
    }
    return false;
}

std::string_view textOf(const Driver& gl, GLenum name) {
    const GLubyte* text = gl.glGetString(name);
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

void findFeatures(Driver& gl) {
    const std::string_view extensions = textOf(gl, GL_EXTENSIONS);
    const auto has = [&](std::string_view name) { return gl.es3 || lists(extensions, name); };
    gl.vertexArrays = has("GL_OES_vertex_array_object");
    gl.anyTextureSize = has("GL_OES_texture_npot");
    gl.pixelBuffers = has("GL_NV_pixel_buffer_object");
    gl.unpackRows = has("GL_EXT_unpack_subimage");
    gl.packRows = has("GL_NV_pack_subimage");
    gl.readFramebuffer =
        has("GL_NV_framebuffer_blit") || has("GL_ANGLE_framebuffer_blit") || has("GL_APPLE_framebuffer_multisample");
    gl.glGetIntegerv(GL_MAX_VIEWPORT_DIMS, gl.maxViewport.data());

    const GLint bonesThatFit = (gl.integer(GL_MAX_VERTEX_UNIFORM_VECTORS) - reservedUniformVectors) / 3;
    gl.capabilities = {
        .maxBones = gl.es3 ? 0 : std::min<std::size_t>(std::max(bonesThatFit, 1), maxUniformBones),
        .maxVertices = has("GL_OES_element_index_uint") ? 0U : 65535U,
        .maxInfluences = gl.integer(GL_MAX_VERTEX_ATTRIBS) > 8 ? 8U : 4U,
        .maxMorphs = gl.es3 ? maxMorphs : 0,
        .maxTextureSide = static_cast<std::uint32_t>(gl.integer(GL_MAX_TEXTURE_SIZE)),
        .blendOr = lists(extensions, "GL_EXT_shader_framebuffer_fetch"),
    };
}

} // namespace

Result<Driver> Driver::load(GlesLoader loader) {
    if (loader == nullptr) {
        return detail::badArgument("the OpenGL ES loader is null");
    }
    Driver gl;
    std::string missing;
    std::string suffix;
    const auto find = [&](const char* name) {
        void* address = loader((name + suffix).c_str());
        missing = address == nullptr ? name + suffix : missing;
        return address;
    };
#define SINEW_LOAD(TYPE, name) gl.name = reinterpret_cast<PFNGL##TYPE##PROC>(find(#name));
    SINEW_GLES2_FUNCTIONS(SINEW_LOAD)
    if (missing.empty()) {
        constexpr std::string_view prefix = "OpenGL ES ";
        const std::string_view version = textOf(gl, GL_VERSION);
        if (version.empty()) {
            return detail::badArgument("no OpenGL ES context is current on this thread");
        }
        if (!version.starts_with(prefix) || version.substr(prefix.size()) < "2") {
            return detail::makeError(ErrorCode::Unsupported, "OpenGL ES 2.0 or later is needed, but the context is \"",
                                     version, "\"");
        }
        gl.es3 = version.substr(prefix.size()) >= "3";
        findFeatures(gl);
    }
    if (gl.es3) {
        SINEW_GLES3_FUNCTIONS(SINEW_LOAD)
    }
    if (gl.vertexArrays) {
        suffix = gl.es3 ? "" : "OES";
        SINEW_VERTEX_ARRAY_FUNCTIONS(SINEW_LOAD)
    }
#undef SINEW_LOAD
    if (!missing.empty()) {
        return detail::makeError(ErrorCode::Unsupported, "the OpenGL ES loader has no ", missing);
    }
    return gl;
}

GLint Driver::integer(GLenum name) const {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

Result<void> Driver::takeErrors(const char* activity) const {
    GLenum worst = GL_NO_ERROR;
    // A driver has one flag for each kind of error; a broken one might never run out.
    for (int kind = 0; kind < 16; ++kind) {
        const GLenum error = glGetError();
        if (error == GL_NO_ERROR) {
            break;
        }
        if (error == contextLostError || error == webContextLostError) {
            return detail::makeError(ErrorCode::Io, "the OpenGL ES context was lost while ", activity);
        }
        worst = worst == GL_OUT_OF_MEMORY ? worst : error;
    }
    switch (worst) {
    case GL_NO_ERROR:
        return {};
    case GL_OUT_OF_MEMORY:
        return detail::makeError(ErrorCode::OutOfMemory, "OpenGL ES ran out of memory while ", activity);
    case GL_INVALID_FRAMEBUFFER_OPERATION:
        return detail::badArgument("the target's framebuffer was incomplete while ", activity);
    default:
        return detail::badArgument("OpenGL ES reported error ", worst, " while ", activity);
    }
}

} // namespace sinew::gles
