#include <sinew/mixer/morpher.hpp>

#include "blend/precedence.hpp"

namespace sinew {

using namespace detail;

namespace {

constexpr std::size_t morphsAtOnce = 32; // bounds the stack

/// Calls visit(index, value) for a layer's tracks of the `count` morphs from `first` on, which has index 0.
template <typename Visit>
void forEachMorphTrack(const BakedModel& model, const Layer& layer, std::size_t first, std::size_t count,
                       const Visit& visit) {
    const BakedClip& clip = clipOf(model, layer);
    const float time = placeInClip(clip, layer.time, layer.mode).time;
    auto track = std::partition_point(clip.morphTracks.begin(), clip.morphTracks.end(),
                                      [&](const MorphTrack& earlier) { return earlier.morph < first; });
    for (; track != clip.morphTracks.end() && track->morph < first + count; ++track) {
        const KeysView<float> keys = keysOf(clip, *track);
        const bool zeroed = track->zeroOutsideKeys != 0 && (time < keys.times.front() || time > keys.times.back());
        visit(track->morph - first, zeroed ? 0.0 : double{evaluateKeys(keys, time)});
    }
}

/// The tracks that the layers of one stage have for one morph. The stage is not Additive.
class MorphSum {
public:
    /// Actions must come first.
    void add(const Stage& stage, const Layer& layer, double value, MorphBlend blend) {
        Tracks& tracks = stage.isAction(layer) ? actions_ : others_;
        const double claim =
            stage.blend == LayerBlend::Mix ? layer.weight : countedOverride(layer.weight, tracks.claim);
        const double weight = claim * (1.0 - pushedOut_);
        tracks = {tracks.claim + claim, tracks.weight + weight, tracks.sum + weight * value};
        if (blend == MorphBlend::Exclusive && stage.isAction(layer)) {
            pushedOut_ += (1.0 - pushedOut_) * std::min(claim, 1.0) * stage.actions.weight;
        }
    }

    /// `allCycles` is the weight of the stage's cycles, with a track or without.
    [[nodiscard]] double over(double beneath, const Stage& stage, double allCycles, MorphBlend blend) const {
        if (actions_.claim + others_.claim == 0.0) {
            return beneath;
        }
        if (stage.blend != LayerBlend::Mix) {
            return (1.0 - stage.others.weight * others_.claim) * beneath + stage.others.weight * others_.sum;
        }
        const MixShares shares = mixShares(stage, actions_.claim, others_.claim, allCycles);
        if (blend == MorphBlend::LikeBones) {
            return shares.beneath * beneath + shares.actions * actions_.mean() + shares.cycles * others_.mean();
        }
        // The last cycle's weight falls along with its group's, and one fade must not count twice.
        const double full = std::min(allCycles, 1.0);
        const double ofCycles = stage.others.weight >= full ? 1.0 : stage.others.weight / full;
        const Tracks both{.weight = stage.actions.weight * actions_.weight + ofCycles * others_.weight,
                          .sum = stage.actions.weight * actions_.sum + ofCycles * others_.sum};
        if (blend == MorphBlend::Average || blend == MorphBlend::Exclusive) {
            return beneath + (1.0 - shares.beneath) * both.mean();
        }
        return blend == MorphBlend::Clamped ? std::min(beneath + both.sum, std::max(beneath, 1.0)) : beneath + both.sum;
    }

private:
    struct Tracks {
        [[nodiscard]] double mean() const { return weight > 0.0 ? sum / weight : 0.0; }

        double claim = 0.0;
        double weight = 0.0; // the claim, less what newer actions push out
        double sum = 0.0;    // of weight times value
    };

    Tracks actions_;
    Tracks others_;
    double pushedOut_ = 0.0; // for MorphBlend::Exclusive
};

/// Applies a stage to the weights of the morphs from `first` on.
void blendMorphStage(const BakedModel& model, std::span<const Layer> layers, const Stage& stage, std::size_t first,
                     std::span<float> weights) {
    const auto set = [&](std::size_t index, double weight) {
        weights[index] = static_cast<float>(std::clamp<double>(weight, -largestNumber, largestNumber));
    };
    if (stage.blend == LayerBlend::Additive) {
        forEachAdditive(model, layers, stage, [&](const Layer& layer, float weight) {
            forEachMorphTrack(model, layer, first, weights.size(), [&](std::size_t index, double value) {
                set(index, weights[index] + weight * (value - model.morphs[first + index].defaultWeight));
            });
        });
        return;
    }
    std::array<MorphSum, morphsAtOnce> sums;
    double allCycles = 0.0;
    for (const bool actions : {true, false}) {
        for (const Layer& layer : layers) {
            if (stage.isAction(layer) == actions && stage.holds(model, layer)) {
                allCycles += actions ? 0.0F : layer.weight;
                forEachMorphTrack(model, layer, first, weights.size(), [&](std::size_t index, double value) {
                    sums[index].add(stage, layer, value, model.morphs[first + index].blend);
                });
            }
        }
    }
    for (std::size_t index = 0; index < weights.size(); ++index) {
        set(index, sums[index].over(weights[index], stage, allCycles, model.morphs[first + index].blend));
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
    if (keyed) {
        forEachStage(model, layers, [&](const Stage& stage) {
            for (std::size_t first = 0; first < model.morphs.size(); first += morphsAtOnce) {
                blendMorphStage(model, layers, stage, first,
                                weights.subspan(first, std::min(morphsAtOnce, model.morphs.size() - first)));
            }
        });
    }
    return {};
}

} // namespace sinew
