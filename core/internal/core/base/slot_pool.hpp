#pragma once

#include <core/base/memory.hpp>

#include <atomic>

namespace sinew::detail {

/// A number that is not 0, and that no other call gives until 2^32 more have been made.
//
// This counter is sinew's one piece of global state. Nothing that a pool owns can tell its ids from another's: a
// second pool may be built by the very same calls, at the address of one that has been destroyed. The values of ids
// thus depend on the rest of the process, so whatever must be repeatable goes by index.
inline std::uint32_t nextStamp() noexcept {
    static std::atomic<std::uint32_t> last{0};
    std::uint32_t stamp = 0;
    while (stamp == 0) {
        stamp = last.fetch_add(1, std::memory_order_relaxed) + 1;
    }
    return stamp;
}

/// Items at stable indices, named by 64-bit ids. An id is an index and the stamp that its item got when it was added,
/// so a pool refuses Id{}, the id of a removed item, and an id from any other pool. Indices depend only on the calls
/// made to this pool. Those passed in must be below extent().
template <typename Item, typename Id>
class SlotPool {
    static_assert(sizeof(Id) == sizeof(std::uint64_t));

public:
    SlotPool() noexcept = default;
    SlotPool(SlotPool&& other) noexcept { *this = std::move(other); }
    SlotPool& operator=(SlotPool&& other) noexcept {
        slots_ = std::move(other.slots_);
        extent_ = std::exchange(other.extent_, 0);
        firstFree_ = std::exchange(other.firstFree_, noSlot);
        count_ = std::exchange(other.count_, 0);
        return *this;
    }

    /// Gives the item's index. Other items may move in memory.
    Result<std::uint32_t> add(Allocator& allocator, Item item) {
        if (count_ == slots_.size()) {
            SINEW_TRY(reserve(allocator, std::max<std::size_t>(count_, 8)));
        }
        const std::uint32_t index =
            firstFree_ != noSlot ? std::exchange(firstFree_, slots_[firstFree_].nextFree) : extent_++;
        slots_[index].item = std::move(item);
        slots_[index].stamp = nextStamp();
        ++count_;
        return index;
    }

    /// Adds the item, and gives its id.
    Result<Id> insert(Allocator& allocator, Item item) {
        const Result<std::uint32_t> index = add(allocator, std::move(item));
        SINEW_TRY(index);
        return idOf(*index);
    }

    /// Makes sure that `more` calls of add() succeed.
    Result<void> reserve(Allocator& allocator, std::size_t more) {
        if (more >= noSlot - count_) {
            return makeError(ErrorCode::LimitExceeded, "there are too many to count in 32 bits");
        }
        if (count_ + more <= slots_.size()) {
            return {};
        }
        const std::size_t grown = std::min<std::size_t>(slots_.size() + slots_.size() / 2, noSlot - 1);
        return reallocate(allocator, std::max(count_ + more, grown));
    }

    /// Gives back the room beyond the last live slot. Items keep their indices and ids, but may move in memory, and
    /// the lowest free indices are used next. Fails, changing nothing, if the smaller array cannot be allocated.
    Result<void> shrinkToFit(Allocator& allocator) {
        std::uint32_t needed = extent_;
        while (needed > 0 && !isLive(needed - 1)) {
            --needed;
        }
        SINEW_TRY(needed < slots_.size() ? reallocate(allocator, needed) : Result<void>{});
        extent_ = needed;
        firstFree_ = noSlot;
        for (std::uint32_t index = needed; index-- > 0;) {
            if (!isLive(index)) {
                slots_[index].nextFree = std::exchange(firstFree_, index);
            }
        }
        return {};
    }

    /// The slot must be live. Its item is replaced by Item{}.
    void remove(std::uint32_t index) noexcept {
        slots_[index].item = Item{};
        slots_[index].stamp = 0;
        slots_[index].nextFree = std::exchange(firstFree_, index);
        --count_;
    }

    /// Removes the item, if the pool contains the id.
    void erase(Id id) noexcept {
        if (contains(id)) {
            remove(indexOf(id));
        }
    }

    [[nodiscard]] std::size_t count() const noexcept { return count_; }
    /// Every live index is below this.
    [[nodiscard]] std::uint32_t extent() const noexcept { return extent_; }
    [[nodiscard]] bool isLive(std::uint32_t index) const noexcept { return slots_[index].stamp != 0; }
    [[nodiscard]] bool contains(Id id) const noexcept {
        return indexOf(id) < extent_ && isLive(indexOf(id)) && idOf(indexOf(id)) == id;
    }
    [[nodiscard]] Id idOf(std::uint32_t index) const noexcept {
        return static_cast<Id>(std::uint64_t{slots_[index].stamp} << 32U | index);
    }
    [[nodiscard]] static std::uint32_t indexOf(Id id) noexcept { return static_cast<std::uint32_t>(id); }

    /// Null unless the pool contains the id.
    [[nodiscard]] Item* find(Id id) noexcept { return contains(id) ? &slots_[indexOf(id)].item : nullptr; }
    [[nodiscard]] const Item* find(Id id) const noexcept { return contains(id) ? &slots_[indexOf(id)].item : nullptr; }
    Item& operator[](std::uint32_t index) noexcept { return slots_[index].item; }
    const Item& operator[](std::uint32_t index) const noexcept { return slots_[index].item; }

    /// Visits the live items in the order of their indices.
    template <typename Visit>
    void forEach(const Visit& visit) {
        for (std::uint32_t index = 0; index < extent_; ++index) {
            if (isLive(index)) {
                visit(slots_[index].item);
            }
        }
    }

private:
    static constexpr std::uint32_t noSlot = UINT32_MAX;

    struct Slot {
        std::uint32_t stamp = 0; // 0 while it is free
        std::uint32_t nextFree = noSlot;
        Item item{};
    };

    Result<void> reallocate(Allocator& allocator, std::size_t capacity) {
        Buffer<Slot> resized;
        SINEW_TRY(allocate(resized, allocator, capacity, "a table"));
        std::move(slots_.begin(), slots_.begin() + std::min<std::size_t>(extent_, capacity), resized.begin());
        slots_ = std::move(resized);
        return {};
    }

    Buffer<Slot> slots_;
    std::uint32_t extent_ = 0;
    std::uint32_t firstFree_ = noSlot;
    std::size_t count_ = 0;
};

} // namespace sinew::detail
