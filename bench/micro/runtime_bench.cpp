#include "micro/generated.hpp"
#include "micro/reporting.hpp"

#include <sinew/core/simd.hpp>
#include <sinew/instance/model.hpp>
#include <sinew/physique/palette.hpp>

#include <benchmark/benchmark.h>

namespace sinew::bench {
namespace {

constexpr float frameSeconds = 1.0F / 60.0F;

/// Every generated clip lasts at least a second.
float nextTime(float time) {
    return time + frameSeconds < 1.0F ? time + frameSeconds : time + frameSeconds - 1.0F;
}

void sampling(benchmark::State& state) {
    const auto core = generateCore({.bones = argument(state, 0)});
    const CoreAnimation& clip = core->animation(AnimationId{0});
    Pose pose{*core};
    float time = 0.0F;
    for ([[maybe_unused]] const auto iteration : state) {
        time = nextTime(time);
        sample(clip, time, LayerMode::Cycle, pose).value();
        benchmark::ClobberMemory();
    }
    reportTimePer(state, "bone", argument(state, 0));
}
BENCHMARK(sampling)->ArgName("bones")->RangeMultiplier(4)->Range(16, 256);

void mixing(benchmark::State& state) {
    const auto core = generateCore({.clips = argument(state, 0)});
    std::vector<Layer> layers;
    for (std::uint32_t clip = 0; clip < core->animationCount(); ++clip) {
        layers.push_back({.clip = AnimationId{clip}, .weight = 1.0F / static_cast<float>(clip + 1)});
    }
    Pose pose{*core};
    for ([[maybe_unused]] const auto iteration : state) {
        for (Layer& layer : layers) {
            layer.time = nextTime(layer.time);
        }
        blendLayers(*core, layers, pose).value();
        benchmark::ClobberMemory();
    }
    reportTimePer(state, "bone", core->skeleton().boneCount());
}
BENCHMARK(mixing)->ArgName("layers")->DenseRange(1, 8);

void hierarchy(benchmark::State& state) {
    const auto core = generateCore({.bones = argument(state, 0)});
    Pose pose{*core};
    sample(core->animation(AnimationId{0}), 0.3F, LayerMode::Cycle, pose).value();
    std::vector<Matrix3x4> bones(core->skeleton().boneCount());
    std::vector<Matrix3x4> palette(core->paletteSize());
    const bool withPalette = argument(state, 1) != 0;
    for ([[maybe_unused]] const auto iteration : state) {
        localToModel(pose, bones).value();
        if (withPalette) {
            buildPalette(*core, bones, palette).value();
        }
        benchmark::ClobberMemory();
    }
    reportTimePer(state, "bone", bones.size());
}
BENCHMARK(hierarchy)->ArgNames({"bones", "palette"})->ArgsProduct({{16, 64, 256}, {0, 1}});

void skinning(benchmark::State& state) {
    Model model{generateCore({.vertices = 4000, .influences = argument(state, 0)})};
    model.mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F).value();
    model.update(frameSeconds);
    SkinnedVertices vertices{model.physique().vertexCount()};
    const SkinTargets targets = vertices.targets(argument(state, 1) != 0);
    for ([[maybe_unused]] const auto iteration : state) {
        model.skin(targets).value();
        benchmark::ClobberMemory();
    }
    reportTimePer(state, "vertex", model.physique().vertexCount());
}
BENCHMARK(skinning)->ArgNames({"influences", "unit_normals"})->ArgsProduct({{1, 2, 3, 4, 5, 6, 7, 8}, {0, 1}});

} // namespace
} // namespace sinew::bench

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return 2;
    }
    benchmark::AddCustomContext("sinew kernels", std::string{sinew::simdTarget()});
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return 0;
}
