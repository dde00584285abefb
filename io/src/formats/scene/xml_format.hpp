#pragma once

#include "pipeline/load_context.hpp"

#include <sinew/core/scene_data.hpp>
#include <sinew/io/load.hpp>

// Scene XML, as docs/sinew-formats.md describes it.
namespace sinew::io::scene_xml {

inline constexpr const char* rootName = "sinew-scene";
inline constexpr std::int32_t version = 2;

bool recognises(std::span<const std::byte> bytes);
/// Loads the assets too. Throws Failure, and leaves validation to its caller.
SceneData read(const SourceFile& file, const LoadOptions& options, LoadContext& context);

/// XML cannot hold control characters, or bytes that are not UTF-8. They become %HH, as does a % that would read so.
std::string escapeBytes(std::string_view text);
std::string unescapeBytes(std::string_view text);

} // namespace sinew::io::scene_xml
