#pragma once

#include <core/math/trigonometry.hpp>
#include <sinew/core/root_motion.hpp>

#include <algorithm>
#include <limits>

namespace sinew::detail {

/// RootMotion in doubles, for sums over many steps or loops.
struct Travel {
    Eigen::Vector3d translation = Eigen::Vector3d::Zero();
    double yaw = 0.0;

    [[nodiscard]] RootMotion rounded() const noexcept {
        const auto toFloat = [](double number) {
            constexpr double largest = std::numeric_limits<float>::max();
            return static_cast<float>(std::min(std::max(number, -largest), largest));
        };
        return {{toFloat(translation.x()), toFloat(translation.y()), toFloat(translation.z())}, toFloat(yaw)};
    }
};

/// Anticlockwise about the up axis, in radians.
[[nodiscard]] Eigen::Vector3d rotateByYaw(const Eigen::Vector3d& vector, double yaw, UpAxis up) noexcept;
[[nodiscard]] Travel chain(const Travel& first, const Travel& second, UpAxis up) noexcept;
/// `count` is a whole number of either sign. The cost does not grow with it.
[[nodiscard]] Travel repeated(const Travel& travel, double count, UpAxis up) noexcept;

} // namespace sinew::detail
