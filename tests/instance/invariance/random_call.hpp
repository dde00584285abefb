#pragma once

#include "support/random_model.hpp"

#include <sinew/mixer/animator.hpp>

namespace sinew::test {

/// The longest side of its rest pose, or 1 if it has none.
float sizeOfModel(const CoreModel& core);

/// One seed gives one call, whichever animator it is made on. The model must have a clip.
class RandomCall {
public:
    RandomCall(Animator& animator, std::uint32_t seed)
        : animator_(animator), core_(animator.core()), size_(sizeOfModel(core_)), random_(seed) {}

    void onClips();
    /// The same, but weights change at once.
    void onClipsWithoutFades() {
        fades_ = false;
        onClips();
    }
    void onBonesOrMorphs();
    /// IK goals lie round `place`, unless they are relative to a bone.
    void onAnything(const Vector3& place);

private:
    void startClip();
    void changePlayback();
    void changeMixer();
    void onIk(const Vector3& place);
    void setLayers();

    AnimationId anyClip() { return AnimationId{random_.below(core_.animationCount())}; }
    BoneId anyBone() { return BoneId{random_.below(core_.skeleton().boneCount())}; }
    MaskId anyMask() { return core_.maskCount() > 0 && random_.chance(0.3F) ? MaskId{0} : noMask; }
    LayerBlend anyBlend() { return random_.chance(0.5F) ? LayerBlend::Mix : static_cast<LayerBlend>(random_.below(4)); }
    float anyFade() { return !fades_ || random_.chance(0.3F) ? 0.0F : random_.between(0.05F, 0.6F); }
    float anyWeight() { return random_.between(0.1F, 2.5F); }
    BoneOverride anyOverride();

    Animator& animator_;
    const CoreModel& core_;
    float size_;
    Random random_;
    bool fades_ = true;
};

} // namespace sinew::test
