#include <core/base/out_of_memory.hpp>
#include <sinew/core/ids.hpp>
#include <sinew/core/result.hpp>

#include <cstdio>
#include <cstdlib>

namespace sinew::detail {

void abortWith(const Error& error) noexcept {
    std::fprintf(stderr, "sinew: unchecked error: %s\n", error.message.c_str());
    std::abort();
}

Error passOn(const Error& error) noexcept {
    return catchOutOfMemory({}, [&] { return error; });
}

void abortWithIndex(const char* kind, std::size_t index, std::size_t count) noexcept {
    std::fprintf(stderr, "sinew: there is no %s %zu; the count is %zu\n", kind, index, count);
    std::abort();
}

} // namespace sinew::detail
