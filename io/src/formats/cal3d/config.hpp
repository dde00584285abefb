#pragma once

#include "formats/cal3d/config_notes.hpp"

#include <cstdint>

namespace sinew::io::cal3d {

/// The keys of a .cfg that name a file.
enum class ConfigKey : std::uint8_t { Skeleton, Mesh, BlendMesh, Animation, Material };

struct ConfigEntry {
    ConfigKey key = ConfigKey::Skeleton;
    std::string place;               ///< "file: line 12"
    SourceFile file;                 ///< Found, but not read.
    std::optional<std::string> name; ///< Of the part, if a comment gives one.
};

/// Whether some line of the text has such a key.
bool isConfig(std::string_view text);

/// Whether it is a plain word that neither names a file nor says where to find one.
bool isApplicationKey(std::string_view key);

/// Adds to `notes` what else the file says.
std::vector<ConfigEntry> readConfig(const SourceFile& config, ConfigNotes& notes, LoadContext& context);

/// The fingerprint of each file that sinew made for this .cfg, by the file's name.
std::map<std::string, std::string> madeFilesOf(const SourceFile& config, const Limits& limits);

} // namespace sinew::io::cal3d
