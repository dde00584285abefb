#pragma once

#include <sinew/core/result.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace sinew {

enum class FileUse : std::uint8_t { Load, SaveModel, SaveScene };

/// The extensions of the model and scene formats in this build, for a file dialog or a help text: in lower case, with
/// their dots, and without repeats. A load goes by content, so it takes other names too, such as those of Cal3D's
/// parts. The result is valid until the program ends. Does not allocate, and any thread may call it.
[[nodiscard]] SINEW_API std::span<const std::string_view> fileExtensions(FileUse use) noexcept;

} // namespace sinew
