#include "clip/probe_times.hpp"

#include "clip/stream_fitter.hpp"

#include <algorithm>
#include <functional>

namespace sinew::detail {
namespace {

/// Bones times probe times that a clip may always take, beyond what its own keys pay for.
constexpr std::size_t freeMeasurements = std::size_t{1} << 20;
/// The same for one Span.
constexpr std::size_t spanMeasurements = std::size_t{1} << 15;

std::vector<float> keysOfRun(const ClipSource& source, const ClipLayout& baked, bool seam) {
    const float end = source.clip.duration;
    float start = seam ? end : 0.0F;
    TimeSet times;
    for (const StreamSource& stream : source.streams) {
        times.add(stream.keyTimes());
        start = stream.runs().size() > 1 ? std::min(start, stream.runs().back().start) : start;
    }
    if (seam && start == end) {
        return {};
    }
    for (const Timeline& timeline : baked.timelines) {
        times.add(baked.times.subspan(timeline.firstTime, timeline.lastHeld + 1));
        if (seam && timeline.lastKey > timeline.lastHeld) {
            times.add(baked.times.subspan(timeline.firstTime + timeline.seamFirst,
                                          timeline.lastKey - timeline.seamFirst + 1));
        }
    }
    std::vector<float> keys = times.take();
    std::erase_if(keys, [&](float time) { return time <= start || time >= end; });
    keys.insert(keys.begin(), start);
    if (end > start) {
        keys.push_back(end);
    }
    return keys;
}

/// Where keys are sparser than the frames, those count too.
void addFrameTimes(std::vector<float>& keys, const FrameRun& run) {
    std::vector<float> missing;
    auto key = keys.begin();
    for (std::uint32_t frame = 0; frame < run.intervals; ++frame) {
        const float time = run.timeOf(static_cast<std::int32_t>(frame));
        const double near = 0.1 * run.period();
        key = std::find_if(key, keys.end(), [&](float later) { return later > time - near; });
        if (key != keys.end() && *key > time + near) {
            missing.push_back(time);
        }
    }
    TimeSet times;
    times.add(keys);
    times.add(missing);
    keys = times.take();
}

std::vector<float> withTimesBetween(std::span<const float> keys, bool mayJump) {
    std::vector<float> times;
    for (std::size_t key = 0; key < keys.size(); ++key) {
        for (const float share : key > 0 ? probeShares : std::span<const float>{}) {
            times.push_back(interpolate(keys[key - 1], keys[key], share));
        }
        if (key > 0 && mayJump) {
            times.push_back(std::nextafter(keys[key], 0.0F));
        }
        times.push_back(keys[key]);
    }
    return times;
}

/// With many bones on key times of their own, every bone at every time would be quadratic work. Then an even sample
/// is measured, against a stricter goal; each stream was still fitted at all its own keys.
bool subsample(std::vector<float>& times, std::uint64_t most) {
    const std::uint64_t count = times.size();
    for (std::size_t index = 0; index < most && count > most; ++index) {
        // The offset keeps the sample from falling in step with the pattern of probes.
        times[index] = times[static_cast<std::size_t>(index * count / most + index % (count / most))];
    }
    times.resize(static_cast<std::size_t>(std::min(count, most)));
    return count > most;
}

std::uint64_t countBakedKeys(const ClipLayout& baked) {
    std::uint64_t keys = std::uint64_t{laneCount} * baked.frames.streams * baked.frames.lastFrame();
    const auto add = [&](const Stream& stream, std::uint64_t lanes) {
        keys += stream.hasTimeline() ? lanes * (baked.timelines[stream.timeline].lastKey + 1) : 0;
    };
    for (const ClipGroup& group : baked.groups) {
        std::ranges::for_each(group.streams, [&](const Stream& stream) { add(stream, laneCount); });
    }
    std::ranges::for_each(baked.laneStreams, [&](const Stream& stream) { add(stream, 1); });
    return keys;
}

} // namespace

ProbeTimes::ProbeTimes(const ClipSource& source, const ClipLayout& baked) : source_(source) {
    const std::size_t bones = std::max<std::size_t>(source.moved.bones.size(), 1);
    const bool mayJump = std::ranges::any_of(source.streams, std::mem_fn(&StreamSource::mayJump));
    const FrameLayout& frames = baked.frames;
    for (const bool seam : {false, true}) {
        std::vector<float> keys = keysOfRun(source, baked, seam);
        if (frames.streams > 0) {
            addFrameTimes(keys, seam ? frames.seam : frames.held);
        }
        std::vector<float>& times = times_[seam ? 1 : 0] = withTimesBetween(keys, mayJump);
        isSample_ = subsample(times, (freeMeasurements + 16 * countBakedKeys(baked)) / bones) || isSample_;
        for (std::size_t index = 0; index < times.size(); ++index) {
            const std::size_t segment =
                frames.streams > 0
                    ? findFrame(frames, times[index], seam ? times[index] : -1.0F).frame / frames.segmentIntervals
                    : 0;
            if (index == 0 || spans_.back().segment != segment ||
                spans_.back().times.size() * bones > spanMeasurements) {
                spans_.push_back({std::span{times}.subspan(index, 0), seam, segment});
            }
            spans_.back().times = {spans_.back().times.data(), spans_.back().times.size() + 1};
        }
    }
}

Result<std::vector<ErrorMeter::Errors>> ProbeTimes::measure(const ClipLayout& baked, std::span<const Span> spans,
                                                            BatchRunner& runner, float share) const {
    constexpr std::uint64_t measurementsPerCost = 8;
    std::uint64_t measurements = 0;
    for (const Span& span : spans) {
        measurements += std::uint64_t{span.times.size()} * source_.moved.bones.size();
    }
    std::vector<ErrorMeter::Errors> errors(spans.size());
    SINEW_TRY(runner.forEach(spans.size(), measurements / measurementsPerCost, share, [&](std::size_t index) {
        errors[index] = source_.meter.measure(baked, source_.clip.additive, source_.streams, source_.moved,
                                              spans[index].times, spans[index].seam);
    }));
    return errors;
}

} // namespace sinew::detail
