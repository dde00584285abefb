#pragma once

#include <core/baked/model.hpp>
#include <core/base/list.hpp>
#include <sinew/mixer/mixer.hpp>

namespace sinew::detail {

/// A time in a clip, and how many times it has looped since the advance began.
struct ClipPlace {
    double loop = 0.0;
    double time = 0.0;

    /// A clip of no length never loops.
    static ClipPlace of(double seconds, double duration) noexcept;
    [[nodiscard]] double unwrapped(double duration) const noexcept { return loop * duration + time; }
    auto operator<=>(const ClipPlace&) const = default;
};

/// How one layer moved in the last advance. Events and root motion are worked out from these when they are asked for.
struct Passage {
    Layer layer; // as it was, but with its mean weight
    ClipPlace from;
    ClipPlace to;
    double stop = 1.0;       // the share of the step after which it stood still
    float syncWeight = 0.0F; // afterwards, if it is a synchronized cycle
    bool warped = false;
    bool notices = false;
    bool starts = false;
    bool ends = false;
    bool backward = false; // if it starts without moving, this is the way that it will go
    bool stays = true;     // it is still there after `stop`
};

struct Journal {
    List<Passage> passages;
    Vector3 quietTravel = Vector3::Zero(); // the root motion of a step that needed no passages
    double seconds = 0.0;                  // the size of the step
    double phaseFrom = 0.0;                // of the shared clock
    double phaseTo = 0.0;                  // not wrapped

    [[nodiscard]] double phaseAt(double share) const noexcept {
        return share >= 1.0 ? phaseTo : phaseFrom + share * (phaseTo - phaseFrom);
    }
};

/// Whether a layer of that clip needs a Journal.
inline bool reports(const BakedClip& clip, const Clock& clock) {
    return clock.notices || !clip.cues.markers.empty() || clip.cues.hasRootMotion();
}

/// Maps the shared phase to the time of a cycle with sync markers. Phase 0 is its first one. Each further one lies at
/// the weighted mean of its place in all the cycles that have as many, so a cycle that plays alone keeps its own pace.
class SyncWarp {
public:
    /// With a journal, the weights are those of the last advance, whatever has been started or stopped since.
    SyncWarp(const Mixer& mixer, const BakedClip& clip, const Journal* journal = nullptr) noexcept
        : mixer_(mixer), clip_(clip), journal_(journal) {}

    // Neither wraps: each whole number of the phase is one loop.
    [[nodiscard]] double timeAt(double phase) const noexcept;
    [[nodiscard]] double phaseAt(double time) const noexcept;

private:
    // Both take the count of markers for the first one of the next loop.
    [[nodiscard]] double markerTime(std::size_t marker) const noexcept;
    [[nodiscard]] double markerPhase(std::size_t marker) const noexcept;

    const Mixer& mixer_;
    const BakedClip& clip_;
    const Journal* journal_;
};

} // namespace sinew::detail
