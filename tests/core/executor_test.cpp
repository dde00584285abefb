#include <sinew/core/executor.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace sinew::test {
namespace {

void expectEachItemOnce(Executor& executor, std::size_t count) {
    std::vector<std::atomic<int>> visits(count);
    std::vector<std::atomic<bool>> busy(executor.workerCount());
    executor.parallelFor(count, [&](std::size_t item, std::size_t worker) {
        EXPECT_FALSE(busy.at(worker).exchange(true)) << "two calls overlap on worker " << worker;
        ++visits.at(item);
        busy.at(worker) = false;
    });
    EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), static_cast<std::ptrdiff_t>(count));
}

TEST(SerialExecutor, RunsEachItemOnTheCallingThread) {
    EXPECT_EQ(serialExecutor().workerCount(), 1U);
    expectEachItemOnce(serialExecutor(), 100);
    std::thread::id ran;
    serialExecutor().parallelFor(1, [&](std::size_t, std::size_t) { ran = std::this_thread::get_id(); });
    EXPECT_EQ(ran, std::this_thread::get_id());
}

TEST(ThreadPool, RunsEachItemOnceForAnyCount) {
    for (const std::size_t workers : {1, 2, 3, 8}) {
        ThreadPool pool{workers};
        EXPECT_EQ(pool.workerCount(), workers);
        for (int round = 0; round < 10; ++round) {
            for (const std::size_t count : {0, 1, 2, 7, 1000}) {
                expectEachItemOnce(pool, count);
            }
        }
    }
}

TEST(ThreadPool, HasAWorkerForEachHardwareThreadByDefault) {
    EXPECT_EQ(ThreadPool{}.workerCount(), std::max(1U, std::thread::hardware_concurrency()));
}

TEST(ThreadPool, WorkersRunAtOnceAndTheCallerIsTheFirst) {
    ThreadPool pool{3};
    std::atomic<int> arrived = 0; // not a std::latch, which with MinGW's GCC 12 can miss its wake-up
    const std::thread::id caller = std::this_thread::get_id();
    pool.parallelFor(3, [&](std::size_t, std::size_t worker) {
        for (++arrived; arrived < 3;) {
            std::this_thread::yield();
        }
        EXPECT_EQ(worker == 0, std::this_thread::get_id() == caller);
    });
}

TEST(ThreadPool, CallsFromSeveralThreadsTakeTurns) {
    ThreadPool pool{3};
    const auto call = [&] {
        for (int round = 0; round < 50; ++round) {
            expectEachItemOnce(pool, 64);
        }
    };
    std::thread other{call};
    call();
    other.join();
}

} // namespace
} // namespace sinew::test
