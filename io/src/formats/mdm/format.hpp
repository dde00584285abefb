#pragma once

#include "pipeline/formats.hpp"

// Mobile Dragon's scenes and animations, and their LOD settings.
namespace sinew::io::mdm {

FileFormat recognise(std::span<const std::byte> bytes);
extern const FormatCodec codec;

} // namespace sinew::io::mdm
