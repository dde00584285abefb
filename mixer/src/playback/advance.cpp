#include "playback/fade.hpp"
#include "playback/journal.hpp"

namespace sinew {

using namespace detail;

namespace {

double eased(Easing easing, double share) {
    switch (easing) {
    case Easing::Smooth:
        return share * share * (3.0 - 2.0 * share);
    case Easing::In:
        return share * share;
    case Easing::Out:
        return share * (2.0 - share);
    case Easing::Linear:
        break;
    }
    return share;
}

/// False once it has faded out.
bool runRamp(Layer& layer, Clock& clock, float seconds) {
    const float left = clock.fadeIn - std::abs(seconds);
    if (clock.easing != Easing::Linear && left > 0.0F) [[unlikely]] {
        // What is left of the way shrinks as the curve says, so the weight that it started from need not be kept.
        const auto wayLeft = [&](double secondsLeft) {
            return 1.0 - eased(clock.easing, 1.0 - secondsLeft / clock.fadeOut);
        };
        const double kept = std::min(wayLeft(left) / std::max(wayLeft(clock.fadeIn), 1e-300), 1.0);
        layer.weight = static_cast<float>(clock.target + (double{layer.weight} - clock.target) * kept);
        clock.fadeIn = left;
        return true;
    }
    if (!runFade(layer.weight, clock.target, clock.fadeIn, seconds)) {
        return true;
    }
    clock.state = PlayState::Steady;
    return clock.target > 0.0F;
}

bool hasSettled(const Layer& layer, const Clock& clock) {
    return clock.state == PlayState::Steady && clock.fadeIn == 0.0F && layer.weight == clock.target &&
           clock.target > 0.0F;
}

/// The state and the share of its weight that an action has at a time before its end.
std::pair<PlayState, double> envelopeAt(const Clock& clock, double time, double duration) {
    if (time < clock.fadeIn) {
        return {PlayState::FadingIn, eased(clock.easing, time / clock.fadeIn)};
    }
    if (!clock.autoLock && duration - time <= clock.fadeOut && clock.fadeOut > 0.0F) {
        return {PlayState::FadingOut, 1.0 - eased(clock.easing, 1.0 - std::max(duration - time, 0.0) / clock.fadeOut)};
    }
    return {PlayState::Steady, 1.0};
}

/// How many whole periods wrapTime() took away.
double loopsIn(double time, double wrapped, double period) {
    return time == wrapped || period <= 0.0 ? 0.0 : std::round((time - wrapped) / period);
}

} // namespace

ClipPlace ClipPlace::of(double seconds, double duration) noexcept {
    const double time = wrapTime(seconds, duration);
    return {loopsIn(seconds, time, duration), time};
}

/// One call of Mixer::advance(). Without `Records`, nothing is kept of how the layers moved.
class detail::MixerStep {
public:
    MixerStep(Mixer& mixer, float seconds) noexcept
        : mixer_(mixer), model_(baked(*mixer.core_)), layers_(mixer.layerData()), clocks_(mixer.clockData()),
          seconds_(seconds) {}

    template <bool Records>
    void run() noexcept {
        // The duration is still the last advance's, so a first cycle starts at time 0.
        const double before = mixer_.duration_;
        const double moved = mixer_.phaseWaits_ ? 0.0 : double{seconds_} * mixer_.timeFactor_ * meanSpeed();
        if constexpr (Records) {
            startJournal(moved);
        }
        const double reached = mixer_.time_ + moved;
        mixer_.time_ = mixer_.phaseWaits_ ? reached : wrapTime(reached, before);
        const double wrapped = mixer_.time_;

        moveLayers<Records>();
        if ((mixer_.keepsPhase_ && before > 0.0 && before != mixer_.duration_) ||
            (mixer_.phaseWaits_ && mixer_.duration_ > 0.0)) [[unlikely]] {
            const double phase = std::exchange(mixer_.phaseWaits_, false) ? wrapped : wrapped / before;
            mixer_.time_ = std::min(phase * mixer_.duration_, std::nextafter(mixer_.duration_, 0.0));
        }
        mixer_.placeSynchronizedCycles(false);
        if constexpr (Records) {
            // The last cycle to fade out takes the duration with it, but has moved until then.
            const double phase = mixer_.duration_ > 0.0 || before == 0.0 ? mixer_.phase() : wrapped / before;
            recordSynchronized({loops_ + loopsIn(reached, wrapped, before) + loopsAhead(), phase},
                               before > 0.0 ? moved : 0.0, before > 0.0 || mixer_.duration_ > 0.0);
            mixer_.reporting_ = reported_;
        }
    }

    /// Where nothing reports and only settled cycles play, the shared clock alone moves. False, changing nothing,
    /// otherwise.
    bool runSteadily() noexcept {
        const double duration = mixer_.duration_;
        bool steady = !mixer_.phaseWaits_ && duration > 0.0 && mixer_.count_ > 0;
        for (std::size_t index = 0; index < mixer_.count_; ++index) {
            steady = steady && clocks_[index].synchronized && clocks_[index].speed == 1.0F &&
                     hasSettled(layers_[index], clocks_[index]);
        }
        if (!steady) {
            return false;
        }
        mixer_.time_ = wrapTime(mixer_.time_ + double{seconds_} * mixer_.timeFactor_, duration);
        const double phase = mixer_.time_ / duration;
        for (std::size_t index = 0; index < mixer_.count_; ++index) {
            const double time = phase * clipOf(layers_[index]).seconds;
            layers_[index].time = static_cast<float>(time);
            clocks_[index].setTime(time);
        }
        return true;
    }

    /// Most steps of a walking crowd are quiet: plain cycles that go straight ahead, in step, and pass no marker. Their
    /// root motion is a weighted mean, so no passages need be kept. False, changing nothing, for any other step.
    bool runQuietly() noexcept {
        const double before = mixer_.duration_;
        const double reached = mixer_.time_ + double{seconds_} * mixer_.timeFactor_;
        if (!mixer_.keepsPhase_ || mixer_.phaseWaits_ || !(mixer_.time_ <= reached && reached < before)) {
            return false;
        }
        const double perSecond = 1.0 / before;
        const double from = mixer_.time_ * perSecond;
        const double to = std::min(reached * perSecond, 1.0 - 0x1p-52);
        std::int32_t root = -1;
        bool reporting = false;
        for (std::size_t index = 0; index < mixer_.count_; ++index) {
            const BakedClip& clip = clipOf(layers_[index]);
            if (!isQuiet(layers_[index], clocks_[index], clip, from, to)) {
                return false;
            }
            root = std::max(root, clip.cues.rootBone);
            reporting = reporting || reports(clip, clocks_[index]);
        }
        // This path rounds in its own way, so only what a snapshot holds may lead here.
        if (!reporting) {
            return false;
        }
        Eigen::Vector3d travel = Eigen::Vector3d::Zero();
        double rootWeights = 0.0;
        double weights = 0.0;
        double weightedDurations = 0.0;
        for (std::size_t index = 0; index < mixer_.count_; ++index) {
            Layer& layer = layers_[index];
            Clock& clock = clocks_[index];
            const BakedClip& clip = clipOf(layer);
            const double weightBefore = layer.weight;
            runRamp(layer, clock, seconds_);
            const double mean = 0.5 * (weightBefore + layer.weight);
            const double now = to * clip.seconds;
            if (clip.cues.hasRootMotion()) {
                travel += mean * straightTravel(clip.cues, from * clip.seconds, now);
            }
            rootWeights +=
                clip.cues.hasRootMotion() || root < 0 || clip.hasTrack(static_cast<BoneId>(root)) ? mean : 0.0;
            weights += layer.weight;
            weightedDurations += double{layer.weight} * clip.seconds;
            layer.time = static_cast<float>(now);
            clock.setTime(now);
        }
        mixer_.duration_ = weights > 0.0 ? weightedDurations / weights : 0.0;
        mixer_.time_ = mixer_.duration_ == before ? reached : to * mixer_.duration_;

        mixer_.journal_->passages.resize(0);
        mixer_.journal_->quietTravel =
            Travel{travel * (rootWeights > 0.0 ? 1.0 / rootWeights : 0.0)}.rounded().translation;
        return true;
    }

private:
    /// From one phase to a later one.
    [[nodiscard]] bool isQuiet(const Layer& layer, const Clock& clock, const BakedClip& clip, double from,
                               double to) const {
        const bool holds = hasSettled(layer, clock);
        if (!clock.synchronized || clock.speed != 1.0F || !clock.started || layer.blend != LayerBlend::Mix ||
            layer.mask != noMask || !(holds || clock.fadeIn > std::abs(seconds_)) || !clip.cues.syncTimes.empty() ||
            !clip.cues.rootYaw.times.empty() || std::abs(clock.time() - from * clip.seconds) > 1e-9) {
            return false;
        }
        // With a margin, so that rounding never decides whether a marker fires.
        return std::none_of(clip.cues.markers.begin(), clip.cues.markers.end(), [&](const Marker& marker) {
            return marker.time >= clock.time() - 1e-6 && marker.time <= to * clip.seconds + 1e-6;
        });
    }

    [[nodiscard]] const BakedClip& clipOf(const Layer& layer) const { return *model_.clips[toIndex(layer.clip)]; }

    [[nodiscard]] double meanSpeed() const {
        double weights = 0.0;
        double weighted = 0.0;
        for (std::size_t index = 0; index < mixer_.count_; ++index) {
            const double weight = clocks_[index].synchronized ? layers_[index].weight : 0.0;
            weights += weight;
            weighted += weight * clocks_[index].speed;
        }
        return weights > 0.0 ? weighted / weights : 1.0;
    }

    /// The clock is not rescaled when the duration shrinks, so it may lie beyond it, in a loop that shows already.
    [[nodiscard]] double loopsAhead() const { return ClipPlace::of(mixer_.time_, mixer_.duration_).loop; }

    void startJournal(double moved) {
        Journal& journal = *mixer_.journal_;
        journal.passages.resize(0);
        journal.quietTravel.setZero();
        journal.seconds = std::abs(seconds_);
        journal.phaseFrom = mixer_.phase();
        loops_ = -loopsAhead();
        sharedBackward_ = moved < 0.0;
    }

    template <bool Records>
    void moveLayers() {
        double weights = 0.0;
        double weightedDurations = 0.0;
        std::uint32_t kept = 0;
        for (std::uint32_t index = 0; index < mixer_.count_; ++index) {
            Layer& layer = layers_[index];
            Clock& clock = clocks_[index];
            const float duration = clipOf(layer).seconds;
            reported_ = Records && (reported_ || reports(clipOf(layer), clock));
            if (!(Records ? moveAndRecord(layer, clock, duration) : move(layer, clock, duration))) {
                continue;
            }
            if (clock.synchronized) {
                weights += layer.weight;
                weightedDurations += double{layer.weight} * duration;
            }
            if (kept != index) {
                layers_[kept] = layer;
                clocks_[kept] = clock;
            }
            ++kept;
        }
        mixer_.count_ = kept;
        mixer_.duration_ = weights > 0.0 ? weightedDurations / weights : 0.0;
    }

    [[nodiscard]] double stepOf(const Clock& clock) const {
        return double{seconds_} * (clock.backward ? -clock.speed : clock.speed);
    }

    /// False if the layer is to be removed.
    bool move(Layer& layer, Clock& clock, float duration) const {
        clock.started = true;
        if (layer.mode == LayerMode::Action) {
            return moveAction(layer, clock, duration);
        }
        if (!clock.synchronized) {
            clock.setTime(wrapTime(clock.time() + stepOf(clock), duration));
            layer.time = static_cast<float>(clock.time());
        }
        return runRamp(layer, clock, seconds_);
    }

    bool moveAction(Layer& layer, Clock& clock, float duration) const {
        if (!clock.ended) {
            clock.setTime(std::max(clock.time() + stepOf(clock), 0.0));
            const double shown = std::min<double>(clock.time(), duration);
            layer.time = static_cast<float>(clock.backward ? duration - shown : shown);
        }
        if (clock.ramped) {
            clock.ended = clock.time() >= duration;
            const bool stays = runRamp(layer, clock, seconds_);
            clock.state = clock.ended && clock.state == PlayState::Steady ? PlayState::Locked : clock.state;
            return stays;
        }
        const auto [state, share] = envelopeAt(clock, clock.time(), duration);
        clock.ended =
            state != PlayState::FadingIn && (clock.autoLock ? clock.time() > duration : clock.time() >= duration);
        clock.state = clock.ended ? PlayState::Locked : state;
        layer.weight = static_cast<float>(clock.target * share);
        return clock.autoLock || !clock.ended;
    }

    bool moveAndRecord(Layer& layer, Clock& clock, float duration) {
        const Clock before = clock;
        const Layer layerBefore = layer;
        const bool stays = move(layer, clock, duration);
        // Field by field: a whole record would be read back from narrower stores, which stalls.
        Passage& passage = *std::construct_at(&mixer_.journal_->passages.append());
        passage.layer = layerBefore;

        passage.layer.weight = layer.weight;
        passage.notices = before.notices;
        passage.starts = !before.started;
        passage.ends = !before.ended && (clock.ended || !stays);
        passage.stays = stays;
        if (clock.ramped) {
            // Half way for as long as the ramp ran, and then at its end, or gone.
            const float running = std::abs(seconds_) > before.fadeIn ? before.fadeIn / std::abs(seconds_) : 1.0F;
            passage.stop = stays ? 1.0 : running;
            passage.layer.weight +=
                before.fadeIn > 0.0F ? 0.5F * (stays ? running : 1.0F) * (layerBefore.weight - layer.weight) : 0.0F;
        }
        const double step = stepOf(clock) * passage.stop;
        if (clock.synchronized) {
            passage.syncWeight = layer.weight;
            passage.warped = true; // for recordSynchronized(), which knows the new phase
            passage.from.time = before.time();
        } else if (layer.mode == LayerMode::Cycle) {
            passage.from.time = before.time();
            passage.to = ClipPlace::of(before.time() + step, duration);
            passage.backward = step < 0.0;
        } else {
            recordAction(passage, before, clock, duration);
        }
        return stays;
    }

    void recordAction(Passage& passage, const Clock& before, const Clock& clock, double duration) const {
        const double from = std::min(before.time(), duration);
        const double step = stepOf(clock);
        const double reached =
            passage.stop < 1.0 && !before.ended ? std::max(before.time() + step * passage.stop, 0.0) : clock.time();
        const double to = std::min(reached, duration);
        passage.from.time = clock.backward ? duration - from : from;
        passage.to.time = clock.backward ? duration - to : to;
        passage.backward = clock.backward != (to < from);
        if (step != 0.0 && (to == duration || to == 0.0) && (passage.stays || !clock.ramped)) {
            passage.stop = std::clamp((to - from) / step, 0.0, 1.0);
        }
        if (!clock.ramped) {
            passage.layer.weight =
                static_cast<float>(clock.target * envelopeAt(clock, 0.5 * (from + to), duration).second);
        }
    }

    /// A change of weights can move the phase against the clock. Each cycle then waits where it was until the phase has
    /// caught up, so that no event comes twice and the root does not slide back.
    void recordSynchronized(const ClipPlace& end, double moved, bool runs) {
        Journal& journal = *mixer_.journal_;
        journal.phaseTo = runs ? end.loop + end.time : journal.phaseFrom;
        std::size_t index = 0;
        for (Passage& passage : journal.passages) {
            Clock* clock = passage.stays ? &clocks_[index++] : nullptr;
            if (!passage.warped) {
                continue;
            }
            const BakedClip& clip = clipOf(passage.layer);
            passage.warped = !clip.cues.syncTimes.empty();
            const auto [loops, phase] = passage.stop < 1.0 ? ClipPlace::of(journal.phaseAt(passage.stop), 1.0) : end;
            const double now = passage.warped ? SyncWarp{mixer_, clip}.timeAt(phase) : phase * clip.seconds;
            const double reported = passage.from.time;
            passage.from = ClipPlace::of(reported, clip.seconds);
            passage.to = ClipPlace::of(now, clip.seconds);
            passage.to.loop += clip.seconds > 0.0F ? loops : 0.0;
            passage.backward = sharedBackward_;
            const bool waits =
                !runs || moved == 0.0 || (sharedBackward_ ? passage.to > passage.from : passage.to < passage.from);
            if (waits) {
                passage.from = passage.to = passage.starts ? ClipPlace::of(now, clip.seconds) : passage.from;
            }
            if (clock != nullptr && reports(clip, *clock)) {
                clock->setTime(waits && runs && !passage.starts ? reported - loops * clip.seconds : now);
            }
        }
    }

    Mixer& mixer_;
    const BakedModel& model_;
    Layer* layers_;
    Clock* clocks_;
    float seconds_;
    double loops_ = 0.0;
    bool sharedBackward_ = false;
    bool reported_ = false;
};

void Mixer::advance(float seconds) noexcept {
    MixerStep step{*this, finiteOrZero(seconds * speed_)};
    if (reporting_ ? step.runQuietly() : step.runSteadily()) {
        return;
    }
    reporting_ ? step.run<true>() : step.run<false>();
}

double Mixer::phase() const noexcept {
    if (phaseWaits_) [[unlikely]] {
        return time_;
    }
    return duration_ > 0.0 ? wrapTime(time_, duration_) / duration_ : 0.0;
}

void Mixer::placeSynchronizedCycles(bool seeks) noexcept {
    const double shared = phase();
    Layer* layers = layerData();
    Clock* clocks = clockData();
    for (std::size_t index = 0; index < count_; ++index) {
        if (!clocks[index].synchronized) {
            continue;
        }
        const BakedClip& clip = *baked(*core_).clips[toIndex(layers[index].clip)];
        const bool warped = reporting_ && !clip.cues.syncTimes.empty();
        const double time = warped ? SyncWarp{*this, clip}.timeAt(shared) : shared * clip.seconds;
        layers[index].time = static_cast<float>(warped ? wrapTime(time, clip.seconds) : time);
        // In a clip with something to report, it is kept up with the journal.
        if (seeks || !reporting_ || !reports(clip, clocks[index]) || !clocks[index].started) {
            clocks[index].setTime(time);
        }
    }
}

} // namespace sinew
