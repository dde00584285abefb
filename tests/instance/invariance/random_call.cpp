#include "random_call.hpp"

#include "support/results.hpp"

// No two arguments of one call draw a number, since compilers evaluate arguments in different orders.

namespace sinew::test {

float sizeOfModel(const CoreModel& core) {
    const float size = (core.restBounds().max - core.restBounds().min).maxCoeff();
    return size > 0.0F ? size : 1.0F;
}

void RandomCall::onClips() {
    const std::uint32_t kind = random_.below(10);
    if (kind < 6 || animator_.mixer().layers().empty()) {
        startClip();
    } else if (kind < 8) {
        changePlayback();
    } else {
        changeMixer();
    }
}

void RandomCall::startClip() {
    Mixer& mixer = animator_.mixer();
    const AnimationId clip = anyClip();
    const PlayOptions play{random_.chance(0.6F) ? 1.0F : random_.between(-2, 2),
                           anyBlend(),
                           anyMask(),
                           static_cast<Easing>(random_.below(4)),
                           random_.chance(0.3F),
                           random_.chance(0.2F) ? std::optional{random_.between(0, 2)} : std::nullopt};
    const float fade = anyFade();
    const float weight = anyWeight();
    const bool often = random_.chance(0.7F);
    const std::uint32_t call = random_.below(7);
    if (call < 2) {
        must(mixer.crossFade(clip, fade, {often, random_.chance(0.2F), random_.chance(0.8F), play}));
    } else if (call < 4) {
        must(mixer.blendCycle(clip, weight, fade, {often, play}));
    } else if (call < 6) {
        must(mixer.executeAction(clip, {fade, anyFade(), weight, !often, play}));
    } else {
        const std::array<WeightedClip, 2> cycles{{{clip, weight}, {anyClip(), 1.0F}}};
        must(mixer.crossFade(std::span{cycles}.first(cycles[1].clip == clip ? 1 : 2), fade, {.play = play}));
    }
}

void RandomCall::changePlayback() {
    Mixer& mixer = animator_.mixer();
    const PlaybackId playback = mixer.playbackOf(random_.below(mixer.layers().size()));
    const float fade = anyFade();
    switch (random_.below(4)) {
    case 0:
        return must(mixer.seekPlayback(playback, random_.between(-1, 3)));
    case 1:
        return must(mixer.setPlaybackSpeed(playback, random_.between(-2, 2)));
    case 2:
        return must(mixer.setPlaybackWeight(playback, anyWeight(), fade));
    default:
        return must(mixer.stopPlayback(playback, fade));
    }
}

void RandomCall::changeMixer() {
    Mixer& mixer = animator_.mixer();
    const AnimationId clip = mixer.layers()[random_.below(mixer.layers().size())].clip;
    const float fade = anyFade();
    const float speed = random_.between(-0.7F, 1.7F);
    switch (random_.below(8)) {
    case 0:
        return must(mixer.clearCycle(clip, fade));
    case 1:
        return must(mixer.stopAction(clip, fade));
    case 2:
        return must(mixer.fadeOutMask(anyMask(), fade));
    case 3:
        return must(mixer.setPhase(random_.between(0, 1)));
    case 4:
        return must(mixer.setAnimationTime(random_.between(0, 3)));
    case 5:
        return must(mixer.setClipSpeed(clip, speed));
    case 6:
        return must(mixer.setTimeFactor(speed));
    default:
        return must(mixer.setSpeed(speed));
    }
}

void RandomCall::onBonesOrMorphs() {
    const float fade = anyFade();
    if (core_.morphCount() > 0 && random_.chance(0.4F)) {
        const MorphId morph{random_.below(core_.morphCount())};
        must(must(animator_.morpher())->blend(morph, random_.between(-2, 3), fade));
    } else if (core_.skeleton().boneCount() > 0 && random_.chance(0.7F)) {
        const BoneId bone = anyBone();
        must(must(animator_.overrides())->set(bone, anyOverride(), fade));
    } else {
        must(animator_.overrides())->clearAll();
    }
}

void RandomCall::onIk(const Vector3& place) {
    IkGoals& ik = *must(animator_.ik());
    if (core_.skeleton().boneCount() == 0 || random_.chance(0.3F)) {
        return ik.clearAll();
    }
    const BoneId end = anyBone();
    const auto above = [&](std::optional<BoneId> bone) { return bone ? core_.skeleton().parent(*bone) : bone; };
    const std::optional<BoneId> pelvis = above(above(above(end)));
    const Limb limb{above(above(end)).value_or(end), above(end).value_or(end), end};
    const std::uint32_t goal = random_.below(pelvis ? 5 : 2);
    const std::optional<BoneId> relativeTo = goal >= 2 && random_.chance(0.4F) ? pelvis : std::nullopt;
    const Vector3 target = (relativeTo ? Vector3::Zero() : place) + random_.point(3.0F * size_);
    const std::array<ChainJoint, 3> chain{{{limb.start}, {limb.middle}, {limb.end}}};
    switch (goal) {
    case 0:
        return must(ik.setAim({.chain = std::array{AimJoint{end}}, .target = target}));
    case 1:
        return must(ik.setRagdoll(std::array{RagdollBone{end, target, random_.rotation()}}, 0.8F));
    case 2:
        return must(ik.setTwoBone({.limb = limb, .target = target, .relativeTo = relativeTo}));
    case 3:
        return must(ik.setChain({.chain = chain, .target = target, .relativeTo = relativeTo}));
    default:
        return must(ik.setFeet({.pelvis = pelvis.value_or(end), .legs = std::array{Leg{limb}}}));
    }
}

void RandomCall::setLayers() {
    std::vector<Layer> layers(1 + random_.below(3));
    for (std::uint8_t number = 0; Layer & layer : layers) {
        const LayerGroup group{number++, random_.chance(0.5F) ? 1.0F : 0.6F};
        layer = {anyClip(), random_.between(0, 3), anyWeight(), LayerMode::Cycle, anyBlend(), anyMask(), group};
    }
    must(animator_.setSource({layers}));
}

void RandomCall::onAnything(const Vector3& place) {
    const std::uint32_t part = random_.below(21);
    if (part < 11) {
        onClips();
    } else if (part < 14) {
        onBonesOrMorphs();
    } else if (part < 17) {
        onIk(place);
    } else if (part < 19) {
        setLayers();
    } else {
        animator_.clearSource();
    }
}

BoneOverride RandomCall::anyOverride() {
    BoneOverride change{.mode = static_cast<OverrideMode>(random_.below(2)),
                        .space = random_.chance(0.2F) ? BoneSpace::Model : BoneSpace::Local,
                        .weight = random_.chance(0.5F) ? 1.0F : 0.6F};
    const std::uint32_t property = random_.below(3);
    if (property == 0) {
        change.translation = random_.point(size_);
    } else if (property == 1) {
        change.rotation = random_.rotation(170.0F);
    } else {
        change.scale = Vector3::Constant(1.5F) + random_.point(1.0F);
    }
    return change;
}

} // namespace sinew::test
