#pragma once

#include <sinew/core/ids.hpp>

#include <iterator>
#include <string_view>

namespace sinew {

class Mixer;

enum class EventKind : std::uint8_t {
    Marker,
    Start, ///< In a clip's first advance. This and the two below come only from clips played with `notices`.
    Loop,  ///< A cycle has come round, in either direction.
    End,   ///< An action has reached its end, or a clip has faded out. removeAction() gives none.
};

struct Event {
    EventKind kind = EventKind::Marker;
    AnimationId clip{};
    std::string_view name; ///< A marker's. It lives as long as the clip.
    float weight = 0.0F;   ///< The clip's during that advance.
    float seconds = 0.0F;  ///< How far into that advance it came, from 0 up to the step's size.
    /// Whether the clip is the heaviest with markers in its mode, blend and mask: the one whose footfalls to play.
    bool leading = false;
};

/// The events of one advance, in the order that they came. They are worked out as they are read, so there is no
/// buffer to overflow. It is valid until the mixer is next advanced, assigned, restored or moved; clips may be started
/// and stopped while it is read.
class SINEW_API EventRange {
public:
    class SINEW_API Iterator {
    public:
        using value_type = Event;
        using difference_type = std::ptrdiff_t;

        const Event& operator*() const noexcept { return event_; }
        const Event* operator->() const noexcept { return &event_; }
        Iterator& operator++() noexcept;
        void operator++(int) noexcept { ++*this; }
        bool operator==(std::default_sentinel_t /*end*/) const noexcept { return mixer_ == nullptr; }

    private:
        friend class EventRange;

        const Mixer* mixer_ = nullptr;
        double tick_ = -1.0;
        std::size_t passage_ = 0;
        std::size_t index_ = 0;
        Event event_;
    };

    [[nodiscard]] Iterator begin() const noexcept;
    [[nodiscard]] static std::default_sentinel_t end() noexcept { return {}; }
    [[nodiscard]] std::size_t size() const noexcept;
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

private:
    friend class Mixer;
    explicit EventRange(const Mixer& mixer) noexcept : mixer_(&mixer) {}

    const Mixer* mixer_;
};

} // namespace sinew
