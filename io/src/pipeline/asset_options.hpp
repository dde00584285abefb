#pragma once

#include <sinew/io/load.hpp>

// The load options that change a model's frame or its ids, as the words of AssetData::options.
namespace sinew::io {

std::vector<std::string> toOptionWords(const LoadOptions& options);
/// False for a word that is unknown.
bool applyOptionWord(std::string_view word, LoadOptions& options);

} // namespace sinew::io
