#pragma once

#include "clip/source.hpp"

namespace sinew::detail {

/// The evenly spaced times at which a clip was keyed. Resampling at any other rate would cut its corners.
class FrameGrid {
public:
    /// At the rate of the stream that has most keys. None if no stream moves by straight lines alone.
    static std::optional<FrameGrid> find(std::span<const StreamSource> streams);

    [[nodiscard]] const FrameRun& held() const { return held_; }
    [[nodiscard]] const FrameRun& seam() const { return seam_; }
    [[nodiscard]] std::size_t lastFrame() const { return FrameLayout{held_, seam_}.lastFrame(); }
    /// Whether the clip plays from that frame to the next. The seam may start before the held frames end.
    [[nodiscard]] bool isPlayed(std::size_t frame) const {
        return frame != held_.intervals || seam_.firstFrame == frame;
    }

    /// How far the stream's keys lie from frames at most, as a share of a frame. None if frames cannot follow it, or
    /// would be far more than its keys.
    [[nodiscard]] std::optional<float> offsetOf(const StreamSource& stream) const;

    /// The stream's values at the frames from `first` on.
    void sample(const StreamSource& stream, std::size_t first, std::span<StreamValue> values) const;
    [[nodiscard]] ClipTime timeOf(std::size_t frame) const;

private:
    FrameRun held_;
    FrameRun seam_;
};

} // namespace sinew::detail
