#include "clip/frames/frame_encoder.hpp"

#include "clip/probe_times.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

namespace sinew::detail {
namespace {

constexpr int maxAttempts = 6;

class FrameEncoder {
public:
    FrameEncoder(const ClipSource& source, FramePlan plan, float tolerance, BatchRunner& runner)
        : source_(source), runner_(runner), out_{std::move(plan)}, others_(withFrameLayout()),
          probes_(source, others_.layout()), goal_(probes_.goalShare() * tolerance) {
        const std::size_t count = (out_.plan.grid.lastFrame() - 1) / out_.plan.layout.segmentIntervals + 1;
        out_.segments.resize(count);
        // Between frames the errors mostly cancel, but seldom everywhere.
        goals_.assign(count, 0.98F * goal_);
        errors_.resize(count);
        stale_.resize(count);
        std::iota(stale_.begin(), stale_.end(), std::size_t{0});
    }

    Result<std::optional<EncodedFrames>> encode(std::vector<std::size_t>& tooWide) {
        for (int attempt = 0; attempt < maxAttempts; ++attempt) {
            const Result<bool> fits = fitStaleSegments(tooWide);
            SINEW_TRY(fits);
            if (!*fits) {
                break;
            }
            SINEW_TRY(measureStaleSegments());
            std::erase_if(stale_, [&](std::size_t segment) { return errors_[segment].worst() <= goal_; });
            if (stale_.empty()) {
                std::ranges::for_each(errors_, [&](const ErrorMeter::Errors& errors) { out_.errors.merge(errors); });
                return std::optional{std::move(out_)};
            }
            for (const std::size_t segment : stale_) {
                goals_[segment] *= (0.97F - 0.05F * static_cast<float>(attempt)) * goal_ / errors_[segment].worst();
            }
        }
        return std::optional<EncodedFrames>{};
    }

private:
    [[nodiscard]] ClipBuilder withFrameLayout() const {
        ClipBuilder builder{source_, out_.plan.streams};
        builder.addFrames(out_.plan.layout);
        return builder;
    }

    Result<bool> fitStaleSegments(std::vector<std::size_t>& tooWide) {
        FramePlan& plan = out_.plan;
        const ClipLayout others = others_.layout();
        const std::uint64_t cost =
            std::uint64_t{stale_.size()} * plan.layout.segmentIntervals * source_.moved.bones.size();
        std::vector<std::optional<FittedSegment>> fitted(stale_.size());
        SINEW_TRY(runner_.forEach(stale_.size(), cost / 2, 0.45F, [&](std::size_t item) {
            fitted[item] = fitSegment(source_, plan, others, stale_[item], goals_[stale_[item]]);
        }));
        for (const std::optional<FittedSegment>& segment : fitted) {
            if (segment) {
                tooWide.insert(tooWide.end(), segment->tooWide.begin(), segment->tooWide.end());
            }
        }
        for (std::size_t item = 0; item < stale_.size(); ++item) {
            if (!fitted[item] || !fitted[item]->tooWide.empty()) {
                return false;
            }
            const FittedSegment& segment = out_.segments[stale_[item]] = std::move(*fitted[item]);
            for (std::size_t stream = 0; stream < plan.framed.size(); ++stream) {
                StreamKind& kind = plan.streams[plan.framed[stream]].kind;
                kind = segment.flips[stream] ? StreamKind::SlerpFrames : kind;
            }
        }
        return true;
    }

    Result<void> measureStaleSegments() {
        ClipBuilder built{source_, out_.plan.streams};
        out_.addTo(built);
        std::vector<ProbeTimes::Span> spans;
        std::ranges::copy_if(probes_.spans(), std::back_inserter(spans), [&](const ProbeTimes::Span& span) {
            return std::ranges::binary_search(stale_, span.segment);
        });
        const auto measured = probes_.measure(built.layout(), spans, runner_, 0.8F);
        SINEW_TRY(measured);
        std::ranges::for_each(stale_, [&](std::size_t segment) { errors_[segment] = {}; });
        for (std::size_t index = 0; index < spans.size(); ++index) {
            errors_[spans[index].segment].merge((*measured)[index]);
        }
        return {};
    }

    const ClipSource& source_;
    BatchRunner& runner_;
    EncodedFrames out_;
    ClipBuilder others_;
    ProbeTimes probes_;
    float goal_;
    std::vector<float> goals_; // by segment, like `errors_`
    std::vector<ErrorMeter::Errors> errors_;
    std::vector<std::size_t> stale_; // in order
};

} // namespace

void EncodedFrames::addTo(ClipBuilder& builder) const {
    builder.addFrames(plan.layout);
    for (const FittedSegment& segment : segments) {
        builder.addSegment(segment.packed.data, segment.packed.frameBytes);
    }
}

Result<std::optional<EncodedFrames>> encodeFrames(const ClipSource& source, FramePlan plan, float tolerance,
                                                  std::vector<std::size_t>& tooWide, BatchRunner& runner) {
    return FrameEncoder{source, std::move(plan), tolerance, runner}.encode(tooWide);
}

} // namespace sinew::detail
