#pragma once

#include <sinew/core/result.hpp>

#include <chrono>
#include <cstdio>
#include <string>

namespace sinew::tools {

/// A progress callback that is silent for quick work; after that, it prints a line each second.
template <typename Clock = std::chrono::steady_clock>
class ProgressLines {
public:
    ProgressLines(const char* verb, const char* parts) : verb_(verb), parts_(parts) {}

    template <typename Progress>
    Result<void> operator()(const Progress& progress) {
        if (const auto now = Clock::now(); now - last_ >= std::chrono::seconds{1}) {
            last_ = now;
            const std::string next =
                progress.fraction > 0.0F
                    ? ", and " + std::to_string(static_cast<int>(100.0F * progress.fraction)) + "% of the next"
                    : "";
            std::fprintf(stderr, "sinew: %s %zu of %zu %s%s\n", verb_, progress.done, progress.total, parts_,
                         next.c_str());
        }
        return {};
    }

private:
    const char* verb_;
    const char* parts_;
    typename Clock::time_point last_ = Clock::now();
};

} // namespace sinew::tools
