#include "playback/step.hpp"

#include "playback/action.hpp"
#include "playback/clock_step.hpp"
#include "playback/marker_windows.hpp"
#include "playback/repeats.hpp"
#include "playback/root_motion.hpp"
#include "playback/stack.hpp"

namespace sinew::detail {
namespace {

/// Weights are relative, so with this the first cycle of an empty mixer shows even after a step of 0.
constexpr float traceOfWeight = 0x1p-40F;

/// What a step has to do.
struct Survey {
    explicit Survey(const Playbacks& playbacks) {
        for (const Playback each : playbacks) {
            const LayerState& state = each.state;
            clocks |= 1U << state.clock;
            fades = fades || each.isAction() || !isAtRest(each) || !state.started;
            hasSpeeds = hasSpeeds || (state.speed != 1.0F && state.clock != noClock);
            hasWeight = hasWeight || (state.clock == mainClock && each.layer.weight > 0.0F);
            wasAsked = wasAsked || wasJustAsked(state);
        }
    }

    /// Whether the main clock runs at speed 1, and its duration is still the mean that it was.
    [[nodiscard]] bool keepsPace() const { return !fades && !hasSpeeds && hasWeight; }

    unsigned clocks = 0;    // a bit for each that is in use, and for noClock
    bool fades = false;     // some weight may move
    bool hasSpeeds = false; // some cycle on a clock has one other than 1
    bool hasWeight = false; // some cycle on the main clock has
    bool wasAsked = false;
};

/// One call of Mixer::advance(): weights move, then the clocks, and then what has ended is removed. A `Recorded` step
/// does the same arithmetic, and also notes what each playback played, for events and root motion.
template <bool Recorded>
class MixerStep {
public:
    MixerStep(const BakedModel& model, Survey survey, LayerList& list, CycleClock& main, StepRecord* record,
              float seconds) noexcept
        : list_(list), playbacks_(model, list), main_(main), record_(record), seconds_(seconds),
          elapsed_(std::abs(seconds)), clocks_(survey.clocks), fading_(survey.fades), keepsPace_(survey.keepsPace()),
          isFirst_(fading_ && playbacks_.areNew()) {}

    void run() noexcept {
        if constexpr (Recorded) {
            startRecord();
        }
        WeightPath presence{1.0F, 1.0F, 0.0};
        if (fading_) {
            forEachClock([&](ClockId clock) { pacesBefore_[clock] = paceOf(playbacks_, clock); });
            const PresenceStep presenceStep{playbacks_, elapsed_};
            handOverWeight(playbacks_, elapsed_);
            movePlaybacks();
            presence = presenceStep.finish(playbacks_);
        } else if (Recorded || (clocks_ & (1U << noClock)) != 0) {
            movePlaybacks();
        }
        forEachClock([&](ClockId clock) { moveClock(clock); });
        if constexpr (Recorded) {
            finishRecord(presence);
        }
        if (fading_ || (clocks_ & (1U << mainClock)) == 0) {
            removeEnded();
        }
    }

private:
    template <typename Visit>
    void forEachClock(const Visit& visit) const {
        for (unsigned left = clocks_ & ~(1U << noClock); left != 0; left &= left - 1) {
            visit(static_cast<ClockId>(std::countr_zero(left)));
        }
    }

    /// The first cycles of an empty mixer show their start after the first step, however long it is.
    [[nodiscard]] double synchronizedSeconds() const { return isFirst_ ? 0.0 : clockSeconds(main_, seconds_); }

    /// All the weights, and the times of the playbacks that no clock moves.
    void movePlaybacks() {
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            const Playback each = playbacks_[index];
            LayerInterval unused;
            LayerInterval& interval = Recorded ? record_->intervals[index] : unused;
            interval.starts = !each.state.started;
            interval.timeWarped = false;
            interval.paceRatio = 1.0F;
            each.isAction() ? moveAction(each, interval) : moveCycle(each, interval);
            if (!interval.survives) {
                leave(each, {}, each.state.easing);
                each.layer.weight = 0.0F;
            }
        }
    }

    void moveAction(const Playback& action, LayerInterval& interval) const {
        interval.from = std::clamp(action.time(), 0.0, action.duration());
        const ActionStep step = advanceAction(action, seconds_);
        interval.weight = step.weight;
        interval.to = {0.0, step.timeReached};
        interval.stopFraction = step.stopFraction;
        interval.backward =
            interval.from != step.timeReached ? step.timeReached < interval.from : action.state.speed < 0.0F;
        interval.ends = step.ends;
        interval.survives = step.survives;
        interval.cancelled = action.isCancelled();
    }

    void moveCycle(const Playback& cycle, LayerInterval& interval) {
        LayerState& state = cycle.state;
        keptByClearedCycles_ = std::max(keptByClearedCycles_, keptIfCleared(state, elapsed_));
        interval.weight = moveWeight(cycle, elapsed_);
        if (isFirst_ && cycle.isMixCycle() && cycle.layer.weight == 0.0F) {
            cycle.layer.weight = traceOfWeight * state.targetWeight;
        }
        state.started = true;
        interval.survives = !hasLeft(state);
        interval.ends = !interval.survives;
        interval.cancelled = cycle.isCancelled();
        interval.stopFraction = interval.survives ? 1.0 : interval.weight.fraction;
        interval.from = cycle.time();
        if (state.clock != noClock) {
            interval.to = {0.0, interval.from};
            const float fraction = state.follows ? 0.0F : static_cast<float>(interval.weight.fraction);
            fadeFractions_[state.clock] = std::max(fadeFractions_[state.clock], fraction);
            return;
        }
        const double step = (cycle.isSynchronized() ? synchronizedSeconds() : seconds_) * state.speed;
        interval.to = runCycle(cycle, step * interval.stopFraction);
        interval.backward = step < 0.0;
        interval.to.time = cycle.time();
    }

    void moveClock(ClockId id) {
        const bool isKnown = id == mainClock && keepsPace_ && main_.duration > 0.0;
        const Pace after = isKnown ? Pace{main_.duration, 1.0, PaceRank::Leading} : paceOf(playbacks_, id);
        const Pace& before = fading_ ? pacesBefore_[id] : after;
        CycleClock other{.keepsPhase = true};
        if (id != mainClock) {
            setClock(other, phaseOf(playbacks_, main_, id), after.duration);
        }
        CycleClock& clock = id == mainClock ? main_ : other;
        const ClockStep step = stepClock(clock, {before, after, fadeFractions_[id], keptByClearedCycles_},
                                         synchronizedSeconds(), main_.timeFactor == 0.0F);
        ClockFollower follower{playbacks_, step};
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            if (const Playback cycle = playbacks_[index]; cycle.state.clock == id) {
                if (Recorded && cycle.isRecorded()) {
                    follower.follow(index, *record_);
                } else {
                    followPhase(cycle, step.phase);
                }
            }
        }
    }

    void startRecord() const {
        const std::span<const LayerInterval> lastAdvance = record_->played();
        record_->intervals.resize(playbacks_.size());
        record_->seconds = elapsed_;
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            record_->intervals[index].windowTime = windowTimeOf(lastAdvance, playbacks_[index]);
        }
    }

    void finishRecord(const WeightPath& presence) const {
        bool recorded = false;
        bool travels = false;
        bool mayHaveEvents = false;
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            const Playback each = playbacks_[index];
            LayerInterval& interval = record_->intervals[index];
            interval.layer = each.layer;
            interval.state = each.state;
            interval.keepsWindows = each.clip().cues.hasWindows() && interval.survives && !hasEnded(each);
            recorded = recorded || each.isRecorded();
            travels = travels || each.clip().cues.hasRootMotion();
            interval.mayHaveEvents = each.isRecorded() && mayReport(each.clip(), interval);
            interval.leading.set(Leading::Unknown);
            mayHaveEvents = mayHaveEvents || interval.mayHaveEvents;
        }
        record_->cursor.set(0);
        record_->mayHaveEvents = mayHaveEvents;
        record_->rootMotion = travels ? blendRootMotion(playbacks_, *record_, presence) : RootMotion{};
        list_.setRecorded(recorded);
    }

    void removeEnded() const {
        std::size_t kept = 0;
        bool hasMainClock = false;
        for (std::size_t index = 0; index < playbacks_.size(); ++index) {
            if (const Playback each = playbacks_[index]; !hasLeft(each.state)) {
                hasMainClock = hasMainClock || each.state.clock == mainClock;
                if (kept != index) {
                    playbacks_[kept].layer = each.layer;
                    playbacks_[kept].state = each.state;
                }
                ++kept;
            }
        }
        list_.resize(kept);
        if (!hasMainClock && main_.duration > 0.0) {
            setClock(main_, 0.0, 0.0);
        }
    }

    LayerList& list_;
    const Playbacks playbacks_; // until the end of the step, it lists those that have ended too
    CycleClock& main_;
    StepRecord* record_;
    float seconds_;
    float elapsed_;
    unsigned clocks_;
    bool fading_;
    bool keepsPace_;
    bool isFirst_;
    double keptByClearedCycles_ = 0.0;              // of their weight, by the one that keeps most
    std::array<float, clockCount> fadeFractions_{}; // of the step, for which the weights on each clock moved
    std::array<Pace, clockCount> pacesBefore_;      // NOLINT(cppcoreguidelines-pro-type-member-init): set if fading
};

} // namespace

[[gnu::noinline]] void takeStep(const BakedModel& model, LayerList& list, CycleClock& main, Boxed<StepRecord>& record,
                                float seconds, float step) noexcept {
    const Playbacks all{model, list};
    Survey survey{all};
    if (survey.wasAsked) {
        ageRequests(all, main.sinceAsked, finiteOrZero(seconds));
    }
    if (survey.hasSpeeds && releaseFollowers(all)) {
        survey.clocks |= 1U << noClock;
    }
    if (list.isRecorded()) {
        MixerStep<true>{model, survey, list, main, &*record, step}.run();
    } else {
        MixerStep<false>{model, survey, list, main, nullptr, step}.run();
    }
}

} // namespace sinew::detail
