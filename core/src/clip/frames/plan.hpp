#pragma once

#include "clip/clip_source.hpp"
#include "clip/frames/grid.hpp"
#include "clip/stream_fitter.hpp"

namespace sinew::detail {

/// Which streams of a clip are smaller as frames, and how those are laid out.
struct FramePlan {
    FrameGrid grid;
    FrameLayout layout;                // without its segments
    std::vector<FittedStream> streams; // by group and channel; those of frames have only their kind and flags
    std::vector<std::size_t> framed;   // in order, like `keyed`
    std::vector<std::size_t> keyed;    // these move, and are not fitted yet; the others are still
};

/// It goes by estimates. None if frames would save nothing. `maxBytes` bounds the working memory for one stream.
/// The `excluded` streams keep their keys.
Result<std::optional<FramePlan>> planFrames(const ClipSource& source, float tolerance, std::size_t maxBytes,
                                            std::span<const std::size_t> excluded, BatchRunner& runner);

} // namespace sinew::detail
