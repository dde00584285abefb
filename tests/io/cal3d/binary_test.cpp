#include "support/io/cal3d_files.hpp"

namespace sinew::test {
namespace {

using namespace ::testing;
using Cal3dBinary = LoadTest;

constexpr std::array plainVersions{699, 700, 900, 910, 1000, 1100, 1200};

TEST_F(Cal3dBinary, SkeletonRotationsAreConjugatedAndNormalised) {
    const ModelData model = load({skeletonFile()});
    EXPECT_EQ(model.up, UpAxis::Z);
    ASSERT_EQ(model.bones.size(), 2U);
    EXPECT_EQ(model.bones[0].name, "root");
    EXPECT_EQ(model.bones[1].name, "tip");
    EXPECT_EQ(model.bones[1].source, 1);
    EXPECT_FALSE(isPlaceholder(model.bones[1]));
    EXPECT_FLOAT_EQ(model.bones[1].rest.rotation.w(), 1.0F);
    const std::vector<Matrix3x4> rest = restMatrices(model.bones);
    EXPECT_TRUE(near(rest[1].col(3), {1, -2, 3}));
    for (const JointData& joint : model.skins.at(0).joints) {
        EXPECT_TRUE(compose(rest[joint.bone], joint.inverseBind).isIdentity(1e-5F));
    }
}

TEST_F(Cal3dBinary, MeshKeepsEveryField) {
    const ModelData model = load({skeletonFile(), meshFile({.version = 919, .morphs = Morphs::Absolute})});
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_EQ(model.meshes.at(0).name, "part1");
    EXPECT_EQ(model.meshes[0].skin, 0);
    const SubmeshData& part = model.meshes[0].submeshes.at(0);
    EXPECT_EQ(part.materialThread, 3);
    EXPECT_TRUE(near(part.positions.at(3), {1, 1, 0}));
    EXPECT_TRUE(near(part.normals.at(3), {0, 0, 1}));
    EXPECT_TRUE(part.uvSets.at(0).at(1) == Vector2(1, 0.25F));
    EXPECT_TRUE(part.colors.empty()) << "all black means no colours";
    EXPECT_THAT(part.indices, ElementsAre(0, 1, 2, 2, 1, 3));
    EXPECT_THAT(part.influenceStarts, ElementsAre(0, 2, 3, 4, 5));
    EXPECT_THAT(part.influences[1], FieldsAre(0, 0.25F));
    EXPECT_THAT(part.springs, ElementsAre(FieldsAre(0, 1, 1000, 1)));
    EXPECT_THAT(part.clothWeights, ElementsAre(0, 1, 0, 1));
    EXPECT_THAT(part.collapses, ElementsAre(FieldsAre(2, 1)));
    EXPECT_THAT(model.morphs, ElementsAre(FieldsAre("smile.Clamped", 0, MorphBlend::Clamped)));
    EXPECT_THAT(part.morphTargets.at(0).vertices, ElementsAre(1));
    EXPECT_TRUE(near(part.morphTargets[0].positions[0], {0, 0, 2}));
    EXPECT_TRUE(near(part.morphTargets[0].normals[0], {0, 1, -1}));
}

TEST_F(Cal3dBinary, PlainKeysTakeTheRestTranslationWhereMarked) {
    const ModelData model = load({animationFile(), skeletonFile()});
    const AnimationData& clip = model.animations.at(0);
    EXPECT_EQ(clip.name, "part0");
    EXPECT_EQ(clip.duration, 2.0F);
    EXPECT_TRUE(clip.closeLoop);
    const TrackData& track = clip.tracks.at(0);
    EXPECT_EQ(track.bone, 1U);
    EXPECT_THAT(track.rotation.times, ElementsAre(0, 2));
    EXPECT_TRUE(near(track.translation.values.at(0), {5, 6, 7}));
    EXPECT_TRUE(near(track.translation.values.at(1), {4, 0, 0}));
    EXPECT_TRUE(near(track.rotation.values[1] * Vector3::UnitY(), {0, 0, -1}));
}

TEST_F(Cal3dBinary, MaterialIsOpaqueWhateverItsAlpha) {
    const MaterialData material = load({materialFile(919)}).materials.at(0);
    EXPECT_TRUE(material.surface.ambient.isApprox(Vector4{0.2F, 0, 0, 1}));
    EXPECT_TRUE(material.surface.diffuse.isApprox(Vector4{0.4F, 1, 0, 0}));
    EXPECT_TRUE(material.surface.specular.isApprox(Vector4{0, 0, 1, 0}));
    EXPECT_EQ(material.surface.shininess, 8.0F);
    EXPECT_EQ(material.surface.alphaMode, AlphaMode::Opaque);
    EXPECT_EQ(material.maps.at(0).name, "skin.png");
    EXPECT_EQ(material.maps[0].type, "Diffuse Color");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("part0: map 0 has no image")));
}

TEST_F(Cal3dBinary, MorphAnimationDrivesTheMorphOfThatName) {
    const ModelData model =
        load({morphAnimationFile(919, false), skeletonFile(), meshFile({.version = 919, .morphs = Morphs::Absolute})});
    EXPECT_TRUE(model.animations.at(0).tracks.empty());
    const MorphTrackData& track = model.animations[0].morphTracks.at(0);
    EXPECT_EQ(track.morph, 0U);
    EXPECT_TRUE(track.zeroOutsideKeys);
    EXPECT_THAT(track.weight.times, ElementsAre(0, 1));
    EXPECT_THAT(track.weight.values, ElementsAre(0, 1.5F));

    files.add("smile.cpf", morphAnimationFile(919, false));
    EXPECT_TRUE(load({skeletonFile(), meshFile(), "morphanim=smile.cpf"}).animations.at(0).morphTracks.empty());
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("\"smile.Clamped\", which matches no morph")));
}

TEST_F(Cal3dBinary, VersionsWithoutMorphsAgree) {
    const std::string expected = dump(load({skeletonFile(), meshFile(), animationFile(), materialFile()}));
    for (const int version : plainVersions) {
        EXPECT_EQ(dump(load({skeletonFile(version), meshFile({.version = version}), animationFile(version),
                             materialFile(version)})),
                  expected)
            << version;
    }
}

TEST_F(Cal3dBinary, ImvuAndBothKindsOf1300Agree) {
    const auto modelOf = [&](int version, Morphs morphs) {
        const bool early = morphs == Morphs::Absolute;
        std::string text =
            dump(load({skeletonFile(version, early), meshFile({.version = version, .morphs = morphs}),
                       animationFile(version), materialFile(version), morphAnimationFile(version, !early)}));
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("has no image"), HasSubstr("uses material 3"))) << version;
        return text;
    };
    const std::string expected = modelOf(919, Morphs::Absolute);
    EXPECT_EQ(modelOf(911, Morphs::Absolute), expected);
    EXPECT_EQ(modelOf(912, Morphs::Absolute), expected);
    for (const int version : {1300, 1301}) {
        for (const Morphs morphs : {Morphs::Absolute, Morphs::CountedOffsets, Morphs::TerminatedOffsets}) {
            EXPECT_EQ(modelOf(version, morphs), expected) << version << ' ' << static_cast<int>(morphs);
        }
    }
}

constexpr std::uint64_t dynamicBit = 1U << 13U;
constexpr std::uint64_t wideBit = 1U << 14U;
constexpr std::uint64_t translationBit = 1U << 15U;
// x = 511, y = -511, z = 73
constexpr std::uint64_t narrowTranslation = 511U | (1023U << 10U) | (73U << 20U);
// y omitted; x = -1228, z = 0, w = 0; frame 45
constexpr std::uint64_t packedRotation = 1U | (1U << 2U) | (1228U << 3U) | (std::uint64_t{45} << 38U);

Bytes packedStart(int version, std::uint64_t bits, int keys, bool byFlag = false) {
    Bytes file{"CAF", version};
    file.raw(byFlag ? 0 : 1, version >= 919 ? 4 : 0).floats({2}).ints({1}).raw(byFlag ? 1 : 0, version >= 1300 ? 4 : 0);
    return file.raw(1U | bits, 2).raw(keys, 2);
}

TEST_F(Cal3dBinary, PackedKeysDecodeInEveryVersionThatHasThem) {
    for (const auto& [version, byFlag] :
         {std::pair{913, false}, {915, false}, {918, false}, {919, false}, {1300, false}, {1300, true}, {1301, true}}) {
        Bytes file = packedStart(version, translationBit | dynamicBit, 2, byFlag);
        file.raw(0, 4).raw(3, 6).raw(narrowTranslation, 4).raw(packedRotation, 6);
        const TrackData track = load({skeletonFile(), file.str()}).animations.at(0).tracks.at(0);
        EXPECT_EQ(track.bone, 1U);
        EXPECT_THAT(track.rotation.times, ElementsAre(0, 1.5F));
        EXPECT_TRUE(near(track.translation.values.at(1), {128, -128, 128.0F / 7})) << version;
        EXPECT_EQ(track.rotation.values[0].w(), 1.0F);
        EXPECT_TRUE(near(track.rotation.values[1].vec(), {0.6F, -0.8F, 0}, 2e-4F)) << version;
    }
}

TEST_F(Cal3dBinary, PackedTranslationMayBeWideConstantOrAbsent) {
    // x = 2^25 - 1, y = -4, z = 2^14, in steps of almost exactly 1/4; z straddles the two words
    Bytes wide = packedStart(918, translationBit | wideBit, 2);
    wide.raw(((1U << 25U) - 1) | (4U << 26U) | (std::uint64_t{1} << 51U), 8).raw(4, 2).raw(3, 6).raw(packedRotation, 6);
    const Keys<Vector3> keys = load({skeletonFile(), wide.str()}).animations.at(0).tracks.at(0).translation;
    EXPECT_TRUE(near(keys.values.at(0), {8388608, -1, 4096}, 1e-3F));
    EXPECT_TRUE(near(keys.values.at(1), keys.values[0]));

    const ModelData none = load({skeletonFile(), packedStart(918, 0, 1).raw(packedRotation, 6).str()});
    const TrackData& track = none.animations.at(0).tracks.at(0);
    EXPECT_THAT(track.translation.values, ElementsAre(none.bones[track.bone].rest.translation));
    const ModelData alone = load({packedStart(918, 0, 1).raw(packedRotation, 6).str()});
    EXPECT_TRUE(alone.animations.at(0).tracks.at(0).translation.times.empty()) << "no skeleton says where it rests";
}

TEST_F(Cal3dBinary, ExactValuesOverridePackedOnes) {
    for (const int version : {916, 917}) {
        Bytes file = packedStart(version, translationBit, 1).raw(narrowTranslation, 4).raw(packedRotation, 6);
        (version == 917 ? file.floats({1, 2, 3}) : file).floats({0, 0, 0.6F, 0.8F});
        const TrackData track = load({skeletonFile(), file.str()}).animations.at(0).tracks.at(0);
        EXPECT_TRUE(near(track.rotation.values.at(0).vec(), {0, 0, -0.6F}));
        EXPECT_EQ(track.translation.values.at(0).x(), version == 917 ? 1.0F : 128.0F);
    }
}

TEST_F(Cal3dBinary, QuantisedKeysDecode) {
    Bytes file{"CAF", 1200};
    file.floats({5}).ints({1, 1, 1, 1}).floats({1, 2, 3, 0.5F, 0.25F, 2});
    // z omitted, by the low bits 1 and 0; x = -0.6, as 27804 / (32767 * 1.41421)
    file.raw(13107, 2).raw(2047U | (4U << 11U) | (1023U << 22U), 4).raw(65536 - 27804, 2).raw(1, 2).raw(0, 2);
    const TrackData track = load({skeletonFile(), file.str()}).animations.at(0).tracks.at(0);
    EXPECT_THAT(track.rotation.times, ElementsAre(FloatEq(1)));
    EXPECT_TRUE(near(track.translation.values.at(0), {1024.5F, 3, 2049}));
    EXPECT_TRUE(near(track.rotation.values.at(0).vec(), {0.6F, 0, -0.8F}));
}

TEST_F(Cal3dBinary, TheFirstFaceDecidesTheWinding) {
    const auto indicesOf = [&](const std::string& mesh) { return load({mesh}).meshes.at(0).submeshes.at(0).indices; };
    EXPECT_THAT(indicesOf(meshFile({.clockwise = true})), ElementsAre(0, 1, 2, 2, 1, 3));
    EXPECT_THAT(indicesOf(meshFile({.clockwise = true, .size = 0})), ElementsAre(0, 2, 1, 2, 3, 1));
    options.cal3d.flipWinding = true;
    EXPECT_THAT(indicesOf(meshFile({.clockwise = true})), ElementsAre(0, 2, 1, 2, 3, 1));
    EXPECT_THAT(indicesOf(meshFile()), ElementsAre(0, 2, 1, 2, 3, 1));
    EXPECT_THAT(indicesOf(replaced(meshXml, "0 1 2", "0 2 1")), ElementsAre(0, 2, 1, 2, 1, 3));
}

TEST_F(Cal3dBinary, InvertVAndRotateXAxis) {
    options.cal3d = {.rotateXAxis = true, .invertV = true};
    const ModelData model =
        load({skeletonFile(), meshFile(), animationFile(), replaced(animationXml, "ID=\"1", "ID=\"0")});
    EXPECT_EQ(model.up, UpAxis::Y);
    EXPECT_TRUE(model.meshes.at(0).submeshes.at(0).uvSets.at(0).at(1) == Vector2(1, 0.75F));
    EXPECT_TRUE(near(restMatrices(model.bones)[1].col(3), {1, 3, 2}));
    EXPECT_TRUE(near(model.animations.at(0).tracks.at(0).translation.values.at(0), {5, 6, 7})) << "not a root";
    const TrackData& root = model.animations.at(1).tracks.at(0);
    EXPECT_TRUE(near(root.translation.values.at(0), {5, 7, -6}));
    EXPECT_TRUE(near(root.translation.values.at(1), {1, 3, -2})) << "the rest translation turns once";
    EXPECT_TRUE(near(root.rotation.values.at(0) * Vector3::UnitZ(), {0, 1, 0}));
}

TEST_F(Cal3dBinary, MeshRepairsAreWarnings) {
    for (const MeshShape& shape : {MeshShape{.lodSteps = 5}, {.lodSteps = -1}, {.collapseTarget = 3}}) {
        EXPECT_TRUE(load({skeletonFile(), meshFile(shape)}).meshes.at(0).submeshes.at(0).collapses.empty());
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("part1: submesh 0: dropped its")));
    }
    const ModelData model = load({skeletonFile(), meshFile({.weight = -0.5F}) + "xy"});
    EXPECT_EQ(model.meshes.at(0).submeshes.at(0).influences.at(1).weight, 0.0F);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("skipped 2 bytes"), HasSubstr("1 negative weights")));
}

TEST_F(Cal3dBinary, TrackRepairsAreWarnings) {
    Bytes file{"CAF", 1000};
    file.floats({2}).ints({3, 0, 0});
    file.ints({1, 2}).floats({2, 9, 0, 0, 0, 0, 0, 1}).floats({1, 8, 0, 0, 0, 0, 0, 1});
    file.ints({1, 1}).floats({0, 7, 0, 0, 0, 0, 0, 1});
    const std::vector<TrackData> tracks = load({skeletonFile(), file.str()}).animations.at(0).tracks;
    ASSERT_EQ(tracks.size(), 1U);
    EXPECT_THAT(tracks[0].translation.times, ElementsAre(1, 2));
    EXPECT_EQ(tracks[0].translation.values[0].x(), 8.0F);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("has no keys"), HasSubstr("sorted"), HasSubstr("repeats")));
}

TEST_F(Cal3dBinary, LonePartsGetPlaceholders) {
    for (const std::string& part : {meshFile(), animationFile()}) {
        const ModelData model = load({part});
        ASSERT_EQ(model.bones.size(), 2U);
        EXPECT_TRUE(isPlaceholder(model.bones[0]) && isPlaceholder(model.bones[1]));
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("no skeleton")));
    }
    const ModelData morphs = load({morphAnimationFile(1300, true)});
    EXPECT_EQ(morphs.animations.at(0).morphTracks.size(), 1U);
    EXPECT_TRUE(morphs.bones.empty());
}

} // namespace
} // namespace sinew::test
