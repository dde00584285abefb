#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace sinew::detail {

/// XXH64 with a seed of 0. Cooked files and snapshots store it, so it must never change.
std::uint64_t xxh64(std::span<const std::byte> bytes) noexcept;

} // namespace sinew::detail
