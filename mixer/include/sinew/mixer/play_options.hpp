#pragma once

#include <sinew/mixer/sampling.hpp>

#include <optional>

// What a Mixer's calls take and give. A cycle is a clip that loops, and an action is one that plays once.

namespace sinew {

/// The shape of a fade.
enum class Easing : std::uint8_t {
    Linear,
    Smooth, ///< Starts and ends slowly.
    In,     ///< Starts slowly.
    Out,    ///< Ends slowly.
};

/// How one clip plays, as a cycle or as an action.
struct PlayOptions {
    float speed = 1.0F;                 ///< Seconds of the clip for each second of the mixer. May be 0 or negative.
    LayerBlend blend = LayerBlend::Mix; ///< How it joins the other clips. An additive clip is always added.
    MaskId mask = noMask;               ///< One of the model's masks, which scales the weight bone by bone.
    Easing easing = Easing::Linear;     ///< The shape of its fades.
    bool notices = false;               ///< Gives Start, Loop and End events as well as those of its markers.
    /// Seconds into the clip at which it starts, which wrap for a cycle and are clamped for an action. Its fade-in
    /// begins there. A cycle that is given one does not fall into step with those that are playing already.
    std::optional<float> startTime;
};

/// How a cycle plays. Mixer::blendCycle() reads these when it starts a cycle; when it only gives a playing cycle a new
/// weight, the blend and the mask pick the cycle, the easing shapes the fade, and the rest is ignored.
struct CycleOptions {
    /// True keeps it in step with the cycles that are like it, as a walk is like a run. False plays it from its start
    /// at its own pace, whatever else is playing, and Mixer::crossFade() does not fade it out.
    bool synchronized = true;
    PlayOptions play;
};

/// How Mixer::executeAction() plays a clip.
struct ActionOptions {
    float fadeIn = 0.0F; ///< Seconds of the clip from its start.
    /// Seconds of the clip before its end. If the clip is too short for both fades, its last pose is held for them.
    float fadeOut = 0.0F;
    float weight = 1.0F;   ///< The weight between the two fades. Not negative.
    bool autoLock = false; ///< Holds the last pose at full weight until it is stopped, in place of fading out.
    PlayOptions play;      ///< With a negative speed it runs from its end to its start.
};

/// How Mixer::crossFade() plays the clip that it fades to.
struct CrossFadeOptions {
    bool loop = true;         ///< False plays it once and holds its last pose, until the next cross-fade.
    bool restart = false;     ///< The clip begins again from its start, even if it is the one that is playing.
    bool synchronized = true; ///< False loops it from its start at its own pace, out of step with other cycles.
    PlayOptions play;
    bool exclusive = false; ///< All else fades out too, whatever its mask and whichever call started it.
};

/// One cycle of a blend.
struct WeightedClip {
    AnimationId clip{};
    float weight = 0.0F; ///< Not negative. It counts relative to the other cycles' weights.
};

/// Where a playing clip is in its fades.
enum class PlayState : std::uint8_t {
    FadingIn,  ///< An action in its fade-in, or a cycle on its way to a weight above 0.
    Steady,    ///< At its target weight.
    FadingOut, ///< On its way to 0, when it will be removed.
    Locked,    ///< An auto-locked action that has reached its end.
};

/// Names one playback: a clip from the call that starts it until it has gone. After that, calls on it do nothing. It is
/// a plain value, which also names the same playback in a copy or a restored snapshot of its mixer.
struct PlaybackId {
    AnimationId clip{};
    std::uint16_t number = 0; ///< 0 for no playback. A mixer uses a number again after 32,767 later starts.

    explicit operator bool() const noexcept { return number != 0; }
    bool operator==(const PlaybackId&) const noexcept = default;
};

/// How far a playback has got.
struct PlaybackStatus {
    float time = 0.0F;      ///< Seconds into the clip.
    float remaining = 0.0F; ///< Seconds of the clip up to the end that it is heading for, or to the end of this loop.
    /// Seconds of Mixer::advance() until it has ended, locked or faded out, at the present speeds. It is infinite for a
    /// cycle that stays, for whatever is paused, and for an action while the mixer runs backward.
    float secondsToEnd = 0.0F;
    float weight = 0.0F;
    float speed = 1.0F; ///< Its own, without the mixer's.
    PlayState state = PlayState::Steady;
};

} // namespace sinew
