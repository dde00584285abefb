#include "texture_store.hpp"

namespace sinew {

std::optional<TextureId> TextureCache::find(std::string_view name) const noexcept {
    return store_->find(name);
}

Result<TextureId> TextureCache::load(std::string_view name, const TextureOptions& options) {
    return store_->load(name, options);
}

Result<TextureId> TextureCache::add(std::string_view name, Image image, const TextureOptions& options) {
    return store_->add(name, std::move(image), options);
}

Result<TextureId> TextureCache::addAnimation(std::string_view name, std::span<const TextureFrame> frames, bool loop) {
    return store_->addAnimation(name, frames, loop);
}

void TextureCache::remove(std::string_view name) {
    store_->remove(name);
}

void TextureCache::setTime(double seconds) noexcept {
    store_->setTime(seconds);
}

double TextureCache::time() const noexcept {
    return store_->time();
}

} // namespace sinew
