#pragma once

#include "options.hpp"

// The ways to run the demo.
namespace demo {

/// False if there is no display.
Result<bool> runInWindow(const Cast& cast, const Options& options, sinew::Executor& executor);
/// Simulates at a fixed step, writes a picture of the last frame and a film of the last few seconds, and prints the
/// figures.
Result<void> runHeadless(const Cast& cast, const Options& options, sinew::Executor& executor,
                         const std::filesystem::path& folder);

Result<void> exportCast(const std::filesystem::path& folder);
/// A row for each clip, and a last one for the looks and the levels of detail.
Result<void> writeContactSheet(const Actor& actor, const std::filesystem::path& file);

} // namespace demo
