#pragma once

#include <sinew/core/pose.hpp>

#include <span>

// Stateless functions from time to pose, for engines with their own animation graph. None allocates, and threads may
// call them at once on separate poses. Each fails, changing nothing, if a pose or clip belongs to another skeleton or a
// number is not finite.

namespace sinew {

/// Whether a layer loops or plays once.
enum class LayerMode : std::uint8_t {
    Cycle,  ///< Time wraps, and a clip baked with `closeLoop` returns to its first keys. Gets what actions leave.
    Action, ///< Time is clamped to the clip. Actions take their share of a bone first, up to a total weight of 1.
};

/// How a layer joins the others. Wherever they are in the list, Mix layers lie at the bottom and Additive ones on top.
enum class LayerBlend : std::uint8_t {
    Mix, ///< By relative weight, as its LayerMode says: alone on a bone, any weight above 0 gives the whole clip.
    /// Takes its weight as a share of the bone, up to what earlier Override layers left. The rest goes to the Mix
    /// layers, or without any to the rest pose.
    Override,
    /// Adds the clip's difference from the rest pose, times its weight, which counts up to 16. Later layers are added
    /// first. A clip that isAdditive() plays this way whatever its layer says.
    Additive,
};

/// One playing clip. A list of these is all that a pose depends on.
struct Layer {
    AnimationId clip{};
    float time = 0.0F;   ///< Seconds into the clip.
    float weight = 1.0F; ///< Not negative.
    LayerMode mode = LayerMode::Cycle;
    LayerBlend blend = LayerBlend::Mix;
    MaskId mask = noMask; ///< Multiplies the weight bone by bone. It has no effect on morph weights.
};

/// Writes the clip's local pose at `time`, in seconds, which wraps or is clamped as `mode` says. Bones without a track
/// get their rest pose. Any time costs the same.
SINEW_API Result<void> sample(const CoreAnimation& clip, float time, LayerMode mode, Pose& pose);

/// Samples and blends any number of layers. For each bone, the Mix layers of one mode that have a track for it are
/// folded pairwise in list order, by relative weight, and a bone that none with weight moves gets its rest pose.
/// Override and Additive layers then change the bones that they have tracks for.
SINEW_API Result<void> blendLayers(const CoreModel& core, std::span<const Layer> layers, Pose& pose);

/// Moves `pose` towards `other` by `share`, from 0 to 1, with rotations on the shorter arc.
SINEW_API Result<void> blendPoses(Pose& pose, const Pose& other, float share);

} // namespace sinew
