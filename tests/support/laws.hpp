#pragma once

#include "support/assets.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <ostream>
#include <vector>

// What the property tests of the laws of playback share. They are the suites whose names start with `Law`.

namespace sinew::test {

/// How many seeds a property test tries: `thorough` if SINEW_THOROUGH=1 is in the environment, and otherwise `quick`.
inline std::uint32_t lawSeeds(std::uint32_t quick, std::uint32_t thorough) {
    const char* asked = std::getenv("SINEW_THOROUGH");
    return asked != nullptr && std::string_view{asked} == "1" ? thorough : quick;
}

/// One of the third-party models that have clips.
struct AnimatedAsset {
    std::string name;               ///< Letters and digits only, so that it can name a test.
    std::vector<std::string> parts; ///< Relative to assetPath(). A folder stands for its binary Cal3D files.

    /// What to give loadModelData(). Throws if a folder is missing.
    [[nodiscard]] std::vector<std::filesystem::path> files() const {
        std::vector<std::filesystem::path> found;
        for (const std::string& part : parts) {
            if (!part.ends_with('/')) {
                found.push_back(assetPath(part));
                continue;
            }
            for (const char* extension : {".csf", ".cmf", ".caf"}) {
                const std::ptrdiff_t first = std::ssize(found);
                for (const auto& entry : std::filesystem::directory_iterator{assetPath(part)}) {
                    if (entry.path().extension() == extension) {
                        found.push_back(entry.path());
                    }
                }
                std::sort(found.begin() + first, found.end());
            }
        }
        return found;
    }

    friend void PrintTo(const AnimatedAsset& asset, std::ostream* out) { *out << asset.name; }
};

/// Every third-party model that has clips, in a format that sinew reads. Reads no file, so it can instantiate a suite.
inline std::vector<AnimatedAsset> animatedAssets() {
    std::vector<std::string> dokuro(19, "cal3d/dokuro/part_1300.cmf"); // her morph keys are for mesh 19
    dokuro.insert(dokuro.end(), {"cal3d/dokuro/face_counted.cmf", "cal3d/dokuro/dokuro.csf", "cal3d/dokuro/dokuro.caf",
                                 "cal3d/dokuro/facial.xpf"});
    return {
        {"AvatarEyes", {"gltf/AvatarEyes.glb"}},
        {"Balazar", {"cal3d/balazar/balazar.cfg"}},
        {"Balazar700", {"cal3d/balazar-700/"}},
        {"BoxAnimated", {"gltf/BoxAnimated.gltf"}},
        {"Cally", {"cal3d/cally/"}},
        {"CesiumMan", {"gltf/CesiumMan/CesiumMan.gltf"}},
        {"ConverterXml",
         {"cal3d/converter-xml/base.xsf", "cal3d/converter-xml/base.xmf", "cal3d/converter-xml/base.xaf"}},
        {"Delta3d", {"cal3d/delta3d-xml/Skeleton.xsf", "cal3d/delta3d-xml/Run.xaf"}},
        {"Dokuro", dokuro},
        {"Dragon", {"gltf/Dragon.glb"}},
        {"Fox", {"gltf/Fox.glb"}},
        {"FoxMirrored", {"gltf/Fox-mirrored.glb"}},
        {"FoxMorph", {"gltf/Fox-8weights-morph.glb"}},
        {"FoxQuantized", {"gltf/Fox-quantized.glb"}},
        {"Humanoid", {"gltf/Humanoid.glb"}},
        {"IdleLoop", {"vrm/idle_loop.vrma"}},
        {"InterpolationTest", {"gltf/InterpolationTest/InterpolationTest.gltf"}},
        {"Kick", {"rigs/made-up/kick.gltf"}},
        {"Knight", {"gltf/Knight.glb"}},
        {"Lumberjack", {"gltf/Lumberjack.glb"}},
        {"Marine", {"cal3d/marine/"}},
#ifdef SINEW_HAS_DRACO
        {"MechDraco", {"gltf/Mech-draco.glb"}},
#endif
        {"MeshSkinnedToItself", {"gltf/MeshSkinnedToItself.glb"}},
        {"Metarig", {"rigs/Metarig.glb"}},
        {"MorphStressTest", {"gltf/MorphStressTest.gltf"}},
        {"Paladin", {"cal3d/paladin/"}},
        {"Platformer", {"rigs/Platformer.glb"}},
        {"RecursiveSkeletons", {"gltf/RecursiveSkeletons.glb"}},
        {"RiggedSimple", {"gltf/RiggedSimple.gltf"}},
        {"RoboJoint", {"mdm/robo_joint/joint_collection.MDM", "mdm/robo_joint/joint_animation.MDM"}},
        {"RobotExpressive", {"gltf/RobotExpressive.glb"}},
        {"RobotMeshopt", {"gltf/Robot-meshopt.glb"}},
        {"SimpleSkin", {"gltf/SimpleSkin.gltf"}},
        {"SixInfluences", {"gltf/SixInfluences/pbrTest.gltf"}},
        {"Skeleton", {"cal3d/skeleton/"}},
        {"SparseWeights", {"gltf/SparseWeights/multi_prim.gltf"}},
        {"TalkingHead", {"cal3d/delta3d-xml/test_head.xmf", "cal3d/delta3d-xml/talking_head.xpf"}},
        {"Tweening", {"mdm/tweening/tweening.MDM"}},
        {"VrmaNop", {"vrm/nop.vrma"}},
        {"VrmaTest", {"vrm/test.vrma"}},
    };
}

} // namespace sinew::test
