#include <core/base/memory.hpp>
#include <sinew/mixer/playback_state.hpp>

namespace sinew::detail {
namespace {

constexpr std::size_t bytesPerLayer = sizeof(Layer) + sizeof(LayerClock);
static_assert(alignof(Layer) == alignof(LayerClock), "the clocks follow the layers in one block");

} // namespace

LayerList& LayerList::operator=(LayerList&& other) noexcept {
    if (this != &other) {
        release();
        if (other.onHeap_) {
            std::construct_at(&heap_, other.heap_);
            std::construct_at(&other.local_);
        } else {
            std::construct_at(&local_, other.local_);
        }
        size_ = other.size_;
        onHeap_ = other.onHeap_;
        recorded_ = other.recorded_;
        other.size_ = other.onHeap_ = other.recorded_ = 0;
    }
    return *this;
}

void LayerList::release() noexcept {
    if (onHeap_) {
        Allocator* allocator = heap_.allocator;
        allocator->deallocate(heap_.layers, heap_.capacity * bytesPerLayer, alignof(Layer));
    }
}

Result<void> LayerList::reserve(Allocator& allocator, std::size_t count) {
    if (count <= (onHeap_ ? heap_.capacity : localCapacity)) {
        return {};
    }
    const std::size_t capacity = std::bit_ceil(count);
    const bool fits = count <= maxSize && capacity <= std::numeric_limits<std::size_t>::max() / bytesPerLayer;
    auto* newLayers =
        static_cast<Layer*>(fits ? allocator.allocate(capacity * bytesPerLayer, alignof(Layer)) : nullptr);
    if (newLayers == nullptr) {
        return outOfMemory(capacity * bytesPerLayer, "playing clips");
    }
    auto* newClocks = reinterpret_cast<LayerClock*>(newLayers + capacity);
    std::uninitialized_copy_n(layers().data(), size(), newLayers);
    std::uninitialized_copy_n(clocks().data(), size(), newClocks);
    release();
    std::construct_at(&heap_, Heap{newLayers, newClocks, &allocator, static_cast<std::uint32_t>(capacity)});
    onHeap_ = 1;
    return {};
}

void LayerList::assign(const LayerList& other) noexcept {
    size_ = other.size_;
    recorded_ = other.recorded_;
    std::copy_n(other.layers().data(), size(), layers().data());
    std::copy_n(other.clocks().data(), size(), clocks().data());
}

void LayerList::insert(std::size_t index, const Layer& layer, const LayerClock& clock) noexcept {
    resize(size() + 1);
    const auto insertInto = [&](auto items, const auto& item) {
        std::copy_backward(items.data() + index, items.data() + items.size() - 1, items.data() + items.size());
        items[index] = item;
    };
    insertInto(layers(), layer);
    insertInto(clocks(), clock);
}

void LayerList::erase(std::size_t index) noexcept {
    const auto eraseFrom = [&](auto items) {
        std::copy(items.data() + index + 1, items.data() + items.size(), items.data() + index);
    };
    eraseFrom(layers());
    eraseFrom(clocks());
    resize(size() - 1);
}

} // namespace sinew::detail
