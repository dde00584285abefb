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

struct Cues : CuesLayout {
    Buffer<Marker> markers;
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
