#pragma once

#include <core/base/slot_pool.hpp>
#include <sinew/render_adapters/texture_cache.hpp>

#include <map>

namespace sinew::detail {

/// The textures behind a TextureCache, with the calls that only the Renderer makes.
class TextureStore {
public:
    /// Tells whether a model that uses a texture still lives, and cannot keep it alive.
    using User = std::weak_ptr<const void>;

    struct Entry {
        std::string name;   // empty for an embedded image
        ImageData embedded; // a copy, since another thread may destroy the model at any time
        Image pixels;       // unless the loader gives them
        TextureOptions options;
        std::vector<TextureFrame> frames;
        bool loop = true;
        std::vector<User> users;
        bool pinned = false;  // by the program, so that it outlives its users
        bool exposed = false; // the program may have its id
        bool loaded = false;
        AdapterTexture handle{};
        std::optional<Error> failure; // the loader's; the adapter is asked again
    };

    TextureStore(RenderAdapter& adapter, TextureLoader loader);

    // TextureCache forwards to these.
    [[nodiscard]] std::optional<TextureId> find(std::string_view name) noexcept;
    Result<TextureId> load(std::string_view name, const TextureOptions& options);
    Result<TextureId> add(std::string_view name, Image image, const TextureOptions& options);
    Result<TextureId> addAnimation(std::string_view name, std::span<const TextureFrame> frames, bool loop);
    void remove(std::string_view name);
    void setTime(double seconds) noexcept;
    [[nodiscard]] double time() const noexcept { return time_; }

    /// Null for an id that is stale or another store's.
    [[nodiscard]] Entry* entryOf(TextureId id) noexcept;
    /// Finds or adds the entry of a model's image, without loading it.
    Result<TextureId> acquire(const CoreImage& image, const User& user);
    static void addUser(Entry& entry, const User& user);
    /// Loads the image and makes the adapter's texture, unless that has been done.
    Result<void> upload(Entry& entry);
    /// The adapter's texture, or that of an animation's present frame.
    Result<AdapterTexture> resolve(TextureId id);
    /// Changes when models must look their textures up again.
    [[nodiscard]] std::uint64_t revision() const noexcept { return revision_; }

    // These destroy at once, so no draw may be queued.
    void destroyUnused();
    void destroyRetired();
    void destroyAll();
    void forgetHandles() noexcept;

private:
    Result<TextureId> findOrAdd(std::string_view name, const TextureOptions& options);
    [[nodiscard]] std::optional<TextureId> findEmbedded(std::span<const std::byte> bytes) const;
    Result<TextureId> store(Entry entry);
    void forgetName(std::string_view name);
    void retire(Entry& entry);
    void destroy(Entry& entry);
    [[nodiscard]] bool isRelativeModelPath(const Entry& entry) const;
    Result<Image> decode(const Entry& entry) const;

    RenderAdapter* adapter_;
    bool hasOwnLoader_;
    TextureLoader loader_;
    SlotPool<std::unique_ptr<Entry>, TextureId> entries_; // an entry must not move if a loader adds another
    std::map<std::string, TextureId, std::less<>> names_;
    std::map<std::string, std::string, std::less<>> fullNames_; // by the name that a saved scene has for a path
    std::vector<AdapterTexture> retired_;                       // queued draws may use them
    std::uint64_t revision_ = 0;
    double time_ = 0.0;
};

} // namespace sinew::detail
