#pragma once

#include "pipeline/load_context.hpp"

#include <map>

// What a .cfg says besides which files it lists: a copyright, and keys that belong to a viewer or a game.
namespace sinew::io::cal3d {

/// The first line of every .cfg that sinew writes.
inline constexpr std::string_view writtenHeading = "# Cal3D model. Z is up.";
/// A comment, because Cal3D's demo refuses a key that it does not know.
inline constexpr std::string_view copyrightComment = "# Copyright:";
/// Before a part's line, as in `# Name: hero_Walk.caf is "Walk"`, since a Cal3D part has no name but its file's.
inline constexpr std::string_view nameComment = "# Name: ";
/// Before the fingerprint and the name of a file that the save made.
inline constexpr std::string_view madeComment = "# Made: ";

using ConfigValues = std::map<std::string, std::string>;

struct ConfigNotes {
    std::string copyright;
    ConfigValues values;
};

/// ModelData::extras for them: `{"cfg":{"scale":0.5}}`, or empty for none.
std::string toExtras(const ConfigValues& values);

struct ValuesInExtras {
    ConfigValues values; ///< Only those that are safe to write as a line of a .cfg.
    bool isAll = true;   ///< Whether the extras hold nothing else.
};
ValuesInExtras valuesIn(std::string_view extras, const Limits& limits);

/// The lines that start a .cfg.
std::string toLines(const ConfigNotes& notes);

} // namespace sinew::io::cal3d
