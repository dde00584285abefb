#include "micro/generated.hpp"
#include "micro/reporting.hpp"

#include <sinew/instance/crowd_world.hpp>

namespace sinew::bench {
namespace {

constexpr float crowdSeconds = 1.0F / 60.0F;

/// Three cycles, at a phase of its own.
void startCycles(Mixer& mixer, std::size_t member) {
    for (std::uint32_t clip = 0; clip < mixer.core().animationCount(); ++clip) {
        mixer.blendCycle(AnimationId{clip}, 1.0F / static_cast<float>(clip + 1), 0.0F).value();
    }
    mixer.advance(0.0F);
    mixer.setAnimationTime(0.618 * static_cast<double>(member)).value();
}

/// Members are skinned too if they have vertices.
void runCrowd(benchmark::State& state, std::uint32_t verticesEach) {
    const auto core = generateCore({.bones = 32, .clips = 3, .vertices = verticesEach});
    ThreadPool pool{argument(state, 1)};
    Crowd crowd{core, argument(state, 0), {.executor = &pool}};
    for (std::size_t member = 0; member < crowd.size(); ++member) {
        startCycles(crowd.mixer(member), member);
    }
    std::vector<Matrix3x4> palettes(crowd.size() * core->paletteSize(), Matrix3x4::Zero());
    SkinnedVertices vertices{crowd.size() * verticesEach};
    for ([[maybe_unused]] const auto iteration : state) {
        crowd.update(crowdSeconds, {palettes}).value();
        if (verticesEach > 0) {
            crowd.skin({palettes}, vertices.targets(true)).value();
        }
        benchmark::ClobberMemory();
    }
    reportTimePer(state, "member", crowd.size());
}

void crowdPose(benchmark::State& state) {
    runCrowd(state, 0);
}
BENCHMARK(crowdPose)
    ->ArgNames({"members", "threads"})
    ->ArgsProduct({{100, 1000, 10'000, 100'000}, {1, 2}})
    ->UseRealTime()
    ->Unit(benchmark::kMicrosecond);

void crowdFrame(benchmark::State& state) {
    runCrowd(state, 1000);
}
BENCHMARK(crowdFrame)
    ->ArgNames({"members", "threads"})
    ->ArgsProduct({{100, 1000, 10'000}, {1, 2}})
    ->UseRealTime()
    ->Unit(benchmark::kMicrosecond);

/// The members of crowdPose, all seen and all posed in every frame.
struct PosedWorld {
    explicit PosedWorld(std::size_t members) {
        const KindId kind = world.addKind(generateCore({.bones = 32, .clips = 3})).value();
        for (std::size_t member = 0; member < members; ++member) {
            startCycles(world.add(kind).value()->mixer(), member);
        }
        update();
    }

    void update() {
        world.advance(crowdSeconds);
        world.pose({}, {.cull = false, .steps = std::array{DetailStep{}}}).value();
    }

    CrowdWorld world;
};

void worldPose(benchmark::State& state) {
    PosedWorld posed{argument(state, 0)};
    for ([[maybe_unused]] const auto iteration : state) {
        posed.update();
        benchmark::ClobberMemory();
    }
    reportTimePer(state, "member", posed.world.size());
}
BENCHMARK(worldPose)->ArgName("members")->Arg(100)->Arg(1000)->Arg(10'000)->Unit(benchmark::kMicrosecond);

void worldInstances(benchmark::State& state) {
    PosedWorld posed{argument(state, 0)};
    std::vector<float> buffer(posed.world.instanceFloatCount());
    for ([[maybe_unused]] const auto iteration : state) {
        benchmark::DoNotOptimize(posed.world.writeInstances(buffer).value().data());
        benchmark::ClobberMemory();
    }
    reportTimePer(state, "member", posed.world.size());
}
BENCHMARK(worldInstances)->ArgName("members")->Arg(100)->Arg(1000)->Arg(10'000)->Unit(benchmark::kMicrosecond);

} // namespace
} // namespace sinew::bench
