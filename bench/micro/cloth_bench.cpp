#include "micro/reporting.hpp"

#include <sinew/core/bake.hpp>
#include <sinew/instance/model.hpp>

#include <benchmark/benchmark.h>

namespace sinew::bench {
namespace {

/// A square metre that hangs from its top row, with springs along its rows, columns and diagonals.
SubmeshData curtain(std::uint32_t side) {
    SubmeshData cloth;
    const float gap = 1.0F / static_cast<float>(side - 1);
    const auto join = [&](std::uint32_t first, std::uint32_t second) {
        cloth.springs.push_back({first, second, 0.0F, (cloth.positions[first] - cloth.positions[second]).norm()});
    };
    for (std::uint32_t vertex = 0; vertex < side * side; ++vertex) {
        const std::uint32_t row = vertex / side;
        const std::uint32_t column = vertex % side;
        cloth.positions.emplace_back(gap * static_cast<float>(column), -gap * static_cast<float>(row), 0.0F);
        cloth.clothWeights.push_back(row == 0 ? 0.0F : 1.0F);
        const std::uint32_t above = vertex - side;
        if (column > 0) {
            join(vertex - 1, vertex);
        }
        if (row > 0) {
            join(above, vertex);
        }
        if (row > 0 && column > 0) {
            join(above - 1, vertex);
            join(above, vertex - 1);
            cloth.indices.insert(cloth.indices.end(), {above - 1, vertex - 1, vertex, above - 1, vertex, above});
        }
    }
    return cloth;
}

/// One step, with the character swaying in the world and upright capsules in the curtain's way.
void cloth(benchmark::State& state) {
    const SubmeshData submesh = curtain(static_cast<std::uint32_t>(state.range(0)));
    Model model{bake({.bones = {{}}, .meshes = {{.submeshes = {submesh}}}}).value()};
    model.enableCloth().value();
    std::vector<ClothCollider> capsules;
    for (std::int64_t index = 0; index < state.range(1); ++index) {
        const float x = (static_cast<float>(index) + 0.5F) / static_cast<float>(state.range(1));
        capsules.push_back({BoneId{0}, {x, -0.5F, 0.04F}, BoneId{0}, {x, -0.9F, 0.04F}, 0.06F});
    }
    model.cloth()->setColliders(capsules).value();
    std::uint32_t frame = 0;
    for ([[maybe_unused]] const auto iteration : state) {
        const float sway = std::abs(static_cast<float>(++frame % 120) - 60.0F) / 300.0F;
        model.cloth()->setWorldTransform({.translation = {0.0F, 0.0F, sway}}).value();
        model.update(1.0F / 60.0F);
        benchmark::ClobberMemory();
    }
    state.counters["per_spring"] = {static_cast<double>(submesh.springs.size()),
                                    benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}
BENCHMARK(cloth)->ArgNames({"side", "capsules"})->ArgsProduct({{8, 16, 64}, {0, 4}});

/// What skin() costs with the simulated positions alone, and with the normals that follow them.
void clothOutput(benchmark::State& state) {
    Model model{bake({.bones = {{}}, .meshes = {{.submeshes = {curtain(16)}}}}).value()};
    model.enableCloth().value();
    model.update(0.1F);
    const std::size_t count = model.physique().vertexCount();
    std::vector<std::array<Vector3, 2>> vertices(count);
    const SkinTargets targets{{&vertices[0][0], sizeof vertices[0], count},
                              {state.range(0) != 0 ? &vertices[0][1] : nullptr, sizeof vertices[0], count}};
    for ([[maybe_unused]] const auto iteration : state) {
        model.skin(targets).value();
        benchmark::ClobberMemory();
    }
    reportTimePer(state, "vertex", count);
}
BENCHMARK(clothOutput)->ArgName("normals")->Arg(0)->Arg(1);

} // namespace
} // namespace sinew::bench
