#include <sinew/mixer/morpher.hpp>

#include "blend/layer.hpp"
#include "playback/fade.hpp"

#include <core/base/state_stream.hpp>

#include <utility>

namespace sinew {

using namespace detail;

Result<Morpher> Morpher::create(const CoreModel& core, Allocator& allocator) {
    Morpher morpher;
    SINEW_TRY(allocate(morpher.fades_, allocator, core.morphCount(), "morph weights"));
    SINEW_TRY(allocate(morpher.weights_, allocator, core.morphCount(), "morph weights"));
    for (std::size_t morph = 0; morph < core.morphCount(); ++morph) {
        const float weight = core.defaultMorphWeights()[morph];
        morpher.fades_[morph] = {weight, weight, 0.0F, weight};
        morpher.weights_[morph] = weight;
    }
    return morpher;
}

Result<void> Morpher::blend(MorphId morph, float weight, float fadeSeconds) {
    SINEW_TRY(checkId("morph", morph, fades_.size()));
    SINEW_TRY(checkAmount("fade time", fadeSeconds));
    SINEW_TRY(checkFactor("morph weight", weight));
    Fade& fade = fades_[toIndex(morph)];
    if (fadeSeconds == 0.0F) {
        fade = {weight, weight, 0.0F, fade.defaultWeight};
    } else {
        fade.target = weight;
        fade.askedSeconds = fadeSeconds;
    }
    return {};
}

// This waits for the advance, so that clearing every morph and then blending one, in each frame, restarts nothing.
void Morpher::Fade::takeCall() noexcept {
    constexpr float trembleShare = 0.1F;
    constexpr float leastTremble = 0.05F;
    const float seconds = std::exchange(askedSeconds, 0.0F);
    const float distance = std::abs(target - weight);
    // A target that trembles just before the end must not make the weight jump, so the fade at most doubles its speed.
    const float reach = 2.0F * start.distance;
    const bool repeats = secondsLeft > 0.0F && distance < reach &&
                         std::abs(seconds - start.seconds) <= trembleShare * start.seconds &&
                         std::abs(target - start.target) <= std::max(trembleShare * start.distance, leastTremble);
    if (repeats) {
        secondsLeft = std::clamp(seconds * (distance / reach), std::min(secondsLeft, seconds), seconds);
    } else {
        start = {target, distance, seconds};
        secondsLeft = distance > 0.0F ? seconds : 0.0F;
    }
}

void Morpher::advance(float seconds) noexcept {
    for (Fade& fade : fades_) {
        if (fade.askedSeconds > 0.0F) {
            fade.takeCall();
        }
        runFade(fade.weight, fade.target, fade.secondsLeft, finiteOrZero(seconds));
    }
}

Result<void> Morpher::evaluate(const CoreModel& core, std::span<const Layer> layers) {
    SINEW_TRY(checkRoom("the morpher", weights_.size(), core.morphCount()));
    for (const Layer& layer : layers) {
        SINEW_TRY(checkLayer(baked(core), layer));
    }
    writeBaseWeights(weights_);
    return blendMorphLayers(core, layers, weights_);
}

void Morpher::copyStateFrom(const Morpher& other) noexcept {
    for (std::size_t morph = 0; morph < std::min(fades_.size(), other.fades_.size()); ++morph) {
        fades_[morph] = other.fades_[morph];
        weights_[morph] = other.weights_[morph];
    }
}

void Morpher::writeBaseWeights(std::span<float> weights) const noexcept {
    std::ranges::transform(std::span{fades_}.first(std::min(fades_.size(), weights.size())), weights.begin(),
                           &Fade::weight);
}

void Morpher::remember(std::span<const float> weights) noexcept {
    std::copy_n(weights.begin(), std::min(weights.size(), weights_.size()), weights_.begin());
}

// By the bits, so that a weight of -0 comes back as that.
bool Morpher::Fade::hasState() const noexcept {
    using Bits = std::array<std::uint32_t, 4>;
    return std::bit_cast<Bits>(std::array{weight, target, secondsLeft, askedSeconds}) !=
           std::bit_cast<Bits>(std::array{defaultWeight, defaultWeight, 0.0F, 0.0F});
}

bool Morpher::hasState() const noexcept {
    return std::ranges::any_of(fades_, &Fade::hasState);
}

void Morpher::resetState() noexcept {
    for (Fade& fade : fades_) {
        fade = {fade.defaultWeight, fade.defaultWeight, 0.0F, fade.defaultWeight};
    }
}

void Morpher::save(StateWriter& out) const noexcept {
    out(static_cast<std::uint32_t>(std::ranges::count_if(fades_, &Fade::hasState)));
    for (std::uint32_t morph = 0; morph < fades_.size(); ++morph) {
        if (const Fade& fade = fades_[morph]; fade.hasState()) {
            out(morph, fade.weight, fade.target, fade.secondsLeft);
            // An ended fade's start means nothing, and must not make equal states differ.
            const FadeStart start = fade.secondsLeft > 0.0F ? fade.start : FadeStart{};
            out(fade.askedSeconds, start.target, start.distance, start.seconds);
        }
    }
}

// Onto a morpher that has been reset.
Result<void> Morpher::restore(StateReader& in) {
    for (std::uint32_t left = in.count(16); left > 0; --left) {
        std::uint32_t morph = 0;
        in(morph);
        SINEW_TRY(checkId("morph", morph, fades_.size()));
        Fade unused;
        Fade& fade = in.commits() ? fades_[morph] : unused;
        in(fade.weight, fade.target, fade.secondsLeft);
        if (in.version() >= 3) {
            in(fade.askedSeconds, fade.start.target, fade.start.distance, fade.start.seconds);
        }
        SINEW_TRY(require(isUsable(fade.weight) && isUsable(fade.target) && isAmount(fade.secondsLeft) &&
                              isAmount(fade.askedSeconds) && isUsable(fade.start.target) &&
                              isAmount(fade.start.distance / 2.0F) && isAmount(fade.start.seconds),
                          "a morph"));
    }
    return {};
}

} // namespace sinew
