#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

// The command line and the JSON output that the comparison programs share.

namespace sinew::bench {

struct Options {
    std::filesystem::path assets;
    std::vector<std::string> workloads; ///< Those asked for, or else all.
    std::vector<std::string> models;    ///< Likewise.
    std::size_t rounds = 17;
    bool json = false; ///< Then a comparison prints nothing itself.

    [[nodiscard]] bool wants(std::string_view workload) const {
        return std::ranges::find(workloads, workload) != workloads.end();
    }
};

struct Record {
    std::string workload;
    std::string model;
    std::string peer;
    double ratio = 0.0; ///< The peer's time or size over sinew's.
};

struct Program {
    std::string_view name;
    std::string_view purpose;
    std::vector<std::string> workloads;
    std::vector<std::string> models;
    std::vector<Record> (*compare)(const Options& options) = nullptr;
};

/// Gives the exit status: 1 if the comparison throws, 2 for bad usage.
[[nodiscard]] int runProgram(const Program& program, int argc, char** argv);

} // namespace sinew::bench
