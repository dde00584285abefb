#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace sinew::software {

/// Hands out arrays one after another from a block of bytes. Without a block it only adds up their sizes.
class Arena {
public:
    explicit Arena(std::byte* block = nullptr) : block_(block) {}

    template <typename T>
    std::span<T> take(std::size_t count) {
        static_assert(alignof(T) <= 8 && std::is_trivially_destructible_v<T>);
        const std::size_t start = used();
        used_ += (std::uint64_t{count} * sizeof(T) + 7) / 8 * 8;
        return block_ == nullptr ? std::span<T>{} : std::span{reinterpret_cast<T*>(block_ + start), count};
    }

    /// At most PTRDIFF_MAX, which no allocator grants.
    [[nodiscard]] std::size_t used() const {
        return static_cast<std::size_t>(std::min<std::uint64_t>(used_, PTRDIFF_MAX));
    }

private:
    std::byte* block_;
    std::uint64_t used_ = 0;
};

} // namespace sinew::software
