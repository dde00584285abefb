#include <core/math/travel.hpp>

#include <algorithm>
#include <cmath>

namespace sinew {
namespace detail {

Eigen::Vector3d rotateByYaw(const Eigen::Vector3d& vector, double yaw, UpAxis up) noexcept {
    if (yaw == 0.0) {
        return vector;
    }
    const auto [sine, cosine] = sineCosine(yaw);
    const int from = up == UpAxis::Y ? 2 : 0; // a quarter turn takes this axis to the next
    const int to = (from + 1) % 3;
    Eigen::Vector3d result = vector;
    result[from] = cosine * vector[from] - sine * vector[to];
    result[to] = sine * vector[from] + cosine * vector[to];
    return result;
}

Travel chain(const Travel& first, const Travel& second, UpAxis up) noexcept {
    return {first.translation + rotateByYaw(second.translation, first.yaw, up), first.yaw + second.yaw};
}

Travel repeated(const Travel& travel, double count, UpAxis up) noexcept {
    // The steps are equal chords of a circle, and so is their sum.
    const double half = wrapAngle(travel.yaw) / 2.0;
    const double chords = std::abs(half) > 1e-100 ? sineCosine(count * half).sine / sineCosine(half).sine : count;
    Eigen::Vector3d translation = chords * rotateByYaw(travel.translation, (count - 1.0) * half, up);
    const int height = up == UpAxis::Y ? 1 : 2;
    translation[height] = count * travel.translation[height];
    return {translation, count * travel.yaw};
}

} // namespace detail

RootMotion chain(const RootMotion& first, const RootMotion& second, UpAxis up) noexcept {
    return detail::chain(detail::Travel{first.translation.cast<double>(), first.yaw},
                         detail::Travel{second.translation.cast<double>(), second.yaw}, up)
        .rounded();
}

Transform toTransform(const RootMotion& motion, UpAxis up) noexcept {
    const auto [sine, cosine] = detail::sineCosine(motion.yaw / 2.0);
    Quaternion rotation{static_cast<float>(cosine), 0.0F, 0.0F, 0.0F};
    rotation.coeffs()[up == UpAxis::Y ? 1 : 2] = static_cast<float>(sine);
    return {motion.translation, rotation};
}

} // namespace sinew
