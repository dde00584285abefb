#pragma once

#include <core/base/memory.hpp>
#include <core/base/message.hpp>
#include <sinew/core/allocator.hpp>

namespace sinew::detail {

/// Makes room for `count` items, with some to spare. It drops the contents when it has to grow.
template <typename T>
Result<void> makeRoom(Buffer<T>& buffer, Allocator& allocator, std::size_t count, const char* purpose) {
    if (count > buffer.size() && !buffer.reset(allocator, std::max(count, buffer.size() + buffer.size() / 2))) {
        return outOfMemory(count * sizeof(T), purpose);
    }
    return {};
}

/// Items under handles that count from 1, and are used again once they are free.
template <typename T, typename Handle>
class Table {
public:
    /// Other items may move.
    Result<Handle> add(Allocator& allocator, T item) {
        if (firstFree_ == slots_.size()) {
            const std::size_t count = std::max<std::size_t>(16, 2 * slots_.size());
            Buffer<Slot> grown;
            SINEW_TRY(makeRoom(grown, allocator, count, "the adapter's tables"));
            std::move(slots_.begin(), slots_.end(), grown.begin());
            for (std::size_t index = slots_.size(); index < count; ++index) {
                grown[index].nextFree = index + 1;
            }
            slots_ = std::move(grown);
        }
        const std::size_t index = std::exchange(firstFree_, slots_[firstFree_].nextFree);
        slots_[index].item = std::move(item);
        return static_cast<Handle>(index + 1);
    }

    /// Null unless the handle is alive.
    [[nodiscard]] T* find(Handle handle) {
        const std::size_t index = static_cast<std::size_t>(handle) - 1;
        return index < slots_.size() && slots_[index].item ? &*slots_[index].item : nullptr;
    }

    /// Does nothing unless the handle is alive.
    void remove(Handle handle) {
        if (find(handle) == nullptr) {
            return;
        }
        const std::size_t index = static_cast<std::size_t>(handle) - 1;
        slots_[index].item.reset();
        slots_[index].nextFree = std::exchange(firstFree_, index);
    }

    template <typename Visit>
    void forEach(const Visit& visit) {
        for (Slot& slot : slots_) {
            if (slot.item) {
                visit(*slot.item);
            }
        }
    }

private:
    struct Slot {
        std::optional<T> item;
        std::size_t nextFree = 0;
    };

    Buffer<Slot> slots_;
    std::size_t firstFree_ = 0;
};

} // namespace sinew::detail
