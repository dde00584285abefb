#include <sinew/mixer/mixer.hpp>

#include "playback/sync_warp.hpp"

namespace sinew {

using namespace detail;

namespace {

constexpr double maxLoops = 65536.0;
/// Times are compared in these steps, so that events which coincide but for rounding come in the order of their layers.
constexpr double ticksPerSecond = 0x1p30;

/// The events of one interval, by number. A loop's entries are its markers and then, if wanted, its Loop event; the
/// entries that an interval reached are one run of those over all loops.
class IntervalEvents {
public:
    IntervalEvents(const BakedModel& model, const StepRecord& record, const LayerInterval& interval) noexcept
        : model_(model), record_(record), interval_(interval), clip_(clipOf(model, interval.layer)),
          markers_(clip_.cues.markers), loops_(interval.layer.mode == LayerMode::Cycle && clip_.seconds > 0.0F),
          perLoop_(std::ssize(markers_) + (loops_ && interval.lifecycleEvents ? 1 : 0)) {
        // Counted from the last loop, so that the numbers stay small.
        const LoopTime from{std::clamp(interval.from.loop - interval.to.loop, -maxLoops, maxLoops), interval.from.time};
        const LoopTime to{0.0, interval.to.time};
        // A clip takes in the point where it starts. Otherwise an event comes on arrival, and not on leaving.
        if (interval.backward) {
            first_ = (interval.starts ? countThrough(from) : countBefore(from, true)) - 1;
            entries_ = first_ + 1 - countBefore(to, interval.from != interval.to || !interval.starts);
        } else {
            first_ = interval.starts ? countBefore(from, false) : countThrough(from);
            entries_ = countThrough(to) - first_;
        }
    }

    [[nodiscard]] std::size_t size() const noexcept {
        return starts() + entries_ + (interval_.lifecycleEvents && interval_.ends ? 1 : 0);
    }

    /// The event, and its time in ticks.
    [[nodiscard]] std::pair<double, Event> at(std::size_t index) const noexcept {
        Event event{.clip = interval_.layer.clip, .weight = interval_.layer.weight, .leading = isLeading()};
        double fraction = 0.0;
        if (const std::int64_t entry = static_cast<std::int64_t>(index) - starts(); entry < 0) {
            event.kind = EventKind::Start;
        } else if (entry == entries_) {
            event.kind = EventKind::End;
            fraction = interval_.stopFraction;
        } else {
            const std::int64_t number = interval_.backward ? first_ - entry : first_ + entry;
            const std::int64_t inLoop = (number % perLoop_ + perLoop_) % perLoop_;
            const std::int64_t loop = (number - inLoop) / perLoop_;
            const bool isMarker = inLoop < std::ssize(markers_);
            event.kind = isMarker ? EventKind::Marker : EventKind::Loop;
            event.name = isMarker ? markers_[inLoop].name : std::string_view{};
            fraction = fractionAt(
                {interval_.to.loop + static_cast<double>(loop), isMarker ? markers_[inLoop].time : clip_.seconds});
        }
        event.seconds = static_cast<float>(fraction * record_.seconds);
        return {std::round(fraction * record_.seconds * ticksPerSecond), event};
    }

private:
    [[nodiscard]] std::int64_t starts() const { return interval_.lifecycleEvents && interval_.starts ? 1 : 0; }

    [[nodiscard]] bool isLeading() const {
        const Layer& own = interval_.layer;
        return std::none_of(record_.intervals.begin(), record_.intervals.end(), [&](const LayerInterval& other) {
            const Layer& layer = other.layer;
            const bool heavier = layer.weight > own.weight || (layer.weight == own.weight && &other < &interval_);
            return heavier && layer.mode == own.mode && layer.blend == own.blend && layer.mask == own.mask &&
                   !clipOf(model_, layer).cues.markers.empty();
        });
    }

    [[nodiscard]] std::int64_t countEntries(const LoopTime& point, bool inclusive) const {
        const auto end = std::partition_point(markers_.begin(), markers_.end(), [&](const Marker& marker) {
            return inclusive ? marker.time <= point.time : marker.time < point.time;
        });
        return static_cast<std::int64_t>(point.loop) * perLoop_ + (end - markers_.begin());
    }

    /// Entries at or before the point.
    [[nodiscard]] std::int64_t countThrough(const LoopTime& point) const { return countEntries(point, true); }

    /// Entries before it. With `acrossWrap`, the end of the loop before counts as the same point as this one's start.
    [[nodiscard]] std::int64_t countBefore(const LoopTime& point, bool acrossWrap) const {
        return countEntries(
            acrossWrap && loops_ && point.time == 0.0 ? LoopTime{point.loop - 1.0, clip_.seconds} : point, false);
    }

    /// How far into the step the layer was there.
    [[nodiscard]] double fractionAt(const LoopTime& point) const {
        double from = interval_.from.unwrapped(clip_.seconds);
        double to = interval_.to.unwrapped(clip_.seconds);
        double at = point.unwrapped(clip_.seconds);
        if (interval_.timeWarped && from != to) {
            from = record_.phaseFrom;
            to = record_.phaseAt(interval_.stopFraction);
            at = SyncWarp{model_, clip_, record_}.phaseAt(at);
        }
        return from != to ? interval_.stopFraction * std::clamp((at - from) / (to - from), 0.0, 1.0) : 0.0;
    }

    const BakedModel& model_;
    const StepRecord& record_;
    const LayerInterval& interval_;
    const BakedClip& clip_;
    std::span<const Marker> markers_;
    bool loops_;
    std::int64_t perLoop_;
    std::int64_t first_ = 0;
    std::int64_t entries_ = 0;
};

} // namespace

EventRange Mixer::events() const noexcept {
    return {*this, playing_.isRecorded() && !record_->intervals.empty() ? &*record_ : nullptr};
}

std::size_t EventRange::size() const noexcept {
    if (record_ == nullptr) {
        return 0;
    }
    std::size_t count = 0;
    for (const LayerInterval& interval : record_->intervals) {
        count += IntervalEvents{baked(mixer_->core()), *record_, interval}.size();
    }
    return count;
}

// The next event is the least, by time and then by layer, of those that each interval has after this one.
EventRange::Iterator& EventRange::Iterator::operator++() noexcept {
    const StepRecord& record = *record_;
    Iterator next;
    for (std::size_t interval = 0; interval < record.intervals.size(); ++interval) {
        const IntervalEvents events{baked(mixer_->core()), record, record.intervals[interval]};
        std::size_t index = interval == interval_ && tick_ >= 0.0 ? index_ + 1 : 0;
        for (std::size_t end = interval == interval_ || tick_ < 0.0 ? 0 : events.size(); index < end;) {
            const std::size_t middle = (index + end) / 2;
            if (std::pair{events.at(middle).first, interval} < std::pair{tick_, interval_}) {
                index = middle + 1;
            } else {
                end = middle;
            }
        }
        if (index >= events.size()) {
            continue;
        }
        if (const auto [tick, event] = events.at(index); next.record_ == nullptr || tick < next.tick_) {
            next.mixer_ = mixer_;
            next.record_ = record_;
            next.tick_ = tick;
            next.interval_ = interval;
            next.index_ = index;
            next.event_ = event;
        }
    }
    return *this = next;
}

} // namespace sinew
