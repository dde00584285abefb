#pragma once

#include "clip/proportions.hpp"
#include "clip/source.hpp"

#include <core/baked/model.hpp>

namespace sinew::detail {

/// Measures how far a baked clip moves a model from where its exact keys would. A skinned vertex is a weighted mean
/// of points in its bones' boxes, so it strays no further than the boxes' corners; those and the tips of each
/// bone's axes are the probes.
///
/// A probe's error is its distance, weighed as if its figure had the size of the main one. A bone that a clip leaves
/// hidden is measured as if it were shown, since a clip that plays with it may show it.
class ErrorMeter {
public:
    /// `model` needs its skeleton, meshes and palette. `axisLength` is a share of a figure's size.
    ErrorMeter(const BakedModel& model, const Proportions& proportions, float axisLength);

    [[nodiscard]] const BakedSkeleton& skeleton() const { return skeleton_; }

    /// About the worst error of a probe, in the rest pose, for one unit of error in the bone's channel.
    [[nodiscard]] float leverage(std::size_t bone, Channel channel, bool additive) const;

    /// Raises each bone's entry of `errors` to its worst probe at those times. `sources` is by group and channel.
    /// Returns the greatest distance of any probe, in model units.
    float measure(const ClipLayout& clip, bool additive, std::span<const StreamSource> sources,
                  std::span<const float> times, bool seam, std::span<float> errors) const;

private:
    struct SkinProbe {
        Bounds box; // in the bone's space, like `axis`
        float weight = 1.0F;
    };

    struct Probes {
        std::vector<SkinProbe> skins; // one for each weight
        float axis = 0.0F;
        float axisWeight = 1.0F;
        std::array<float, 3> leverage{};
        Vector3 shownScale = Vector3::Ones();
        Vector3 additiveGain = Vector3::Ones(); // an additive clip's scale is relative to the rest pose's
    };

    void addSkin(const BakedModel& model, const Proportions& proportions);
    void findLeverage(float axisLength);
    void showHiddenBones(bool additive, std::span<PoseGroup> exact, std::span<PoseGroup> decoded) const;

    const BakedSkeleton& skeleton_;
    std::vector<Probes> bones_;
    float maxWeightSum_ = 1.0F;
};

} // namespace sinew::detail
