#pragma once

#include "cli/commands.hpp"

#include <CLI/CLI.hpp>

namespace sinew::tools {

CLI::Validator hasExtension(const std::vector<std::string>& extensions);
void addInputOptions(CLI::App& command, InputArguments& input);
void addClipAndTime(CLI::App& command, std::optional<std::string>& clip, float& time, const char* timeDescription);
void addUpAxis(CLI::App& command, std::optional<UpAxis>& up);
void addImageLimit(CLI::App& command, InputArguments& input);

// Each adds a subcommand that fills in the arguments.
CLI::App* addInfo(CLI::App& program, InfoArguments& arguments);
CLI::App* addPose(CLI::App& program, PoseArguments& arguments);
CLI::App* addConvert(CLI::App& program, ConvertArguments& arguments);
CLI::App* addRender(CLI::App& program, RenderArguments& arguments);
CLI::App* addView(CLI::App& program, ViewArguments& arguments);

} // namespace sinew::tools
