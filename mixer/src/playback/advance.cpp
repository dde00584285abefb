#include <sinew/mixer/mixer.hpp>

#include "playback/shared_clock.hpp"
#include "playback/step_recording.hpp"

namespace sinew {

using namespace detail;

namespace {

/// The weighted mean of the synchronized cycles' durations.
struct MeanDuration {
    void add(float weight, float duration) {
        weights += weight;
        weighted += double{weight} * duration;
    }
    [[nodiscard]] double seconds() const { return weights > 0.0 ? weighted / weights : 0.0; }

    double weights = 0.0;
    double weighted = 0.0;
};

/// One call of Mixer::advance(): a general path, and two fast paths for what most of a crowd does.
class MixerStep {
public:
    MixerStep(const BakedModel& model, SharedClock& shared, LayerList& playing, float seconds) noexcept
        : model_(model), shared_(shared), playing_(playing), layers_(playing.layers()), clocks_(playing.clocks()),
          seconds_(seconds) {}

    /// Any step of layers without events or root motion.
    void advance() noexcept {
        moveSharedClock(sharedSeconds());
        advanceLayers([&](Layer& layer, LayerClock& clock, const BakedClip& clip) {
            return advanceLayer(layer, clock, clip.seconds, seconds_);
        });
    }

    /// Any step, with a record of what each layer played.
    void advance(StepRecord& record) noexcept {
        record.clear();
        record.seconds = std::abs(seconds_);
        record.phaseFrom = phaseOf(shared_);
        const double before = shared_.duration;
        const double loopsBefore = loopsAhead();
        const double moved = sharedSeconds();
        const double reached = shared_.time() + moved;
        moveSharedClock(moved);
        const double wrapped = shared_.time();

        bool recorded = false;
        advanceLayers([&](Layer& layer, LayerClock& clock, const BakedClip& clip) {
            recorded = recorded || needsRecord(clip, clock.lifecycleEvents);
            return advanceAndRecord(record, layer, clock, clip.seconds, seconds_);
        });

        // The last cycle to fade out takes the duration with it, but has moved until then.
        const double phase = shared_.duration > 0.0 || before == 0.0 ? phaseOf(shared_) : wrapped / before;
        recordSynchronized(record, model_, playing_,
                           {.end = {-loopsBefore + loopsIn(reached, wrapped, before) + loopsAhead(), phase},
                            .running = before > 0.0 || shared_.duration > 0.0,
                            .moved = before > 0.0 && moved != 0.0,
                            .backward = moved < 0.0});
        playing_.setRecorded(recorded);
    }

    /// The fast path for settled, synchronized cycles without events or root motion, where the shared clock alone
    /// moves. False, changing nothing, for any other step.
    bool tryAdvanceSettled() noexcept {
        const double duration = shared_.duration;
        bool settled = duration > 0.0 && !layers_.empty();
        for (std::size_t index = 0; index < layers_.size(); ++index) {
            settled = settled && clocks_[index].isSynchronized() && clocks_[index].speed == 1.0F &&
                      hasSettled(layers_[index], clocks_[index]);
        }
        if (!settled) {
            return false;
        }
        shared_.seconds = wrapTime(shared_.seconds + double{seconds_} * shared_.timeFactor, duration);
        const double phase = shared_.seconds / duration;
        for (std::size_t index = 0; index < layers_.size(); ++index) {
            const double time = phase * clipOf(model_, layers_[index]).seconds;
            layers_[index].time = static_cast<float>(time);
            clocks_[index].position = time;
        }
        return true;
    }

    /// The fast path for plain, synchronized cycles that go straight ahead and pass no marker. Among cycles alone the
    /// rule of precedence is a weighted mean, so the root motion needs no intervals. False, changing nothing, for any
    /// other step.
    bool tryAdvanceStraight(StepRecord& record) noexcept {
        const double before = shared_.duration;
        if (!shared_.keepsPhase || shared_.phasePending) {
            return false;
        }
        const double reached = shared_.seconds + double{seconds_} * shared_.timeFactor;
        if (!(shared_.seconds <= reached && reached < before)) {
            return false;
        }
        const double perSecond = 1.0 / before;
        const double from = shared_.seconds * perSecond;
        const double to = std::min(reached * perSecond, 1.0 - 0x1p-52);
        std::int32_t rootBone = -1;
        bool recorded = false;
        for (std::size_t index = 0; index < layers_.size(); ++index) {
            const BakedClip& clip = clipOf(model_, layers_[index]);
            if (!goesStraight(layers_[index], clocks_[index], clip, from, to)) {
                return false;
            }
            rootBone = std::max(rootBone, clip.cues.rootBone);
            recorded = recorded || needsRecord(clip, clocks_[index].lifecycleEvents);
        }
        // This path rounds in its own way, so only what a snapshot holds may lead here.
        if (!recorded) {
            return false;
        }
        Eigen::Vector3d travel = Eigen::Vector3d::Zero();
        double rootWeights = 0.0;
        MeanDuration duration;
        for (std::size_t index = 0; index < layers_.size(); ++index) {
            Layer& layer = layers_[index];
            const BakedClip& clip = clipOf(model_, layer);
            const double weightBefore = layer.weight;
            advanceRamp(layer, clocks_[index], seconds_);
            const double meanWeight = 0.5 * (weightBefore + layer.weight);
            const double now = to * clip.seconds;
            if (clip.cues.hasRootMotion()) {
                travel += meanWeight * straightTravel(clip.cues, from * clip.seconds, now);
            }
            rootWeights += weighsOnRoot(clip, rootBone) ? meanWeight : 0.0;
            duration.add(layer.weight, clip.seconds);
            layer.time = static_cast<float>(now);
            clocks_[index].position = now;
        }
        shared_.duration = duration.seconds();
        shared_.seconds = shared_.duration == before ? reached : to * shared_.duration;

        record.intervals.resize(0);
        record.straightTranslation =
            Travel{travel * (rootWeights > 0.0 ? 1.0 / rootWeights : 0.0)}.rounded().translation;
        return true;
    }

private:
    /// From one phase to a later one.
    [[nodiscard]] bool goesStraight(const Layer& layer, const LayerClock& clock, const BakedClip& clip, double from,
                                    double to) const {
        if (!clock.isSynchronized() || clock.speed != 1.0F || !clock.hasStarted() || layer.blend != LayerBlend::Mix ||
            layer.mask != noMask || !(hasSettled(layer, clock) || clock.ramp.secondsLeft > std::abs(seconds_)) ||
            !clip.cues.syncTimes.empty() || !clip.cues.rootYaw.times.empty() ||
            std::abs(clock.position - from * clip.seconds) > 1e-9) {
            return false;
        }
        // With a margin, so that rounding never decides whether a marker fires.
        return std::none_of(clip.cues.markers.begin(), clip.cues.markers.end(), [&](const Marker& marker) {
            return marker.time >= clock.position - 1e-6 && marker.time <= to * clip.seconds + 1e-6;
        });
    }

    /// How far the shared clock moves: at the weighted mean of its cycles' speeds.
    [[nodiscard]] double sharedSeconds() const {
        if (shared_.phasePending) {
            return 0.0;
        }
        double weights = 0.0;
        double weighted = 0.0;
        for (std::size_t index = 0; index < layers_.size(); ++index) {
            const double weight = clocks_[index].isSynchronized() ? layers_[index].weight : 0.0;
            weights += weight;
            weighted += weight * clocks_[index].speed;
        }
        return double{seconds_} * shared_.timeFactor * (weights > 0.0 ? weighted / weights : 1.0);
    }

    /// The duration is still the last advance's, so a first cycle starts at time 0.
    void moveSharedClock(double seconds) {
        if (!shared_.phasePending) {
            shared_.seconds = wrapTime(shared_.seconds + seconds, shared_.duration);
        }
    }

    /// The clock is not rescaled when the duration shrinks, so it may lie beyond it, in a loop that shows already.
    [[nodiscard]] double loopsAhead() const { return LoopTime::of(shared_.time(), shared_.duration).loop; }

    /// Keeps the layers for which advanceOne(layer, clock, clip) is true, and fits the shared clock to them.
    template <typename AdvanceOne>
    void advanceLayers(const AdvanceOne& advanceOne) {
        MeanDuration duration;
        std::size_t kept = 0;
        for (std::size_t index = 0; index < layers_.size(); ++index) {
            Layer& layer = layers_[index];
            LayerClock& clock = clocks_[index];
            const BakedClip& clip = clipOf(model_, layer);
            if (!advanceOne(layer, clock, clip)) {
                continue;
            }
            if (clock.isSynchronized()) {
                duration.add(layer.weight, clip.seconds);
            }
            if (kept != index) {
                layers_[kept] = layer;
                clocks_[kept] = clock;
            }
            ++kept;
        }
        if (kept != layers_.size()) {
            playing_.resize(kept);
        }
        setDuration(shared_, duration.seconds());
        followSharedClock(model_, shared_, playing_, PhaseChange::Played);
    }

    const BakedModel& model_;
    SharedClock& shared_;
    LayerList& playing_;
    std::span<Layer> layers_; // these two keep the length that they had before the step
    std::span<LayerClock> clocks_;
    float seconds_;
};

} // namespace

void Mixer::advance(float seconds) noexcept {
    MixerStep step{baked(*core_), sharedClock_, playing_, finiteOrZero(seconds * speed_)};
    if (playing_.isRecorded()) {
        if (!step.tryAdvanceStraight(*record_)) {
            step.advance(*record_);
        }
    } else if (!step.tryAdvanceSettled()) {
        step.advance();
    }
}

} // namespace sinew
