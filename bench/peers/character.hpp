#pragma once

#include "peers/clip_set.hpp"
#include "peers/contender.hpp"

#include <filesystem>
#include <optional>
#include <string>

class CalCoreModel;

namespace sinew {
class CoreModel;
struct ModelData;
} // namespace sinew

namespace sinew::bench {

struct Cal3dFiles {
    std::filesystem::path skeleton;
    std::vector<std::filesystem::path> meshes;
    std::vector<std::filesystem::path> clips;
    std::vector<std::filesystem::path> materials;

    [[nodiscard]] std::vector<std::filesystem::path> all() const;
};

/// Every part of one of Cal3D's sample models. These three throw std::runtime_error if it is not under `assets`.
[[nodiscard]] Cal3dFiles findCal3dSample(const std::string& name, const std::filesystem::path& assets);
[[nodiscard]] std::filesystem::path findGltf(const std::string& name, const std::filesystem::path& assets);
/// Either kind, with all its clips.
[[nodiscard]] ModelData loadWholeModel(const std::string& name, const std::filesystem::path& assets);

struct PartCounts {
    std::size_t bones = 0;
    std::size_t meshes = 0;
    std::size_t clips = 0;
    std::size_t materials = 0;

    bool operator==(const PartCounts& other) const = default;
};

/// Throws std::runtime_error if Cal3D refuses a file.
[[nodiscard]] std::shared_ptr<CalCoreModel> loadWithCal3d(const Cal3dFiles& files);
[[nodiscard]] PartCounts countCal3dParts(CalCoreModel& core);

/// `core` is baked from `data`.
[[nodiscard]] Rig makeRig(const ModelData& data, const CoreModel& core);

/// One model, in the form that each contender starts from.
struct Character {
    std::string name;
    std::shared_ptr<const CoreModel> core;    ///< Has only the clips that are blended.
    std::shared_ptr<const CoreModel> layered; ///< The same, with a mask, and the last clip again as an additive one.
    std::shared_ptr<const ModelData> meshes;  ///< The model without its clips and images.
    std::shared_ptr<const CoreModel> withTangents; ///< Baked from that.
    Rig rig;
    std::optional<Cal3dFiles> cal3d; ///< None for a format that Cal3D does not read.
};

[[nodiscard]] std::vector<std::string> characterNames();
/// Throws std::runtime_error if its files are not under `assets`.
[[nodiscard]] Character loadCharacter(const std::string& name, const std::filesystem::path& assets);

/// In bytes, with all the clips playing.
struct MemoryUse {
    std::size_t model = 0;
    std::size_t crowdMember = 0; ///< Without its palette.
    std::vector<std::size_t> clips;
};

[[nodiscard]] MemoryUse measureMemory(const Character& character);
[[nodiscard]] std::string_view sinewKernels();

std::unique_ptr<ClipSet> makeSinewClipSet(std::shared_ptr<const CoreModel> core);

/// `character` must outlive the contender.
std::unique_ptr<Contender> makeSinewContender(const Character& character);
std::unique_ptr<Contender> makeCal3dContender(const Character& character);

} // namespace sinew::bench
