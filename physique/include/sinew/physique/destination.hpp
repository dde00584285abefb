#pragma once

#include <sinew/export.h>

#include <cstdint>

namespace sinew {

/// How output is written. The values are the same either way.
enum class Destination : std::uint8_t {
    Cached, ///< Ordinary stores, for output that is small or read next.
    /// The CPU's fastest way to fill many megabytes: stores that pass the cache by, or that fetch their lines ahead.
    /// It applies to palettes aligned to 16 bytes, and to vertices of just a position and a normal. Call
    /// finishStreaming() before another thread or the GPU reads them.
    Streamed,
};

/// Waits until what this thread wrote with Destination::Streamed can be seen by other threads and by the GPU.
SINEW_API void finishStreaming() noexcept;

} // namespace sinew
