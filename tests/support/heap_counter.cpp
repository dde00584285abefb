#include "support/allocations.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

// Replaces the global operator new. Sanitizers bring their own of each form, so the nothrow ones are replaced too.

namespace {

std::atomic<std::size_t> calls{0};

void* counted(std::size_t bytes, std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) noexcept {
    ++calls;
    const std::size_t step = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
    return std::aligned_alloc(step, (bytes / step + 1) * step);
}

void* required(void* memory) {
    return memory != nullptr ? memory : throw std::bad_alloc{};
}

} // namespace

std::size_t sinew::test::heapAllocations() {
    return calls;
}

void* operator new(std::size_t bytes) {
    return required(counted(bytes));
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return required(counted(bytes, alignment));
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    return counted(bytes);
}
void* operator new(std::size_t bytes, std::align_val_t alignment, const std::nothrow_t& /*tag*/) noexcept {
    return counted(bytes, alignment);
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
