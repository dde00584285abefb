#include "clip/frames/grid.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::detail {
namespace {

/// Of a frame. Exporters that round times to milliseconds stay within it.
constexpr double furthestOffset = 0.07;
constexpr double mostFramesPerKey = 8.0;
constexpr double mostFrames = 1 << 28;

bool isLinear(const StreamSource& stream) {
    return stream.keyTimes().size() > 1 && !stream.mayJump() && !stream.hasSplines();
}

double offsetFromFrames(std::span<const float> times, double start, double rate) {
    double furthest = 0.0;
    for (const float time : times) {
        const double position = (time - start) * rate + 0.5;
        furthest = std::max(furthest, std::abs(position - std::floor(position) - 0.5));
    }
    return furthest;
}

/// Keys may have been dropped, so a frame is one of the shorter gaps. The shortest may be two roundings of one time.
double rateOf(std::span<const float> times) {
    const double span = double{times.back()} - times.front();
    std::vector<double> gaps;
    for (std::size_t key = 1; key < times.size(); ++key) {
        if (const double gap = double{times[key]} - times[key - 1]; gap * static_cast<double>(times.size()) > 0.02 * span) {
            gaps.push_back(gap);
        }
    }
    const auto shorter = gaps.begin() + static_cast<std::ptrdiff_t>(gaps.size() / 16);
    std::ranges::nth_element(gaps, shorter);
    const double frame = *shorter;
    double frames = 0.0;
    for (const double gap : gaps) {
        frames += std::floor(gap / frame + 0.5);
    }
    return frames / span;
}

FrameRun runBetween(float start, float end, double intervals, std::uint32_t firstFrame) {
    return {start, end, static_cast<float>(intervals / (double{end} - start)), firstFrame,
            static_cast<std::uint32_t>(intervals)};
}

double exactTimeOf(const FrameRun& run, std::size_t frame) {
    return run.start + static_cast<double>(frame - run.firstFrame) / run.framesPerSecond;
}

} // namespace

std::optional<FrameGrid> FrameGrid::find(std::span<const StreamSource> streams) {
    std::span<const float> densest;
    for (const StreamSource& stream : streams) {
        densest = isLinear(stream) && stream.keyTimes().size() > densest.size() ? stream.keyTimes() : densest;
    }
    if (densest.empty()) {
        return std::nullopt;
    }
    const double rate = rateOf(densest);
    Run held{densest.front(), densest.back()};
    std::optional<Run> seam;
    for (const StreamSource& stream : streams) {
        if (isLinear(stream) && offsetFromFrames(stream.keyTimes(), densest.front(), rate) <= furthestOffset) {
            held = {std::min(held.start, stream.keyTimes().front()), std::max(held.end, stream.keyTimes().back())};
            const Run& last = stream.runs().back();
            seam = last.seam && (!seam || last.start < seam->start) ? last : seam;
        }
    }
    const auto intervalsIn = [&](const Run& run) { return std::max(std::floor((double{run.end} - run.start) * rate + 0.5), 1.0); };
    // If no key lies in the seam, one interval is enough, however long it is.
    const bool continues = seam && (double{held.end} - seam->start) * rate <= furthestOffset;
    const double seamIntervals = !seam ? 0.0 : continues ? 1.0 : intervalsIn(*seam);
    if (intervalsIn(held) + seamIntervals > mostFrames || rate > 1e9) {
        return std::nullopt;
    }
    FrameGrid grid;
    grid.held_ = runBetween(held.start, held.end, intervalsIn(held), 0);
    if (seam) {
        grid.seam_ = runBetween(seam->start, seam->end, seamIntervals, grid.held_.intervals + (continues ? 0 : 1));
    }
    return grid.seam_.framesPerSecond <= 1e18F ? std::optional{grid} : std::nullopt;
}

std::optional<float> FrameGrid::offsetOf(const StreamSource& stream) const {
    const std::span<const float> times = stream.keyTimes();
    if (!isLinear(stream) || static_cast<double>(lastFrame()) > mostFramesPerKey * static_cast<double>(times.size()) ||
        times.front() < held_.start || times.back() > held_.end ||
        (stream.runs().back().seam && stream.runs().back().start < seam_.start)) {
        return std::nullopt;
    }
    const auto inSeam = static_cast<std::size_t>(times.end() - std::ranges::upper_bound(times, seam_.start));
    const double offset = std::max(offsetFromFrames(times, held_.start, held_.framesPerSecond),
                                   offsetFromFrames(times.last(inSeam), seam_.start, seam_.framesPerSecond));
    return offset <= furthestOffset ? std::optional{static_cast<float>(offset)} : std::nullopt;
}

void FrameGrid::sample(const StreamSource& stream, std::size_t first, std::span<StreamValue> values) const {
    const std::size_t held = std::min(values.size(), std::max<std::size_t>(held_.intervals + 1, first) - first);
    std::vector<double> times(values.size());
    for (std::size_t index = 0; index < times.size(); ++index) {
        times[index] = exactTimeOf(index < held ? held_ : seam_, first + index);
    }
    if (!isLinear(stream)) {
        for (std::size_t index = 0; index < times.size(); ++index) {
            values[index] = stream.at(timeOf(first + index).time, index >= held);
        }
        return;
    }
    stream.at(std::span{times}.first(held), false, values.first(held));
    stream.at(std::span{times}.subspan(held), true, values.subspan(held));
}

ClipTime FrameGrid::timeOf(std::size_t frame) const {
    const bool inSeam = frame > held_.intervals;
    const FrameRun& run = inSeam ? seam_ : held_;
    const float time = std::min(static_cast<float>(exactTimeOf(run, frame)), run.end);
    return {time, inSeam ? time : -1.0F};
}

} // namespace sinew::detail
