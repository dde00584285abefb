#pragma once

#include "load_context.hpp"

#include <cstdint>

namespace sinew::io::cal3d {

/// The keys of a .cfg that name a file.
enum class ConfigKey : std::uint8_t { Skeleton, Mesh, BlendMesh, Animation, Material };

struct ConfigEntry {
    ConfigKey key = ConfigKey::Skeleton;
    std::string place; ///< "file: line 12"
    SourceFile file;   ///< Found, but not read.
};

/// Whether some line of the text has such a key.
bool isConfig(std::string_view text);

std::vector<ConfigEntry> readConfig(const SourceFile& config, std::string_view text, LoadContext& context);

} // namespace sinew::io::cal3d
