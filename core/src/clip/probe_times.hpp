#pragma once

#include "clip/clip_source.hpp"

namespace sinew::detail {

/// Errors are measured at a few times between each two keys; this much is kept back for the times between those.
inline constexpr float measuredShare = 0.93F;

/// The times at which a baked clip is measured: every source key and baked key, and some between each two of them.
class ProbeTimes {
public:
    /// Times that are measured together. All of them are in one segment, if the clip has frames.
    struct Span {
        std::span<const float> times;
        bool seam;
        std::size_t segment;
    };

    ProbeTimes(const ClipSource& source, const ClipLayout& baked);
    ProbeTimes(const ProbeTimes&) = delete;
    ProbeTimes& operator=(const ProbeTimes&) = delete;
    ~ProbeTimes() = default;

    [[nodiscard]] std::span<const Span> spans() const { return spans_; }
    /// The share of the tolerance that the errors at these times must keep within.
    [[nodiscard]] float goalShare() const { return isSample_ ? measuredShare / 2.0F : measuredShare; }

    /// The errors of each of those spans. `share` is BatchRunner::forEach()'s.
    Result<std::vector<ErrorMeter::Errors>> measure(const ClipLayout& baked, std::span<const Span> spans,
                                                    BatchRunner& runner, float share) const;

private:
    const ClipSource& source_;
    std::array<std::vector<float>, 2> times_; // played once, and through the seam
    std::vector<Span> spans_;
    bool isSample_ = false;
};

} // namespace sinew::detail
