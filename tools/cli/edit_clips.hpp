#pragma once

#include "cli/input.hpp"

namespace sinew::tools {

/// Adds the clips of --retarget to the model, and then applies --settings. Gives the report of the bones left out.
Result<std::string> editClips(Input& input, const ConvertArguments& arguments, const FileSystem& fileSystem);

} // namespace sinew::tools
