#include "micro/reporting.hpp"

#include <sinew/instance/scene.hpp>

namespace sinew::bench {
namespace {

/// A tree of boxes in which each node has ten children, or a chain.
struct Forest {
    Forest(std::size_t count, std::size_t children) {
        const GeometryId box = scene.addGeometry(BuiltBox{Box{}}).value();
        for (std::size_t index = 0; index < count; ++index) {
            const auto parent = index == 0 ? std::nullopt : std::optional{nodes[(index - 1) / children]};
            const Vector3 offset{static_cast<float>(index % 10) - 4.5F, 0.0F, -3.0F};
            nodes.push_back(scene.addMesh(box, {.parent = parent, .local = toMatrix({offset})}).value());
        }
        benchmark::DoNotOptimize(scene.bounds());
    }

    /// Moves one node, and asks where the last leaf is.
    void shift(benchmark::State& state, NodeId node) {
        Matrix3x4 local = Matrix3x4::Identity();
        for ([[maybe_unused]] const auto iteration : state) {
            local(0, 3) += 0.001F;
            scene.setLocalTransform(node, local).value();
            benchmark::DoNotOptimize(scene.worldTransform(nodes.back()));
        }
    }

    Scene scene;
    std::vector<NodeId> nodes;
};

void sceneMoveLeaf(benchmark::State& state) {
    Forest forest{argument(state, 0), argument(state, 1)};
    forest.shift(state, forest.nodes.back());
}
BENCHMARK(sceneMoveLeaf)->ArgsProduct({{1'000, 100'000}, {10, 1}})->ArgNames({"nodes", "children"});

void sceneMoveRootOfChain(benchmark::State& state) {
    Forest forest{argument(state, 0), 1};
    forest.shift(state, forest.nodes.front());
    reportTimePer(state, "node", forest.nodes.size());
}
BENCHMARK(sceneMoveRootOfChain)->Arg(1'000)->Arg(100'000)->ArgName("nodes");

void sceneQuery(benchmark::State& state) {
    Forest forest{argument(state, 0), 10};
    DrawList list;
    for ([[maybe_unused]] const auto iteration : state) {
        forest.scene.query({}, list).value();
    }
    reportTimePer(state, "node", forest.nodes.size());
}
BENCHMARK(sceneQuery)->Arg(1'000)->Arg(100'000)->ArgName("nodes");

} // namespace
} // namespace sinew::bench
