#pragma once

#include <sinew/core/result.hpp>

#include <stdexcept>

namespace sinew::bench {

template <typename T>
T orThrow(Result<T> result) {
    if (!result) {
        throw std::runtime_error{result.error().message};
    }
    return std::move(result).value();
}

} // namespace sinew::bench
