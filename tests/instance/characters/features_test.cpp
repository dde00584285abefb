#include "characters.hpp"
#include "support/assets.hpp"
#include "support/cloth.hpp"
#include "support/random_model.hpp"

#ifdef SINEW_HAS_IO
#include <sinew/io/load.hpp>
#endif

namespace sinew::test {
namespace {

/// Something that a game does to a character. It is called in each frame, before the advance.
struct Feature {
    const char* name;
    void (*apply)(Animator& animator, Random& random);
};

AnimationId anyClip(const Animator& animator, Random& random) {
    return AnimationId{random.below(animator.core().animationCount())};
}

BoneId anyBone(const Animator& animator, Random& random) {
    return BoneId{random.below(animator.core().skeleton().boneCount())};
}

Limb anyLimb(const Animator& animator, Random& random) {
    const CoreSkeleton& skeleton = animator.core().skeleton();
    while (true) {
        const BoneId end = anyBone(animator, random);
        const std::optional<BoneId> middle = skeleton.parent(end);
        if (const std::optional<BoneId> start = middle ? skeleton.parent(*middle) : std::nullopt) {
            return {*start, *middle, end};
        }
    }
}

Vector3 anyPlace(const Animator& animator, Random& random) {
    return random.point(animator.core().restBounds().max.norm());
}

class Slope final : public Ground {
public:
    [[nodiscard]] std::optional<GroundHit> find(const Vector3& ankle) const noexcept override {
        return GroundHit{{ankle.x(), 0.1F + 0.05F * ankle.x(), ankle.z()}, {-0.05F, 1.0F, 0.0F}};
    }
};

const std::array<Feature, 15> features{{
    {"cross-fades",
     [](Animator& animator, Random& random) { must(animator.mixer().crossFade(anyClip(animator, random), 0.2F)); }},
    {"actions",
     [](Animator& animator, Random& random) {
         must(animator.mixer().executeAction(anyClip(animator, random), {0.05F, 0.1F, 0.6F}));
     }},
    {"override and additive layers",
     [](Animator& animator, Random& random) {
         const PlayOptions play{.blend = random.chance(0.5F) ? LayerBlend::Additive : LayerBlend::Override,
                                .mask = animator.core().maskCount() > 0 ? MaskId{0} : noMask};
         must(animator.mixer().blendCycle(anyClip(animator, random), 0.5F, 0.1F, {.play = play}));
     }},
    {"playing backward",
     [](Animator& animator, Random& random) { must(animator.mixer().setSpeed(random.between(-2, 0))); }},
    {"bone overrides",
     [](Animator& animator, Random& random) {
         must(must(animator.overrides())->set(anyBone(animator, random), {.rotation = random.rotation()}, 0.1F));
     }},
    {"non-uniform scale",
     [](Animator& animator, Random& random) {
         const Vector3 scale = Vector3::Ones() + random.point(0.5F);
         must(must(animator.overrides())->set(anyLimb(animator, random).start, {.scale = scale}));
     }},
    {"two-bone IK",
     [](Animator& animator, Random& random) {
         must(must(animator.ik())->setTwoBone({anyLimb(animator, random), anyPlace(animator, random)}));
     }},
    {"aim IK",
     [](Animator& animator, Random& random) {
         const std::array chain{AimJoint{anyBone(animator, random)}};
         must(must(animator.ik())->setAim({.chain = chain, .target = anyPlace(animator, random)}));
     }},
    {"chain IK",
     [](Animator& animator, Random& random) {
         const Limb limb = anyLimb(animator, random);
         const std::array chain{ChainJoint{limb.start, 0.5F}, ChainJoint{limb.middle, 1.0F}, ChainJoint{limb.end}};
         must(must(animator.ik())->setChain({chain, anyPlace(animator, random), random.point(0.1F)}));
     }},
    {"IK relative to a bone",
     [](Animator& animator, Random& random) {
         const Limb limb = anyLimb(animator, random);
         const std::optional<BoneId> above = animator.core().skeleton().parent(limb.start);
         must(must(animator.ik())->setTwoBone({.limb = limb, .target = random.point(1), .relativeTo = above}));
     }},
    {"foot placement",
     [](Animator& animator, Random& random) {
         static const Slope slope;
         IkGoals& goals = *must(animator.ik());
         const Limb leg = anyLimb(animator, random);
         goals.setGround(&slope);
         const std::optional<BoneId> pelvis = animator.core().skeleton().parent(leg.start);
         must(pelvis ? goals.setFeet({.pelvis = *pelvis, .legs = std::array{Leg{leg}}}) : Result<void>{});
     }},
    {"a ragdoll",
     [](Animator& animator, Random& random) {
         const std::array body{RagdollBone{anyBone(animator, random), anyPlace(animator, random), random.rotation()}};
         must(must(animator.ik())->setRagdoll(body, 0.7F));
     }},
    {"morphs by hand",
     [](Animator& animator, Random& random) {
         if (const std::size_t morphs = animator.core().morphCount(); morphs > 0) {
             must(must(animator.morpher())->blend(MorphId{random.below(morphs)}, random.between(-1, 2), 0.1F));
         }
     }},
    {"the caller's layers",
     [](Animator& animator, Random& random) {
         const std::vector<Layer> layers(random.below(6), {anyClip(animator, random), random.between(0, 1)});
         random.chance(0.2F) ? animator.clearSource() : must(animator.setSource({layers}));
     }},
    {"the caller's pose",
     [](Animator& animator, Random& random) {
         const std::array layers{Layer{anyClip(animator, random), random.between(0, 1)}};
         Pose pose{animator.core()};
         must(pose.setTransform(anyBone(animator, random), {.rotation = random.rotation(), .scale = {1, 1.5F, 1}}));
         random.chance(0.2F) ? animator.clearSource() : must(animator.setSource({layers, &pose}));
     }},
}};

void useEveryFeature(Animator& animator, Random& random) {
    for (int call = 0; call < 3; ++call) {
        features[random.below(features.size())].apply(animator, random);
    }
}

/// Morphs, two skins, rigid meshes, a mask and a sheet of cloth.
std::shared_ptr<const CoreModel> generatedCore() {
    ModelData data = randomModel(3, {.morphs = 4});
    data.meshes.push_back({.skin = 0, .submeshes = {clothSheet(3)}});
    data.masks = {{"some", std::vector<float>(data.bones.size(), 0.5F)}};
    return baked(data);
}

void start(Character& character) {
    must(character.animator().mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F));
}

/// Some frames are not posed, and some twice.
std::vector<Shown> play(Character& character, void (*apply)(Animator&, Random&), std::uint32_t seed, int frames) {
    Random calls{seed};
    std::vector<Shown> all;
    for (int frame = 0; frame < frames; ++frame) {
        apply(character.animator(), calls);
        character.advance(0.03125F);
        for (int poses = frame % 5 == 2 ? 0 : frame % 5 == 3 ? 2 : 1; poses > 0; --poses) {
            all.push_back(character.pose());
        }
    }
    return all;
}

::testing::AssertionResult showTheSame(const std::vector<Shown>& actual, const std::vector<Shown>& expected) {
    for (std::size_t frame = 0; frame < expected.size(); ++frame) {
        const Shown& a = actual.at(frame);
        const Shown& b = expected[frame];
        for (auto& [name, same] : std::vector<std::pair<const char*, ::testing::AssertionResult>>{
                 {"palette", sameBits(a.palette, b.palette)},
                 {"bones", sameBits(a.bones, b.bones)},
                 {"morph weights", sameBits(a.morphWeights, b.morphWeights)},
                 {"dual quaternions", sameBits(a.dualQuaternions, b.dualQuaternions)},
                 {"previous palette", sameBits(a.previousPalette, b.previousPalette)},
                 {"previous morph weights", sameBits(a.previousMorphWeights, b.previousMorphWeights)},
                 {"positions", sameBits(a.vertices.positions, b.vertices.positions)},
                 {"normals", sameBits(a.vertices.normals, b.vertices.normals)}}) {
            if (!same) {
                return same << " in the " << name << " of pose " << frame;
            }
        }
    }
    return ::testing::AssertionSuccess();
}

std::vector<Shown> playBare(const CharacterSetup& setup, void (*apply)(Animator&, Random&), std::uint32_t seed,
                            int frames) {
    BareCharacter bare{setup};
    start(bare);
    return play(bare, apply, seed, frames);
}

::testing::AssertionResult matchesTheStatelessCalls(Holder holder, const CharacterSetup& setup,
                                                    void (*apply)(Animator&, Random&), std::uint32_t seed, int frames) {
    const std::unique_ptr<Character> character = makeCharacter(holder, setup);
    start(*character);
    return showTheSame(play(*character, apply, seed, frames), playBare(setup, apply, seed, frames));
}

void doNothing(Animator& /*animator*/, Random& /*random*/) {}

class EveryCharacter : public ::testing::TestWithParam<Holder> {
protected:
    /// One bone with a morph. Its clip slides it to x = 4 and the morph to 1 in a second.
    static CharacterSetup slider() {
        ModelData data = boneChain(1);
        data.morphs = {{.name = "smile"}, {.name = "frown"}};
        data.meshes = {{.skin = 0, .submeshes = {submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {3, {{0, 1.0F}}})}}};
        data.meshes[0].submeshes[0].morphTargets = {{0, {0}, {{0, 0, 2}}}, {1, {0}, {{0, 8, 0}}}};
        data.animations = {clipOf(1, {slideTrack({0, 1}, {0, 4})})};
        data.animations[0].morphTracks = {{0, {{0, 1}, {0, 1}}}};
        return {baked(data)};
    }
};

TEST_P(EveryCharacter, HasEachFeatureWithTheSameBits) {
    const CharacterSetup setup{generatedCore()};
    const std::vector<Shown> plain = playBare(setup, doNothing, 1, 10);
    for (const Feature& feature : features) {
        EXPECT_FALSE(showTheSame(playBare(setup, feature.apply, 1, 10), plain)) << feature.name << " does nothing";
        EXPECT_TRUE(matchesTheStatelessCalls(GetParam(), setup, feature.apply, 1, 10)) << feature.name;
    }
}

TEST_P(EveryCharacter, HasAllFeaturesAtOnceWithClothAndDualQuaternions) {
    const auto core = generatedCore();
    EXPECT_FALSE(showTheSame(playBare({core, {}, true}, doNothing, 1, 10), playBare({core}, doNothing, 1, 10)));
    for (std::uint32_t seed = 0; seed < 8; ++seed) {
        const CharacterSetup setup{core, static_cast<SkinningMethod>(seed % 2), seed % 4 >= 2};
        EXPECT_TRUE(matchesTheStatelessCalls(GetParam(), setup, useEveryFeature, seed, 25)) << seed;
    }
}

TEST_P(EveryCharacter, ReplaysFromItsSnapshotAndFromAnyAnimators) {
    const CharacterSetup setup{generatedCore()};
    const auto steer = [](Animator& animator, Random& random) {
        useEveryFeature(animator, random);
        must(animator.ik())->setGround(nullptr); // it is no part of a snapshot
    };
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
        const std::unique_ptr<Character> first = makeCharacter(GetParam(), setup);
        const std::unique_ptr<Character> second = makeCharacter(GetParam(), setup);
        play(*first, steer, seed, static_cast<int>(3 * seed));
        play(*second, steer, seed + 50, 8);
        const std::vector<std::byte> bytes = first->save();
        std::vector<std::byte> ofAnimator(first->animator().snapshotSize());
        must(first->animator().saveSnapshot(ofAnimator));
        BareCharacter bare{setup};
        must(bare.restore(ofAnimator));
        must(second->restore(bytes));
        EXPECT_TRUE(sameBits(second->save(), bytes)) << seed;
        first->animator().cut();
        second->animator().cut();
        const std::vector<Shown> expected = play(*first, steer, 100 + seed, 10);
        EXPECT_TRUE(showTheSame(play(*second, steer, 100 + seed, 10), expected)) << seed;
        EXPECT_TRUE(showTheSame(play(bare, steer, 100 + seed, 10), expected)) << seed;
    }
}

TEST_P(EveryCharacter, ShowsKeyedAndHandSetMorphsAndRemembersTheLastFrame) {
    const std::unique_ptr<Character> character = makeCharacter(GetParam(), slider());
    must(character->animator().mixer().executeAction(AnimationId{0}));
    must(must(character->animator().morpher())->blend(MorphId{1}, 1.0F, 2.0F));
    character->advance(0.25F);
    EXPECT_NEAR(character->pose().previousPalette.at(0)(0, 3), 1.0F, 1e-3F); // it has no past yet
    character->advance(0.25F);
    const Shown shown = character->pose();
    EXPECT_EQ(shown.morphWeights, (std::vector{0.5F, 0.25F}));
    EXPECT_EQ(copyOf(character->animator().findMorpher()->weights()), shown.morphWeights);
    EXPECT_EQ(shown.previousMorphWeights, (std::vector{0.25F, 0.125F}));
    EXPECT_NEAR(shown.bones.at(0)(0, 3), 2.0F, 1e-3F);
    EXPECT_NEAR(shown.previousPalette.at(0)(0, 3), 1.0F, 1e-3F);
    EXPECT_TRUE(std::ranges::any_of(shown.vertices.positions, [](const Vector3& position) {
        return bool{isNear(position, {2, 2, 1}, 1e-3F)};
    }));
}

TEST_P(EveryCharacter, TakesBonesFromTheCallersPoseAndMorphsFromItsLayers) {
    const CharacterSetup setup = slider();
    const std::unique_ptr<Character> character = makeCharacter(GetParam(), setup);
    Pose pose{*setup.core};
    must(pose.setTransform(BoneId{0}, {{0, 7, 0}}));
    must(character->animator().setSource({std::array{Layer{AnimationId{0}, 0.75F}}, &pose}));
    pose.setToRest(); // it was copied
    EXPECT_TRUE(failsWith(character->animator().setSource({std::array{Layer{AnimationId{1}}}}),
                          ErrorCode::InvalidArgument, {"animation"}));
    const Pose foreign{*baked(boneChain(1))};
    EXPECT_TRUE(failsWith(character->animator().setSource({{}, &foreign}), ErrorCode::InvalidArgument, {"skeleton"}));
    const Shown shown = character->pose();
    EXPECT_TRUE(isNear(shown.palette.at(0), moved(0, 7)));
    EXPECT_EQ(shown.morphWeights, (std::vector{0.75F, 0.0F}));
    character->animator().clearSource();
    EXPECT_TRUE(isNear(character->pose().palette.at(0), moved(0, 0)));
}

TEST_P(EveryCharacter, GoesOnKeepingThePreviousPaletteUnderAnotherAnimator) {
    const CharacterSetup setup = slider();
    const std::unique_ptr<Character> character = makeCharacter(GetParam(), setup);
    for (const bool withIk : {false, true}) {
        must(must(character->animator().morpher())->setWeight(MorphId{1}, 1.0F));
        Animator other{setup.core};
        must(other.mixer().executeAction(AnimationId{0}));
        must(withIk ? must(other.ik())->setWorldTransform({}) : Result<void>{});
        character->animator() = std::move(other);
        character->advance(0.25F);
        character->pose();
        character->advance(0.25F);
        const Shown shown = character->pose();
        EXPECT_EQ(shown.morphWeights, (std::vector{0.5F, 0.0F}));
        EXPECT_NEAR(shown.previousPalette.at(0)(0, 3), 1.0F, 1e-3F);
    }
}

#ifdef SINEW_HAS_IO
class EveryRealCharacter : public AssetTest, public ::testing::WithParamInterface<Holder> {};

TEST_P(EveryRealCharacter, HasAllFeaturesAtOnceWithTheSameBits) {
    std::uint32_t seed = 0;
    for (const char* name : {"cal3d/paladin/paladin.cfg", "gltf/RobotExpressive.glb"}) {
        const auto core = must(loadCoreModel(assetPath(name).string()));
        for (const SkinningMethod method : {SkinningMethod::Linear, SkinningMethod::DualQuaternion}) {
            EXPECT_TRUE(matchesTheStatelessCalls(GetParam(), {core, method, true}, useEveryFeature, ++seed, 10))
                << name;
        }
    }
}
#endif

const auto everyHolder = ::testing::Values(Holder::Model, Holder::CrowdInABatch, Holder::CrowdAlone,
                                           Holder::WorldInABatch, Holder::WorldAlone);

std::string holderName(const ::testing::TestParamInfo<Holder>& info) {
    return std::array{"Model", "CrowdInABatch", "CrowdAlone", "WorldInABatch", "WorldAlone"}[toIndex(info.param)];
}

INSTANTIATE_TEST_SUITE_P(Holders, EveryCharacter, everyHolder, holderName);
#ifdef SINEW_HAS_IO
INSTANTIATE_TEST_SUITE_P(Holders, EveryRealCharacter, everyHolder, holderName);
#endif

} // namespace
} // namespace sinew::test
