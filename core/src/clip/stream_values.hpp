#pragma once

#include <core/clip/decoder.hpp>

#include <algorithm>

// Arithmetic on the values of eight lanes, for the encoders of keys and of frames.

namespace sinew::detail {

inline Lanes dot(const StreamValue& a, const StreamValue& b) {
    Lanes sum{};
    for (std::size_t row = 0; row < 4; ++row) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            sum[lane] += a[row][lane] * b[row][lane];
        }
    }
    return sum;
}

/// a + factor * b, lane by lane.
inline StreamValue addScaled(StreamValue a, const Lanes& factor, const StreamValue& b) {
    for (std::size_t row = 0; row < 4; ++row) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            a[row][lane] += factor[lane] * b[row][lane];
        }
    }
    return a;
}

inline StreamValue negatedWhereNegative(const StreamValue& value, Lanes signs) {
    std::ranges::transform(signs, signs.begin(), [](float sign) { return sign < 0.0F ? -1.0F : 1.0F; });
    return addScaled({}, signs, value);
}

/// Each lane's rotation on the same side as the previous one's.
inline StreamValue alignedRotations(const StreamValue& previous, const StreamValue& value) {
    return negatedWhereNegative(value, dot(previous, value));
}

} // namespace sinew::detail
