#pragma once

#include <sinew/core/model_data.hpp>

#include <span>

// Formats want keys at rising times inside the clip. Writers choose such times here, and evaluate the source at them.
// The templates exist for Vector3 and Quaternion.
#include <map>

namespace sinew::io {

/// Collects times from 0 to `end`, both included.
class SampleTimes {
public:
    explicit SampleTimes(float end) : end_(end), times_{0.0F, end} {}

    /// Ignores those outside.
    void add(std::span<const float> times);

    /// Adds enough that straight lines between them follow the keys. A jump becomes a ramp of 0.1 ms that ends at
    /// its time, and a spline is cut into pieces.
    template <typename T>
    void follow(const Keys<T>& keys);
    void follow(const MorphTrackData& track);

    /// Rising, without repeats.
    [[nodiscard]] std::vector<float> sorted() const;

private:
    void add(float time) { add({&time, 1}); }

    float end_;
    std::vector<float> times_;
};

/// With a key at `duration` that repeats the first, if there is time left for one.
template <typename T>
Keys<T> withLoopClosed(Keys<T> keys, float duration);

/// Unit rotations at those times, each on the side nearer to the one before it, for players that do not check.
std::vector<Quaternion> sampleRotations(const Keys<Quaternion>& keys, std::span<const float> times);

/// The track of each morph that has keys in the clip.
std::map<std::uint32_t, const MorphTrackData*> tracksByMorph(const AnimationData& clip);

/// The morph's weight while the track's clip plays alone.
float weightAt(const MorphTrackData& track, const MorphData& morph, float time);

} // namespace sinew::io
