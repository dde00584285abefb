#include <sinew/mixer/mixer.hpp>

#include "playback/action.hpp"
#include "playback/clocks.hpp"

// The calls on one playback.
namespace sinew {

using namespace detail;

namespace {

std::optional<Playback> findById(const Playbacks& playbacks, PlaybackId id) {
    const std::size_t index = playbacks.indexOf([&](const Playback& each) { return each.id() == id; });
    return index < playbacks.size() ? std::optional{playbacks[index]} : std::nullopt;
}

} // namespace

PlaybackId Mixer::findPlayback(AnimationId clip) const noexcept {
    PlaybackId found;
    unsigned best = ~0U;
    for (const Playback each : playbacks()) {
        const unsigned age = (playing_.lastNumber() - unsigned{each.state.number}) & LayerList::maxSize;
        const unsigned rank = age + (each.state.leaving ? LayerList::maxSize + 1 : 0);
        if (each.layer.clip == clip && rank < best) {
            found = each.id();
            best = rank;
        }
    }
    return found;
}

PlaybackId Mixer::playbackOf(std::size_t layer) const noexcept {
    return playbacks()[checkedIndex("layer", layer, playing_.size())].id();
}

std::optional<PlaybackStatus> Mixer::playbackStatus(PlaybackId playback) const noexcept {
    const std::optional<Playback> found = findById(playbacks(), playback);
    if (!found) {
        return std::nullopt;
    }
    const LayerState& state = found->state;
    double toEnd = secondsToEnd(*found, speed_ > 0.0F);
    toEnd = toEnd > 0.0 && speed_ == 0.0F ? std::numeric_limits<double>::infinity() : toEnd;
    toEnd = toEnd > 0.0 && std::isfinite(toEnd) ? std::min<double>(toEnd / std::abs(speed_), largestNumber) : toEnd;
    const float time = found->layer.time;
    const bool isTurned = state.speed < 0.0F || (state.speed == 0.0F && state.timeBase == TimeBase::Backward);
    const bool backward = isTurned != (speed_ * (found->isSynchronized() ? mainClock_.timeFactor : 1.0F) < 0.0F);
    return PlaybackStatus{.time = time,
                          .remaining = backward ? time : found->clip().seconds - time,
                          .secondsToEnd = static_cast<float>(toEnd),
                          .weight = found->layer.weight,
                          .speed = state.speed,
                          .state = stateOf(*found)};
}

Result<void> Mixer::seekPlayback(PlaybackId playback, double seconds) {
    SINEW_TRY(checkTime(seconds));
    if (const std::optional<Playback> found = findById(playbacks(), playback)) {
        seek(playbacks(), mainClock_, *found, seconds);
    }
    return {};
}

Result<void> Mixer::setPlaybackSpeed(PlaybackId playback, float speed) {
    SINEW_TRY(checkFactor("speed", speed));
    if (const std::optional<Playback> found = findById(playbacks(), playback)) {
        detail::setPlaybackSpeed(*found, speed);
    }
    return {};
}

Result<void> Mixer::setPlaybackWeight(PlaybackId playback, float weight, float fadeSeconds) {
    SINEW_TRY(checkAmount("weight", weight));
    SINEW_TRY(checkAmount("fade time", fadeSeconds));
    const std::optional<Playback> found = findById(playbacks(), playback);
    if (!found || found->state.leaving) {
        return {};
    }
    LayerState& state = found->state;
    if (found->isAction()) {
        setActionWeight(*found, weight, fadeSeconds);
    } else {
        fadeTo(*found, weight, fadeSeconds, state.easing);
        // A clock that keeps its seconds starts again when its cycles have no weight.
        mainClock_.keepsPhase = mainClock_.keepsPhase || state.clock == mainClock;
    }
    state.role = std::min<Role>(state.role, Role::Blended);
    keepMainClockWanted(playbacks(), mainClock_);
    return {};
}

Result<void> Mixer::stopPlayback(PlaybackId playback, float fadeSeconds) {
    SINEW_TRY(checkAmount("fade time", fadeSeconds));
    if (const std::optional<Playback> found = findById(playbacks(), playback)) {
        stop(*found, fadeSeconds, found->state.easing);
        keepMainClockWanted(playbacks(), mainClock_);
    }
    return {};
}

} // namespace sinew
