#pragma once

#include <core/baked/skeleton.hpp>
#include <core/clip/decoder.hpp>
#include <core/data/keys.hpp>

#include <optional>

namespace sinew::detail {

/// A span of a clip's time: played once from 0, or as a cycle through the loop's seam.
struct Run {
    float start = 0.0F;
    float end = 0.0F;
    bool seam = false;
};

/// Gathers lists of times, of which most are usually alike, into one in order and without repeats.
class TimeSet {
public:
    void add(std::span<const float> times);
    [[nodiscard]] std::vector<float> take();

private:
    std::vector<float> times_;
    std::size_t latest_ = 0; // where the last list that was added begins
};

/// The exact motion that one stream has to follow.
class StreamSource {
public:
    StreamSource() = default;
    /// `tracks` is by lane, with null where the clip has none.
    StreamSource(const AnimationData& clip, std::span<const TrackData* const, laneCount> tracks, Channel channel,
                 const PoseGroup& rest);
    /// For morphs, which rest at 0 and have no seam.
    StreamSource(float duration, std::span<const Keys<float>* const, laneCount> weights);

    /// The same with all the other lanes at rest.
    [[nodiscard]] StreamSource only(std::size_t lane) const;

    [[nodiscard]] Channel channel() const { return channel_; }
    [[nodiscard]] const StreamValue& rest() const { return rest_; }
    /// None if nothing moves; otherwise the held run, and then the seam if there is one.
    [[nodiscard]] std::span<const Run> runs() const { return runs_; }
    /// The key times of all the lanes that move, brought within the clip.
    [[nodiscard]] std::span<const float> keyTimes() const { return times_; }
    /// The run's ends and the key times between them, without repeats.
    [[nodiscard]] std::vector<float> keyTimes(const Run& run) const;
    /// Of all the lanes that move.
    [[nodiscard]] std::size_t keyCount() const;
    [[nodiscard]] bool mayJump() const { return mayJump_; }
    [[nodiscard]] bool hasSplines() const { return hasSplines_; }
    /// When the lane's keys end, if it moves. STEP keys hold through a loop's seam, so they end with the clip.
    [[nodiscard]] std::optional<float> endOf(std::size_t lane) const;

    /// Rotations have unit length and either sign.
    [[nodiscard]] StreamValue at(float time, bool seam, Side side = Side::After) const;
    /// The same at rising times.
    void at(std::span<const float> times, bool seam, std::span<StreamValue> values) const;

private:
    struct AnimatedLane {
        [[nodiscard]] const Keys<Vector4>& keys(bool seam) const {
            return seam && !closed.times.empty() ? closed : held;
        }

        std::size_t lane = 0;
        Keys<Vector4> held;
        Keys<Vector4> closed; // with the loop's closing key; empty if it needs none
    };

    template <typename T>
    void addLane(std::size_t lane, const Keys<T>& keys, bool closeLoop);
    void survey();
    [[nodiscard]] Vector4 evaluate(const KeysView<Vector4>& keys, float time, Side side) const;

    Channel channel_ = RotationChannel;
    float duration_ = 0.0F;
    StreamValue rest_{};
    StreamValue constants_{};
    std::vector<AnimatedLane> animatedLanes_;
    std::vector<Run> runs_;
    std::vector<float> times_;
    bool mayJump_ = false;
    bool hasSplines_ = false;
};

} // namespace sinew::detail
