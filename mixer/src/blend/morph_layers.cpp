#include <sinew/mixer/morpher.hpp>

#include "blend/precedence.hpp"

namespace sinew {

using namespace detail;

namespace {

/// The tracks that the playing clips have for one morph.
class MorphSum {
public:
    /// Actions must come before cycles.
    void add(const Layer& layer, Tier tier, double value, const Morph& morph) {
        double weight = layer.weight;
        if (morph.blend == MorphBlend::Exclusive && tier < Tier::Override) {
            weight *= leftByActions_;
            leftByActions_ *= tier == Tier::Action ? 1.0 - std::min(layer.weight, 1.0F) : 1.0;
        }
        sums_[toIndex(tier)] +=
            weights_.add(tier, weight) * (tier == Tier::Additive ? value - morph.defaultWeight : value);
    }

    [[nodiscard]] float applyTo(float base, MorphBlend blend) const {
        const double mixed = mixTotal() > 0.0 ? mix(base, blend) : base;
        const double all = weights_.mixShare() * mixed + sum(Tier::Override) + sum(Tier::Additive);
        return static_cast<float>(std::clamp<double>(all, -largestNumber, largestNumber));
    }

private:
    [[nodiscard]] double sum(Tier tier) const { return sums_[toIndex(tier)]; }
    [[nodiscard]] double mixTotal() const { return weights_.total(Tier::Action) + weights_.total(Tier::Cycle); }
    [[nodiscard]] double mean(Tier tier) const {
        return weights_.total(tier) > 0.0 ? sum(tier) / weights_.total(tier) : 0.0;
    }

    /// The actions and cycles, of which some have weight. A morph may ask for another way than that of bones.
    [[nodiscard]] double mix(double base, MorphBlend blend) const {
        const double both = sum(Tier::Action) + sum(Tier::Cycle);
        switch (blend) {
        case MorphBlend::Additive:
            return base + both;
        case MorphBlend::Clamped:
            return std::min(base + both, 1.0);
        case MorphBlend::Average:
        case MorphBlend::Exclusive:
            return base + both / mixTotal();
        case MorphBlend::LikeBones:
            break;
        }
        return (weights_.actionWeight() * mean(Tier::Action) + weights_.cycleWeight() * mean(Tier::Cycle)) /
               weights_.mixWeight();
    }

    Precedence<double> weights_;
    std::array<double, 4> sums_{}; // of weight times value, by Tier
    double leftByActions_ = 1.0;   // for MorphBlend::Exclusive
};

/// Adds one layer's tracks for the morphs from `first` on that `sums` has room for.
void addLayer(const BakedModel& model, const Layer& layer, std::size_t first, std::span<MorphSum> sums) {
    const BakedClip& clip = clipOf(model, layer);
    const Tier tier = tierOf(model, layer);
    const float time = placeInClip(clip, layer.time, layer.mode).time;
    auto track = std::partition_point(clip.morphTracks.begin(), clip.morphTracks.end(),
                                      [&](const MorphTrack& earlier) { return earlier.morph < first; });
    for (; track != clip.morphTracks.end() && track->morph < first + sums.size(); ++track) {
        const KeysView<float> keys = keysOf(clip, *track);
        const bool zeroed = track->zeroOutsideKeys != 0 && (time < keys.times.front() || time > keys.times.back());
        sums[track->morph - first].add(layer, tier, zeroed ? 0.0F : evaluateKeys(keys, time),
                                       model.morphs[track->morph]);
    }
}

} // namespace

Result<void> blendMorphLayers(const CoreModel& core, std::span<const Layer> layers, std::span<float> weights) {
    const BakedModel& model = baked(core);
    SINEW_TRY(checkRoom("the span of morph weights", weights.size(), model.morphs.size()));
    bool keyed = false;
    for (const Layer& layer : layers) {
        SINEW_TRY(checkLayer(model, layer));
        keyed = keyed || !clipOf(model, layer).morphTracks.empty();
    }
    constexpr std::size_t chunkSize = 32; // bounds the stack
    for (std::size_t first = 0; first < model.morphs.size() && keyed; first += chunkSize) {
        std::array<MorphSum, chunkSize> chunk;
        const std::span<MorphSum> sums = std::span{chunk}.first(std::min(chunkSize, model.morphs.size() - first));
        for (const bool actions : {true, false}) {
            for (const Layer& layer : layers) {
                if ((tierOf(model, layer) == Tier::Action) == actions && layer.weight >= leastWeight) {
                    addLayer(model, layer, first, sums);
                }
            }
        }
        for (std::size_t index = 0; index < sums.size(); ++index) {
            weights[first + index] = sums[index].applyTo(weights[first + index], model.morphs[first + index].blend);
        }
    }
    return {};
}

} // namespace sinew
