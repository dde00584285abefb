#pragma once

#include <core/baked/storage.hpp>
#include <core/data/keys.hpp>
#include <core/math/travel.hpp>
#include <sinew/core/core_animation.hpp>

namespace sinew::detail {

/// What a clip holds beside its poses. In the bytes, the list of markers follows.
struct CuesLayout {
    bool additive = false;
    std::int32_t rootBone = -1;
    KeysView<Vector3> rootTranslation;
    KeysView<float> rootYaw;

    template <typename Archive>
    void visit(Archive& archive) {
        archive(additive, rootBone, rootTranslation.interpolation, rootTranslation.times, rootTranslation.values,
                rootYaw.interpolation, rootYaw.times, rootYaw.values);
    }
};

/// Where a marker begins, or where one that has a duration ends.
struct MarkerEdge {
    float time = 0.0F;        // within the clip
    std::uint32_t marker = 0; // index into Cues::markers
    bool closes = false;
    bool wraps = false; // it closes past the seam of a cycle; an action ends first
};

struct Cues : CuesLayout {
    /// Whether any marker has a duration.
    [[nodiscard]] bool hasWindows() const { return edges.size() > markers.size(); }

    Buffer<Marker> markers;
    /// In order of time. At one time those that close come first, and then those that open in the markers' order.
    Buffer<MarkerEdge> edges;
    /// How far one loop travels, in model units. It is 0 if the root only sways.
    double stride = 0.0;
    /// Of each sync marker, in time order from the one whose name sorts first, and a loop on where need be.
    Buffer<double> syncTimes;
    UpAxis up = UpAxis::Y; // the model's
    Storage storage;       // empty for a clip that has none of this

    [[nodiscard]] bool hasRootMotion() const { return !rootTranslation.times.empty() || !rootYaw.times.empty(); }
};

/// Where the root is at a time within the clip.
Travel rootAt(const Cues& cues, double time) noexcept;
/// Between two times within a clip whose root has keys of translation, and has no yaw.
Eigen::Vector3d straightTravel(const Cues& cues, double from, double to) noexcept;
/// CoreAnimation::rootMotion() before it is rounded.
Travel rootTravel(const Cues& cues, double duration, double from, double to) noexcept;

} // namespace sinew::detail
