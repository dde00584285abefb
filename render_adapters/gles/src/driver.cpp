#include "driver.hpp"

#include <core/base/message.hpp>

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

/// What a context says of itself.
struct Profile {
    std::string_view version; // from its number on
    std::string_view extensions;

    /// The ending of a feature's functions: empty from version `core` on, or else the first of the vendors that has it
    /// as an extension. Null if the context lacks it.
    [[nodiscard]] const char* suffix(const char* core, const char* feature,
                                     std::initializer_list<const char*> vendors) const {
        if (core != nullptr && version >= core) {
            return "";
        }
        const auto vendor = std::ranges::find_if(
            vendors, [&](const char* name) { return lists(extensions, detail::concat("GL_", name, "_", feature)); });
        return vendor != vendors.end() ? *vendor : nullptr;
    }
};

void findSwitches(Driver& gl, const Profile& profile) {
    const auto add = [&](GLenum name, bool present = true) {
        if (present) {
            gl.switches[gl.switchCount++] = name;
        }
    };
    for (const GLenum name : {GL_CULL_FACE, GL_DEPTH_TEST, GL_DITHER, GL_POLYGON_OFFSET_FILL,
                              GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_STENCIL_TEST}) {
        add(name);
    }
    const auto has = [&](std::string_view name) { return lists(profile.extensions, name); };
    add(GL_RASTERIZER_DISCARD, gl.es3);
    add(GL_SAMPLE_MASK, profile.version >= "3.1");
    add(GL_SAMPLE_SHADING, profile.version >= "3.2" || has("GL_OES_sample_shading"));
    add(GL_SAMPLE_ALPHA_TO_ONE_EXT, has("GL_EXT_multisample_compatibility"));
    add(GL_DEPTH_CLAMP_EXT, has("GL_EXT_depth_clamp"));
    add(GL_FRAMEBUFFER_SRGB_EXT, has("GL_EXT_sRGB_write_control")); // the colours are sRGB already
    add(GL_CONSERVATIVE_RASTERIZATION_NV, has("GL_NV_conservative_raster"));
    add(GL_CONSERVATIVE_RASTERIZATION_INTEL, has("GL_INTEL_conservative_rasterization"));
    add(GL_ALPHA_TEST_QCOM, has("GL_QCOM_alpha_test"));
    if (has("GL_EXT_clip_cull_distance") || has("GL_ANGLE_clip_cull_distance") || has("GL_APPLE_clip_distance")) {
        const GLint planes = std::min(gl.integer(GL_MAX_CLIP_DISTANCES_EXT), 8);
        for (GLint plane = 0; plane < planes; ++plane) {
            add(GL_CLIP_DISTANCE0_EXT + plane);
        }
    }
}

void findFeatures(Driver& gl, std::string_view extensions) {
    const auto has = [&](std::string_view name) { return gl.es3 || lists(extensions, name); };
    gl.packReversed = lists(extensions, "GL_ANGLE_pack_reverse_row_order");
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
        .emissiveMaps = true,
    };
}

} // namespace

Result<Driver> Driver::load(GlesLoader loader) {
    if (loader == nullptr) {
        return detail::badArgument("the OpenGL ES loader is null");
    }
    Driver gl;
    std::string missing;
    const auto find = [&](const char* name, const char* suffix) {
        const std::string whole = std::string{name} + suffix;
        void* address = loader(whole.c_str());
        missing = address == nullptr ? whole : missing;
        return address;
    };
    const auto checkFound = [&] {
        return missing.empty() ? Result<void>{}
                               : detail::makeError(ErrorCode::Unsupported, "the OpenGL ES loader has no ", missing);
    };
    // clang-format off
#define SINEW_LOAD_ONE(TYPE, name) gl.name = reinterpret_cast<PFNGL##TYPE##PROC>(find(#name, suffix));
#define SINEW_LOAD(GROUP, ...) if (const char* suffix = __VA_ARGS__) { SINEW_##GROUP##_FUNCTIONS(SINEW_LOAD_ONE) }
    // clang-format on
    SINEW_LOAD(GLES2, "")
    SINEW_TRY(checkFound());
    constexpr std::string_view prefix = "OpenGL ES ";
    const std::string_view version = textOf(gl, GL_VERSION);
    if (version.empty()) {
        return detail::badArgument("no OpenGL ES context is current on this thread");
    }
    if (!version.starts_with(prefix) || version.substr(prefix.size()) < "2") {
        return detail::makeError(ErrorCode::Unsupported, "OpenGL ES 2.0 or later is needed, but the context is \"",
                                 version, "\"");
    }
    const Profile profile{version.substr(prefix.size()), textOf(gl, GL_EXTENSIONS)};
    gl.es3 = profile.version >= "3";
    const char* drawBuffers = gl.es3 ? profile.suffix("3.2", "draw_buffers_indexed", {"OES", "EXT"}) : nullptr;
    const char* viewports = gl.es3 ? profile.suffix(nullptr, "viewport_array", {"OES", "NV"}) : nullptr;
    SINEW_LOAD(GLES3, profile.suffix("3", "", {}))
    SINEW_LOAD(VERTEX_ARRAY, profile.suffix("3", "vertex_array_object", {"OES"}))
    SINEW_LOAD(DIVISOR, profile.suffix("3", "instanced_arrays", {"EXT", "ANGLE", "NV"}))
    SINEW_LOAD(DRAW_BUFFER, drawBuffers)
    SINEW_LOAD(VIEWPORT, viewports)
    SINEW_LOAD(INDEXED_SWITCH, drawBuffers != nullptr ? drawBuffers : viewports)
    SINEW_LOAD(CLIP_CONTROL, profile.suffix(nullptr, "clip_control", {"EXT"}))
    SINEW_LOAD(POLYGON_MODE, profile.suffix(nullptr, "polygon_mode", {"NV", "ANGLE"}))
    SINEW_LOAD(WINDOW_RECTANGLE, gl.es3 ? profile.suffix(nullptr, "window_rectangles", {"EXT"}) : nullptr)
#undef SINEW_LOAD
#undef SINEW_LOAD_ONE
    SINEW_TRY(checkFound());

    const auto countOf = [&](GLenum name) { return std::clamp(gl.integer(name), 1, maxStateIndices); };
    gl.drawBufferCount = drawBuffers != nullptr ? countOf(GL_MAX_DRAW_BUFFERS) : 1;
    gl.viewportCount = viewports != nullptr ? countOf(GL_MAX_VIEWPORTS_OES) : 1;
    gl.vertexArrays = gl.glBindVertexArray != nullptr;
    findFeatures(gl, profile.extensions);
    findSwitches(gl, profile);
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
