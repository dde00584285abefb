#pragma once

#include <sinew/core/result.hpp>

#include <new>
#include <string_view>

namespace sinew::detail {

/// "`name`: out of memory", or without the name where there is no room even for that.
inline Error heapExhausted(std::string_view name) noexcept {
    Error error{ErrorCode::OutOfMemory, "out of memory"}; // short enough to need no heap
#if defined(__cpp_exceptions)
    try {
        if (!name.empty()) {
            error.message = std::string{name} + ": " + error.message;
        }
    } catch (const std::bad_alloc&) {
    }
#endif
    return error;
}

/// Calls a function that returns a Result and takes working memory from operator new. `name` is blamed if that runs
/// out. Nothing between here and the allocation may be noexcept.
template <typename Function>
auto catchOutOfMemory([[maybe_unused]] std::string_view name, const Function& function) -> decltype(function()) {
#if defined(__cpp_exceptions)
    try {
        return function();
    } catch (const std::bad_alloc&) {
        return heapExhausted(name);
    }
#else
    return function();
#endif
}

} // namespace sinew::detail
