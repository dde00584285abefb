#include "model/snapshot_v1.hpp"

#include "model/cloth.hpp"
#include "model/settings.hpp"

#include <sinew/instance/model.hpp>

// Version 1 has its parts in a fixed order, without tags or sizes. But for the morphs, each part has today's bytes.

namespace sinew {

using namespace detail;

namespace {

bool readFlag(StateReader& in) {
    bool flag = false;
    in(flag);
    return flag;
}

/// What the old format lacks is as in a new animator.
Result<void> restoreMixerAlone(Animator& animator, StateReader& in) {
    SINEW_TRY(animator.mixer().restore(in));
    if (in.commits()) {
        animator.resetParts();
    }
    return {};
}

/// An empty part is passed over, so that it needs no memory.
Result<void> restoreOverridesAndIk(Animator& animator, StateReader& in) {
    if (StateReader ahead = in; ahead.count(1) == 0) {
        in = ahead;
    } else {
        const Result<BoneOverrides*> overrides = animator.overrides();
        SINEW_TRY(overrides);
        SINEW_TRY((*overrides)->restore(in));
    }
    if (!readFlag(in)) {
        return {};
    }
    const Result<IkGoals*> goals = animator.ik();
    SINEW_TRY(goals);
    return (*goals)->restore(in);
}

/// Every morph is listed, with its fade and the weight of the last pose.
Result<void> restoreMorphs(Animator& animator, MorphListing listing, std::span<float> lastWeights, StateReader& in) {
    const Result<Morpher*> morpher = animator.morpher();
    SINEW_TRY(morpher);
    bool usable = true;
    std::uint32_t next = 0;
    forEachListedMorph(baked(animator.core()), listing, [&](std::uint32_t morph) {
        float weight = 0.0F;
        float target = 0.0F;
        float secondsLeft = 0.0F;
        float lastWeight = 0.0F;
        in(weight, target, secondsLeft, lastWeight);
        usable = usable && isUsable(Vector3{weight, target, lastWeight}) && isAmount(secondsLeft);
        // Of several entries for one morph the first counts, as that is the one that findMorph() gave.
        if (in.commits() && morph >= next) {
            static_cast<void>((*morpher)->setWeight(MorphId{morph}, weight));
            static_cast<void>((*morpher)->blend(MorphId{morph}, target, secondsLeft));
            lastWeights[morph] = lastWeight;
            next = morph + 1;
        }
    });
    return require(usable, "a morph");
}

} // namespace

Result<void> Model::restoreVersion1(SectionReader& in, Boxed<Cloth>& freshCloth) {
    StateReader& fields = in.rest();
    if (readFlag(fields)) {
        SINEW_TRY(restoreCloth(cloth_, freshCloth, sharedCore(), *allocator_, fields));
    } else if (in.commits()) {
        disableCloth();
    }
    SINEW_TRY(restoreMixerAlone(animator_, fields));
    SINEW_TRY(restoreMorphs(animator_, in.morphListing(), morphWeights_, fields));
    SINEW_TRY(restoreOverridesAndIk(animator_, fields));
    SINEW_TRY(restorePose(skeleton_.pose_, fields));
    SINEW_TRY(restoreMaterialSet(materialSet_, core(), fields));
    return restoreMeshes(fields);
}

Result<void> detail::restoreMemberVersion1(Animator& animator, MaterialSetId& materialSet, StateReader& in) {
    SINEW_TRY(restoreMixerAlone(animator, in));
    SINEW_TRY(restoreMaterialSet(materialSet, animator.core(), in));
    return restoreOverridesAndIk(animator, in);
}

} // namespace sinew
