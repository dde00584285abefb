#include <core/base/memory.hpp>
#include <sinew/mixer/playback_state.hpp>

namespace sinew::detail {
namespace {

constexpr std::size_t bytesPerLayer = sizeof(Layer) + sizeof(LayerState);
static_assert(alignof(Layer) == alignof(LayerState), "the states follow the layers in one block");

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
        lastNumber_ = other.lastNumber_;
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
    if (count > maxSize) {
        return Error{ErrorCode::LimitExceeded, "a mixer plays at most 32,767 clips at once"};
    }
    const std::size_t capacity = std::min<std::size_t>(std::bit_ceil(count), maxSize);
    auto* newLayers = static_cast<Layer*>(allocator.allocate(capacity * bytesPerLayer, alignof(Layer)));
    if (newLayers == nullptr) {
        return outOfMemory(capacity * bytesPerLayer, "playing clips");
    }
    auto* newStates = reinterpret_cast<LayerState*>(newLayers + capacity);
    std::uninitialized_copy_n(layers().data(), size(), newLayers);
    std::uninitialized_copy_n(states().data(), size(), newStates);
    release();
    std::construct_at(&heap_, Heap{newLayers, newStates, &allocator, static_cast<std::uint32_t>(capacity)});
    onHeap_ = 1;
    return {};
}

void LayerList::assign(const LayerList& other) noexcept {
    size_ = other.size_;
    lastNumber_ = other.lastNumber_;
    recorded_ = other.recorded_;
    std::copy_n(other.layers().data(), size(), layers().data());
    std::copy_n(other.states().data(), size(), states().data());
}

void LayerList::insert(std::size_t index, const Layer& layer, const LayerState& state) noexcept {
    resize(size() + 1);
    const auto insertInto = [&](auto items, const auto& item) {
        std::copy_backward(items.data() + index, items.data() + items.size() - 1, items.data() + items.size());
        items[index] = item;
    };
    insertInto(layers(), layer);
    insertInto(states(), state);
}

void LayerList::erase(std::size_t index) noexcept {
    const auto eraseFrom = [&](auto items) {
        std::copy(items.data() + index + 1, items.data() + items.size(), items.data() + index);
    };
    eraseFrom(layers());
    eraseFrom(states());
    resize(size() - 1);
}

} // namespace sinew::detail
