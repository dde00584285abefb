#pragma once

#include <sinew/core/bake.hpp>
#include <sinew/io/output_file.hpp>

#include <functional>

namespace sinew {

class FileSystem;

struct SaveProgress {
    std::size_t done = 0; ///< Images, meshes and clips encoded so far.
    std::size_t total = 0;
    float fraction = 0.0F; ///< About how much of the next one is done. It is above 0 only while a long clip is baked.
};

struct Cal3dSaveOptions {
    /// Writes the parts as XML in place of binary.
    bool xml = false;
};

struct SaveOptions {
    /// Which axis of the input is up; by default the model's own. The output is rotated to be upright in its
    /// format: Y-up in glTF, Z-up in Cal3D. A .sinew file keeps the frame, and only records the axis.
    std::optional<UpAxis> up;
    /// A bone track that ends before its clip returns to its first key by the end, in place of holding its last.
    /// In a .sinew file this sets AnimationData::closeLoop, so it acts when the clip plays as a cycle.
    bool closeLoops = false;
    /// Where the model's textures are read. Null means the disk. Used only during the call.
    const FileSystem* fileSystem = nullptr;
    Limits limits;
    /// If set, a save that succeeds appends what the format cannot hold, and the textures that could not be read.
    Warnings* warnings = nullptr;
    /// Called on the saving thread, before any file is written. An error that it returns ends the save.
    std::function<Result<void>(const SaveProgress&)> progress;
    Cal3dSaveOptions cal3d;
    /// For ModelData saved as .sinew. Set the `limits`, `warnings` and `progress` above: others in here are refused.
    BakeOptions bake;
    /// For a scene: the LoadOptions::root that it will be loaded with. Assets outside it are copied, not referred to.
    std::filesystem::path root;
};

/// Validates the model and encodes it in memory, in the format that the extension of `file` names: .glb, .gltf,
/// .sinew, or .cfg for Cal3D. `file` itself comes last in the result; any others lie in its folder, and their names
/// start with its stem. They get a number where the disk has a file of that name, unless an earlier save of `file`
/// made it. Fails if the result would not load under the same limits, or if a pipe would need files beside it.
/// Fails with Unsupported for a format that this build has switched off. Never throws; saves may run on separate
/// threads.
[[nodiscard]] SINEW_API Result<std::vector<OutputFile>>
encodeModel(const ModelData& model, const std::filesystem::path& file, const SaveOptions& options = {});

/// A .sinew file gets the baked data as it is, with the textures embedded. Other formats get CoreModel::toData(), so
/// clips are as they were baked, not as they were loaded.
[[nodiscard]] SINEW_API Result<std::vector<OutputFile>>
encodeModel(const CoreModel& model, const std::filesystem::path& file, const SaveOptions& options = {});

/// Writes the model to the disk, in the format that the extension of `file` names, with any parts beside it that the
/// format needs. A save that fails leaves every older file as it was, and adds no warning. Never throws.
SINEW_API Result<void> saveModel(const ModelData& model, const std::filesystem::path& file,
                                 const SaveOptions& options = {});
SINEW_API Result<void> saveModel(const CoreModel& model, const std::filesystem::path& file,
                                 const SaveOptions& options = {});

} // namespace sinew
