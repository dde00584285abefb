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

/// How a layer joins the others. Within a LayerGroup's number, Mix layers lie at the bottom and Additive ones on top.
enum class LayerBlend : std::uint8_t {
    Mix, ///< By relative weight, as its LayerMode says. Cycles that are alone show in full at any weight above 0.
    /// Takes its weight as a share of each property that it has keys for, up to what earlier Override layers of its
    /// group left. The rest goes to what lies beneath.
    Override,
    /// Adds the clip's difference from the rest pose, times its weight, which counts up to 16. Later layers are added
    /// first. A clip that isAdditive() plays this way whatever its layer says.
    Additive,
    /// As Override, but rotations are blended in model space, so a bone faces as it does in the clip whatever the
    /// layers beneath do to its parents: an aim over a strafe.
    ModelSpace,
};

/// Where a layer lies in the stack, and how much its group shows. Groups are applied from the lowest number up, each
/// over the pose that the lower ones gave. A group's layers have one number, one blend and, for Mix, one mode, and they
/// all carry its weight.
class LayerGroup {
public:
    static constexpr std::uint8_t top = 255;

    /// The lowest group, at full weight.
    constexpr LayerGroup() noexcept = default;
    /// The weight is kept from 0 to 1, to within 1.2e-7, and one that is not a number counts as 0.
    constexpr explicit LayerGroup(std::uint8_t number, float weight = 1.0F) noexcept
        : bits_(static_cast<std::uint32_t>((weight > 0.0F ? (weight < 1.0F ? weight : 1.0F) : 0.0F) * one) << 8U |
                number) {}

    [[nodiscard]] constexpr std::uint8_t number() const noexcept { return static_cast<std::uint8_t>(bits_); }
    [[nodiscard]] constexpr float weight() const noexcept { return static_cast<float>(bits_ >> 8U) / one; }
    constexpr bool operator==(const LayerGroup&) const noexcept = default;

private:
    static constexpr float one = 0x1p23F;

    std::uint32_t bits_ = 1U << 31U; // the weight in fixed point above the number, which keeps a Layer small
};

/// One playing clip. A list of these is all that a pose depends on.
struct Layer {
    AnimationId clip{};
    float time = 0.0F;   ///< Seconds into the clip.
    float weight = 1.0F; ///< Not negative.
    LayerMode mode = LayerMode::Cycle;
    LayerBlend blend = LayerBlend::Mix;
    MaskId mask = noMask; ///< Multiplies the weight bone by bone. It has no effect on morph weights.
    LayerGroup group;
};

/// Writes the clip's local pose at `time`, in seconds, which wraps or is clamped as `mode` says. Bones without a track
/// get their rest pose. Any time costs the same.
SINEW_API Result<void> sample(const CoreAnimation& clip, float time, LayerMode mode, Pose& pose);

/// Samples and blends any number of layers, over the rest pose. Each property of a bone is blended on its own, and a
/// layer without keys for it leaves it to what lies beneath. "How weights combine" in the manual has the rules.
SINEW_API Result<void> blendLayers(const CoreModel& core, std::span<const Layer> layers, Pose& pose);

/// Moves `pose` towards `other` by `share`, from 0 to 1, with rotations on the shorter arc.
SINEW_API Result<void> blendPoses(Pose& pose, const Pose& other, float share);

} // namespace sinew
