#include "limits/row.hpp"
#include "peers/program.hpp"

#include <sinew/core/simd.hpp>

#include <fmt/format.h>

#include <array>
#include <cstdio>

namespace sinew::bench {
namespace {

struct Row {
    const char* workload;
    const char* unit;
    const char* limit;
    double target; // the most that sinew's time should be over the limit's, or 0
    Race (*prepare)(const Subject& subject);
};

constexpr std::array limitRows{
    Row{"advance_straight", "step", "clocks_alone", 0.0, raceStraightCycles},
    Row{"advance_turning", "step", "without_yaw", 2.1, raceTurningCycles},
    Row{"advance_synced", "step", "without_yaw", 3.1, raceSyncedCycles},
    Row{"bounds", "box", "plain_loop", 1.15, raceLinearBounds},
    Row{"bounds_dual", "box", "linear_bounds", 3.0, raceDualQuaternionBounds},
    Row{"to_dual", "slot", "transposes", 1.15, raceToDualQuaternions},
    Row{"palette_columns", "bone", "memcpy", 5.0, raceColumnPalette},
    Row{"palette_dual", "bone", "memcpy", 12.5, raceDualQuaternionPalette},
    Row{"snapshot_save", "step", "memcpy_palette", 1.25, raceSave},
    Row{"snapshot_restore", "step", "memcpy_palette", 2.7, raceRestore},
};

std::vector<Record> compareWithLimits(const Options& options) {
    constexpr const char* line = "{:<18} {:<6} {:>8} | {:<15} {:>8} {:>6} {:>6} {}\n";
    std::vector<Record> records;
    for (const std::string& name : options.models) {
        const Subject subject = loadSubject(name, options.assets.string());
        if (!options.json) {
            fmt::print("{}: {} bones, {} meshes; {} kernels\n", name, subject.core->skeleton().boneCount(),
                       subject.core->meshCount(), simdTarget());
            fmt::print(line, "workload", "ns per", "sinew", "limit", "", "over", "target", "");
        }
        for (const Row& row : limitRows) {
            if (!options.wants(row.workload)) {
                continue;
            }
            const Race race = row.prepare(subject);
            const std::vector<double> times = timeInTurns(std::array{race.sinew, race.limit}, options.rounds);
            records.push_back({row.workload, name, row.limit, times[1] / times[0]});
            if (!options.json) {
                const auto each = [&](double time) {
                    return fmt::format("{:.2f}", time / static_cast<double>(race.units));
                };
                const double over = times[0] / times[1];
                fmt::print(line, row.workload, row.unit, each(times[0]), row.limit, each(times[1]),
                           fmt::format("{:.2f}", over), row.target > 0.0 ? fmt::format("{}", row.target) : "-",
                           row.target > 0.0 && over > row.target ? "MISS" : "");
                std::fflush(stdout);
            }
        }
    }
    if (!options.json) {
        fmt::print("Medians of thread CPU time. \"over\" is sinew's time over the limit's, so less is better.\n");
    }
    return records;
}

} // namespace
} // namespace sinew::bench

int main(int argc, char** argv) {
    using namespace sinew::bench;
    std::vector<std::string> workloads(limitRows.size());
    std::ranges::transform(limitRows, workloads.begin(), &Row::workload);
    return runProgram({"sinew_bench_limits",
                       "Times paths that have no peer against the least work that could stand in for them.",
                       workloads,
                       {"cally", "Knight.glb", "Humanoid.glb", "Dragon.glb", "RobotExpressive.glb"},
                       compareWithLimits},
                      argc, argv);
}
