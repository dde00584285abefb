#pragma once

#include <core/base/message.hpp>
#include <sinew/core/allocator.hpp>

#include <cstring>
#include <memory>
#include <span>

// Memory that is kept comes from an Allocator, through these. `purpose` names it in the error.

namespace sinew::detail {

/// The error for an Allocator that returned null. catchOutOfMemory() covers operator new.
inline Error outOfMemory(std::uint64_t bytes, const char* purpose) {
    return makeError(ErrorCode::OutOfMemory, "the allocator refused ", bytes, " bytes for ", purpose);
}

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
Result<void> allocate(Buffer<T>& buffer, Allocator& allocator, std::uint64_t count, const char* purpose,
                      const Arguments&... arguments) {
    if (count > PTRDIFF_MAX || !buffer.reset(allocator, static_cast<std::size_t>(count), arguments...)) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer
        return outOfMemory(count * sizeof(T), purpose);
    }
    return {};
}

/// Makes the buffer at least `count` long, keeping its items. It grows by half or more, so that growing one by one
/// takes linear time. On failure nothing changes.
template <typename T>
Result<void> grow(Buffer<T>& buffer, Allocator& allocator, std::size_t count, const char* purpose) {
    if (count > buffer.size()) {
        Buffer<T> larger;
        SINEW_TRY(allocate(larger, allocator, std::max(count, buffer.size() + buffer.size() / 2), purpose));
        std::move(buffer.begin(), buffer.end(), larger.begin());
        buffer = std::move(larger);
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

/// Shared bytes, aligned to 64, for a caller that is about to fill them: clearing a whole file's worth takes time.
inline Result<std::shared_ptr<std::byte>> allocateUninitialised(std::size_t size, Allocator& allocator,
                                                                const char* purpose) {
    struct Byte {
        Byte() noexcept {} // a defaulted constructor would clear it
        std::byte value;
    };
    const Result<std::shared_ptr<Buffer<Byte>>> made = makeShared<Buffer<Byte>>(allocator);
    SINEW_TRY(made);
    SINEW_TRY(allocate(**made, allocator, size, purpose));
    return std::shared_ptr<std::byte>{*made, reinterpret_cast<std::byte*>((*made)->data())};
}

} // namespace sinew::detail
