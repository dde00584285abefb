#pragma once

#include "blend/layer.hpp"

// The rule of precedence: how layers share one property, be it a bone, a morph or the root motion. Only the layers with
// a track for it take part, each at its weight times its mask's.
//
//   1. Override layers take their weights as shares, in list order, until the shares add up to 1.
//   2. The Mix layers divide what is left. Actions count with their total weight, up to 1, and cycles with theirs, up
//      to what the actions leave of 1. Within each of the two, weights are relative. Without Mix layers, the rest pose
//      gets what is left.
//   3. Additive layers take no share. Each adds its difference from the rest pose, times its weight.
//
// precedence-inl.hpp has the same rule for a vector of bones.

namespace sinew::detail {

/// Lighter layers are skipped: their shares would be worked out in denormal numbers.
inline constexpr float leastWeight = 1e-30F;
inline constexpr float maxAdditiveWeight = 16.0F;

/// The order in which layers are combined. The first two are LayerMode's.
enum class Tier : std::uint8_t { Cycle, Action, Override, Additive };

/// The layer must have been checked.
inline Tier tierOf(const BakedModel& model, const Layer& layer) {
    const LayerBlend blend = clipOf(model, layer).cues.additive ? LayerBlend::Additive : layer.blend;
    return blend == LayerBlend::Mix ? static_cast<Tier>(layer.mode) : static_cast<Tier>(toIndex(blend) + 1);
}

/// The weights of the layers on one property.
template <typename Real>
class Precedence {
public:
    /// Takes the layers of each tier in list order, and gives as much of each one's weight as counts.
    Real add(Tier tier, Real weight) {
        if (tier == Tier::Additive) {
            return std::min<Real>(weight, maxAdditiveWeight);
        }
        const Real counted = tier == Tier::Override ? std::min(weight, mixShare()) : weight;
        totals_[toIndex(tier)] += counted;
        return counted;
    }

    /// The weight that has counted so far. That of the Override layers is also their share. Not for Additive ones.
    [[nodiscard]] Real total(Tier tier) const { return totals_[toIndex(tier)]; }
    /// What the Override layers leave for the Mix layers, or for the rest pose.
    [[nodiscard]] Real mixShare() const { return 1 - total(Tier::Override); }

    // Actions and cycles divide mixShare() in the ratio of these two.
    [[nodiscard]] Real actionWeight() const { return std::min<Real>(total(Tier::Action), 1); }
    [[nodiscard]] Real cycleWeight() const { return std::min(total(Tier::Cycle), 1 - actionWeight()); }
    /// 0 without Mix layers.
    [[nodiscard]] Real mixWeight() const { return actionWeight() + cycleWeight(); }

    /// Once all the layers are in: the factor on the value of one for which add() gave `counted`.
    [[nodiscard]] Real shareOf(Tier tier, Real counted) const {
        if (tier >= Tier::Override || counted == 0) {
            return counted;
        }
        const Real tierWeight = tier == Tier::Action ? actionWeight() : cycleWeight();
        return counted / total(tier) * mixShare() * tierWeight / mixWeight();
    }

private:
    std::array<Real, 3> totals_{};
};

/// An additive weight above 1 is applied to a bone in equal parts, since rotations are blended only up to 1.
struct AdditiveSteps {
    explicit AdditiveSteps(float weight)
        : count(static_cast<int>(std::ceil(std::min(weight, maxAdditiveWeight)))),
          each(std::min(weight / static_cast<float>(count), 1.0F)) {}

    int count;
    float each;
};

} // namespace sinew::detail
