#include "support/assets.hpp"
#include "support/io/cal3d_files.hpp"

#include <nlohmann/json.hpp>

#include <fstream>

namespace sinew::test {
namespace {

class Cal3dAssets : public AssetTest {
protected:
    ModelData load(std::initializer_list<std::string> names) {
        std::vector<std::filesystem::path> paths;
        for (const std::string& name : names) {
            paths.push_back(assetPath("cal3d/" + name));
        }
        warnings.clear();
        Result<ModelData> model = loadModelData(paths, {.warnings = &warnings});
        EXPECT_TRUE(succeeds(model));
        return model.value_or({});
    }

    std::vector<TrackData> callyTracks(const std::string& clip) {
        return load({"cally/cally.csf", clip}).animations.at(0).tracks;
    }

    Warnings warnings;
};

std::map<std::string, double> countsOf(const ModelData& model) {
    std::map<std::string, double> counts;
    const auto add = [&](const char* key, std::size_t count) { counts[key] += static_cast<double>(count); };
    add("bones", model.bones.size());
    for (const MeshData& mesh : model.meshes) {
        add("submeshes", mesh.submeshes.size());
        for (const SubmeshData& submesh : mesh.submeshes) {
            add("vertices", submesh.positions.size());
            add("faces", submesh.indices.size() / 3);
            add("springs", submesh.springs.size());
            add("morphs", submesh.morphTargets.size());
        }
    }
    for (const AnimationData& clip : model.animations) {
        counts["duration"] = clip.duration;
        add("tracks", clip.tracks.size() + clip.morphTracks.size());
        for (const TrackData& track : clip.tracks) {
            add("keys", track.rotation.times.size());
        }
        for (const MorphTrackData& track : clip.morphTracks) {
            add("keys", track.weight.times.size());
        }
    }
    for (const MaterialData& material : model.materials) {
        add("maps", material.maps.size());
    }
    return counts;
}

void expectSameKeys(const std::vector<TrackData>& got, const std::vector<TrackData>& want, float length, float turn) {
    ASSERT_EQ(got.size(), want.size());
    for (std::size_t track = 0; track < got.size(); ++track) {
        const TrackData& a = got[track];
        const TrackData& b = want[track];
        ASSERT_EQ(a.bone, b.bone);
        ASSERT_THAT(a.rotation.times, ::testing::Pointwise(::testing::FloatNear(1e-5F), b.rotation.times));
        ASSERT_EQ(a.translation.values.size(), b.translation.values.size());
        for (std::size_t key = 0; key < a.translation.values.size(); ++key) {
            ASSERT_TRUE(near(a.translation.values[key], b.translation.values[key], length)) << track << ' ' << key;
        }
        for (std::size_t key = 0; key < a.rotation.values.size(); ++key) {
            const Vector4 p = a.rotation.values[key].coeffs();
            const Vector4 q = b.rotation.values[key].coeffs();
            ASSERT_LE(std::min((p - q).cwiseAbs().maxCoeff(), (p + q).cwiseAbs().maxCoeff()), turn)
                << track << ' ' << key;
        }
    }
}

TEST_F(Cal3dAssets, CountsMatchAnIndependentReader) {
    const nlohmann::json files = nlohmann::json::parse(std::ifstream{assetPath("cal3d/expected.json")}).at("files");
    ASSERT_GT(files.size(), 100U);
    for (const auto& file : files.items()) {
        std::map<std::string, double> counts = countsOf(load({file.key()}));
        if (file.key().find("talking_head") != std::string::npos) {
            counts["tracks"] += 1; // an empty one, which is dropped
        }
        for (const auto& field : file.value().items()) {
            if (field.value().is_number() && field.key() != "version") {
                EXPECT_NEAR(counts[field.key()], field.value().get<double>(), 1e-3) << file.key() << ' ' << field.key();
            }
        }
    }
}

TEST_F(Cal3dAssets, PackedClipsEqualWhatCal3dDecodes) {
    expectSameKeys(callyTracks("resaved/1200_cally_walk_packed.caf"),
                   callyTracks("resaved/1200_cally_walk_packed_decoded.caf"), 1e-5F, 1e-6F);
    // XML has six significant digits.
    expectSameKeys(callyTracks("resaved/919_cally_walk_packed_reduced.caf"),
                   callyTracks("resaved/919_cally_walk_packed_reduced_decoded.xaf"), 5.1e-4F, 2e-6F);
}

TEST_F(Cal3dAssets, PackedClipsAreCloseToTheirOriginal) {
    for (const char* packed : {"resaved/919_cally_walk_packed.caf", "resaved/1300_cally_walk_packed.caf"}) {
        expectSameKeys(callyTracks(packed), callyTracks("cally/cally_walk.caf"), 0.13F, 7e-4F);
    }
}

TEST_F(Cal3dAssets, ResavedFilesEqualTheirOriginals) {
    const std::string cally = dump(load({"cally/cally.csf", "cally/cally_walk.caf", "cally/cally_ponytail.cmf"}));
    for (const std::string version : {"resaved/919", "resaved/1300", "resaved/1301"}) {
        EXPECT_EQ(dump(load({version + "_cally.csf", version + "_cally_walk.caf", version + "_cally_ponytail.cmf"})),
                  cally)
            << version;
    }
    EXPECT_EQ(dump(load({"resaved/1300_test_head.cmf", "resaved/1300_talking_head.cpf"})),
              dump(load({"delta3d-xml/test_head.xmf", "delta3d-xml/talking_head.xpf"})));
}

TEST_F(Cal3dAssets, TheClassicModelsNeedNoRepair) {
    for (const char* config : {"cally/cally.cfg", "paladin/paladin.cfg", "skeleton/skeleton.cfg"}) {
        load({config});
        EXPECT_THAT(warnings, ::testing::IsEmpty());
    }
}

TEST_F(Cal3dAssets, EveryClipIsQuietOnItsOwnSkeletonAlone) {
    // The folder balazar has two exports, whose bones have other axes: one binary and one XML.
    const std::array<std::filesystem::path, 8> skeletons{
        "cally/cally.csf",     "paladin/paladin.csf", "skeleton/skeleton.csf",   "marine/Skeleton.csf",
        "balazar/balazar.csf", "balazar/balazar.xsf", "balazar-700/balazar.csf", "dokuro/dokuro.csf"};
    for (const std::string folder : {"cally", "paladin", "skeleton", "marine", "balazar", "balazar-700", "dokuro",
                                     "delta3d-xml", "imvu-918", "converter-xml"}) {
        for (const std::filesystem::directory_entry& entry :
             std::filesystem::directory_iterator{assetPath("cal3d/" + folder)}) {
            const std::filesystem::path& clip = entry.path();
            const std::string ending = clip.extension().string();
            for (const std::filesystem::path& skeleton : skeletons) {
                if (ending != ".caf" && ending != ".xaf" && ending != ".XAF") {
                    break;
                }
                const bool own = skeleton.parent_path() == folder && skeleton.extension().string()[1] == ending[1];
                warnings.clear();
                const bool loads =
                    loadModelData({assetPath("cal3d") / skeleton, clip}, {.warnings = &warnings}).has_value();
                const auto isForeign = [](const std::string& line) {
                    return line.find("another skeleton") != std::string::npos;
                };
                EXPECT_EQ(loads && std::ranges::none_of(warnings, isForeign), own) << clip << " on " << skeleton;
            }
        }
    }
}

} // namespace
} // namespace sinew::test
