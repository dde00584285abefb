#include "support/io/gltf_sketch.hpp"

#include <meshoptimizer.h>

#ifdef SINEW_HAS_DRACO
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#endif

#include <random>

namespace sinew::test {
namespace {

TEST_F(GltfImport, EveryContainerAndEncodingGivesTheSameModel) {
    file.set("/nodes/1/name", R"("é")");
    const std::string expected = dump(loaded());
    const std::string latin1 = replaced(file.gltf(), "é", "\xE9");
    std::string utf16 = "\xFF\xFE";
    for (const char letter : latin1) {
        utf16 += {letter, '\0'};
    }
    files.add("Data/a b.bin", file.buffer() + "longer than declared");
    files.add("100%25.bin", file.buffer());
    for (const std::string& form :
         {file.gltf(), "\xEF\xBB\xBF\r\n" + file.gltf() + "\r\n", latin1, utf16, file.glb() + "trailing bytes",
          file.with("/buffers/0/uri", R"("Data/a%20b.bin")").json(),
          file.with("/buffers/0/uri", R"("data\\A B.BIN")").json(),
          file.with("/buffers/0/uri", R"("100%25.bin")").json(), file.with("/accessors/0/count", "3.0").glb(),
          file.with("/extensionsUsed", R"(["ACME_unknown"])").with("/nodes/0/extensions/ACME_unknown", "[]").glb()}) {
        EXPECT_EQ(dump(load({form})), expected);
    }
}

TEST_F(GltfImport, ObjectsWithManyMembersAreSearchedCorrectly) {
    const std::string expected = dump(loaded());
    for (char letter = 'a'; letter <= 'z'; ++letter) {
        file.set(std::string{'/', letter}, "[[1]]").set(std::string{"/nodes/1/"} + letter, "{}");
    }
    EXPECT_EQ(dump(load({R"({"zz": 0, "scene": 7, )" + file.gltf().substr(1)})), expected);
    EXPECT_TRUE(failsWith(tryLoad({file.with("/nodes/1/translation/1", "{}").glb()}), ErrorCode::InvalidAsset,
                          {"nodes[1].translation[1]: is an object, but must be a number"}));
}

TEST_F(GltfImport, ReferencesStayUnderTheRootAndMissingImagesOnlyWarn) {
    files.add("outside.bin", file.buffer());
    files.add("game/hero/skin.png", "never decoded");
    file.set("/images", R"([{"uri": "lost.png"}, {"uri": "../../outside.bin"}, {"uri": "C:\\art\\skin.png"}])");
    file.set("/textures", R"([{"source": 0}, {"source": 2}])");
    file.set("/materials", R"([{"normalTexture": {"index": 0}, "emissiveTexture": {"index": 1}}])");
    files.add("game/hero/a.gltf", file.gltf());
    const ModelData model = loadPath("game/hero/a.gltf");
    ASSERT_EQ(model.images.size(), 1U);
    EXPECT_EQ(model.images[0].path, "game/hero/skin.png");
    EXPECT_EQ(model.materials[0].maps.at(0).name, "lost.png");
    EXPECT_EQ(model.materials[0].maps[0].binding.image, -1);
    EXPECT_EQ(model.materials[0].maps.at(1).binding.image, 0);
    EXPECT_TRUE(warned("images[0].uri: no file \"lost.png\""));
    EXPECT_TRUE(warned("images[1].uri: \"../../outside.bin\" leads outside"));
    files.add("game/hero/b.gltf", file.with("/buffers/0/uri", R"("%2E%2E/../outside.bin")").json());
    EXPECT_TRUE(
        failsWith(loadModelData("game/hero/b.gltf", options), ErrorCode::InvalidAsset, {"buffers[0].uri", "--root"}));
}

TEST_F(GltfImport, AFileAboveTheCurrentFolderFindsItsParts) {
    files.add("../beside.bin", file.buffer());
    files.add("../a.gltf", file.with("/buffers/0/uri", R"("beside.bin")").json());
    EXPECT_TRUE(succeeds(loadModelData("../a.gltf", options)));
}

TEST_F(GltfImport, FaultsAreRefusedWithTheirJsonPath) {
    const std::string badIndices = std::to_string(file.add<std::uint8_t>("SCALAR", {0, 1, 3}));
    const std::string backwards = std::to_string(file.add<float>("SCALAR", {2, 1}));
    const std::string infinite = std::to_string(file.add<float>("VEC3", {0, 0, 0, 0, INFINITY, 0}));
    const std::string negative = std::to_string(file.add("VEC4", std::vector<float>(12, -1)));
    file.makeSparse(0, {0}, 0);
    const std::string sampler = "/animations/0/samplers/0";
    struct Fault {
        std::string place;
        std::string value;
        const char* message;
        ErrorCode code = ErrorCode::InvalidAsset;
    };
    const std::vector<Fault> faults{
        {"/accessors/0/count", "4", "accessors[0]: its 4 elements end at byte 48, but bufferViews[0] has 36"},
        {"/accessors/0/byteOffset", "4", "accessors[0]: its 3 elements end at byte 40"},
        {"/accessors/0/count", "-1", "accessors[0].count: is -1"},
        {"/accessors/0/componentType", "5124", "accessors[0].componentType"},
        {"/accessors/1/componentType", "5122", "accessors[1].componentType: is 5122, but indices must be unsigned"},
        {"/accessors/0/type", R"("VEC2")", "attributes.POSITION: needs elements of 3 numbers"},
        {"/bufferViews/6/byteLength", "999", "bufferViews[6]: ends at byte"},
        {"/bufferViews/0/byteStride", "8", "bufferViews[0].byteStride: is 8"},
        {"/buffers/0/byteLength", "9999", "buffers[0].byteLength: is 9999"},
        {"/buffers/0/uri", R"("data:;base64,AA*A")", "buffers[0].uri: character 2"},
        {"/buffers/0/uri", R"("lost.bin")", "buffers[0].uri: no file", ErrorCode::NotFound},
        {"/bufferViews/0/buffer", "1", "bufferViews[0].buffer: is 1, but the length of buffers is 1"},
        {"/accessors/0/bufferView", "99", "accessors[0].bufferView: is 99"},
        {primitive0 + "/attributes/POSITION", "99", "meshes[0].primitives[0].attributes.POSITION: is 99"},
        {primitive0 + "/attributes/_CUSTOM", "99", "attributes._CUSTOM: is 99"},
        {primitive0 + "/indices", "99", "primitives[0].indices: is 99"},
        {primitive0 + "/material", "0", "primitives[0].material: is 0"},
        {primitive0 + "/mode", "7", "primitives[0].mode: is 7"},
        {"/scene", "1", "scene: is 1"},
        {"/nodes/0/mesh", "1", "nodes[0].mesh: is 1"},
        {"/nodes/0/skin", "1", "nodes[0].skin: is 1"},
        {"/nodes/2/children/0", "3", "nodes[2].children[0]: is 3"},
        {"/skins/0/joints/1", "3", "skins[0].joints[1]: is 3"},
        {"/skins/0/joints", "[1]", "JOINTS_0: vertex 0 uses joint 1, but the skin has 1"},
        {"/animations/0/channels/0/sampler", "1", "animations[0].channels[0].sampler: is 1"},
        {"/animations/0/channels/0/target/node", "3", "channels[0].target.node: is 3"},
        {"/accessors/0/sparse/count", "4", "accessors[0].sparse.count: is 4"},
        {"/accessors/0/sparse/count", "2", "accessors[0].sparse.indices: its 2 elements"},
        {"/accessors/0/sparse/indices/bufferView", "99", "accessors[0].sparse.indices.bufferView: is 99"},
        {"/accessors/0/sparse/values", "null", "accessors[0].sparse.values: is missing"},
        {"/accessors/0/sparse/indices", R"({"componentType": 5121, "bufferView": 7, "byteOffset": 2})",
         "sparse.indices: names element 3"},
        {primitive0 + "/indices", badIndices, "primitives[0].indices: index 2 is 3, but there are 3 vertices"},
        {"/accessors/3/count", "2", "attributes.WEIGHTS_0: accessors[3] has 2 elements, but POSITION has 3"},
        {primitive0 + "/targets/0/POSITION", "6", "targets[0].POSITION: accessors[6] has 2 elements"},
        {primitive0 + "/attributes/WEIGHTS_0", "null", "attributes.WEIGHTS_0: is missing"},
        {primitive0 + "/attributes/WEIGHTS_0", negative, "WEIGHTS_0: vertex 0 has the negative weight -1"},
        {"/nodes/1/children", "[2]", "nodes[1].children: node 1 is its own descendant"},
        {"/nodes/0/children", "[1]", "nodes[2].children[0]: node 1 is already a child of node 0"},
        {"/nodes/1/rotation", "[0, 1]", "nodes[1].rotation: has 2 numbers, but must have 4"},
        {"/nodes/1/rotation", "[0, 0, 0, 0]", "nodes[1].rotation: has length 0"},
        {"/nodes/1/scale", "[1, 1e60, 1]", "nodes[1].scale[1]: is 1e+60"},
        {"/accessors/4/count", "1", "skins[0].inverseBindMatrices: accessors[4] has 1 matrices for 2 joints"},
        {"/accessors/6/count", "1", "samplers[0].output: accessors[6] has 1 values, but 2 key times need 2"},
        {sampler + "/interpolation", R"("BEZIER")", "samplers[0].interpolation: is \"BEZIER\""},
        {sampler + "/input", backwards, "samplers[0].input: key 1 at 1 s comes after one at 2 s"},
        {sampler + "/output", infinite, "accessors[9]: element 1 holds inf"},
        {"/asset", "null", "asset: is missing"},
        {"/asset/version", R"("3.0")", "asset.version: is \"3.0\"", ErrorCode::Unsupported},
        {"/asset/minVersion", R"("2.1")", "asset.minVersion", ErrorCode::Unsupported},
        {"/extensionsRequired", R"(["KHR_mesh_quantization", "ACME_magic"])",
         "extensionsRequired[1]: the file needs ACME_magic", ErrorCode::Unsupported}};
    ASSERT_TRUE(succeeds(tryLoad({file.glb()})));
    for (const Fault& fault : faults) {
        EXPECT_TRUE(
            failsWith(tryLoad({file.with(fault.place, fault.value).glb()}), fault.code, {"part0: ", fault.message}))
            << fault.place;
    }
}

TEST_F(GltfImport, HarmlessFaultsAreWarnedAbout) {
    file.set("/extensionsRequired", R"(["KHR_lights_punctual"])").set("/bufferViews/1/byteStride", 2);
    file.set("/nodes/2/children", "[1, 1]").set("/meshes/0/weights", "[1]");
    file.set("/animations/0/channels/1", R"({"sampler": 0, "target": {"node": 1, "path": "translation"}})");
    EXPECT_TRUE(near(posedVertex(loaded(), 2, 3), {2, 1, 2}));
    for (const char* place : {"extensionsRequired[0]: ", "bufferViews[1].byteStride: ", "nodes[2].children[1]: ",
                              "meshes[0].weights: ", "animations[0].channels[1]: "}) {
        EXPECT_TRUE(warned(place));
    }
}

TEST_F(GltfImport, OptionalExtensionsThatAreIgnoredAreNamed) {
    file.set("/extensionsUsed", R"(["KHR_texture_transform", "KHR_materials_clearcoat"])");
    loaded();
    EXPECT_TRUE(warned("extensionsUsed[1]: KHR_materials_clearcoat is ignored"));
    EXPECT_FALSE(warned("KHR_texture_transform"));
}

TEST_F(GltfImport, ATextureWithoutAUvMapGetsTheFirst) {
    file.set("/textures", "[{}]").set("/materials", R"([{"normalTexture": {"index": 0, "texCoord": -1}}])");
    EXPECT_EQ(loaded().materials.at(0).maps.at(0).binding.uvSet, 0U);
    EXPECT_TRUE(warned("materials[0].normalTexture.texCoord: "));
}

TEST_F(GltfImport, SmallFilesCannotClaimHugeData) {
    const auto exceeds = [&](const Limits& limits, const std::string& contents, std::string_view limit) {
        options.limits = limits;
        return failsWith(tryLoad({contents}), ErrorCode::LimitExceeded, {limit});
    };
    const auto zeros = [&](const std::string& accessor) {
        return file.with(accessor + "/bufferView", "null").with(accessor + "/count", "4000000000").glb();
    };
    EXPECT_TRUE(exceeds({}, zeros("/accessors/0"), "maxVertices"));
    EXPECT_TRUE(exceeds({}, zeros("/accessors/1"), "maxDataBytes"));
    EXPECT_TRUE(exceeds({}, zeros("/accessors/4"), "maxDataBytes"));
    EXPECT_TRUE(exceeds({}, zeros("/accessors/5"), "maxDataBytes"));
    EXPECT_TRUE(exceeds({}, R"({"extras": )" + std::string(1'000'000, '['), "maxNesting"));
    EXPECT_TRUE(exceeds({.maxBones = 2}, file.glb(), "maxBones"));
    EXPECT_TRUE(exceeds({.maxVertices = 5}, file.with("/nodes/1/mesh", "0").glb(), "maxVertices"));
    EXPECT_TRUE(exceeds({.maxDataBytes = 1000}, file.glb(), "maxDataBytes"));
    options.limits = {.maxBones = 3, .maxVertices = 3, .maxNesting = 6};
    EXPECT_TRUE(succeeds(tryLoad({file.glb()})));
    EXPECT_TRUE(exceeds({.maxNesting = 5}, file.glb(), "maxNesting"));
}

TEST_F(GltfImport, MeshoptViewsAreDecodedAndFilteredWithoutTheFallbackBuffer) {
    compressWithMeshopt(file);
    EXPECT_EQ(submesh().indices, (std::vector<std::uint32_t>{0, 1, 2}));
    EXPECT_TRUE(near(posedVertex(loaded(), 2, 1), {0, 1, 0}, 1e-3F));
    const std::string extension = "/bufferViews/0/extensions/EXT_meshopt_compression/";
    for (const auto& [key, value] : {std::pair{"byteLength", "20"}, {"count", "4"}, {"filter", R"("QUATERNION")"}}) {
        EXPECT_TRUE(failsWith(tryLoad({file.with(extension + key, value).glb()}), ErrorCode::InvalidAsset,
                              {"bufferViews[0].extensions.EXT_meshopt_compression"}));
    }
    file.set(extension + "count", 300'000'000).set("/bufferViews/0/byteLength", "3600000000");
    EXPECT_TRUE(failsWith(tryLoad({file.glb()}), ErrorCode::LimitExceeded, {"maxDataBytes"}));
}

#if MESHOPTIMIZER_VERSION >= 1000

TEST_F(GltfImport, KhrMeshoptViewsAreDecodedWithTheirColours) {
    const std::string name = "KHR_meshopt_compression";
    compressWithMeshopt(file, name);
    const std::array<float, 12> colors{1, 0, 0, 1, 0, 1, 0.5F, 0, 0.25F, 0.5F, 0.75F, 0.5F};
    std::vector<std::uint16_t> filtered(colors.size());
    meshopt_encodeFilterColor(filtered.data(), 3, 8, 12, colors.data());
    std::vector<unsigned char> packed(512);
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), filtered.data(), 3, 8));
    ASSERT_EQ(meshopt_decodeVertexVersion(packed.data(), packed.size()), 1);
    const int view = file.addView(std::string_view{"1234"}) + 1;
    file.set(primitive0 + "/attributes/COLOR_0", file.add("VEC4", filtered, true));
    compressView(file, view, packed, R"({"mode": "ATTRIBUTES", "filter": "COLOR", "count": 3, "byteStride": 8})", name);

    EXPECT_TRUE(near(posedVertex(loaded(), 2, 1), {0, 1, 0}, 1e-3F));
    const SubmeshData decoded = submesh();
    ASSERT_EQ(decoded.colors.size(), 3U);
    for (std::size_t at = 0; at < colors.size(); ++at) {
        EXPECT_NEAR(decoded.colors[at / 4][at % 4], colors[at], 1e-3F) << at;
    }
    const std::string stride = "/bufferViews/" + std::to_string(view) + "/extensions/" + name + "/byteStride";
    EXPECT_TRUE(failsWith(tryLoad({file.with(stride, "12").glb()}), ErrorCode::InvalidAsset, {"does not suit"}));
}

#else

TEST_F(GltfImport, AnOldMeshoptimizerTakesThePlainDataOfKhrMeshoptOrNamesTheVersionItNeeds) {
    file.set("/bufferViews/1/extensions/KHR_meshopt_compression",
             R"({"buffer": 0, "byteLength": 4, "mode": "TRIANGLES", "count": 3, "byteStride": 2})");
    EXPECT_EQ(submesh().indices, (std::vector<std::uint32_t>{0, 1, 2}));
    file.set("/extensionsRequired", R"(["KHR_meshopt_compression"])");
    EXPECT_TRUE(failsWith(tryLoad({file.glb()}), ErrorCode::Unsupported, {"meshoptimizer 1.0"}));
}

#endif

void useDraco(Sketch& file, std::string_view stream) {
    const std::string extension = primitive0 + "/extensions/KHR_draco_mesh_compression";
    file.set(extension + "/bufferView", file.addView(stream)).set(extension + "/attributes/POSITION", 0);
    file.set("/accessors/0/bufferView", "null").set("/accessors/1/bufferView", "null").set("/nodes/0/skin", "null");
    file.set("/extensionsRequired", R"(["KHR_draco_mesh_compression"])");
}

#ifdef SINEW_HAS_DRACO

TEST_F(GltfImport, DracoPrimitivesAreDecodedWithinTheLimits) {
    const std::array<Vector3, 3> corners{Vector3{1, 0, 0}, Vector3{3, 0, 0}, Vector3{2, 1, 0}};
    for (const int method : {draco::MESH_EDGEBREAKER_ENCODING, draco::MESH_SEQUENTIAL_ENCODING}) {
        draco::TriangleSoupMeshBuilder builder;
        builder.Start(1);
        builder.SetAttributeValuesForFace(
            builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32), draco::FaceIndex{0},
            corners[0].data(), corners[1].data(), corners[2].data());
        draco::Encoder encoder;
        encoder.SetEncodingMethod(method);
        draco::EncoderBuffer stream;
        ASSERT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &stream).ok());
        useDraco(file, {stream.data(), stream.size()});
        EXPECT_THAT(submesh().positions, ::testing::UnorderedElementsAreArray(corners));
        EXPECT_TRUE(near(cornerNormals(loaded()).at(0), {0, 0, 1}));
        useDraco(file, {stream.data(), stream.size() / 2});
        EXPECT_TRUE(failsWith(tryLoad({file.glb()}), ErrorCode::InvalidAsset, {"KHR_draco_mesh_compression: "}));
    }
    // A sequential mesh that claims 2^28 - 1 triangles over three vertices.
    useDraco(file, {"DRACO\2\2\1\0\0\0\xFF\xFF\xFF\x7F\3", 16});
    EXPECT_TRUE(failsWith(tryLoad({file.glb()}), ErrorCode::LimitExceeded, {"maxDataBytes"}));
}

#else

TEST_F(GltfImport, DracoIsRefusedByNameWithoutItsDecoder) {
    useDraco(file, "DRACO");
    for (const Sketch& form : {file, file.with("/extensionsRequired", "null")}) {
        EXPECT_TRUE(failsWith(tryLoad({form.glb()}), ErrorCode::Unsupported, {"KHR_draco_mesh_compression"}));
    }
}

#endif

class GltfDamage : public GltfImport {
protected:
    GltfDamage() {
        file.set(primitive0 + "/targets", R"([{"POSITION": 0}])").set(primitive0 + "/material", 0);
        file.set("/materials", R"([{"normalTexture": {"index": 0}}])").set("/textures", R"([{"source": 0}])");
        file.set("/images", R"([{"bufferView": 2}])");
        compressWithMeshopt(file);
        file.makeSparse(3, {1}, 3);
        options.limits.maxDataBytes = 1 << 20;
    }

    /// Any other code would mean that a stray exception got as far as the loader's last resort.
    void expectModelOrClearError(const std::string& contents) {
        if (const Result<ModelData> model = tryLoad({contents}); !model) {
            const auto& [code, message] = model.error();
            EXPECT_TRUE(code != ErrorCode::Io && code != ErrorCode::OutOfMemory && message.starts_with("part0: "))
                << message;
        }
    }
};

TEST_F(GltfDamage, EveryTruncationIsRefused) {
    for (const std::string& whole : {file.glb(), file.gltf()}) {
        ASSERT_TRUE(succeeds(tryLoad({whole})));
        for (std::size_t size = 0; size < whole.size(); ++size) {
            ASSERT_TRUE(failsWith(tryLoad({whole.substr(0, size)}), ErrorCode::InvalidAsset, {"part0: "})) << size;
        }
    }
}

TEST_F(GltfDamage, ChangedBytesGiveAModelOrAClearError) {
    std::mt19937 random{4};
    const std::string whole = file.glb();
    for (int round = 0; round < 6000; ++round) {
        // Half the rounds spare the JSON, whose syntax errors would hide the rest.
        const std::size_t reach = round % 2 == 0 ? whole.size() : file.buffer().size();
        std::string changed = whole;
        for (int change = 0; change <= round % 3; ++change) {
            changed[whole.size() - 1 - random() % reach] = static_cast<char>(random());
        }
        expectModelOrClearError(changed);
    }
}

TEST_F(GltfDamage, AnyValueInAnyPlaceGivesAModelOrAClearError) {
    for (const std::string& place : file.places()) {
        for (const char* value : {"null", "0", "1", "2", "-1", "0.5", "4294967295", "\"\"", "[]", "[0]", "{}"}) {
            expectModelOrClearError(file.with(place, value).glb());
        }
    }
}

} // namespace
} // namespace sinew::test
