#pragma once

#include <core/base/memory.hpp>

namespace sinew::detail {

/// The bytes of one baked part, and whatever keeps them alive.
struct Storage {
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner;
};

} // namespace sinew::detail
