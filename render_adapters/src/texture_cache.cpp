#include <sinew/render_adapters/texture_cache.hpp>

#include "message.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {

using namespace detail;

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

Error unknownTexture(TextureId id) {
    return badArgument("there is no texture ", static_cast<std::uint32_t>(id), " in this Renderer's cache");
}

} // namespace

std::optional<TextureId> TextureCache::find(std::string_view name) const noexcept {
    const auto found = names_.find(name);
    const bool usable = found != names_.end() && !entries_.at(found->second).failure;
    return usable ? std::optional{found->second} : std::nullopt;
}

Result<TextureId> TextureCache::load(std::string_view name, const TextureOptions& options) {
    if (name.empty()) {
        return badArgument("a texture needs a name");
    }
    const TextureId id = entryFor(name, options);
    SINEW_TRY(upload(entries_.at(id)));
    return id;
}

TextureId TextureCache::entryFor(std::string_view name, const TextureOptions& options) {
    const auto found = names_.find(name);
    return found != names_.end() ? found->second : store({.name = std::string{name}, .options = options});
}

TextureId TextureCache::entryFor(const CoreImage& image, const std::weak_ptr<const void>& owner) {
    if (image.bytes.empty() && !image.path.empty()) {
        return entryFor(image.path, {});
    }
    for (auto& [id, entry] : entries_) {
        std::erase_if(entry.copies, [](const Embedded& copy) { return copy.owner.expired(); });
        const auto isOwn = [&](const Embedded& copy) {
            return copy.image.bytes.data() == image.bytes.data() && copy.owner.lock() == owner.lock();
        };
        if (std::ranges::any_of(entry.copies, isOwn)) {
            return id;
        }
        if (!entry.copies.empty() && std::ranges::equal(entry.copies[0].image.bytes, image.bytes)) {
            entry.copies.push_back({image, owner});
            return id;
        }
    }
    return store({.copies = {{image, owner}}});
}

Result<TextureId> TextureCache::add(std::string_view name, Image image, const TextureOptions& options) {
    if (name.empty()) {
        return badArgument("a texture needs a name");
    }
    SINEW_TRY(checkImage(image, name));
    Entry entry{.name = std::string{name}, .pixels = std::move(image), .options = options};
    SINEW_TRY(upload(entry));
    return store(std::move(entry));
}

Result<TextureId> TextureCache::addAnimation(std::string_view name, std::span<const TextureFrame> frames, bool loop) {
    if (name.empty() || frames.empty()) {
        return badArgument("a texture animation needs a name and at least one frame");
    }
    for (const TextureFrame& frame : frames) {
        const auto found = entries_.find(frame.texture);
        if (found == entries_.end()) {
            return unknownTexture(frame.texture);
        }
        if (!found->second.frames.empty() || found->second.name == name) {
            return badArgument("texture animation \"", name, "\" has a frame that is an animation, or itself");
        }
        if (!(frame.seconds > 0.0F) || !std::isfinite(frame.seconds)) {
            return badArgument("texture animation \"", name, "\" has a frame of ", frame.seconds, " seconds");
        }
    }
    return store({.name = std::string{name}, .frames = {frames.begin(), frames.end()}, .loop = loop});
}

void TextureCache::remove(std::string_view name) {
    if (const auto found = names_.find(name); found != names_.end()) {
        erase(found->second);
        ++revision_;
    }
}

void TextureCache::setTime(double seconds) noexcept {
    time_ = std::isfinite(seconds) ? seconds : time_;
}

TextureId TextureCache::store(Entry entry) {
    const auto known = names_.find(entry.name);
    const TextureId id = known == names_.end() ? TextureId{++lastId_} : known->second;
    revision_ += known != names_.end() && entries_.at(id).failure ? 1 : 0;
    erase(id);
    if (!entry.name.empty()) {
        names_.emplace(entry.name, id);
    }
    entries_.emplace(id, std::move(entry));
    return id;
}

void TextureCache::erase(TextureId id) {
    if (const auto found = entries_.find(id); found != entries_.end()) {
        if (found->second.handle != AdapterTexture{}) {
            retired_.push_back(found->second.handle);
        }
        names_.erase(found->second.name);
        entries_.erase(found);
    }
}

void TextureCache::eraseOrphans() {
    for (auto next = entries_.begin(); next != entries_.end();) {
        auto& [id, entry] = *next++;
        std::erase_if(entry.copies, [](const Embedded& copy) { return copy.owner.expired(); });
        if (entry.name.empty() && entry.copies.empty()) {
            erase(id);
        }
    }
}

Result<AdapterTexture> TextureCache::resolve(TextureId id) {
    if (id == TextureId{}) {
        return AdapterTexture{};
    }
    auto found = entries_.find(id);
    if (found != entries_.end() && !found->second.frames.empty()) {
        id = frameShownAt(found->second.frames, time_, found->second.loop);
        found = entries_.find(id);
    }
    if (found == entries_.end() || !found->second.frames.empty()) {
        return unknownTexture(id);
    }
    SINEW_TRY(upload(found->second));
    return found->second.handle;
}

Result<Image> TextureCache::decode(const Entry& entry) const {
    const auto copy = std::ranges::find_if(entry.copies, [](const Embedded& held) { return !held.owner.expired(); });
    if (entry.name.empty() && copy == entry.copies.end()) {
        return makeError(ErrorCode::NotFound, "the model that held a texture is gone");
    }
    const CoreImage source = entry.name.empty() ? copy->image : CoreImage{entry.name, entry.name};
    if (!loader_) {
        return makeError(ErrorCode::NotFound, "texture \"", source.name,
                         "\" is not in the cache, and RendererOptions::loadTexture is not set");
    }
    Result<Image> decoded = loader_(source);
    SINEW_TRY(decoded);
    SINEW_TRY(checkImage(*decoded, source.name));
    return decoded;
}

Result<void> TextureCache::upload(Entry& entry) {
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
            return entry.failure.emplace(decoded.error());
        }
        loaded = std::move(*decoded);
        image = &loaded;
    }
    const std::uint32_t longest = std::max(adapter_->capabilities().maxTextureSide, 1U);
    while (std::max(image->width, image->height) > longest) {
        loaded = halvedImage(*image);
        image = &loaded;
    }
    const auto handle = adapter_->createTexture({image->width, image->height, image->rgba, entry.options.mipmaps});
    SINEW_TRY(handle);
    entry.handle = *handle;
    return {};
}

void TextureCache::destroyRetired() {
    for (const AdapterTexture handle : retired_) {
        adapter_->destroyTexture(handle);
    }
    retired_.clear();
}

void TextureCache::destroyAll() {
    while (!entries_.empty()) {
        erase(entries_.begin()->first);
    }
    destroyRetired();
}

void TextureCache::forgetHandles() noexcept {
    ++revision_;
    retired_.clear();
    for (auto& [id, entry] : entries_) {
        entry.handle = {};
    }
}

} // namespace sinew
