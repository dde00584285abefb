#pragma once

#include <cstdint>

namespace sinew {

/// How output is written. The values are the same either way.
enum class Destination : std::uint8_t {
    Cached, ///< Ordinary stores, for output that is small or read next.
    /// Stores that pass the cache by, for mapped GPU memory or many megabytes. They are used for palettes aligned
    /// to 16 bytes, and for vertices of just a position and a normal. Call finishStreaming() before another
    /// thread or the GPU reads them.
    Streamed,
};

/// Waits for this thread's streamed stores.
void finishStreaming() noexcept;

} // namespace sinew
