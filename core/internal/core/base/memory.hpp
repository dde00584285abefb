#pragma once

#include <core/base/message.hpp>
#include <sinew/core/allocator.hpp>

#include <cstring>
#include <memory>
#include <span>

namespace sinew::detail {

/// The bytes of one baked part, and whatever keeps them alive.
struct Storage {
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner;
};

/// Hands std::allocate_shared a block that was allocated beforehand, when failure could still be reported.
template <typename T>
struct ReservedBlock {
    using value_type = T;
    static constexpr std::size_t alignment = 64;

    ReservedBlock(Allocator* from, void* block, std::size_t size) noexcept
        : allocator(from), memory(block), bytes(size) {}
    template <typename U>
    ReservedBlock(const ReservedBlock<U>& other) noexcept : ReservedBlock(other.allocator, other.memory, other.bytes) {}

    T* allocate(std::size_t count) noexcept {
        if (count * sizeof(T) > bytes) {
            abortWith({ErrorCode::OutOfMemory, "this standard library's shared_ptr needs more room than was reserved"});
        }
        return static_cast<T*>(memory);
    }
    void deallocate(T* /*block*/, std::size_t /*count*/) noexcept { allocator->deallocate(memory, bytes, alignment); }
    bool operator==(const ReservedBlock&) const = default;

    Allocator* allocator;
    void* memory;
    std::size_t bytes;
};

template <typename T>
Result<std::shared_ptr<T>> makeShared(Allocator& allocator) {
    const std::size_t bytes = sizeof(T) + 64; // room for the counts and the ReservedBlock
    void* memory = allocator.allocate(bytes, ReservedBlock<T>::alignment);
    if (memory == nullptr) {
        return outOfMemory(bytes, "core data");
    }
    return std::allocate_shared<T>(ReservedBlock<T>{&allocator, memory, bytes});
}

template <typename T, typename... Arguments>
Result<void> allocate(Buffer<T>& buffer, Allocator& allocator, std::size_t count, const char* purpose,
                      const Arguments&... arguments) {
    if (!buffer.reset(allocator, count, arguments...)) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer
        return outOfMemory(count * sizeof(T), purpose);
    }
    return {};
}

template <typename T, typename... Arguments>
Result<void> allocate(Boxed<T>& box, Allocator& allocator, const char* purpose, Arguments&&... arguments) {
    if (!box.emplace(allocator, std::forward<Arguments>(arguments)...)) {
        return outOfMemory(sizeof(T), purpose);
    }
    return {};
}

inline Result<Storage> copyToStorage(std::span<const std::byte> bytes, Allocator& allocator) {
    auto made = makeShared<Buffer<std::byte>>(allocator);
    SINEW_TRY(made);
    Buffer<std::byte>& buffer = **made;
    SINEW_TRY(allocate(buffer, allocator, bytes.size(), "baked data"));
    std::copy(bytes.begin(), bytes.end(), buffer.begin());
    return Storage{buffer, *made};
}

} // namespace sinew::detail
