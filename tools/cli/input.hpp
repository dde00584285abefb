#pragma once

#include "cli/commands.hpp"

#include <sinew/io/scene_files.hpp>

#include <functional>

namespace sinew::tools {

struct Input {
    ModelData model; ///< Of a scene, only the materials and images until flattenInput().
    Warnings warnings;
    /// Set for a .sinew file that no option changes. `model` is then its toData().
    std::shared_ptr<const CoreModel> cooked;
    std::optional<SceneData> scene;
    std::size_t threads = 0; ///< To bake it on; 0 is one for each core.
};

/// Unknown unless it is a regular file.
FileFormat identifyFile(const std::string& path);

/// Loads the model or scene, and prints its warnings. A null `fileSystem` means the disk.
Result<Input> loadInput(const InputArguments& arguments, const FileSystem* fileSystem = nullptr);

/// Gives a scene's `model` all its meshes. A model stays as it is.
Result<void> flattenInput(Input& input, const Limits& limits, Warnings* losses = nullptr);

/// As loadInput(), but a model too becomes a scene, which holds it. Prints nothing.
Result<SceneData> loadAsScene(const InputArguments& arguments, const FileSystem* fileSystem, Warnings* warnings);

struct Matches {
    std::vector<std::size_t> indices;
    std::string choices; ///< Every index and name, for a message.
};

/// The one with that number, or else all with that name.
Matches match(const std::string& nameOrIndex, std::size_t count,
              const std::function<std::string_view(std::size_t)>& nameOf);

/// The clip with that number, or else the first with that name. The error lists the clips that there are.
Result<std::size_t> findClip(const ModelData& model, const std::string& nameOrIndex);

struct BakedClip {
    std::shared_ptr<const CoreModel> core;
    std::optional<AnimationId> clip;
};

/// Bakes the model with all its clips, and prints the warnings.
Result<std::shared_ptr<const CoreModel>> bakeInput(const Input& input, const Limits& limits);
/// Bakes only the chosen clip, if any, since baking the others would be wasted.
Result<BakedClip> bakeWithClip(Input& input, const std::optional<std::string>& nameOrIndex, const Limits& limits);

} // namespace sinew::tools
