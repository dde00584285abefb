#pragma once

#include <sinew/core/core_material.hpp>
#include <sinew/core/image.hpp>
#include <sinew/core/material_data.hpp>
#include <sinew/render_adapters/render_adapter.hpp>

#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace sinew {

namespace detail {
class RenderResources;
} // namespace detail

/// A texture, or an animation of several. 0 is none, and no id is used twice.
enum class TextureId : std::uint32_t {};

/// Decodes an image, as io's loadImage() does. One that is asked for by name has that as its `name` and its `path`.
using TextureLoader = std::function<Result<Image>(const CoreImage& image)>;

/// A Renderer's loader unless it is given another: io's loadImage(), which decodes the image's bytes or else the file
/// on disk at its path. If sinew was built without io, it fails with ErrorCode::Unsupported. A Renderer that has no
/// loader of its own opens a model's path only if that is absolute, as those of a model from the disk are.
[[nodiscard]] SINEW_API Result<Image> loadTextureByDefault(const CoreImage& image);

struct TextureOptions {
    bool mipmaps = true;
};

struct TextureFrame {
    TextureId texture{};
    float seconds = 0.0F; ///< How long it shows; above 0.
};

/// A Renderer's textures, by name. A model's image file goes by its path, and an embedded one by its bytes, so models
/// that share one share the texture, which is freed with the last of them. What you load() or add() stays until you
/// remove() it. An image too large for the adapter is halved until it fits.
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
    [[nodiscard]] double time() const noexcept { return time_; }

private:
    friend class detail::RenderResources;

    /// A model that uses a texture. It only tells whether that lives, and cannot keep it alive.
    using User = std::weak_ptr<const void>;

    struct Entry {
        std::string name;   // empty for an embedded image
        ImageData embedded; // a copy, since another thread may destroy the model at any time
        Image pixels;       // unless the loader gives them
        TextureOptions options;
        std::vector<TextureFrame> frames;
        bool loop = true;
        std::vector<User> users;
        bool pinned = false;          // by the program, so that it outlives its users
        mutable bool exposed = false; // the program may have its id
        bool loaded = false;
        AdapterTexture handle{};
        std::optional<Error> failure; // the loader's; the adapter is asked again
    };

    TextureCache(RenderAdapter& adapter, TextureLoader loader);

    TextureId entryFor(std::string_view name, const TextureOptions& options);
    TextureId entryFor(const CoreImage& image, const User& user);
    void addUser(TextureId id, const User& user);
    void expose(TextureId id) const noexcept;
    TextureId store(Entry entry);
    void forgetName(std::string_view name);
    void retire(Entry& entry);
    Result<AdapterTexture> resolve(TextureId id);
    [[nodiscard]] bool isOffDisk(const Entry& entry) const;
    Result<Image> decode(const Entry& entry) const;
    Result<void> upload(Entry& entry);
    // These destroy at once, so no draw may be queued.
    void destroy(Entry& entry);
    void destroyUnused();
    void destroyRetired();
    void destroyAll();
    void forgetHandles() noexcept;

    RenderAdapter* adapter_;
    bool hasOwnLoader_;
    TextureLoader loader_;
    std::map<TextureId, Entry> entries_;
    std::map<std::string, TextureId, std::less<>> names_;
    std::map<std::string, std::string, std::less<>> fullNames_; // by the name that a saved scene has for a path
    std::vector<AdapterTexture> retired_;                       // queued draws may use them
    std::uint32_t lastId_ = 0;
    std::uint64_t revision_ = 0; // changes when models must look their textures up again
    double time_ = 0.0;
};

} // namespace sinew
