#pragma once

#include <core/data/keys.hpp>

// How far the values of keys range, with any interpolation.

namespace sinew::detail {

inline float distanceBetween(float a, float b) {
    return std::abs(a - b);
}

inline float distanceBetween(const Vector3& a, const Vector3& b) {
    return static_cast<float>(lengthOf(Vector3d{a.cast<double>() - b.cast<double>()}));
}

/// Twice the chord, which for small angles is the angle in radians. Neither sign nor length counts.
inline float distanceBetween(const Quaternion& a, const Quaternion& b) {
    const Vector4 from = normalised(a).coeffs();
    const Vector4 to = normalised(b).coeffs();
    return 2.0F * std::min((from - to).norm(), (from + to).norm());
}

/// Visits each key's value, and for a spline, which can swing beyond its keys, some values between them.
template <typename T, typename Visit>
void forEachValue(const Keys<T>& keys, const Visit& visit) {
    const KeysView<T> view = viewOf(keys);
    for (std::size_t key = 0; key < keys.times.size(); ++key) {
        visit(view.value(key));
        if (keys.interpolation == Interpolation::CubicSpline && key + 1 < keys.times.size()) {
            for (const float share : {0.25F, 0.5F, 0.75F}) {
                visit(hermite(view, key, share));
            }
        }
    }
}

/// 0 if there are no keys.
template <typename T>
float furthestFrom(const T& from, const Keys<T>& keys) {
    float furthest = 0.0F;
    forEachValue(keys, [&](const T& value) { furthest = std::max(furthest, distanceBetween(from, value)); });
    return furthest;
}

/// How far the keys get from the first of them.
template <typename T>
float rangeOf(const Keys<T>& keys) {
    return keys.times.empty() ? 0.0F : furthestFrom(viewOf(keys).value(0), keys);
}

/// On each axis, whichever of the two is further from 0.
inline Vector3 largerScale(const Vector3& scale, const Vector3& other) {
    return (other.array().abs() > scale.array().abs()).select(other, scale);
}

/// On each axis, whichever of `scale` and the keys is furthest from 0.
inline Vector3 largestScale(Vector3 scale, const Keys<Vector3>& keys) {
    forEachValue(keys, [&](const Vector3& value) { scale = largerScale(scale, value); });
    return scale;
}

} // namespace sinew::detail
