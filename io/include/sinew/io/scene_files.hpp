#pragma once

#include <sinew/core/core_assembly.hpp>
#include <sinew/core/core_scene.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/save.hpp>

// None of these functions throws, and all may run on separate threads.
namespace sinew {

/// Reads and validates one scene: a scene XML or .sinew file, or static MDM files. Those that are followed by LOD
/// settings are levels of detail, finest first; others lie side by side. The files of one model, alone or among them,
/// add a node that holds it. Models are loaded as by loadAsset().
[[nodiscard]] SINEW_API Result<SceneData> loadSceneData(const std::filesystem::path& file,
                                                        const LoadOptions& options = {});
[[nodiscard]] SINEW_API Result<SceneData> loadSceneData(std::span<const std::filesystem::path> files,
                                                        const LoadOptions& options = {});
[[nodiscard]] SINEW_API Result<SceneData> loadSceneData(std::initializer_list<std::filesystem::path> files,
                                                        const LoadOptions& options = {});

/// Reads a scene from the files that loadSceneData() takes, and bakes it with LoadOptions::bake. The result never
/// changes, so any number of Scenes on any threads may share it.
[[nodiscard]] SINEW_API Result<std::shared_ptr<const CoreScene>> loadCoreScene(const std::filesystem::path& file,
                                                                               const LoadOptions& options = {});
[[nodiscard]] SINEW_API Result<std::shared_ptr<const CoreScene>>
loadCoreScene(std::span<const std::filesystem::path> files, const LoadOptions& options = {});
[[nodiscard]] SINEW_API Result<std::shared_ptr<const CoreScene>>
loadCoreScene(std::initializer_list<std::filesystem::path> files, const LoadOptions& options = {});

/// Reads and bakes one model for use in a scene, and remembers its files, so that a saved scene can refer to them.
/// An MDM model comes with its assembly: every level of detail, the spare parts, lights, dummies and user data. Such
/// a model cannot be pruned. Fails with InvalidArgument for the files of a scene.
[[nodiscard]] SINEW_API Result<AssetData> loadAsset(const std::filesystem::path& file, const LoadOptions& options = {});
[[nodiscard]] SINEW_API Result<AssetData> loadAsset(std::span<const std::filesystem::path> files,
                                                    const LoadOptions& options = {});
[[nodiscard]] SINEW_API Result<AssetData> loadAsset(std::initializer_list<std::filesystem::path> files,
                                                    const LoadOptions& options = {});

/// Validates the scene and encodes it as XML, which refers to its assets by paths from the folder of `file`. Meshes
/// and models that came from no file, or from outside SaveOptions::root, become .sinew files in that folder, named as
/// encodeModel() names its parts; an MDM model from outside is copied into a folder there, with its textures.
/// `file` itself comes last. SaveOptions::up is recorded, and nothing is rotated.
/// If `file` ends in .sinew, it is the only file, and holds copies of all the assets.
[[nodiscard]] SINEW_API Result<std::vector<OutputFile>>
encodeScene(const SceneData& scene, const std::filesystem::path& file, const SaveOptions& options = {});

/// Writes the files that encodeScene() gives to the disk. A save that fails leaves every older file as it was.
SINEW_API Result<void> saveScene(const SceneData& scene, const std::filesystem::path& file,
                                 const SaveOptions& options = {});

} // namespace sinew
