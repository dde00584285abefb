#pragma once

#include <sinew/core/result.hpp>

#include <gtest/gtest.h>

#include <initializer_list>
#include <stdexcept>
#include <string_view>

namespace sinew::test {

/// Throws the error's message, which fails the test.
template <typename T>
T must(Result<T> result) {
    if (!result) {
        throw std::runtime_error(result.error().message);
    }
    return std::move(result).value();
}

/// For ASSERT_TRUE(succeeds(...)): a failure prints the error's message.
template <typename T>
::testing::AssertionResult succeeds(const Result<T>& result) {
    return result ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << result.error().message;
}

/// Whether the call failed with this code and a message that holds each of the phrases.
template <typename T>
::testing::AssertionResult failsWith(const Result<T>& result, ErrorCode code,
                                     std::initializer_list<std::string_view> phrases = {}) {
    if (result) {
        return ::testing::AssertionFailure() << "the call succeeded";
    }
    const Error& error = result.error();
    if (error.code != code) {
        return ::testing::AssertionFailure() << "code " << static_cast<int>(error.code) << ": " << error.message;
    }
    for (const std::string_view phrase : phrases) {
        if (error.message.find(phrase) == std::string::npos) {
            return ::testing::AssertionFailure() << "no \"" << phrase << "\" in: " << error.message;
        }
    }
    return ::testing::AssertionSuccess();
}

} // namespace sinew::test
