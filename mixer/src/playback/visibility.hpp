#pragma once

#include "blend/precedence.hpp"
#include "playback/action.hpp"
#include "playback/coverage.hpp"

#include <array>
#include <utility>

// Whether a playback can be seen, which decides whether a game should act on its markers.

namespace sinew::detail {

/// A playback that has less than this of the body that it moves has all but faded, or is hidden.
inline constexpr double leastSeenShare = 0.1;

/// A playback as it shows: now, or on average during the last advance.
struct Appearance {
    Layer layer;
    float targetWeight;
    ClockId clock;
    bool cancelled;
    bool rising; // it is fading in
};

/// at(index) gives the Appearance of each of `count` playbacks. A cycle is seen along with those that are in step with
/// it, so a blend of gaits never loses a footfall. One that is fading in counts as it is about to be.
template <typename At>
bool isSeen(const BakedModel& model, std::size_t count, const At& at, std::size_t index) {
    const Appearance own = at(index);
    if (own.cancelled) {
        return false;
    }
    const float weight = own.rising ? std::max(own.layer.weight, own.targetWeight) : own.layer.weight;
    if (own.layer.blend == LayerBlend::Additive) {
        return weight >= leastSeenShare;
    }
    // Layers beyond these are older, and have next to no share.
    constexpr std::size_t mostLayers = 32;
    std::array<Layer, mostLayers> layers;
    std::array<bool, mostLayers> counts{};
    const std::size_t first = index < mostLayers ? 0 : index + 1 - mostLayers;
    const std::size_t size = std::min(count - first, mostLayers);
    for (std::size_t place = 0; place < size; ++place) {
        const Appearance other = at(first + place);
        layers[place] = other.layer;
        layers[place].weight = own.rising && other.cancelled ? 0.0F : other.layer.weight;
        counts[place] =
            first + place == index || (own.clock != noClock && other.clock == own.clock &&
                                       other.layer.blend == own.layer.blend && other.layer.mask == own.layer.mask);
    }
    layers[index - first].weight = weight;
    bool hasRivals = false;
    for (std::size_t place = 0; place < size; ++place) {
        Layer& layer = layers[place];
        hasRivals = hasRivals || (!counts[place] && layer.weight > 0.0F && layer.blend != LayerBlend::Additive);
        if (own.rising && layer.mode == own.layer.mode && layer.group == own.layer.group) {
            layer.group = LayerGroup{layer.group.number()};
        }
    }
    const auto shareOf = [&](const auto& coverage) {
        double seen = 0.0;
        forEachShare(model, {layers.data(), size}, coverage,
                     [&](std::size_t place, double part) { seen += counts[place] ? part : 0.0; });
        return seen;
    };
    std::array<const ClipGroup*, mostLayers> groups; // NOLINT(*-member-init): filled before use
    for (std::size_t place = 0; place < size; ++place) {
        groups[place] = clipOf(model, layers[place]).groups.data();
    }
    // Neighbouring bones mostly have the same coverage by each layer, and so the same share.
    std::array<float, mostLayers> coverages{};
    double share = 0.0;
    // Of the bone's rotation, or without keys for that, of another property.
    const auto ofBone = [&](std::int32_t bone) {
        const std::uint32_t lane = model.rig->bones[bone].lane;
        for (const Channel channel : allChannels) {
            const auto coverageBy = [&](std::size_t place) {
                const bool isKeyed = ((groups[place][lane / laneCount].keyed(channel) >> (lane % laneCount)) & 1U) != 0;
                return isKeyed ? maskWeightAt(model, layers[place].mask, lane) : 0.0F;
            };
            if (const float reach = coverageBy(index - first); reach > 0.0F) {
                bool isSame = true;
                for (std::size_t place = 0; place < size; ++place) {
                    const float coverage = coverageBy(place);
                    isSame = std::exchange(coverages[place], coverage) == coverage && isSame;
                }
                share = isSame ? share : shareOf([&](std::size_t place) -> double { return coverages[place]; });
                return Overlap{reach, share};
            }
        }
        return Overlap{};
    };
    // A bone without keys shows the motion of the nearest above it that has some.
    const auto ofSkin = [&](std::int32_t bone) {
        Overlap overlap;
        for (; bone >= 0 && overlap.all == 0.0; bone = model.rig->bones[bone].parent) {
            overlap = ofBone(bone);
        }
        return overlap;
    };
    if (hasRivals) {
        if (const Overlap overlap = overlapBySkin(model, ofSkin); overlap.all > 0.0) {
            return overlap.isAtLeast(leastSeenShare);
        }
    }
    for (std::int32_t bone = 0; bone < std::ssize(model.rig->bones); ++bone) {
        if (ofBone(bone).shared >= leastSeenShare) {
            return true;
        }
    }
    const bool hasTracks = std::ranges::any_of(clipOf(model, own.layer).groups, [](const ClipGroup& group) {
        return std::ranges::any_of(allChannels, [&](Channel channel) { return group.keyed(channel) != 0; });
    });
    return !hasTracks && shareOf([&](std::size_t place) { return counts[place] ? 1.0 : 0.0; }) >= leastSeenShare;
}

} // namespace sinew::detail
