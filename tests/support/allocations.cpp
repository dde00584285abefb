#include "support/allocations.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <new>

namespace sinew::test {

TestAllocator::~TestAllocator() {
    EXPECT_TRUE(live_.empty()) << liveBytes_ << " bytes leaked";
}

void* TestAllocator::allocate(std::size_t bytes, std::size_t alignment) noexcept {
    EXPECT_LE(alignment, 64U);
    void* memory =
        requests_++ == failingRequest_ ? nullptr : ::operator new (bytes, std::align_val_t{alignment}, std::nothrow);
    if (memory != nullptr) {
        std::memset(memory, 0xFF, bytes); // NaN, if read as floats
        live_[memory] = {bytes, alignment};
        liveBytes_ += bytes;
    }
    return memory;
}

void TestAllocator::deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept {
    const auto found = live_.find(memory);
    ASSERT_TRUE(found != live_.end()) << "released memory that this allocator does not hold";
    EXPECT_EQ(found->second, std::pair(bytes, alignment));
    liveBytes_ -= found->second.first;
    ::operator delete (memory, std::align_val_t{found->second.second});
    live_.erase(found);
}

} // namespace sinew::test
