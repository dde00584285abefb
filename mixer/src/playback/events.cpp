#include "playback/journal.hpp"

namespace sinew {

using namespace detail;

namespace {

constexpr double mostLoops = 65536.0;
/// Times are compared in these steps, so that events which coincide but for rounding come in the order of their layers.
constexpr double ticksPerSecond = 0x1p30;

/// The events of one passage, by number. A loop's entries are its markers and then, if wanted, its Loop notice; the
/// entries that a passage reached are one run of those over all loops.
class PassageEvents {
public:
    PassageEvents(const Mixer& mixer, const Journal& journal, const Passage& passage) noexcept
        : mixer_(mixer), journal_(journal), passage_(passage), clip_(baked(mixer.core().animation(passage.layer.clip))),
          markers_(clip_.cues.markers), loops_(passage.layer.mode == LayerMode::Cycle && clip_.seconds > 0.0F),
          perLoop_(std::ssize(markers_) + (loops_ && passage.notices ? 1 : 0)) {
        // Counted from the last loop, so that the numbers stay small.
        const ClipPlace from{std::clamp(passage.from.loop - passage.to.loop, -mostLoops, mostLoops), passage.from.time};
        const ClipPlace to{0.0, passage.to.time};
        // A clip takes in the place where it starts. Otherwise an event comes on arrival, and not on leaving.
        if (passage.backward) {
            first_ = (passage.starts ? upTo(from) : before(from, true)) - 1;
            entries_ = first_ + 1 - before(to, passage.from != passage.to || !passage.starts);
        } else {
            first_ = passage.starts ? before(from, false) : upTo(from);
            entries_ = upTo(to) - first_;
        }
    }

    [[nodiscard]] std::size_t size() const noexcept {
        return starts() + entries_ + (passage_.notices && passage_.ends ? 1 : 0);
    }

    /// The event, and its time in ticks.
    [[nodiscard]] std::pair<double, Event> at(std::size_t index) const noexcept {
        Event event{.clip = passage_.layer.clip, .weight = passage_.layer.weight, .leading = leads()};
        double share = 0.0;
        if (const std::int64_t entry = static_cast<std::int64_t>(index) - starts(); entry < 0) {
            event.kind = EventKind::Start;
        } else if (entry == entries_) {
            event.kind = EventKind::End;
            share = passage_.stop;
        } else {
            const std::int64_t number = passage_.backward ? first_ - entry : first_ + entry;
            const std::int64_t inLoop = (number % perLoop_ + perLoop_) % perLoop_;
            const std::int64_t loop = (number - inLoop) / perLoop_;
            const bool isMarker = inLoop < std::ssize(markers_);
            event.kind = isMarker ? EventKind::Marker : EventKind::Loop;
            event.name = isMarker ? markers_[inLoop].name : std::string_view{};
            share = shareAt(
                {passage_.to.loop + static_cast<double>(loop), isMarker ? markers_[inLoop].time : clip_.seconds});
        }
        event.seconds = static_cast<float>(share * journal_.seconds);
        return {std::round(share * journal_.seconds * ticksPerSecond), event};
    }

private:
    [[nodiscard]] std::int64_t starts() const { return passage_.notices && passage_.starts ? 1 : 0; }

    [[nodiscard]] bool leads() const {
        const Layer& own = passage_.layer;
        return std::none_of(journal_.passages.begin(), journal_.passages.end(), [&](const Passage& other) {
            const Layer& layer = other.layer;
            const bool heavier = layer.weight > own.weight || (layer.weight == own.weight && &other < &passage_);
            return heavier && layer.mode == own.mode && layer.blend == own.blend && layer.mask == own.mask &&
                   !mixer_.core().animation(layer.clip).markers().empty();
        });
    }

    [[nodiscard]] std::int64_t countWhile(const ClipPlace& place, bool inclusive) const {
        const auto end = std::partition_point(markers_.begin(), markers_.end(), [&](const Marker& marker) {
            return inclusive ? marker.time <= place.time : marker.time < place.time;
        });
        return static_cast<std::int64_t>(place.loop) * perLoop_ + (end - markers_.begin());
    }

    /// Entries at or before the place.
    [[nodiscard]] std::int64_t upTo(const ClipPlace& place) const { return countWhile(place, true); }

    /// Entries before it. With `overSeam`, the end of the loop before counts as the same place as this one's start.
    [[nodiscard]] std::int64_t before(const ClipPlace& place, bool overSeam) const {
        return countWhile(overSeam && loops_ && place.time == 0.0 ? ClipPlace{place.loop - 1.0, clip_.seconds} : place,
                          false);
    }

    /// How far into the step the layer was there.
    [[nodiscard]] double shareAt(const ClipPlace& place) const {
        double from = passage_.from.unwrapped(clip_.seconds);
        double to = passage_.to.unwrapped(clip_.seconds);
        double at = place.unwrapped(clip_.seconds);
        if (passage_.warped && from != to) {
            from = journal_.phaseFrom;
            to = journal_.phaseAt(passage_.stop);
            at = SyncWarp{mixer_, clip_, &journal_}.phaseAt(at);
        }
        return from != to ? passage_.stop * std::clamp((at - from) / (to - from), 0.0, 1.0) : 0.0;
    }

    const Mixer& mixer_;
    const Journal& journal_;
    const Passage& passage_;
    const BakedClip& clip_;
    std::span<const Marker> markers_;
    bool loops_;
    std::int64_t perLoop_;
    std::int64_t first_ = 0;
    std::int64_t entries_ = 0;
};

} // namespace

std::size_t EventRange::size() const noexcept {
    std::size_t count = 0;
    for (std::size_t index = 0; mixer_->reporting_ && index < mixer_->journal_->passages.size(); ++index) {
        count += PassageEvents{*mixer_, *mixer_->journal_, mixer_->journal_->passages[index]}.size();
    }
    return count;
}

EventRange::Iterator EventRange::begin() const noexcept {
    Iterator first;
    if (mixer_->reporting_) {
        first.mixer_ = mixer_;
        ++first;
    }
    return first;
}

// The next event is the least, by time and then by layer, of those that each passage has after this one.
EventRange::Iterator& EventRange::Iterator::operator++() noexcept {
    const Journal& journal = *mixer_->journal_;
    Iterator next;
    for (std::size_t passage = 0; passage < journal.passages.size(); ++passage) {
        const PassageEvents events{*mixer_, journal, journal.passages[passage]};
        std::size_t index = passage == passage_ && tick_ >= 0.0 ? index_ + 1 : 0;
        for (std::size_t end = passage == passage_ || tick_ < 0.0 ? 0 : events.size(); index < end;) {
            const std::size_t middle = (index + end) / 2;
            if (std::pair{events.at(middle).first, passage} < std::pair{tick_, passage_}) {
                index = middle + 1;
            } else {
                end = middle;
            }
        }
        if (index >= events.size()) {
            continue;
        }
        if (const auto [tick, event] = events.at(index); next.mixer_ == nullptr || tick < next.tick_) {
            next.mixer_ = mixer_;
            next.tick_ = tick;
            next.passage_ = passage;
            next.index_ = index;
            next.event_ = event;
        }
    }
    return *this = next;
}

} // namespace sinew
