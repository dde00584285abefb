#pragma once

#include "pipeline/load_context.hpp"

#include <sinew/core/scene_data.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/save.hpp>

// Scene XML, as docs/sinew-formats.md describes it.
namespace sinew::io::scene_xml {

inline constexpr const char* rootName = "sinew-scene";
inline constexpr std::int32_t version = 2;

/// Loads the assets too. Throws Failure, and leaves validation to its caller.
SceneData read(const SourceFile& file, const LoadOptions& options, LoadContext& context);

/// The scene must be valid. The XML file comes last. Throws Failure.
std::vector<OutputFile> write(const SceneData& scene, const std::filesystem::path& file, const SaveOptions& options);

} // namespace sinew::io::scene_xml
