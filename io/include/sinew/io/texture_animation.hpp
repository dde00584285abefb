#pragma once

#include <sinew/io/load.hpp>

namespace sinew {

struct ImageFrame {
    ImageData image; ///< Holds the path and no pixels: pass it to loadImage(), or the path to TextureCache::load().
    float seconds = 0.0F; ///< How long it shows, above 0. The file counts 4,800 ticks a second.
};

/// Images that are shown one after another, without blending. No MDM file refers to one: the program assigns it.
struct TextureAnimationData {
    std::string name;
    std::vector<ImageFrame> frames; ///< At least one.
};

/// Reads Mobile Dragon's compiled .dat, or the text that it is compiled from. A frame that lasts no time is left out,
/// and a missing image is an error. Never throws.
[[nodiscard]] SINEW_API Result<std::vector<TextureAnimationData>>
loadTextureAnimations(const std::filesystem::path& file, const LoadOptions& options = {});

} // namespace sinew
