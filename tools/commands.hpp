#pragma once

#include <sinew/core/limits.hpp>
#include <sinew/core/result.hpp>

#include <optional>
#include <string>
#include <vector>

// main.cpp fills these from the command line, so that the commands need not compile CLI11.
namespace sinew::tools {

/// What every command takes: one model, and how to read it.
struct InputArguments {
    std::vector<std::string> files;
    std::string root;
    Limits limits;
    bool rotateXAxis = false;
    bool invertV = false;
    bool flipWinding = false;
    bool prune = false;
    std::vector<std::string> keep;
};

struct InfoArguments {
    InputArguments input;
    bool json = false;
};

struct PoseArguments {
    InputArguments input;
    std::optional<std::string> clip;
    float time = 0.0F;
    bool json = false;
    std::string output;
};

struct ConvertArguments {
    InputArguments input;
    std::string output;
    std::string up; ///< "y", "z", or empty for the model's own.
    bool closeLoops = false;
    bool xml = false;
    bool cook = false; ///< The output is a .sinew file, which the rest are for.
    std::optional<float> tolerance;
    bool tangents = false;
    bool generateLod = false;
};

Result<void> runConvert(const ConvertArguments& arguments);
Result<void> runInfo(const InfoArguments& arguments);
Result<void> runPose(const PoseArguments& arguments);

} // namespace sinew::tools
