#pragma once

#include "rigs.hpp"
#include "support/random_model.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <sstream>

// Random sequences of calls on a Mixer, as data, so that a failing one can be cut down and printed.

namespace sinew::test::laws {

inline constexpr float frameSeconds = 1.0F / 60.0F;

enum class Verb : std::uint8_t {
    BlendCycle,
    ClearCycle,
    ExecuteAction,
    StopAction,
    CrossFade,
    ApplySpace, ///< Rig::velocitySpace(), with `clip` at the origin.
    SetClipSpeed,
    SetSpeed,
    SetTimeFactor,
    FadeOutMask,
    SetPlaybackSpeed,
    SetPlaybackWeight,
    StopPlayback,
    RemoveAction,
    SetPhase,
    SeekPlayback,
};

/// One call, and the frames that pass after it. Each verb reads the fields that it has a use for.
struct Call {
    Verb verb = Verb::BlendCycle;
    AnimationId clip{};
    float amount = 1.0F; ///< A weight, a speed, a phase or a time.
    float fade = 0.0F;
    float fadeOut = 0.0F;
    Vector2 input = Vector2::Zero();
    bool synchronized = true;
    bool holds = false; ///< An action locks, and a cross-fade does not loop.
    bool restart = false;
    PlayOptions play;
    PlaybackId playback; ///< If there is none, a call on a playback takes the newest of `clip`.
    int frames = 0;

    [[nodiscard]] bool startsCycle() const;
    /// Whether it may make that clip play.
    [[nodiscard]] bool starts(const Rig& rig, AnimationId candidate) const;
    /// Throws if the mixer refuses.
    void perform(const Rig& rig, Mixer& mixer) const;
};

using Script = std::vector<Call>;

/// Whether a random call may be one that asks for a jump: a fade of no length, a removal or a seek.
enum class Cuts : std::uint8_t { Never, Sometimes };

template <typename List>
auto pick(Random& random, const List& list) {
    return *std::next(std::begin(list), random.below(std::size(list)));
}

/// A few clips of any kind. Calls that keep to a few often meet a clip that is already playing.
std::vector<AnimationId> randomCast(Random& random, const Rig& rig);
Call randomCall(Random& random, const Rig& rig, std::span<const AnimationId> cast, Cuts cuts);
Script randomScript(Random& random, const Rig& rig, Cuts cuts, std::size_t length = 12);
/// Starts a gait at once, and then goes from gait to gait by cross-fades and blend spaces.
Script randomLocomotion(Random& random, const Rig& rig, bool mayStand);
/// A velocity within Rig::velocitySpace().
Vector2 randomVelocity(Random& random, const Rig& rig);

/// Makes the calls, and advances by the frames between them. `afterFrame` may end the run by returning false.
void play(const Rig& rig, Mixer& mixer, std::span<const Call> script, const std::function<bool()>& afterFrame = {});

/// What is wrong, or nothing.
using Fault = std::optional<std::string>;

template <typename... Parts>
std::string words(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

/// Succeeds if `findFault` finds none in the script. Otherwise it drops calls and options for as long as a fault
/// remains, and prints what is left. The first `kept` calls stay as they are.
::testing::AssertionResult holdsFor(const Rig& rig, Script script, const std::function<Fault(const Script&)>& findFault,
                                    std::size_t kept = 0);

/// The call as C++.
std::string describe(const Rig& rig, const Call& call);
/// A line for each of the mixer's layers.
std::string describe(const Mixer& mixer);

} // namespace sinew::test::laws
