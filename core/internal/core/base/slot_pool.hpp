#pragma once

#include <core/base/memory.hpp>

namespace sinew::detail {

/// Items at stable indices, with ids that go stale: an id is an index and the count of that slot's uses, so Id{} is
/// never live.
template <typename Item, typename Id>
class SlotPool {
public:
    /// References to items do not survive it.
    Result<std::uint32_t> add(Allocator& allocator, Item item) {
        if (firstFree_ == noSlot && used_ == slots_.size()) {
            SINEW_TRY(reserve(allocator, std::max<std::size_t>(used_, 8)));
        }
        const std::uint32_t index = firstFree_ != noSlot ? std::exchange(firstFree_, slots_[firstFree_].next) : used_++;
        slots_[index].item = std::move(item);
        ++slots_[index].uses;
        ++count_;
        return index;
    }

    /// That many calls of add() then succeed.
    Result<void> reserve(Allocator& allocator, std::size_t more) {
        if (used_ + more >= noSlot) {
            return makeError(ErrorCode::LimitExceeded, "there are too many to count in 32 bits");
        }
        if (used_ + more > slots_.size()) {
            Buffer<Slot> larger;
            SINEW_TRY(
                allocate(larger, allocator, std::max(used_ + more, slots_.size() + slots_.size() / 2), "a table"));
            std::move(slots_.begin(), slots_.end(), larger.begin());
            slots_ = std::move(larger);
        }
        return {};
    }

    void remove(std::uint32_t index) noexcept {
        slots_[index].item = Item{};
        --count_;
        // A slot whose count has come round is not used again.
        if (++slots_[index].uses != 0) {
            slots_[index].next = std::exchange(firstFree_, index);
        }
    }

    [[nodiscard]] std::size_t count() const noexcept { return count_; }
    /// Every live index is below this.
    [[nodiscard]] std::uint32_t extent() const noexcept { return used_; }
    [[nodiscard]] bool isLive(std::uint32_t index) const noexcept { return slots_[index].uses % 2 == 1; }
    [[nodiscard]] bool contains(Id id) const noexcept {
        return indexOf(id) < used_ && isLive(indexOf(id)) && idOf(indexOf(id)) == id;
    }
    [[nodiscard]] Id idOf(std::uint32_t index) const noexcept {
        return static_cast<Id>(std::uint64_t{slots_[index].uses} << 32U | index);
    }
    [[nodiscard]] static std::uint32_t indexOf(Id id) noexcept { return static_cast<std::uint32_t>(id); }

    Item& operator[](std::uint32_t index) noexcept { return slots_[index].item; }
    const Item& operator[](std::uint32_t index) const noexcept { return slots_[index].item; }

private:
    static constexpr std::uint32_t noSlot = UINT32_MAX;

    struct Slot {
        std::uint32_t uses = 0; // odd while it is live
        std::uint32_t next = noSlot;
        Item item;
    };

    Buffer<Slot> slots_;
    std::uint32_t used_ = 0;
    std::uint32_t firstFree_ = noSlot;
    std::size_t count_ = 0;
};

} // namespace sinew::detail
