#pragma once

#include "cal3d_oracle.hpp"
#include "support/random_model.hpp"

#include <sinew/mixer/mixer.hpp>

#include <map>

namespace sinew::test {

/// Makes the same random calls on sinew's mixer and on Cal3D's, and knows where the laws of playback overrule Cal3D.
/// docs/migrating.md lists those places. It judges by Cal3D's state and the calls alone, never by what sinew does.
class MixerPair {
public:
    MixerPair(Mixer& ours, CalMixer& theirs) : ours_(ours), theirs_(theirs) {}

    /// Leaves out a call after which the two would differ for good.
    void makeRandomCall(Random& random);
    /// To be called after both have been updated.
    void noteUpdate(float seconds);
    /// Whether a fade is under way in which Cal3D jumps and sinew does not.
    [[nodiscard]] bool isOverruled() const { return fadesAgainstRest_ || now_ <= phaseCatchesUpAt_; }

private:
    struct Moment {
        int frame;
        float time;
    };

    void blendCycle(AnimationId clip, float weight, float fade);
    void clearCycle(AnimationId clip, float fade);
    void executeAction(AnimationId clip, ActionOptions options);

    [[nodiscard]] bool hasStayingCycle() const;
    [[nodiscard]] bool movesEveryBone(AnimationId clip) const;

    Mixer& ours_;
    CalMixer& theirs_;
    float now_ = 0.0F;
    int frame_ = 0;
    float cycleFadesEndAt_ = 0.0F;
    float phaseCatchesUpAt_ = -1.0F;
    bool fadesAgainstRest_ = false;
    std::map<AnimationId, Moment> lastActions_;
    std::map<AnimationId, bool> hasLocked_;
};

} // namespace sinew::test
