#include "pipeline/save/curves.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::io {
namespace {

constexpr float rampSeconds = 1e-4F;
/// Of a unit quaternion, or of the range that other values cover.
constexpr float splineTolerance = 2.5e-4F;
constexpr int mostPieces = 128;

/// The other end of a ramp at `time`, at most half way to `limit`.
float rampEnd(float time, float limit) {
    const float end = time + std::clamp((limit - time) / 2.0F, -rampSeconds, rampSeconds);
    return end != time ? end : std::nextafter(time, limit);
}

float distance(float a, float b) {
    return std::abs(a - b);
}

float distance(const Vector3& a, const Vector3& b) {
    return (a - b).norm();
}

float distance(const Quaternion& a, const Quaternion& b) {
    return std::min((a.coeffs() - b.coeffs()).norm(), (a.coeffs() + b.coeffs()).norm());
}

template <typename T>
T zero() {
    if constexpr (std::is_same_v<T, Quaternion>) {
        return {0.0F, 0.0F, 0.0F, 0.0F};
    } else if constexpr (std::is_same_v<T, Vector3>) {
        return Vector3::Zero();
    } else {
        return 0.0F;
    }
}

template <typename T>
float toleranceFor(const Keys<T>& spline) {
    float range = std::is_same_v<T, Quaternion> ? 1.0F : 0.0F;
    for (std::size_t key = 1; key < spline.times.size(); ++key) {
        const float early = std::lerp(spline.times[key - 1], spline.times[key], 0.3F);
        range = std::max({range, distance(evaluate(spline, spline.times[key]), evaluate(spline, spline.times[0])),
                          distance(evaluate(spline, early), evaluate(spline, spline.times[0]))});
    }
    return splineTolerance * range;
}

float partWay(float from, float to, int piece, int pieces) {
    return std::lerp(from, to, static_cast<float>(piece) / static_cast<float>(pieces));
}

template <typename T>
bool piecesFollow(const Keys<T>& spline, float from, float to, int pieces, float tolerance) {
    Keys<T> line;
    for (int piece = 0; piece < pieces; ++piece) {
        line.times = {partWay(from, to, piece, pieces), partWay(from, to, piece + 1, pieces)};
        line.values = {evaluate(spline, line.times[0]), evaluate(spline, line.times[1])};
        for (int quarter = 1; quarter < 4; ++quarter) {
            const float time = partWay(line.times[0], line.times[1], quarter, 4);
            if (distance(evaluate(line, time), evaluate(spline, time)) > tolerance) {
                return false;
            }
        }
    }
    return true;
}

} // namespace

void SampleTimes::add(std::span<const float> times) {
    std::copy_if(times.begin(), times.end(), std::back_inserter(times_),
                 [&](float time) { return time > 0.0F && time < end_; });
}

template <typename T>
void SampleTimes::follow(const Keys<T>& keys) {
    add(keys.times);
    const bool spline = keys.interpolation == Interpolation::CubicSpline;
    const float tolerance = spline ? toleranceFor(keys) : 0.0F;
    for (std::size_t key = 0; key < keys.times.size(); ++key) {
        const float from = key > 0 ? std::max(keys.times[key - 1], 0.0F) : 0.0F;
        float to = keys.times[key];
        if (to <= from) {
            continue;
        }
        const bool steps = keys.interpolation == Interpolation::Step && key > 0 &&
                           distance(keys.values[key - 1], keys.values[key]) > 0.0F;
        if (steps || (key + 1 < keys.times.size() && keys.times[key + 1] == to)) {
            to = rampEnd(to, from);
            add(to);
        }
        to = std::min(to, end_);
        int pieces = 1;
        while (spline && from < to && pieces < mostPieces && !piecesFollow(keys, from, to, pieces, tolerance)) {
            pieces *= 2;
        }
        for (int piece = 1; piece < pieces; ++piece) {
            add(partWay(from, to, piece, pieces));
        }
    }
}

void SampleTimes::follow(const MorphTrackData& track) {
    follow(track.weight);
    if (track.zeroOutsideKeys && !track.weight.times.empty()) {
        add(rampEnd(track.weight.times.front(), 0.0F));
        add(rampEnd(track.weight.times.back(), end_));
    }
}

std::vector<float> SampleTimes::sorted() const {
    std::vector<float> times = times_;
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

template <typename T>
Keys<T> withLoopClosed(Keys<T> keys, float duration) {
    if (keys.times.empty() || keys.times.back() >= duration) {
        return keys;
    }
    keys.times.push_back(duration);
    if (keys.interpolation != Interpolation::CubicSpline) {
        keys.values.push_back(T{keys.values.front()});
        return keys;
    }
    T first = keys.values[1];
    if constexpr (std::is_same_v<T, Quaternion>) {
        first.coeffs() *= first.dot(keys.values[keys.values.size() - 2]) < 0.0F ? -1.0F : 1.0F;
    }
    keys.values.back() = zero<T>();
    keys.values.insert(keys.values.end(), {zero<T>(), first, zero<T>()});
    return keys;
}

std::vector<Quaternion> sampleRotations(const Keys<Quaternion>& keys, std::span<const float> times) {
    std::vector<Quaternion> rotations;
    for (const float time : times) {
        Quaternion rotation = evaluate(keys, time);
        if (!rotations.empty() && rotation.dot(rotations.back()) < 0.0F) {
            rotation.coeffs() *= -1.0F;
        }
        rotations.push_back(rotation);
    }
    return rotations;
}

std::map<std::uint32_t, const MorphTrackData*> tracksByMorph(const AnimationData& clip) {
    std::map<std::uint32_t, const MorphTrackData*> tracks;
    for (const MorphTrackData& track : clip.morphTracks) {
        if (!track.weight.times.empty()) {
            tracks.try_emplace(track.morph, &track);
        }
    }
    return tracks;
}

float weightAt(const MorphTrackData& track, const MorphData& morph, float time) {
    const bool outside = time < track.weight.times.front() || time > track.weight.times.back();
    const float value = track.zeroOutsideKeys && outside ? 0.0F : evaluate(track.weight, time);
    const float weight = morph.blend == MorphBlend::LikeBones ? value : morph.defaultWeight + value;
    return morph.blend == MorphBlend::Clamped ? std::min(weight, 1.0F) : weight;
}

template void SampleTimes::follow(const Keys<Vector3>&);
template void SampleTimes::follow(const Keys<Quaternion>&);
template Keys<Vector3> withLoopClosed(Keys<Vector3>, float);
template Keys<Quaternion> withLoopClosed(Keys<Quaternion>, float);

} // namespace sinew::io
