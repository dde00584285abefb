#pragma once

#include "pipeline/formats.hpp"

// sinew's own .sinew files, whose bytes core reads and writes.
namespace sinew::io::cooked {

FileFormat recognise(std::span<const std::byte> bytes);
extern const FormatCodec codec;

std::vector<std::byte> write(SaveContext& context);
std::vector<std::byte> writeBaked(const CoreModel& model, SaveContext& context);

} // namespace sinew::io::cooked
