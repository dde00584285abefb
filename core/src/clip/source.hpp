#pragma once

#include <core/baked/skeleton.hpp>
#include <core/data/keys.hpp>

namespace sinew::detail {

/// One channel's components for eight bones. A fourth row that the channel does not use is zero.
using StreamValue = std::array<Lanes, 4>;

/// A span of a clip's time: played once from 0, or as a cycle through the loop's seam.
struct Run {
    float start = 0.0F;
    float end = 0.0F;
    bool seam = false;
};

/// The exact motion that one stream has to follow.
class StreamSource {
public:
    /// `tracks` is by lane, with null where the clip has none.
    StreamSource(const AnimationData& clip, std::span<const TrackData* const, laneCount> tracks, Channel channel,
                 const PoseGroup& rest);

    [[nodiscard]] Channel channel() const { return channel_; }
    [[nodiscard]] const StreamValue& rest() const { return rest_; }
    /// None if nothing moves; otherwise the held run, and then the seam if there is one.
    [[nodiscard]] std::span<const Run> runs() const { return runs_; }
    /// The run's ends and the key times between them, without repeats.
    [[nodiscard]] std::vector<float> keyTimes(const Run& run) const;
    [[nodiscard]] bool mayJump() const { return mayJump_; }
    /// When the lane's keys end, if it moves. STEP keys hold through a loop's seam, so they end with the clip.
    [[nodiscard]] std::optional<float> endOf(std::size_t lane) const;

    /// Rotations have unit length and either sign.
    [[nodiscard]] StreamValue at(float time, bool seam, Side side = Side::After) const;

private:
    struct AnimatedLane {
        std::size_t lane = 0;
        Keys<Vector4> held;
        Keys<Vector4> closed; // with the loop's closing key; empty if it needs none
    };

    template <typename T>
    void addLane(std::size_t lane, const Keys<T>& keys, const AnimationData& clip);

    Channel channel_;
    float duration_;
    StreamValue rest_{};
    StreamValue constants_{};
    std::vector<AnimatedLane> animatedLanes_;
    std::vector<Run> runs_;
    bool mayJump_ = false;
};

} // namespace sinew::detail
