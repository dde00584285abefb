#pragma once

#include <sinew/export.h>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <utility>

namespace sinew {

/// The source of all memory that core data and instances keep. It must outlive them, and be thread-safe if they
/// are made or destroyed on several threads.
class SINEW_API Allocator {
public:
    virtual ~Allocator() = default;

    /// Null on failure, which the caller sees as ErrorCode::OutOfMemory. `alignment` is a power of two, at most 64.
    [[nodiscard]] virtual void* allocate(std::size_t bytes, std::size_t alignment) noexcept = 0;
    /// Gets back a block from allocate(), with the size and alignment that were asked for. Never given null.
    virtual void deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept = 0;
};

/// Uses operator new. It is thread-safe and never destroyed, so static objects may use it too.
[[nodiscard]] SINEW_API Allocator& defaultAllocator() noexcept;

namespace detail {

/// An owned array from an Allocator. Unlike std::vector, it reports failure without an exception.
template <typename T>
class Buffer {
public:
    Buffer() noexcept = default;
    Buffer(const Buffer&) = delete;
    Buffer(Buffer&& other) noexcept { swap(other); }
    Buffer& operator=(Buffer other) noexcept {
        swap(other);
        return *this;
    }
    ~Buffer() {
        if (!items_.empty()) {
            std::destroy(items_.begin(), items_.end());
            allocator_->deallocate(items_.data(), items_.size_bytes(), alignment);
        }
    }

    /// Replaces the contents with `count` items, each made from `arguments`. On failure nothing changes.
    template <typename... Arguments>
    [[nodiscard]] bool reset(Allocator& allocator, std::size_t count, const Arguments&... arguments) noexcept {
        Buffer fresh;
        fresh.allocator_ = &allocator;
        if (count > 0) {
            // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer
            constexpr std::size_t each = sizeof(T);
            const bool fits = count <= std::numeric_limits<std::ptrdiff_t>::max() / each;
            auto* memory = static_cast<T*>(fits ? allocator.allocate(count * each, alignment) : nullptr);
            if (memory == nullptr) {
                return false;
            }
            for (std::size_t index = 0; index < count; ++index) {
                std::construct_at(memory + index, arguments...);
            }
            fresh.items_ = {memory, count};
        }
        swap(fresh);
        return true;
    }

    [[nodiscard]] std::size_t size() const noexcept { return items_.size(); }
    [[nodiscard]] bool empty() const noexcept { return items_.empty(); }
    [[nodiscard]] T* data() noexcept { return items_.data(); }
    [[nodiscard]] const T* data() const noexcept { return items_.data(); }
    [[nodiscard]] T* begin() noexcept { return data(); }
    [[nodiscard]] const T* begin() const noexcept { return data(); }
    [[nodiscard]] T* end() noexcept { return data() + size(); }
    [[nodiscard]] const T* end() const noexcept { return data() + size(); }
    T& operator[](std::size_t index) noexcept { return items_[index]; }
    const T& operator[](std::size_t index) const noexcept { return items_[index]; }

private:
    // A cache line: vector loads do not split, and two threads' buffers do not start on one line.
    static constexpr std::size_t alignment = 64;

    void swap(Buffer& other) noexcept {
        std::swap(items_, other.items_);
        std::swap(allocator_, other.allocator_);
    }

    std::span<T> items_;
    Allocator* allocator_ = nullptr;
};

/// One owned object from an Allocator, or none. It is the size of a pointer, and its object never moves.
template <typename T>
class Boxed {
public:
    Boxed() noexcept = default;
    Boxed(const Boxed&) = delete;
    Boxed(Boxed&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
    Boxed& operator=(Boxed other) noexcept {
        std::swap(block_, other.block_);
        return *this;
    }
    ~Boxed() {
        if (block_ != nullptr) {
            Allocator& allocator = *block_->allocator;
            std::destroy_at(block_);
            allocator.deallocate(block_, sizeof(Block), alignment);
        }
    }

    /// Replaces the object with one made from `arguments`. On failure nothing changes.
    template <typename... Arguments>
    [[nodiscard]] bool emplace(Allocator& allocator, Arguments&&... arguments) noexcept {
        void* memory = allocator.allocate(sizeof(Block), alignment);
        if (memory == nullptr) {
            return false;
        }
        Boxed fresh;
        fresh.block_ = std::construct_at(static_cast<Block*>(memory), allocator, std::forward<Arguments>(arguments)...);
        *this = std::move(fresh);
        return true;
    }

    explicit operator bool() const noexcept { return block_ != nullptr; }
    [[nodiscard]] T* get() noexcept { return block_ != nullptr ? &block_->object : nullptr; }
    [[nodiscard]] const T* get() const noexcept { return block_ != nullptr ? &block_->object : nullptr; }
    T& operator*() noexcept { return block_->object; }
    const T& operator*() const noexcept { return block_->object; }
    T* operator->() noexcept { return &block_->object; }
    const T* operator->() const noexcept { return &block_->object; }

private:
    static constexpr std::size_t alignment = 64; // a cache line, as for a Buffer

    struct Block {
        template <typename... Arguments>
        explicit Block(Allocator& from, Arguments&&... arguments)
            : object(std::forward<Arguments>(arguments)...), allocator(&from) {}

        T object;
        Allocator* allocator;
    };

    Block* block_ = nullptr;
};

} // namespace detail
} // namespace sinew
