#pragma once

#include <core/data/keys.hpp>
#include <core/data/validate_common.hpp>
#include <sinew/core/ids.hpp>

// Checks that plain and cooked clips share.

namespace sinew::detail {

template <typename T>
Result<void> checkKeys(const KeysView<T>& keys) {
    if (keys.interpolation > Interpolation::CubicSpline) {
        return invalid("its interpolation is unknown");
    }
    const std::size_t perKey = keys.interpolation == Interpolation::CubicSpline ? 3 : 1;
    if (keys.values.size() != keys.times.size() * perKey) {
        return invalid("has ", keys.values.size(), " values for ", keys.times.size(), " times, not ",
                       keys.times.size() * perKey);
    }
    SINEW_TRY(checkNumbers(keys.times, "time"));
    SINEW_TRY(checkNumbers(keys.values, "value"));
    for (std::size_t key = 0; key < keys.times.size(); ++key) {
        if (key > 0 && keys.times[key] < keys.times[key - 1]) {
            return invalid("key ", key, " at ", keys.times[key], " s comes after one at ", keys.times[key - 1], " s");
        }
        if constexpr (std::is_same_v<T, Quaternion>) {
            if (!isRotation(keys.value(key))) {
                return invalid("key ", key, " has length 0");
            }
        }
    }
    return {};
}

template <typename Markers>
Result<void> checkMarkers(const Markers& markers, float duration) {
    for (std::size_t index = 0; index < markers.size(); ++index) {
        const auto& marker = markers[index];
        if (!(marker.time >= 0.0F && marker.time <= duration)) {
            return invalid("marker ", index, " \"", marker.name, "\" is at ", marker.time,
                           " s, outside the clip's 0 to ", duration, " s");
        }
        if (!(marker.duration >= 0.0F && marker.duration <= duration)) {
            return invalid("marker ", index, " \"", marker.name, "\" lasts ", marker.duration,
                           " s, which is not from 0 to the clip's ", duration, " s");
        }
    }
    return {};
}

inline Result<void> checkRootMotion(const KeysView<Vector3>& translation, const KeysView<float>& yaw, std::int32_t bone,
                                    std::size_t bones) {
    if (!isOptionalIndex(bone, bones)) {
        return invalid("root motion: its bone is ", bone, ", but there are ", bones);
    }
    SINEW_TRY(within(checkKeys(translation), "root motion: translation"));
    return within(checkKeys(yaw), "root motion: yaw");
}

inline Result<void> checkMaskCount(std::size_t masks) {
    if (masks > toIndex(noMask)) {
        return invalid("there are ", masks, " masks, and ids for only ", toIndex(noMask));
    }
    return {};
}

} // namespace sinew::detail
