#pragma once

#include <sinew/sinew.h>

#include <gtest/gtest.h>

namespace sinew::test {

inline void ok(sinew_status status) {
    if (status != SINEW_OK) {
        throw std::runtime_error{sinew_error_message()};
    }
}

inline ::testing::AssertionResult isRefused(sinew_status status, std::string_view phrase,
                                            sinew_status expected = SINEW_INVALID_ARGUMENT) {
    const std::string message = sinew_error_message();
    return ::testing::AssertionResult{status == expected && message.find(phrase) != std::string::npos} << status << ": "
                                                                                                       << message;
}

} // namespace sinew::test
