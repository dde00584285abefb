#pragma once

#include "clip/frames/plan.hpp"
#include "clip/frames/quantiser.hpp"

namespace sinew::detail {

struct FittedSegment {
    PackedSegment packed;
    std::vector<bool> flips;          // by stream of frames: it needs slerp, for a rotation that changes its sign
    std::vector<std::size_t> tooWide; // the streams with a row that cannot hold its fields; nothing is packed then
};

/// The fewest bits found that keep every probe within `goal` at the segment's frames. `others` holds the clip's other
/// streams. None if no widths do.
std::optional<FittedSegment> fitSegment(const ClipSource& source, const FramePlan& plan, const ClipLayout& others,
                                        std::size_t segment, float goal);

} // namespace sinew::detail
