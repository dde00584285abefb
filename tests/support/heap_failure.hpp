#pragma once

#include <sinew/core/result.hpp>

#include <gtest/gtest.h>

// Makes the global operator new fail. A program that uses this must link sinew_test_heap_counter.
namespace sinew::test {

std::ptrdiff_t liveHeapBlocks();
/// Refuses the next request after `successes` more, and with `forGood` every one from there on.
void failHeapAfter(std::size_t successes, bool forGood);
/// Tells whether a request was refused.
bool restoreHeap();

/// Runs `call`, which returns a Result, with the heap failing at each of its requests in turn: once, and for good.
/// Every run must give OutOfMemory or cope without the memory, and must free all that it took.
template <typename Call>
void expectCleanWhenHeapRunsOut(const Call& call) {
    ASSERT_TRUE(call().has_value()); // also lets libraries make what they keep for ever
    for (const bool forGood : {false, true}) {
#if defined(_WIN32) && defined(__GLIBCXX__)
        if (!forGood) { // there, std::filesystem::path's operator/= swallows std::bad_alloc, and appends nothing
            continue;
        }
#endif
        std::size_t errors = 0;
        for (std::size_t successes = 0, refused = 1; refused != 0; ++successes) {
            const std::ptrdiff_t before = liveHeapBlocks();
            failHeapAfter(successes, forGood);
            ErrorCode code = ErrorCode::OutOfMemory;
            try {
                if (const auto result = call(); !result) {
                    code = result.error().code;
                    ++errors;
                }
            } catch (const std::bad_alloc&) {
                restoreHeap();
                FAIL() << "std::bad_alloc escapes at request " << successes;
            }
            refused = restoreHeap() ? 1 : 0;
            ASSERT_EQ(liveHeapBlocks(), before) << "a leak at request " << successes;
            ASSERT_EQ(code, ErrorCode::OutOfMemory) << "at request " << successes;
        }
        EXPECT_GT(errors, 0U);
    }
}

} // namespace sinew::test
