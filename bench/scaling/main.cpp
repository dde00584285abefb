// How the time and memory of loading and baking grow with each part of a model. docs/performance.md has the method.

#include "micro/generated.hpp"
#include "scaling/heap_meter.hpp"

#include <sinew/sinew.hpp>

#include <fmt/format.h>

#include <charconv>
#include <ctime>

namespace {

using namespace sinew;
using namespace sinew::bench;

struct Cost {
    double milliseconds = std::numeric_limits<double>::infinity();
    double megabytes = 0.0;
};

/// The least of three loads from memory.
Cost costOfLoading(const ModelData& data, const char* name, bool xml) {
    MemoryFileSystem files;
    for (const OutputFile& file : encodeModel(data, name, {.cal3d = {xml}}).value()) {
        files.add(file.path.string(), file.bytes);
    }
    Cost cost;
    for (int round = 0; round < 3; ++round) {
        resetHeapPeak();
        const std::clock_t start = std::clock();
        const auto core = loadCoreModel(name, {.fileSystem = &files}).value();
        cost.milliseconds =
            std::min(cost.milliseconds, 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
        cost.megabytes = 1e-6 * static_cast<double>(heapPeak());
    }
    return cost;
}

struct Row {
    const char* name;
    std::uint32_t GeneratedShape::*count;
    GeneratedShape shape; ///< With little of what would hide that part's cost.
};

} // namespace

int main(int argc, char** argv) {
    std::uint32_t factor = 10;
    if (const std::string_view number = argc == 3 ? argv[2] : "";
        argc > 1 && (std::string_view{argv[1]} != "--factor" ||
                     std::from_chars(number.data(), number.data() + number.size(), factor).ec != std::errc{} ||
                     factor < 1 || factor > 100)) {
        fmt::print(stderr, "usage: sinew_bench_scaling [--factor 1..100]\n");
        return 2;
    }
    const std::array<Row, 5> rows{{{"bones", &GeneratedShape::bones, {.bones = 64, .vertices = 1000}},
                                   {"vertices", &GeneratedShape::vertices, {.vertices = 4000, .influences = 4}},
                                   {"keys", &GeneratedShape::keys, {.vertices = 100, .keys = 30}},
                                   {"clips", &GeneratedShape::clips, {.clips = 10, .vertices = 100}},
                                   {"morphs", &GeneratedShape::morphs, {.bones = 4, .vertices = 2000, .morphs = 10}}}};
    fmt::print("{} times the  format       ms     MB    time  memory\n", factor);
    for (const Row& row : rows) {
        GeneratedShape larger = row.shape;
        larger.*row.count *= factor;
        const std::array models{generateData(row.shape), generateData(larger)};
        for (const auto& [format, name, xml] : {std::tuple{"glTF", "a.glb", false},
                                                {"Cal3D", "a.cfg", false},
                                                {"Cal3D XML", "a.cfg", true},
                                                {".sinew", "a.sinew", false}}) {
            const Cost before = costOfLoading(models[0], name, xml);
            const Cost after = costOfLoading(models[1], name, xml);
            fmt::print("{:14}{:9}{:6.1f}{:7.2f}{:8.1f}{:8.1f}\n", row.name, format, before.milliseconds,
                       before.megabytes, after.milliseconds / before.milliseconds, after.megabytes / before.megabytes);
        }
    }
}
