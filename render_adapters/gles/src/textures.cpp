#include "textures.hpp"

#include <render_adapters/filtering.hpp>

#include <bit>
#include <cstring>

namespace sinew::gles {
namespace {

struct ItemFormat {
    GLint stored;
    GLenum given;
    std::size_t bytes;
    std::size_t texels;
    std::size_t perRow;
};

const ItemFormat& formatOf(DataTexture::Item item) {
    static constexpr std::array<ItemFormat, 3> formats{{{GL_R32F, GL_RED, sizeof(float), 1, itemsPerRow},
                                                        {GL_RGB32F, GL_RGB, sizeof(Vector3), 1, itemsPerRow},
                                                        {GL_RGBA32F, GL_RGBA, sizeof(Matrix3x4), 3, bonesPerRow}}};
    return formats[static_cast<std::size_t>(item)];
}

// Repeats texels rather than blending them, so that colour keys and nearest sampling stay sharp.
void resampleNearest(const TextureSource& source, std::size_t width, std::size_t height, std::uint8_t* to) {
    for (std::size_t y = 0; y < height; ++y) {
        const std::uint8_t* row = &source.rgba[4 * ((2 * y + 1) * source.height / (2 * height)) * source.width];
        for (std::size_t x = 0; x < width; ++x, to += 4) {
            std::memcpy(to, row + 4 * ((2 * x + 1) * source.width / (2 * width)), 4);
        }
    }
}

} // namespace

SamplingMode samplingMode(const Sampler& sampler, bool fast, bool mipmaps) {
    const detail::Filtering wanted = detail::filteringOf(sampler, fast);
    const int filter =
        (wanted.magnifyNearest ? 0 : 4) + (wanted.mipmaps && mipmaps ? 2 : 0) + (wanted.minifyNearest ? 0 : 1);
    return static_cast<SamplingMode>(9 * filter + 3 * (static_cast<int>(sampler.wrapV) % 3) +
                                     static_cast<int>(sampler.wrapU) % 3);
}

void applySampling(const Driver& gl, GLuint samplerObject, SamplingMode mode) {
    constexpr std::array<GLint, 3> wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    constexpr std::array<GLint, 4> filters{GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST};
    const auto set = [&](GLenum name, GLint value) {
        if (samplerObject != 0) {
            gl.glSamplerParameteri(samplerObject, name, value);
        } else {
            gl.glTexParameteri(GL_TEXTURE_2D, name, value);
        }
    };
    set(GL_TEXTURE_WRAP_S, wraps[mode % 3]);
    set(GL_TEXTURE_WRAP_T, wraps[mode / 3 % 3]);
    set(GL_TEXTURE_MIN_FILTER, filters[mode / 9 % 4]);
    set(GL_TEXTURE_MAG_FILTER, filters[mode / 36]);
}

Result<void> Texture::assign(const Driver& gl, const TextureSource& source, Allocator& allocator, bool keep) {
    const std::uint32_t limit = gl.capabilities.maxTextureSide;
    SINEW_TRY(detail::checkTexture(source, gl.capabilities));

    // Plain ES 2.0 neither repeats nor mipmaps a texture whose sides are not powers of two.
    const auto side = [&](std::uint32_t given) -> std::size_t {
        return gl.anyTextureSize ? given : std::min(std::bit_ceil(given), std::bit_floor(limit));
    };
    const std::size_t across = side(source.width);
    const std::size_t down = side(source.height);
    const bool resized = across != source.width || down != source.height;
    if (keep || resized) {
        SINEW_TRY(grow(copy, allocator, 4 * across * down, "a copy of a texture"));
        if (resized) {
            resampleNearest(source, across, down, copy.data());
        } else {
            std::memcpy(copy.data(), source.rgba.data(), 4 * across * down);
        }
    }
    width = static_cast<GLsizei>(across);
    height = static_cast<GLsizei>(down);
    mipmaps = source.mipmaps;
    return {};
}

void Texture::upload(const Driver& gl, std::span<const std::uint8_t> rgba) {
    gl.glGenTextures(1, &name);
    gl.glBindTexture(GL_TEXTURE_2D, name);
    gl.glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                    copy.empty() ? rgba.data() : copy.data());
    if (mipmaps) {
        gl.glGenerateMipmap(GL_TEXTURE_2D);
    }
    sampling.reset();
}

Result<void> DataTexture::checkCount(const Driver& gl, Item item, std::size_t count, const char* what) {
    // An instance gives its offset in the pools as a float, which is exact up to 2^24.
    const std::size_t limit = std::min<std::size_t>(formatOf(item).perRow * gl.capabilities.maxTextureSide,
                                                    item == Item::Vector ? 1U << 30 : 1U << 24);
    if (count > limit) {
        return detail::makeError(ErrorCode::LimitExceeded, "there are ", count, " ", what,
                                 ", but this driver's textures hold at most ", limit);
    }
    return {};
}

void DataTexture::upload(const Driver& gl, Item item, const void* items, std::size_t count) {
    if (count == 0) {
        return;
    }
    if (name == 0) {
        gl.glGenTextures(1, &name);
    }
    gl.glBindTexture(GL_TEXTURE_2D, name);
    const ItemFormat& format = formatOf(item);
    const auto texels = [&](std::size_t itemCount) { return static_cast<GLsizei>(itemCount * format.texels); };
    if (count > capacity) {
        const std::size_t across = std::min(std::bit_ceil(count), format.perRow);
        const std::size_t down = (count + across - 1) / across;
        gl.glTexImage2D(GL_TEXTURE_2D, 0, format.stored, texels(across), static_cast<GLsizei>(down), 0, format.given,
                        GL_FLOAT, nullptr);
        applySampling(gl, 0, samplingMode({}, true, false));
        capacity = across * down;
    }
    const auto wholeRows = static_cast<GLsizei>(count / format.perRow);
    const std::size_t rest = count % format.perRow;
    if (wholeRows > 0) {
        gl.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texels(format.perRow), wholeRows, format.given, GL_FLOAT, items);
    }
    if (rest > 0) {
        gl.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, wholeRows, texels(rest), 1, format.given, GL_FLOAT,
                           static_cast<const std::byte*>(items) + (count - rest) * format.bytes);
    }
}

} // namespace sinew::gles
