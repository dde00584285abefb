#include "scaling/heap_meter.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

/// Before each block, with its size at the start. No alignment in use is larger.
constexpr std::size_t headerBytes = 64;

struct HeapUse {
    std::size_t held = 0;
    std::size_t start = 0;
    std::size_t peak = 0;
};

HeapUse& heapUse() {
    static HeapUse use;
    return use;
}

} // namespace

void sinew::bench::resetHeapPeak() {
    heapUse().peak = heapUse().start = heapUse().held;
}

std::size_t sinew::bench::heapPeak() {
    return heapUse().peak - heapUse().start;
}

[[gnu::noinline]] void* operator new(std::size_t bytes) {
    auto* block = static_cast<std::size_t*>(std::aligned_alloc(headerBytes, (bytes / headerBytes + 2) * headerBytes));
    if (block == nullptr) {
        throw std::bad_alloc{};
    }
    *block = bytes;
    heapUse().held += bytes;
    heapUse().peak = std::max(heapUse().peak, heapUse().held);
    return block + headerBytes / sizeof(std::size_t);
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    if (memory != nullptr) {
        std::size_t* block = static_cast<std::size_t*>(memory) - headerBytes / sizeof(std::size_t);
        heapUse().held -= *block;
        std::free(block);
    }
}

void* operator new(std::size_t bytes, std::align_val_t /*alignment*/) {
    return operator new(bytes);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
    operator delete(memory);
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    operator delete(memory);
}
