#include "cli/commands.hpp"

namespace sinew::tools {

Result<void> runView(const ViewArguments& /*arguments*/) {
    return Error{ErrorCode::Unsupported,
                 "this build has no viewer, which needs SDL2 and Dear ImGui; `sinew render` draws to a file"};
}

} // namespace sinew::tools
