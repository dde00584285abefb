#pragma once

#include "clip/source.hpp"

#include <core/baked/model.hpp>

namespace sinew::detail {

/// Measures how far a baked clip moves a model from where its exact keys would. A skinned vertex is a weighted mean
/// of points in its bones' boxes, so it strays no further than the boxes' corners; those and the tips of each
/// bone's axes are the probes.
class ErrorMeter {
public:
    /// `model` needs its skeleton, meshes and palette. `axisLength` is in model units.
    ErrorMeter(const BakedModel& model, float axisLength);

    [[nodiscard]] const BakedSkeleton& skeleton() const { return skeleton_; }

    /// About how far the furthest probe moves, in the rest pose, for one unit of error in the bone's channel.
    [[nodiscard]] float leverage(std::size_t bone, Channel channel) const { return bones_[bone].leverage[channel]; }

    /// Raises each bone's entry of `errors` to its worst probe at those times. `sources` is by group and channel.
    void measure(const ClipLayout& clip, std::span<const StreamSource> sources, std::span<const float> times, bool seam,
                 std::span<float> errors) const;

private:
    struct Probes {
        Bounds skin; // in the bone's space, like `axis`
        float axis = 0.0F;
        std::array<float, 3> leverage{};
    };

    void addSkin(const BakedModel& model);
    void findLeverage(float axisLength);

    const BakedSkeleton& skeleton_;
    std::vector<Probes> bones_;
    float maxWeightSum_ = 1.0F;
};

} // namespace sinew::detail
