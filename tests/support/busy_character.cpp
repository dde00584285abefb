#include "support/busy_character.hpp"

#include "support/cloth.hpp"
#include "support/results.hpp"

#include <sinew/core/clip_editing.hpp>

namespace sinew::test {

ModelData busyModel() {
    ModelData data = boneChain(5);
    data.meshes =
        clothModel({clothOf({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {0, 1, 1}, {{0, 1}, {1, 2}}), pendulum()}).meshes;
    data.morphs = {{.name = "smile"}};
    data.masks = {{"top", {0, 0, 0.5F, 1, 1}}};
    data.materialSets = {{"day"}, {"night"}};
    for (const float seconds : {0.7F, 1.0F, 1.6F}) {
        data.animations.push_back(
            clipOf(seconds, {slideTrack({0, seconds}, {0, 2}), turnTrack({0, seconds}, {0, 50 * seconds}, 2)}));
        data.animations.back().markers = {{"left", 0.1F, true}, {"right", 0.5F, true}};
    }
    data.animations[2].markers.clear();
    must(extractRootMotion(data, AnimationId{1}));
    return data;
}

void steer(Mixer& mixer, BoneOverrides& overrides, IkGoals& ik, Random& random) {
    const AnimationId clip{random.below(3)};
    const PlayOptions play{random.between(-2, 2), static_cast<LayerBlend>(random.below(3)),
                           random.chance(0.3F) ? MaskId{0} : noMask, static_cast<Easing>(random.below(4)),
                           random.chance(0.5F)};
    const Limb limb{BoneId{1}, BoneId{2}, BoneId{3}};
    const std::array<std::function<Result<void>()>, 12> calls{
        [&] { return mixer.crossFade(clip, 0.4F, {.loop = random.chance(0.7F), .play = play}); },
        [&] {
            return mixer.blendCycle(clip, random.between(0, 1), 0.3F, {random.chance(0.7F), play});
        },
        [&] {
            return mixer.executeAction(clip, {0.1F, 0.2F, 0.8F, random.chance(0.3F), play});
        },
        [&] { return random.chance(0.5F) ? mixer.stopAction(clip, 0.2F) : mixer.clearCycle(clip, 0.2F); },
        [&] {
            return random.chance(0.5F) ? mixer.setSpeed(random.between(-1, 2)) : mixer.setPhase(random.between(0, 1));
        },
        [&] {
            return overrides.set(BoneId{random.below(5)},
                                 {.rotation = random.rotation(), .scale = Vector3::Constant(1.1F)}, 0.3F);
        },
        [&] { return overrides.clear(BoneId{random.below(5)}, 0.2F); },
        [&] {
            return ik.setTwoBone({limb, random.point(2.0F), random.point(2.0F)});
        },
        [&] {
            return ik.setAim({.chain = std::array<AimJoint, 2>{{{BoneId{2}, 0.5F}, {BoneId{3 + random.below(2)}}}},
                              .target = random.point(5.0F)});
        },
        [&] {
            return ik.setRagdoll(std::array{RagdollBone{BoneId{4}, random.point(3.0F), random.rotation()}}, 0.5F);
        },
        [&] {
            return random.chance(0.5F) ? ik.setFeet({.legs = std::array{Leg{limb}}})
                                       : ik.setWorldTransform({random.point(1.0F)});
        },
        [&] {
            ik.clearAll();
            mixer.setKeepPhase(random.chance(0.5F));
            return Result<void>{};
        }};
    must(calls[random.below(calls.size())]());
}

void dress(Model& model, Random& random) {
    must(model.morpher().blend(MorphId{0}, random.between(0, 1), 0.5F));
    must(random.chance(0.7F) ? model.attachMesh(MeshId{1}) : model.detachMesh(MeshId{1}));
    must(model.setMaterialSet(MaterialSetId{random.below(2)}));
    if (random.chance(0.15F)) {
        model.disableCloth();
        return;
    }
    must(model.enableCloth({.wind = random.point(3.0F)}));
    must(model.cloth()->setColliders(std::vector<ClothCollider>(random.below(3), {.bone = BoneId{1}, .radius = 0.5F})));
    must(model.cloth()->setWorldTransform({random.point(0.2F)}));
}

} // namespace sinew::test
