#include "support/allocations.hpp"
#include "support/results.hpp"

#include <core/base/slot_pool.hpp>

#include <thread>

namespace sinew::test {
namespace {

enum class PoolId : std::uint64_t {};
using IntPool = detail::SlotPool<int, PoolId>;

/// Item i has the value i.
std::vector<PoolId> fillPool(IntPool& pool, int count, Allocator& allocator = defaultAllocator()) {
    std::vector<PoolId> ids;
    ids.reserve(count);
    for (int item = 0; item < count; ++item) {
        ids.push_back(must(pool.insert(allocator, item)));
    }
    return ids;
}

TEST(SlotPool, ASlotIsUsedAgainButItsIdIsNot) {
    IntPool pool;
    const std::vector<PoolId> ids = fillPool(pool, 3);
    pool.erase(ids[1]);
    EXPECT_FALSE(pool.contains(PoolId{1})); // the free slot's index, with no stamp
    const PoolId next = must(pool.insert(defaultAllocator(), 7));
    EXPECT_EQ(IntPool::indexOf(next), 1U);
    pool.erase(ids[1]);
    EXPECT_EQ(pool.find(ids[1]), nullptr);
    EXPECT_EQ(pool.find(PoolId{}), nullptr);
    std::vector<int> items;
    pool.forEach([&](int item) { items.push_back(item); });
    EXPECT_EQ(items, (std::vector{0, 7, 2}));
}

TEST(SlotPool, PoolsThatAreFilledOnSeparateThreadsShareNoId) {
    std::array<IntPool, 2> pools;
    std::vector<PoolId> theirs;
    std::thread other{[&] { theirs = fillPool(pools[1], 2000); }};
    const std::vector<PoolId> ours = fillPool(pools[0], 2000);
    other.join();
    for (std::size_t index = 0; index < ours.size(); ++index) {
        ASSERT_TRUE(pools[0].contains(ours[index]) && pools[1].contains(theirs[index]));
        ASSERT_FALSE(pools[0].contains(theirs[index]) || pools[1].contains(ours[index]));
    }
}

TEST(SlotPool, ShrinkingGivesMemoryBackAndStaleIdsStayStale) {
    TestAllocator allocator;
    IntPool pool;
    const std::vector<PoolId> ids = fillPool(pool, 100, allocator);
    for (std::size_t index = 0; index < ids.size(); ++index) {
        pool.erase(index == 1 || index == 3 ? PoolId{} : ids[index]);
    }
    allocator.failAfter(0);
    EXPECT_TRUE(failsWith(pool.shrinkToFit(allocator), ErrorCode::OutOfMemory));
    EXPECT_EQ(pool.extent(), 100U);

    must(pool.shrinkToFit(allocator));
    EXPECT_EQ(allocator.liveBytes(), 4 * 12U); // a stamp, a link and an int in each slot
    const std::vector<PoolId> later = fillPool(pool, 98, allocator);
    EXPECT_EQ(IntPool::indexOf(later[0]), 0U);
    EXPECT_EQ(IntPool::indexOf(later[1]), 2U);
    EXPECT_EQ(IntPool::indexOf(later[2]), 4U);
    for (std::size_t index = 0; index < ids.size(); ++index) {
        EXPECT_EQ(pool.contains(ids[index]), index == 1 || index == 3);
    }
    EXPECT_EQ(*pool.find(ids[3]), 3);

    for (std::uint32_t index = 0; index < pool.extent(); ++index) {
        pool.remove(index);
    }
    must(pool.shrinkToFit(allocator));
    EXPECT_EQ(allocator.liveBytes(), 0U);
    EXPECT_FALSE(pool.contains(ids[1]));
}

TEST(SlotPool, ReservingCountsFreeSlots) {
    TestAllocator allocator;
    IntPool pool;
    must(pool.reserve(allocator, 10));
    for (const PoolId id : fillPool(pool, 10, allocator)) {
        pool.erase(id);
    }
    must(pool.reserve(allocator, 10));
    fillPool(pool, 10, allocator);
    EXPECT_EQ(allocator.requests(), 1U);
    EXPECT_TRUE(failsWith(pool.reserve(allocator, SIZE_MAX), ErrorCode::LimitExceeded));
}

} // namespace
} // namespace sinew::test
