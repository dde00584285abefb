#pragma once

#include "app/adapter_kind.hpp"

#include <sinew/core/limits.hpp>
#include <sinew/core/model_data.hpp>
#include <sinew/core/result.hpp>
#include <sinew/io/lod.hpp>

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// These are filled from the command line, so that the commands need not compile CLI11.
namespace sinew::tools {

/// What every command takes: one model or scene, and how to read it.
struct InputArguments {
    std::vector<std::string> files;
    std::string root;
    Limits limits;
    std::size_t threads = 0; ///< For baking and for drawing; 0 is one for each core.
    bool rotateXAxis = false;
    bool invertV = false;
    bool flipWinding = false;
    bool smoothNormals = false;
    bool prune = false;
    std::vector<std::string> keep;
    std::vector<std::uint32_t> parts;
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
    std::optional<UpAxis> up; ///< None for the model's own.
    bool closeLoops = false;
    bool xml = false;
    bool scene = false; ///< The output is scene XML.
    bool cook = false;  ///< The output is a .sinew file, which the rest are for.
    std::optional<float> tolerance;
    bool tangents = false;
    bool generateLod = false;
    LodOptions lod;
    std::string settings;
    std::vector<std::string> retarget; ///< The files of the model whose clips are taken.
    std::vector<std::string> retargetClips;
    std::vector<std::string> bonePairs; ///< Each is SOURCE=TARGET.
};

/// How `render` and `view` set the model up.
struct PreviewArguments {
    std::optional<UpAxis> up; ///< None for the model's own.
    std::vector<std::string> hidden;
    std::optional<std::string> materialSet;
    float lodLevel = 1.0F;
};

struct RenderArguments {
    InputArguments input;
    PreviewArguments preview;
    std::string output;
    bool animated = false; ///< The output is a GIF.
    std::optional<std::string> clip;
    float time = 0.0F;
    std::optional<app::AdapterKind> adapter; ///< If none, software.
    std::array<std::int32_t, 2> size{640, 480};
    std::int32_t samples = 1; ///< Along each side of a pixel.
    std::optional<std::array<float, 3>> eye;
    std::optional<std::array<float, 3>> target;
    std::optional<float> fov;                     ///< Degrees.
    std::optional<std::array<int, 3>> background; ///< From 0 to 255.
    bool unlit = false;
    bool nearest = false;
    bool skeleton = false;
};

struct ViewArguments {
    InputArguments input;
    PreviewArguments preview;
    std::optional<std::string> clip;
    std::optional<app::AdapterKind> adapter; ///< If none, OpenGL ES where the window can have it.
    std::array<std::int32_t, 2> size{1180, 760};
    std::string screenshot; ///< Empty for a new file each time.
};

/// A subcommand with its arguments bound.
struct Command {
    std::string name;
    std::string firstFile;
    std::function<Result<void>()> run;
};

/// The command, or else the exit status, once the help or the mistake has been printed.
[[nodiscard]] std::variant<Command, int> parseCommandLine(int argc, char** argv);

Result<void> runConvert(const ConvertArguments& arguments);
Result<void> runInfo(const InfoArguments& arguments);
Result<void> runPose(const PoseArguments& arguments);
Result<void> runRender(const RenderArguments& arguments);
Result<void> runView(const ViewArguments& arguments);

} // namespace sinew::tools
