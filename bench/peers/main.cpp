#include "peers/character.hpp"
#include "peers/ik_workloads.hpp"
#include "peers/program.hpp"
#include "peers/workloads.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <iterator>

namespace sinew::bench {
namespace {

constexpr std::size_t modelByteTarget = 6000;
constexpr std::size_t memberByteTarget = 256;

std::vector<std::string> workloadNames() {
    std::vector<std::string> names;
    for (const Workload& workload : workloads()) {
        names.emplace_back(workload.name);
    }
    for (const IkWorkload& workload : ikWorkloads) {
        names.emplace_back(workload.name);
    }
    return names;
}

std::vector<std::unique_ptr<Contender>> contendersFor(const Character& character) {
    std::vector<std::unique_ptr<Contender>> contenders;
    contenders.push_back(makeSinewContender(character));
    if (character.cal3d) {
        contenders.push_back(makeCal3dContender(character));
    }
#ifdef SINEW_HAS_OZZ
    contenders.push_back(makeOzzContender(character.rig));
#endif
    return contenders;
}

void printHeading(const Character& character, std::span<const std::unique_ptr<Contender>> contenders) {
    fmt::print("{}: {} bones, {} vertices; {} kernels\n{:<18} {:<6} {:>9}", character.name, character.rig.bones.size(),
               character.rig.vertices.size(), sinewKernels(), "workload", "ns per", "sinew");
    for (const std::unique_ptr<Contender>& peer : contenders.subspan(1)) {
        fmt::print(" | {:>9} {:>6} {:>6}      {:>7}", peer->name(), "ratio", "target", "differs");
    }
    fmt::print("\n");
}

std::string formatTime(double nanoseconds) {
    return fmt::format("{:.{}f}", nanoseconds, nanoseconds < 100.0 ? 2 : 0);
}

void printPeer(double nanoseconds, double ratio, std::optional<double> target, float disagreement) {
    fmt::print(" | {:>9} {:>6.2f} {:>6} {:<4} {:>7.1e}", formatTime(nanoseconds), ratio,
               target ? fmt::format("{:.3g}", *target) : "-", target && ratio < *target ? "MISS" : "", disagreement);
}

void printRow(const Character& character, const Workload& workload, std::span<const Measurement> results) {
    const char* unit = workload.per == Per::Bone ? "bone" : workload.per == Per::Vertex ? "vertex" : "member";
    fmt::print("{:<18} {:<6} {:>9}", workload.name, unit, formatTime(results[0].nanoseconds));
    if (character.cal3d && (results.size() < 2 || results[1].contender != "cal3d")) {
        fmt::print(" | {:>36}", ""); // Cal3D cannot do this work
    }
    for (const Measurement& peer : results.subspan(1)) {
        printPeer(peer.nanoseconds, peer.nanoseconds / results[0].nanoseconds,
                  targetRatio(workload, character.name, peer.contender), peer.disagreement);
    }
    fmt::print("\n");
    std::fflush(stdout);
}

void printIkRow(const Character& character, const IkWorkload& workload, const IkMeasurement& result) {
    fmt::print("{:<18} {:<6} {:>9}", workload.name, "goal", formatTime(result.sinewNanoseconds));
    if (character.cal3d) {
        fmt::print(" | {:>36}", ""); // Cal3D has no IK
    }
    if (const std::optional<double> peer = result.peerNanoseconds) {
        printPeer(*peer, *peer / result.sinewNanoseconds, ikTargetRatio, result.disagreement);
    }
    fmt::print("\n");
}

void compareIk(const Character& character, const Options& options, std::vector<Record>& records) {
#ifdef SINEW_HAS_OZZ
    constexpr MakeIkContender makePeer = makeOzzIkContender;
#else
    constexpr MakeIkContender makePeer = nullptr;
#endif
    std::vector<IkWorkload> chosen;
    std::ranges::copy_if(ikWorkloads, std::back_inserter(chosen),
                         [&](const IkWorkload& workload) { return options.wants(workload.name); });
    const std::vector<IkMeasurement> results = measureIk(chosen, character, makePeer, options.rounds);
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        const IkMeasurement& result = results[index];
        if (!options.json) {
            printIkRow(character, chosen[index], result);
        }
        if (result.peerNanoseconds) {
            records.push_back({std::string{chosen[index].name}, character.name, "ozz",
                               *result.peerNanoseconds / result.sinewNanoseconds});
        }
    }
}

std::string formatBytes(std::size_t bytes, std::size_t target) {
    return fmt::format("{} (target {}{})", bytes, target, bytes > target ? " MISS" : "");
}

void printMemory(const Character& character) {
    const MemoryUse use = measureMemory(character);
    // A Model grows with its skeleton, and the target is set for cally's.
    fmt::print("bytes: Model {}, Crowd member {}, clips {}\n\n",
               character.name == "cally" ? formatBytes(use.model, modelByteTarget) : std::to_string(use.model),
               formatBytes(use.crowdMember, memberByteTarget), fmt::join(use.clips, " / "));
}

std::vector<Record> compareWithPeers(const Options& options) {
    std::vector<Record> records;
    for (const std::string& name : options.models) {
        const Character character = loadCharacter(name, options.assets);
        const std::vector<std::unique_ptr<Contender>> contenders = contendersFor(character);
        if (!options.json) {
            printHeading(character, contenders);
        }
        for (const Workload& workload : workloads()) {
            if (!options.wants(workload.name) || (workload.playback.cloth && !character.cal3d)) {
                continue;
            }
            const std::vector<Measurement> results = measure(workload, character.rig, contenders, options.rounds);
            if (!options.json) {
                printRow(character, workload, results);
            }
            for (const Measurement& peer : std::span{results}.subspan(1)) {
                records.push_back({std::string{workload.name}, name, std::string{peer.contender},
                                   peer.nanoseconds / results[0].nanoseconds});
            }
        }
        compareIk(character, options, records);
        if (!options.json) {
            printMemory(character);
        }
    }
    if (!options.json) {
        fmt::print(
            "Medians of thread CPU time. \"differs\" is the largest distance from sinew's output, over the height.\n");
    }
    return records;
}

} // namespace
} // namespace sinew::bench

int main(int argc, char** argv) {
    using namespace sinew::bench;
    return runProgram({"sinew_bench_peers",
                       "Times sinew against Cal3D and, if built with SINEW_OZZ_ROOT, ozz-animation.", workloadNames(),
                       characterNames(), compareWithPeers},
                      argc, argv);
}
