#include "clip/frames/grid.hpp"

#include "clip/frames/checks.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sinew::detail {
namespace {

/// Of a frame. Exporters that round times to milliseconds stay within it.
constexpr double furthestOffset = 0.07;
constexpr double mostFramesPerKey = 8.0;
constexpr double mostFrames = 1 << 23;

bool isLinear(const StreamSource& stream) {
    return stream.keyTimes().size() > 1 && !stream.mayJump() && !stream.hasSplines();
}

double nearestFrame(float time, const FrameRun& run) {
    return std::clamp(std::floor((double{time} - run.start) / run.period() + 0.5), -mostFrames, mostFrames);
}

/// As a share of a frame.
double offsetFromFrames(std::span<const float> times, const FrameRun& run) {
    double furthest = 0.0;
    for (const float time : times) {
        furthest =
            std::max(furthest, std::abs(double{time} - run.timeOf(static_cast<std::int32_t>(nearestFrame(time, run)))));
    }
    // In a short run the decoder rounds the time, the rate and their product.
    return furthest / run.period() +
           (run.intervals <= FrameRun::mostShortIntervals ? 1e-7 * run.end / run.period() : 0.0);
}

void setPeriod(FrameRun& run, double period) {
    run.periodBits = std::bit_cast<std::array<std::uint32_t, 2>>(period);
    run.framesPerSecond = static_cast<float>(std::min(1.0 / period, 1e30));
}

/// By least squares. The rounding of many keys cancels out, so the frames then round to the same floats as they did.
void refinePeriod(FrameRun& run, std::span<const float> times) {
    double products = 0.0;
    double squares = 0.0;
    for (const float time : times) {
        const double frame = nearestFrame(time, run);
        products += frame * (double{time} - run.start);
        squares += frame * frame;
    }
    if (squares > 0.0) {
        setPeriod(run, products / squares);
    }
}

/// With frames at about that rate, and at least two.
FrameRun runBetween(float start, float end, double rate) {
    const double intervals = std::clamp(std::floor((double{end} - start) * rate + 0.5), 1.0, mostFrames);
    FrameRun run{.start = start, .end = end, .intervals = static_cast<std::uint32_t>(intervals)};
    setPeriod(run, (double{end} - start) / intervals);
    return run;
}

/// Keys may have been dropped, so a frame is one of the shorter gaps, or a half or a third of one. The very shortest
/// may be two roundings of one time. None if the times lie on no such frames.
std::optional<FrameRun> latticeOf(std::span<const float> times) {
    const double span = double{times.back()} - times.front();
    std::vector<double> gaps;
    for (std::size_t key = 1; key < times.size(); ++key) {
        if (const double gap = double{times[key]} - times[key - 1];
            gap * static_cast<double>(times.size()) > 0.02 * span) {
            gaps.push_back(gap);
        }
    }
    const auto shorter = gaps.begin() + static_cast<std::ptrdiff_t>(gaps.size() / 16);
    std::nth_element(gaps.begin(), shorter, gaps.end());
    for (const double frame :
         {*shorter, *shorter / 2.0, *shorter / 3.0, *std::min_element(gaps.begin(), shorter + 1)}) {
        double frames = 0.0;
        for (const double gap : gaps) {
            frames += std::floor(gap / frame + 0.5);
        }
        if (const FrameRun run = runBetween(times.front(), times.back(), frames / span);
            offsetFromFrames(times, run) <= furthestOffset) {
            return run;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<FrameGrid> FrameGrid::find(std::span<const StreamSource> streams) {
    std::span<const float> densest;
    for (const StreamSource& stream : streams) {
        densest = isLinear(stream) && stream.keyTimes().size() > densest.size() ? stream.keyTimes() : densest;
    }
    const std::optional<FrameRun> lattice = densest.empty() ? std::nullopt : latticeOf(densest);
    if (!lattice) {
        return std::nullopt;
    }
    const double rate = 1.0 / lattice->period();
    Run held{densest.front(), densest.back()};
    std::optional<Run> seam;
    for (const StreamSource& stream : streams) {
        if (isLinear(stream) && offsetFromFrames(stream.keyTimes(), *lattice) <= furthestOffset) {
            held = {std::min(held.start, stream.keyTimes().front()), std::max(held.end, stream.keyTimes().back())};
            const Run& last = stream.runs().back();
            seam = last.seam && (!seam || last.start < seam->start) ? last : seam;
        }
    }
    FrameGrid grid;
    grid.held_ = runBetween(held.start, held.end, rate);
    refinePeriod(grid.held_, densest);
    if (seam) {
        // If no key lies in the seam, one interval is enough, however long it is.
        const bool continues = (double{held.end} - seam->start) * rate <= furthestOffset;
        grid.seam_ = runBetween(seam->start, seam->end, continues ? 0.0 : rate);
        grid.seam_.firstFrame = grid.held_.intervals + (continues ? 0 : 1);
    }
    return isSoundRun(grid.held_) && (!seam || isSoundRun(grid.seam_)) ? std::optional{grid} : std::nullopt;
}

std::optional<float> FrameGrid::offsetOf(const StreamSource& stream) const {
    const std::span<const float> times = stream.keyTimes();
    if (!isLinear(stream) || static_cast<double>(lastFrame()) > mostFramesPerKey * static_cast<double>(times.size()) ||
        times.front() < held_.start || times.back() > held_.end ||
        (stream.runs().back().seam && stream.runs().back().start < seam_.start)) {
        return std::nullopt;
    }
    const auto inSeam = static_cast<std::size_t>(times.end() - std::ranges::upper_bound(times, seam_.start));
    const double offset =
        std::max(offsetFromFrames(times, held_), inSeam > 0 ? offsetFromFrames(times.last(inSeam), seam_) : 0.0);
    return offset <= furthestOffset ? std::optional{static_cast<float>(offset)} : std::nullopt;
}

void FrameGrid::sample(const StreamSource& stream, std::size_t first, std::span<StreamValue> values) const {
    const std::size_t held = std::min(values.size(), std::max<std::size_t>(held_.intervals + 1, first) - first);
    std::vector<float> times(values.size());
    for (std::size_t index = 0; index < times.size(); ++index) {
        times[index] = timeOf(first + index).time;
    }
    stream.at(std::span{times}.first(held), false, values.first(held));
    stream.at(std::span{times}.subspan(held), true, values.subspan(held));
}

ClipTime FrameGrid::timeOf(std::size_t frame) const {
    const bool inSeam = frame > held_.intervals;
    const FrameRun& run = inSeam ? seam_ : held_;
    const float time = run.timeOf(static_cast<std::int32_t>(frame - run.firstFrame));
    return {time, inSeam ? time : -1.0F};
}

} // namespace sinew::detail
