#include "support/allocations.hpp"
#include "support/results.hpp"

#include <core/base/memory.hpp>

namespace sinew::test {
namespace {

TEST(Memory, GrowingOneByOneKeepsTheItemsAndSeldomAllocates) {
    TestAllocator allocator;
    detail::Buffer<int> buffer;
    for (int item = 0; item < 13; ++item) {
        ASSERT_TRUE(succeeds(detail::grow(buffer, allocator, item + 1, "a test")));
        buffer[item] = item;
    }
    EXPECT_EQ(allocator.requests(), 7U); // for 1, 2, 3, 4, 6, 9 and 13
    for (int item = 0; item < 13; ++item) {
        EXPECT_EQ(buffer[item], item);
    }
}

TEST(Memory, ABufferThatCannotGrowStaysAsItWas) {
    TestAllocator allocator;
    detail::Buffer<std::int32_t> buffer;
    ASSERT_TRUE(succeeds(detail::allocate(buffer, allocator, 2, "a test", 7)));
    allocator.failAfter(0);
    EXPECT_TRUE(
        failsWith(detail::grow(buffer, allocator, 10, "a test"), ErrorCode::OutOfMemory, {"40 bytes for a test"}));
    ASSERT_EQ(buffer.size(), 2U);
    EXPECT_EQ(buffer[1], 7);
}

TEST(Memory, UninitialisedBytesLastAsLongAsTheirLastOwner) {
    TestAllocator allocator;
    std::shared_ptr<const void> owner = detail::allocateUninitialised(1000, allocator, "a test").value();
    EXPECT_GE(allocator.liveBytes(), 1000U);
    owner = nullptr;
    EXPECT_EQ(allocator.liveBytes(), 0U);
}

TEST(Memory, UninitialisedBytesLeakNothingWhicheverRequestFails) {
    for (const std::size_t successes : {0U, 1U}) {
        TestAllocator allocator;
        allocator.failAfter(successes);
        EXPECT_TRUE(failsWith(detail::allocateUninitialised(1000, allocator, "a test"), ErrorCode::OutOfMemory));
        EXPECT_EQ(allocator.liveBytes(), 0U);
    }
}

} // namespace
} // namespace sinew::test
