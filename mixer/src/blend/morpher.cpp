#include <sinew/mixer/morpher.hpp>

#include "blend/layer.hpp"
#include "playback/fade.hpp"

#include <core/base/state_stream.hpp>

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
    fade = {fadeSeconds == 0.0F ? weight : fade.weight, weight, fadeSeconds, fade.defaultWeight};
    return {};
}

void Morpher::advance(float seconds) noexcept {
    for (Fade& fade : fades_) {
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
    using Bits = std::array<std::uint32_t, 3>;
    return std::bit_cast<Bits>(std::array{weight, target, secondsLeft}) !=
           std::bit_cast<Bits>(std::array{defaultWeight, defaultWeight, 0.0F});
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
        SINEW_TRY(require(isUsable(fade.weight) && isUsable(fade.target) && isAmount(fade.secondsLeft), "a morph"));
    }
    return {};
}

} // namespace sinew
