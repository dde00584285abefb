#include "modes.hpp"

// For a build without SDL or Dear ImGui.
sinew::Result<bool> demo::runInWindow(const Cast& /*cast*/, const Options& /*options*/, sinew::Executor& /*executor*/) {
    return false;
}
