#pragma once

#include "pipeline/formats.hpp"

// sinew's own scene XML, which refers to its assets' files.
namespace sinew::io::scene_xml {

FileFormat recognise(std::span<const std::byte> bytes);
extern const FormatCodec codec;

} // namespace sinew::io::scene_xml

// A scene in one .sinew file: its meshes as one model, and in a section of their own the files of its XML form.
namespace sinew::io::cooked_scene {

FileFormat recognise(std::span<const std::byte> bytes);
extern const FormatCodec codec;

} // namespace sinew::io::cooked_scene
