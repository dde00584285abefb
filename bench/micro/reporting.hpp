#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <string>

namespace sinew::bench {

inline std::uint32_t argument(const benchmark::State& state, std::size_t index) {
    return static_cast<std::uint32_t>(state.range(index));
}

inline void reportTimePer(benchmark::State& state, const std::string& unit, std::size_t count) {
    state.counters["per_" + unit] = {static_cast<double>(count),
                                     benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

} // namespace sinew::bench
