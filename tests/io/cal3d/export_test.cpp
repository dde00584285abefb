#include "support/fixtures.hpp"
#include "support/io/export_models.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"

#include <sinew/io/file_system.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/paths.hpp>

#include <gmock/gmock.h>

namespace sinew::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// The parameter chooses XML.
class Cal3dExport : public ::testing::TestWithParam<bool> {
protected:
    ModelData through(const ModelData& model, UpAxis up = UpAxis::Z, bool closeLoops = false) {
        warnings.clear();
        return roundTrip(model, "a.cfg",
                         {.up = up, .closeLoops = closeLoops, .warnings = &warnings, .cal3d = {.xml = GetParam()}});
    }

    Warnings warnings;
};

/// Rest scale that is uniform but for mirrors, none in the clips, and skins that one change of space makes rigid.
ModelData foldableModel(std::uint32_t seed) {
    ModelData model = randomModel(seed);
    Random random{seed};
    for (BoneData& bone : model.bones) {
        bone.rest.scale.setConstant(random.between(0.7F, 1.4F));
        bone.rest.scale[random.below(3)] *= random.chance(0.3F) ? -1.0F : 1.0F;
    }
    const SkinData atRest = restPoseSkin(model.bones);
    for (SkinData& skin : model.skins) {
        const Matrix3x4 space = toMatrix({random.point(1), random.rotation(), {1, -2, 0.5F}});
        for (JointData& joint : skin.joints) {
            const Matrix3x4 moved = compose(toMatrix({random.point(0.2F), random.rotation(20)}), space);
            joint.inverseBind = compose(atRest.joints[joint.bone].inverseBind, moved);
        }
    }
    return model;
}

TEST_P(Cal3dExport, RandomModelsMoveAsBefore) {
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
        const ModelData model = randomModel(seed, {.linearOnly = true});
        EXPECT_TRUE(movesAlike(through(model), model, 1e-4F)) << "seed " << seed;
    }
}

TEST_P(Cal3dExport, ScaleMirrorsAndSplinesAreFoldedAwayAndYUpBecomesZUp) {
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
        const ModelData model = foldableModel(seed);
        const ModelData copy = through(model, UpAxis::Y);
        EXPECT_TRUE(movesAlike(copy, model, 1e-3F * reference::restDiagonal(model), turn(90, Vector3::UnitX())))
            << "seed " << seed;
        EXPECT_THAT(warnings, Not(Contains(HasSubstr("scale"))));
    }
}

TEST_P(Cal3dExport, ScaleThatCannotBeFoldedIsExactAtRestAndWarnedOf) {
    ModelData model = randomModel(3, {.scaling = Scaling::NonUniform});
    const ModelData copy = through(model);
    for (const char* loss : {"animated scale", "non-uniform scale", "scaled differently"}) {
        EXPECT_THAT(warnings, Contains(HasSubstr(loss)));
    }
    model.animations.clear();
    EXPECT_TRUE(movesAlike(copy, model, 1e-4F));
    const auto normals = [](const ModelData& data) {
        return reference::skin(data, reference::bones(data), reference::Normals::Perpendicular).normals;
    };
    EXPECT_TRUE(allNear(normals(copy), normals(model), 1e-3F));
}

TEST_P(Cal3dExport, BonesForFurtherInverseBindsCountAgainstTheLimit) {
    ModelData model = boneChain(1);
    model.skins = {{.joints = {{0}, {0, toMatrix({.translation = {1, 0, 0}})}}}};
    model.meshes = {
        {.skin = 0, .submeshes = {submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{{0, 1}}, {{1, 1}}, {{1, 1}}})}}};
    EXPECT_EQ(through(model).bones.size(), 2U);
    EXPECT_TRUE(failsWith(encodeModel(model, "a.cfg", {.limits = {.maxBones = 1}}), ErrorCode::LimitExceeded,
                          {"skins need", "maxBones"}));
}

TEST_P(Cal3dExport, AwkwardClipsKeepTheirMotion) {
    const ModelData copy = through(awkwardClips());
    EXPECT_TRUE(movesAlike(copy, awkwardClips(), 3e-3F));
    EXPECT_FLOAT_EQ(copy.animations[6].duration, 1.0F / 30);
    EXPECT_EQ(copy.animations[7].tracks.size(), 1U);
    EXPECT_EQ(warnings.size(), 2U);
    EXPECT_FLOAT_EQ(evaluate(through(awkwardClips(), UpAxis::Z, true).animations[3].tracks[0].translation, 1.5F).x(),
                    3);
}

TEST_P(Cal3dExport, AClipThatLeavesItsLoopOpenKeepsItsKeys) {
    const ModelData model = looseBones(1, {clipOf(2, {slideTrack({0, 1}, {2, 4})}, true)});
    EXPECT_THAT(through(model).animations[0].tracks[0].translation.times, ElementsAre(0, 1));
}

TEST_P(Cal3dExport, TrianglesKeepTheirWindingWhateverTheirNormals) {
    for (const int against : {1, 3, 4}) {
        ModelData model = triangleModel();
        SubmeshData& submesh = model.meshes[0].submeshes[0] = submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}});
        submesh.indices = {0, 1, 2, 2, 1, 3};
        std::fill_n(submesh.normals.begin(), against, -Vector3::UnitZ());
        const SubmeshData copy = through(model).meshes[0].submeshes[0];
        float area = 0;
        for (std::size_t at = 0; at < copy.indices.size(); at += 3) {
            const auto corner = [&](std::size_t which) { return copy.positions[copy.indices[at + which]]; };
            area += (corner(1) - corner(0)).cross(corner(2) - corner(0)).z() / 2;
        }
        EXPECT_EQ(area, 1);
        EXPECT_EQ(copy.indices.size(), against == 4 && !GetParam() ? 9U : 6U);
    }
}

TEST_P(Cal3dExport, MorphsLoadAgainWithDefaultWeightsInTheBaseShape) {
    ModelData model = morphingModel();
    model.animations[1].tracks = {slideTrack({0}, {1})};
    for (const bool unitOffsets : {true, false}) {
        model.meshes[0].submeshes[0].morphTargets[0].normals[0].x() = unitOffsets ? 1 : 0.5F;
        const ModelData copy = through(model);
        ASSERT_EQ(copy.morphs.size(), 2U);
        const std::vector<SubmeshData>& submeshes = copy.meshes[0].submeshes;
        EXPECT_TRUE(isNear(submeshes[0].morphTargets[0].positions[1], {0, 0, 2}));
        EXPECT_TRUE(isNear(submeshes[0].morphTargets[0].normals[1], {0, 1, 0}));
        EXPECT_TRUE(isNear(submeshes[1].positions[2], {0, 3, 0}));
        EXPECT_TRUE(isNear(submeshes[1].morphTargets[1].positions[0], {0, 8, 0}));
        ASSERT_EQ(copy.animations.size(), 4U);
        EXPECT_FLOAT_EQ(evaluate(copy.animations[0].morphTracks[0].weight, 2), 0.75F);
        EXPECT_NEAR(evaluate(copy.animations[2].morphTracks[0].weight, 0.5F), 0.15625F, 3e-4F);
        EXPECT_FLOAT_EQ(evaluate(copy.animations[3].morphTracks[1].weight, 1), 0.75F - 0.25F);
        EXPECT_THAT(warnings, Contains(HasSubstr("two clips")));
    }
}

TEST_P(Cal3dExport, AMorphThatMeshesShareLoadsAgainWithoutWarnings) {
    ModelData model = morphingModel();
    model.meshes.push_back(MeshData{model.meshes[0]});
    const std::vector<OutputFile> files = encodeModel(model, "a.cfg", {.cal3d = {.xml = GetParam()}}).value();
    MemoryFileSystem memory;
    for (const OutputFile& file : files) {
        memory.add(pathToUtf8(file.path), file.bytes);
    }
    const ModelData copy = loadModelData("a.cfg", {.fileSystem = &memory, .warnings = &warnings}).value();
    EXPECT_THAT(warnings, ElementsAre());
    EXPECT_EQ(copy.morphs.size(), 2U);
    EXPECT_EQ(copy.animations.at(1).morphTracks.size(), 2U);
}

TEST_P(Cal3dExport, MaterialsBecomeSrgbWithTheirColourMap) {
    const ModelData copy = through(texturedModel());
    const SubmeshData& submesh = copy.meshes[0].submeshes[0];
    EXPECT_EQ(submesh.materialThread, 1);
    EXPECT_EQ(submesh.uvSets[0][1], Vector2(2.5F, 0));
    EXPECT_NEAR(copy.materials[1].surface.diffuse.x(), 0.5F, 0.0021F);
    ASSERT_EQ(copy.materials[1].maps.size(), 1U);
    EXPECT_EQ(copy.images.at(copy.materials[1].maps[0].binding.image).path, "a_skin.png");
    for (const char* loss : {"first material set", "maps other than", "alpha mode", "wrap mode", "no/such.tga"}) {
        EXPECT_THAT(warnings, Contains(HasSubstr(loss)));
    }
}

TEST_P(Cal3dExport, NamesFromFilesMakeSafeAndDistinctFileNames) {
    const ModelData copy = through(untidyModel());
    std::vector<std::string> names;
    for (const MeshData& mesh : copy.meshes) {
        names.push_back(mesh.name);
    }
    EXPECT_THAT(names, ElementsAre(untidyModel().meshes[0].name, "Twin", "twin"));
    EXPECT_EQ(copy.bones[0].name, GetParam() ? "café <&\"_" : "caf\xE9 <&\"\n");
    const SubmeshData& cloth = copy.meshes[0].submeshes[0];
    EXPECT_EQ(cloth.springs.size(), 1U);
    EXPECT_THAT(cloth.clothWeights, ElementsAre(0, 1, 1));
    EXPECT_EQ(cloth.collapses.size(), 1U);
    EXPECT_EQ(cloth.influences[1].weight, 3);
    EXPECT_EQ(through({}).bones.size(), 1U);
}

INSTANTIATE_TEST_SUITE_P(Forms, Cal3dExport, ::testing::Bool(),
                         [](const auto& form) { return form.param ? "Xml" : "Binary"; });

} // namespace
} // namespace sinew::test
