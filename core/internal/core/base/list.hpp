#pragma once

#include <core/base/memory.hpp>

namespace sinew::detail {

/// A Buffer that grows, and keeps its room. Only reserve() can fail, so a caller can reserve all that it needs first
/// and then change several lists at once. Items beyond the size keep whatever they last held.
template <typename T>
class List {
public:
    List() noexcept = default;
    List(List&& other) noexcept : items_(std::move(other.items_)), size_(std::exchange(other.size_, 0)) {}
    List& operator=(List&& other) noexcept {
        items_ = std::move(other.items_);
        size_ = std::exchange(other.size_, 0);
        return *this;
    }

    Result<void> reserve(Allocator& allocator, std::size_t count, const char* purpose) {
        return grow(items_, allocator, count, purpose);
    }

    // These stay within the room that was reserved.
    void resize(std::size_t size) noexcept { size_ = size; }
    T& append() noexcept { return items_[size_++]; }
    void assign(std::span<const T> items) noexcept {
        std::copy(items.begin(), items.end(), begin());
        size_ = items.size();
    }
    T& insert(std::size_t index) noexcept {
        std::rotate(begin() + index, end(), end() + 1);
        ++size_;
        return items_[index];
    }
    void erase(std::size_t index) noexcept {
        std::rotate(begin() + index, begin() + index + 1, end());
        --size_;
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] T* begin() noexcept { return items_.data(); }
    [[nodiscard]] const T* begin() const noexcept { return items_.data(); }
    [[nodiscard]] T* end() noexcept { return begin() + size_; }
    [[nodiscard]] const T* end() const noexcept { return begin() + size_; }
    T& operator[](std::size_t index) noexcept { return items_[index]; }
    const T& operator[](std::size_t index) const noexcept { return items_[index]; }

private:
    Buffer<T> items_;
    std::size_t size_ = 0;
};

} // namespace sinew::detail
