// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_LINE_STREAMER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_LINE_STREAMER_INL
#undef SINEW_LINE_STREAMER_INL
#else
#define SINEW_LINE_STREAMER_INL
#endif

#include <core/math/vectors-inl.hpp>

#include <cstring>

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// Sends a run of bytes to memory without reading the lines it replaces, which halves the traffic. Such stores must
/// be aligned and vertices are not, so blocks go to a small buffer first. Lines leave it a few blocks later, when
/// their stores have settled, and at the pace they come, so that the memory works while the next block is skinned.
class LineStreamer {
public:
    static constexpr std::size_t line = 64;
    using Room = std::array<std::byte, 64 * line>;

    HWY_INLINE LineStreamer(Room& room, std::byte* destination)
        : room_(room.data()), next_(room_ + reinterpret_cast<std::uintptr_t>(destination) % line), sent_(next_),
          to_(destination) {}

    [[nodiscard]] HWY_INLINE std::byte* next() const { return next_; }

    /// After `bytes` were written at next(): one block at most.
    HWY_INLINE void advance(std::size_t bytes) { next_ += bytes; }

    /// Before each write at next().
    HWY_INLINE void flush() {
        if (next_ - sent_ < lag) {
            return;
        }
        if (const std::size_t offset = static_cast<std::size_t>(sent_ - room_) % line; offset != 0) [[unlikely]] {
            copy(line - offset);
        }
        stream(blockBytes);
        if (room_ + sizeof(Room) - sent_ < lag + std::ptrdiff_t{blockBytes}) [[unlikely]] {
            for (std::ptrdiff_t at = 0; at < lag; at += sizeof(Vec)) {
                hn::Store(hn::Load(Tag{}, reinterpret_cast<const float*>(sent_ + at)), Tag{},
                          reinterpret_cast<float*>(room_ + at));
            }
            next_ = room_ + (next_ - sent_);
            sent_ = room_;
        }
    }

    HWY_INLINE void finish() {
        if (const std::size_t offset = static_cast<std::size_t>(sent_ - room_) % line; offset != 0) {
            copy(std::min(line - offset, static_cast<std::size_t>(next_ - sent_)));
        }
        stream(static_cast<std::size_t>(next_ - sent_) / line * line);
        copy(static_cast<std::size_t>(next_ - sent_));
    }

private:
    static constexpr std::size_t blockBytes = 3 * line;
    static constexpr std::ptrdiff_t lag = 2 * blockBytes;

    HWY_INLINE void copy(std::size_t bytes) {
        std::memcpy(to_, sent_, bytes);
        sent_ += bytes;
        to_ += bytes;
    }

    HWY_INLINE void stream(std::size_t bytes) {
        for (std::size_t at = 0; at < bytes; at += sizeof(Vec)) {
            hn::Stream(hn::Load(Tag{}, reinterpret_cast<const float*>(sent_ + at)), Tag{},
                       reinterpret_cast<float*>(to_ + at));
        }
        sent_ += bytes;
        to_ += bytes;
    }

    std::byte* room_;
    std::byte* next_;
    std::byte* sent_;
    std::byte* to_;
};

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
