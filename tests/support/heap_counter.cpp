#include "support/allocations.hpp"
#include "support/heap_failure.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

// Replaces the global operator new. Sanitizers bring their own of each form, so the nothrow ones are replaced too.

namespace {

std::atomic<std::size_t> calls{0};
std::atomic<std::ptrdiff_t> liveBlocks{0};
std::atomic<std::size_t> firstRefused{SIZE_MAX};
std::atomic<std::size_t> lastRefused{SIZE_MAX};

void* counted(std::size_t bytes, std::align_val_t alignment = {}) noexcept {
    if (const std::size_t call = calls++; call >= firstRefused && call <= lastRefused) {
        return nullptr;
    }
    ++liveBlocks;
    if (alignment == std::align_val_t{}) {
        return std::malloc(std::max<std::size_t>(bytes, 1));
    }
    const std::size_t step = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
#ifdef _WIN32
    return _aligned_malloc((bytes / step + 1) * step, step);
#else
    return std::aligned_alloc(step, (bytes / step + 1) * step);
#endif
}

void release(void* memory) noexcept {
    liveBlocks -= memory != nullptr ? 1 : 0;
    std::free(memory);
}

void releaseAligned(void* memory) noexcept {
#ifdef _WIN32
    liveBlocks -= memory != nullptr ? 1 : 0;
    _aligned_free(memory);
#else
    release(memory);
#endif
}

void* required(void* memory) {
    return memory != nullptr ? memory : throw std::bad_alloc{};
}

} // namespace

std::size_t sinew::test::heapAllocations() {
    return calls;
}

std::ptrdiff_t sinew::test::liveHeapBlocks() {
    return liveBlocks;
}

void sinew::test::failHeapAfter(std::size_t successes, bool forGood) {
    lastRefused = forGood ? SIZE_MAX : calls + successes;
    firstRefused = calls + successes;
}

bool sinew::test::restoreHeap() {
    return calls > firstRefused.exchange(SIZE_MAX);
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
    release(memory);
}
void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
    release(memory);
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    releaseAligned(memory);
}
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    releaseAligned(memory);
}
