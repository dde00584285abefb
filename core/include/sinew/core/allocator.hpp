#pragma once

#include <sinew/export.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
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
    // Not by value: an owner would then seem to be copyable, and a DLL's export of it would not compile.
    Buffer& operator=(Buffer&& other) noexcept {
        Buffer{std::move(other)}.swap(*this);
        return *this;
    }
    ~Buffer() {
        if (size_ > 0) {
            std::destroy_n(items_, size_);
            allocator_->deallocate(items_, std::span{items_, size_}.size_bytes(), alignment);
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
            const bool fits = count <= PTRDIFF_MAX / each;
            auto* memory = static_cast<T*>(fits ? allocator.allocate(count * each, alignment) : nullptr);
            if (memory == nullptr) {
                return false;
            }
            for (std::size_t index = 0; index < count; ++index) {
                std::construct_at(memory + index, arguments...);
            }
            fresh.items_ = memory;
            fresh.size_ = count;
        }
        swap(fresh);
        return true;
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] T* data() noexcept { return items_; }
    [[nodiscard]] const T* data() const noexcept { return items_; }
    [[nodiscard]] T* begin() noexcept { return data(); }
    [[nodiscard]] const T* begin() const noexcept { return data(); }
    [[nodiscard]] T* end() noexcept { return data() + size(); }
    [[nodiscard]] const T* end() const noexcept { return data() + size(); }
    T& operator[](std::size_t index) noexcept { return std::span{items_, size_}[index]; }
    const T& operator[](std::size_t index) const noexcept { return std::span{items_, size_}[index]; }

private:
    // A cache line: vector loads do not split, and two threads' buffers do not start on one line.
    static constexpr std::size_t alignment = 64;

    void swap(Buffer& other) noexcept {
        std::swap(items_, other.items_);
        std::swap(size_, other.size_);
        std::swap(allocator_, other.allocator_);
    }

    T* items_ = nullptr; // not a std::span, which in libc++ needs T to be complete
    std::size_t size_ = 0;
    Allocator* allocator_ = nullptr;
};

/// One owned object from an Allocator, or none. It is the size of a pointer, and its object never moves.
template <typename T>
class Boxed {
public:
    Boxed() noexcept = default;
    Boxed(const Boxed&) = delete;
    Boxed(Boxed&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
    Boxed& operator=(Boxed&& other) noexcept {
        Boxed taken{std::move(other)};
        std::swap(block_, taken.block_);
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
