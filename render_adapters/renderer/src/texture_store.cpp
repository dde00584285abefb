#include "texture_store.hpp"

#include <core/base/message.hpp>
#include <core/base/out_of_memory.hpp>
#include <core/data/shipped_name.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <filesystem>

namespace sinew::detail {
namespace {

Result<void> checkImage(const Image& image, std::string_view name) {
    if (image.width == 0 || image.height == 0 || image.rgba.size() % 4 != 0 ||
        image.rgba.size() / 4 != std::uint64_t{image.width} * image.height) {
        return badArgument("texture \"", name, "\" is ", image.width, " x ", image.height, ", but has ",
                           image.rgba.size(), " bytes");
    }
    return {};
}

Image halvedImage(const Image& image) {
    Image half{std::max(image.width / 2, 1U), std::max(image.height / 2, 1U)};
    half.rgba.resize(std::size_t{4} * half.width * half.height);
    for (std::size_t at = 0; at < half.rgba.size(); ++at) {
        unsigned sum = 2;
        for (std::size_t corner = 0; corner < 4; ++corner) {
            const std::size_t x = std::min<std::size_t>(at / 4 % half.width * 2 + corner % 2, image.width - 1);
            const std::size_t y = std::min<std::size_t>(at / 4 / half.width * 2 + corner / 2, image.height - 1);
            sum += image.rgba[4 * (y * image.width + x) + at % 4];
        }
        half.rgba[at] = static_cast<std::uint8_t>(sum / 4);
    }
    return half;
}

TextureId frameShownAt(std::span<const TextureFrame> frames, double time, bool loop) {
    double length = 0.0;
    for (const TextureFrame& frame : frames) {
        length += frame.seconds;
    }
    // A frame's length is a float, so a time that is meant as its end can fall just short.
    time += std::min(1e-7 * (length + std::abs(time)), 1e-3);
    if (loop) {
        time = std::fmod(time, length);
        time += time < 0.0 ? length : 0.0;
    }
    for (const TextureFrame& frame : frames) {
        if ((time -= frame.seconds) < 0.0) {
            return frame.texture;
        }
    }
    return frames.back().texture;
}

Error unknownTexture() {
    return badArgument("there is no texture of that id in this Renderer's cache: it was removed, or is another's");
}

Result<void> checkTextureName(std::string_view name) {
    return name.empty() ? badArgument("a texture needs a name") : Result<void>{};
}

} // namespace

TextureStore::TextureStore(RenderAdapter& adapter, TextureLoader loader)
    : adapter_(&adapter), hasOwnLoader_(static_cast<bool>(loader)),
      loader_(loader ? std::move(loader) : loadTextureByDefault) {}

std::optional<TextureId> TextureStore::find(std::string_view name) noexcept {
    auto found = names_.find(name);
    if (const auto full = found == names_.end() ? fullNames_.find(name) : fullNames_.end(); full != fullNames_.end()) {
        found = names_.find(full->second);
    }
    if (found == names_.end() || !entryOf(found->second)->loaded) {
        return std::nullopt;
    }
    entryOf(found->second)->exposed = true;
    return found->second;
}

Result<TextureId> TextureStore::load(std::string_view name, const TextureOptions& options) {
    return catchOutOfMemory(name, [&]() -> Result<TextureId> {
        SINEW_TRY(checkTextureName(name));
        Result<TextureId> id = findOrAdd(name, options);
        SINEW_TRY(id);
        Entry& entry = *entryOf(*id);
        if (isRelativeModelPath(entry) && entry.failure) {
            entry.failure.reset(); // it was refused to a model, but the program may name any file
            ++revision_;
        }
        entry.pinned = true;
        SINEW_TRY(upload(entry));
        return id;
    });
}

TextureStore::Entry* TextureStore::entryOf(TextureId id) noexcept {
    std::unique_ptr<Entry>* found = entries_.find(id);
    return found != nullptr ? found->get() : nullptr;
}

Result<TextureId> TextureStore::findOrAdd(std::string_view name, const TextureOptions& options) {
    const auto found = names_.find(name);
    return found != names_.end() ? found->second : store({.name = std::string{name}, .options = options});
}

std::optional<TextureId> TextureStore::findEmbedded(std::span<const std::byte> bytes) const {
    for (std::uint32_t index = 0; index < entries_.extent(); ++index) {
        if (entries_.isLive(index) && entries_[index]->name.empty() &&
            std::ranges::equal(entries_[index]->embedded.bytes, bytes)) {
            return entries_.idOf(index);
        }
    }
    return std::nullopt;
}

Result<TextureId> TextureStore::acquire(const CoreImage& image, const User& user) {
    Result<TextureId> id = TextureId{};
    if (image.bytes.empty() && !image.path.empty()) {
        id = findOrAdd(image.path, TextureOptions{});
    } else if (const std::optional<TextureId> known = findEmbedded(image.bytes)) {
        id = *known;
    } else {
        id = store({.embedded = {std::string{image.name},
                                 std::string{image.path},
                                 std::string{image.mimeType},
                                 {image.bytes.begin(), image.bytes.end()},
                                 std::string{image.extras}}});
    }
    SINEW_TRY(id);
    addUser(*entryOf(*id), user);
    return id;
}

void TextureStore::addUser(Entry& entry, const User& user) {
    if (std::ranges::none_of(entry.users, [&](const User& one) { return one.lock() == user.lock(); })) {
        entry.users.push_back(user);
    }
}

Result<TextureId> TextureStore::add(std::string_view name, Image image, const TextureOptions& options) {
    Entry entry{.pixels = std::move(image), .options = options, .pinned = true};
    AdapterTexture handle{};
    Result<TextureId> id = catchOutOfMemory(name, [&]() -> Result<TextureId> {
        SINEW_TRY(checkTextureName(name));
        SINEW_TRY(checkImage(entry.pixels, name));
        entry.name = name;
        SINEW_TRY(upload(entry));
        handle = entry.handle;
        return store(std::move(entry));
    });
    if (!id && handle != AdapterTexture{}) {
        adapter_->destroyTexture(handle);
    }
    return id;
}

Result<TextureId> TextureStore::addAnimation(std::string_view name, std::span<const TextureFrame> frames, bool loop) {
    return catchOutOfMemory(name, [&]() -> Result<TextureId> {
        if (name.empty() || frames.empty()) {
            return badArgument("a texture animation needs a name and at least one frame");
        }
        for (const TextureFrame& frame : frames) {
            const Entry* found = entryOf(frame.texture);
            if (found == nullptr) {
                return unknownTexture();
            }
            if (!found->frames.empty() || found->name == name) {
                return badArgument("texture animation \"", name, "\" has a frame that is an animation, or itself");
            }
            if (!(frame.seconds > 0.0F) || !std::isfinite(frame.seconds)) {
                return badArgument("texture animation \"", name, "\" has a frame of ", frame.seconds, " seconds");
            }
        }
        Entry entry{.name = std::string{name}, .loop = loop, .pinned = true, .loaded = true};
        entry.frames.assign(frames.begin(), frames.end());
        return store(std::move(entry));
    });
}

void TextureStore::remove(std::string_view name) {
    if (const auto found = names_.find(name); found != names_.end()) {
        const TextureId id = found->second;
        retire(*entryOf(id));
        forgetName(name);
        entries_.erase(id);
        ++revision_;
    }
}

void TextureStore::setTime(double seconds) noexcept {
    time_ = std::isfinite(seconds) ? seconds : time_;
}

void TextureStore::forgetName(std::string_view name) {
    std::erase_if(fullNames_, [&](const auto& names) { return names.second == name; });
    if (const auto found = names_.find(name); found != names_.end()) {
        names_.erase(found);
    }
}

Result<TextureId> TextureStore::store(Entry entry) {
    if (const auto known = names_.find(entry.name); known != names_.end()) {
        Entry& old = *entryOf(known->second);
        retire(old);
        revision_ += old.failure ? 1 : 0;
        old = std::move(entry);
        return known->second;
    }
    // All that can run out of memory comes before the first change.
    SINEW_TRY(entries_.reserve(defaultAllocator(), 1));
    auto added = std::make_unique<Entry>(std::move(entry));
    decltype(names_) newName;
    if (const std::string& name = added->name; !name.empty()) {
        newName.emplace(name, TextureId{});
        if (std::string shipped = shippedTextureName(name); shipped != name) {
            fullNames_.emplace(std::move(shipped), name);
        }
    }
    const TextureId id = *entries_.insert(defaultAllocator(), std::move(added));
    if (!newName.empty()) {
        newName.begin()->second = id;
        names_.merge(newName);
    }
    return id;
}

void TextureStore::retire(Entry& entry) {
    if (entry.handle != AdapterTexture{}) {
        retired_.push_back(std::exchange(entry.handle, {}));
    }
}

Result<AdapterTexture> TextureStore::resolve(TextureId id) {
    if (id == TextureId{}) {
        return AdapterTexture{};
    }
    Entry* entry = entryOf(id);
    if (entry != nullptr && !entry->frames.empty()) {
        entry = entryOf(frameShownAt(entry->frames, time_, entry->loop));
    }
    if (entry == nullptr || !entry->frames.empty()) {
        return unknownTexture();
    }
    entry->pinned = entry->pinned || entry->users.empty(); // the program draws with it after its models are gone
    SINEW_TRY(upload(*entry));
    return entry->handle;
}

// A load from the disk makes its paths absolute. So a model's relative path is one in an archive, and whatever the
// working directory has under that name is another file.
bool TextureStore::isRelativeModelPath(const Entry& entry) const {
    return !hasOwnLoader_ && !entry.pinned && !entry.name.empty() &&
           !std::filesystem::path{std::u8string{entry.name.begin(), entry.name.end()}}.is_absolute();
}

Result<Image> TextureStore::decode(const Entry& entry) const {
    if (isRelativeModelPath(entry)) {
        return makeError(ErrorCode::NotFound, entry.name,
                         ": this path is relative, so its model was not loaded from the disk; set "
                         "RendererOptions::loadTexture to read from the model's FileSystem");
    }
    const ImageData& own = entry.embedded;
    const CoreImage source = entry.name.empty() ? CoreImage{own.name, own.path, own.mimeType, own.bytes, own.extras}
                                                : CoreImage{entry.name, entry.name};
    Result<Image> decoded = loader_(source);
    SINEW_TRY(decoded);
    SINEW_TRY(checkImage(*decoded, source.name));
    return decoded;
}

Result<void> TextureStore::upload(Entry& entry) {
    if (entry.failure) {
        return *entry.failure;
    }
    if (entry.handle != AdapterTexture{} || !entry.frames.empty()) {
        return {};
    }
    Image loaded;
    const Image* image = &entry.pixels;
    if (image->rgba.empty()) {
        Result<Image> decoded = decode(entry);
        if (!decoded) {
            if (decoded.error().code == ErrorCode::OutOfMemory) {
                return decoded.error(); // there may be room next time
            }
            entry.failure = decoded.error();
            entry.loaded = false;
            return decoded.error();
        }
        loaded = std::move(*decoded);
        image = &loaded;
    }
    const std::uint32_t longest = std::max(adapter_->capabilities().maxTextureSide, 1U);
    while (std::max(image->width, image->height) > longest) {
        loaded = halvedImage(*image);
        image = &loaded;
    }
    // Room to retire every texture, since remove() cannot report a failure.
    retired_.reserve(std::bit_ceil(retired_.size() + entries_.count() + 1));
    const auto handle = adapter_->createTexture({image->width, image->height, image->rgba, entry.options.mipmaps});
    SINEW_TRY(handle);
    entry.handle = *handle;
    entry.loaded = true;
    return {};
}

void TextureStore::destroy(Entry& entry) {
    if (entry.handle != AdapterTexture{}) {
        adapter_->destroyTexture(std::exchange(entry.handle, {}));
    }
    entry.loaded = false;
    entry.failure.reset();
}

void TextureStore::destroyUnused() {
    for (std::uint32_t index = 0; index < entries_.extent(); ++index) {
        if (!entries_.isLive(index)) {
            continue;
        }
        Entry& entry = *entries_[index];
        std::erase_if(entry.users, [](const User& user) { return user.expired(); });
        if (entry.pinned || !entry.users.empty()) {
            continue;
        }
        destroy(entry);
        // The name is enough to load a file again, should the program draw with its id.
        if (!entry.exposed || entry.name.empty()) {
            forgetName(entry.name);
            entries_.remove(index);
        }
    }
}

void TextureStore::destroyRetired() {
    for (const AdapterTexture handle : retired_) {
        adapter_->destroyTexture(handle);
    }
    retired_.clear();
}

void TextureStore::destroyAll() {
    entries_.forEach([&](const std::unique_ptr<Entry>& entry) { destroy(*entry); });
    destroyRetired();
}

void TextureStore::forgetHandles() noexcept {
    ++revision_;
    retired_.clear();
    entries_.forEach([](const std::unique_ptr<Entry>& entry) { entry->handle = {}; });
}

} // namespace sinew::detail
