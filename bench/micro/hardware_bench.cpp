#include "micro/generated.hpp"

#include <sinew/instance/model.hpp>
#include <sinew/physique/hardware_model.hpp>

#include <benchmark/benchmark.h>

namespace sinew::bench {
namespace {

/// All the palettes of one character of 64 bones, split to 29.
void hardwarePalette(benchmark::State& state, PaletteFormat format) {
    const auto core = generateCore({.vertices = 2000, .influences = 4});
    const auto hardware = HardwareModel::create(core, {.maxBones = 29}).value();
    Model model{core};
    model.mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F).value();
    model.update(0.0F);
    std::vector<float> floats(hardware->largestPalette() * floatsPerBone(format));
    std::size_t bones = 0;
    for ([[maybe_unused]] const auto iteration : state) {
        for (const HardwareBatch& batch : hardware->batches()) {
            hardware->writePalette(batch, model.skeleton().palette(), floats, format).value();
            benchmark::ClobberMemory();
            bones += batch.slots.size();
        }
    }
    state.counters["per_bone"] = {static_cast<double>(bones),
                                  benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}
BENCHMARK_CAPTURE(hardwarePalette, rows3x4, PaletteFormat::Rows3x4);
BENCHMARK_CAPTURE(hardwarePalette, columns3x4, PaletteFormat::Columns3x4);
BENCHMARK_CAPTURE(hardwarePalette, rows4x4, PaletteFormat::Rows4x4);
BENCHMARK_CAPTURE(hardwarePalette, columns4x4, PaletteFormat::Columns4x4);
BENCHMARK_CAPTURE(hardwarePalette, dualQuaternions, PaletteFormat::DualQuaternion);

} // namespace
} // namespace sinew::bench
