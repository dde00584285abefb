#pragma once

#include "blend/precedence.hpp"
#include "playback/action.hpp"
#include "playback/coverage.hpp"

#include <bit>

// Whether a playback can be seen, which decides whether a game should act on its markers.

namespace sinew::detail {

/// A playback that has less of every bone than this has all but faded, or is hidden.
inline constexpr double leastSeenShare = 0.1;

/// A playback as it shows: now, or on average during the last advance.
struct Appearance {
    Layer layer;
    float targetWeight;
    ClockId clock;
    bool cancelled;
    bool rising; // an action that is fading in
};

/// at(index) gives the Appearance of each of `count` playbacks. A cycle is seen along with those that are in step with
/// it, so a blend of gaits never loses a footfall. An action that is fading in counts as it is about to be.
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
    const auto shows = [&](const auto& coverage) {
        double seen = 0.0;
        forEachShare(model, {layers.data(), size}, coverage,
                     [&](std::size_t place, double share) { seen += counts[place] ? share : 0.0; });
        return seen >= leastSeenShare;
    };
    const BakedClip& clip = clipOf(model, own.layer);
    bool hasTracks = false;
    for (std::uint32_t group = 0; group < clip.groups.size(); ++group) {
        for (const Channel channel : allChannels) {
            for (std::uint32_t lanes = clip.groups[group].keyed(channel); lanes != 0; lanes &= lanes - 1) {
                const auto lane = static_cast<std::uint32_t>(group * laneCount + std::countr_zero(lanes));
                const auto coverage = [&](std::size_t place) -> double {
                    const Layer& layer = layers[place];
                    return hasKeys(clipOf(model, layer), lane, channel) ? maskWeightAt(model, layer.mask, lane) : 0.0F;
                };
                hasTracks = true;
                if (coverage(index - first) > 0.0 && shows(coverage)) {
                    return true;
                }
            }
        }
    }
    return !hasTracks && shows([&](std::size_t place) { return counts[place] ? 1.0 : 0.0; });
}

} // namespace sinew::detail
