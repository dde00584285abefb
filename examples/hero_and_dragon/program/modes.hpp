#pragma once

#include "characters/archetype.hpp"
#include "options.hpp"

// The ways to run the demo.
namespace demo {

namespace app = sinew::app;

/// False if there is no display.
Result<bool> runInWindow(const Archetypes& archetypes, const Options& options, sinew::Executor& executor);
/// Simulates at a fixed step, writes a picture of the last frame and a film of the last few seconds, and prints the
/// statistics.
Result<void> runHeadless(const Archetypes& archetypes, const Options& options, sinew::Executor& executor,
                         const std::filesystem::path& folder);

Result<void> exportModels(const std::filesystem::path& folder);
/// A row for each clip, and a last one for the looks and the levels of detail.
Result<void> writeContactSheet(const Archetype& archetype, const std::filesystem::path& file);

} // namespace demo
