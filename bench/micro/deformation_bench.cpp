#include "micro/generated.hpp"
#include "micro/reporting.hpp"

#include <sinew/core/bake.hpp>
#include <sinew/instance/model.hpp>

// Each case varies one thing about the same character, and reports time per vertex of its full mesh.

namespace sinew::bench {
namespace {

constexpr std::uint32_t meshVertices = 4000;
constexpr std::uint32_t morphTargets = 50;

ModelData character(std::uint32_t influences = 2) {
    return generateCore({.vertices = meshVertices, .influences = influences})->toData();
}

Model walking(const ModelData& data, const BakeOptions& options = {}) {
    Model model{bake(data, options).value()};
    model.mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F).value();
    model.update(0.0F);
    model.update(0.3F);
    return model;
}

/// Into one interleaved buffer without gaps.
void timeSkinning(benchmark::State& state, const Model& model, bool tangents = false) {
    const std::size_t floatsEach = tangents ? 10 : 6;
    std::vector<float> floats(floatsEach * meshVertices);
    const auto stream = [&](std::size_t first) {
        return VertexStream{&floats[first], floatsEach * sizeof(float), meshVertices};
    };
    const SkinTargets targets{stream(0), stream(3), tangents ? stream(6) : VertexStream{}};
    for ([[maybe_unused]] const auto iteration : state) {
        model.skin(targets).value();
        benchmark::ClobberMemory();
    }
    reportTimePer(state, "vertex", meshVertices);
}

/// Each target moves the positions and normals of a run of a quarter of the vertices.
void morphing(benchmark::State& state) {
    ModelData data = character();
    data.morphs.resize(morphTargets);
    constexpr std::uint32_t moved = meshVertices / 4;
    for (std::uint32_t morph = 0; morph < morphTargets; ++morph) {
        MorphTargetData target{.morph = morph};
        const std::uint32_t first = morph * 19 % morphTargets * (meshVertices - moved) / morphTargets;
        for (std::uint32_t vertex = first; vertex < first + moved; ++vertex) {
            target.vertices.push_back(vertex);
        }
        target.positions.assign(moved, {0.01F, 0.02F, 0.03F});
        target.normals.assign(moved, {0.1F, 0.0F, -0.1F});
        data.meshes[0].submeshes[0].morphTargets.push_back(std::move(target));
        data.morphs[morph].defaultWeight = morph < argument(state, 0) ? 0.5F : 0.0F;
    }
    timeSkinning(state, walking(data));
}
BENCHMARK(morphing)->ArgName("active")->Arg(0)->Arg(1)->Arg(8);

void skinningMethod(benchmark::State& state, SkinningMethod method) {
    Model model = walking(character(argument(state, 0)), {.tangentUvSet = 0});
    model.setSkinningMethod(method).value();
    timeSkinning(state, model, argument(state, 1) != 0);
}
BENCHMARK_CAPTURE(skinningMethod, linear, SkinningMethod::Linear)
    ->ArgNames({"influences", "tangents"})
    ->ArgsProduct({{2, 4}, {0, 1}});
BENCHMARK_CAPTURE(skinningMethod, dualQuaternion, SkinningMethod::DualQuaternion)
    ->ArgNames({"influences", "tangents"})
    ->ArgsProduct({{2, 4}, {0, 1}});

/// The root is stretched, so every block takes the kernel for bones with scale.
void stretchedDualQuaternions(benchmark::State& state) {
    Model model = walking(character(argument(state, 0)));
    model.setSkinningMethod(SkinningMethod::DualQuaternion).value();
    model.overrides().set(BoneId{0}, {.scale = Vector3{1.0F, 1.2F, 1.0F}}).value();
    model.pose();
    timeSkinning(state, model);
}
BENCHMARK(stretchedDualQuaternions)->ArgName("influences")->Arg(2)->Arg(4);

/// What posing costs more with dual quaternions.
void dualQuaternionPalette(benchmark::State& state) {
    const Model model = walking(character());
    std::vector<DualQuaternion> motions(model.core().paletteSize());
    for ([[maybe_unused]] const auto iteration : state) {
        benchmark::DoNotOptimize(toDualQuaternions(model.skeleton().palette(), motions).value());
        benchmark::ClobberMemory();
    }
    reportTimePer(state, "bone", motions.size());
}
BENCHMARK(dualQuaternionPalette);

/// The coarser levels keep every second and every eighth vertex, all over the body.
void lod(benchmark::State& state) {
    ModelData data = character();
    for (const std::uint32_t step : {2U, 8U}) {
        std::vector<std::uint32_t>& level = data.meshes[0].submeshes[0].lodIndices.emplace_back();
        for (std::uint32_t vertex = 0; vertex < meshVertices; vertex += step) {
            level.insert(level.end(), {vertex, (vertex + step) % meshVertices, (vertex + 2 * step) % meshVertices});
        }
    }
    Model model = walking(data);
    model.setLodLevel(static_cast<float>(argument(state, 0)) / 100.0F).value();
    timeSkinning(state, model);
    state.counters["vertices"] = static_cast<double>(model.physique().vertexCount());
}
BENCHMARK(lod)->ArgName("percent")->Arg(100)->Arg(50)->Arg(0);

void posedBounds(benchmark::State& state) {
    const Model model = walking(character());
    for ([[maybe_unused]] const auto iteration : state) {
        benchmark::DoNotOptimize(model.bounds());
    }
    reportTimePer(state, "bone", model.core().paletteSize());
}
BENCHMARK(posedBounds);

} // namespace
} // namespace sinew::bench
