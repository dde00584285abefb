#include "support/assets.hpp"
#include "support/io/export_models.hpp"
#include "support/io/gltf_sketch.hpp"
#include "support/io/mdm_writer.hpp"

#include <sinew/sinew.hpp>

#include <clocale>
#include <fstream>

// One scene that needs every text format, on the disk, saved in each way that people and their tools save text.
namespace sinew::test {
namespace {

using Respell = std::function<std::string(const std::string&)>;

std::string everywhere(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// Of text whose characters take one or two bytes.
std::string asUtf16(const std::string& text, bool bigEndian) {
    std::string wide = bigEndian ? "\xFE\xFF" : "\xFF\xFE";
    for (std::size_t at = 0; at < text.size(); ++at) {
        int code = static_cast<unsigned char>(text[at]);
        if (code >= 0x80) {
            code = (code & 0x1F) << 6 | (text[++at] & 0x3F);
        }
        wide += {static_cast<char>(bigEndian ? code >> 8 : code), static_cast<char>(bigEndian ? code : code >> 8)};
    }
    return wide;
}

/// As a program that calls setlocale(LC_ALL, "") is in Germany.
struct GermanLocale {
    GermanLocale() {
#ifdef _WIN32
        EXPECT_NE(std::setlocale(LC_ALL, "German"), nullptr); // MinGW's std::locale has no names
#else
        setenv("LOCPATH", testBuildPath("io").c_str(), 1);
        std::locale::global(std::locale{"de_DE.UTF-8"});
#endif
    }
    GermanLocale(const GermanLocale&) = delete;
    GermanLocale& operator=(const GermanLocale&) = delete;
    ~GermanLocale() {
        std::locale::global(std::locale::classic());
    }
};

class OrdinaryFiles : public ::testing::Test {
protected:
    void put(const std::string& name, const std::string& contents) const {
        std::filesystem::create_directories((folder / pathFromUtf8(name)).parent_path());
        std::ofstream{folder / pathFromUtf8(name), std::ios::binary} << contents;
    }

    void save(const Respell& respell) const {
        put("Héros été/os.xsf", respell(skeletonXml));
        put("Héros été/corps entier.xmf", respell(meshXml));
        put("Héros été/marché.xaf", respell(animationXml));
        put("Héros été/héros.cfg", respell("skeleton=os.xsf\nmesh=corps entier.xmf\nanimation=marché.xaf\n"));
        put("bras droit.gltf",
            respell(everywhere(Sketch{}.with("/nodes/2/translation", "[1.5, 0, 0]").gltf(), ",\"", ",\n\"")));
        put("près.mdm", Mdm{Mdm::Static}.mesh({1, "tour"}).bytes);
        put("loin.mdm", Mdm{Mdm::Static}.mesh({1, "tour"}, {.size = 2}).bytes);
        put("rayons.txt", respell("[tour]\nf_near=12.5\nf_far=50\n"));
        put("scène.xml", respell(R"(<?xml version="1.0"?>
<sinew-scene version="1">
<asset><file path="Héros été/héros.cfg"/></asset>
<asset><file path="bras droit.gltf"/></asset>
<node name="héros" matrix="1 0 0 0.25 0 1 0 0 0 0 1 0"><model asset="0"/></node>
<node name="bras"><model asset="1"/></node>
</sinew-scene>
)"));
    }

    /// Checks a number from each format, and gives all that can be written of what was read.
    [[nodiscard]] std::vector<std::byte> loadAndWrite() const {
        const SceneData scene = must(loadSceneData(folder / u8"scène.xml"));
        const SceneData levels =
            must(loadSceneData({folder / u8"près.mdm", folder / "loin.mdm", folder / "rayons.txt"}));
        const CoreSkeleton& arm = scene.assets.at(1).model->skeleton();
        EXPECT_EQ(std::pair(scene.nodes.at(0).name, scene.nodes[0].local(0, 3)),
                  std::pair(std::string{"héros"}, 0.25F));
        EXPECT_EQ(scene.assets[0].model->animation(AnimationId{0}).name(), "marché");
        EXPECT_TRUE(isNear(scene.assets[0].model->skeleton().restTransform(BoneId{0}).translation, {1, 2, 3}));
        EXPECT_EQ(arm.restTransform(must(arm.findBone("root"))).translation.x(), 1.5F);
        EXPECT_EQ(std::get<MeshNode>(levels.nodes.at(0).content).levels.at(0).radius, 12.5F);

        std::vector<std::byte> written;
        const auto append = [&](const std::vector<OutputFile>& files) {
            for (const OutputFile& file : files) {
                written.insert(written.end(), file.bytes.begin(), file.bytes.end());
            }
        };
        append(must(encodeScene(scene, folder / "out.xml")));
        for (const AssetData& asset : scene.assets) {
            for (const char* name : {"out.sinew", "out.gltf", "out.cfg"}) {
                append(must(encodeModel(*asset.model, name, {.cal3d = {.xml = true}})));
            }
        }
        return written;
    }

    ScratchFolder scratch;
    std::filesystem::path folder = scratch.path / u8"Mes modèles";
};

TEST_F(OrdinaryFiles, EveryTextFormatLoadsTheSameHoweverItWasSaved) {
    save([](const std::string& text) { return text; });
    const std::vector<std::byte> clean = loadAndWrite();
    const std::map<std::string, Respell> ways{
        {"byte-order mark", [](const std::string& text) { return "\xEF\xBB\xBF" + text; }},
        {"CRLF", [](const std::string& text) { return everywhere(text, "\n", "\r\n"); }},
        {"CR", [](const std::string& text) { return everywhere(text, "\n", "\r"); }},
        {"UTF-16", [](const std::string& text) { return asUtf16(everywhere(text, "\n", "\r\n"), false); }},
        {"big-endian UTF-16", [](const std::string& text) { return asUtf16(text, true); }},
        {"Windows-1252", [](const std::string& text) { return everywhere(text, "é", "\xE9"); }},
        {"blank lines", [](const std::string& text) { return "\n\n" + everywhere(text, "\n", "\n\n") + "\n\n"; }},
        {"trailing spaces", [](const std::string& text) { return everywhere(text, "\n", " \t\n") + "  "; }},
        {"other letter case", [](std::string text) {
             for (const auto& [from, to] : {std::pair{"mesh=corps entier.xmf", "MESH=corps entier.XMF"},
                                            {"f_near", "F_Near"},
                                            {"BONE", "Bone"},
                                            {"<file path=\"Héros", "<FILE Path=\"HÉROS"},
                                            {"sinew-scene", "Sinew-Scene"}}) {
                 text = everywhere(text, from, to);
             }
             return text;
         }}};
    for (const auto& [name, respell] : ways) {
        SCOPED_TRACE(name);
        save(respell);
        EXPECT_TRUE(sameBits(loadAndWrite(), clean));
    }
}

TEST_F(OrdinaryFiles, AGermanLocaleChangesNothingThatIsReadOrWritten) {
    save([](const std::string& text) { return text; });
    const std::vector<std::byte> clean = loadAndWrite();
    const GermanLocale german;
    ASSERT_STREQ(std::localeconv()->decimal_point, ",");
    EXPECT_TRUE(sameBits(loadAndWrite(), clean));
    EXPECT_TRUE(failsWith(bake(ModelData{}, {.tolerance = -1.5F}), ErrorCode::InvalidArgument, {"-1.5"}));
}

TEST_F(OrdinaryFiles, DecimalCommasAreReadWhereTheyAreClearAndNamedWhereNot) {
    save([](const std::string& text) { return everywhere(everywhere(text, "0.25", "0,25"), "12.5", "12,5"); });
    EXPECT_FALSE(loadAndWrite().empty());

    put("rayons.txt", "[tour]\nf_near=1,500\nf_far=2000\n");
    EXPECT_TRUE(failsWith(loadSceneData({folder / u8"près.mdm", folder / "loin.mdm", folder / "rayons.txt"}),
                          ErrorCode::InvalidAsset, {"rayons.txt: line 2", "comma"}));
    const Sketch arm = Sketch{}.with("/nodes/2/translation", "[1.5, 0, 0]").with("/materials/0/alphaCutoff", "0.75");
    for (const auto& [point, comma] : {std::pair{"1.5", "1,5"}, {"0.75", "0,75"}}) {
        put("arm.gltf", replaced(arm.gltf(), point, comma));
        EXPECT_TRUE(
            failsWith(loadModelData(folder / "arm.gltf"), ErrorCode::InvalidAsset, {"arm.gltf", "decimal comma"}));
    }
}

} // namespace
} // namespace sinew::test
