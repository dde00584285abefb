#pragma once

#include <core/base/memory.hpp>

#include <string_view>

namespace sinew::detail {

/// An array from an Allocator that never changes once it is filled, so that copies share it.
template <typename T>
class SharedArray {
public:
    /// Replaces the contents. `fill(item, index)` returns a Result. On failure nothing changes.
    template <typename Fill>
    Result<void> build(Allocator& allocator, std::size_t count, const Fill& fill) {
        if (count == 0) {
            items_ = nullptr;
            return {};
        }
        const Result<std::shared_ptr<Buffer<T>>> made = makeShared<Buffer<T>>(allocator);
        SINEW_TRY(made);
        SINEW_TRY(allocate(**made, allocator, count, "a scene"));
        for (std::size_t index = 0; index < count; ++index) {
            SINEW_TRY(fill((**made)[index], index));
        }
        items_ = *made;
        return {};
    }

    Result<void> assign(Allocator& allocator, std::span<const T> items) {
        return build(allocator, items.size(), [&](T& item, std::size_t index) {
            item = items[index];
            return Result<void>{};
        });
    }

    [[nodiscard]] std::size_t size() const noexcept { return items_ != nullptr ? items_->size() : 0; }
    [[nodiscard]] bool empty() const noexcept { return items_ == nullptr; }
    [[nodiscard]] const T* begin() const noexcept { return items_ != nullptr ? items_->data() : nullptr; }
    [[nodiscard]] const T* end() const noexcept { return begin() + size(); }
    const T& operator[](std::size_t index) const noexcept { return (*items_)[index]; }
    [[nodiscard]] std::vector<T> toVector() const { return {begin(), end()}; }

private:
    std::shared_ptr<const Buffer<T>> items_;
};

struct SharedText : SharedArray<char> {
    [[nodiscard]] std::string_view view() const noexcept { return {begin(), size()}; }
    [[nodiscard]] std::string toString() const { return {begin(), end()}; }
};

} // namespace sinew::detail
