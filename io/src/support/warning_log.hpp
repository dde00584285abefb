#pragma once

#include <sinew/core/result.hpp>

#include <fmt/format.h>

namespace sinew::io {

/// The warnings of one load. It keeps only the first thousand, since a small file can cause millions.
class WarningLog {
public:
    template <typename... Args>
    void warn(fmt::format_string<Args...> format, Args&&... args) {
        add(fmt::format(format, std::forward<Args>(args)...));
    }

    [[nodiscard]] const Warnings& warnings() const { return warnings_; }

private:
    static constexpr std::size_t mostWarnings = 1000;

    void add(std::string warning) {
        if (warnings_.size() < mostWarnings) {
            warnings_.push_back(std::move(warning));
        } else if (warnings_.size() == mostWarnings) {
            warnings_.emplace_back("further warnings are left out");
        }
    }

    Warnings warnings_;
};

} // namespace sinew::io
