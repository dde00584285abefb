#pragma once

#include "playback/ramp.hpp"

// How a mixer stacks its layers in groups, and what keeps the weights within a group together.
//
//   - 0: the Mix layers. The weight of the cycles' group is their presence, which follows the first and the last.
//   - 1 to 253: a group for each Override or ModelSpace slot that has cycles or cross-fades, the newer above.
//   - 254: the Override and ModelSpace actions of executeAction().
//   - 255: the Additive layers.

namespace sinew::detail {

/// Sets the group of a playback that has just been listed.
void joinGroup(const Playbacks& playbacks, const Playback& playback) noexcept;

/// Cycles that are alone show in full however light they are, and would then give way all at once. This scales their
/// weights up to what they show as, or to `targets` in all if that is less, which changes no pose.
void fillMixWeights(const Playbacks& playbacks, double targets) noexcept;
/// The same, up to their own targets, if all came by cross-fades. Weights that were set by hand stay as Cal3D has them.
void fillCrossFadedWeights(const Playbacks& playbacks) noexcept;

/// What has been on its way out since an earlier cross-fade arrives before the newest does. Before a step, this gives
/// the clips that are fading in the weight that the sum would lose by that.
void handOverWeight(const Playbacks& playbacks, float elapsed) noexcept;

/// Moves the presence of the Mix cycles along with their weights. It is made before these move, and finished after.
class PresenceStep {
public:
    PresenceStep(const Playbacks& playbacks, float elapsed) noexcept;
    [[nodiscard]] WeightPath finish(const Playbacks& playbacks) const noexcept;

private:
    float before_ = 1.0F;
    double weights_ = 0.0;
    double targets_ = 0.0;
    double kept_ = 0.0; // of the way, by the ramp that it follows
    double fraction_ = 0.0;
};

} // namespace sinew::detail
