#pragma once

#include "data/key_ranges.hpp"

#include <bit>
#include <compare>

// From a curve that can be evaluated to few linear keys that follow it.

namespace sinew::detail {

/// One side of a time. A jump has two: the one before it, and the one after.
struct Instant {
    float time = 0.0F;
    Side side = Side::After;

    auto operator<=>(const Instant&) const = default;
};

/// Whether a straight line between two keys may stand for those between them.
template <typename T>
bool canJoinKeys(const Keys<T>& keys, std::size_t first, std::size_t last, float tolerance) {
    const float span = keys.times[last] - keys.times[first];
    if constexpr (std::is_same_v<T, Quaternion>) {
        if (distanceBetween(keys.values[first], keys.values[last]) > 2.0F) {
            return false; // near a half turn, rounding would decide which way it goes
        }
    }
    for (std::size_t key = first + 1; key < last; ++key) {
        const float share = span > 0.0F ? (keys.times[key] - keys.times[first]) / span : 0.0F;
        if (distanceBetween(interpolate(keys.values[first], keys.values[last], share), keys.values[key]) > tolerance) {
            return false;
        }
    }
    return true;
}

/// Drops the linear keys that the others imply. The first stays, and the last unless nothing changes.
template <typename T>
Keys<T> reduceKeys(const Keys<T>& keys, float tolerance) {
    Keys<T> kept{{keys.times[0]}, {keys.values[0]}};
    if (rangeOf(keys) <= tolerance) {
        return kept;
    }
    for (std::size_t from = 0; from + 1 < keys.times.size();) {
        std::size_t to = from + 1;
        bool growing = true; // the stride doubles and then halves: n log n in all
        for (std::size_t stride = 1; stride > 0; stride = growing ? 2 * stride : stride / 2) {
            const bool reaches = to + stride < keys.times.size() && canJoinKeys(keys, from, to + stride, tolerance);
            to += reaches ? stride : 0;
            growing = growing && reaches;
        }
        kept.times.push_back(keys.times[to]);
        kept.values.push_back(keys.values[to]);
        from = to;
    }
    return kept;
}

/// Linear keys at the `instants`, between which `curve` is smooth, and at as many more as keep within the tolerance.
template <typename T, typename Curve>
Keys<T> sampleCurve(std::span<const Instant> instants, const Curve& curve, float tolerance) {
    // The more intervals there are, the less often each is halved, so that a wild curve cannot take all memory.
    const int deepest = std::clamp(18 - static_cast<int>(std::bit_width(instants.size())), 3, 12);
    struct Pending {
        float time;
        T value;
        int depth;
    };
    Keys<T> keys{{instants[0].time}, {curve(instants[0])}};
    std::vector<Pending> pending;
    for (const Instant& instant : instants.subspan(1)) {
        pending.push_back({instant.time, curve(instant), 0});
        while (!pending.empty()) {
            Pending& to = pending.back();
            const float from = keys.times.back();
            const auto strays = [&](float share) {
                const float time = interpolate(from, to.time, share);
                return time > from && time < to.time &&
                       distanceBetween(interpolate(keys.values.back(), to.value, (time - from) / (to.time - from)),
                                       curve(Instant{time})) > tolerance;
            };
            if (to.depth < deepest && (strays(0.5F) || strays(0.211F) || strays(0.789F))) {
                const float middle = interpolate(from, to.time, 0.5F);
                const int depth = ++to.depth;
                pending.push_back({middle, curve(Instant{middle}), depth});
            } else {
                keys.times.push_back(to.time);
                keys.values.push_back(to.value);
                pending.pop_back();
            }
        }
    }
    return keys;
}

} // namespace sinew::detail
