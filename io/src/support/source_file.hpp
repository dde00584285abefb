#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace sinew::io {

struct SourceFile {
    std::string name; ///< Its path as the user would write it; for messages and for the names of parts.
    std::string path; ///< What the FileSystem opens.
    std::string root; ///< The canonical folder that its references must stay in.
    std::vector<std::byte> bytes;
    /// Set if the root is a default one that holds a person's own files: the folder of the file that the caller named.
    /// Of the rest of the root, only folders with a name such as `textures` are then within reach.
    std::string ownFolder;
};

} // namespace sinew::io
