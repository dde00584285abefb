#pragma once

#include <sinew/core/result.hpp>

#include <fmt/core.h>

#include <exception>
#include <utility>

namespace sinew::io {

/// How a reader gives up. Every public function turns it back into a Result.
class Failure : public std::exception {
public:
    explicit Failure(Error error) : error_(std::move(error)) {}

    [[nodiscard]] const Error& error() const noexcept { return error_; }
    [[nodiscard]] const char* what() const noexcept override { return error_.message.c_str(); }

private:
    Error error_;
};

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
    throw Failure{{code, fmt::format(format, std::forward<Args>(args)...)}};
}

} // namespace sinew::io
