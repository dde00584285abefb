#pragma once

#include <sinew/core/ids.hpp>
#include <sinew/core/root_motion.hpp>

#include <span>
#include <string_view>

namespace sinew {

/// See MarkerData. The name lives as long as the clip.
struct Marker {
    std::string_view name;
    float time = 0.0F;
    bool sync = false;
};

/// A baked clip of a CoreModel.
class SINEW_API CoreAnimation {
public:
    CoreAnimation(const CoreAnimation&) = delete;
    CoreAnimation& operator=(const CoreAnimation&) = delete;

    [[nodiscard]] std::string_view name() const noexcept;
    /// Seconds; 0 for a single pose.
    [[nodiscard]] float duration() const noexcept;
    /// Whether the clip takes part in that bone.
    [[nodiscard]] bool hasTrack(BoneId bone) const noexcept;

    /// See AnimationData::additive.
    [[nodiscard]] bool isAdditive() const noexcept;
    /// In order of time; those at one time stay in the order given.
    [[nodiscard]] std::span<const Marker> markers() const noexcept;

    [[nodiscard]] bool hasRootMotion() const noexcept;
    /// The travel from one time to another, in either direction, without a pose. Times outside the clip lie in
    /// earlier or later loops, every one of which counts, at no extra cost. None if a time is not finite.
    [[nodiscard]] RootMotion rootMotion(double fromSeconds, double toSeconds) const noexcept;

    /// Size of the baked data.
    [[nodiscard]] std::size_t byteSize() const noexcept;
    /// The largest distance from the exact keys that the baker measured, in model units: see BakeOptions.
    [[nodiscard]] float worstError() const noexcept;

protected:
    CoreAnimation() = default;
    ~CoreAnimation() = default;
};

} // namespace sinew
