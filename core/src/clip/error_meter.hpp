#pragma once

#include "clip/proportions.hpp"
#include "clip/source.hpp"

#include <core/baked/model.hpp>

namespace sinew::detail {

/// The bones that a clip has tracks for, and all below them. No others can be in error.
struct MovedBones {
    struct Bone {
        std::uint32_t bone;
        std::int32_t parent; // in this list; -1 if the parent does not move
        std::uint32_t end;   // its descendants follow it, up to here
        std::uint32_t group; // in `groups`
        std::uint32_t lane;  // in that group
    };

    std::vector<Bone> bones;
    std::vector<std::uint32_t> groups; // those that hold them, in order
};

/// Measures how far a baked clip moves a model from where its exact keys would. A skinned vertex is a weighted mean
/// of points in its bones' boxes, so it strays no further than the boxes' corners; those and the tips of each
/// bone's axes are the probes.
///
/// A probe's error is its distance, weighed as if its figure had the size of the main one. A bone that a clip leaves
/// hidden is measured as if it were shown, since a clip that plays with it may show it.
class ErrorMeter {
public:
    struct SkinProbe {
        Bounds box; // in the bone's space, like `axis`
        float weight = 1.0F;
    };

    struct Probes {
        std::vector<SkinProbe> skins; // one for each weight
        float axis = 0.0F;
        float axisWeight = 1.0F;
        std::array<float, 3> leverage{};
        float nearLeverage = 0.0F; // of its rotation, if its children could make up for the error
        Vector3 shownScale = Vector3::Ones();
        Vector3 additiveGain = Vector3::Ones(); // an additive clip's scale is relative to the rest pose's

        /// What a clip's scale on one axis is multiplied by, and then counts as.
        [[nodiscard]] float gain(int along, bool additive) const { return additive ? additiveGain[along] : 1.0F; }
        [[nodiscard]] float shown(int along, float scale) const {
            return std::abs(scale) < 0.5F * std::abs(shownScale[along]) ? shownScale[along] : scale;
        }
    };

    /// The worst of some times.
    struct Errors {
        void merge(const Errors& other);
        [[nodiscard]] float worst() const;

        std::vector<float> bones; // of each moved bone's probes, as they are weighed
        float furthest = 0.0F;    // of any probe, in model units
    };

    /// `model` needs its skeleton, meshes and palette. `axisLength` is a share of a figure's size.
    ErrorMeter(const BakedModel& model, const Proportions& proportions, float axisLength);

    [[nodiscard]] const BakedSkeleton& skeleton() const { return skeleton_; }
    [[nodiscard]] const Probes& probes(std::size_t bone) const { return bones_[bone]; }
    /// The largest of any vertex, by which a SkinProbe's error is multiplied.
    [[nodiscard]] float weightSum() const { return weightSum_; }
    /// The turn and the scale of the bone's parent at rest, with hidden bones shown.
    [[nodiscard]] Eigen::Matrix3d restingParent(std::size_t bone) const;
    [[nodiscard]] MovedBones bonesMovedBy(const AnimationData& clip) const;

    /// About the worst error of a probe, in the rest pose, for one unit of error in the bone's channel.
    [[nodiscard]] float leverage(std::size_t bone, Channel channel, bool additive) const;
    /// The same if each morph's weight is off by its entry of `errors`, all in the worst direction.
    [[nodiscard]] float morphError(std::span<const float> errors) const;

    /// `sources` is by group and channel, and `times` never fall. Streams of frames count as exact while the clip has
    /// no segments.
    [[nodiscard]] Errors measure(const ClipLayout& clip, bool additive, std::span<const StreamSource> sources,
                                 const MovedBones& moved, std::span<const float> times, bool seam) const;

private:
    /// How far a submesh's vertices move for each unit of a morph's weight, as probes are weighed.
    struct MorphReach {
        std::uint32_t morph;
        float distance;
    };

    void addSkin(const BakedModel& model, const Proportions& proportions);
    void findLeverage(float axisLength);
    void findRestingFrames();
    void orderDepthFirst();
    void showHiddenBone(const MovedBones::Bone& bone, bool additive, PoseGroup& exact, PoseGroup& decoded) const;

    const BakedSkeleton& skeleton_;
    std::vector<Probes> bones_;
    std::vector<Eigen::Matrix3d> resting_;
    std::vector<std::uint32_t> depthFirst_;
    std::vector<std::uint32_t> descendants_;            // by bone: how many
    std::vector<std::vector<MorphReach>> morphReaches_; // by submesh that has morphs
    float weightSum_ = 1.0F;
};

} // namespace sinew::detail
