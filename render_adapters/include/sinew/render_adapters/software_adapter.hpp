#pragma once

#include <sinew/core/allocator.hpp>
#include <sinew/core/executor.hpp>
#include <sinew/render_adapters/render_adapter.hpp>

#include <memory>

namespace sinew {

enum class PixelFormat : std::uint8_t {
    Rgba8888, ///< Four bytes, red first.
    Rgb565,   ///< One 16-bit word in the machine's byte order, red in the top five bits.
};

/// Where a SoftwareAdapter draws. Depth and stencil are the adapter's own.
struct SoftwareTarget {
    std::int32_t width = 0; ///< From 1 to 8192.
    std::int32_t height = 0;
    PixelFormat format = PixelFormat::Rgba8888;
    /// Top row first, at any alignment; bytes between rows are left alone. They must live as long as they are the
    /// target, and hold the picture once a pass has ended. If empty, the adapter keeps pixels of its own.
    std::span<std::byte> pixels;
    std::size_t stride = 0; ///< Bytes from one row to the next. 0 means that there is no gap.
};

/// The executor and the allocator must outlive the adapter.
struct SoftwareOptions {
    Executor* executor = nullptr;   ///< Null draws on the calling thread. The pixels are the same either way.
    Allocator* allocator = nullptr; ///< Null for the default. Only the calling thread uses it.
};

/// Draws on the CPU, in fixed point. Link sinew::render_software.
class SINEW_API SoftwareAdapter : public RenderAdapter {
public:
    /// Fails if a side is out of range, or the stride or the span of pixels is too short.
    static Result<std::unique_ptr<SoftwareAdapter>> create(const SoftwareTarget& target,
                                                           const SoftwareOptions& options = {});

    /// Called outside passes. Textures and geometry stay, and so do depth and stencil unless the size changes.
    virtual Result<void> setTarget(const SoftwareTarget& target) = 0;
};

} // namespace sinew
