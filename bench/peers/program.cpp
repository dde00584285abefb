#include "peers/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <getopt.h>

#include <array>
#include <charconv>
#include <optional>
#include <stdexcept>

namespace sinew::bench {
namespace {

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

std::string usage(const Program& program) {
    return fmt::format("Usage: {} --assets DIR [--json] [--only WORKLOAD] [--model NAME] [--rounds N]\n\n{}\n\n"
                       "  --assets DIR     The folder that holds the models, under cal3d/ and gltf/.\n"
                       "  --json           Print only the ratios of each peer's figure to sinew's.\n"
                       "  --only WORKLOAD  May be repeated: {}.\n"
                       "  --model NAME     May be repeated: {}.\n"
                       "  --rounds N       Turns that each contender gets (default {}).\n",
                       program.name, program.purpose, fmt::join(program.workloads, ", "),
                       fmt::join(program.models, ", "), Options{}.rounds);
}

/// Those of `all` that are chosen, once each and in its order. No choice means all.
std::vector<std::string> narrow(std::vector<std::string> all, const std::vector<std::string>& chosen) {
    std::erase_if(all,
                  [&](const std::string& name) { return !chosen.empty() && std::ranges::count(chosen, name) == 0; });
    return all;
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

/// None if help is asked for.
std::optional<Options> parseOptions(const Program& program, int argc, char** argv) {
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
            options.workloads.push_back(oneOf(program.workloads, optarg, "workload"));
            break;
        case 'm':
            options.models.push_back(oneOf(program.models, optarg, "model"));
            break;
        case 'r':
            options.rounds = parseRounds(optarg);
            break;
        case 'h':
            return std::nullopt;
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
    options.workloads = narrow(program.workloads, options.workloads);
    options.models = narrow(program.models, options.models);
    return options;
}

void printJson(const std::vector<Record>& records) {
    std::vector<std::string> lines(records.size());
    std::ranges::transform(records, lines.begin(), [](const Record& record) {
        return fmt::format(R"({{"workload": "{}", "model": "{}", "peer": "{}", "ratio": {:.3f}}})", record.workload,
                           record.model, record.peer, record.ratio);
    });
    fmt::print("[\n  {}\n]\n", fmt::join(lines, ",\n  "));
}

} // namespace

int runProgram(const Program& program, int argc, char** argv) {
    try {
        const std::optional<Options> options = parseOptions(program, argc, argv);
        if (!options) {
            fmt::print("{}", usage(program));
            return 0;
        }
        const std::vector<Record> records = program.compare(*options);
        if (options->json) {
            printJson(records);
        }
        return 0;
    } catch (const UsageError& error) {
        fmt::print(stderr, "{}: {}\n\n{}", program.name, error.what(), usage(program));
        return 2;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}: {}\n", program.name, error.what());
        return 1;
    }
}

} // namespace sinew::bench
