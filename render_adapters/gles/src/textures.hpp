#pragma once

#include "bindings.hpp"

#include <core/base/memory.hpp>
#include <render_adapters/adapter_checks.hpp>

// Whatever uploads here binds to the active unit, and needs a HostPixelStore.
namespace sinew::gles {

/// One of the 72 ways to wrap and filter.
using SamplingMode = std::uint8_t;
inline constexpr std::size_t samplingModeCount = 72;

[[nodiscard]] SamplingMode samplingMode(const Sampler& sampler, bool fast, bool mipmaps);
/// Sets a sampler object's parameters, or with 0 those of the bound texture.
void applySampling(const Driver& gl, GLuint samplerObject, SamplingMode mode);

struct Texture {
    /// Checks the source, and copies it if `keep` is set or the driver needs another size.
    Result<void> assign(const Driver& gl, const TextureSource& source, Allocator& allocator, bool keep);
    /// Makes the GL object, from `copy` if there is one.
    void upload(const Driver& gl, std::span<const std::uint8_t> rgba = {});

    GLuint name = 0;
    GLsizei width = 0;
    GLsizei height = 0;
    bool mipmaps = false;
    std::optional<SamplingMode> sampling; ///< As last set on ES 2.0, which has no sampler objects.
    detail::Buffer<std::uint8_t> copy;
};

/// An array of floats that a vertex shader reads with texelFetch.
struct DataTexture {
    enum class Item : std::uint8_t { Scalar, Vector, Bone };

    static Result<void> checkCount(const Driver& gl, Item item, std::size_t count, const char* what);
    /// Does nothing for no items.
    void upload(const Driver& gl, Item item, const void* items, std::size_t count);
    void destroy(const Driver& gl) const { gl.glDeleteTextures(1, &name); }

    GLuint name = 0;
    std::size_t capacity = 0;
};

} // namespace sinew::gles
