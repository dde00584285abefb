#include <core/base/checksum.hpp>

#include <array>
#include <bit>
#include <cstring>

// Follows the xxHash specification. It is written out so that the runtime needs no further library.

namespace sinew::detail {
namespace {

constexpr std::uint64_t prime1 = 0x9E3779B185EBCA87;
constexpr std::uint64_t prime2 = 0xC2B2AE3D27D4EB4F;
constexpr std::uint64_t prime3 = 0x165667B19E3779F9;
constexpr std::uint64_t prime4 = 0x85EBCA77C2B2AE63;
constexpr std::uint64_t prime5 = 0x27D4EB2F165667C5;
constexpr std::size_t stripeBytes = 32;

template <typename Word>
std::uint64_t take(std::span<const std::byte>& bytes) {
    Word word = 0;
    std::memcpy(&word, bytes.data(), sizeof(word));
    bytes = bytes.subspan(sizeof(word));
    return word;
}

std::uint64_t mix(std::uint64_t sum, std::uint64_t word) {
    return std::rotl(sum + word * prime2, 31) * prime1;
}

std::uint64_t takeStripes(std::span<const std::byte>& bytes) {
    std::array<std::uint64_t, 4> sums{prime1 + prime2, prime2, 0, 0 - prime1};
    while (bytes.size() >= stripeBytes) {
        for (std::uint64_t& sum : sums) {
            sum = mix(sum, take<std::uint64_t>(bytes));
        }
    }
    std::uint64_t hash =
        std::rotl(sums[0], 1) + std::rotl(sums[1], 7) + std::rotl(sums[2], 12) + std::rotl(sums[3], 18);
    for (const std::uint64_t sum : sums) {
        hash = (hash ^ mix(0, sum)) * prime1 + prime4;
    }
    return hash;
}

} // namespace

std::uint64_t xxh64(std::span<const std::byte> bytes) noexcept {
    std::uint64_t hash = bytes.size();
    hash += bytes.size() >= stripeBytes ? takeStripes(bytes) : prime5;
    while (bytes.size() >= 8) {
        hash = std::rotl(hash ^ mix(0, take<std::uint64_t>(bytes)), 27) * prime1 + prime4;
    }
    if (bytes.size() >= 4) {
        hash = std::rotl(hash ^ (take<std::uint32_t>(bytes) * prime1), 23) * prime2 + prime3;
    }
    while (!bytes.empty()) {
        hash = std::rotl(hash ^ (take<std::uint8_t>(bytes) * prime5), 11) * prime1;
    }
    hash = (hash ^ (hash >> 33)) * prime2;
    hash = (hash ^ (hash >> 29)) * prime3;
    return hash ^ (hash >> 32);
}

} // namespace sinew::detail
