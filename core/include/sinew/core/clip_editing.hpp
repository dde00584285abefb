#pragma once

#include <sinew/core/core_skeleton.hpp>
#include <sinew/core/model_data.hpp>

#include <array>

// Masks, additive clips and root motion, made in a ModelData before it is baked. A call that fails changes nothing.

namespace sinew {

/// Bones to give one weight in a mask.
struct MaskPart {
    std::string bone;        ///< Every bone of this name.
    float weight = 1.0F;     ///< From 0 to 1.
    bool descendants = true; ///< False for the bone alone.
};

/// Bones start at weight 0, and each part overwrites the earlier ones. Add the mask to ModelData::masks, of the model
/// itself or of what extend() adds to it.
SINEW_API Result<MaskData> makeMask(const ModelData& data, std::string name, const std::vector<MaskPart>& parts);
SINEW_API Result<MaskData> makeMask(const CoreSkeleton& skeleton, std::string name, const std::vector<MaskPart>& parts);

/// Turns a clip into its difference from the pose that `reference` has at `seconds`, morph weights too: added to that
/// pose at weight 1, it gives the clip as it was. A property without keys gets none, and adds nothing. `reference` may
/// be the clip itself, and an empty one is the rest pose.
SINEW_API Result<void> makeAdditive(ModelData& data, AnimationId clip, const AnimationData& reference,
                                    float seconds = 0.0F);

struct RootMotionOptions {
    /// The bone that carries the character. By default, of those that the clip moves, the one with most below it,
    /// unless a lower one takes most of those much further, as hips do below a root that only bobs.
    std::optional<BoneId> bone;
    /// Which of the model's x, y and z are taken. By default the two that are not up.
    std::optional<std::array<bool, 3>> axes;
    /// Whether turning about the up axis is taken. A roll, a cartwheel or a fall is no turn.
    bool yaw = true;
};

/// Moves a bone's travel since the clip's start out of the keys and into AnimationData::rootMotion. The clip then
/// plays in place, and moved by its root motion it is as it was, also in the bones that do not hang from that one.
/// Those above it that stay in place and hold no vertices are the character's own frame, and go where he goes.
/// Only properties that change get new keys. By default a clip in which the body stands while a part of it moves, such
/// as a wave, is left as it is. Fails if the clip is additive, has root motion already, or by default moves no bone.
SINEW_API Result<void> extractRootMotion(ModelData& data, AnimationId clip, const RootMotionOptions& options = {});

} // namespace sinew
