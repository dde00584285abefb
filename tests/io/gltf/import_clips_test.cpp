#include "support/io/gltf_sketch.hpp"

#include "support/assets.hpp"

namespace sinew::test {
namespace {

TEST_F(GltfImport, AClipStartsAtZeroHoldsItsEndsAndLeavesOtherPropertiesAlone) {
    file.set("/animations/0/channels/1", R"({"sampler": 1, "target": {"node": 1, "path": "scale"}})");
    file.set("/animations/0/samplers/1/input", file.add<float>("SCALAR", {0.5F, 0.625F, 7}));
    file.set("/animations/0/samplers/1/output", file.add<float>("VEC3", {1, 1, 1, 2, 2, 2, 3, 3, 3}));
    file.set("/animations/0/samplers/1/interpolation", R"("STEP")");
    const AnimationData clip = loaded().animations.at(0);
    EXPECT_EQ(clip.duration, 7.0F);
    EXPECT_FALSE(clip.closeLoop);
    ASSERT_EQ(clip.tracks.size(), 1U);
    EXPECT_TRUE(clip.tracks[0].rotation.times.empty());
    EXPECT_TRUE(near(evaluate(clip.tracks[0].translation, 0.5F), {2, 0, 0}));
    EXPECT_TRUE(near(evaluate(clip.tracks[0].translation, 1.5F), {2, 0, 1}));
    EXPECT_TRUE(near(evaluate(clip.tracks[0].translation, 6.0F), {2, 0, 4}));
    EXPECT_TRUE(near(evaluate(clip.tracks[0].scale, 6.9F), {2, 2, 2}));
}

TEST_F(GltfImport, OneKeyIsAPoseThatLastsNoTime) {
    file.animate("translation", {0}, file.add<float>("VEC3", {2, 5, 0}));
    const ModelData model = loaded();
    EXPECT_EQ(model.animations[0].duration, 0.0F);
    EXPECT_TRUE(near(posedVertex(model, 1, 9), {3, 5, 0}));
    EXPECT_TRUE(succeeds(bake(model)));
}

TEST_F(GltfImport, SplineKeysAreInTangentValueOutTangent) {
    file.animate("translation", {0, 2}, file.add<float>("VEC3", {9, 9, 9, 2, 0, 0, 0, 0, 4, 0, 8, 0, 2, 0, 0, 9, 9, 9}),
                 "CUBICSPLINE");
    // Halfway, the tangents count +1/8 and -1/8, times the 2 s between the keys.
    EXPECT_TRUE(near(posedVertex(loaded(), 1, 1), {3, -2, 1}));
}

TEST_F(GltfImport, IntegerRotationKeysAreXyzwAndTurnByTheShorterArc) {
    // The second key is minus a quarter turn about z, and -128 clamps to -1.
    file.animate("rotation", {0, 3}, file.add<std::int8_t>("VEC4", {0, 0, 0, 127, 0, 0, -128, -127}, true));
    file.set("/animations/0/channels/0/target/node", 2);
    EXPECT_TRUE(near(posedVertex(loaded(), 1, 1), {1 + std::sqrt(3.0F), 1, 0}));
}

TEST_F(GltfImport, MorphKeysHoldEveryTargetAndMayBeSparse) {
    file.set(primitive0 + "/targets", R"([{"POSITION": 0}, {"POSITION": 0}])");
    file.set("/animations/0/channels/0/target/node", 0);
    file.animate("weights", {0, 1}, file.add<float>("SCALAR", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}), "CUBICSPLINE");
    const MorphTrackData second = loaded().animations[0].morphTracks.at(1);
    EXPECT_EQ(second.morph, 1U);
    EXPECT_EQ(second.weight.values, (std::vector<float>{2, 4, 6, 8, 10, 12}));
    const int weights = file.add<std::uint8_t>("SCALAR", {9, 9, 9, 9}, true);
    file.set("/accessors/" + std::to_string(weights) + "/bufferView", "null").animate("weights", {0, 1}, weights);
    file.makeSparse(weights, {2}, file.addView<std::uint8_t>({51}));
    EXPECT_EQ(loaded().animations[0].morphTracks.at(0).weight.values, (std::vector<float>{0, 0.2F}));
}

TEST_F(GltfImport, ChannelsThatMoveNothingAreSkipped) {
    file.set("/nodes/3", "{}");
    for (const char* target : {R"({"path": "pointer"})", R"({"node": 3, "path": "scale"})",
                               R"({"node": 1, "path": "weights"})", R"({"node": 1, "path": "colour"})"}) {
        file.set("/animations/0/channels/0/target", target);
        const AnimationData clip = loaded().animations.at(0);
        EXPECT_TRUE(clip.tracks.empty() && clip.morphTracks.empty()) << target;
        EXPECT_EQ(clip.duration, 3.0F);
        EXPECT_TRUE(warned("animations[0].channels[0]: "));
    }
}

TEST_F(GltfImport, ClipsOfFurtherFilesBindByName) {
    Sketch further = file.with("/nodes/2/name", R"("mixamorig7:tip")").with("/nodes/1/name", R"("tail")");
    further.set("/animations/0/channels/1", R"({"sampler": 0, "target": {"node": 2, "path": "translation"}})");
    further.set("/animations/0/name", R"("Armature|mixamo.com|Layer0")");
    const ModelData model = load({file.gltf(), further.glb()});
    EXPECT_EQ(model.meshes.size(), 1U);
    ASSERT_EQ(model.animations.size(), 2U);
    EXPECT_EQ(model.animations[0].name, "lift");
    EXPECT_EQ(model.animations[1].name, "part1");
    ASSERT_EQ(model.animations[1].tracks.size(), 1U);
    EXPECT_EQ(model.animations[1].tracks[0].bone, 1U);
    EXPECT_TRUE(warned("part1: tracks are dropped for 1 bone that the model lacks: \"tail\""));
    EXPECT_TRUE(failsWith(tryLoad({file.glb(), animationFile()}), ErrorCode::InvalidArgument,
                          {"part1: is Cal3D", "cannot be mixed"}));
    EXPECT_TRUE(failsWith(tryLoad({file.glb(), "plain words"}), ErrorCode::InvalidAsset, {"part1: not glTF"}));
}

TEST_F(GltfImport, RepeatedNamesBindInOrderAndEmptyOnesNever) {
    file.set("/nodes/2/name", R"("tip")").set("/animations/0/channels/0/target/node", 2);
    EXPECT_EQ(load({file.glb(), file.glb()}).animations.at(1).tracks.at(0).bone, 2U);
    file.set("/nodes/2/name", "null");
    EXPECT_TRUE(failsWith(tryLoad({file.glb(), file.glb()}), ErrorCode::InvalidAsset, {"no track of its clips"}));
}

TEST_F(GltfImport, MorphTracksOfFurtherFilesBindByName) {
    file.set(primitive0 + "/targets", R"([{"POSITION": 0}, {"POSITION": 0}])").set("/nodes/1/mesh", 0);
    file.set("/meshes/0/extras/targetNames", R"(["smile", "blink"])");
    Sketch further = file.with("/meshes/0/extras/targetNames", R"(["blink", "frown"])");
    further.set("/nodes/0", "{}").animate("weights", {0}, further.add<float>("SCALAR", {0.25F, 1}));
    const AnimationData clip = load({file.glb(), further.glb()}).animations.at(1);
    ASSERT_EQ(clip.morphTracks.size(), 1U);
    EXPECT_EQ(clip.morphTracks[0].morph, 1U) << "the one blink of both meshes";
    EXPECT_EQ(clip.morphTracks[0].weight.values.at(0), 0.25F);
    EXPECT_TRUE(warned("1 morph that the model lacks: \"frown\""));
}

TEST_F(GltfImport, PruningDropsBonesThatMoveNoVertexButNotThoseNamed) {
    file.set("/nodes/3", R"({"name": "ik", "children": [4]})").set("/nodes/4", R"({"name": "socket"})");
    file.set("/nodes/1/children", "[3]").set("/skins/0", R"({"joints": [1, 2, 3]})");
    file.set("/animations/0/channels/1", R"({"sampler": 0, "target": {"node": 3, "path": "translation"}})");
    options.prune.enabled = true;
    const ModelData model = loaded();
    ASSERT_EQ(model.bones.size(), 2U);
    EXPECT_EQ(model.bones[0].source, 1);
    EXPECT_EQ(model.skins[0].joints.size(), 2U);
    EXPECT_EQ(model.animations[0].tracks.size(), 1U);
    EXPECT_TRUE(near(posedVertex(model, 2, 3), {4, 1, 2}));
    options.prune.keep = {"socket"};
    EXPECT_EQ(loaded().bones.size(), 4U);
    EXPECT_EQ(loaded().animations[0].tracks.size(), 2U);
    options.prune.keep = {"sprocket"};
    EXPECT_TRUE(failsWith(tryLoad({file.glb()}), ErrorCode::NotFound, {"no bone \"sprocket\""}));
    options.prune.keep.clear();
    file.set("/nodes/0", "{}");
    EXPECT_EQ(loaded().bones.size(), 3U) << "without meshes, what the clips move stays";
}

using GltfAssets = AssetTest;

TEST_F(GltfAssets, PruningLeavesEveryPoseAsItWas) {
    for (const char* name : {"gltf/Knight.glb", "gltf/Lumberjack.glb", "gltf/RobotExpressive.glb",
                             "gltf/Fox-mirrored.glb", "gltf/RecursiveSkeletons.glb"}) {
        const Result<ModelData> whole = loadModelData(assetPath(name));
        const Result<ModelData> pruned = loadModelData(assetPath(name), {.prune = {.enabled = true}});
        ASSERT_TRUE(succeeds(whole));
        ASSERT_TRUE(succeeds(pruned));
        EXPECT_LT(pruned->bones.size(), whole->bones.size()) << name;
        EXPECT_TRUE(succeeds(validate(*pruned)));
        for (std::size_t mesh = 0; mesh < whole->meshes.size(); mesh += 1 + mesh / 16) {
            const std::size_t vertices = whole->meshes[mesh].submeshes[0].positions.size();
            for (std::size_t vertex = 0; vertex < vertices; vertex += 1 + vertices / 20) {
                ASSERT_EQ(posedVertex(*pruned, vertex, 0.4F, mesh), posedVertex(*whole, vertex, 0.4F, mesh)) << name;
            }
        }
    }
}

} // namespace
} // namespace sinew::test
