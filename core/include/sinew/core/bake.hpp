#pragma once

#include <sinew/core/allocator.hpp>
#include <sinew/core/core_model.hpp>
#include <sinew/core/executor.hpp>

#include <functional>

namespace sinew {

/// What BakeOptions::progress is told.
struct BakeProgress {
    std::size_t done = 0;  ///< Meshes and clips baked so far.
    std::size_t total = 0; ///< Meshes and clips in all.
    /// About how much of the next one is done, below 1. It is above 0 only in the calls from within a long clip.
    float fraction = 0.0F;
};

struct BakeOptions {
    /// How far a baked clip may stray from its exact keys, as a fraction of the size of the figure that it moves: the
    /// diagonal of that figure's bounds at rest, without scenery or props that are huge or far away. It is measured in
    /// model space, between keys too, at the skin and at every bone's origin and axis tips, with hidden bones shown.
    /// Morph tracks share in it, and no weight of theirs is off by more than this number itself.
    float tolerance = 1e-4F;
    /// How long those axes are, as a fraction of the same size: the reach of whatever a bone may hold.
    float axisLength = 0.25F;
    /// If set, submeshes without tangents get them from this UV set; those without the set get arbitrary ones.
    /// They follow MikkTSpace's conventions, so vertices are split where the texture is mirrored.
    std::optional<std::uint32_t> tangentUvSet;
    /// Data beyond these is refused with ErrorCode::LimitExceeded.
    Limits limits;
    /// Holds the result; null for the default. The baker's working memory comes from operator new.
    Allocator* allocator = nullptr;
    /// If set, is told of a clip that cannot meet the tolerance, for want of float precision or for wild splines.
    Warnings* warnings = nullptr;
    /// Called on the baking thread after each mesh and clip, and between the steps of a long clip. An error
    /// that it returns ends the bake. It must not throw.
    std::function<Result<void>(const BakeProgress&)> progress;
    /// Shares the work among its workers; null keeps it on the calling thread. The result is the same either way. The
    /// allocator is called on the baking thread only.
    Executor* executor = nullptr;
};

/// Validates `data` and builds the shared, immutable form of it. The model keeps no reference to `data`, and separate
/// bakes may run on separate threads.
SINEW_API Result<std::shared_ptr<const CoreModel>> bake(const ModelData& data, const BakeOptions& options = {});

/// A new model with more parts, which shares the baked data of `base` and keeps all its ids. It has the copyright of
/// both, and the base's own `name` and `extras` unless those are empty.
/// The skins, morphs, meshes, animations, materials, images and masks of `additions` go after the base's.
/// - Without bones, its indices count from the start of the joined lists. Material sets replace the base's.
/// - With the base's bones, up axis and rest pose, as when parts are loaded with their skeleton, its indices are its
///   own. Where the base has a morph or mask of the same name, that one serves. No materials or images are added, and
///   meshes that come with materials are refused.
SINEW_API Result<std::shared_ptr<const CoreModel>> extend(const CoreModel& base, const ModelData& additions,
                                                          const BakeOptions& options = {});

} // namespace sinew
