#pragma once

#include "pipeline/load_context.hpp"

#include <sinew/core/scene_data.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/save.hpp>

// A scene in one .sinew file: its meshes as one model, and in a section of their own the files of its XML form.
// Both functions throw Failure.
namespace sinew::io::cooked_scene {

/// Leaves validation to its caller.
SceneData read(const SourceFile& file, const LoadOptions& options, LoadContext& context);

OutputFile write(const SceneData& scene, const std::filesystem::path& file, const SaveOptions& options);

} // namespace sinew::io::cooked_scene
