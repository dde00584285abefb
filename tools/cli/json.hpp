#pragma once

#include "cli/summary.hpp"

#include <sinew/instance/skeleton.hpp>

// All the JSON that the command prints. It is ASCII, and ends in a new line. Names in files may be any bytes; those
// that are not UTF-8 become U+FFFD.
namespace sinew::tools {

[[nodiscard]] std::string infoJson(const Input& input, const SceneContents& contents);
[[nodiscard]] std::string poseJson(const Skeleton& skeleton, std::span<const BoneId> bones);

} // namespace sinew::tools
