#pragma once

#include <core/clip/clip.hpp>
#include <core/math/travel.hpp>

#include <algorithm>
#include <array>
#include <utility>

// Sums of clips' travel over a span of a step in which their shares hold. Each clip gives timeAt(fraction), its seconds
// at a fraction of the step, not wrapped.

namespace sinew::detail {

/// Calls visit(values, time, perSecond) for each pair of linear keys that the times from `low` to `high` reach: their
/// numbers, the first one's time, and one over the seconds to the second. Both times lie within the clip, and
/// `progress` is how far through it `low` is. False, perhaps after some calls, for other keys, a jump or a long way.
template <typename T, typename Visit>
bool forEachKeyPair(const KeysView<T>& keys, double low, double high, double progress, const Visit& visit) {
    const float* times = keys.times.data();
    const std::ptrdiff_t pairs = std::ssize(keys.times) - 1;
    if (pairs < 1 || keys.interpolation != Interpolation::Linear) [[unlikely]] {
        return false;
    }
    // Keys are often evenly spaced.
    auto key = std::min(static_cast<std::ptrdiff_t>(progress * static_cast<double>(pairs)), pairs - 1);
    if (!(times[key] <= low && low < times[key + 1])) {
        key = 0;
        for (std::ptrdiff_t count = pairs; count > 1; count -= count / 2) {
            key += times[key + count / 2] <= low ? count / 2 : 0;
        }
    }
    constexpr std::ptrdiff_t mostPairs = 8;
    for (const std::ptrdiff_t first = key; key - first < mostPairs && times[key] < times[key + 1];) {
        const double next = times[key + 1];
        visit(&keys.values[key], double{times[key]}, 1.0 / (next - times[key]));
        if (high < next || ++key == pairs) {
            return true;
        }
    }
    return false;
}

/// For clips of which none yaws.
class StraightSum {
public:
    StraightSum(double from, double to) noexcept : from_(from), to_(to) {}

    template <typename TimeAt>
    [[gnu::flatten]] void add(const BakedClip& clip, double scale, const TimeAt& timeAt) noexcept {
        const double start = timeAt(from_);
        const double end = timeAt(to_);
        const double low = std::min(start, end);
        const double high = std::max(start, end);
        std::array<double, 3> own{};
        const auto addPair = [&](const Vector3* places, double time, double perSecond) {
            const auto shareAt = [&](double at) { return std::min(std::max((at - time) * perSecond, 0.0), 1.0); };
            const double share = shareAt(end) - shareAt(start);
            for (int axis = 0; axis < 3; ++axis) {
                own[axis] += share * (double{places[1][axis]} - places[0][axis]);
            }
        };
        if (!(low >= 0.0 && high < clip.seconds &&
              forEachKeyPair(clip.cues.rootTranslation, low, high, low / clip.seconds, addPair))) [[unlikely]] {
            const Eigen::Vector3d travel = travelByAnyKeys(clip, start, end);
            own = {travel.x(), travel.y(), travel.z()};
        }
        for (int axis = 0; axis < 3; ++axis) {
            sum_[axis] += scale * own[axis];
        }
    }

    [[nodiscard]] Travel total() const noexcept { return {{sum_[0], sum_[1], sum_[2]}, 0.0}; }

private:
    [[gnu::noinline]] static Eigen::Vector3d travelByAnyKeys(const BakedClip& clip, double start, double end) {
        return std::min(start, end) >= 0.0 && std::max(start, end) <= clip.seconds
                   ? straightTravel(clip.cues, start, end)
                   : rootTravel(clip.cues, clip.seconds, start, end).translation;
    }

    double from_;
    double to_;
    std::array<double, 3> sum_{}; // an Eigen vector would be loaded whole right after its parts were stored
};

/// Sums the two halves of the span side by side. In each, a clip's travel is taken in the frame that it has half way
/// through its yaw, which is exact to second order.
class TurningSum {
public:
    TurningSum(double from, double to, UpAxis up) noexcept
        : from_(from), to_(to), axes_(up == UpAxis::Y ? Axes{2, 0, 1} : Axes{0, 1, 2}) {}

    template <typename TimeAt>
    [[gnu::flatten]] void add(const BakedClip& clip, double scale, const TimeAt& timeAt) noexcept {
        const double start = timeAt(from_);
        const double middle = timeAt(0.5 * (from_ + to_));
        const double end = timeAt(to_);
        const double low = std::min(std::min(start, middle), end);
        const double high = std::max(std::max(start, middle), end);
        const Halves starts{start, middle};
        const Halves ends{middle, end};
        const auto sharesAt = [](const Halves& at, double time, double perSecond) -> Halves {
            return ((at - time) * perSecond).max(0.0).min(1.0);
        };
        Motion own;
        const auto addPlaces = [&](const Vector3* places, double time, double perSecond) {
            const Halves shares = sharesAt(ends, time, perSecond) - sharesAt(starts, time, perSecond);
            const auto along = [&](int axis) -> Halves { return (double{places[1][axis]} - places[0][axis]) * shares; };
            own.ahead += along(axes_.ahead);
            own.aside += along(axes_.aside);
            own.above += along(axes_.above);
        };
        Halves heading = Halves::Zero();
        bool isFirst = true;
        const auto addYaws = [&](const float* yaws, double time, double perSecond) {
            const Halves before = sharesAt(starts, time, perSecond);
            const Halves after = sharesAt(ends, time, perSecond);
            const double turn = double{yaws[1]} - yaws[0];
            own.yaw += turn * (after - before);
            heading += (std::exchange(isFirst, false) ? double{yaws[0]} : 0.0) + (0.5 * turn) * (before + after);
        };
        const Cues& cues = clip.cues;
        const double progress = low / clip.seconds;
        if (!(low >= 0.0 && high < clip.seconds &&
              (cues.rootYaw.times.empty() || forEachKeyPair(cues.rootYaw, low, high, progress, addYaws)) &&
              (cues.rootTranslation.times.empty() ||
               forEachKeyPair(cues.rootTranslation, low, high, progress, addPlaces)))) [[unlikely]] {
            addByAnyKeys(clip, scale, start, middle, end);
            return;
        }
        own.turn(-heading);
        sum_.add(scale, own);
    }

    [[nodiscard, gnu::flatten]] Travel total() const noexcept {
        Motion all = sum_;
        all.turnSlightly(Halves{0.0, all.yaw[0]} + 0.5 * all.yaw);
        Travel both{.yaw = all.yaw[0] + all.yaw[1]};
        const double ahead = all.ahead[0] + all.ahead[1];
        const double aside = all.aside[0] + all.aside[1];
        const double above = all.above[0] + all.above[1];
        both.translation =
            axes_.ahead == 0 ? Eigen::Vector3d{ahead, aside, above} : Eigen::Vector3d{aside, above, ahead};
        return both;
    }

private:
    using Halves = Eigen::Array2d;

    /// A quarter turn takes the first to the second.
    struct Axes {
        int ahead;
        int aside;
        int above;
    };

    struct Motion {
        /// Within 1e-11. Whole half turns only change the sign, and Taylor's series serve for the rest.
        void turn(Halves angle) {
            if (!(std::abs(angle[0]) + std::abs(angle[1]) < 1e4)) [[unlikely]] {
                angle = {wrapAngle(angle[0]), wrapAngle(angle[1])};
            }
            const auto nearest = [](const Halves& number) -> Halves { return (number + 0x1.8p52) - 0x1.8p52; };
            const Halves halfTurns = nearest(angle * std::numbers::inv_pi);
            const Halves sign = 1.0 - 2.0 * (halfTurns - 2.0 * nearest(0.5 * halfTurns)).abs();
            const Halves x = angle - halfTurns * std::numbers::pi;
            const Halves x2 = x * x;
            turn((sign * x) * series<1>(x2), sign - (sign * x2) * series<2>(x2));
        }

        /// The same, sooner, for the angles that one frame turns by.
        void turnSlightly(const Halves& x) {
            if (!(std::abs(x[0]) + std::abs(x[1]) < 1.0 / 16.0)) [[unlikely]] {
                turn(x);
                return;
            }
            const Halves x2 = x * x;
            turn(x - (x * x2) * (1.0 / 6.0 - x2 * (1.0 / 120.0)),
                 (1.0 - 0.5 * x2) + (x2 * x2) * (1.0 / 24.0 - x2 * (1.0 / 720.0)));
        }

        void turn(const Halves& sine, const Halves& cosine) {
            const Halves turnedAhead = cosine * ahead - sine * aside;
            aside = sine * ahead + cosine * aside;
            ahead = turnedAhead;
        }

        void add(double scale, const Motion& other) {
            ahead += scale * other.ahead;
            aside += scale * other.aside;
            above += scale * other.above;
            yaw += scale * other.yaw;
        }

        Halves ahead = Halves::Zero();
        Halves aside = Halves::Zero();
        Halves above = Halves::Zero();
        Halves yaw = Halves::Zero();
    };

    /// 1/N! - x2/(N + 2)! + ..., for N of 1 or 2, to eight terms, by Estrin's scheme, whose chain is half as long as
    /// Horner's.
    template <int N>
    static Halves series(const Halves& x2) {
        constexpr std::array<double, 8> of = [] {
            std::array<double, 8> factors{1.0 / N};
            for (int term = 1; term < 8; ++term) {
                factors[term] = -factors[term - 1] / ((2 * term + N) * (2 * term + N - 1));
            }
            return factors;
        }();
        const Halves x4 = x2 * x2;
        const Halves first = (of[0] + of[1] * x2) + (of[2] + of[3] * x2) * x4;
        const Halves second = (of[4] + of[5] * x2) + (of[6] + of[7] * x2) * x4;
        return first + second * (x4 * x4);
    }

    [[gnu::noinline]] void addByAnyKeys(const BakedClip& clip, double scale, double start, double middle, double end) {
        const Travel first = rootTravel(clip.cues, clip.seconds, start, middle);
        const Travel second = rootTravel(clip.cues, clip.seconds, middle, end);
        const auto along = [&](int axis) { return Halves{first.translation[axis], second.translation[axis]}; };
        Motion own{along(axes_.ahead), along(axes_.aside), along(axes_.above), {first.yaw, second.yaw}};
        own.turnSlightly(-0.5 * own.yaw);
        sum_.add(scale, own);
    }

    double from_;
    double to_;
    Axes axes_;
    Motion sum_;
};

} // namespace sinew::detail
