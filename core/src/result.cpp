#include <sinew/core/result.hpp>

#include <cstdio>
#include <cstdlib>

namespace sinew::detail {

void abortWith(const Error& error) noexcept {
    std::fprintf(stderr, "sinew: unchecked error: %s\n", error.message.c_str());
    std::abort();
}

} // namespace sinew::detail
