#include <core/data/keys.hpp>

namespace sinew {

Quaternion detail::interpolate(const Quaternion& from, const Quaternion& to, float share) {
    return normalised(from).slerp(share, normalised(to));
}

float evaluate(const Keys<float>& keys, float time) noexcept {
    return detail::evaluateKeys(detail::viewOf(keys), time);
}

Vector3 evaluate(const Keys<Vector3>& keys, float time) noexcept {
    return detail::evaluateKeys(detail::viewOf(keys), time);
}

Quaternion evaluate(const Keys<Quaternion>& keys, float time) noexcept {
    return detail::normalised(detail::evaluateKeys(detail::viewOf(keys), time));
}

Transform evaluate(const AnimationData& clip, const TrackData& track, const Transform& rest, float time) noexcept {
    const auto valueOf = [&]<typename T>(const Keys<T>& keys, const T& otherwise) -> T {
        if (keys.times.empty()) {
            return otherwise;
        }
        const float end = keys.times.back();
        if (!clip.closeLoop || time <= end || end >= clip.duration || keys.interpolation == Interpolation::Step) {
            return evaluate(keys, time);
        }
        return detail::interpolate(evaluate(keys, end), evaluate(keys, keys.times.front()),
                                   std::min((time - end) / (clip.duration - end), 1.0F));
    };
    return {valueOf(track.translation, rest.translation), valueOf(track.rotation, rest.rotation),
            valueOf(track.scale, rest.scale)};
}

} // namespace sinew
