#include "support/cooked_sample.hpp"
#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"

#include <sinew/core/clip_editing.hpp>

namespace sinew::test {
namespace {

/// Rotation is bit 0, translation bit 1 and scale bit 2.
unsigned keyedProperties(const CoreAnimation& clip, std::uint32_t bone) {
    return (clip.hasTrack(BoneId{bone}, BoneProperty::Rotation) ? 1U : 0U) |
           (clip.hasTrack(BoneId{bone}, BoneProperty::Translation) ? 2U : 0U) |
           (clip.hasTrack(BoneId{bone}, BoneProperty::Scale) ? 4U : 0U);
}

/// Bone n has keys for the properties in the bits of n % 8. They move, or else only repeat the rest pose.
ModelData everyMixOfProperties(bool moving) {
    Random random{7};
    ModelData data = looseBones(19, {clipOf(1, {})});
    for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
        const Transform rest = data.bones[bone].rest = {random.point(5), turn(random.between(-170, 170)), {2, 2, 2}};
        const Transform end = moving ? Transform{random.point(5), turn(random.between(-170, 170))} : rest;
        TrackData& track = data.animations[0].tracks.emplace_back(TrackData{bone});
        if ((bone & 1U) != 0) {
            track.rotation = {{0, 1}, {rest.rotation, end.rotation}};
        }
        if ((bone & 2U) != 0) {
            track.translation = {{0, 1}, {rest.translation, end.translation}};
        }
        if ((bone & 4U) != 0) {
            track.scale = {{0, 1}, {rest.scale, end.scale}};
        }
    }
    return data;
}

TEST(ClipTracks, EachPropertyIsKeyedOrNotThroughCookingToDataAndExtending) {
    for (const bool moving : {false, true}) {
        ModelData data = everyMixOfProperties(moving);
        const auto core = baked(data);
        const ModelData additions{.animations = std::exchange(data.animations, {})};
        for (const auto& copy : {core, viewCooked(cook(*core).value(), {.copy = true}).value(), baked(core->toData()),
                                 extend(*baked(data), additions).value()}) {
            for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
                EXPECT_EQ(keyedProperties(copy->animation({}), bone), bone % 8);
                EXPECT_EQ(copy->animation({}).hasTrack(BoneId{bone}), bone % 8 != 0);
            }
            EXPECT_EQ(keyedProperties(copy->animation({}), 19), 0U);
        }
    }
}

TEST(ClipTracks, ADifferenceFromAnyReferenceHasTheSameProperties) {
    ModelData data = everyMixOfProperties(true);
    AnimationData reference = clipOf(1, {});
    for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
        reference.tracks.push_back({bone, {{0}, {{1, 2, 3}}}, {{0}, {turn(30)}}, {{0}, {{4, 4, 4}}}});
    }
    makeAdditive(data, AnimationId{0}, reference).value();
    const auto core = baked(data);
    for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
        EXPECT_EQ(keyedProperties(core->animation({}), bone), bone % 8);
    }
}

TEST(ClipTracks, APropertyWithoutKeysIsAtRestBesideOnesThatMove) {
    const ModelData data = everyMixOfProperties(true);
    for (const float tolerance : {1e-2F, 1e-7F}) { // packed keys, and floats
        const auto core = baked(data, {.tolerance = tolerance});
        for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
            const Transform& rest = data.bones[bone].rest;
            const Transform local = sampled(*core, 0.7F, LayerMode::Action, bone);
            EXPECT_TRUE((bone & 1U) != 0 || isNear(local.rotation, rest.rotation, 1e-6F)) << bone;
            EXPECT_TRUE((bone & 2U) != 0 || local.translation == rest.translation) << bone;
            EXPECT_TRUE((bone & 4U) != 0 || local.scale == rest.scale) << bone;
        }
    }
}

TEST(ClipTracks, InTheFirstEncodingATrackedBoneHasEveryProperty) {
    const auto stored = viewStored("version1.sinew");
    for (const auto& core :
         {stored, viewCooked(cook(*stored).value(), {.copy = true}).value(), baked(stored->toData())}) {
        EXPECT_EQ(keyedProperties(core->animation(AnimationId{0}), 0), 7U);
        EXPECT_EQ(keyedProperties(core->animation(AnimationId{1}), 0), 7U);
        EXPECT_EQ(keyedProperties(core->animation(AnimationId{1}), 1), 0U);
    }
}

TEST(ClipTracks, TheStoredFileOfTheSecondEncodingKeepsItsProperties) {
    const auto core = viewStored("clips2.sinew");
    EXPECT_EQ(keyedProperties(core->animation(AnimationId{0}), 0), 1U);
    EXPECT_EQ(keyedProperties(core->animation(AnimationId{0}), 1), 3U);
    EXPECT_EQ(keyedProperties(core->animation(AnimationId{1}), 0), 6U);
    EXPECT_EQ(keyedProperties(core->animation(AnimationId{1}), 1), 0U);
    EXPECT_NEAR(degreesAboutZ(sampled(*core, 0.5F).rotation), 45, 0.05);
}

} // namespace
} // namespace sinew::test
