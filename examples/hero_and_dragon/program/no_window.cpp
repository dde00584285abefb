#include "modes.hpp"

// For a build without SDL or Dear ImGui.
sinew::Result<bool> demo::runInWindow(const Archetypes& /*archetypes*/, const Options& /*options*/,
                                      sinew::Executor& /*executor*/) {
    return false;
}
