#include "clip/source.hpp"

namespace sinew::detail {
namespace {

Vector4 widen(const Vector3& value) {
    return {value.x(), value.y(), value.z(), 0.0F};
}

Vector4 widen(const Quaternion& value) {
    return value.coeffs();
}

Vector4 unit(const Vector4& rotation) {
    return normalised({rotation.w(), rotation.x(), rotation.y(), rotation.z()}).coeffs();
}

void setLane(StreamValue& value, std::size_t lane, const Vector4& components) {
    for (int row = 0; row < 4; ++row) {
        value[row][lane] = components[row];
    }
}

bool isConstant(const Keys<Vector4>& keys) {
    const KeysView<Vector4> view = viewOf(keys);
    for (std::size_t index = 0; index < keys.values.size() && keys.times.size() > 1; ++index) {
        const bool isTangent = keys.interpolation == Interpolation::CubicSpline && index % 3 != 1;
        if (keys.values[index] != (isTangent ? Vector4::Zero() : view.value(0))) {
            return false;
        }
    }
    return true;
}

/// Slerp between unit keys that are on the same side. Close keys, the usual case, need no trigonometry: for an
/// angle a, sin(s a) / sin(a) = s (1 + (1 - s^2) a^2 / 6 + ...), and a^2 is about the squared chord.
Vector4 slerp(const Vector4& from, const Vector4& to, float share) {
    const float chordSquared = (to - from).squaredNorm();
    const float other = 1.0F - share;
    if (chordSquared < 0.01F) {
        const auto weight = [&](float s) { return s * (1.0F + (1.0F - s * s) * chordSquared / 6.0F); };
        return weight(other) * from + weight(share) * to;
    }
    const float angle = 2.0F * std::asin(std::sqrt(chordSquared) / 2.0F);
    return std::sin(other * angle) * from + std::sin(share * angle) * to;
}

void alignSigns(Keys<Vector4>& keys) {
    for (std::size_t key = 1; key < keys.values.size() && keys.interpolation != Interpolation::CubicSpline; ++key) {
        if (keys.values[key].dot(keys.values[key - 1]) < 0.0F) {
            keys.values[key] *= -1.0F;
        }
    }
}

} // namespace

template <typename T>
void StreamSource::addLane(std::size_t lane, const Keys<T>& keys, const AnimationData& clip) {
    if (keys.times.empty()) {
        return;
    }
    const bool isRotation = channel_ == RotationChannel;
    const bool isSpline = keys.interpolation == Interpolation::CubicSpline;
    AnimatedLane animated{.lane = lane, .held = {.times = keys.times, .interpolation = keys.interpolation}};
    for (const T& value : keys.values) {
        animated.held.values.push_back(isRotation && !isSpline ? unit(widen(value)) : widen(value));
    }
    if (isRotation) {
        alignSigns(animated.held);
    }
    const KeysView<Vector4> held = viewOf(animated.held);
    if (isConstant(animated.held)) {
        setLane(constants_, lane, flushTinyComponents(isRotation ? unit(held.value(0)) : held.value(0)));
        return;
    }
    if (clip.closeLoop && keys.times.back() < clip.duration && (isSpline || held.value(0) != held.values.back())) {
        animated.closed = animated.held;
        animated.closed.times.push_back(clip.duration);
        animated.closed.values.insert(animated.closed.values.end(), held.values.begin(),
                                      held.values.begin() + (isSpline ? 3 : 1));
        if (isRotation) {
            alignSigns(animated.closed);
        }
    }
    // Only now, since the sign of such a number decides which way a half turn goes.
    for (Keys<Vector4>* variant : {&animated.held, &animated.closed}) {
        std::transform(variant->values.begin(), variant->values.end(), variant->values.begin(),
                       flushTinyComponents<Vector4>);
    }
    mayJump_ = mayJump_ || keys.interpolation == Interpolation::Step ||
               std::adjacent_find(keys.times.begin(), keys.times.end()) != keys.times.end();
    animatedLanes_.push_back(std::move(animated));
}

StreamSource::StreamSource(const AnimationData& clip, std::span<const TrackData* const, laneCount> tracks,
                           Channel channel, const PoseGroup& rest)
    : channel_(channel), duration_(clip.duration) {
    std::copy_n(rest.channel(channel), componentsOf(channel), rest_.begin());
    constants_ = rest_;
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        if (tracks[lane] != nullptr && channel == RotationChannel) {
            addLane(lane, tracks[lane]->rotation, clip);
        } else if (tracks[lane] != nullptr) {
            addLane(lane, channel == TranslationChannel ? tracks[lane]->translation : tracks[lane]->scale, clip);
        }
    }
    Run held;
    Run seam{clip.duration, clip.duration, true};
    for (const AnimatedLane& animated : animatedLanes_) {
        const float end = std::clamp(animated.held.times.back(), 0.0F, clip.duration);
        held.end = std::max(held.end, end);
        seam.start = animated.closed.times.empty() ? seam.start : std::min(seam.start, end);
    }
    if (!animatedLanes_.empty()) {
        runs_.push_back(held);
    }
    if (seam.start < seam.end) {
        runs_.push_back(seam);
    }
}

std::vector<float> StreamSource::keyTimes(const Run& run) const {
    std::vector<float> times{run.start, run.end};
    for (const AnimatedLane& animated : animatedLanes_) {
        std::copy_if(animated.held.times.begin(), animated.held.times.end(), std::back_inserter(times),
                     [&](float time) { return time > run.start && time < run.end; });
    }
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

std::optional<float> StreamSource::endOf(std::size_t lane) const {
    for (const AnimatedLane& animated : animatedLanes_) {
        if (animated.lane == lane) {
            const bool holds = animated.held.interpolation == Interpolation::Step;
            return holds ? duration_ : std::clamp(animated.held.times.back(), 0.0F, runs_[0].end);
        }
    }
    return std::nullopt;
}

StreamValue StreamSource::at(float time, bool seam, Side side) const {
    StreamValue value = constants_;
    for (const AnimatedLane& animated : animatedLanes_) {
        const KeysView<Vector4> keys = viewOf(seam && !animated.closed.times.empty() ? animated.closed : animated.held);
        setLane(value, animated.lane,
                channel_ == RotationChannel ? unit(evaluateKeys(keys, time, side, slerp))
                                            : evaluateKeys(keys, time, side));
    }
    return value;
}

} // namespace sinew::detail
