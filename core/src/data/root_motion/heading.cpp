#include "data/root_motion/heading.hpp"

#include <core/math/rotations.hpp>

#include <optional>

// An upright body's heading is its twist about the up axis. That means less the further the body tilts, and nothing
// when it is upside down, so a tilted body's heading is the sum of its small turns about that axis instead. Such a sum
// drifts, so it only bridges the gaps between upright poses, and is bent to meet them.

namespace sinew::detail {
namespace {

/// Of half the greatest tilt that counts as upright, which is 50 degrees.
constexpr double uprightCosine = 0.906;
/// Of half the greatest tilt that still has a twist worth reading, which is 150 degrees.
constexpr double invertedCosine = 0.259;

/// A rotation as a twist about the up axis, and a tilt of that axis.
struct TwistAndTilt {
    TwistAndTilt(const Quaternion& from, const Quaternion& to, int up) {
        const Quaternion rotation = normalised(orderedProduct(to, conjugate(from)));
        const double along = rotation.coeffs()[up];
        twist = wrapAngle(2.0 * std::atan2(along, double{rotation.w()}));
        halfTiltCosine = std::hypot(along, double{rotation.w()});
    }

    [[nodiscard]] bool isUpright() const { return halfTiltCosine > uprightCosine; }

    double twist;
    double halfTiltCosine;
};

struct HeadingSample {
    float time;
    Quaternion orientation;
    double heading = 0.0;
    double swept = 0.0; // the angle that the bone has rotated through so far, about any axis
};

/// At each key, and between keys often enough that one sample is a small rotation from the next.
std::vector<HeadingSample> sampleOrientations(const ExactClip& clip, std::int32_t bone) {
    const std::vector<Instant> instants = clip.instants(bone);
    const float mostPieces = std::max(4.0F, 65536.0F / static_cast<float>(instants.size()));
    std::vector<HeadingSample> samples{{0.0F, clip.orientation(bone, {})}};
    for (const Instant& instant : std::span{instants}.subspan(1)) {
        const float from = samples.back().time;
        const Quaternion last = clip.orientation(bone, instant);
        const float wanted =
            std::max(60.0F * (instant.time - from), 8.0F * distanceBetween(samples.back().orientation, last));
        const int pieces = static_cast<int>(std::min(std::ceil(wanted - 0.01F), mostPieces));
        for (int piece = 1; piece < pieces; ++piece) {
            const float time = interpolate(from, instant.time, static_cast<float>(piece) / static_cast<float>(pieces));
            if (time > from && time < instant.time) {
                samples.push_back({time, clip.orientation(bone, {time})});
            }
        }
        samples.push_back({instant.time, last});
    }
    return samples;
}

/// The orientation that counts as upright. It is the first, unless the clip ends at another tilt and spends longer
/// there, as one that gets up and walks away does.
Quaternion findUpright(std::span<const HeadingSample> samples, int up) {
    const auto samplesNear = [&](const Quaternion& upright) {
        return std::count_if(samples.begin(), samples.end(), [&](const HeadingSample& sample) {
            return TwistAndTilt{upright, sample.orientation, up}.isUpright();
        });
    };
    const Quaternion& first = samples.front().orientation;
    const Quaternion& last = samples.back().orientation;
    return TwistAndTilt{first, last, up}.isUpright() || samplesNear(first) >= samplesNear(last) ? first : last;
}

/// Adds `correction` to the last heading, and to each earlier one by how much of the rotating was done by then.
void spreadCorrection(std::span<HeadingSample> gap, double correction) {
    const double swept = gap.back().swept - gap.front().swept;
    for (HeadingSample& sample : gap.subspan(1)) {
        sample.heading += swept > 0.0 ? correction * (sample.swept - gap.front().swept) / swept : correction;
    }
}

} // namespace

Keys<float> findHeading(const ExactClip& clip, std::int32_t bone) {
    std::vector<HeadingSample> samples = sampleOrientations(clip, bone);
    const Quaternion upright = findUpright(samples, clip.up());
    std::optional<std::size_t> lastUpright;
    double offset = 0.0; // the heading at a twist of 0
    for (std::size_t index = 0; index < samples.size(); ++index) {
        HeadingSample& sample = samples[index];
        if (index > 0) {
            const HeadingSample& before = samples[index - 1];
            const TwistAndTilt step{before.orientation, sample.orientation, clip.up()};
            sample.heading = before.heading + (step.halfTiltCosine > invertedCosine ? step.twist : 0.0);
            sample.swept = before.swept + distanceBetween(before.orientation, sample.orientation);
        }
        if (const TwistAndTilt pose{upright, sample.orientation, clip.up()}; pose.isUpright()) {
            if (lastUpright) {
                spreadCorrection(std::span{samples}.subspan(*lastUpright, index - *lastUpright + 1),
                                 wrapAngle(offset + pose.twist - sample.heading));
            } else {
                offset = sample.heading - pose.twist;
            }
            lastUpright = index;
        }
    }
    Keys<float> keys;
    for (const HeadingSample& sample : samples) {
        keys.times.push_back(sample.time);
        keys.values.push_back(static_cast<float>(sample.heading));
    }
    return keys;
}

} // namespace sinew::detail
