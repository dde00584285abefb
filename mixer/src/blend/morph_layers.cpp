#include <sinew/mixer/morpher.hpp>

#include "blend/morph_kernels.hpp"
#include "blend/precedence.hpp"

#include <algorithm>
#include <bit>

namespace sinew {

using namespace detail;

namespace {

constexpr std::size_t morphsAtOnce = 64; // bounds the stack, and has a bit for each in a MorphSet
using MorphSet = std::uint64_t;

/// The morphs from `first` on, which has the index 0.
struct MorphChunk {
    std::size_t first;
    std::span<float> weights;
};

/// A layer's weights for those of a chunk's morphs that are in `morphs`. The others are not set.
struct SampledMorphs {
    MorphSet morphs;
    std::array<float, morphsAtOnce> weights;
};

/// It goes through neighbours in plain loops, which compilers vectorise.
template <typename Visit>
[[gnu::always_inline]] inline void forEachIn(MorphSet morphs, const Visit& visit) {
    while (morphs != 0) {
        const auto first = static_cast<std::size_t>(std::countr_zero(morphs));
        const std::size_t end = first + static_cast<std::size_t>(std::countr_one(morphs >> first));
        for (std::size_t morph = first; morph < end; ++morph) {
            visit(morph);
        }
        morphs &= morphs + (MorphSet{1} << first);
    }
}

/// Calls visit(sampled) for a layer's tracks: once, unless it has several for one morph.
template <typename Visit>
void sampleMorphs(const BakedModel& model, const Layer& layer, const MorphChunk& chunk, const Visit& visit) {
    const BakedClip& clip = clipOf(model, layer);
    const float time = placeInClip(clip, layer.time, layer.mode).time;
    const std::size_t end = chunk.first + chunk.weights.size();
    const auto groupsFrom = [&](std::size_t morph) {
        return std::ranges::lower_bound(clip.morphGroups, groupsFor(morph), {}, &MorphGroup::group);
    };
    SampledMorphs sampled; // NOLINT(*-member-init)
    sampled.morphs = 0;
    const std::span<const MorphGroup> groups = chunk.weights.size() == model.morphs.size()
                                                   ? clip.morphGroups
                                                   : std::span{groupsFrom(chunk.first), groupsFrom(end)};
    if (!groups.empty()) {
        sampleMorphGroups(clip, groups, time, chunk.first, sampled.weights.data());
    }
    for (const auto& [group, stream] : groups) {
        sampled.morphs |= MorphSet{static_cast<std::uint8_t>(~stream.keyless)} << (group * laneCount - chunk.first);
    }
    for (auto track = std::ranges::lower_bound(clip.morphTracks, chunk.first, {}, &MorphTrack::morph);
         track != clip.morphTracks.end() && track->morph < end; ++track) {
        const std::size_t index = track->morph - chunk.first;
        if ((sampled.morphs >> index & 1U) != 0) {
            visit(sampled);
            sampled.morphs = 0;
        }
        const KeysView<float> keys = keysOf(clip, *track);
        const bool zeroed = track->zeroOutsideKeys != 0 && (time < keys.times.front() || time > keys.times.back());
        sampled.weights[index] = zeroed ? 0.0F : evaluateKeys(keys, time);
        sampled.morphs |= MorphSet{1} << index;
    }
    if (sampled.morphs != 0) {
        visit(sampled);
    }
}

/// Morphs that blend by one rule, and that the same layers of a stage have tracks for. They all get the same shares, so
/// those are worked out once. The stage is not Additive.
class MorphClass {
public:
    /// A morph's weight is `beneath` times what it was, plus these times the sums of its tracks' weighted values.
    struct Factors {
        double beneath;
        double actions;
        double others;
    };

    MorphClass() = default; // NOLINT(*-member-init): a chunk has room for many, and most stay unused
    MorphClass(MorphSet members, MorphBlend rule)
        : morphs(members), blend(rule), actions_{}, others_{}, pushedOut_(0.0) {}

    /// Gives the weight of the track's value in its sum. Actions must come first.
    double add(const Stage& stage, const Layer& layer) {
        Tracks& tracks = stage.isAction(layer) ? actions_ : others_;
        const double claim =
            stage.blend == LayerBlend::Mix ? layer.weight : countedOverride(layer.weight, tracks.claim);
        const double weight = claim * (1.0 - pushedOut_);
        tracks = {tracks.claim + claim, tracks.weight + weight};
        if (blend == MorphBlend::Exclusive && stage.isAction(layer)) {
            pushedOut_ += (1.0 - pushedOut_) * std::min(claim, 1.0) * stage.actions.weight;
        }
        return weight;
    }

    [[nodiscard]] bool isClaimed() const { return actions_.claim + others_.claim != 0.0; }

    /// `allCycles` is the weight of the stage's cycles, with a track or without.
    [[nodiscard]] Factors factors(const Stage& stage, double allCycles) const {
        if (stage.blend != LayerBlend::Mix) {
            return {1.0 - stage.others.weight * others_.claim, 0.0, stage.others.weight};
        }
        const auto over = [](double share, double weight) { return weight > 0.0 ? share / weight : 0.0; };
        const MixShares shares = mixShares(stage, actions_.claim, others_.claim, allCycles);
        if (blend == MorphBlend::LikeBones) {
            return {shares.beneath, over(shares.actions, actions_.weight), over(shares.cycles, others_.weight)};
        }
        // The last cycle's weight falls along with its group's, and one fade must not count twice.
        const double full = std::min(allCycles, 1.0);
        const double ofCycles = stage.others.weight >= full ? 1.0 : stage.others.weight / full;
        const double ofBoth =
            blend == MorphBlend::Average || blend == MorphBlend::Exclusive
                ? over(1.0 - shares.beneath, stage.actions.weight * actions_.weight + ofCycles * others_.weight)
                : 1.0;
        return {1.0, ofBoth * stage.actions.weight, ofBoth * ofCycles};
    }

    MorphSet morphs;
    MorphBlend blend;

private:
    struct Tracks {
        double claim;
        double weight; // the claim, less what newer actions push out
    };

    Tracks actions_;
    Tracks others_;
    double pushedOut_; // for MorphBlend::Exclusive
};

/// It is a loop of its own, since compilers do not vectorise it together with a conversion from doubles.
void keepUsable(std::span<float> weights, MorphSet morphs) {
    forEachIn(morphs, [&](std::size_t morph) { weights[morph] = std::min(weights[morph], largestNumber); });
    forEachIn(morphs, [&](std::size_t morph) { weights[morph] = std::max(weights[morph], -largestNumber); });
}

/// The tracks that the layers of one stage have for a chunk.
class MorphSums {
public:
    MorphSums(const BakedModel& model, const Stage& stage, const MorphChunk& chunk)
        : model_(model), stage_(stage), chunk_(chunk) {}

    /// Actions must come first.
    void add(const Layer& layer, const SampledMorphs& sampled) {
        admit(sampled.morphs & ~known_);
        std::array<double, morphsAtOnce>& sums = stage_.isAction(layer) ? actions_ : others_;
        for (std::size_t index = 0, count = classCount_; index < count; ++index) {
            MorphClass& own = classes_[index];
            const MorphSet tracked = own.morphs & sampled.morphs;
            if (tracked == 0) {
                continue;
            }
            if (tracked != own.morphs) {
                (classes_[classCount_++] = own).morphs &= ~tracked;
                own.morphs = tracked;
            }
            const double weight = own.add(stage_, layer);
            forEachIn(tracked, [&](std::size_t morph) { sums[morph] += weight * sampled.weights[morph]; });
        }
    }

    void apply(double allCycles) const {
        const std::span<float> weights = chunk_.weights;
        for (const MorphClass& own : std::span{classes_}.first(classCount_)) {
            const MorphClass::Factors factors = own.factors(stage_, allCycles);
            const auto sumOf = [&](std::size_t morph) {
                return factors.beneath * weights[morph] +
                       (factors.actions * actions_[morph] + factors.others * others_[morph]);
            };
            if (own.blend == MorphBlend::Clamped && stage_.blend == LayerBlend::Mix) {
                forEachIn(own.morphs, [&](std::size_t morph) {
                    weights[morph] = static_cast<float>(std::min<double>(sumOf(morph), std::max(weights[morph], 1.0F)));
                });
            } else if (own.isClaimed()) {
                forEachIn(own.morphs, [&](std::size_t morph) { weights[morph] = static_cast<float>(sumOf(morph)); });
            }
        }
        keepUsable(weights, known_);
    }

private:
    void admit(MorphSet morphs) {
        known_ |= morphs;
        forEachIn(morphs, [&](std::size_t morph) { actions_[morph] = others_[morph] = 0.0; });
        const Morph* const rules = model_.morphs.data() + chunk_.first;
        while (morphs != 0) {
            const MorphBlend blend = rules[std::countr_zero(morphs)].blend;
            MorphSet alike = morphs;
            forEachIn(morphs, [&](std::size_t morph) {
                if (rules[morph].blend != blend) [[unlikely]] {
                    alike &= ~(MorphSet{1} << morph);
                }
            });
            classes_[classCount_++] = {alike, blend};
            morphs &= ~alike;
        }
    }

    const BakedModel& model_;
    const Stage& stage_;
    const MorphChunk& chunk_;
    MorphSet known_ = 0; // those that are in some class, and have their sums
    std::size_t classCount_ = 0;
    std::array<MorphClass, morphsAtOnce> classes_;
    std::array<double, morphsAtOnce> actions_;
    std::array<double, morphsAtOnce> others_;
};

void blendMorphStage(const BakedModel& model, std::span<const Layer> layers, const Stage& stage,
                     const MorphChunk& chunk) {
    if (stage.blend == LayerBlend::Additive) {
        forEachAdditive(model, layers, stage, [&](const Layer& layer, float weight) {
            sampleMorphs(model, layer, chunk, [&](const SampledMorphs& sampled) {
                forEachIn(sampled.morphs, [&](std::size_t morph) {
                    const double change =
                        double{sampled.weights[morph]} - model.morphs[chunk.first + morph].defaultWeight;
                    chunk.weights[morph] = static_cast<float>(chunk.weights[morph] + weight * change);
                });
                keepUsable(chunk.weights, sampled.morphs);
            });
        });
        return;
    }
    MorphSums sums{model, stage, chunk};
    double allCycles = 0.0;
    for (const bool actions : {true, false}) {
        for (const Layer& layer : layers) {
            if (stage.isAction(layer) == actions && stage.holds(model, layer)) {
                allCycles += actions ? 0.0F : layer.weight;
                sampleMorphs(model, layer, chunk, [&](const SampledMorphs& sampled) { sums.add(layer, sampled); });
            }
        }
    }
    sums.apply(allCycles);
}

} // namespace

Result<void> blendMorphLayers(const CoreModel& core, std::span<const Layer> layers, std::span<float> weights) {
    const BakedModel& model = baked(core);
    SINEW_TRY(checkRoom("the span of morph weights", weights.size(), model.morphs.size()));
    bool keyed = false;
    for (const Layer& layer : layers) {
        SINEW_TRY(checkLayer(model, layer));
        keyed = keyed || clipOf(model, layer).hasMorphs();
    }
    if (keyed) {
        forEachStage(model, layers, [&](const Stage& stage) {
            for (std::size_t first = 0; first < model.morphs.size(); first += morphsAtOnce) {
                blendMorphStage(model, layers, stage,
                                {first, weights.subspan(first, std::min(morphsAtOnce, model.morphs.size() - first))});
            }
        });
    }
    return {};
}

} // namespace sinew
