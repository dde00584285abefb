#include "seeds.hpp"

#include "support/assets.hpp"
#include "support/busy_character.hpp"
#include "support/io/export_models.hpp"
#include "support/io/gltf_sketch.hpp"
#include "support/io/mdm_writer.hpp"

#include <sinew/core/cooked.hpp>
#include <sinew/instance/crowd.hpp>
#include <sinew/io/image.hpp>

namespace sinew::test {
namespace {

std::string textOf(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string together(std::initializer_list<std::string> files) {
    std::string input;
    for (const std::string& file : files) {
        input += (input.empty() ? "" : std::string{fileSeparator}) + file;
    }
    return input;
}

std::string inUtf16(std::string_view text) {
    std::string wide = "\xFF\xFE";
    for (const char letter : text) {
        wide += {letter, '\0'};
    }
    return wide;
}

std::string zeroPadded(std::string bytes, std::size_t size) {
    bytes.resize(size);
    return bytes;
}

std::string levelFile(Mdm::Type type, float size) {
    return Mdm{type}.mesh({1, "a"}, {.size = size}).mesh({2, "tree01", 1}, {.x = 2, .size = size}).bytes;
}

std::string packedClip(int version) {
    Bytes file{"CAF", version};
    file.raw(1, version >= 919 ? 4 : 0).floats({2}).ints({1}).raw(0, version >= 1300 ? 4 : 0);
    // Bone 1 with translations that change, and two keys, of which the second is at frame 45.
    return file.raw(0xA001, 2).raw(2, 2).raw(0, 4).raw(3, 6).raw(511, 4).raw(5 | (std::uint64_t{45} << 38U), 6).str();
}

std::string snapshotOf(std::size_t size, const std::function<Result<std::size_t>(std::span<std::byte>)>& save) {
    std::vector<std::byte> bytes(size);
    must(save(bytes));
    return textOf(bytes);
}

} // namespace

const MemoryFileSystem& referredFiles() {
    static const MemoryFileSystem files = [] {
        MemoryFileSystem made;
        made.add("data/bones.csf", skeletonFile());
        made.add("data/Parts/body.cmf", meshFile());
        made.add("data/Parts/big.cmf", meshFile({.size = 3}));
        made.add("data/walk.caf", animationFile());
        made.add("data/talk.xpf", replaced(morphAnimationXml, "smile.Clamped", "big"));
        made.add("data/skin.xrf", materialXml);
        for (const char* image : {"data/skin.png", "data/wall.pcx", "data/0001.pcx"}) {
            made.add(image, pcxFile(200, 100, 0));
        }
        for (const int level : {0, 1}) {
            made.add("data/level" + std::to_string(level) + ".mdm", levelFile(Mdm::Static, level == 0 ? 1.0F : 2.0F));
            made.add("data/robot" + std::to_string(level) + ".mdm", levelFile(Mdm::Simple, level == 0 ? 1.0F : 2.0F));
        }
        made.add("data/levels.txt", "[a]\nf_1=20\nf_2=50");
        made.add("data/hero.glb", Sketch{}.glb());
        made.add("data/library.sinew", must(cook(*baked({.meshes = {makeBox(Box{})}}))));
        return made;
    }();
    return files;
}

ModelData namedModel() {
    ModelData data = randomModel(3, {.bones = 4, .meshes = 1, .vertices = 4, .clips = 2, .morphs = 1});
    for (std::size_t bone = 0; bone < data.bones.size(); ++bone) {
        data.bones[bone].name = "b" + std::to_string(bone);
    }
    data.animations[0].name = "walk";
    data.animations[1].name = "hit";
    return data;
}

std::vector<std::string> cal3dBinarySeeds() {
    std::vector<std::string> seeds{skeletonFile(), meshFile(), animationFile(), materialFile(),
                                   together({skeletonFile(), meshFile(), animationFile(), materialFile()})};
    for (const auto& [version, morphs] :
         {std::pair{919, Morphs::Absolute}, {1300, Morphs::TerminatedOffsets}, {1301, Morphs::CountedOffsets}}) {
        const bool early = morphs == Morphs::Absolute;
        seeds.push_back(together({skeletonFile(version, early), meshFile({.version = version, .morphs = morphs}),
                                  packedClip(version), materialFile(version), morphAnimationFile(version, !early)}));
    }
    Bytes quantised{"CAF", 1200};
    quantised.floats({5}).ints({1, 1, 1, 1}).floats({1, 2, 3, 0.5F, 0.25F, 2}).raw(13107, 2).raw(2047, 4).raw(70000, 6);
    seeds.push_back(together({skeletonFile(), meshFile(), quantised.str()}));
    return seeds;
}

std::vector<std::string> cal3dXmlSeeds() {
    return {skeletonXml,          meshXml,
            animationXml,         materialXml,
            inUtf16(skeletonXml), together({skeletonXml, meshXml, animationXml, materialXml, morphAnimationXml})};
}

std::vector<std::string> cal3dConfigSeeds() {
    const std::string hero = "# a hero\nscale=0.5\nskeleton = bones.csf\nmorphanim=talk.xpf\nanimation=walk.caf\n"
                             "material=skin.xrf\npath=Parts/\nmesh=body.cmf\nblendmesh=big.cmf\nmesh=big.cmf\n";
    return {hero, inUtf16(hero), "\xEF\xBB\xBFSKELETON=\"..\\DATA\\Bones.csf\"\r\nmesh=parts\\BODY.cmf\r\n"};
}

std::vector<std::string> gltfSeeds() {
    Sketch rich;
    rich.set(primitive0 + "/targets", R"([{"POSITION": 0}])").set(primitive0 + "/material", 0);
    rich.set(primitive0 + "/extensions/KHR_materials_variants", R"({"mappings": [{"material": 0, "variants": [0]}]})");
    rich.set("/extensions/KHR_materials_variants/variants", R"([{"name": "day"}])");
    rich.set("/materials", R"([{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0,
        "extensions": {"KHR_texture_transform": {"scale": [2, 2], "rotation": 1}}}}}])");
    rich.set("/textures", R"([{"source": 0, "sampler": 0}])").set("/samplers", R"([{"wrapS": 33648}])");
    rich.set("/images", R"([{"uri": "sk%69n.png"}])").set(primitive0 + "/mode", 5);
    compressWithMeshopt(rich);
    rich.makeSparse(3, {1}, 3);
    Sketch twins; // two meshes with one morph, of which a clip hides the rigid one
    twins.set(primitive0 + "/targets", R"([{"POSITION": 0, "TANGENT": 0}])").set("/nodes/1/mesh", 0);
    twins.set("/meshes/0/extras", R"({"targetNames": ["blink"], "k": [1.5]})").set(primitive0 + "/attributes/_A", 0);
    twins.set("/materials", R"([{"extensions": {"KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.5}}}])");
    twins.animate("pointer", {-1, 1}, twins.add<float>("SCALAR", {1, 0}), "STEP");
    twins.set("/animations/0/channels/0/target/extensions/KHR_animation_pointer/pointer",
              R"("/nodes/1/extensions/KHR_node_visibility/visible")");
    std::vector<std::string> seeds{Sketch{}.gltf(), rich.glb(), together({Sketch{}.glb(), rich.glb()}), twins.glb()};
    const ModelData random = randomModel(
        1, {.bones = 4, .meshes = 1, .vertices = 5, .clips = 1, .scaling = Scaling::NonUniform, .morphs = 1});
    for (const ModelData& model : {morphingModel(), random}) {
        seeds.push_back(textOf(must(encodeModel(model, "seed.glb")).back().bytes));
    }
    return seeds;
}

std::vector<std::string> mdmSeeds() {
    std::vector<std::string> seeds = fileOfEachType();
    seeds.back() = together({seeds[4], seeds[5]});
    seeds.push_back(together({seeds[2], seeds[3]}));
    seeds.push_back(together({seeds[4], seeds[4], "[a]\nf_1=2\nf_2=50"}));
    Mdm user;
    user.integer(1, 2).integer(0, 2).text("door").integer(2, 2).integer(2, 2).fixed({1.5F});
    seeds.push_back(Mdm{Mdm::Static}.mesh({1, "wall", 0, user.bytes}, {.texture = "wall", .format = 15}).bytes);
    return seeds;
}

std::vector<std::string> lodSettingsSeeds() {
    const std::string levels = "; radii\n[a]\nf_1=1.5\ni_2=60 // far\n[tree??]\nf_1=0\nf_2=9\n";
    Mdm compiled;
    compiled.block(0xAAAAAAAA, [&] { compiled.text("a?").fixed({1.5F, 60}); });
    Mdm frames;
    frames.block(0xAAAAAAAA, [&] { frames.text("fire").text("wall").integer(2400); });
    return {levels, levels + ' ', inUtf16(levels), compiled.bytes, frames.bytes, "[fire]\ns_a=wall\ni_a=2400"};
}

std::vector<std::string> imageSeeds() {
    const auto words = [](std::initializer_list<int> values) { return Bytes{"", 0}.ints(values).str().substr(5); };
    const std::string pcxHeader =
        zeroPadded(zeroPadded("\x0A\x05\x01\x08" + words({0, 0x10001}), 65) + "\x03\x02", 128);
    std::vector<std::string> seeds{pcxFile(255, 0, 255), pcxHeader + "abc\xC3zdefghi", words({2, 1, 3}) + "abcdef",
                                   words({1, 2, 4}) + "abcdefgh"};
    for (const char* variant : {"DXT1", "DXT3", "DXT5"}) {
        seeds.push_back(zeroPadded(zeroPadded("DDS " + words({124, 0, 3, 5}), 84) + variant, 128) +
                        "thirty-two bytes are two blocks.");
    }
    // These are stb's, but a model can bring them.
    using namespace std::string_literals;
    const auto huffman = [](char id, char symbol) { return zeroPadded("\xFF\xC4\0\x14"s + id + '\1', 21) + symbol; };
    seeds.push_back("\xFF\xD8\xFF\xDB\0\x43\0"s + std::string(64, '\x10') + "\xFF\xC0\0\x0B\x08\0\1\0\1\1\1\x11\0"s +
                    huffman(0, 4) + huffman(0x10, 0) + "\xFF\xDA\0\x08\1\1\0\0\x3F\0\x43\xFF\xD9"s);
    seeds.push_back(textOf(must(encodePng({2, 2, std::vector<std::uint8_t>(16, 9)}))));
    seeds.push_back(zeroPadded("BM" + words({62, 0, 54, 40, 1, 2, 0x180001}), 54) + "abc def ");
    seeds.push_back(zeroPadded("\0\0\x0A"s, 12) + "\1\0\2\0\x18\x20\x81xyz"s);
    return seeds;
}

std::vector<std::string> cookedSeeds() {
    std::vector<std::string> seeds{textOf(must(cook(*baked(busyModel()))))};
    ModelData large = boneChain(260); // more than the kernels take at once
    large.skins.clear();
    large.animations = {clipOf(1, {turnTrack({0, 1}, {0, 9}, 259), slideTrack({0, 0.3F}, {0, 1})})};
    seeds.push_back(textOf(must(cook(*baked(large)))));
    for (const char* name : {"version1", "cues1", "annex1", "scene1", "clips2", "clips3", "lod1"}) {
        const std::string file = storedPath(std::string{name} + ".sinew");
        seeds.push_back(textOf(must(DiskFileSystem{}.read(file, Limits{}.maxFileBytes))));
    }
    return seeds;
}

std::vector<std::string> sceneXmlSeeds() {
    const std::string rooms = R"(<sinew-scene version="1" up="z"><library path="library.sinew"/>
<geometry name="box" mesh="0" box="0 0 0 1 0 0 0 1 0 1 1 0 0 0 1 1 0 1 0 1 1 1 1 1"/><geometry name="host"/>
<node name="a"><room/></node><node name="b%25" source="7"><room/></node>
<node><portal rooms="0 1" corners="0 0 0 2 0 0 2 2 0 0 2 0" open="true"/></node>
<node parent="0"><ground positions="0 0 0 9 0 0 0 9 0" indices="0 1 2"/></node>
<node parent="1" matrix="1 0 0 0 0 1 0 0 0 0 1 -3"><mesh texture="t"><level geometry="0" radius="80"/>
<level geometry="1"/></mesh><user key="k" type="number" value="4.5"/></node></sinew-scene>)";
    const std::string assets = R"(<sinew-scene version="1">
<asset kind="scene"><file path="level0.mdm"/><file path="level1.mdm"/><file path="levels.txt"/></asset>
<asset><file path="hero.glb"/><option value="prune"/><option value="keep=tip"/></asset>
<asset><file path="robot0.mdm"/></asset><geometry asset="0" mesh="1"/>
<node><model asset="1" radii="5 50" worn="0"/></node><node><model asset="2"/></node>
<node parent="0" bone="1" visible="true"><mesh><level geometry="0"/></mesh></node>
<node><light kind="point" color="1 1 0" position="0 1 0" radius="9"/></node>
<node><camera orientation="0 0 0 1" fov="1" near="0.1" far="9"/></node>
<node><dummy shape="sphere" radius="2"/></node></sinew-scene>)";
    return {rooms, assets, inUtf16(rooms)};
}

std::vector<std::string> snapshotSeeds() {
    const auto core = baked(busyModel());
    Model model{core};
    Crowd crowd{core, 1};
    Random random{5};
    std::vector<std::string> seeds;
    for (int round = 0; round < 6; ++round) {
        for (int call = 0; call < 5; ++call) {
            steer(model.mixer(), model.overrides(), model.ik(), random);
            steer(crowd.mixer(0), *must(crowd.overrides(0)), *must(crowd.ik(0)), random);
        }
        dress(model, random);
        model.update(0.05F);
        crowd.advance(0.05F);
        seeds.push_back(snapshotOf(model.snapshotSize(), [&](auto bytes) { return model.saveSnapshot(bytes); }));
        seeds.push_back(snapshotOf(crowd.snapshotSize(0), [&](auto bytes) { return crowd.saveSnapshot(0, bytes); }));
    }
    return seeds;
}

std::vector<std::string> playbackSettingsSeeds() {
    return {R"({"masks": {"upper": ["b1", {"bone": "b2", "weight": 0.5, "descendants": false}]},
"clips": {"walk": {"markers": [{"name": "left", "time": 0.1, "sync": true}], "rootMotion": {"axes": "xz", "yaw": true}},
"hit": {"additive": {"reference": "walk", "time": 0.1}}}})",
            R"({"clips": {"walk": {"rootMotion": {"velocity": [0, 0, 1.5]}}, "hit": {"additive": true}}})",
            R"({"clips": {"walk": {"markers": [{"name": "trail", "time": 0.1, "duration": 0.1, "payload": {"id": [7]}},
{"name": "step", "time": 0, "payload": "gravel"}]}}})"};
}

} // namespace sinew::test
