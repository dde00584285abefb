#pragma once

#include "commands.hpp"

#include <sinew/core/model_data.hpp>

namespace sinew::tools {

struct Input {
    ModelData model;
    Warnings warnings;
};

/// Loads the model and prints its warnings.
Result<Input> loadInput(const InputArguments& arguments);

/// The clip with that number, or else the first with that name. The error lists the clips that there are.
Result<std::size_t> findClip(const ModelData& model, const std::string& nameOrIndex);

} // namespace sinew::tools
