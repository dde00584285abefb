#pragma once

#include "commands.hpp"

#include <sinew/instance/model.hpp>

namespace sinew::tools {

/// Fails for a lone clip or material, which has nothing to show. `file` is for messages.
Result<Model> modelToShow(const std::shared_ptr<const CoreModel>& core, const ShowArguments& arguments,
                          const std::string& file);

} // namespace sinew::tools
