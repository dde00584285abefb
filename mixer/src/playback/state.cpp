#include "blend/blend_kernels.hpp"
#include "playback/journal.hpp"

#include <core/base/prefetch.hpp>
#include <core/base/state_stream.hpp>

namespace sinew {

using namespace detail;

namespace {

template <typename Stream, typename Item>
void visitLayer(Stream& stream, Item& layer) {
    stream(layer.clip, layer.time, layer.weight, layer.mode, layer.blend, layer.mask);
}

Clock readClock(StateReader& in) {
    Clock clock;
    std::array<bool, 8> flags{};
    double time = 0.0;
    in(time, clock.target, clock.fadeIn, clock.fadeOut, clock.speed, clock.state, clock.easing);
    for (bool& flag : flags) {
        in(flag);
    }
    clock.setTime(time);
    return {clock.timeBits, clock.target, clock.fadeIn, clock.fadeOut, clock.speed, clock.state, clock.easing, flags[0],
            flags[1],       flags[2],     flags[3],     flags[4],      flags[5],    flags[6],    flags[7]};
}

bool isSound(const Clock& clock, const Layer& layer, float duration) {
    const bool isCycle = layer.mode == LayerMode::Cycle;
    const bool timeFits = clock.synchronized ? std::abs(clock.time()) < 1e150
                                             : clock.time() >= 0.0 && clock.time() <= (isCycle ? duration : 1e150);
    return timeFits && isAmount(clock.target) && isAmount(clock.fadeIn) && isAmount(clock.fadeOut) &&
           isUsable(clock.speed) && clock.state <= PlayState::Locked && clock.easing <= Easing::Out &&
           (!clock.ramped || clock.fadeIn <= clock.fadeOut) &&
           (isCycle ? clock.ramped && !clock.backward && !clock.ended : !clock.synchronized);
}

} // namespace

void Mixer::prefetch(int depth) const noexcept {
    if (reporting_) {
        depth == 0 ? prefetchBytes(journal_, sizeof(Journal))
                   : prefetchBytes(journal_->passages.begin(), journal_->passages.size() * sizeof(Passage));
    }
}

// Equal states give equal bytes, whatever memory they happen to hold.
void Mixer::save(StateWriter& out) const noexcept {
    bool needsJournal = false;
    for (std::size_t index = 0; index < count_; ++index) {
        needsJournal = needsJournal || reports(baked(core().animation(layerData()[index].clip)), clockData()[index]);
    }
    out(time_, duration_, timeFactor_, speed_, keepsPhase_, phaseWaits_, needsJournal, count_);
    for (std::size_t index = 0; index < count_; ++index) {
        const Clock& clock = clockData()[index];
        visitLayer(out, layerData()[index]);
        out(clock.time(), clock.target, clock.fadeIn, clock.fadeOut, clock.speed, clock.state, clock.easing);
        out(bool{clock.ramped}, bool{clock.autoLock}, bool{clock.synchronized}, bool{clock.backward},
            bool{clock.notices}, bool{clock.started}, bool{clock.ended}, bool{clock.apart});
    }
}

Result<void> Mixer::restore(StateReader& in) {
    Mixer own{core_};
    bool hasJournal = false;
    in(own.time_, own.duration_, own.timeFactor_, own.speed_, own.keepsPhase_, own.phaseWaits_, hasJournal);
    SINEW_TRY(require(own.time_ >= 0.0 && own.time_ <= (own.phaseWaits_ ? 1.0 : largestNumber) &&
                          own.duration_ >= 0.0 && own.duration_ <= largestNumber &&
                          (own.duration_ == 0.0 || own.duration_ > 1e-150) && isUsable(own.timeFactor_) &&
                          isUsable(own.speed_),
                      "the mixer's clock"));
    const std::uint32_t count = in.count(sizeof(Layer));
    SINEW_TRY(reserve(count, hasJournal));
    for (std::uint32_t index = 0; index < count; ++index) {
        Layer layer;
        visitLayer(in, layer);
        const Clock clock = readClock(in);
        SINEW_TRY(checkLayer(baked(core()), layer));
        const BakedClip& clip = baked(core().animation(layer.clip));
        SINEW_TRY(require(isSound(clock, layer, clip.seconds) && (hasJournal || !reports(clip, clock)), "a layer"));
        if (in.commits()) {
            layerData()[index] = layer;
            clockData()[index] = clock;
        }
    }
    if (in.commits()) {
        own.reporting_ = hasJournal;
        copyClock(own);
        count_ = count;
        if (journal_ != nullptr) {
            journal_->passages.resize(0);
            journal_->quietTravel.setZero();
        }
    }
    return {};
}

} // namespace sinew
