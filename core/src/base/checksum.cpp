#include <core/base/checksum.hpp>

// Inline, so that the runtime links no further library and exports none of its names.
#define XXH_INLINE_ALL
#define XXH_NO_XXH3
// Reads by memcpy. On ARM it would otherwise cast pointers, which breaks aliasing once it is inlined.
#define XXH_FORCE_MEMORY_ACCESS 0
#define XXH_FORCE_ALIGN_CHECK 0
#include <xxhash.h>

namespace sinew::detail {

std::uint64_t xxh64(std::span<const std::byte> bytes) noexcept {
    return XXH64(bytes.data(), bytes.size(), 0);
}

} // namespace sinew::detail
