#include "support/fixtures.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

namespace sinew::test {
namespace {

/// Each check follows one edit of a valid model, which it then restores.
class Validate : public ::testing::Test {
protected:
    static ModelData validModel() {
        ModelData model = boneChain(3);
        model.file = "hero.cfg";
        model.skins[0].name = "skin";
        model.morphs = {{.name = "smile"}};
        SubmeshData quad =
            submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}, {{{0, 1}}, {{1, 1}}, {{1, 0.5F}, {2, 0.5F}}, {}});
        quad.morphTargets = {{.morph = 0, .vertices = {1, 2}, .positions = {{1, 0, 0}, {0, 1, 0}}}};
        quad.springs = {{0, 1, 1, 1}};
        quad.clothWeights = {0, 1, 1, 1};
        quad.collapses = {{.target = 0, .triangles = 1}};
        model.meshes = {{.name = "body", .file = "body.cmf", .skin = 0, .submeshes = {{}, quad}}};
        model.animations = {clipOf(1, {slideTrack({0, 1}, {0, 1}), turnTrack({0, 1}, {0, 90}, 1)})};
        model.animations[0].file = "walk.caf";
        model.animations[0].morphTracks = {{.morph = 0, .weight = {{0}, {1}}}};
        model.images.resize(1);
        model.materials = {{.name = "steel", .maps = {{.binding = {.image = 0}}}}};
        model.materialSets = {{"red", {0, -1}}};
        return model;
    }

    void refuses(std::string_view cause) {
        EXPECT_TRUE(failsWith(validate(data), ErrorCode::InvalidAsset, {place, cause}));
        data = validModel();
    }

    SubmeshData& submesh() { return data.meshes[0].submeshes[1]; }
    AnimationData& clip() { return data.animations[0]; }

    ModelData data = validModel();
    std::string_view place = R"(body.cmf: mesh 0 "body": submesh 1)";
};

template <typename Enum>
constexpr Enum unknown = static_cast<Enum>(200);

TEST_F(Validate, AcceptsValidAndEmptyModels) {
    EXPECT_TRUE(succeeds(validate(data)));
    EXPECT_TRUE(succeeds(validate(ModelData{})));
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        EXPECT_TRUE(succeeds(validate(randomModel(seed, {.scaling = Scaling::NonUniform}))));
    }
}

TEST_F(Validate, NamesTheLimitThatWasPassed) {
    EXPECT_TRUE(succeeds(validate(data, {.maxBones = 3, .maxVertices = 4})));
    EXPECT_TRUE(failsWith(validate(data, {.maxBones = 2}), ErrorCode::LimitExceeded, {"hero.cfg", "maxBones"}));
    EXPECT_TRUE(failsWith(validate(data, {.maxVertices = 3}), ErrorCode::LimitExceeded, {"hero.cfg", "maxVertices"}));
}

TEST_F(Validate, RefusesBadBones) {
    place = R"(hero.cfg: bone 1 "bone1")";
    for (const std::int32_t parent : {3, -2}) {
        data.bones[1].parent = parent;
        refuses("its parent is " + std::to_string(parent));
    }
    for (const std::int32_t parent : {1, 2}) {
        data.bones[1].parent = parent;
        refuses("never reaches a root");
    }
    for (const Transform& rest : {Transform{.translation = {0, notANumber, 0}}, Transform{.translation = {1e19F, 0, 0}},
                                  Transform{.rotation = {0, 0, 0, 0}}, Transform{.scale = {1, 1, infinity}}}) {
        data.bones[1].rest = rest;
        refuses("rest transform");
    }
}

TEST_F(Validate, RefusesBadSkinsMorphsAndUpAxes) {
    place = R"(hero.cfg: skin 0 "skin")";
    data.skins[0].joints[2].bone = 3;
    refuses("joint 2 is bone 3");
    data.skins[0].joints[1].inverseBind(2, 3) = notANumber;
    refuses("inverse bind of joint 1");
    place = R"(hero.cfg: morph 0 "smile")";
    data.morphs[0].defaultWeight = infinity;
    refuses("default weight");
    data.morphs[0].blend = unknown<MorphBlend>;
    refuses("blend is unknown");
    place = "hero.cfg";
    data.up = unknown<UpAxis>;
    refuses("up axis");
}

TEST_F(Validate, RefusesMeshesThatPointAtNothing) {
    place = R"(body.cmf: mesh 0 "body")";
    data.meshes[0].skin = 1;
    refuses("uses skin 1");
    data.meshes[0].bone = 3;
    refuses("follows bone 3");
    data.meshes[0].skin = -1;
    refuses("the skin has 0");
    place = R"(hero.cfg: mesh 0 "body")";
    data.meshes[0] = {.name = "body", .bone = -2};
    refuses("follows bone -2");
}

TEST_F(Validate, RefusesBadVerticesAndTriangles) {
    submesh().positions[2].x() = notANumber;
    refuses("position 2 is not finite");
    submesh().normals[3].x() = -infinity;
    refuses("normal 3 is not finite");
    submesh().normals.pop_back();
    refuses("3 of normal for 4 vertices");
    submesh().tangents = {{1, 0, 0, 1}};
    refuses("1 of tangent for 4 vertices");
    submesh().colors.assign(5, {1, 1, 1, 1});
    refuses("5 of colour for 4 vertices");
    submesh().uvSets.resize(1);
    refuses("UV set 0: has 0");
    submesh().indices.pop_back();
    refuses("5 indices");
    submesh().indices[4] = 4;
    refuses("triangle 1 uses vertex 4");
}

TEST_F(Validate, RefusesBadInfluences) {
    for (const auto& starts :
         std::vector<std::vector<std::uint32_t>>{{}, {0, 1, 2, 4}, {1, 1, 2, 4, 4}, {0, 1, 2, 4, 5}, {0, 9, 2, 4, 4}}) {
        submesh().influenceStarts = starts;
        refuses("influenceStarts");
    }
    submesh().influences[3].joint = 3;
    refuses("vertex 2 is influenced by joint 3");
    for (const float weight : {-0.5F, notANumber, infinity}) {
        submesh().influences[1].weight = weight;
        refuses("vertex 1 has the weight");
    }
}

TEST_F(Validate, RefusesBadMorphTargets) {
    submesh().morphTargets[0].morph = 1;
    refuses("morph target 0: belongs to morph 1");
    submesh().morphTargets[0].vertices = {1, 4};
    refuses("moves vertex 4");
    submesh().morphTargets[0].vertices = {2, 2};
    refuses("lists vertex 2 after 2");
    submesh().morphTargets[0].positions.clear();
    refuses("0 of position offset");
    submesh().morphTargets[0].normals = {{0, 0, 1}};
    refuses("1 of normal offset");
}

TEST_F(Validate, RefusesBadCloth) {
    submesh().clothWeights.clear();
    refuses("0 of cloth weight");
    submesh().clothWeights[2] = -1;
    refuses("vertex 2 has the negative cloth weight");
    submesh().springs[0].second = 4;
    refuses("spring 0 joins vertices 0 and 4");
    submesh().springs[0].restLength = -1;
    refuses("spring 0 has coefficient");
    submesh().springs[0].coefficient = notANumber;
    refuses("spring 0 has coefficient");
}

TEST_F(Validate, RefusesBadLevelsOfDetail) {
    submesh().collapses.resize(5);
    refuses("5 LOD steps for 4 vertices");
    submesh().collapses[0].triangles = 3;
    refuses("vertex 3 collapses 3 triangles of 2");
    submesh().collapses[0].target = 3;
    refuses("not an earlier vertex");
    submesh().collapses[0] = {.target = -1, .triangles = 0};
    refuses("collapses to nothing while triangle 1");
    submesh().lodIndices = {{0, 1, 2}};
    refuses("both collapses and LOD levels");
    submesh().collapses.clear();
    submesh().lodIndices = {{0, 1, 7}};
    refuses("LOD level 0: triangle 0 uses vertex 7");
    submesh().collapses.clear();
    submesh().lodIndices = {{0, 1, 2}, {1, 2, 3}};
    refuses("LOD level 1 has no fewer triangles");
}

TEST_F(Validate, RefusesBadClips) {
    place = R"(walk.caf: animation 0 "clip")";
    for (const float duration : {-1.0F, notANumber, infinity}) {
        clip().duration = duration;
        refuses("its duration");
    }
    clip().tracks[1].bone = 3;
    refuses("track 1 moves bone 3");
    clip().tracks[1].bone = 0;
    refuses("track 1 is the second for bone 0");
    clip().morphTracks[0].morph = 1;
    refuses("morph track 0 moves morph 1");
    clip().morphTracks[0].weight.values[0] = notANumber;
    refuses("morph track 0: value 0");
}

TEST_F(Validate, RefusesBadKeys) {
    place = R"(walk.caf: animation 0 "clip": track )";
    clip().tracks[0].translation.interpolation = unknown<Interpolation>;
    refuses("0: translation: its interpolation");
    clip().tracks[0].translation.interpolation = Interpolation::CubicSpline;
    refuses("0: translation: has 2 values for 2 times, not 6");
    clip().tracks[0].translation.times[1] = notANumber;
    refuses("0: translation: time 1");
    clip().tracks[0].scale = {{0}, {{1, infinity, 1}}};
    refuses("0: scale: value 0");
    clip().tracks[1].rotation.times = {1, 0.5F};
    refuses("1: rotation: key 1 at 0.5 s");
    clip().tracks[1].rotation.values[1] = {0, 0, 0, 0};
    refuses("1: rotation: key 1 has length 0");
}

TEST_F(Validate, RefusesBadMaterialsAndSets) {
    place = R"(hero.cfg: material 0 "steel")";
    data.materials[0].surface.roughness = notANumber;
    refuses("colours or factors");
    data.materials[0].surface.alphaMode = unknown<AlphaMode>;
    refuses("alpha mode");
    data.materials[0].maps[0].binding.image = 1;
    refuses("map 0 uses image 1");
    data.materials[0].maps[0].binding.rotation = infinity;
    refuses("map 0 has a texture transform");
    data.materials[0].maps[0].binding.wrapV = unknown<TextureWrap>;
    refuses("map 0 has an unknown usage or wrap");
    place = R"(hero.cfg: material set 0 "red")";
    data.materialSets[0].materials[1] = 1;
    refuses("thread 1 is material 1");
}

} // namespace
} // namespace sinew::test
