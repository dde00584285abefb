#include "mixer_pair.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace sinew::test {

void MixerPair::makeRandomCall(Random& random) {
    const AnimationId clip{random.below(ours_.core().animationCount())};
    const float weight = random.between(0.1F, 1.5F);
    const float fade = random.chance(0.2F) ? 0.0F : random.between(0.0F, 0.8F);
    const std::uint32_t kind = random.below(12);
    if (kind < 4) {
        blendCycle(clip, kind == 0 ? 0.0F : weight, fade);
    } else if (kind < 6) {
        clearCycle(clip, fade);
    } else if (kind < 8) {
        executeAction(clip, {fade, random.between(0.0F, 0.8F), weight, random.chance(0.1F)});
    } else if (kind < 10) {
        EXPECT_EQ(ours_.removeAction(clip), theirs_.removeAction(Cal3dOracle::actionId(clip)));
    } else if (kind == 10) {
        const float factor = random.between(-1.0F, 2.0F);
        ours_.setTimeFactor(factor).value();
        theirs_.setTimeFactor(factor);
    } else if (theirs_.getAnimationDuration() > 0.0F && hasStayingCycle()) { // otherwise sinew seeks the actions
        const float time = random.between(0.0F, 0.9F) * theirs_.getAnimationDuration();
        ours_.setAnimationTime(time).value();
        theirs_.setAnimationTime(time);
    }
}

void MixerPair::blendCycle(AnimationId clip, float weight, float fade) {
    if (!movesEveryBone(clip)) {
        return; // in Cal3D a wave changes the pace of the walk
    }
    ours_.blendCycle(clip, weight, fade).value();
    theirs_.blendCycle(Cal3dOracle::cycleId(clip), weight, fade);
    cycleFadesEndAt_ = std::max(cycleFadesEndAt_, now_ + fade);
}

void MixerPair::clearCycle(AnimationId clip, float fade) {
    CalAnimation* cleared = theirs_.getAnimationVector()[Cal3dOracle::cycleId(clip)];
    const auto jumps = [&](CalAnimation* cycle) {
        return cycle != cleared && cycle->getState() == CalAnimation::STATE_SYNC && cycle->getWeight() > 0.0F;
    };
    if (cleared != nullptr) {
        cycleFadesEndAt_ = std::max(cycleFadesEndAt_, now_ + fade);
        if (std::ranges::any_of(theirs_.getAnimationCycle(), jumps)) {
            phaseCatchesUpAt_ = std::max(phaseCatchesUpAt_, now_ + fade);
        }
    }
    ours_.clearCycle(clip, fade).value();
    theirs_.clearCycle(Cal3dOracle::cycleId(clip), fade);
}

void MixerPair::executeAction(AnimationId clip, ActionOptions options) {
    const auto last = lastActions_.find(clip);
    if (last != lastActions_.end() && (frame_ - last->second.frame <= 1 || now_ - last->second.time < 0.041F)) {
        return; // sinew takes it for a repeat
    }
    lastActions_[clip] = {frame_, now_};
    // A second lock would replace the first.
    options.autoLock = options.autoLock && !std::exchange(hasLocked_[clip], true);
    // Where fades overlap, Cal3D's weight drops at once.
    const float room = 0.99F * ours_.core().animation(clip).duration();
    if (const float both = options.fadeIn + options.fadeOut; options.fadeIn > 0.0F && both > room) {
        options.fadeIn *= room / both;
        options.fadeOut *= room / both;
    }
    ours_.executeAction(clip, options).value();
    theirs_.executeAction(Cal3dOracle::actionId(clip), options.fadeIn, options.fadeOut, options.weight,
                          options.autoLock);
    fadesAgainstRest_ |= theirs_.getAnimationCycle().empty();
}

void MixerPair::noteUpdate(float seconds) {
    now_ += seconds;
    ++frame_;
    if (!hasStayingCycle()) {
        fadesAgainstRest_ = !theirs_.getAnimationCycle().empty() || !theirs_.getAnimationActionList().empty();
    } else if (now_ > cycleFadesEndAt_) {
        fadesAgainstRest_ = false;
    }
}

bool MixerPair::hasStayingCycle() const {
    // Cal3D forgets the id of a cycle that is on its way out.
    return std::ranges::any_of(theirs_.getAnimationVector(), [](CalAnimation* cycle) { return cycle != nullptr; });
}

bool MixerPair::movesEveryBone(AnimationId clip) const {
    const CoreModel& core = ours_.core();
    for (std::uint32_t bone = 0; bone < core.skeleton().boneCount(); ++bone) {
        if (!core.animation(clip).hasTrack(BoneId{bone})) {
            return false;
        }
    }
    return true;
}

} // namespace sinew::test
