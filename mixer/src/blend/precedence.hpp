#pragma once

#include "blend/layer.hpp"

#include <utility>

// The rule of precedence: how layers share one property, be it a bone's translation, rotation or scale, a morph, or the
// root motion. Stages are applied from the bottom, each over what lies beneath it, starting with the rest pose. A layer
// claims its weight times its coverage, which is its mask's weight if its clip has keys for the property, and else 0.
//
//   Mix         See mixShares(). Within the actions, and within the cycles, claims are relative.
//   Override    Claims are shares, in list order, until they add up to 1. The group's weight scales them all.
//   ModelSpace  The same.
//   Additive    Takes no share. Each layer adds its difference from the rest pose, times its claim and the group's
//   weight.
//
// precedence-inl.hpp has the same rule for a vector of bones.

namespace sinew::detail {

/// Lighter layers are skipped: their shares would be worked out in denormal numbers.
inline constexpr float leastWeight = 1e-30F;
inline constexpr float maxAdditiveWeight = 16.0F;

/// How a checked layer plays, which an additive clip decides for itself.
inline LayerBlend blendOf(const BakedModel& model, const Layer& layer) {
    return clipOf(model, layer).cues.additive ? LayerBlend::Additive : layer.blend;
}

/// A layer's place in the stack: by its group's number, and then Mix, Override, ModelSpace, Additive.
inline unsigned levelOf(const BakedModel& model, const Layer& layer) {
    const auto blend = static_cast<unsigned>(blendOf(model, layer));
    return 4U * layer.group.number() + (blend ^ (blend >> 1U)); // swaps the last two of LayerBlend
}

/// The layers of one level: a group, or for Mix the actions and the cycles of one number, which are resolved together.
struct Stage {
    /// Whether the layer is one of them, and has weight.
    [[nodiscard]] bool holds(const BakedModel& model, const Layer& layer) const {
        return holdsAll || (layer.weight >= leastWeight && levelOf(model, layer) == level);
    }

    /// Whether one of its layers is a Mix action. The mode of any other layer only says how its time runs.
    [[nodiscard]] bool isAction(const Layer& layer) const {
        return blend == LayerBlend::Mix && layer.mode == LayerMode::Action;
    }

    struct Group {
        float weight = 0.0F;     // that of its first layer; 0 if none has weight
        std::uint32_t count = 0; // of its layers that have weight
    };

    unsigned level = 0;
    LayerBlend blend = LayerBlend::Mix;
    Group actions;
    Group others; // for Mix, the cycles
    bool holdsAll = false;
};

enum class StageOrder : std::uint8_t { Upwards, Downwards };

/// Calls visit(stage) for each stage that has a layer with weight. It takes one pass over the layers for each, so they
/// need no sorting and no memory.
template <StageOrder Order = StageOrder::Upwards, typename Visit>
void forEachStage(const BakedModel& model, std::span<const Layer> layers, const Visit& visit) {
    constexpr unsigned levels = 4U * (LayerGroup::top + 1U);
    for (unsigned from = 0, next = 0; from < levels; from = next) {
        unsigned nearest = levels;
        next = levels;
        LayerBlend blend = LayerBlend::Mix;
        const Layer* firstAction = nullptr;
        const Layer* firstOther = nullptr;
        std::uint32_t actions = 0;
        std::uint32_t others = 0;
        for (const Layer& layer : layers) {
            const unsigned level = levelOf(model, layer);
            const unsigned turn = Order == StageOrder::Upwards ? level : levels - 1 - level;
            if (turn < from || turn > nearest) {
                next = turn < from ? next : std::min(next, turn);
                continue;
            }
            if (turn < nearest) {
                next = std::exchange(nearest, turn);
                blend = blendOf(model, layer);
                firstAction = firstOther = nullptr;
                actions = others = 0;
            }
            if (blend == LayerBlend::Mix && layer.mode == LayerMode::Action) {
                firstAction = firstAction != nullptr ? firstAction : &layer;
                actions += layer.weight >= leastWeight ? 1 : 0;
            } else {
                firstOther = firstOther != nullptr ? firstOther : &layer;
                others += layer.weight >= leastWeight ? 1 : 0;
            }
        }
        const auto groupOf = [](const Layer* first, std::uint32_t count) {
            return Stage::Group{count > 0 ? first->group.weight() : 0.0F, count};
        };
        const Stage stage{Order == StageOrder::Upwards ? nearest : levels - 1 - nearest, blend,
                          groupOf(firstAction, actions), groupOf(firstOther, others),
                          actions + others == layers.size()};
        if (stage.actions.count + stage.others.count > 0) {
            visit(stage);
        }
    }
}

/// Calls visit(layer, weight) for the layers of an Additive stage in the order in which they are added, last first.
template <typename Visit>
[[gnu::always_inline]] inline void forEachAdditive(const BakedModel& model, std::span<const Layer> layers,
                                                   const Stage& stage, const Visit& visit) {
    for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
        const float weight = std::min(layer->weight * stage.others.weight, maxAdditiveWeight);
        if (weight >= leastWeight && stage.holds(model, *layer)) {
            visit(*layer, weight);
        }
    }
}

/// As much of an Override or ModelSpace layer's claim as counts, after earlier ones of that total.
inline double countedOverride(double claim, double total) {
    return std::min(claim, std::max(1.0 - total, 0.0));
}

/// How a Mix stage divides a property. The three add up to 1.
struct MixShares {
    double actions;
    double cycles;
    double beneath;
};

/// `actions` and `cycles` are the sums of their claims, and `allCycles` that of the cycles' weights.
///
/// Actions come first. As far as the cycles' group is present, the two are relative to each other, as in Cal3D, and
/// otherwise the actions' claim is their share. The cycles fill what is left, as far as they cover the property.
inline MixShares mixShares(const Stage& stage, double actions, double cycles, double allCycles) {
    const double presence = stage.others.weight;
    double first = std::min(actions, 1.0) * stage.actions.weight;
    if (first > 0.0 && presence > 0.0) {
        first += presence * (first / (first + std::min(allCycles, 1.0 - first)) - first);
    }
    const double full = std::min(allCycles, 1.0);
    const double second = std::min(cycles >= full ? presence : presence * (cycles / full), 1.0 - first);
    return {first, second, 1.0 - first - second};
}

/// Calls take(index, share), in list order, for each layer that gets a share of a property within a stage that is not
/// Additive, and gives the share that is left to what lies beneath. coverage(index) is from 0 to 1.
template <typename Coverage, typename Take>
double shareStage(const BakedModel& model, std::span<const Layer> layers, const Stage& stage, const Coverage& coverage,
                  const Take& take) {
    const auto forEachClaim = [&](const auto& visit) {
        for (std::size_t index = 0; index < layers.size(); ++index) {
            if (stage.holds(model, layers[index])) {
                visit(index, double{layers[index].weight} * coverage(index));
            }
        }
    };
    const auto give = [&](std::size_t index, double share) {
        if (share > 0.0) {
            take(index, share);
        }
    };
    if (stage.blend != LayerBlend::Mix) {
        double total = 0.0;
        forEachClaim([&](std::size_t index, double claim) {
            const double counted = countedOverride(claim, total);
            total += counted;
            give(index, counted * stage.others.weight);
        });
        return 1.0 - total * stage.others.weight;
    }
    double actions = 0.0;
    double cycles = 0.0;
    double allCycles = 0.0;
    forEachClaim([&](std::size_t index, double claim) {
        const bool isAction = stage.isAction(layers[index]);
        (isAction ? actions : cycles) += claim;
        allCycles += isAction ? 0.0F : layers[index].weight;
    });
    const MixShares shares = mixShares(stage, actions, cycles, allCycles);
    forEachClaim([&](std::size_t index, double claim) {
        if (claim > 0.0) {
            give(index,
                 stage.isAction(layers[index]) ? claim / actions * shares.actions : claim / cycles * shares.cycles);
        }
    });
    return shares.beneath;
}

/// Calls take(index, share) once for each checked layer that has a share of a property in the end, from the top stage
/// down, and gives the share of the rest pose. Additive layers have none. coverage(index) is from 0 to 1, and may be
/// asked more than once.
template <typename Coverage, typename Take>
double forEachShare(const BakedModel& model, std::span<const Layer> layers, const Coverage& coverage,
                    const Take& take) {
    double left = 1.0;
    forEachStage<StageOrder::Downwards>(model, layers, [&](const Stage& stage) {
        if (stage.blend != LayerBlend::Additive && left > 0.0) {
            const double reaching = left;
            left *= shareStage(model, layers, stage, coverage,
                               [&](std::size_t index, double share) { take(index, reaching * share); });
        }
    });
    return left;
}

} // namespace sinew::detail
