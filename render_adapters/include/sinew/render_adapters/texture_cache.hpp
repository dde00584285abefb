#pragma once

#include <sinew/core/core_material.hpp>
#include <sinew/core/image.hpp>
#include <sinew/core/material_data.hpp>
#include <sinew/render_adapters/render_adapter.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace sinew {

namespace detail {
class TextureStore;
} // namespace detail

/// A texture, or an animation of several, in one Renderer's cache; TextureId{} is none. It goes stale when the texture
/// is removed, and any other Renderer refuses it.
enum class TextureId : std::uint64_t {};

/// Decodes an image, as io's loadImage() does. One that is asked for by name has that as its `name` and its `path`.
using TextureLoader = std::function<Result<Image>(const CoreImage& image)>;

/// A Renderer's loader unless it is given another: io's loadImage(), which decodes the image's bytes or else the file
/// on disk at its path. If sinew was built without io, it fails with ErrorCode::Unsupported. A Renderer that has no
/// loader of its own opens a model's path only if that is absolute, as those of a model from the disk are.
[[nodiscard]] SINEW_API Result<Image> loadTextureByDefault(const CoreImage& image);

struct TextureOptions {
    bool mipmaps = true; ///< They take a third more memory, and keep a distant texture from shimmering.
};

/// One frame of a texture animation.
struct TextureFrame {
    TextureId texture{};  ///< Of the same cache, and not itself an animation.
    float seconds = 0.0F; ///< How long it shows; above 0.
};

/// A Renderer's textures, by name. A model's image file goes by its path, and an embedded one by its bytes, so models
/// that share one share the texture, which is freed with the last of them. What you load() or add() stays until you
/// remove() it. An image too large for the adapter is halved until it fits. The Renderer owns its cache; use both from
/// one thread.
class SINEW_API TextureCache {
public:
    TextureCache(const TextureCache&) = delete;
    TextureCache& operator=(const TextureCache&) = delete;

    /// Never loads. The id of a model's file stays good when the model is gone: a draw with it loads the file again.
    [[nodiscard]] std::optional<TextureId> find(std::string_view name) const noexcept;
    /// Finds the texture, or else asks the loader for it. A failure is remembered too, until remove().
    Result<TextureId> load(std::string_view name, const TextureOptions& options = {});

    /// Makes a texture from your own pixels, and keeps them for Renderer::rebuild(). One of that name is replaced, and
    /// keeps its id; draws that are queued show the old one.
    Result<TextureId> add(std::string_view name, Image image, const TextureOptions& options = {});
    /// Makes a texture that shows the frames in turn, or with `loop` false stays on the last. It starts at time 0.
    Result<TextureId> addAnimation(std::string_view name, std::span<const TextureFrame> frames, bool loop = true);
    /// A Material that still has the id then fails to draw; a model loads its image again. An unknown name is harmless.
    void remove(std::string_view name);

    /// The clock of all animations, for the draws that follow. A time that is not finite is ignored.
    void setTime(double seconds) noexcept;
    [[nodiscard]] double time() const noexcept;

    /// @cond INTERNAL
    explicit TextureCache(detail::TextureStore& store) noexcept : store_(&store) {}
    /// @endcond

private:
    detail::TextureStore* store_;
};

} // namespace sinew
