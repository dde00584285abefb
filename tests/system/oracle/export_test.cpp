#include "cal3d_oracle.hpp"
#include "support/assets.hpp"
#include "support/fixtures.hpp"
#include "support/io/export_models.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"

#include <sinew/io/load.hpp>

namespace sinew::test {
namespace {

namespace fs = std::filesystem;

/// Saves the model for Cal3D, and checks there what the oracle does not load. Returns the other parts.
std::vector<fs::path> saveParts(const ModelData& model, const fs::path& folder, bool xml) {
    const auto files = encodeModel(model, folder / "a.cfg", {.up = UpAxis::Z, .cal3d = {.xml = xml}}).value();
    writeFiles(files).value();
    std::vector<fs::path> parts;
    for (const OutputFile& file : files) {
        const std::string name = file.path.string();
        if (name.ends_with("rf")) {
            EXPECT_NE(CalLoader::loadCoreMaterial(name).get(), nullptr) << name;
        } else if (name.ends_with("f")) {
            parts.push_back(file.path);
        }
    }
    return parts;
}

std::vector<Vector3> posedSkin(Cal3dOracle& oracle, AnimationId clip, float time) {
    oracle.mixer().executeAction(Cal3dOracle::actionId(clip), 0, 0);
    oracle.model().update(time);
    std::vector<Vector3> positions = oracle.skin().positions;
    oracle.mixer().removeAction(Cal3dOracle::actionId(clip));
    return positions;
}

std::vector<int> facesOf(Cal3dOracle& oracle) {
    std::vector<int> indices;
    for (CalMesh* mesh : oracle.model().getVectorMesh()) {
        for (CalSubmesh* submesh : mesh->getVectorSubmesh()) {
            for (const CalCoreSubmesh::Face& face : submesh->getCoreSubmesh()->getVectorFace()) {
                indices.insert(indices.end(), face.vertexId, face.vertexId + 3);
            }
        }
    }
    return indices;
}

void expectSamePosesInCal3d(const ModelData& model, float tolerance) {
    for (const bool xml : {false, true}) {
        const ScratchFolder folder;
        Cal3dOracle oracle{saveParts(model, folder.path, xml)};
        for (std::uint32_t clip = 0; clip < model.animations.size(); ++clip) {
            const Layer layer{AnimationId{clip}, 0.37F * model.animations[clip].duration, 1, LayerMode::Action};
            const Vertices expected = reference::skin(model, reference::bones(model, {&layer, 1}));
            EXPECT_TRUE(allNear(posedSkin(oracle, layer.clip, layer.time), expected.positions, tolerance))
                << "clip " << clip << (xml ? ", XML" : ", binary");
        }
    }
}

TEST(ExportToCal3d, FixturesLoadAndPoseTheSame) {
    ModelData model = randomModel(4);
    for (AnimationData& clip : model.animations) {
        clip.closeLoop = false; // Cal3D extrapolates past the last key of an open loop
    }
    expectSamePosesInCal3d(model, 1e-2F);
    expectSamePosesInCal3d(awkwardClips(), 3e-3F);
    expectSamePosesInCal3d(texturedModel(), 0);
    expectSamePosesInCal3d(untidyModel(), 0);
}

class ExportedAssets : public AssetTest {};

TEST_F(ExportedAssets, CallyLoadsInCal3dAndPosesAsHerOwnFilesDo) {
    const ModelData cally = loadModelData(assetPath("cal3d/cally/cally.cfg")).value();
    std::vector<fs::path> originals{cally.file};
    std::ranges::transform(cally.meshes, std::back_inserter(originals), &MeshData::file);
    std::ranges::transform(cally.animations, std::back_inserter(originals), &AnimationData::file);
    Cal3dOracle original{originals};
    for (const bool xml : {false, true}) {
        const ScratchFolder folder;
        Cal3dOracle exported{saveParts(cally, folder.path, xml)};
        EXPECT_EQ(facesOf(exported), facesOf(original));
        for (std::uint32_t clip = 0; clip < cally.animations.size(); ++clip) {
            for (const float share : {0.05F, 0.4F, 0.8F}) {
                const float time = share * cally.animations[clip].duration;
                // She is 180 units tall.
                EXPECT_TRUE(allNear(posedSkin(exported, AnimationId{clip}, time),
                                    posedSkin(original, AnimationId{clip}, time), 0.01F))
                    << "clip " << clip << " at " << time;
            }
        }
    }
}

TEST_F(ExportedAssets, AGltfCharacterLoadsInCal3dAndPosesTheSame) {
    const ModelData man = loadModelData(assetPath("gltf/CesiumMan/CesiumMan.gltf")).value();
    expectSamePosesInCal3d(man, 5e-4F * reference::restDiagonal(man));
}

} // namespace
} // namespace sinew::test
