#include "support/io/gltf_sketch.hpp"

#include "support/assets.hpp"

#include <sinew/io/image.hpp>

#include <gmock/gmock.h>

// Files that load without complaint, and that a reader can still take to mean something else.
namespace sinew::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

const std::string firstTarget = "/animations/0/channels/0/target";

std::string pointerTo(const std::string& place) {
    return R"({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": ")" + place + R"("}}})";
}

std::string visibility(bool visible) {
    return std::string{R"({"KHR_node_visibility": {"visible": )"} + (visible ? "true}}" : "false}}");
}

void addPng(Sketch& file, int image, const Image& pixels) {
    const std::string index = std::to_string(image);
    file.set("/images/" + index + "/bufferView", file.addView(encodePng(pixels).value()));
    file.set("/textures/" + index + "/source", image);
}

/// As KHR_texture_transform's matrix has it.
Vector2 sampledAt(const TextureBinding& map, const Vector2& uv) {
    const Vector2 scaled = uv.cwiseProduct(map.scale);
    const float c = std::cos(map.rotation);
    const float s = std::sin(map.rotation);
    return map.offset + Vector2{c * scaled.x() + s * scaled.y(), c * scaled.y() - s * scaled.x()};
}

TEST_F(GltfImport, QuantisedUvsGetTheirRangeBackAndEveryMapStaysWhereItWas) {
    addPng(file, 0, {1, 1, {9, 9, 9, 255}});
    file.set(primitive0 + "/attributes/TEXCOORD_0", file.add<std::uint16_t>("VEC2", {0, 0, 100, 0, 0, 200}));
    file.set(primitive0 + "/material", 0);
    file.set("/materials/0/pbrMetallicRoughness/baseColorTexture",
             R"({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [1, 2], "scale": [0.5, 0.25]}}})");
    const std::string turned = R"({"index": 0, "extensions": {"KHR_texture_transform":
        {"offset": [3, 0], "scale": [2, 4], "rotation": 1.5707964}}})";
    file.set("/materials/0/normalTexture", turned).set("/materials/1/normalTexture", turned);
    file.set("/extensions/KHR_materials_variants/variants", R"([{"name": "night"}])");
    file.set(primitive0 + "/extensions/KHR_materials_variants/mappings", R"([{"material": 1, "variants": [0]}])");
    const ModelData model = loaded();
    const std::vector<Vector2>& uvs = model.meshes[0].submeshes[0].uvSets.at(0);
    EXPECT_THAT(uvs, ElementsAre(Vector2(1, 2), Vector2(51, 2), Vector2(1, 52)));
    EXPECT_EQ(sampledAt(model.materials[0].maps[0].binding, uvs[1]), uvs[1]);
    for (const MaterialData& material : model.materials) {
        EXPECT_TRUE(sampledAt(material.maps.back().binding, uvs[1]).isApprox(Vector2{3, -200}, 1e-4F));
        EXPECT_TRUE(sampledAt(material.maps.back().binding, uvs[2]).isApprox(Vector2{803, 0}, 1e-4F));
    }
}

TEST_F(GltfImport, AUvSetKeepsItsNumberAfterAGap) {
    file.set(primitive0 + "/attributes/TEXCOORD_1", file.add<float>("VEC2", {1, 2, 3, 4, 5, 6}));
    const SubmeshData part = submesh();
    ASSERT_THAT(part.uvSets, SizeIs(2));
    EXPECT_EQ(part.uvSets[0][2], Vector2::Zero());
    EXPECT_EQ(part.uvSets[1][2], Vector2(5, 6));
}

TEST_F(GltfImport, WeightsThatAreNoNumbersCountAsZero) {
    file.set(primitive0 + "/attributes/WEIGHTS_0",
             file.add<float>("VEC4", {NAN, NAN, NAN, NAN, 1, INFINITY, 0, 0, NAN, 0.5F, 0, 0}));
    const ModelData model = loaded();
    EXPECT_TRUE(warned("vertex 0 has the weight"));
    EXPECT_TRUE(near(posedVertex(model, 0, 3), {1, 0, 0}));
    EXPECT_TRUE(near(posedVertex(model, 1, 3), {3, 0, 4}));
    EXPECT_TRUE(near(posedVertex(model, 2, 3), {2, 1, 0}));
}

TEST_F(GltfImport, AClipWithKeysBeforeZeroStartsAtTheFirstOfThem) {
    file.set("/animations/0/channels/1", R"({"sampler": 1, "target": {"node": 2, "path": "translation"}})");
    file.set("/animations/0/samplers/1/input", file.add<float>("SCALAR", {-2, 0}));
    file.set("/animations/0/samplers/1/output", file.add<float>("VEC3", {1, 0, 0, 1, 8, 0}));
    const ModelData model = loaded();
    EXPECT_EQ(model.animations[0].duration, 5.0F);
    EXPECT_TRUE(near(posedVertex(model, 1, 1), {3, 4, 0}));
    EXPECT_TRUE(near(posedVertex(model, 1, 4), {3, 8, 2}));
    file.animate("translation", {-4, -3}, 6);
    EXPECT_EQ(loaded().animations[0].duration, 4.0F);
}

TEST_F(GltfImport, PointersToANodesPropertiesAreOrdinaryTracks) {
    file.set("/extensionsRequired", R"(["KHR_animation_pointer"])").set(firstTarget, pointerTo("/nodes/1/translation"));
    EXPECT_TRUE(near(posedVertex(loaded(), 1, 2), {3, 0, 2}));
    EXPECT_THAT(warnings, IsEmpty());
    file.set(primitive0 + "/targets", R"([{"POSITION": 0}, {"POSITION": 0}])");
    file.set("/animations/0/samplers/0/output", file.add<float>("SCALAR", {0.25F, 0.75F}));
    const AnimationData clip = load({file.with(firstTarget, pointerTo("/nodes/0/weights/1")).glb()}).animations[0];
    ASSERT_THAT(clip.morphTracks, SizeIs(1));
    EXPECT_EQ(clip.morphTracks[0].morph, 1U);
    EXPECT_THAT(clip.morphTracks[0].weight.values, ElementsAre(0.25F, 0.75F));
    const Sketch shared = file.with("/nodes/1/mesh", "0").with("/nodes/2/mesh", "0").with("/nodes/1/weights", "[0, 0]");
    const AnimationData ofMesh = load({shared.with(firstTarget, pointerTo("/meshes/0/weights/0")).glb()}).animations[0];
    ASSERT_THAT(ofMesh.morphTracks, SizeIs(2));
    EXPECT_EQ(ofMesh.morphTracks[1].morph, 4U) << "the first of node 2, as node 1 has weights of its own";
    load({file.with(firstTarget, pointerTo("/materials/0/alphaCutoff")).glb()});
    EXPECT_TRUE(warned("animates /materials/0/alphaCutoff"));
    EXPECT_TRUE(failsWith(tryLoad({file.with(firstTarget, pointerTo("/nodes/7/scale")).glb()}), ErrorCode::InvalidAsset,
                          {"pointer: names node 7"}));
}

TEST_F(GltfImport, AHiddenNodeHidesEveryMeshBelowIt) {
    file.set("/nodes/1/mesh", 0).set("/nodes/1/extensions", visibility(true));
    file.set("/nodes/2/extensions", visibility(false)).set("/extensionsRequired", R"(["KHR_node_visibility"])");
    const ModelData model = loaded();
    EXPECT_TRUE(model.meshes.at(0).attached);
    EXPECT_FALSE(model.meshes.at(1).attached);
}

TEST_F(GltfImport, AClipShowsAndHidesARigidMesh) {
    file.set("/nodes/1/mesh", 0).set("/nodes/2/extensions", visibility(false));
    file.animate("pointer", {0, 1, 2}, file.add<std::uint8_t>("SCALAR", {0, 1, 0}), "STEP");
    file.set(firstTarget, pointerTo("/nodes/2/extensions/KHR_node_visibility/visible"));
    const ModelData model = loaded();
    ASSERT_TRUE(model.meshes.at(1).attached);
    for (const float hidden : {-1.0F, 0.9F, 2.0F}) {
        EXPECT_TRUE(near(posedVertex(model, 2, hidden, 1), {3, 0, 0})) << "shrunk onto its node at " << hidden;
    }
    EXPECT_TRUE(near(posedVertex(model, 2, 1.5F, 1), {5, 1, 0}));
    EXPECT_TRUE(near(posedVertex(model, 2, 0.9F, 0), {2, 1, 0})) << "the joints go on moving their skin";
    EXPECT_TRUE(succeeds(bake(model)));
    load({file.with(firstTarget, pointerTo("/nodes/0/extensions/KHR_node_visibility/visible")).glb()});
    EXPECT_TRUE(warned("cannot show or hide a skinned mesh"));
}

TEST_F(GltfImport, OneMorphNameIsOneMorphUntilSomethingTellsTheMeshesApart) {
    file.set(primitive0 + "/targets", R"([{"POSITION": 0}, {"POSITION": 0}])").set("/nodes/1/mesh", 0);
    EXPECT_THAT(loaded().morphs, SizeIs(4)) << "without names";
    file.set("/meshes/0/extras/targetNames", R"(["smile", "blink"])");
    const ModelData shared = loaded();
    EXPECT_THAT(shared.morphs, SizeIs(2));
    EXPECT_EQ(shared.meshes.at(1).submeshes[0].morphTargets.at(1).morph, 1U);
    EXPECT_THAT(load({file.with("/nodes/1/weights", "[0, 1]").glb()}).morphs, SizeIs(3));

    file.animate("weights", {0, 2}, file.add<float>("SCALAR", {0, 0, 0, 1}));
    EXPECT_THAT(loaded().morphs, SizeIs(3)) << "only one mesh blinks";
    file.set("/animations/0/channels/1", R"({"sampler": 1, "target": {"node": 0, "path": "weights"}})");
    file.set("/animations/0/samplers/1/input", file.add<float>("SCALAR", {0, 1, 2}));
    file.set("/animations/0/samplers/1/output", file.add<float>("SCALAR", {0, 0, 0, 0.5F, 0, 1}));
    const ModelData together = loaded();
    EXPECT_THAT(together.morphs, SizeIs(2)) << "both do, with keys of their own";
    EXPECT_THAT(together.animations[0].morphTracks, SizeIs(2));
}

TEST_F(GltfImport, AUriMayHaveAQueryAndAFileNameMayLookLikeOne) {
    files.add("data.bin", file.buffer());
    files.add("odd#1?.bin", file.buffer());
    files.add("my skin.png", encodePng({1, 1, {1, 2, 3, 4}}).value());
    file.set("/images/0/uri", R"("my%20skin.png?token=secret#top")");
    for (const char* uri : {R"("data.bin?v=3")", R"("data.bin#x")", R"("odd#1?.bin")", R"("odd%231%3F.bin")"}) {
        const ModelData model = load({file.with("/buffers/0/uri", uri).json()});
        EXPECT_TRUE(near(posedVertex(model, 1), {3, 0, 0})) << uri;
        EXPECT_EQ(model.images.at(0).name, "my skin.png");
    }
}

TEST_F(GltfImport, OnlyWhatLooksLikeABufferIsReadAsOne) {
    for (const char* path : {"home/models/data", "home/models/sub/data.raw", "home/shared/data.BIN", "home/keys/id",
                             "home/models/.env", "home/models/.ssh/id"}) {
        files.add(path, file.buffer());
    }
    files.add("home/models/letters.txt", file.buffer() + "and a good deal more");
    files.add("home/keys/wallet.bin", file.buffer() + "and a good deal more");
    const auto loadWith = [&](const std::string& uri) {
        files.add("home/models/hero.gltf", file.with("/buffers/0/uri", '"' + uri + '"').json());
        return loadModelData("home/models/hero.gltf", options);
    };
    for (const char* uri : {"data", "sub/data.raw", "../shared/data.BIN"}) {
        EXPECT_TRUE(succeeds(loadWith(uri)));
    }
    for (const char* uri : {"../keys/id", ".env", ".ssh/id", "letters.txt", "../keys/wallet.bin"}) {
        EXPECT_TRUE(failsWith(loadWith(uri), ErrorCode::InvalidAsset, {"buffers[0]", uri, ".bin"}));
    }
}

TEST_F(GltfImport, AViewOfAnotherFileIsAnImageOnlyIfItHoldsOne) {
    const std::vector<std::byte> png = encodePng({1, 1, {1, 2, 3, 255}}).value();
    file.set("/images/0/bufferView", file.addView("the user's own secret"))
        .set("/images/1/bufferView", file.addView(png));
    files.add("data.bin", file.buffer());
    files.add("hero.gltf", file.with("/buffers/0/uri", R"("data.bin")").json());
    const ModelData model = must(loadModelData("hero.gltf", options));
    ASSERT_THAT(model.images, SizeIs(1));
    EXPECT_EQ(model.images[0].bytes, png);
    EXPECT_TRUE(warned("images[0].bufferView: holds no image"));
}

TEST_F(GltfImport, VertexColoursWithoutAMaterialAreLinear) {
    file.set(primitive0 + "/attributes/COLOR_0", 0);
    const ModelData model = loaded();
    EXPECT_EQ(model.materials.at(model.meshes[0].submeshes[0].materialThread).surface.colorSpace, ColorSpace::Linear);
}

const std::string glossy = "/materials/0/extensions/KHR_materials_pbrSpecularGlossiness";

TEST_F(GltfImport, SpecularGlossinessFactorsBecomeTheMetalThatTheyDescribe) {
    for (const float metallic : {0.0F, 0.3F, 1.0F}) {
        // The extension's own conversion, the other way round, of a grey of 0.6.
        const float specular = std::lerp(0.04F, 0.6F, metallic);
        const std::string s = std::to_string(specular);
        const std::string d = std::to_string(0.6F * 0.96F * (1 - metallic) / (1 - specular));
        file.set(glossy + "/diffuseFactor", "[" + d + "," + d + "," + d + ",0.5]");
        file.set(glossy + "/specularFactor", "[" + s + "," + s + "," + s + "]");
        const Surface surface = loaded().materials[0].surface;
        EXPECT_NEAR(surface.metallic, metallic, 1e-3F);
        EXPECT_TRUE(surface.diffuse.isApprox(Vector4{0.6F, 0.6F, 0.6F, 0.5F}, 1e-3F)) << surface.diffuse;
    }
}

TEST_F(GltfImport, MetalInASpecularTextureMovesIntoTheBaseColour) {
    addPng(file, 0, {2, 1, {0, 0, 0, 255, 200, 0, 0, 128}});
    addPng(file, 1, {2, 1, {255, 200, 100, 204, 0, 0, 0, 51}});
    addPng(file, 2, {1, 1, {50, 50, 50, 51}});
    file.set(glossy, R"({"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}})");
    const ModelData model = loaded();
    const std::vector<MapData>& maps = model.materials[0].maps;
    ASSERT_EQ(maps.at(0).binding.usage, TextureUsage::BaseColor);
    EXPECT_THAT(loadImage(model.images.at(maps[0].binding.image))->rgba,
                ElementsAre(255, 200, 100, 255, 200, 0, 0, 128));
    EXPECT_THAT(loadImage(model.images.at(maps[1].binding.image))->rgba,
                ElementsAre(255, 51, 255, 255, 255, 204, 0, 255));
    const ModelData plastic = load({file.with(glossy + "/specularGlossinessTexture/index", "2").glb()});
    EXPECT_EQ(plastic.materials[0].maps[0].binding.image, 0);
    EXPECT_NEAR(plastic.materials[0].surface.roughness, 0.8F, 1e-6F);
}

TEST_F(GltfImport, ZerosOfDenseMorphsDoNotCountAgainstTheLimit) {
    constexpr std::size_t vertices = 3000;
    std::vector<float> offsets(3 * vertices);
    file.set("/nodes/0/skin", "null").set(primitive0, "{}");
    file.set(primitive0 + "/attributes/POSITION", file.add("VEC3", offsets));
    for (int target = 0; target < 40; ++target) {
        offsets[0] = static_cast<float>(target + 1);
        file.set(primitive0 + "/targets/-/POSITION", file.add("VEC3", offsets));
    }
    options.limits.maxDataBytes = 200'000; // of 1,440,000 bytes of offsets
    EXPECT_EQ(load({file.gltf()}).meshes[0].submeshes[0].morphTargets.at(39).positions.at(0).x(), 40.0F);
    const std::string again = R"({"POSITION": 8})";
    std::string many = "[" + again;
    for (int target = 0; target < 800; ++target) {
        many += "," + again;
    }
    options.limits.maxDataBytes = 1'000'000;
    EXPECT_TRUE(failsWith(tryLoad({file.with(primitive0 + "/targets", many + "]").glb()}), ErrorCode::LimitExceeded,
                          {"--max-data-bytes"}))
        << "the same bytes, read without end";
}

TEST_F(GltfImport, OfARepeatedKeyTheLastCountsAndTheFirstIsNamed) {
    const ModelData model = load({replaced(file.gltf(), R"("name":"tip")", R"("name":"lost","name":"tip")")});
    EXPECT_EQ(model.bones[1].name, "tip");
    EXPECT_THAT(warnings, ElementsAre(::testing::HasSubstr("nodes[1].name: is given twice")));
}

/// Hips with a knee and a foot, under an armature. Its clip moves the hips by (0, 0, 1) metres and tips them by 90
/// degrees, in a file whose bones have `perMetre` units, and are Z-up below the armature if `turned`.
Sketch walker(float perMetre, float armatureScale, bool turned = false) {
    const auto list = [](std::initializer_list<float> numbers) {
        std::string text;
        for (const float number : numbers) {
            text += (text.empty() ? "[" : ",") + std::to_string(number);
        }
        return text + "]";
    };
    const float u = perMetre;
    const float h = std::sqrt(0.5F);
    Sketch file;
    file.set("/scenes/0/nodes", "[0, 3]").set("/skins/0", R"({"joints": [4, 5, 2, 1]})");
    file.set("/nodes/3", R"({"name": "Armature", "children": [2]})");
    file.set("/nodes/3/scale", list({armatureScale, armatureScale, armatureScale}));
    file.set("/nodes/3/rotation", turned ? list({-h, 0, 0, h}) : "null");
    file.set("/nodes/2/translation", turned ? list({0, 0, u}) : list({0, u, 0}));
    file.set("/nodes/2/rotation", turned ? list({h, 0, 0, h}) : "null");
    file.set("/nodes/1", R"({"name": "knee", "children": [4]})").set("/nodes/1/translation", list({0, -u / 2, 0}));
    file.set("/nodes/4", R"({"name": "foot", "children": [5]})").set("/nodes/4/translation", list({0, -u / 2, 0}));
    file.set("/nodes/5/name", R"("toe")").set("/nodes/5/translation", list({0, 0, u / 4}));
    const auto key = [&](int channel, int node, const std::string& path, const std::vector<float>& value) {
        const std::string at = std::to_string(channel);
        file.set("/animations/0/channels/" + at, R"({"target": {"path": ")" + path + R"("}})");
        file.set("/animations/0/channels/" + at + "/sampler", channel)
            .set("/animations/0/channels/" + at + "/target/node", node);
        file.set("/animations/0/samplers/" + at + "/input", file.add<float>("SCALAR", {0}));
        file.set("/animations/0/samplers/" + at + "/output", file.add(value.size() == 3 ? "VEC3" : "VEC4", value));
    };
    key(0, 2, "translation", turned ? std::vector{0.0F, -u, u} : std::vector{0.0F, u, u});
    key(1, 2, "rotation", turned ? std::vector<float>{1, 0, 0, 0} : std::vector<float>{h, 0, 0, h});
    key(2, 1, "translation", {0, -u / 2, 0});
    key(3, 3, "scale", {armatureScale, armatureScale, armatureScale});
    key(4, 3, "rotation", turned ? std::vector<float>{-h, 0, 0, h} : std::vector<float>{0, 0, 0, 1});
    return file;
}

Vector3 footOf(const ModelData& model) {
    std::vector<BoneData> bones = model.bones;
    for (const TrackData& track : model.animations.back().tracks) {
        bones[track.bone].rest = evaluate(model.animations.back(), track, bones[track.bone].rest, 0.0F);
    }
    return restMatrices(bones).at(4).col(3);
}

TEST_F(GltfImport, ClipsInOtherUnitsAndAxesMoveTheModelAsItsOwnDo) {
    const std::vector<std::pair<Sketch, float>> forms{
        {walker(1, 1), 1},        {walker(100, 0.01F), 1}, {walker(100, 0.01F, true), 1}, {walker(1, 1, true), 1},
        {walker(100, 1), 100.0F}, {walker(40, 1), 40.0F},  {walker(1, 2), 2.0F}};
    for (const auto& [hero, size] : forms) {
        for (const auto& [clips, ignored] : forms) {
            const ModelData model = load({hero.glb(), clips.glb()});
            EXPECT_TRUE(near(footOf(model) / size, {0, 1, 0}, 1e-4F)) << hero.json() << '\n' << clips.json();
            EXPECT_THAT(warnings, IsEmpty());
        }
    }
}

TEST_F(GltfImport, AClipFileThatRestsInMidPoseIsNotTakenForOneInOtherUnits) {
    const Sketch crouched =
        walker(1, 1).with("/nodes/2/translation", "[0, 0.4, 0]").with("/nodes/2/rotation", "[1, 0, 0, 0]");
    EXPECT_TRUE(near(footOf(load({walker(1, 1).glb(), crouched.glb()})), {0, 1, 0}));
}

TEST_F(GltfImport, ALoneOffsetTellsTheUnitsOnlyIfItFitsOne) {
    file.set("/nodes/0", "{}").set("/skins", "null").set("/nodes/1/mesh", 0).set("/nodes/2/translation", "null");
    for (const auto& [rest, scale] : {std::pair{"0.16", 1.0F}, {"24", 1.0F}, {"200", 0.01F}, {"78.74", 0.0254F}}) {
        const Sketch clips = file.with("/nodes/1/translation", std::string{"["} + rest + ", 0, 0]");
        const TrackData track = load({file.glb(), clips.glb()}).animations.at(1).tracks.at(0);
        EXPECT_TRUE(near(track.translation.values.back() / scale, {2, 0, 4}, 1e-4F)) << rest;
    }
}

TEST_F(GltfImport, AClipWhoseBonesAreAllZUpIsConvertedDownTheChain) {
    // Its armature is turned upright, and nothing below turns back: each offset is in the file's Z-up axes.
    Sketch clips = walker(100, 0.01F, true).with("/nodes/2/rotation", "null");
    clips.set("/nodes/1/translation", "[0, 0, -50]").set("/nodes/4/translation", "[0, 0, -50]");
    clips.set("/nodes/5/translation", "[0, -25, 0]");
    const float h = std::sqrt(0.5F);
    clips.set("/animations/0/samplers/1/output", clips.add<float>("VEC4", {h, 0, 0, h}));
    clips.set("/animations/0/samplers/2/output", clips.add<float>("VEC3", {0, 0, -50}));
    EXPECT_TRUE(near(footOf(load({clips.glb()})), {0, 1, 0}, 1e-4F));
    EXPECT_TRUE(near(footOf(load({walker(1, 1).glb(), clips.glb()})), {0, 1, 0}, 1e-4F));
    EXPECT_THAT(warnings, IsEmpty());
    load({walker(1, 1).glb(), clips.with("/nodes/1/rotation", "[0.5, 0, 0, 0.866]").glb()});
    EXPECT_TRUE(warned("its bones have other axes"));
}

TEST_F(GltfImport, AZUpClipThatNoArmatureTurnsIsStoodUpright) {
    Sketch clips = walker(1, 1, true).with("/nodes/3/rotation", "null");
    clips.set("/animations/0/samplers/4/output", clips.add<float>("VEC4", {0, 0, 0, 1}));
    EXPECT_TRUE(near(footOf(load({clips.glb()})), {0, 0, 1}, 1e-4F));
    EXPECT_TRUE(near(footOf(load({walker(1, 1).glb(), clips.glb()})), {0, 1, 0}, 1e-4F));
}

TEST_F(GltfImport, WhatAFurtherFileHoldsBesideItsClipsIsKeptOrNamed) {
    file.set("/asset/copyright", R"("Ann")").set("/nodes/2/extras", "1");
    Sketch clips = file.with("/asset/copyright", R"("Bob")").with("/asset/extras", R"({"licence": "CC-BY"})");
    clips.set("/nodes/1/extras", "2").set("/cameras", "[{}]").set("/nodes/0/name", R"("hat")");
    clips.set("/animations/0/extras", "3");
    const ModelData model = load({file.glb(), clips.glb()});
    EXPECT_EQ(model.copyright, "Ann\nBob");
    EXPECT_EQ(model.animations.at(1).extras, "3");
    for (const char* loss : {"CC-BY", "the nodes \"tip\"", "cameras", "the meshes \"hat\""}) {
        EXPECT_TRUE(warned(loss));
    }
    EXPECT_FALSE(warned("\"root\""));
}

using GltfMeaning = AssetTest;

TEST_F(GltfMeaning, TheQuantisedFoxHasThePlainOnesUvs) {
    const auto uvsOf = [&](const char* name) {
        return must(loadModelData(assetPath(name))).meshes.at(0).submeshes.at(0).uvSets.at(0);
    };
    const std::vector<Vector2> plain = uvsOf("gltf/Fox.glb");
    for (const Vector2& uv : uvsOf("gltf/Fox-quantized.glb")) {
        ASSERT_TRUE(std::ranges::any_of(plain, [&](const Vector2& other) { return (other - uv).norm() < 1e-3F; }))
            << uv;
    }
}

} // namespace
} // namespace sinew::test
