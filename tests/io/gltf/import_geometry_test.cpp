#include "support/io/gltf_sketch.hpp"

namespace sinew::test {
namespace {

using ::testing::ElementsAre;

TEST_F(GltfImport, NodesBecomeBonesInAnyOrderAndJointsIndexTheSkin) {
    file.set("/skins/0/skeleton", 1);
    const ModelData model = loaded();
    ASSERT_EQ(model.bones.size(), 3U);
    EXPECT_EQ(model.bones[1].name, "tip");
    EXPECT_EQ(model.bones[1].parent, 2);
    EXPECT_EQ(model.up, UpAxis::Y);
    EXPECT_TRUE(near(posedVertex(model, 0, 3), {1, 0, 0}));
    EXPECT_TRUE(near(posedVertex(model, 1, 3), {3, 0, 4}));
    EXPECT_TRUE(near(posedVertex(model, 2, 3), {2, 1, 2}));
    EXPECT_EQ(warnings, Warnings{});
}

TEST_F(GltfImport, ASkinnedNodesTransformCountsOnlyWhereItIsAJointOrAParent) {
    file.set("/nodes/0/translation", "[0, 10, 0]");
    EXPECT_TRUE(near(posedVertex(loaded(), 1), {3, 0, 0}));
    EXPECT_TRUE(near(posedVertex(load({file.with("/skins/0/joints/0", "0").glb()}), 1), {0, 10, 0}));
    file.set("/nodes/0/children", "[2]").set("/scenes/0/nodes", "[0]");
    EXPECT_TRUE(near(posedVertex(loaded(), 1), {3, 10, 0}));
}

TEST_F(GltfImport, NodesAboveAndBetweenJointsContribute) {
    file.set("/nodes/3", R"({"scale": [2, 2, 2], "children": [2]})").set("/scenes/0/nodes", "[0, 3]");
    file.set("/nodes/4", R"({"translation": [0, 1, 0], "children": [1]})").set("/nodes/2/children", "[4]");
    file.set("/animations/0/channels/0/target/node", 4);
    EXPECT_TRUE(near(posedVertex(loaded(), 1), {6, 2, 0}));
    EXPECT_TRUE(near(posedVertex(loaded(), 1, 3), {10, 0, 8}));
}

TEST_F(GltfImport, OnlyTheDefaultSceneAndTheJointsItNeedsAreLoaded) {
    file.set("/nodes/3", R"({"mesh": 0})").set("/nodes/4", R"({"mesh": 0, "children": [2]})");
    file.set("/scenes", R"([{"nodes": [3]}, {"nodes": [0]}])").set("/scene", 1);
    const ModelData model = loaded();
    ASSERT_EQ(model.bones.size(), 4U);
    EXPECT_EQ(model.bones[3].source, 4);
    EXPECT_EQ(model.bones[2].parent, 3);
    EXPECT_EQ(model.meshes.size(), 1U);
    EXPECT_TRUE(warned("only scenes[1] of the 2 scenes"));
    file.set("/scenes", "null").set("/scene", "null");
    EXPECT_EQ(loaded().meshes.size(), 3U);
}

TEST_F(GltfImport, AMatrixIsColumnMajorAndKeepsItsMirror) {
    // x -> 2y, y -> x, then up by 5.
    file.set("/nodes/2", R"({"matrix": [0,2,0,0, 1,0,0,0, 0,0,1,0, 0,0,5,1], "children": [1]})");
    EXPECT_TRUE(near(posedVertex(loaded(), 2), {1, 2, 5}));
    EXPECT_EQ(warnings, Warnings{});
    file.set("/nodes/2/matrix/5", 1);
    loaded();
    EXPECT_TRUE(warned("nodes[2].matrix: has shear"));
}

TEST_F(GltfImport, NonUniformScaleAboveARotationShears) {
    file.set("/nodes/2/scale", "[2, 1, 1]").set("/nodes/1/rotation", "[0, 0, 0.6, 0.8]");
    file.set("/nodes/1/mesh", 0);
    // (1, 0, 0) turns to (0.28, 0.96, 0).
    EXPECT_TRUE(near(posedVertex(loaded(), 0, -1, 1), {1 + 2 * 2.28F, 0.96F, 0}));
}

TEST_F(GltfImport, MirroredMeshesStillFaceOutwards) {
    file.set("/nodes/0/scale", "[-1, 1, 1]");
    EXPECT_THAT(submesh().indices, ElementsAre(0, 1, 2)) << "a skinned node's own transform is ignored";
    for (const Sketch& mirrored : {file.with("/nodes/2/scale", "[-1, 1, 1]"), file.with("/nodes/0/skin", "null")}) {
        const ModelData model = load({mirrored.glb()});
        EXPECT_THAT(model.meshes[0].submeshes[0].indices, ElementsAre(0, 2, 1));
        EXPECT_TRUE(near(cornerNormals(model).at(0), {0, 0, 1}));
    }
}

TEST_F(GltfImport, InverseBindsBelongToTheSkinAndDefaultToIdentity) {
    file.set("/skins/1", R"({"joints": [1, 2]})").set("/nodes/1/mesh", 0).set("/nodes/1/skin", 1);
    const ModelData model = loaded();
    EXPECT_TRUE(near(posedVertex(model, 1, -1, 0), {3, 0, 0}));
    EXPECT_TRUE(near(posedVertex(model, 1, -1, 1), {6, 0, 0}));
}

TEST_F(GltfImport, UnskinnedMeshesFollowTheirNode) {
    file.set("/nodes/1/mesh", 0);
    const ModelData model = loaded();
    EXPECT_EQ(model.meshes.at(1).name, "tip");
    EXPECT_EQ(model.meshes[1].skin, -1);
    EXPECT_TRUE(near(posedVertex(model, 2, 3, 1), {5, 1, 4}));
    file.set(primitive0 + "/attributes", R"({"POSITION": 0})");
    EXPECT_EQ(loaded().meshes[0].bone, 0);
    EXPECT_TRUE(warned("primitives[0]: has no JOINTS_0"));
}

TEST_F(GltfImport, NamesMayRepeatOrBeMissing) {
    file.set("/nodes/0/name", "null").set("/nodes/1/name", R"("é.\"[0]")").set("/nodes/2/name", R"("é.\"[0]")");
    const ModelData model = loaded();
    EXPECT_EQ(model.bones[2].name, "é.\"[0]");
    EXPECT_TRUE(near(posedVertex(model, 2, 3), {2, 1, 2}));
}

TEST_F(GltfImport, ALongChainOfJointsNeedsNoRecursion) {
    constexpr int count = 8000;
    file.set(primitive0 + "/attributes/JOINTS_0", file.add("VEC4", std::vector<std::uint16_t>(12, count - 1)));
    std::string nodes = R"([{"mesh": 0, "skin": 0})";
    std::string joints = "[1";
    for (int node = 2; node <= count; ++node) {
        nodes += R"(, {"translation": [0, 1, 0], "children": [)" + std::to_string(node) + "]}";
        joints += ", " + std::to_string(node);
    }
    file.set("/skins/0", R"({"joints": )" + joints + "]}").set("/scenes/0/nodes", "[0, 1]");
    file.set("/nodes", nodes + ", {}]");
    EXPECT_TRUE(near(posedVertex(loaded(), 0), {1, count - 1, 0}));
}

TEST_F(GltfImport, EverySetOfInfluencesIsReadAndScaledToSumToOne) {
    file.set(primitive0 + "/attributes/JOINTS_1", file.add("VEC4", std::vector<std::uint16_t>(12, 0)));
    file.set(primitive0 + "/attributes/WEIGHTS_1",
             file.add<std::uint8_t>("VEC4", {255, 255, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0}, true));
    EXPECT_THAT(submesh().influenceStarts, ElementsAre(0, 5, 6, 8));
    EXPECT_TRUE(near(posedVertex(loaded(), 0, 3), {1, 0, 4 * 0.8F}));
    EXPECT_TRUE(warned("WEIGHTS_0: the weights of vertex 0 sum to 5"));
}

TEST_F(GltfImport, AVertexWithoutWeightGoesToItsFirstJoint) {
    file.set(primitive0 + "/attributes/WEIGHTS_0",
             file.add<std::uint16_t>("VEC4", {0, 0, 0, 0, 65535, 0, 0, 0, 0, 0, 0, 0}, true));
    EXPECT_TRUE(near(posedVertex(loaded(), 0, 3), {1, 0, 0}));
    EXPECT_TRUE(near(posedVertex(loaded(), 2, 3), {2, 1, 4}));
    EXPECT_TRUE(warned("vertex 0 has no weight"));
}

TEST_F(GltfImport, QuantisedStridedPositionsTakeTightSparseValues) {
    // One spare element in front, and a spare component in each.
    const int positions =
        file.add<std::int16_t>("VEC3", {9, 9, 9, 9, 32767, 0, 0, 9, 0, -32768, 0, 9, 0, 0, -32767, 9}, true);
    file.set("/bufferViews/7/byteStride", 8).set("/accessors/7/byteOffset", 8).set("/accessors/7/count", 3);
    file.set(primitive0 + "/attributes/POSITION", positions);
    EXPECT_THAT(submesh().positions, ElementsAre(Vector3{1, 0, 0}, Vector3{0, -1, 0}, Vector3{0, 0, -1}));
    file.makeSparse(positions, {0, 2}, file.addView<std::int16_t>({0, 32767, 0, 32767, 32767, 0}));
    EXPECT_THAT(submesh().positions, ElementsAre(Vector3{0, 1, 0}, Vector3{0, -1, 0}, Vector3{1, 1, 0}));
    file.set("/accessors/7/bufferView", "null").set("/accessors/7/normalized", "false");
    EXPECT_THAT(submesh().positions, ElementsAre(Vector3{0, 32767, 0}, Vector3{0, 0, 0}, Vector3{32767, 32767, 0}));
}

TEST_F(GltfImport, IndicesAreOptionalAndStripsAndFansUnfold) {
    file.set(primitive0, "{}").set("/nodes/0/skin", "null");
    file.set(primitive0 + "/attributes/POSITION", file.add("VEC3", std::vector<float>(15)));
    EXPECT_THAT(submesh().indices, ElementsAre(0, 1, 2));
    EXPECT_TRUE(warned("5 corners do not make whole triangles"));
    file.set(primitive0 + "/mode", 5);
    EXPECT_THAT(submesh().indices, ElementsAre(0, 1, 2, 1, 3, 2, 2, 3, 4));
    file.set(primitive0 + "/mode", 6).set(primitive0 + "/indices", file.add<std::uint32_t>("SCALAR", {4, 3, 2, 1}));
    EXPECT_THAT(submesh().indices, ElementsAre(3, 2, 4, 2, 1, 4));
    file.set("/accessors/8/bufferView", "null");
    EXPECT_THAT(submesh().indices, ElementsAre(0, 0, 0, 0, 0, 0));
}

TEST_F(GltfImport, PointsAndLinesAreSkippedAndPrimitivesMayShareAccessors) {
    file.set("/nodes/0/skin", "null").set("/meshes/0/primitives", R"([{"attributes": {"POSITION": 0}, "mode": 0},
        {"attributes": {"POSITION": 0}}, {"attributes": {"POSITION": 0}, "mode": 3}, {"attributes": {}},
        {"attributes": {"POSITION": 0}}])");
    EXPECT_EQ(loaded().meshes[0].submeshes.size(), 2U);
    EXPECT_TRUE(warned("primitives[0].mode: points are skipped"));
    EXPECT_TRUE(warned("primitives[2].mode: lines are skipped"));
    EXPECT_TRUE(warned("primitives[3]: has no positions"));
}

TEST_F(GltfImport, MissingNormalsAreFlatEvenWhereTrianglesShareAVertex) {
    file.set(primitive0, "{}").set("/nodes/0/skin", "null").set("/skins", "null");
    file.set(primitive0 + "/attributes/POSITION", file.add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}));
    file.set(primitive0 + "/indices", file.add<std::uint8_t>("SCALAR", {0, 1, 2, 0, 2, 3}));
    EXPECT_EQ(submesh().positions.size(), 4U);
    EXPECT_THAT(cornerNormals(loaded()), ElementsAre(Vector3::UnitZ(), Vector3::UnitZ(), Vector3::UnitZ(),
                                                     Vector3::UnitX(), Vector3::UnitX(), Vector3::UnitX()));
    EXPECT_EQ(warnings, Warnings{});
}

TEST_F(GltfImport, OtherAttributesArePassedOn) {
    const std::string attributes = primitive0 + "/attributes/";
    file.set(attributes + "NORMAL", file.add<std::int8_t>("VEC3", {0, 127, 0, 0, -128, 0, 127, 0, 0}, true));
    file.set(attributes + "TANGENT", file.add<float>("VEC4", {1, 0, 0, 1, 1, 0, 0, -1, 0, 1, 0, 1}));
    file.set(attributes + "COLOR_0", file.add<std::uint8_t>("VEC3", {255, 0, 51, 0, 0, 0, 0, 0, 0}, true));
    file.set(attributes + "TEXCOORD_0", file.add<float>("VEC2", {0, 0, 0.25F, 0.75F, NAN, 1}));
    file.set(attributes + "TEXCOORD_1", file.add<std::uint16_t>("VEC2", {65535, 0, 0, 0, 0, 0}, true));
    const SubmeshData part = submesh();
    EXPECT_EQ(part.normals.at(1), Vector3(0, -1, 0));
    EXPECT_EQ(part.tangents.at(1), Vector4(1, 0, 0, -1));
    EXPECT_EQ(part.colors.at(0), Vector4(1, 0, 0.2F, 1));
    EXPECT_THAT(part.uvSets.at(0), ElementsAre(Vector2{0, 0}, Vector2{0.25F, 0.75F}, Vector2{0, 1}));
    EXPECT_EQ(part.uvSets.at(1).at(0), Vector2(1, 0));
    EXPECT_TRUE(warned("accessors[10]: element 2 holds nan"));
    file.set(attributes + "COLOR_0", 3);
    EXPECT_EQ(submesh().colors.at(2), Vector4(0.5F, 0.5F, 0, 0));
}

TEST_F(GltfImport, MorphTargetsListOnlyTheVerticesThatTheyMove) {
    file.set(primitive0 + "/attributes/NORMAL", 0);
    file.set(primitive0 + "/targets/0/POSITION", file.add<float>("VEC3", {0, 0, 0, 0, 0, 0, 0, 0, 7}));
    file.set(primitive0 + "/targets/0/NORMAL", file.add<float>("VEC3", {0, 1, 0, 0, 0, 0, 0, 0, 0}));
    const MorphTargetData dense = submesh().morphTargets.at(0);
    EXPECT_THAT(dense.vertices, ElementsAre(0, 2));
    EXPECT_THAT(dense.positions, ElementsAre(Vector3{0, 0, 0}, Vector3{0, 0, 7}));
    EXPECT_THAT(dense.normals, ElementsAre(Vector3{0, 1, 0}, Vector3{0, 0, 0}));
    file.set("/accessors/7/bufferView", "null").set(primitive0 + "/targets/0/NORMAL", "null");
    const int values = file.addView<float>({1, 2, 3, 4, 5, 6});
    file.makeSparse(7, {1, 2}, values);
    EXPECT_THAT(submesh().morphTargets.at(0).vertices, ElementsAre(1, 2));
    EXPECT_THAT(submesh().morphTargets.at(0).positions, ElementsAre(Vector3{1, 2, 3}, Vector3{4, 5, 6}));
    file.makeSparse(7, {2, 1}, values);
    EXPECT_THAT(submesh().morphTargets.at(0).positions, ElementsAre(Vector3{4, 5, 6}, Vector3{1, 2, 3}));
}

TEST_F(GltfImport, EachNodeHasItsOwnMorphsWithItsWeightsOrTheMeshs) {
    file.set(primitive0 + "/targets", R"([{"POSITION": 0}, {"POSITION": 0}])").set("/nodes/1/mesh", 0);
    EXPECT_EQ(loaded().morphs.at(3).defaultWeight, 0.0F);
    file.set("/meshes/0/weights", "[0.25, 0.5]").set("/nodes/1/weights", "[-1, 2]");
    file.set("/meshes/0/extras/targetNames", R"(["smile"])");
    const ModelData model = loaded();
    std::vector<std::pair<std::string, float>> morphs;
    for (const MorphData& morph : model.morphs) {
        morphs.emplace_back(morph.name, morph.defaultWeight);
    }
    EXPECT_EQ(morphs, (decltype(morphs){{"smile", 0.25F}, {"body.1", 0.5F}, {"smile", -1.0F}, {"tip.1", 2.0F}}));
    EXPECT_EQ(model.meshes[1].submeshes[0].morphTargets.at(1).morph, 3U);
}

TEST_F(GltfImport, MaterialsKeepTheirFactorsAndMaps) {
    file.set("/materials", R"([{}, {"name": "skin", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "emissiveFactor": [1, 0, 0], "normalTexture": {"index": 1, "scale": 2, "texCoord": 2},
        "extensions": {"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 3}},
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 0.75], "metallicFactor": 0,
            "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform":
                {"offset": [1, 2], "scale": [3, 4], "rotation": 0.5, "texCoord": 1}}}}},
        {"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": {"index": 1}}}}])");
    file.set("/textures", R"([{"source": 1, "sampler": 0}, {"extensions": {"EXT_texture_webp": {"source": 0}}}])");
    file.set("/samplers", R"([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}])");
    file.set("/images", R"([{"uri": "data:image/webp;base64,TWE="}, {"mimeType": "image/png"}])");
    file.set("/images/1/bufferView", file.addView("hello")).set(primitive0 + "/material", 1);
    const ModelData model = loaded();
    EXPECT_EQ(model.meshes[0].submeshes[0].materialThread, 1);
    EXPECT_EQ(model.materials.at(0).surface.metallic, 1.0F);
    const Surface& surface = model.materials.at(1).surface;
    EXPECT_EQ(surface.diffuse, Vector4(0.5F, 0.25F, 1, 0.75F));
    EXPECT_EQ(surface.emissive, Vector3(3, 0, 0));
    EXPECT_EQ(std::tuple(surface.alphaMode, surface.alphaCutoff, surface.metallic, surface.colorSpace),
              std::tuple(AlphaMode::Mask, 0.25F, 0.0F, ColorSpace::Linear));
    EXPECT_TRUE(surface.twoSided && surface.unlit);
    const TextureBinding& color = model.materials[1].maps.at(0).binding;
    EXPECT_EQ(std::tuple(color.image, color.uvSet, color.rotation, color.wrapU, color.wrapV, color.nearest),
              std::tuple(1, 1U, 0.5F, TextureWrap::Clamp, TextureWrap::Mirror, true));
    EXPECT_EQ(color.offset, Vector2(1, 2));
    EXPECT_EQ(color.scale, Vector2(3, 4));
    const TextureBinding& normal = model.materials[1].maps.at(1).binding;
    EXPECT_EQ(std::tuple(normal.image, normal.uvSet, normal.strength, normal.usage),
              std::tuple(0, 2U, 2.0F, TextureUsage::Normal));
    EXPECT_EQ(model.materials.at(2).maps.at(0).binding.usage, TextureUsage::BaseColor);
    EXPECT_EQ(model.images.at(0).mimeType, "image/webp");
    EXPECT_THAT(model.images[0].bytes, ElementsAre(std::byte{'M'}, std::byte{'a'}));
    EXPECT_EQ(model.images.at(1).bytes.size(), 5U);
}

TEST_F(GltfImport, VariantsBecomeMaterialSets) {
    file.set("/materials", "[{}, {}]").set("/nodes/0/skin", "null");
    file.set("/extensions/KHR_materials_variants/variants", R"([{"name": "day"}, {"name": "night"}])");
    file.set("/meshes/0/primitives", R"([{"attributes": {"POSITION": 0}, "material": 0},
        {"attributes": {"POSITION": 0}, "material": 0,
         "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}}}])");
    const ModelData model = loaded();
    const auto shown = [&](int set, int part) {
        return model.materialSets.at(set).materials.at(model.meshes[0].submeshes.at(part).materialThread);
    };
    EXPECT_EQ(model.materialSets.at(2).name, "night");
    EXPECT_THAT((std::array{shown(0, 1), shown(1, 1), shown(2, 1), shown(2, 0)}), ElementsAre(0, 0, 1, 0));
}

} // namespace
} // namespace sinew::test
