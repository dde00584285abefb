#pragma once

#include <sinew/export.h>

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace sinew {

/// The kind of a failure, for code to act on.
enum class ErrorCode : std::uint8_t {
    InvalidArgument, ///< The call was wrong: an unknown id, a number that is not finite, a small buffer.
    InvalidAsset,    ///< A file or hand-built data is truncated or inconsistent.
    Unsupported,     ///< The data is valid but needs a version or feature that this build lacks.
    LimitExceeded,   ///< One of the Limits was passed; the message names it.
    NotFound,        ///< No such file or name.
    Io,              ///< A file could not be read or written.
    OutOfMemory,     ///< The Allocator returned null, or working memory ran out.
};

/// Why a call failed.
struct Error {
    ErrorCode code = ErrorCode::InvalidArgument;
    /// Names the file, the place and the cause. May quote a file's bytes, so escape it for its destination.
    std::string message;
};

/// What was skipped or repaired, one line each.
using Warnings = std::vector<std::string>;

namespace detail {
[[noreturn]] SINEW_API void abortWith(const Error& error) noexcept;

/// The error for the next caller. One that there is no memory to copy becomes OutOfMemory.
SINEW_API Error passOn(const Error& error) noexcept;
inline Error passOn(Error&& error) noexcept {
    return std::move(error);
}
} // namespace detail

/// A value or an Error, shaped like std::expected. A call that fails changes nothing.
template <typename T>
class [[nodiscard]] Result {
public:
    template <typename U = T>
    Result(U&& value) requires(std::is_convertible_v<U&&, T> && !std::is_same_v<std::remove_cvref_t<U>, Result>)
        : state_(std::in_place_index<0>, std::forward<U>(value)) {}
    Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

    [[nodiscard]] bool has_value() const noexcept { return state_.index() == 0; }
    explicit operator bool() const noexcept { return has_value(); }

    /// Prints the error and aborts if there is no value; so do `*` and `->`.
    [[nodiscard]] T& value() & noexcept { return checked(*this); }
    [[nodiscard]] const T& value() const& noexcept { return checked(*this); }
    T value() && { return std::move(checked(*this)); }
    [[nodiscard]] T value_or(T fallback) const { return has_value() ? value() : std::move(fallback); }

    T& operator*() & noexcept { return value(); }
    const T& operator*() const& noexcept { return value(); }
    T operator*() && { return std::move(value()); }
    T* operator->() noexcept { return &value(); }
    const T* operator->() const noexcept { return &value(); }

    /// Aborts if the call succeeded.
    [[nodiscard]] const Error& error() const& noexcept {
        const Error* failure = std::get_if<1>(&state_);
        if (failure == nullptr) {
            detail::abortWith({ErrorCode::InvalidArgument, "error() of a Result that holds a value"});
        }
        return *failure;
    }
    [[nodiscard]] Error error() && noexcept { return std::move(const_cast<Error&>(error())); }

private:
    template <typename Self>
    static auto& checked(Self& self) noexcept {
        auto* held = std::get_if<0>(&self.state_);
        if (held == nullptr) {
            detail::abortWith(self.error());
        }
        return *held;
    }

    std::variant<T, Error> state_;
};

/// Success or an Error, for a call that has no value to give. A call that fails changes nothing.
template <>
class [[nodiscard]] Result<void> {
public:
    // A defaulted constructor would make `return {};` zero the unused Error, on every hot call.
    Result() noexcept : error_(std::nullopt) {}
    Result(Error error) : error_(std::move(error)) {}

    [[nodiscard]] bool has_value() const noexcept { return !error_.has_value(); }
    explicit operator bool() const noexcept { return has_value(); }

    /// Prints the error and aborts if the call failed.
    void value() const noexcept {
        if (error_) {
            detail::abortWith(*error_);
        }
    }

    /// Aborts if the call succeeded.
    [[nodiscard]] const Error& error() const& noexcept {
        if (!error_) {
            detail::abortWith({ErrorCode::InvalidArgument, "error() of a Result that succeeded"});
        }
        return *error_;
    }
    [[nodiscard]] Error error() && noexcept { return std::move(const_cast<Error&>(error())); }

private:
    std::optional<Error> error_;
};

} // namespace sinew

/// Returns the error of a failed Result from the enclosing function.
#define SINEW_TRY(...)                                                                                                 \
    do {                                                                                                               \
        if (auto&& sinewTried = (__VA_ARGS__); !sinewTried) {                                                          \
            return ::sinew::detail::passOn(static_cast<decltype(sinewTried)>(sinewTried).error());                     \
        }                                                                                                              \
    } while (false)
