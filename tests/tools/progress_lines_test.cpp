#include "cli/progress_lines.hpp"

#include <gtest/gtest.h>

namespace sinew::tools {
namespace {

struct SetClock : std::chrono::steady_clock {
    static inline time_point reading;
    static time_point now() { return reading; }
};

struct Progress {
    std::size_t done = 0;
    std::size_t total = 0;
    float fraction = 0.0F;
};

TEST(ProgressLines, StaySilentForASecondAfterTheStartAndAfterEachLine) {
    SetClock::reading = SetClock::time_point{std::chrono::hours{1}};
    ProgressLines<SetClock> lines{"baked", "clips"};
    ::testing::internal::CaptureStderr();
    std::size_t done = 0;
    for (const int milliseconds : {0, 999, 1, 999, 5000, 1}) {
        SetClock::reading += std::chrono::milliseconds{milliseconds};
        EXPECT_TRUE(lines(Progress{++done, 6}));
    }
    EXPECT_EQ(::testing::internal::GetCapturedStderr(), "sinew: baked 3 of 6 clips\nsinew: baked 5 of 6 clips\n");
}

TEST(ProgressLines, SayHowFarALongPartHasCome) {
    ProgressLines<SetClock> lines{"baked", "clips"};
    ::testing::internal::CaptureStderr();
    SetClock::reading += std::chrono::seconds{1};
    EXPECT_TRUE(lines(Progress{0, 1, 0.375F}));
    EXPECT_EQ(::testing::internal::GetCapturedStderr(), "sinew: baked 0 of 1 clips, and 37% of the next\n");
}

} // namespace
} // namespace sinew::tools
