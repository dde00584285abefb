#pragma once

#include "clip/builder.hpp"
#include "clip/frames/segment_fitter.hpp"

namespace sinew::detail {

struct EncodedFrames {
    /// `builder` is made from the plan's streams.
    void addTo(ClipBuilder& builder) const;

    FramePlan plan;
    std::vector<FittedSegment> segments;
    ErrorMeter::Errors errors;
};

/// Fits the segments of a plan whose other streams are fitted, measures them between the frames too, and fits those
/// that miss more tightly. None if that does not bring them within the tolerance. If that is because rows
/// are too narrow for some streams, those are added to `tooWide`.
Result<std::optional<EncodedFrames>> encodeFrames(const ClipSource& source, FramePlan plan, float tolerance,
                                                  std::vector<std::size_t>& tooWide, BatchRunner& runner);

} // namespace sinew::detail
