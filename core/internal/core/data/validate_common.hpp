#pragma once

#include <core/base/message.hpp>
#include <sinew/core/model_data.hpp>

#include <cmath>
#include <span>

namespace sinew::detail {

/// Larger numbers overflow a float when they are squared.
inline constexpr float largestNumber = 1e18F;

inline bool isUsable(float number) {
    return std::abs(number) <= largestNumber;
}

/// A weight, a length or a duration.
inline bool isAmount(float number) {
    return number >= 0.0F && number <= largestNumber;
}

template <typename Derived>
bool isUsable(const Eigen::MatrixBase<Derived>& numbers) {
    return (numbers.array().abs() <= largestNumber).all();
}

inline bool isUsable(const Quaternion& rotation) {
    return isUsable(rotation.coeffs());
}

inline bool isRotation(const Quaternion& rotation) {
    return isUsable(rotation) && rotation.squaredNorm() > 1e-12F;
}

inline bool isUsable(const Transform& transform) {
    return isUsable(transform.translation) && isUsable(transform.scale) && isRotation(transform.rotation);
}

/// An index, or -1 for none.
inline bool isOptionalIndex(std::int32_t index, std::size_t count) {
    return index == -1 || (index >= 0 && static_cast<std::size_t>(index) < count);
}

template <typename... Parts>
Error invalid(const Parts&... parts) {
    return makeError(ErrorCode::InvalidAsset, parts...);
}

inline Error mismatchedSizes() {
    return invalid("its arrays do not match each other or its size");
}

/// Puts the place in front of a failure's message, so that places are only spelt out on failure.
template <typename... Parts>
Result<void> within(Result<void> result, const Parts&... place) {
    if (result) {
        return result;
    }
    return Error{result.error().code, concat(place..., ": ", result.error().message)};
}

/// Puts `prefix` in front of a failure's message as it is.
inline Error prefixed(const std::string& prefix, const Error& error) {
    return {error.code, prefix + error.message};
}

template <typename Values>
Result<void> checkNumbers(const Values& values, const char* what) {
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (!isUsable(values[index])) {
            return invalid(what, " ", index, " is not finite, or is beyond 1e18");
        }
    }
    return {};
}

} // namespace sinew::detail
