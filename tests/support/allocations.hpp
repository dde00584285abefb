#pragma once

#include <sinew/core/allocator.hpp>

#include <limits>
#include <map>

namespace sinew::test {

/// Counts, refuses on request, and fails the test on a leak or a release that matches no allocation.
/// Its memory starts as garbage. Not thread-safe.
class TestAllocator final : public Allocator {
public:
    TestAllocator() = default;
    TestAllocator(const TestAllocator&) = delete;
    TestAllocator& operator=(const TestAllocator&) = delete;
    ~TestAllocator() override;

    [[nodiscard]] void* allocate(std::size_t bytes, std::size_t alignment) noexcept override;
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept override;

    /// Refuses one request, after granting `successes` more.
    void failAfter(std::size_t successes) { failingRequest_ = requests_ + successes; }
    [[nodiscard]] bool hasRefused() const { return requests_ > failingRequest_; }
    [[nodiscard]] std::size_t requests() const { return requests_; }
    [[nodiscard]] std::size_t liveBytes() const { return liveBytes_; }

private:
    std::map<void*, std::pair<std::size_t, std::size_t>> live_; // size and alignment
    std::size_t requests_ = 0;
    std::size_t failingRequest_ = std::numeric_limits<std::size_t>::max();
    std::size_t liveBytes_ = 0;
};

/// Calls of the global operator new so far, on all threads. A program that asks must link sinew_test_heap_counter.
std::size_t heapAllocations();

} // namespace sinew::test
