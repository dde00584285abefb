#pragma once

#include "blend/layer.hpp"
#include "playback/loop_time.hpp"

#include <sinew/mixer/playback_state.hpp>

namespace sinew::detail {

/// Whether a playback of that clip gives events or root motion.
inline bool needsRecord(const BakedClip& clip, bool lifecycleEvents) {
    return lifecycleEvents || !clip.cues.markers.empty() || clip.cues.hasRootMotion();
}

/// The blend and the mask that a clip plays with. A clip loops at most once in a slot, and a cross-fade stays in one.
struct Slot {
    static Slot of(const BakedModel& model, AnimationId clip, const PlayOptions& play) {
        return {model.clips[toIndex(clip)]->cues.additive ? LayerBlend::Additive : play.blend, play.mask};
    }
    /// Whether it is the default one, which moves the whole body.
    [[nodiscard]] bool isBase() const { return blend == LayerBlend::Mix && mask == noMask; }
    bool operator==(const Slot&) const = default;

    LayerBlend blend;
    MaskId mask;
};

/// A time as a playback keeps it.
struct SplitTime {
    static SplitTime of(double seconds) {
        const auto rounded = static_cast<float>(seconds);
        return {rounded, static_cast<float>(seconds - rounded)};
    }
    [[nodiscard]] double seconds() const { return double{rounded} + remainder; }

    float rounded;
    float remainder;
};

/// One playing clip: references to its layer and to the state that moves it.
struct Playback {
    [[nodiscard]] const BakedClip& clip() const { return clipOf(model, layer); }
    [[nodiscard]] double duration() const { return clip().seconds; }
    [[nodiscard]] Slot slot() const { return {layer.blend, layer.mask}; }
    [[nodiscard]] PlaybackId id() const { return {layer.clip, state.number}; }

    [[nodiscard]] bool isAction() const { return layer.mode == LayerMode::Action; }
    [[nodiscard]] bool isMixCycle() const { return !isAction() && layer.blend == LayerBlend::Mix; }
    [[nodiscard]] bool isSynchronized() const { return state.timeBase == TimeBase::Synchronized; }
    [[nodiscard]] bool isRecorded() const { return needsRecord(clip(), state.lifecycleEvents); }
    /// Whether it is to have weight.
    [[nodiscard]] bool isWanted() const { return state.targetWeight > 0.0F; }
    /// Whether a call took its weight away, which is not the same as an action's fading out at its end.
    [[nodiscard]] bool isCancelled() const { return !isWanted() && state.fadeKind == FadeKind::Ramp; }
    [[nodiscard]] bool is(AnimationId id, LayerMode mode) const { return layer.clip == id && layer.mode == mode; }

    /// Seconds into the clip. Those of an action lie outside it while it holds a pose for its fades.
    [[nodiscard]] double time() const { return double{layer.time} + state.timeRemainder; }
    /// For a time within the clip.
    void setTime(double time) const { setTime(SplitTime::of(time)); }
    void setTime(SplitTime time) const {
        layer.time = time.rounded;
        state.timeRemainder = time.remainder;
    }

    const BakedModel& model;
    Layer& layer;
    LayerState& state;
};

/// A mixer's playbacks, as a range. It is valid until one is added or removed.
class Playbacks {
public:
    class Iterator {
    public:
        Iterator(const Playbacks& all, std::size_t index) : all_(&all), index_(index) {}
        Playback operator*() const { return (*all_)[index_]; }
        void operator++() { ++index_; }
        bool operator!=(const Iterator& other) const { return index_ != other.index_; }

    private:
        const Playbacks* all_;
        std::size_t index_;
    };

    Playbacks(const BakedModel& model, LayerList& list) noexcept
        : model_(model), layers_(list.layers()), states_(list.states().data()) {}

    [[nodiscard]] const BakedModel& model() const { return model_; }
    [[nodiscard]] std::span<Layer> layers() const { return layers_; }
    [[nodiscard]] std::size_t size() const { return layers_.size(); }
    Playback operator[](std::size_t index) const { return {model_, layers_[index], states_[index]}; }
    [[nodiscard]] Iterator begin() const { return {*this, 0}; }
    [[nodiscard]] Iterator end() const { return {*this, size()}; }

    /// The last `count` of them.
    [[nodiscard]] Playbacks last(std::size_t count) const {
        Playbacks part = *this;
        part.layers_ = layers_.last(count);
        part.states_ += size() - count;
        return part;
    }

    /// The index of the first that passes the test, or size().
    template <typename Test>
    [[nodiscard]] std::size_t indexOf(const Test& passes) const {
        std::size_t index = 0;
        while (index < size() && !passes((*this)[index])) {
            ++index;
        }
        return index;
    }
    template <typename Test>
    [[nodiscard]] bool any(const Test& passes) const {
        return indexOf(passes) < size();
    }

    /// Whether all of them, if there are any, were started since the last advance.
    [[nodiscard]] bool areNew() const {
        return !any([](const Playback& each) { return each.state.started; });
    }

    /// The index of the clip's cycle in that slot, or size(). Once it is leaving, a new one may start beside it.
    [[nodiscard]] std::size_t currentCycle(AnimationId clip, Slot slot) const {
        return indexOf([&](const Playback& each) {
            return each.is(clip, LayerMode::Cycle) && each.slot() == slot && !each.state.leaving;
        });
    }

private:
    const BakedModel& model_;
    std::span<Layer> layers_;
    LayerState* states_;
};

} // namespace sinew::detail
