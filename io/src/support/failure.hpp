#pragma once

#include "support/paths.hpp"

#include <core/base/limit_errors.hpp>
#include <core/base/out_of_memory.hpp>

#include <fmt/format.h>

#include <exception>
#include <new>
#include <string_view>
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

/// The text has the place and the verb, as in "hero.glb: 9000 bones exceed". `needed` is the limit that would do.
template <typename... Args>
[[noreturn]] void failLimit(const detail::Limit& limit, const Limits& limits, std::uint64_t needed,
                            fmt::format_string<Args...> format, Args&&... args) {
    throw Failure{detail::limitExceeded(fmt::format(format, std::forward<Args>(args)...), limit, limits, needed)};
}

/// Why a format that a CMake option has switched off is Unsupported.
inline std::string switchedOffCause(std::string_view format, std::string_view option) {
    return fmt::format("this build of sinew has no {} support; build it with {} on", format, option);
}

template <typename T>
T orFail(Result<T> result) {
    if (!result) {
        throw Failure{result.error()};
    }
    return std::move(result).value();
}

/// Calls a function that returns a Result. This is where exceptions end: ours, the standard library's, and those of
/// the caller's FileSystem or callback. `name` is blamed for those that name nothing themselves.
template <typename Function>
auto guarded(std::string_view name, const Function& function) -> decltype(function()) {
    // Making the error takes memory too.
    return detail::catchOutOfMemory(name, [&]() -> decltype(function()) {
        try {
            return function();
        } catch (const Failure& failure) {
            return failure.error();
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& exception) {
            return Error{ErrorCode::Io, fmt::format("{}: {}", name, exception.what())};
        } catch (...) {
            return Error{ErrorCode::Io, fmt::format("{}: the file system or a callback threw an exception", name)};
        }
    });
}

/// Calls guarded() with the path as the name. Making that name may run out of memory too.
template <typename Function>
auto guardedFor(const std::filesystem::path& file, const Function& function) -> decltype(function()) {
    return guarded("a file", [&] { return guarded(pathToUtf8(file), function); });
}

} // namespace sinew::io
