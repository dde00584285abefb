#pragma once

#include <sinew/core/image.hpp>
#include <sinew/render_adapters/render_adapter.hpp>

#include <filesystem>
#include <functional>

// From an adapter's target to files, which are written under a temporary name and renamed.
namespace sinew::app {

/// The target, made opaque. Each pixel is the mean of `samples` x `samples` of the target's.
Result<Image> capture(RenderAdapter& adapter, std::uint32_t samples = 1);

/// How two pictures of one size agree, where each shows something on the same flat background.
struct ImageDiff {
    double covered = 0.0;        ///< The fraction of the picture that the first one's silhouette takes.
    double overlap = 0.0;        ///< Pixels in both silhouettes, over those in either.
    double meanDifference = 0.0; ///< Inside both, of 255, in the channel that differs most.
};
[[nodiscard]] ImageDiff compare(const Image& first, const Image& second, const std::array<std::uint8_t, 3>& background);

Result<void> writePng(const std::filesystem::path& path, const Image& image);
/// Writes what capture() gives.
Result<void> writePng(const std::filesystem::path& path, RenderAdapter& adapter, std::uint32_t samples = 1);

/// Gives frames of one size. It may be asked for one twice.
using FrameSource = std::function<Result<Image>(std::size_t frame)>;
/// A looping animation, with one palette chosen for all its frames.
Result<void> writeGif(const std::filesystem::path& path, std::size_t frameCount, double seconds,
                      const FrameSource& frames);

} // namespace sinew::app
