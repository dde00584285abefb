#pragma once

#include "blend/layer.hpp"
#include "playback/loop_time.hpp"

#include <core/base/list.hpp>
#include <sinew/mixer/playback_state.hpp>

namespace sinew::detail {

/// The interval of its clip that one layer played in the last advance.
struct LayerInterval {
    Layer layer; // as it was before the advance, but with its mean weight during it
    LoopTime from;
    LoopTime to;
    double stopFraction = 1.0; // of the step, after which it stood still
    float syncWeight = 0.0F;   // on the shared clock, after the advance
    bool synchronized = false;
    bool timeWarped = false; // by sync markers, so that it did not move evenly from `from` to `to`
    bool lifecycleEvents = false;
    bool starts = false;
    bool ends = false;
    bool backward = false; // if it starts without moving, this is the way that it will go
    bool survives = true;  // it is still there after `stopFraction`
};

/// What the last advance did. Events and root motion are worked out from it when they are asked for.
struct StepRecord {
    List<LayerInterval> intervals;
    Vector3 straightTranslation = Vector3::Zero(); // the root motion of a step that needed no intervals
    double seconds = 0.0;                          // the size of the step
    double phaseFrom = 0.0;                        // of the shared clock
    double phaseTo = 0.0;                          // not wrapped

    /// Leaves no events and no root motion.
    void clear() noexcept {
        intervals.resize(0);
        straightTranslation.setZero();
    }

    /// The shared clock's phase, not wrapped, after that fraction of the step.
    [[nodiscard]] double phaseAt(double fraction) const noexcept {
        return fraction >= 1.0 ? phaseTo : phaseFrom + fraction * (phaseTo - phaseFrom);
    }
};

/// Whether a layer of that clip gives events or root motion.
inline bool needsRecord(const BakedClip& clip, bool lifecycleEvents) {
    return lifecycleEvents || !clip.cues.markers.empty() || clip.cues.hasRootMotion();
}

/// Whether a clip takes a share of the root motion, even if only to stand still. `rootBone` is -1 if none is named.
inline bool weighsOnRoot(const BakedClip& clip, std::int32_t rootBone) {
    return clip.cues.hasRootMotion() || rootBone < 0 || clip.hasTrack(static_cast<BoneId>(rootBone));
}

} // namespace sinew::detail
