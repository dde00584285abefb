#include "peers/character.hpp"
#include "peers/workloads.hpp"

#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <stdexcept>

namespace sinew::bench {
namespace {

constexpr std::size_t modelByteTarget = 6000;
constexpr std::size_t memberByteTarget = 256;

struct Options {
    std::filesystem::path assets;
    std::vector<std::string> workloads; // empty for all
    std::vector<std::string> models;    // likewise
    std::size_t rounds = 17;
    bool json = false;
    bool help = false;
};

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

std::vector<std::string> workloadNames() {
    std::vector<std::string> names;
    for (const Workload& workload : workloads()) {
        names.emplace_back(workload.name);
    }
    return names;
}

std::string usage() {
    return fmt::format(
        "Usage: sinew_bench_peers --assets DIR [--json] [--only WORKLOAD] [--model NAME] [--rounds N]\n\n"
        "Times sinew against Cal3D and, if built with SINEW_OZZ_ROOT, ozz-animation.\n\n"
        "  --assets DIR     The folder that holds cal3d/cally and cal3d/paladin.\n"
        "  --json           Print only the ratios of each peer's median time to sinew's.\n"
        "  --only WORKLOAD  May be repeated: {}.\n"
        "  --model NAME     May be repeated: {}.\n"
        "  --rounds N       Turns that each contender gets (default {}).\n",
        fmt::join(workloadNames(), ", "), fmt::join(characterNames(), ", "), Options{}.rounds);
}

std::string oneOf(const std::vector<std::string>& names, const char* name, const char* kind) {
    if (std::ranges::find(names, name) == names.end()) {
        throw UsageError{fmt::format("no {} is called \"{}\"", kind, name)};
    }
    return name;
}

std::size_t parseRounds(std::string_view text) {
    std::size_t rounds = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), rounds).ptr != text.data() + text.size() ||
        rounds == 0) {
        throw UsageError{fmt::format("--rounds needs a whole number above 0, not \"{}\"", text)};
    }
    return rounds;
}

Options parseOptions(int argc, char** argv) {
    const std::array<option, 7> known{{{"assets", required_argument, nullptr, 'a'},
                                       {"json", no_argument, nullptr, 'j'},
                                       {"only", required_argument, nullptr, 'o'},
                                       {"model", required_argument, nullptr, 'm'},
                                       {"rounds", required_argument, nullptr, 'r'},
                                       {"help", no_argument, nullptr, 'h'},
                                       {}}};
    Options options;
    for (int code = 0; (code = getopt_long(argc, argv, "h", known.data(), nullptr)) != -1;) {
        switch (code) {
        case 'a':
            options.assets = optarg;
            break;
        case 'j':
            options.json = true;
            break;
        case 'o':
            options.workloads.push_back(oneOf(workloadNames(), optarg, "workload"));
            break;
        case 'm':
            options.models.push_back(oneOf(characterNames(), optarg, "model"));
            break;
        case 'r':
            options.rounds = parseRounds(optarg);
            break;
        case 'h':
            return {.help = true};
        default:
            throw UsageError{"bad option"};
        }
    }
    if (optind < argc) {
        throw UsageError{fmt::format("unexpected argument \"{}\"", argv[optind])};
    }
    if (options.assets.empty()) {
        throw UsageError{"--assets is needed"};
    }
    return options;
}

bool isChosen(const std::vector<std::string>& chosen, std::string_view name) {
    return chosen.empty() || std::ranges::find(chosen, name) != chosen.end();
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

void printRow(const Workload& workload, std::span<const Measurement> results) {
    const char* unit = workload.per == Per::Bone ? "bone" : workload.per == Per::Vertex ? "vertex" : "member";
    fmt::print("{:<18} {:<6} {:>9}", workload.name, unit, formatTime(results[0].nanoseconds));
    for (const Measurement& peer : results.subspan(1)) {
        const double ratio = peer.nanoseconds / results[0].nanoseconds;
        const double target = peer.contender == "cal3d" ? workload.cal3dTarget : workload.ozzTarget;
        fmt::print(" | {:>9} {:>6.2f} {:>6} {:<4} {:>7.1e}", formatTime(peer.nanoseconds), ratio, target,
                   ratio < target ? "MISS" : "", peer.disagreement);
    }
    fmt::print("\n");
    std::fflush(stdout);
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

void compareWithPeers(const Options& options) {
    std::vector<std::string> records;
    for (const std::string& name : characterNames()) {
        if (!isChosen(options.models, name)) {
            continue;
        }
        const Character character = loadCharacter(name, options.assets);
        const std::vector<std::unique_ptr<Contender>> contenders = contendersFor(character);
        if (!options.json) {
            printHeading(character, contenders);
        }
        for (const Workload& workload : workloads()) {
            if (!isChosen(options.workloads, workload.name) || (workload.playback.cloth && !character.cal3d)) {
                continue;
            }
            const std::vector<Measurement> results = measure(workload, character.rig, contenders, options.rounds);
            if (!options.json) {
                printRow(workload, results);
            }
            for (const Measurement& peer : std::span{results}.subspan(1)) {
                records.push_back(fmt::format(R"({{"workload": "{}", "model": "{}", "peer": "{}", "ratio": {:.3f}}})",
                                              workload.name, name, peer.contender,
                                              peer.nanoseconds / results[0].nanoseconds));
            }
        }
        if (!options.json) {
            printMemory(character);
        }
    }
    if (options.json) {
        fmt::print("[\n  {}\n]\n", fmt::join(records, ",\n  "));
    } else {
        fmt::print(
            "Medians of thread CPU time. \"differs\" is the largest distance from sinew's output, over the height.\n");
    }
}

} // namespace
} // namespace sinew::bench

int main(int argc, char** argv) {
    using namespace sinew::bench;
    try {
        if (const Options options = parseOptions(argc, argv); options.help) {
            fmt::print("{}", usage());
        } else {
            compareWithPeers(options);
        }
        return 0;
    } catch (const UsageError& error) {
        fmt::print(stderr, "sinew_bench_peers: {}\n\n{}", error.what(), usage());
        return 2;
    } catch (const std::exception& error) {
        fmt::print(stderr, "sinew_bench_peers: {}\n", error.what());
        return 1;
    }
}
