#include <core/math/travel.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sinew {
namespace detail {
namespace {

/// The same turn, from -pi to pi.
double withinHalfTurn(double radians) {
    constexpr double turn = 2.0 * std::numbers::pi;
    if (std::abs(radians) <= std::numbers::pi) {
        return radians;
    }
    return std::isfinite(radians) ? std::remainder(radians, turn) : 0.0; // exact, so the same everywhere
}

} // namespace

SineCosine sineCosine(double radians) noexcept {
    // Taylor series of a quarter of the angle, doubled twice.
    const double x = withinHalfTurn(radians) / 4.0;
    const double square = x * x;
    SineCosine of{1.0, 1.0};
#pragma GCC unroll 8
    for (int term = 16; term > 0; term -= 2) {
        of.sine = 1.0 - of.sine * (square * (1.0 / (term * (term + 1))));
        of.cosine = 1.0 - of.cosine * (square * (1.0 / (term * (term - 1))));
    }
    of.sine *= x;
    for (int doubling = 0; doubling < 2; ++doubling) {
        of = {2.0 * of.sine * of.cosine, 1.0 - 2.0 * of.sine * of.sine};
    }
    return of;
}

RootMotion Travel::rounded() const noexcept {
    constexpr double largest = std::numeric_limits<float>::max();
    return {translation.cwiseMax(-largest).cwiseMin(largest).cast<float>(),
            static_cast<float>(std::clamp(yaw, -largest, largest))};
}

Eigen::Vector3d turned(const Eigen::Vector3d& vector, double yaw, UpAxis up) noexcept {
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
    return {first.translation + turned(second.translation, first.yaw, up), first.yaw + second.yaw};
}

Travel repeated(const Travel& travel, double count, UpAxis up) noexcept {
    // The steps are equal chords of a circle, and so is their sum.
    const double half = withinHalfTurn(travel.yaw) / 2.0;
    const double chords = std::abs(half) > 1e-100 ? sineCosine(count * half).sine / sineCosine(half).sine : count;
    Eigen::Vector3d translation = chords * turned(travel.translation, (count - 1.0) * half, up);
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
