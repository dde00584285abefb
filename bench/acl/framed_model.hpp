#pragma once

#include "acl/acl_clips.hpp"

#include <sinew/core/model_data.hpp>

#include <functional>

namespace sinew::bench {

/// In millimetres, over every bone in every frame.
struct FrameErrors {
    float worst = 0.0F;
    float percentile99 = 0.0F;
};

/// A model's skeleton, and its clips at 30 frames a second, since ACL takes only even frames. Both libraries get these.
struct FramedModel {
    /// How far from a bone its error is taken, in millimetres. It is ACL's default.
    static constexpr float shell = 30.0F;

    /// Writes the local transforms of a clip's frame.
    using Sample = std::function<void(std::size_t clip, std::size_t frame, std::span<RigBone> bones)>;

    /// It leaves out the clips that are single poses.
    explicit FramedModel(ModelData source);

    /// Of the tips of each bone's axes, in model space.
    [[nodiscard]] FrameErrors measure(const Sample& sample) const;

    ModelData data;
    std::vector<RigBone> rest;
    std::vector<FramedClip> clips;
    float millimetre = 0.0F; ///< In model units, if the figure's longest side is figureMetres.
    float diagonal = 0.0F;   ///< Of the skeleton, which is what sinew's tolerance is a share of.
};

[[nodiscard]] RigBone toRigBone(std::int32_t parent, const Transform& transform);

} // namespace sinew::bench
