#include <core/math/trigonometry.hpp>

#include <algorithm>

namespace sinew::detail {

SineCosine sineCosine(double radians) noexcept {
    // Taylor series of a quarter of the angle, doubled twice.
    const double x = wrapAngle(radians) / 4.0;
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

double arcCosine(double cosine) noexcept {
    const double x = std::min(std::abs(cosine), 1.0);
    double sum = 0.0; // Abramowitz and Stegun, 4.4.46
    for (const double factor : {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810, -0.0501743046, 0.0889789874,
                                -0.2145988016, 1.5707963050}) {
        sum = sum * x + factor;
    }
    const double angle = sum * std::sqrt(1.0 - x);
    return cosine < 0.0 ? std::numbers::pi - angle : angle;
}

} // namespace sinew::detail
