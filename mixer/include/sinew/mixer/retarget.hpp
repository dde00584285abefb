#pragma once

#include <sinew/core/ids.hpp>
#include <sinew/core/model_data.hpp>

#include <span>

// Clips for one skeleton from those of another. This works on plain data, before baking, and uses operator new.

namespace sinew {

/// A bone of the skeleton that a clip was made for, and the bone of another skeleton that is to follow it.
struct BonePair {
    BoneId source{};
    BoneId target{};

    bool operator==(const BonePair&) const = default;
};

/// Which bones of two skeletons correspond.
struct BoneMap {
    std::vector<BonePair> pairs; ///< No target is in it twice.
    /// The bones that are in no pair. Such a source bone counts only through those below it, and such a target bone
    /// stays at rest.
    std::vector<BoneId> unmappedSources;
    std::vector<BoneId> unmappedTargets;
};

/// Pairs two humanoids by the usual names of Biped, Mixamo, Unreal and Blender rigs, and other skeletons by equal
/// names. `given` pairs take the place of guesses for their bones. Fails for invalid bones, an unknown id or a target
/// given twice.
SINEW_API Result<BoneMap> guessBoneMap(const ModelData& source, const ModelData& target,
                                       std::span<const BonePair> given = {});

/// How retarget() makes its clip.
struct RetargetOptions {
    float keysPerSecond = 60.0F; ///< The rate at which the new clip is sampled. Above 0.
    /// Lifts or lowers the body so that its lowest foot is as far from the floor as the source's, to scale. Both
    /// skeletons must stand on their floor in their rest pose.
    bool keepFeetDown = true;
};

/// A clip for `target` that moves as `clip` moves `source`, whatever their rest poses, proportions, units and up axes.
/// Arms and legs point as the source's do, other bones rotate from their rest pose as the source's do, and the body
/// travels in proportion to its legs. Markers, root motion and morphs of the same name come along. Bones
/// that `clip` takes no part in get no keys, so a clip for the arms alone stays one; but one with keys for the hips
/// also gets them wherever the rest poses differ.
/// Fails for invalid data, no pairs, a target paired twice or an additive clip.
SINEW_API Result<AnimationData> retarget(const ModelData& source, const AnimationData& clip, const ModelData& target,
                                         std::span<const BonePair> pairs, const RetargetOptions& options = {});

} // namespace sinew
