#pragma once

#include <sinew/core/math.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace sinew {

/// How a value gets from one key to the next.
enum class Interpolation : std::uint8_t {
    Step,        ///< Holds the earlier key.
    Linear,      ///< Rotations take the shorter arc at constant speed.
    CubicSpline, ///< Hermite, with tangents in units per second.
};

/// One property over time. Before the first key and after the last, the nearest key holds.
template <typename T>
struct Keys {
    /// Seconds, in order. Two equal times make a jump, and the later key counts from that time on.
    std::vector<float> times;
    /// One for each time; with CubicSpline three: in-tangent, value, out-tangent.
    std::vector<T> values;
    Interpolation interpolation = Interpolation::Linear;
};

/// Keys replace the bone's rest transform. A property without keys is left to the clips beneath, or stays at rest.
struct TrackData {
    std::uint32_t bone = 0; ///< Index into ModelData::bones.
    Keys<Vector3> translation;
    Keys<Quaternion> rotation;
    Keys<Vector3> scale;
};

/// One morph's weight over time.
struct MorphTrackData {
    std::uint32_t morph = 0; ///< Index into ModelData::morphs.
    Keys<float> weight;
    bool zeroOutsideKeys = false; ///< The weight is 0 before the first key and after the last, as in Cal3D.
};

/// A named moment or stretch of a clip, which the mixer reports as it passes.
struct MarkerData {
    std::string name;
    float time = 0.0F; ///< Seconds, from 0 to the clip's duration.
    bool sync = false; ///< Also lines up with the sync markers of that name in other cycles: a footfall.
    /// Seconds for which it stays active, up to the clip's duration; 0 for a moment. In a cycle it may span the seam.
    float duration = 0.0F;
    std::string payload; ///< Text for the game, such as the name of a sound, or JSON.
};

/// Where the character as a whole is over time, in model space: rotated by the yaw, then translated. Either may have
/// no keys. extractRootMotion() fills it from a bone's track.
struct RootMotionData {
    Keys<Vector3> translation;
    Keys<float> yaw; ///< Radians, anticlockwise about the model's up axis; it does not wrap.
    /// The bone that it was taken from. Clips' root motion is blended as their tracks of that bone are; with -1, by the
    /// weights of all the clips without a mask.
    std::int32_t bone = -1;

    [[nodiscard]] bool empty() const noexcept { return translation.times.empty() && yaw.times.empty(); }
};

/// One clip as plain, editable keys. bake() compresses it into a CoreAnimation.
struct AnimationData {
    std::string name;
    std::string file;      ///< Where it came from, for messages.
    float duration = 0.0F; ///< Seconds; 0 is a single pose.
    /// Played as a cycle, a bone track that ends before `duration` returns to its first key by then, as in Cal3D.
    /// Otherwise, and always in an action, it holds its last key.
    bool closeLoop = false;
    std::vector<TrackData> tracks; ///< At most one for each bone. The clip takes no part in other bones.
    std::vector<MorphTrackData> morphTracks;
    /// The clip is always played as an additive layer: what its keys differ by from the rest pose and the default
    /// morph weights is added to the pose beneath. makeAdditive() rewrites keys for any other reference pose.
    bool additive = false;
    std::vector<MarkerData> markers; ///< In any order.
    RootMotionData rootMotion;
    std::string extras; ///< JSON text that an artist or a tool attached to it, or empty.
};

/// The exact value of valid keys, of which there is at least one. For tools; playback uses the baked clip.
[[nodiscard]] SINEW_API float evaluate(const Keys<float>& keys, float time) noexcept;
[[nodiscard]] SINEW_API Vector3 evaluate(const Keys<Vector3>& keys, float time) noexcept;
[[nodiscard]] SINEW_API Quaternion evaluate(const Keys<Quaternion>& keys, float time) noexcept;

/// A bone's exact local transform at `time` seconds. If the clip has `closeLoop`, keys that end early return to the
/// first by the clip's end. A property without keys comes from `rest`.
[[nodiscard]] SINEW_API Transform evaluate(const AnimationData& clip, const TrackData& track, const Transform& rest,
                                           float time) noexcept;

} // namespace sinew
