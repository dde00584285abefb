#include "support/io/gltf_sketch.hpp"

#include "support/assets.hpp"
#include "support/heap_failure.hpp"

#include <sinew/io/image.hpp>
#include <sinew/io/paths.hpp>
#include <sinew/io/save.hpp>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <functional>
#include <random>

namespace sinew::test {
namespace {

using Tree = nlohmann::json;

/// What comes of converting a file to each of `formats` in turn.
struct Converted {
    Tree json;
    std::string warnings;
    ModelData model; ///< The last file, loaded again.
};

/// The last format must be .gltf.
Converted convert(const std::string& source, std::initializer_list<const char*> formats) {
    MemoryFileSystem files;
    Warnings warnings;
    files.add("source", source);
    Converted converted{.model = must(loadModelData("source", {.fileSystem = &files, .warnings = &warnings}))};
    std::vector<std::byte> last;
    for (const char* name : formats) {
        for (OutputFile& file :
             must(encodeModel(converted.model, name, {.fileSystem = &files, .warnings = &warnings}))) {
            files.add(pathToUtf8(file.path), file.bytes);
            last = std::move(file.bytes);
        }
        converted.model = must(loadModelData(name, {.fileSystem = &files}));
    }
    converted.json = Tree::parse(std::string_view{reinterpret_cast<const char*>(last.data()), last.size()});
    converted.warnings = Tree(warnings).dump(1);
    return converted;
}

/// The sketch with a textured material, normals, tangents and a morph.
Sketch dressedSketch() {
    Sketch file;
    file.set("/images/0/bufferView", file.addView(encodePng({1, 1, {1, 2, 3, 255}}).value()));
    file.set("/textures/0", R"({"source": 0, "sampler": 0})").set("/samplers/0/magFilter", 9729);
    file.set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", 0).set(primitive0 + "/material", 0);
    file.set(primitive0 + "/attributes/NORMAL", file.add<float>("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1}));
    file.set(primitive0 + "/attributes/TANGENT", file.add<float>("VEC4", {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}));
    file.set(primitive0 + "/attributes/TEXCOORD_0", file.add<float>("VEC2", {0, 0, 1, 0, 0, 1}));
    file.set(primitive0 + "/targets/0/POSITION", 0);
    return file;
}

/// One thing that a file may hold. It is put at `place`, and comes out at the same place of the converted file, or else
/// a warning has the word `named`. In `value`, @ stands for a new number and # for an accessor of it with `width`.
struct Feature {
    std::string place;
    std::string value;
    std::string named = {}; ///< Empty if it must be kept.
    int width = 0;
};

const std::vector<Feature>& features() {
    static const std::vector<Feature> all{
        {"/asset/copyright", R"("© @ \"Ann\"\n")"},
        {"/asset/extras", R"({"id": 18446744073709551@, "list": [1.0, -0.1, null, true, {"": "\u0000"}]})"},
        {"/scenes/0/name", R"("scene @")"},
        {"/nodes/0/extras", "@"},
        {"/nodes/1/extras", R"(["tip @"])"},
        {"/meshes/0/name", R"("geometry @")"},
        {"/meshes/0/extras/lod", "@"},
        {"/meshes/0/extras/targetNames", R"(["smile @"])"},
        {"/meshes/0/weights", "[0.@]"},
        {primitive0 + "/extras", R"("primitive @")"},
        {"/skins/0/name", R"("skin @")"},
        {"/skins/0/extras/k", "@"},
        {"/animations/0/extras/k", "@"},
        {"/images/0/name", R"("image @")"},
        {"/images/0/extras/k", "@"},
        {"/materials/0/name", R"("material @")"},
        {"/materials/0/extras/k", "@"},
        {"/materials/0/doubleSided", "true"},
        {"/materials/0/emissiveFactor", "[0.@, 0, 1]"},
        {"/materials/0/pbrMetallicRoughness/roughnessFactor", "0.@"},
        {"/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/rotation", "0.@"},
        {"/samplers/0/magFilter", "9728"},
        {"/samplers/0/minFilter", "9985"},
        {"/samplers/0/wrapT", "33648"},
        {"/nodes/0/extensions/KHR_node_visibility/visible", "false"},
        {primitive0 + "/attributes/_WIND", "#", "", 1},
        {primitive0 + "/attributes/_FLOW", "#", "", 2},
        {primitive0 + "/attributes/TEXCOORD_1", "#", "", 2},
        {primitive0 + "/targets/0/TANGENT", "#", "", 3},
        {primitive0 + "/targets/0/NORMAL", "#", "", 3},
        {primitive0 + "/targets/0/TEXCOORD_0", "#", "targets[0].TEXCOORD_0", 2},
        {primitive0 + "/attributes/JOINTS_7", "#", "JOINTS_7", 4},
        {"/extras/k", "@", "source: extras"},
        {"/scenes/0/extras/k", "@", "scenes[0].extras"},
        {"/scenes/1", R"({"name": "scene @"})", "scenes[1]"},
        {"/cameras", R"([{"type": "perspective", "name": "@"}])", "cameras"},
        {"/nodes/3", R"({"name": "node @"})", "nodes[3]"},
        {"/meshes/1", R"({"name": "mesh @", "primitives": []})", "meshes[1]"},
        {"/skins/1", R"({"name": "skin @", "joints": [1]})", "skins[1]"},
        {"/meshes/0/primitives/1", R"({"mode": 1, "attributes": {"POSITION": 0}})", "lines"},
        {"/extensions/KHR_lights_punctual/lights", R"([{"type": "point"}])", "KHR_lights_punctual"},
        {"/materials/0/extensions/KHR_materials_sheen/sheenRoughnessFactor", "0.@", "KHR_materials_sheen"},
        {"/skins/0/extensions/ACME_physics/mass", "@", "ACME_physics"},
        {"/samplers/1", R"({"wrapS": 33071})", "samplers[1]: left out, as the scene does not use it"},
        {"/textures/0/extras/k", "@", "textures[0].extras"},
        {"/animations/0/channels/0/extras/k", "@", "channels[0].extras"},
        {"/accessors/0/extras/k", "@", "accessors[0].extras"}};
    return all;
}

std::vector<float> storedFloats(const ModelData& model, const std::string& place) {
    const SubmeshData& submesh = model.meshes.at(0).submeshes.at(0);
    const auto flat = [](const auto& list) {
        return std::vector(list.at(0).data(), list.at(0).data() + list.size() * list.at(0).size());
    };
    if (place.ends_with("TEXCOORD_1")) {
        return flat(submesh.uvSets.at(1));
    }
    if (place.find("/targets/") != std::string::npos) {
        return flat(place.ends_with("NORMAL") ? submesh.morphTargets.at(0).normals
                                              : submesh.morphTargets.at(0).tangents);
    }
    const auto found = std::ranges::find(submesh.attributes, place.substr(place.rfind('/') + 1), &AttributeData::name);
    return found == submesh.attributes.end() ? std::vector<float>{} : found->values;
}

TEST(GltfRoundTrip, WhateverAFileHoldsIsKeptOrNamedInAWarning) {
    const Sketch plain = dressedSketch();
    EXPECT_EQ(convert(plain.glb(), {"a.gltf"}).warnings, "[]");
    for (unsigned seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random{seed};
        Sketch file = plain;
        std::vector<std::pair<Feature, std::vector<float>>> held;
        for (Feature feature : features()) {
            if (random() % 3 != 0) {
                continue;
            }
            std::vector<float> numbers(3 * feature.width);
            std::ranges::generate(numbers, [&] { return static_cast<float>(1 + random() % 64) / 64; });
            if (const std::size_t at = feature.value.find('@'); at != std::string::npos) {
                feature.value.replace(at, 1, std::to_string(101 + random() % 500));
            } else if (feature.width > 0) {
                const std::string type = feature.width == 1 ? "SCALAR" : "VEC" + std::to_string(feature.width);
                feature.value = std::to_string(file.add(type, numbers));
            }
            file.set(feature.place, feature.value);
            held.emplace_back(feature, numbers);
        }
        // And one member that no specification has, in any object but those whose keys are free.
        const Tree source = Tree::parse(file.json());
        std::vector<std::string> objects = plain.places();
        std::erase_if(objects, [&](const std::string& place) {
            return !source[Tree::json_pointer{place}].is_object() || place.ends_with("/attributes");
        });
        file.set(objects[random() % objects.size()] + "/novelty", 1);

        const Converted converted = seed % 3 == 0   ? convert(file.gltf(), {"a.gltf"})
                                    : seed % 3 == 1 ? convert(file.glb(), {"a.sinew", "a.gltf"})
                                                    : convert(file.glb(), {"a.glb", "a.gltf"});
        EXPECT_THAT(converted.warnings, ::testing::HasSubstr("novelty"));
        EXPECT_EQ(converted.json["nodes"].size(), 3U);
        for (const auto& [feature, numbers] : held) {
            SCOPED_TRACE(feature.place);
            const Tree::json_pointer place{feature.place};
            if (!feature.named.empty()) {
                EXPECT_THAT(converted.warnings, ::testing::HasSubstr(feature.named));
            } else if (feature.width > 0) {
                EXPECT_TRUE(converted.json.contains(place));
                EXPECT_EQ(storedFloats(converted.model, feature.place), numbers);
            } else {
                EXPECT_EQ(converted.json.value(place, Tree{}).dump(), source[place].dump());
            }
        }
    }
}

TEST(GltfRoundTrip, NumbersInExtrasKeepTheirDigits) {
    const std::string extras = "[12345678901234567890123,-9007199254740993,1.0]";
    const std::string text = R"({"asset": {"version": "2.0", "extras": )" + extras + "}}";
    EXPECT_EQ(convert(text, {"a.sinew", "a.gltf"}).model.extras, extras);
}

TEST(GltfRoundTrip, AFileWithoutNormalsStaysFlatAndAModelWithoutThemStaysSmooth) {
    const Tree::json_pointer normals{primitive0 + "/attributes/NORMAL"};
    const Converted flat = convert(Sketch{}.glb(), {"a.sinew", "a.gltf"});
    EXPECT_FALSE(flat.json.contains(normals));
    ModelData smooth = flat.model;
    smooth.meshes[0].submeshes[0].flatShaded = false;
    const std::vector<std::byte> bytes = must(encodeModel(smooth, "a.glb")).back().bytes;
    EXPECT_TRUE(near(must(loadModelData(MemoryFile{bytes})).meshes[0].submeshes[0].normals.at(1), {0, 0, 1}));
}

TEST(GltfRoundTrip, TangentsThatTheBakerMadeAtAMirroredSeamAreWritten) {
    // Two triangles of cloth in the plane z = 0, on either side of the y axis, with u = |x|.
    SubmeshData sheet{.positions = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}},
                      .uvSets = {{{0, 1}, {0, 0}, {1, 1}, {1, 1}}},
                      .indices = {0, 2, 1, 0, 1, 3}};
    sheet.springs = {{.first = 0, .second = 2, .restLength = 1}};
    sheet.clothWeights = {0, 0, 1, 0};
    const auto core = must(bake({.meshes = {{.submeshes = {sheet}}}}, {.tangentUvSet = 0}));
    const std::vector<std::byte> bytes = must(encodeModel(*core, "a.glb")).back().bytes;
    const SubmeshData copy = must(loadModelData(MemoryFile{bytes})).meshes.at(0).submeshes.at(0);
    ASSERT_EQ(copy.tangents.size(), 6U);
    for (std::size_t corner = 0; corner < 6; ++corner) {
        const float side = corner < 3 ? 1.0F : -1.0F;
        EXPECT_TRUE(copy.tangents[copy.indices.at(corner)].isApprox(Vector4{side, 0, 0, side})) << corner;
    }
}

TEST(GltfRoundTrip, MeshesKeepTheirNamesAndHideNoOthers) {
    ModelData model = convert(Sketch{}.with("/nodes/2/mesh", "0").with("/nodes/1/mesh", "0").glb(), {"a.gltf"}).model;
    ASSERT_EQ(model.meshes.size(), 3U);
    model.meshes[1].name = "sword";
    model.meshes[2].attached = false; // on the sword's parent
    model.bones[0].extras = "not JSON\"}";
    Warnings warnings;
    const std::vector<std::byte> bytes = must(encodeModel(model, "a.glb", {.warnings = &warnings})).back().bytes;
    const ModelData copy = must(loadModelData(MemoryFile{bytes}));
    ASSERT_EQ(copy.meshes.size(), 3U);
    for (const MeshData& mesh : model.meshes) {
        const auto found = std::ranges::find(copy.meshes, mesh.name, &MeshData::name);
        ASSERT_NE(found, copy.meshes.end()) << mesh.name;
        EXPECT_EQ(found->attached, mesh.attached) << mesh.name;
    }
    EXPECT_EQ(copy.bones[0].extras, R"("not JSON\"}")");
    EXPECT_THAT(warnings, ::testing::ElementsAre(::testing::HasSubstr("not JSON")));
}

TEST(GltfRoundTrip, RunningOutOfMemoryIsAnErrorThatFreesEverything) {
    Sketch file = dressedSketch();
    file.set("/asset/extras", R"({"a": [1.5, "a string that is too long to lie in place"]})").set("/cameras", "[{}]");
    const std::string text = file.gltf();
    const MemoryFile source{std::as_bytes(std::span{text})};
    expectCleanWhenHeapRunsOut([&] { return loadModelData(source); });
    const ModelData model = must(loadModelData(source));
    for (const std::filesystem::path name : {"a.gltf", "a.glb"}) {
        expectCleanWhenHeapRunsOut([&] { return encodeModel(model, name); });
    }
}

using GltfRoundTripOfAssets = AssetTest;

TEST_F(GltfRoundTripOfAssets, ConvertingKeepsTheNodesMeshesAndMorphs) {
    for (const char* name : {"Fox.glb", "Fox-mirrored.glb", "Knight.glb", "RobotExpressive.glb", "AvatarEyes.glb",
                             "MeshSkinnedToItself.glb", "RecursiveSkeletons.glb", "SimpleSkin.gltf"}) {
        const ModelData model = must(loadModelData(assetPath(std::string{"gltf/"} + name)));
        const std::vector<std::byte> bytes = must(encodeModel(model, "a.glb")).back().bytes;
        Warnings warnings;
        const ModelData copy = must(loadModelData(MemoryFile{bytes}, {.warnings = &warnings}));
        EXPECT_THAT(warnings, ::testing::IsEmpty()) << name;
        EXPECT_EQ(copy.bones.size(), model.bones.size()) << name;
        EXPECT_EQ(copy.morphs.size(), model.morphs.size()) << name;
        EXPECT_EQ(copy.copyright, model.copyright) << name;
        EXPECT_TRUE(std::ranges::equal(copy.meshes, model.meshes, {}, &MeshData::name, &MeshData::name)) << name;
    }
}

} // namespace
} // namespace sinew::test
