#pragma once

#include "formats/cal3d/config_notes.hpp"
#include "formats/cal3d/recognise.hpp"

namespace sinew::io::cal3d {

struct ConfigEntry {
    ConfigKey key = ConfigKey::Skeleton;
    std::string place;               ///< "file: line 12"
    SourceFile file;                 ///< Found, but not read.
    std::optional<std::string> name; ///< Of the part, if a comment gives one.
};

/// Whether it is a plain word that neither names a file nor says where to find one.
bool isApplicationKey(std::string_view key);

/// Adds to `notes` what else the file says.
std::vector<ConfigEntry> readConfig(const SourceFile& config, ConfigNotes& notes, LoadContext& context);

/// The fingerprint of each file that sinew made for this .cfg, by the file's name.
std::map<std::string, std::string> madeFilesOf(const SourceFile& config, const Limits& limits);

} // namespace sinew::io::cal3d
