#include "clip/source.hpp"

#include <algorithm>
#include <iterator>

namespace sinew::detail {
namespace {

Vector4 widen(float value) {
    return {value, 0.0F, 0.0F, 0.0F};
}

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

void TimeSet::add(std::span<const float> times) {
    if (!times.empty() && !std::ranges::equal(times, std::span{times_}.subspan(latest_))) {
        latest_ = times_.size();
        times_.insert(times_.end(), times.begin(), times.end());
    }
}

std::vector<float> TimeSet::take() {
    if (latest_ > 0) {
        std::ranges::stable_sort(times_); // it merges, and so is quick on lists that are in order
    }
    times_.erase(std::unique(times_.begin(), times_.end()), times_.end());
    return std::move(times_);
}

template <typename T>
void StreamSource::addLane(std::size_t lane, const Keys<T>& keys, bool closeLoop) {
    if (keys.times.empty()) {
        return;
    }
    const bool isRotation = channel_ == RotationChannel;
    const bool isSpline = keys.interpolation == Interpolation::CubicSpline;
    AnimatedLane animated{.lane = lane, .held = {.times = keys.times, .interpolation = keys.interpolation}};
    animated.held.values.reserve(keys.values.size());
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
    if (closeLoop && keys.times.back() < duration_ && (isSpline || held.value(0) != held.values.back())) {
        animated.closed = animated.held;
        animated.closed.times.push_back(duration_);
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
    animatedLanes_.push_back(std::move(animated));
}

StreamSource::StreamSource(const AnimationData& clip, std::span<const TrackData* const, laneCount> tracks,
                           Channel channel, const PoseGroup& rest)
    : channel_(channel), duration_(clip.duration) {
    std::copy_n(rest.channel(channel), componentsOf(channel), rest_.begin());
    constants_ = rest_;
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        if (tracks[lane] != nullptr && channel == RotationChannel) {
            addLane(lane, tracks[lane]->rotation, clip.closeLoop);
        } else if (tracks[lane] != nullptr) {
            addLane(lane, channel == TranslationChannel ? tracks[lane]->translation : tracks[lane]->scale,
                    clip.closeLoop);
        }
    }
    survey();
}

StreamSource::StreamSource(float duration, std::span<const Keys<float>* const, laneCount> weights)
    : channel_(MorphChannel), duration_(duration) {
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        if (weights[lane] != nullptr) {
            addLane(lane, *weights[lane], false);
        }
    }
    survey();
}

StreamSource StreamSource::only(std::size_t lane) const {
    StreamSource own;
    own.channel_ = channel_;
    own.duration_ = duration_;
    own.rest_ = own.constants_ = rest_;
    for (std::size_t row = 0; row < constants_.size(); ++row) {
        own.constants_[row][lane] = constants_[row][lane];
    }
    std::ranges::copy_if(animatedLanes_, std::back_inserter(own.animatedLanes_),
                         [&](const AnimatedLane& animated) { return animated.lane == lane; });
    own.survey();
    return own;
}

void StreamSource::survey() {
    Run held;
    Run seam{duration_, duration_, true};
    TimeSet times;
    for (const AnimatedLane& animated : animatedLanes_) {
        const Keys<Vector4>& keys = animated.held;
        const float end = std::clamp(keys.times.back(), 0.0F, duration_);
        held.end = std::max(held.end, end);
        seam.start = animated.closed.times.empty() ? seam.start : std::min(seam.start, end);
        mayJump_ = mayJump_ || keys.interpolation == Interpolation::Step ||
                   std::ranges::adjacent_find(keys.times) != keys.times.end();
        hasSplines_ = hasSplines_ || keys.interpolation == Interpolation::CubicSpline;
        times.add(keys.times);
    }
    times_ = times.take();
    std::ranges::transform(times_, times_.begin(), [&](float time) { return std::clamp(time, 0.0F, duration_); });
    times_.erase(std::unique(times_.begin(), times_.end()), times_.end());
    if (!animatedLanes_.empty()) {
        runs_.push_back(held);
    }
    if (seam.start < seam.end) {
        runs_.push_back(seam);
    }
}

std::vector<float> StreamSource::keyTimes(const Run& run) const {
    std::vector<float> times{run.start};
    std::ranges::copy_if(times_, std::back_inserter(times),
                         [&](float time) { return time > run.start && time < run.end; });
    if (run.end > run.start) {
        times.push_back(run.end);
    }
    return times;
}

std::size_t StreamSource::keyCount() const {
    std::size_t count = 0;
    for (const AnimatedLane& animated : animatedLanes_) {
        count += animated.held.times.size();
    }
    return count;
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

Vector4 StreamSource::evaluate(const KeysView<Vector4>& keys, float time, Side side) const {
    return channel_ == RotationChannel ? unit(evaluateKeys(keys, time, side, slerp)) : evaluateKeys(keys, time, side);
}

StreamValue StreamSource::at(float time, bool seam, Side side) const {
    StreamValue value = constants_;
    for (const AnimatedLane& animated : animatedLanes_) {
        setLane(value, animated.lane, evaluate(viewOf(animated.keys(seam)), time, side));
    }
    return value;
}

void StreamSource::at(std::span<const float> times, bool seam, std::span<StreamValue> values) const {
    std::ranges::fill(values, constants_);
    for (const AnimatedLane& animated : times.empty() ? std::span<const AnimatedLane>{} : animatedLanes_) {
        const KeysView<Vector4> keys = viewOf(animated.keys(seam));
        const std::size_t valuesPerKey = keys.values.size() / keys.times.size();
        auto next = keys.times.begin() + 1;
        for (std::size_t index = 0; index < times.size(); ++index) {
            // The next key is nearly always the same as before, or the one after it.
            next += next + 1 < keys.times.end() && *next <= times[index] ? 1 : 0;
            if (*next <= times[index]) {
                next = std::upper_bound(next, keys.times.end() - 1, times[index]);
            }
            const auto key = static_cast<std::size_t>(next - keys.times.begin()) - 1;
            const KeysView<Vector4> two{keys.times.subspan(key, 2),
                                        keys.values.subspan(key * valuesPerKey, 2 * valuesPerKey), keys.interpolation};
            setLane(values[index], animated.lane, evaluate(two, times[index], Side::After));
        }
    }
}

} // namespace sinew::detail
