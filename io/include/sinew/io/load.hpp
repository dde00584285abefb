#pragma once

#include <sinew/core/bake.hpp>
#include <sinew/core/model_data.hpp>
#include <sinew/io/file_system.hpp>
#include <sinew/io/lod.hpp>

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// The switches of Cal3D's loader. Other formats ignore them.
struct Cal3dOptions {
    /// Rotates Z-up to Y-up, through the root bones and their keys. Vertices without influences stay as they are.
    bool rotateXAxis = false;
    /// v becomes 1 - v.
    bool invertV = false;
    /// Makes the triangles of binary meshes clockwise. As in Cal3D, XML meshes stay as they are.
    bool flipWinding = false;
};

struct MdmOptions {
    /// The part numbers that a joint model takes from its collections; if empty, all.
    std::vector<std::uint32_t> parts;
};

/// Drops the bones that move no vertex, with their tracks. The rest keep their order, `source` and poses.
/// A model without meshes keeps the bones that its clips move.
struct PruneOptions {
    bool enabled = false;
    /// Names of bones to keep all the same, such as sockets. One that no bone has fails the load with NotFound.
    std::vector<std::string> keep;
};

/// Settings for one load. The defaults suit ordinary files; lower the `limits` for files that you do not trust.
struct LoadOptions {
    /// Null means the disk. Used only during the call.
    const FileSystem* fileSystem = nullptr;
    /// Files may refer only to files under this folder, once links are followed.
    /// If empty, it is the parent of the folder of each file named in the call, without what is hidden there. Where
    /// that parent is or holds the user's home folder, only its folders with a name such as `textures` count.
    std::filesystem::path root;
    Limits limits;
    /// If set, a load that succeeds appends what it skipped or repaired.
    Warnings* warnings = nullptr;
    Cal3dOptions cal3d;
    MdmOptions mdm;
    PruneOptions prune;
    /// If set, meshes without LOD get it from generateLod(). Set the `limits` above: others in here are refused.
    std::optional<LodOptions> generateLod;
    /// For loadCoreModel. Set the `limits` and `warnings` above: others in here are refused.
    BakeOptions bake;
    /// Clears SubmeshData::flatShaded, so that glTF meshes without normals get smooth ones and keep their vertices.
    bool smoothNormals = false;
};

/// A file that is already in memory. It can refer to other files only if LoadOptions::fileSystem is set.
struct MemoryFile {
    std::span<const std::byte> bytes;
    /// Stands for its path: in messages, in the names of its parts, and as the start of its references.
    std::string_view name = "memory";
};

/// Reads and validates one model, from a single file or from its parts. Formats are recognised by content.
/// After a glTF file, further ones add their clips, which bind to its bones and morphs by name.
/// An MDM model gives the finest level of its fitted parts, and the files of a scene give its flatten().
/// A .sinew file must come alone, and gives CoreModel::toData(). A format that this build has switched off fails with
/// Unsupported.
/// Meshes, clips and materials are numbered in the order given. Never throws; loads may run on separate threads.
[[nodiscard]] SINEW_API Result<ModelData> loadModelData(const std::filesystem::path& file,
                                                        const LoadOptions& options = {});
[[nodiscard]] SINEW_API Result<ModelData> loadModelData(std::span<const std::filesystem::path> files,
                                                        const LoadOptions& options = {});
[[nodiscard]] SINEW_API Result<ModelData> loadModelData(std::initializer_list<std::filesystem::path> files,
                                                        const LoadOptions& options = {});
[[nodiscard]] SINEW_API Result<ModelData> loadModelData(const MemoryFile& file, const LoadOptions& options = {});

/// Reads a model from the files that loadModelData() takes, and bakes it with LoadOptions::bake. The result never
/// changes, so any number of characters on any threads may share it. Never throws.
/// A .sinew file is never baked again, so `prune`, `generateLod`, and tangents or smooth normals that it lacks are
/// refused. It is read into memory from `bake.allocator`, so the file may change afterwards. viewCooked() uses bytes
/// where they lie.
[[nodiscard]] SINEW_API Result<std::shared_ptr<const CoreModel>> loadCoreModel(const std::filesystem::path& file,
                                                                               const LoadOptions& options = {});
[[nodiscard]] SINEW_API Result<std::shared_ptr<const CoreModel>>
loadCoreModel(std::span<const std::filesystem::path> files, const LoadOptions& options = {});
[[nodiscard]] SINEW_API Result<std::shared_ptr<const CoreModel>>
loadCoreModel(std::initializer_list<std::filesystem::path> files, const LoadOptions& options = {});
[[nodiscard]] SINEW_API Result<std::shared_ptr<const CoreModel>> loadCoreModel(const MemoryFile& file,
                                                                               const LoadOptions& options = {});

/// The kinds of file that identify() tells apart. A CookedScene is a .sinew file that loads as a model too.
enum class FileFormat : std::uint8_t {
    Unknown,
    Cooked,
    Gltf,
    Cal3d,
    MdmModel,
    MdmScene,
    MdmSettings,
    SceneXml,
    CookedScene
};

/// What the bytes start as, be they sound or damaged. The first 64 KiB of a file are enough. Formats that
/// this build has switched off are identified too.
[[nodiscard]] SINEW_API FileFormat identify(std::span<const std::byte> bytes) noexcept;

/// Meshes and clips loaded without their skeleton get a root bone at the origin for each id up to the highest that
/// they use. This tells such a bone from a real one.
[[nodiscard]] SINEW_API bool isPlaceholder(const BoneData& bone) noexcept;

} // namespace sinew
