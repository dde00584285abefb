#include <sinew/mixer/mixer.hpp>

#include "blend/precedence.hpp"
#include "playback/coverage.hpp"
#include "playback/sync_warp.hpp"

namespace sinew {

using namespace detail;

namespace {

/// Where the shares change or several clips yaw, their velocities are blended in steps of about this many seconds.
constexpr double blendStep = 1.0 / 120.0;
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

class RootBlender {
public:
    RootBlender(const Playbacks& playbacks, StepRecord& record, const WeightPath& presence) noexcept
        : playbacks_(playbacks), model_(playbacks.model()), record_(record), presence_(presence) {}

    [[nodiscard]] Travel run() noexcept {
        const LayerInterval* mover = findMover(0.0);
        if (mover == nullptr) {
            return {};
        }
        bool yaws = false;
        bool varies = presence_.fraction > 0.0;
        for (const LayerInterval& interval : record_.intervals) {
            yaws = yaws || (!clipOf(model_, interval.layer).cues.rootYaw.times.empty() && moves(interval));
            varies = varies || interval.weight.fraction > 0.0 || interval.stopFraction < 1.0;
        }
        findCoverage(clipOf(model_, mover->layer));
        if (!varies && !hasBystanders_ && !yaws) {
            return blendOver(0.0, 1.0);
        }

        // A clip at part of its weight yaws less than its path does, so it is blended too.
        const LayerInterval& first = record_.intervals[0];
        const bool isWhole = playbacks_.size() == 1 && first.layer.blend == LayerBlend::Mix &&
                             first.rootCoverage == 1.0F && !varies &&
                             (first.layer.mode == LayerMode::Cycle || first.layer.weight >= 1.0F);
        const double longest = yaws && !isWhole ? blendStep : (varies ? fadeStep : record_.seconds);
        const double step =
            record_.seconds > longest ? 1.0 / std::min(std::ceil(record_.seconds / longest), maxBlendSteps) : 1.0;
        Travel total;
        for (double from = 0.0; from < 1.0 && mover != nullptr;) {
            double to = from + step > 1.0 - 1e-9 ? 1.0 : from + step;
            for (const LayerInterval& interval : record_.intervals) {
                if (interval.rootCoverage == 0.0F && interval.layer.mode == LayerMode::Action) {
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
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            playbacks_[index].layer = record_.intervals[index].layer;
        }
        return total;
    }

private:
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

    /// A clip has a share of the travel, even if only to stand still, if it moves the body that the mover does. A
    /// single pose among the cycles only stands in for the rest pose.
    void findCoverage(const BakedClip& mover) {
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            const Playback each = playbacks_[index];
            LayerInterval& interval = record_.intervals[index];
            const bool travels = each.clip().cues.hasRootMotion();
            interval.rootCoverage = 1.0F;
            interval.isBystander = false;
            if ((travels && each.layer.mask == noMask) || model_.rig->bones.empty()) {
                continue;
            }
            const std::uint32_t lane = rootLaneOf(travels ? each.clip() : mover);
            const float masked =
                each.layer.blend == LayerBlend::Additive ? 0.0F : maskWeightAt(model_, each.layer.mask, lane);
            const auto hasTracks = [](const ClipGroup& group) { return group.tracks != 0; };
            const bool movesBody =
                masked > 0.0F && (travels || hasKeys(each.clip(), lane, TranslationChannel) ||
                                  (std::ranges::any_of(mover.groups, hasTracks) && covers(model_, each.clip(), mover)));
            interval.rootCoverage = movesBody && !(each.isMixCycle() && each.duration() == 0.0) ? masked : 0.0F;
            interval.isBystander =
                each.isMixCycle() && !movesBody && !(each.state.role == Role::CrossFaded && each.layer.mask == noMask);
            hasBystanders_ = hasBystanders_ || interval.isBystander;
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
        if (!interval.timeWarped) {
            return from + (to - from) * (fraction / interval.stopFraction);
        }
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

    /// Each clip's travel is taken in the frame that it has half way through its yaw, which is exact to second order.
    /// It is scaled to the clip's own pace, so that the blend's velocity is the mean of the clips' velocities.
    [[nodiscard]] Travel blendOver(double from, double to) const {
        Travel sum;
        const auto coverage = [&](std::size_t index) -> double { return record_.intervals[index].rootCoverage; };
        forEachShare(model_, playbacks_.layers(), coverage, [&](std::size_t index, double share) {
            const LayerInterval& interval = record_.intervals[index];
            if (!moves(interval)) {
                return;
            }
            const BakedClip& clip = clipOf(model_, interval.layer);
            const double start = timeAt(interval, from);
            const double end = timeAt(interval, to);
            const double scale = share * interval.paceRatio;
            if (interval.to.loop == 0.0 && clip.cues.rootYaw.times.empty()) [[likely]] {
                sum.translation += scale * straightTravel(clip.cues, start, end);
                return;
            }
            const Travel own = rootTravel(clip.cues, clip.seconds, start, end);
            sum.translation += scale * rotateByYaw(own.translation, -0.5 * own.yaw, model_.up);
            sum.yaw += scale * own.yaw;
        });
        return sum.yaw == 0.0 ? sum : Travel{rotateByYaw(sum.translation, 0.5 * sum.yaw, model_.up), sum.yaw};
    }

    const Playbacks& playbacks_;
    const BakedModel& model_;
    StepRecord& record_;
    const WeightPath& presence_;
    bool hasBystanders_ = false;
};

} // namespace

RootMotion detail::blendRootMotion(const Playbacks& playbacks, StepRecord& record,
                                   const WeightPath& presence) noexcept {
    return RootBlender{playbacks, record, presence}.run().rounded();
}

RootMotion Mixer::rootMotion() const noexcept {
    return playing_.isRecorded() ? record_->rootMotion : RootMotion{};
}

} // namespace sinew
