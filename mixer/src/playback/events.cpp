#include <sinew/mixer/mixer.hpp>

#include "playback/marker_windows.hpp"
#include "playback/sync_warp.hpp"
#include "playback/visibility.hpp"

#include <bit>

namespace sinew {

using namespace detail;

namespace {

constexpr double maxLoops = 65536.0;
/// Times are compared in these steps, so that events which coincide but for rounding come in the order of their layers.
constexpr double ticksPerSecond = 0x1p30;

/// An event's place in the order of them all, and where it is in the record.
struct EventCursor {
    std::uint64_t eventsThrough : 24; // it and those before it
    std::uint64_t interval : 16;
    std::uint64_t index : 24; // among that interval's
};

/// Whether it can be seen, and no clip with markers that it is blended with is heavier.
bool leads(const BakedModel& model, const StepRecord& record, std::size_t index) {
    const LayerInterval& own = record.intervals[index];
    const auto outweighs = [&](const LayerInterval& other) {
        const BakedClip& clip = clipOf(model, other.layer);
        const bool heavier =
            other.meanWeight() > own.meanWeight() || (other.meanWeight() == own.meanWeight() && &other < &own);
        // Actions are variants of one move only if they run side by side.
        const bool isBeside = own.layer.mode == LayerMode::Cycle || other.from == own.from;
        return heavier && isBeside && !other.cancelled && other.layer.mode == own.layer.mode &&
               other.layer.blend == own.layer.blend && other.layer.mask == own.layer.mask &&
               !clip.cues.markers.empty() && coverEachOther(model, clip, clipOf(model, own.layer));
    };
    const auto appearance = [&](std::size_t place) {
        const LayerInterval& interval = record.intervals[place];
        Layer layer = interval.layer;
        layer.weight = interval.meanWeight();
        const bool rising = interval.starts || interval.layer.weight > layer.weight;
        return Appearance{layer, interval.state.targetWeight, interval.state.clock, interval.cancelled, rising};
    };
    return std::none_of(record.intervals.begin(), record.intervals.end(), outweighs) &&
           isSeen(model, record.intervals.size(), appearance, index);
}

/// The events of one interval, by number: its Start, the windows that it jumped out of and into, the entries that it
/// reached, the windows that it ended within, and its End. A loop's entries are its markers' edges and then, if wanted,
/// its Loop event; those that an interval reached are one run of the entries of all loops. Some numbers stand for no
/// event.
class IntervalEvents {
public:
    IntervalEvents(const BakedModel& model, const StepRecord& record, const LayerInterval& interval) noexcept
        : model_(model), record_(record), interval_(interval), clip_(clipOf(model, interval.layer)),
          edges_(clip_.cues.edges), lifecycle_(interval.state.lifecycleEvents),
          loops_(interval.layer.mode == LayerMode::Cycle && clip_.seconds > 0.0F),
          perLoop_(std::ssize(edges_) + (loops_ && lifecycle_ ? 1 : 0)) {
        if (perLoop_ == 0) {
            return;
        }
        // Counted from the last loop, so that the numbers stay small.
        const LoopTime from{std::clamp(-interval.to.loop, -maxLoops, maxLoops), interval.from};
        const LoopTime to{0.0, interval.to.time};
        // A clip takes in the point where it starts. Otherwise a moment comes on arrival, and not on leaving.
        const std::int64_t throughFrom = countThrough(from);
        const std::int64_t throughTo = countThrough(to);
        if (interval.backward) {
            moments_ = {countBefore(to, from != to || !interval.starts),
                        interval.starts ? throughFrom : countBefore(from, true)};
            windowEdges_ = {throughTo, throughFrom};
        } else {
            moments_ = {interval.starts ? countBefore(from, false) : throughFrom, throughTo};
            windowEdges_ = {throughFrom, throughTo};
        }
        run_ = {moments_.first, hasWindows() ? windowEdges_.end : moments_.end};
    }

    /// Of the numbers.
    [[nodiscard]] std::size_t size() const noexcept {
        const std::int64_t count =
            starts() + 2 * jumpEdges() + run_.size() + leftOpen() + (lifecycle_ && interval_.ends ? 1 : 0);
        return static_cast<std::size_t>(std::min<std::int64_t>(count, PTRDIFF_MAX));
    }

    [[nodiscard]] std::size_t eventCount() const noexcept {
        if (!clip_.cues.hasWindows()) {
            return size();
        }
        std::size_t count = 0;
        for (std::size_t index = 0; index < size(); ++index) {
            count += at(index).isEvent ? 1 : 0;
        }
        return count;
    }

    struct Entry {
        EventKind kind = EventKind::Marker;
        const Marker* marker = nullptr;
        double seconds = 0.0; // into the step
        bool isEvent = true;

        [[nodiscard]] double tick() const { return std::round(seconds * ticksPerSecond); }
    };

    [[nodiscard]] Entry at(std::size_t index) const noexcept {
        std::int64_t entry = static_cast<std::int64_t>(index) - starts();
        if (entry < 0) {
            return {.kind = EventKind::Start};
        }
        if (entry < 2 * jumpEdges()) {
            const bool enters = entry >= jumpEdges();
            const MarkerEdge& edge = edges_[static_cast<std::size_t>(entry % jumpEdges())];
            return {enters ? EventKind::Marker : EventKind::MarkerEnd, &clip_.cues.markers[edge.marker], 0.0,
                    isOpenAt(edge, interval_.from) == enters && isOpenAt(edge, interval_.windowTime) != enters};
        }
        entry -= 2 * jumpEdges();
        if (entry < run_.size()) {
            return reached(interval_.backward ? run_.end - 1 - entry : run_.first + entry);
        }
        entry -= run_.size();
        const double stop = interval_.stopFraction * record_.seconds;
        if (entry < leftOpen()) {
            const MarkerEdge& edge = edges_[static_cast<std::size_t>(entry)];
            return {EventKind::MarkerEnd, &clip_.cues.markers[edge.marker], stop, isOpenAt(edge, interval_.to.time)};
        }
        const double faded = interval_.survives ? 0.0 : interval_.weight.fraction * record_.seconds;
        return {.kind = EventKind::End, .seconds = std::max(faded, stop)};
    }

private:
    /// Of the entries of all loops.
    struct Run {
        [[nodiscard]] std::int64_t size() const { return std::max<std::int64_t>(end - first, 0); }
        [[nodiscard]] bool has(std::int64_t number) const { return number >= first && number < end; }

        std::int64_t first = 0;
        std::int64_t end = 0;
    };

    [[nodiscard]] Entry reached(std::int64_t number) const {
        const std::int64_t inLoop = (number % perLoop_ + perLoop_) % perLoop_;
        const std::int64_t loopsBack = (number - inLoop) / perLoop_;
        const double loop = interval_.to.loop + static_cast<double>(loopsBack);
        if (inLoop == std::ssize(edges_)) {
            return {EventKind::Loop, nullptr, secondsAt({loop, clip_.seconds}), moments_.has(number)};
        }
        const MarkerEdge& edge = edges_[static_cast<std::size_t>(inLoop)];
        const Marker& marker = clip_.cues.markers[edge.marker];
        const bool isWindow = marker.duration > 0.0F;
        return {isWindow && edge.closes != interval_.backward ? EventKind::MarkerEnd : EventKind::Marker, &marker,
                secondsAt({loop, edge.time}),
                isWindow ? windowEdges_.has(number) && (loops_ || !edge.wraps) : moments_.has(number)};
    }

    [[nodiscard]] bool isOpenAt(const MarkerEdge& edge, double time) const {
        return edge.closes && time != noWindowTime && isWithin(clip_.cues, edge, interval_.layer.mode, time);
    }

    /// False too while an action stays at its end, where it has closed them.
    [[nodiscard]] bool hasWindows() const {
        return clip_.cues.hasWindows() && (interval_.keepsWindows || interval_.ends ||
                                           interval_.windowTime != noWindowTime || interval_.from != interval_.to.time);
    }
    [[nodiscard]] std::int64_t starts() const { return lifecycle_ && interval_.starts ? 1 : 0; }
    // Where windows may open or close without being reached, there is a number for each edge.
    [[nodiscard]] std::int64_t jumpEdges() const {
        return hasWindows() && interval_.windowTime != interval_.from ? std::ssize(edges_) : 0;
    }
    [[nodiscard]] std::int64_t leftOpen() const {
        return hasWindows() && !interval_.keepsWindows ? std::ssize(edges_) : 0;
    }

    [[nodiscard]] std::int64_t countEntries(const LoopTime& point, bool inclusive) const {
        const auto end = std::partition_point(edges_.begin(), edges_.end(), [&](const MarkerEdge& edge) {
            return inclusive ? edge.time <= point.time : edge.time < point.time;
        });
        return static_cast<std::int64_t>(point.loop) * perLoop_ + (end - edges_.begin());
    }

    /// Entries at or before the point.
    [[nodiscard]] std::int64_t countThrough(const LoopTime& point) const { return countEntries(point, true); }

    /// Entries before it. With `acrossWrap`, the end of the loop before counts as the same point as this one's start.
    [[nodiscard]] std::int64_t countBefore(const LoopTime& point, bool acrossWrap) const {
        return countEntries(
            acrossWrap && loops_ && point.time == 0.0 ? LoopTime{point.loop - 1.0, clip_.seconds} : point, false);
    }

    /// How far into the step the layer was there.
    [[nodiscard]] double secondsAt(const LoopTime& point) const {
        double from = interval_.from;
        double to = interval_.to.unwrapped(clip_.seconds);
        double at = point.unwrapped(clip_.seconds);
        if (interval_.timeWarped && from != to) {
            from = interval_.phase.from;
            to = interval_.phase.at(interval_.stopFraction);
            at = SyncWarp{model_, record_, interval_}.phaseAt(at);
        }
        const double fraction = from != to ? std::clamp((at - from) / (to - from), 0.0, 1.0) : 0.0;
        return interval_.stopFraction * fraction * record_.seconds;
    }

    const BakedModel& model_;
    const StepRecord& record_;
    const LayerInterval& interval_;
    const BakedClip& clip_;
    std::span<const MarkerEdge> edges_;
    bool lifecycle_;
    bool loops_;
    std::int64_t perLoop_;
    Run moments_;
    Run windowEdges_;
    Run run_; // holds both
};

Event eventOf(const BakedModel& model, const StepRecord& record, std::size_t index,
              const IntervalEvents::Entry& entry) {
    const LayerInterval& interval = record.intervals[index];
    if (interval.leading.get() == Leading::Unknown) {
        interval.leading.set(leads(model, record, index) ? Leading::Yes : Leading::No);
    }
    const Marker marker = entry.marker != nullptr ? *entry.marker : Marker{};
    return {.kind = entry.kind,
            .clip = interval.layer.clip,
            .name = marker.name,
            .weight = interval.meanWeight(),
            .seconds = static_cast<float>(entry.seconds),
            .leading = interval.leading.get() == Leading::Yes,
            .payload = marker.payload,
            .duration = marker.duration,
            .playback = {interval.layer.clip, interval.state.number}};
}

} // namespace

EventRange Mixer::events() const noexcept {
    return {*this, playing_.isRecorded() && record_->mayHaveEvents ? &*record_ : nullptr};
}

const Marker* Mixer::findActiveMarker(std::string_view name) const noexcept {
    const Playbacks all = playbacks();
    const auto appearance = [&](std::size_t index) {
        const Playback each = all[index];
        const bool rising = stateOf(each) == PlayState::FadingIn;
        return Appearance{each.layer, each.state.targetWeight, each.state.clock, each.isCancelled(), rising};
    };
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Playback each = all[index];
        const Cues& cues = each.clip().cues;
        for (const MarkerEdge& edge : cues.edges) {
            if (edge.closes && cues.markers[edge.marker].name == name && each.state.started && !hasEnded(each) &&
                isWithin(cues, edge, each.layer.mode, each.time()) &&
                isSeen(all.model(), all.size(), appearance, index)) {
                return &cues.markers[edge.marker];
            }
        }
    }
    return nullptr;
}

std::size_t EventRange::size() const noexcept {
    if (record_ == nullptr) {
        return 0;
    }
    std::size_t count = 0;
    for (const LayerInterval& interval : record_->intervals) {
        count += interval.mayHaveEvents ? IntervalEvents{baked(mixer_->core()), *record_, interval}.eventCount() : 0;
    }
    return count;
}

EventRange::Iterator EventRange::find(std::size_t index) const noexcept {
    if (record_ == nullptr) {
        return {};
    }
    Iterator found;
    found.mixer_ = mixer_;
    found.record_ = record_;
    std::size_t passed = 0;
    if (const auto last = std::bit_cast<EventCursor>(record_->cursor.get());
        last.eventsThrough > 0 && last.eventsThrough - 1U <= index) {
        const BakedModel& model = baked(mixer_->core());
        passed = last.eventsThrough;
        found.interval_ = last.interval;
        found.index_ = last.index;
        const auto entry = IntervalEvents{model, *record_, record_->intervals[found.interval_]}.at(found.index_);
        found.tick_ = entry.tick();
        found.event_ = eventOf(model, *record_, found.interval_, entry);
    }
    for (; passed <= index && found != end(); ++passed) {
        ++found;
    }
    const EventCursor cursor{passed & 0xFFFFFFU, found.interval_ & 0xFFFFU, found.index_ & 0xFFFFFFU};
    if (found != end() && cursor.eventsThrough == passed && cursor.interval == found.interval_ &&
        cursor.index == found.index_) {
        record_->cursor.set(std::bit_cast<std::uint64_t>(cursor));
    }
    return found;
}

// The next event is the least, by time and then by layer, of those that each interval has after this one.
EventRange::Iterator& EventRange::Iterator::operator++() noexcept {
    const StepRecord& record = *record_;
    const BakedModel& model = baked(mixer_->core());
    Iterator next;
    IntervalEvents::Entry found;
    for (std::size_t interval = 0; interval < record.intervals.size(); ++interval) {
        if (!record.intervals[interval].mayHaveEvents) {
            continue;
        }
        const IntervalEvents events{model, record, record.intervals[interval]};
        std::size_t index = interval == interval_ && tick_ >= 0.0 ? index_ + 1 : 0;
        for (std::size_t end = interval == interval_ || tick_ < 0.0 ? 0 : events.size(); index < end;) {
            const std::size_t middle = (index + end) / 2;
            if (std::pair{events.at(middle).tick(), interval} < std::pair{tick_, interval_}) {
                index = middle + 1;
            } else {
                end = middle;
            }
        }
        IntervalEvents::Entry entry{.isEvent = false};
        while (index < events.size() && !entry.isEvent) {
            entry = events.at(index++);
        }
        if (entry.isEvent && (next.record_ == nullptr || entry.tick() < next.tick_)) {
            next.mixer_ = mixer_;
            next.record_ = record_;
            next.tick_ = entry.tick();
            next.interval_ = interval;
            next.index_ = index - 1;
            found = entry;
        }
    }
    if (next.record_ != nullptr) {
        next.event_ = eventOf(model, record, next.interval_, found);
    }
    return *this = next;
}

} // namespace sinew
