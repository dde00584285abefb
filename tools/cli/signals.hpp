#pragma once

namespace sinew::tools {

/// Call on the main thread, before any other starts. writeFiles() makes signals wait until no temporary file is left,
/// but only on its own thread, so others must pass theirs on. A window keeps Ctrl-C and SIGTERM, which close it.
void sendSignalsToThisThread(bool opensWindow);

} // namespace sinew::tools
