#pragma once

#include <core/math/ordered_math.hpp>

#include <algorithm>

namespace sinew::detail {

/// No vector grows by more than this under the matrix.
[[nodiscard]] inline float largestStretch(const Matrix3x4& matrix) noexcept {
    float largest = 0.0F;
    for (int row = 0; row < 3; ++row) {
        float sum = 0.0F;
        for (int column = 0; column < 3; ++column) {
            sum += std::abs(orderedDot(matrix.col(row), matrix.col(column)));
        }
        largest = std::max(largest, sum);
    }
    return std::sqrt(largest);
}

} // namespace sinew::detail
