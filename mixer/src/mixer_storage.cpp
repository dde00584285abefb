#include <sinew/mixer/mixer.hpp>

#include "message.hpp"

// How a Mixer keeps its two lists: inline while they are short, and then in one block from its allocator.

namespace sinew {

Mixer::Mixer(std::shared_ptr<const CoreModel> core, Allocator& allocator) noexcept
    : core_(std::move(core)), allocator_(&allocator) {}

Mixer::Mixer(const Mixer& other) : Mixer(other.core_, *other.allocator_) {
    assign(other).value();
}

Mixer::Mixer(Mixer&& other) noexcept : allocator_(other.allocator_) {
    *this = std::move(other);
}

Mixer& Mixer::operator=(const Mixer& other) {
    if (this != &other) {
        assign(other).value();
    }
    return *this;
}

// The source keeps its core and is left playing nothing, so it stays usable.
Mixer& Mixer::operator=(Mixer&& other) noexcept {
    if (this != &other) {
        release();
        copyClock(other);
        allocator_ = other.allocator_;
        layers_ = other.layers_;
        clocks_ = other.clocks_;
        heap_ = std::exchange(other.heap_, nullptr);
        count_ = std::exchange(other.count_, 0);
        capacity_ = std::exchange(other.capacity_, inlineCapacity);
    }
    return *this;
}

Mixer::~Mixer() {
    release();
}

Result<void> Mixer::assign(const Mixer& other) {
    if (this != &other) {
        SINEW_TRY(reserve(other.count_));
        copyClock(other);
        count_ = other.count_;
        std::copy_n(other.layerData(), count_, layerData());
        std::copy_n(other.clockData(), count_, clockData());
    }
    return {};
}

void Mixer::copyClock(const Mixer& other) noexcept {
    core_ = other.core_;
    time_ = other.time_;
    duration_ = other.duration_;
    timeFactor_ = other.timeFactor_;
}

void Mixer::release() noexcept {
    if (heap_ != nullptr) {
        allocator_->deallocate(heap_, capacity_ * (sizeof(Clock) + sizeof(Layer)), alignof(Clock));
    }
}

Result<void> Mixer::reserve(std::size_t count) {
    if (count <= capacity_) {
        return {};
    }
    const std::size_t capacity = std::max(count, 2 * std::size_t{capacity_});
    const std::size_t bytes = capacity * (sizeof(Clock) + sizeof(Layer));
    const bool countable = capacity <= std::numeric_limits<std::uint32_t>::max();
    auto* clocks = static_cast<Clock*>(countable ? allocator_->allocate(bytes, alignof(Clock)) : nullptr);
    if (clocks == nullptr) {
        return detail::outOfMemory(bytes, "playing clips");
    }
    std::uninitialized_copy_n(clockData(), count_, clocks);
    std::uninitialized_copy_n(layerData(), count_, reinterpret_cast<Layer*>(clocks + capacity));
    release();
    heap_ = clocks;
    capacity_ = static_cast<std::uint32_t>(capacity);
    return {};
}

Result<void> Mixer::insert(std::size_t index, const Layer& layer, const Clock& clock) {
    SINEW_TRY(reserve(std::size_t{count_} + 1));
    std::copy_backward(layerData() + index, layerData() + count_, layerData() + count_ + 1);
    std::copy_backward(clockData() + index, clockData() + count_, clockData() + count_ + 1);
    layerData()[index] = layer;
    clockData()[index] = clock;
    ++count_;
    return {};
}

void Mixer::erase(std::size_t index) noexcept {
    std::copy(layerData() + index + 1, layerData() + count_, layerData() + index);
    std::copy(clockData() + index + 1, clockData() + count_, clockData() + index);
    --count_;
}

} // namespace sinew
