#include "support/io/mdm_writer.hpp"

#include <sinew/io/texture_animation.hpp>

namespace sinew::test {
namespace {

/// Each level's size and radius.
using Chain = std::vector<std::pair<float, float>>;

class LodSettings : public MdmTest {
protected:
    /// Level n has facets of size n + 1, under other ids.
    static std::string levelWith(std::uint32_t level, std::initializer_list<std::string> names) {
        Mdm file{Mdm::Static};
        std::uint32_t id = 10 * level;
        for (const std::string& name : names) {
            file.mesh({++id, name}, {.size = static_cast<float>(level + 1)});
        }
        return file.bytes;
    }

    std::map<std::string, Chain> chainsOf(const std::vector<std::string>& contents) {
        const SceneData scene = must(loadSceneData(store(contents), options));
        std::map<std::string, Chain> chains;
        for (const NodeData& node : scene.nodes) {
            for (const LevelData& level : std::get<MeshNode>(node.content).levels) {
                const MeshData& mesh = scene.library.meshes[scene.geometries[level.geometry].mesh];
                chains[node.name].emplace_back(mesh.submeshes[0].positions[1].x(), level.radius);
            }
        }
        return chains;
    }
};

TEST_F(LodSettings, PatternsAndMissingLevelsGiveTheChains) {
    const std::map<std::string, Chain> expected{{"tree", {{1, 10}, {2, 20}, {3, 0}}},
                                                {"tree01", {{1, 20}, {3, 0}}},
                                                {"tree02", {{1, 10}, {2, 0}}},
                                                {"tree003", {{1, 0}}},
                                                {"Tree", {{1, 0}}},
                                                {"trap", {{1, 7}}}};
    EXPECT_EQ(chainsOf({levelWith(0, {"tree", "tree01", "tree02", "tree003", "Tree", "trap"}),
                        levelWith(1, {"extra", "tree02", "tree", "tree003"}), levelWith(2, {"tree01", "tree"}),
                        "[tr????]\nf_a=7\nf_b=5\nf_c=6\n[tree??]\nf_a=0\nf_b=20\nf_c=10"}),
              expected);
    EXPECT_THAT(warnings, ::testing::ElementsAre(::testing::HasSubstr("1.mdm: 1 of its objects")));
}

TEST_F(LodSettings, TextAsPeopleSaveItEqualsTheCompiledForm) {
    Mdm compiled;
    compiled.block(0xAAAAAAAA, [&] { compiled.text("a?").fixed({1.5F, 60}); });
    std::string utf16 = "\xFF\xFE";
    for (const char letter : std::string{"[a?]\r\nf_1=1.5\r\nf_2=60\r\n"}) {
        utf16 += {letter, '\0'};
    }
    for (const std::string& settings :
         {compiled.bytes, utf16, std::string{"\xEF\xBB\xBF\r; near < far\r [a?] \r\rF_1 = 1.5 // near\r\ti_2=60"},
          std::string{"[a?]\nnear=1,5\nfar=60\n"}}) {
        EXPECT_EQ(chainsOf({levelWith(0, {"a"}), levelWith(1, {"a"}), settings})["a"], (Chain{{1, 1.5F}, {2, 60}}));
    }
}

TEST_F(LodSettings, DamageIsNamedByLineOrByte) {
    const std::string level = levelWith(0, {"a"});
    EXPECT_TRUE(refuses({level, "[a]\nf_1=4\n\n[b]\nf_1=1\nf_2=2"}, {"1.mdm: line 4", "one radius for each level"}));
    EXPECT_TRUE(refuses({level, "[a]\nf_1=far"}, {"line 2", "\"far\""}));
    EXPECT_TRUE(refuses({level, "[a]\nf_1=-4"}, {"line 2", "negative"}));
    EXPECT_TRUE(refuses({level, "[a]\nf_1=1,500"}, {"line 2", "comma"}));
    EXPECT_TRUE(refuses({level, "f_1=4"}, {"line 1", "before the first"}));
    EXPECT_TRUE(refuses({level, "[a\nf_1=4"}, {"line 1", "]"}));
    EXPECT_TRUE(refuses({level, Mdm{}.integer(0xAAAAAAAA).integer(99).text("a").bytes}, {"byte 4", "truncated"}));
    EXPECT_TRUE(refuses({"[a]\nf_1=4"}, {"need the MDM files"}, ErrorCode::InvalidArgument));
}

TEST_F(MdmTest, TextureAnimationsLoadFromEitherForm) {
    files.add("fx/Fire1.pcx", pcxFile(1, 2, 3));
    files.add("fx/more/fire2.pcx", pcxFile(1, 2, 3));
    Mdm compiled;
    compiled.block(0xAAAAAAAA,
                   [&] { compiled.text("fire").text("fire1").integer(2400).text("more\\fire2").integer(1200); });
    for (const std::string& contents :
         {compiled.bytes, std::string{"[fire]\ns_a=fire1\ni_a=2400\ns_b=more\\fire2\ni_b=1200"}}) {
        files.add("fx/fire.dat", contents);
        const TextureAnimationData fire = must(loadTextureAnimations("fx/fire.dat", options)).at(0);
        ASSERT_EQ(fire.frames.size(), 2U);
        EXPECT_EQ(std::tuple(fire.name, fire.frames[0].image.path, fire.frames[0].seconds, fire.frames[1].image.path,
                             fire.frames[1].seconds),
                  std::tuple("fire", "fx/Fire1.pcx", 0.5F, "fx/more/fire2.pcx", 0.25F));
    }
    files.add("fx/fire.dat", "[fire]\ns_a=smoke\ni_a=1");
    EXPECT_TRUE(failsWith(loadTextureAnimations("fx/fire.dat", options), ErrorCode::NotFound, {"line 2", "smoke"}));
    files.add("fx/fire.dat", "[fire]\ns_a=fire1");
    EXPECT_TRUE(
        failsWith(loadTextureAnimations("fx/fire.dat", options), ErrorCode::InvalidAsset, {"line 2", "duration"}));
}

} // namespace
} // namespace sinew::test
