#include "support/cooked_sample.hpp"
#include "support/fixtures.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"
#include "support/takes.hpp"

#include <thread>

namespace sinew::test {
namespace {

/// Runs the items last first, and counts them.
class BackwardExecutor final : public Executor {
public:
    [[nodiscard]] std::size_t workerCount() const noexcept override { return 5; }
    void parallelFor(std::size_t count, Task task) override {
        widest = std::max(widest, count);
        for (std::size_t item = count; item-- > 0;) {
            task(item, item % 5);
        }
    }

    std::size_t widest = 0;
};

/// Meshes, short clips of every kind, and between those a long one.
ModelData partsOfAllSizes() {
    ModelData data = randomModel(6, {.bones = 12, .clips = 4, .scaling = Scaling::Uniform, .morphs = 3});
    Random random{1};
    data.animations.push_back(takeOf(data, random));
    data.animations.insert(data.animations.begin() + 2, takeOf(data, random, {.frames = 6000}));
    data.animations[2].morphTracks = {morphTake(1, 6000, random)};
    return data;
}

TEST(BakerThreads, TheBytesAreTheSameForAnyExecutor) {
    const ModelData data = partsOfAllSizes();
    const Bytes alone = must(cook(*baked(data)));
    ThreadPool pool{3};
    BackwardExecutor backward;
    EXPECT_TRUE(sameBytes(must(cook(*baked(data, {.executor = &pool}))), alone));
    EXPECT_TRUE(sameBytes(must(cook(*baked(data, {.executor = &backward}))), alone));
    EXPECT_GT(backward.widest, 10U); // so the long clip was divided
}

TEST(BakerThreads, TheBytesAreTheSameForEveryKindOfCpu) {
    const ModelData data = framedModel();
    const Bytes best = must(cook(*baked(data)));
    onEverySimdTarget([&](std::string_view) { EXPECT_TRUE(sameBytes(must(cook(*baked(data))), best)); });
}

TEST(BakerThreads, ProgressRisesOnTheBakingThreadAlsoWithinALongClip) {
    const ModelData data = partsOfAllSizes();
    ThreadPool pool{2};
    std::vector<std::size_t> finished;
    std::vector<float> within;
    const auto note = [&, baker = std::this_thread::get_id()](const BakeProgress& progress) -> Result<void> {
        EXPECT_EQ(std::this_thread::get_id(), baker);
        EXPECT_EQ(progress.total, 9U);
        if (progress.fraction == 0.0F) {
            finished.push_back(progress.done);
        } else {
            EXPECT_EQ(progress.done, 5U); // three meshes and two clips
            within.push_back(progress.fraction);
        }
        return {};
    };
    baked(data, {.progress = note, .executor = &pool});
    EXPECT_EQ(finished, (std::vector<std::size_t>{1, 2, 3, 4, 5, 6, 7, 8, 9}));
    ASSERT_GT(within.size(), 3U);
    EXPECT_TRUE(std::ranges::is_sorted(within));
    EXPECT_LT(within.back(), 1.0F);
}

TEST(BakerThreads, ABakeCanBeCancelledAtAnyPointWithinAClip) {
    ModelData data = boneChain(12);
    Random random{1};
    data.animations = {takeOf(data, random, {.frames = 6000})};
    ThreadPool pool{2};
    for (const int last : {1, 2, 4}) {
        int calls = 0;
        const auto stop = [&](const BakeProgress& progress) -> Result<void> {
            EXPECT_EQ(progress.done, 0U);
            return ++calls < last ? Result<void>{} : Error{ErrorCode::Io, "enough"};
        };
        const auto core = bake(data, {.progress = stop, .executor = &pool});
        ASSERT_TRUE(failsWith(core, ErrorCode::Io));
        EXPECT_EQ(core.error().message, "enough");
        EXPECT_EQ(calls, last);
    }
}

// A clip's size follows the skeleton too, so thousands of them with one key each must not be baked at once.
TEST(BakerThreads, OnlyAFewPartsAreHeldBeforeTheyAreCounted) {
    BackwardExecutor executor;
    EXPECT_EQ(baked(looseBones(9, std::vector(500, holdClip(1))), {.executor = &executor})->animationCount(), 500U);
    EXPECT_LE(executor.widest, 8 * executor.workerCount());
}

TEST(BakerThreads, OfSeveralBadPartsTheFirstIsNamed) {
    ModelData data = partsOfAllSizes();
    data.animations.erase(data.animations.begin() + 2);
    const Limits limits{.maxDataBytes = 30'000};
    ThreadPool pool{3};
    const auto alone = bake(data, {.limits = limits});
    ASSERT_TRUE(failsWith(alone, ErrorCode::LimitExceeded));
    EXPECT_TRUE(failsWith(bake(data, {.limits = limits, .executor = &pool}), ErrorCode::LimitExceeded,
                          {alone.error().message}));
}

} // namespace
} // namespace sinew::test
