#pragma once

#include <core/math/ordered_math.hpp>
#include <sinew/core/animation_data.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <type_traits>

namespace sinew::detail {

/// Which value a jump in the keys has at its own time.
enum class Side : std::uint8_t { Before, After };

/// Keys wherever they are stored.
template <typename T>
struct KeysView {
    std::span<const float> times;
    std::span<const T> values;
    Interpolation interpolation = Interpolation::Linear;

    [[nodiscard]] const T& value(std::size_t key) const {
        return values[interpolation == Interpolation::CubicSpline ? 3 * key + 1 : key];
    }
};

template <typename T>
KeysView<T> viewOf(const Keys<T>& keys) {
    return {keys.times, keys.values, keys.interpolation};
}

template <typename T>
Keys<T> ownedKeys(const KeysView<T>& keys) {
    return {{keys.times.begin(), keys.times.end()}, {keys.values.begin(), keys.values.end()}, keys.interpolation};
}

/// Exact shortest-arc slerp. It uses trigonometry, so it is for baking and never for a frame.
Quaternion interpolate(const Quaternion& from, const Quaternion& to, float share);

template <typename T>
T interpolate(const T& from, const T& to, float share) {
    return from + share * (to - from);
}

template <typename T>
T hermite(const KeysView<T>& keys, std::size_t key, float s) {
    const float span = keys.times[key + 1] - keys.times[key];
    const float toShare = s * s * (3.0F - 2.0F * s);
    const float outShare = span * s * (s - 1.0F) * (s - 1.0F);
    const float inShare = span * s * s * (s - 1.0F);
    const auto sum = [&](const auto& from, const auto& out, const auto& in, const auto& to) {
        return std::remove_cvref_t<decltype(from)>(from + toShare * (to - from) + outShare * out + inShare * in);
    };
    const T* at = &keys.values[3 * key + 1];
    if constexpr (std::is_same_v<T, Quaternion>) {
        Quaternion rotation;
        rotation.coeffs() = sum(at[0].coeffs(), at[1].coeffs(), at[2].coeffs(), at[3].coeffs());
        return rotation;
    } else {
        return sum(at[0], at[1], at[2], at[3]);
    }
}

/// Rotations come back at whatever length the keys give them.
template <typename T, typename Linear>
T evaluateKeys(const KeysView<T>& keys, float time, Side side, const Linear& linear) {
    const auto next = side == Side::After ? std::upper_bound(keys.times.begin(), keys.times.end(), time)
                                          : std::lower_bound(keys.times.begin(), keys.times.end(), time);
    if (next == keys.times.begin()) {
        return keys.value(0);
    }
    const auto key = static_cast<std::size_t>(next - keys.times.begin()) - 1;
    if (next == keys.times.end() || keys.interpolation == Interpolation::Step) {
        return keys.value(key);
    }
    const float share = (time - keys.times[key]) / (*next - keys.times[key]);
    if (share <= 0.0F || share >= 1.0F) {
        return keys.value(share <= 0.0F ? key : key + 1);
    }
    return keys.interpolation == Interpolation::Linear ? linear(keys.values[key], keys.values[key + 1], share)
                                                       : hermite(keys, key, share);
}

template <typename T>
T evaluateKeys(const KeysView<T>& keys, float time, Side side = Side::After) {
    return evaluateKeys(keys, time, side,
                        [](const T& from, const T& to, float share) { return interpolate(from, to, share); });
}

} // namespace sinew::detail
