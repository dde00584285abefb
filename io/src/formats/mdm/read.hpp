#pragma once

#include "formats/mdm/levels.hpp"

#include <sinew/core/core_assembly.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/texture_animation.hpp>

// These throw Failure, and leave validation to their caller.
namespace sinew::io::mdm {

/// A CoreAssembly before it is baked.
struct AssemblyData {
    ModelData model;
    std::vector<PartData> parts;
    std::vector<NodeData> attachments;
};

enum class Keep : std::uint8_t {
    Everything,
    FittedFinest, ///< Only the meshes that a new Model shows, and no table of parts. The bones are the same.
};

/// From groups that are all static scenes, side by side.
SceneData readScene(std::span<const FileGroup> groups, LoadContext& context);

/// From one or more groups, none of them a static scene.
AssemblyData readAssembly(std::span<const FileGroup> groups, const MdmOptions& options, Keep keep,
                          LoadContext& context);

/// From the first of the files.
std::vector<TextureAnimationData> readTextureAnimations(std::span<const SourceFile> files, const LoadOptions& options,
                                                        LoadContext& context);

std::vector<FileGroup> groupFiles(std::span<const SourceFile> files);

} // namespace sinew::io::mdm
