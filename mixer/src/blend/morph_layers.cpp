#include <sinew/mixer/morpher.hpp>

#include "blend/blend_kernels.hpp"

namespace sinew {

using namespace detail;

namespace {

/// The tracks that the playing clips have for one morph.
class MorphSum {
public:
    void add(const Layer& layer, Tier tier, double value, const Morph& morph) {
        const MorphBlend blend = morph.blend;
        double weight = layer.weight;
        if (tier == Tier::Additive) {
            added_ += std::min(weight, 16.0) * (value - morph.defaultWeight);
            return;
        }
        if (tier == Tier::Override) {
            weight = std::min(weight, 1.0 - overrides_.weight);
            overrides_ = {overrides_.weight + weight, overrides_.weighted + weight * value};
            return;
        }
        if (blend == MorphBlend::Exclusive) {
            weight *= unsuppressed_;
            unsuppressed_ *= layer.mode == LayerMode::Action ? 1.0 - std::min(layer.weight, 1.0F) : 1.0;
        }
        Part& part = layer.mode == LayerMode::Action ? actions_ : cycles_;
        part.weight += weight;
        part.weighted += weight * value;
    }

    [[nodiscard]] float applyTo(float base, MorphBlend blend) const {
        const double mixed = actions_.weight + cycles_.weight > 0.0 ? combine(base, blend) : base;
        const double all = (1.0 - overrides_.weight) * mixed + overrides_.weighted + added_;
        return static_cast<float>(std::clamp<double>(all, -largestNumber, largestNumber));
    }

private:
    struct Part {
        double weight = 0.0;
        double weighted = 0.0;

        [[nodiscard]] double mean() const { return weight > 0.0 ? weighted / weight : 0.0; }
    };

    [[nodiscard]] double combine(double base, MorphBlend blend) const {
        const Part all{actions_.weight + cycles_.weight, actions_.weighted + cycles_.weighted};
        switch (blend) {
        case MorphBlend::Additive:
            return base + all.weighted;
        case MorphBlend::Clamped:
            return std::min(base + all.weighted, 1.0);
        case MorphBlend::Average:
        case MorphBlend::Exclusive:
            return base + all.mean();
        case MorphBlend::LikeBones:
            break;
        }
        const double taken = std::min(actions_.weight, 1.0);
        const double left = std::min(cycles_.weight, 1.0 - taken);
        return (taken * actions_.mean() + left * cycles_.mean()) / (taken + left);
    }

    Part actions_;
    Part cycles_;
    Part overrides_;
    double added_ = 0.0;
    double unsuppressed_ = 1.0;
};

/// Adds one layer's tracks for the morphs from `first` on that `sums` has room for.
void addLayer(const BakedModel& model, const Layer& layer, std::size_t first, std::span<MorphSum> sums) {
    const BakedClip& clip = *model.clips[toIndex(layer.clip)];
    const float time = placeInClip(clip, layer.time, layer.mode).time;
    auto track = std::partition_point(clip.morphTracks.begin(), clip.morphTracks.end(),
                                      [&](const MorphTrack& earlier) { return earlier.morph < first; });
    for (; track != clip.morphTracks.end() && track->morph < first + sums.size(); ++track) {
        const KeysView<float> keys = keysOf(clip, *track);
        const bool silent = track->zeroOutsideKeys != 0 && (time < keys.times.front() || time > keys.times.back());
        sums[track->morph - first].add(layer, tierOf(model, layer), silent ? 0.0F : evaluateKeys(keys, time),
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
        keyed = keyed || !model.clips[toIndex(layer.clip)]->morphTracks.empty();
    }
    constexpr std::size_t chunkSize = 32; // bounds the stack
    for (std::size_t first = 0; first < model.morphs.size() && keyed; first += chunkSize) {
        std::array<MorphSum, chunkSize> chunk;
        const std::span<MorphSum> sums = std::span{chunk}.first(std::min(chunkSize, model.morphs.size() - first));
        for (const LayerMode mode : {LayerMode::Action, LayerMode::Cycle}) {
            for (const Layer& layer : layers) {
                // Overrides take their shares in list order, whatever their mode.
                const bool mixes = blendOf(model, layer) == LayerBlend::Mix;
                if ((mixes ? layer.mode : LayerMode::Cycle) == mode && layer.weight >= leastWeight) {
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
