#include "playback/root_motion.hpp"

#include "blend/precedence.hpp"
#include "playback/coverage.hpp"
#include "playback/sync_warp.hpp"
#include "playback/travel_sum.hpp"

#include <sinew/mixer/mixer.hpp>

namespace sinew {

using namespace detail;

namespace {

/// Where clips yaw, their velocities are blended in parts of at most this many seconds, each in two halves.
constexpr double blendStep = 1.0 / 60.0;
constexpr double maxBlendSteps = 4096.0;
/// A step up to this long is a frame, within which a fade is as good as straight.
constexpr double fadeStep = 1.0 / 20.0;

/// The lane of the bone that a clip's root motion stands for: the one that it was taken from, or else the top one that
/// the clip moves.
std::uint32_t rootLaneOf(const BakedClip& clip) {
    const BakedSkeleton& rig = *clip.skeleton;
    if (clip.cues.rootBone >= 0) {
        return rig.bones[clip.cues.rootBone].lane;
    }
    for (const std::uint32_t bone : rig.order) {
        if (const std::uint32_t lane = rig.bones[bone].lane;
            hasKeys(clip, lane, TranslationChannel) || hasKeys(clip, lane, RotationChannel)) {
            return lane;
        }
    }
    return rig.bones[rig.order[0]].lane;
}

/// Into how many parts a step is divided. A float's 1/60 s is a little over that, and must not make one more.
std::size_t partsOf(double seconds, double longest) {
    return static_cast<std::size_t>(
        static_cast<int>(std::clamp(seconds * (1.0 / longest) + 0.999, 1.0, maxBlendSteps)));
}

/// How far a playback counts in the root motion.
struct RootCoverage {
    float share = 1.0F;
    bool isBystander = false; // a Mix cycle that has nothing to do with the travel
};

/// A clip has a share of the travel, even if only to stand still, if it moves the body that the mover does. A single
/// pose among the cycles only stands in for the rest pose.
RootCoverage findPartialCoverage(const Playback& playback, const BakedClip& mover) {
    const BakedClip& clip = playback.clip();
    const Layer& layer = playback.layer;
    const bool travels = clip.cues.hasRootMotion();
    const std::uint32_t lane = rootLaneOf(travels ? clip : mover);
    const float masked = layer.blend == LayerBlend::Additive ? 0.0F : maskWeightAt(playback.model, layer.mask, lane);
    const auto hasTracks = [](const ClipGroup& group) { return group.tracks != 0; };
    const bool movesBody =
        masked > 0.0F && (travels || hasKeys(clip, lane, TranslationChannel) ||
                          (std::ranges::any_of(mover.groups, hasTracks) && covers(playback.model, clip, mover)));
    return {movesBody && !(playback.isMixCycle() && playback.duration() == 0.0) ? masked : 0.0F,
            playback.isMixCycle() && !movesBody && !(playback.state.role == Role::CrossFaded && layer.mask == noMask)};
}

inline RootCoverage findRootCoverage(const Playback& playback, const BakedClip& mover) {
    const bool isWhole = playback.clip().cues.hasRootMotion() && playback.layer.mask == noMask;
    return isWhole || playback.model.rig->bones.empty() ? RootCoverage{} : findPartialCoverage(playback, mover);
}

double countedWeight(const Layer& layer) {
    return layer.weight >= leastWeight ? layer.weight : 0.0F;
}

/// What forEachShare() gives where only the lowest Mix cycles have any claim, as is usual, for much less work.
class CycleShares {
public:
    /// In list order. False if the layer is another that has a claim.
    bool add(const Layer& layer, const BakedClip& clip, double weight, double coverage) {
        if (layer.mode != LayerMode::Cycle || layer.blend != LayerBlend::Mix || layer.group.number() != 0 ||
            clip.cues.additive) {
            return coverage == 0.0 || layer.blend == LayerBlend::Additive;
        }
        first_ = first_ != nullptr ? first_ : &layer;
        claims_ += weight * coverage;
        weights_ += weight;
        return true;
    }

    /// Once all have been added.
    [[nodiscard]] double perClaim() const {
        if (!(claims_ > 0.0)) {
            return 0.0;
        }
        return mixShares({.others = {first_->group.weight()}}, 0.0, claims_, weights_).cycles / claims_;
    }

private:
    const Layer* first_ = nullptr;
    double claims_ = 0.0;
    double weights_ = 0.0;
};

/// Chains blendOver(from, to) for equal parts of the step.
template <typename BlendOver>
Travel chainParts(std::size_t parts, UpAxis up, const BlendOver& blendOver) {
    Travel total;
    double from = 0.0;
    for (std::size_t part = 1; part <= parts; ++part) {
        const double to = part == parts ? 1.0 : static_cast<double>(part) / static_cast<double>(parts);
        const Travel own = blendOver(from, to);
        total = part == 1 ? own : chain(total, own, up);
        from = to;
    }
    return total;
}

class RootBlender {
public:
    RootBlender(const Playbacks& playbacks, StepRecord& record, const WeightPath& presence) noexcept
        : playbacks_(playbacks), model_(playbacks.model()), record_(record), presence_(presence) {}

    [[nodiscard]] Travel run() noexcept {
        const LayerInterval* mover = findMover(0.0);
        if (mover == nullptr) {
            return {};
        }
        findCoverage(clipOf(model_, mover->layer));
        bool varies = presence_.fraction > 0.0 || mover->stopFraction < 1.0;
        for (const LayerInterval& interval : record_.intervals) {
            yaws_ = yaws_ || (!clipOf(model_, interval.layer).cues.rootYaw.times.empty() && moves(interval));
            varies = varies || (matters(interval) && (interval.weight.fraction > 0.0 || interval.stopFraction < 1.0));
        }
        // A clip at part of its weight yaws less than its path does, so it is blended too.
        const LayerInterval& first = record_.intervals[0];
        const bool isWhole = playbacks_.size() == 1 && first.layer.blend == LayerBlend::Mix &&
                             first.rootCoverage == 1.0F && !varies &&
                             (first.layer.mode == LayerMode::Cycle || first.layer.weight >= 1.0F);
        const std::size_t parts =
            yaws_ && !isWhole ? partsOf(record_.seconds, blendStep) : (varies ? partsOf(record_.seconds, fadeStep) : 1);
        Travel total = varies ? blendVarying(mover, parts) : blendSteady(parts);
        for (std::size_t index = 0; (varies || hasBystanders_) && index < playbacks_.size(); ++index) {
            playbacks_[index].layer.weight = record_.intervals[index].layer.weight;
            playbacks_[index].layer.group = record_.intervals[index].layer.group;
        }
        return total;
    }

private:
    [[nodiscard]] Travel blendSteady(std::size_t parts) const {
        if (hasBystanders_) {
            setWeights(0.5);
        }
        return chainParts(parts, model_.up, [&](double from, double to) { return blendOver(from, to); });
    }

    /// A part also ends where a fade or a clip does.
    [[nodiscard]] Travel blendVarying(const LayerInterval* mover, std::size_t parts) {
        const double step = parts > 1 ? 1.0 / static_cast<double>(parts) : 1.0;
        Travel total;
        for (double from = 0.0; from < 1.0 && mover != nullptr;) {
            double to = from + step > 1.0 - 1e-9 ? 1.0 : from + step;
            for (const LayerInterval& interval : record_.intervals) {
                if (!matters(interval)) {
                    continue;
                }
                to = interval.stopFraction > from ? std::min(to, interval.stopFraction) : to;
                to = interval.weight.fraction > from ? std::min(to, interval.weight.fraction) : to;
            }
            setWeights(0.5 * (from + to));
            const Travel part = blendOver(from, to);
            total = from == 0.0 ? part : chain(total, part, model_.up);
            from = to;
            if (from < 1.0 && mover->stopFraction <= from && (mover = findMover(from)) != nullptr) {
                findCoverage(clipOf(model_, mover->layer));
            }
        }
        return total;
    }

    /// Whether its weight can change the travel.
    [[nodiscard]] static bool matters(const LayerInterval& interval) {
        return interval.rootCoverage != 0.0F || interval.layer.mode != LayerMode::Action;
    }

    [[nodiscard]] bool moves(const LayerInterval& interval) const {
        return clipOf(model_, interval.layer).cues.hasRootMotion() && interval.to != LoopTime{0.0, interval.from} &&
               interval.layer.blend != LayerBlend::Additive;
    }

    /// The clip that says which bone is the body, of those that still travel after that fraction of the step.
    [[nodiscard]] const LayerInterval* findMover(double after) const {
        const auto boneOf = [&](const LayerInterval& interval) { return clipOf(model_, interval.layer).cues.rootBone; };
        const LayerInterval* mover = nullptr;
        for (const LayerInterval& interval : record_.intervals) {
            if (moves(interval) && interval.stopFraction > after &&
                (mover == nullptr || boneOf(interval) > boneOf(*mover))) {
                mover = &interval;
            }
        }
        return mover;
    }

    void findCoverage(const BakedClip& mover) {
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            const RootCoverage coverage = findRootCoverage(playbacks_[index], mover);
            record_.intervals[index].rootCoverage = coverage.share;
            record_.intervals[index].isBystander = coverage.isBystander;
            hasBystanders_ = hasBystanders_ || coverage.isBystander;
        }
    }

    /// Gives the layers the weights that they had at that fraction of the step.
    void setWeights(double when) const {
        const LayerGroup presence{0, presence_.at(when)};
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            const Playback each = playbacks_[index];
            const LayerInterval& interval = record_.intervals[index];
            const bool isThere = interval.survives || when < interval.weight.fraction;
            each.layer.weight = isThere ? interval.weight.at(when) : 0.0F;
            each.layer.group = each.isMixCycle() && presence_.fraction > 0.0 ? presence : each.layer.group;
        }
        if (hasBystanders_) {
            limitBystanders();
        }
    }

    /// A blink must not slow a run that has a weight below 1. But while that run fades in or out, the blink's weight is
    /// what makes the fade show, so bystanders count for as much as the other cycles lack of their full weight.
    void limitBystanders() const {
        double present = 0.0;
        double targets = 0.0;
        double initial = 0.0;
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            if (const Playback each = playbacks_[index]; each.isMixCycle() && !record_.intervals[index].isBystander) {
                const Ramp ramp = each.state.ramp;
                const double left = ramp.secondsLeft > 0.0F ? wayLeft(ramp, each.state.easing, ramp.secondsLeft) : 0.0;
                present += each.layer.weight;
                targets += each.state.targetWeight;
                initial += left > 0.0 ? record_.intervals[index].layer.weight / left : 1.0;
            }
        }
        double lacking = std::max((targets > 0.0 ? targets : initial) - present, 0.0);
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            if (float& weight = playbacks_[index].layer.weight; record_.intervals[index].isBystander) {
                weight = static_cast<float>(std::min<double>(weight, lacking));
                lacking = std::max(lacking - weight, 0.0);
            }
        }
    }

    [[nodiscard]] double timeAt(const LayerInterval& interval, double fraction) const {
        const double from = interval.from;
        const double to = interval.to.unwrapped(clipOf(model_, interval.layer).seconds);
        if (fraction <= 0.0 || fraction >= interval.stopFraction) {
            return fraction <= 0.0 ? from : to;
        }
        return interval.timeWarped ? warpedTimeAt(interval, fraction, to)
                                   : from + (to - from) * (fraction / interval.stopFraction);
    }

    [[nodiscard, gnu::noinline]] double warpedTimeAt(const LayerInterval& interval, double fraction, double to) const {
        const double from = interval.from;
        // What a fade has moved the cycle by is spread over the step. Without one, it waits for its clock or catches
        // up.
        const bool fades = std::ranges::any_of(record_.played(), [&](const LayerInterval& other) {
            return other.state.clock == interval.state.clock && other.weight.fraction > 0.0;
        });
        const SyncWarp warp{model_, record_, interval};
        const double shift = fades ? from - warp.timeAt(interval.phase.from) : 0.0;
        const double time = warp.timeAt(interval.phase.at(fraction)) + shift * (1.0 - fraction / interval.stopFraction);
        return std::clamp(time, std::min(from, to), std::max(from, to));
    }

    [[nodiscard]] Travel blendOver(double from, double to) const {
        return yaws_ ? addUp(TurningSum{from, to, model_.up}) : addUp(StraightSum{from, to});
    }

    /// Each clip's travel is scaled to its own pace, so that the blend's velocity is the mean of the clips' velocities.
    template <typename Sum>
    [[nodiscard]] Travel addUp(Sum&& sum) const {
        const auto coverage = [&](std::size_t index) -> double { return record_.intervals[index].rootCoverage; };
        const auto take = [&](std::size_t index, double share) {
            if (const LayerInterval& interval = record_.intervals[index]; share > 0.0 && moves(interval)) {
                sum.add(clipOf(model_, interval.layer), share * interval.paceRatio,
                        [&](double fraction) { return timeAt(interval, fraction); });
            }
        };
        CycleShares cycles;
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            const Playback each = playbacks_[index];
            if (!cycles.add(each.layer, each.clip(), countedWeight(each.layer), coverage(index))) {
                forEachShare(model_, playbacks_.layers(), coverage, take);
                return sum.total();
            }
        }
        const double perClaim = cycles.perClaim();
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            take(index, countedWeight(playbacks_[index].layer) * coverage(index) * perClaim);
        }
        return sum.total();
    }

    const Playbacks& playbacks_;
    const BakedModel& model_;
    StepRecord& record_;
    const WeightPath& presence_;
    bool hasBystanders_ = false;
    bool yaws_ = false;
};

} // namespace

RootMotion detail::blendRootMotion(const Playbacks& playbacks, StepRecord& record,
                                   const WeightPath& presence) noexcept {
    return RootBlender{playbacks, record, presence}.run().rounded();
}

bool detail::blendEvenMoves(const Playbacks& cycles, std::span<EvenMove> moves, float seconds,
                            RootMotion& motion) noexcept {
    const BakedClip* mover = nullptr;
    bool yaws = false;
    for (const EvenMove& move : moves) {
        if (move.travels) {
            mover = mover == nullptr || move.clip->cues.rootBone > mover->cues.rootBone ? move.clip : mover;
            yaws = yaws || !move.clip->cues.rootYaw.times.empty();
        }
    }
    if (mover == nullptr) {
        motion = {};
        return true;
    }
    CycleShares shares;
    bool isWhole = moves.size() == 1;
    for (std::size_t index = 0; index < moves.size(); ++index) {
        const Playback cycle = cycles[index];
        EvenMove& move = moves[index];
        const RootCoverage coverage =
            move.travels && cycle.layer.mask == noMask ? RootCoverage{} : findRootCoverage(cycle, *mover);
        const double weight = coverage.isBystander ? 0.0 : countedWeight(cycle.layer);
        if (!shares.add(cycle.layer, *move.clip, weight, coverage.share)) {
            return false;
        }
        move.claim = move.travels ? weight * coverage.share : 0.0;
        isWhole = isWhole && coverage.share == 1.0F;
    }
    const double perClaim = shares.perClaim();
    const auto addUp = [&](auto&& sum) {
        for (const EvenMove& move : moves) {
            if (const double share = move.claim * perClaim; share > 0.0) {
                sum.add(*move.clip, share * move.paceRatio, [&](double fraction) {
                    return fraction < 1.0 ? move.from + (move.to - move.from) * fraction : move.to;
                });
            }
        }
        return sum.total();
    };
    const UpAxis up = cycles.model().up;
    const auto turnOver = [&](double from, double to) { return addUp(TurningSum{from, to, up}); };
    motion = (yaws ? chainParts(isWhole ? 1 : partsOf(std::abs(seconds), blendStep), up, turnOver)
                   : addUp(StraightSum{0.0, 1.0}))
                 .rounded();
    return true;
}

bool detail::isOnePart(float seconds, bool yaws) noexcept {
    return (yaws ? partsOf(seconds, blendStep) : partsOf(seconds, fadeStep)) == 1;
}

RootMotion Mixer::rootMotion() const noexcept {
    return playing_.isRecorded() ? record_->rootMotion : RootMotion{};
}

} // namespace sinew
