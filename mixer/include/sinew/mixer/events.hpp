#pragma once

#include <sinew/mixer/play_options.hpp>

#include <iterator>
#include <string_view>

namespace sinew {

class Mixer;

namespace detail {
struct StepRecord;
} // namespace detail

/// What an Event tells of. Start, Loop and End come only from clips that are played with PlayOptions::notices.
enum class EventKind : std::uint8_t {
    Marker,    ///< Playback has reached or passed one of the clip's markers, or entered one that has a duration.
    Start,     ///< A clip has had its first advance.
    Loop,      ///< A cycle has come round, in either direction.
    End,       ///< An action has reached its end, or a clip has faded out. removeAction() gives none.
    MarkerEnd, ///< Playback has left a marker that has a duration, or the clip has ended within one.
};

/// Something that happened to a playing clip during one Mixer::advance().
struct Event {
    EventKind kind = EventKind::Marker;
    AnimationId clip{};
    std::string_view name; ///< The marker's name, which lives as long as the clip; empty for other kinds.
    float weight = 0.0F;   ///< The clip's mean weight during that advance.
    float seconds = 0.0F;  ///< How far into that advance it came, from 0 up to the step's size.
    /// Whether to act on a marker: its clip can be seen, has not been told to leave, and is the heaviest of those with
    /// markers that it is blended with. So of a walk and a run, only one has leading footfalls.
    bool leading = false;
    std::string_view payload; ///< The marker's text for the game, which lives as long as the clip.
    float duration = 0.0F;    ///< Seconds of the clip for which the marker is active; 0 for a moment.
    PlaybackId playback;      ///< Which playback of the clip it came from.
};

/// The events of one advance, in the order that they came. They are worked out as they are read, so there is no
/// buffer to overflow. It is valid until the mixer is next advanced, assigned, restored or moved; clips may be started
/// and stopped while it is read.
class SINEW_API EventRange {
public:
    /// Reads forward only. The Event that it points to lies within it, and changes when it is incremented.
    class SINEW_API Iterator {
    public:
        using value_type = Event;
        using difference_type = std::ptrdiff_t;

        Iterator() noexcept = default;
        /// @cond INTERNAL
        Iterator(const Mixer& mixer, const detail::StepRecord& record) noexcept : mixer_(&mixer), record_(&record) {
            ++*this;
        }
        /// @endcond

        const Event& operator*() const noexcept { return event_; }
        const Event* operator->() const noexcept { return &event_; }
        Iterator& operator++() noexcept;
        void operator++(int) noexcept { ++*this; }
        bool operator==(std::default_sentinel_t /*end*/) const noexcept { return record_ == nullptr; }

    private:
        friend EventRange;

        const Mixer* mixer_ = nullptr;
        const detail::StepRecord* record_ = nullptr; // null at the end
        double tick_ = -1.0;                         // when the event came; negative before the first
        std::size_t interval_ = 0;                   // which layer's it is
        std::size_t index_ = 0;                      // among that layer's events
        Event event_;
    };

    /// @cond INTERNAL
    EventRange(const Mixer& mixer, const detail::StepRecord* record) noexcept : mixer_(&mixer), record_(record) {}
    /// The event at that index, or the end. It goes on from the last one that was found, unless that lies beyond it.
    [[nodiscard]] Iterator find(std::size_t index) const noexcept;
    /// @endcond

    [[nodiscard]] Iterator begin() const noexcept {
        return record_ != nullptr ? Iterator{*mixer_, *record_} : Iterator{};
    }
    [[nodiscard]] static std::default_sentinel_t end() noexcept { return {}; }
    /// Counts the events without working each one out.
    [[nodiscard]] std::size_t size() const noexcept;
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

private:
    const Mixer* mixer_;
    const detail::StepRecord* record_; // null if there can be no events
};

} // namespace sinew
