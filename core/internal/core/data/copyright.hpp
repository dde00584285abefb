#pragma once

#include <string>
#include <string_view>

namespace sinew::detail {

/// For a model made of several: each credit is kept once, on a line of its own.
inline void addCopyright(std::string& credits, std::string_view more) {
    while (!more.empty()) {
        const std::string line{more.substr(0, more.find('\n'))};
        more.remove_prefix(more.size() > line.size() ? line.size() + 1 : line.size());
        if (!line.empty() && ('\n' + credits + '\n').find('\n' + line + '\n') == std::string::npos) {
            credits.append(credits.empty() ? "" : "\n").append(line);
        }
    }
}

} // namespace sinew::detail
