#pragma once

#include "commands.hpp"

#include <sinew/core/core_model.hpp>
#include <sinew/io/file_system.hpp>

namespace sinew::tools {

struct Input {
    ModelData model;
    Warnings warnings;
    /// Set for a .sinew file that no option changes. `model` is then its toData().
    std::shared_ptr<const CoreModel> cooked;
};

/// Whether the file is a regular one that starts as a .sinew file does.
bool isCookedFile(const std::string& path);

/// Loads the model and prints its warnings. A null `fileSystem` means the disk.
Result<Input> loadInput(const InputArguments& arguments, const FileSystem* fileSystem = nullptr);

/// The clip with that number, or else the first with that name. The error lists the clips that there are.
Result<std::size_t> findClip(const ModelData& model, const std::string& nameOrIndex);

} // namespace sinew::tools
