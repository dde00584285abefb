#include <sinew/mixer/morpher.hpp>

#include "blend/blend_kernels.hpp"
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
        morpher.fades_[morph] = {weight, weight};
        morpher.weights_[morph] = weight;
    }
    return morpher;
}

Result<void> Morpher::blend(MorphId morph, float weight, float fadeSeconds) {
    SINEW_TRY(checkId("morph", morph, fades_.size()));
    SINEW_TRY(checkAmount("fade time", fadeSeconds));
    SINEW_TRY(checkFactor("morph weight", weight));
    Fade& fade = fades_[toIndex(morph)];
    fade = {fadeSeconds == 0.0F ? weight : fade.weight, weight, fadeSeconds};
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
    std::transform(fades_.begin(), fades_.end(), weights_.begin(), [](const Fade& fade) { return fade.weight; });
    return blendMorphLayers(core, layers, weights_);
}

void Morpher::copyStateFrom(const Morpher& other) noexcept {
    for (std::size_t morph = 0; morph < std::min(fades_.size(), other.fades_.size()); ++morph) {
        fades_[morph] = other.fades_[morph];
        weights_[morph] = other.weights_[morph];
    }
}

void Morpher::save(StateWriter& out) const noexcept {
    for (std::size_t morph = 0; morph < fades_.size(); ++morph) {
        const Fade& fade = fades_[morph];
        out(fade.weight, fade.target, fade.secondsLeft, weights_[morph]);
    }
}

Result<void> Morpher::restore(const CoreModel& core, MorphListing listing, StateReader& in) {
    bool usable = true;
    std::uint32_t next = 0;
    forEachListedMorph(baked(core), listing, [&](std::uint32_t morph) {
        Fade fade;
        float weight = 0.0F;
        in(fade.weight, fade.target, fade.secondsLeft, weight);
        usable = usable && isUsable(Vector3{fade.weight, fade.target, weight}) && isAmount(fade.secondsLeft);
        // Of several entries for one morph the first counts, as that is the one that findMorph() gave.
        if (in.commits() && morph >= next) {
            fades_[morph] = fade;
            weights_[morph] = weight;
            next = morph + 1;
        }
    });
    return require(usable, "a morph");
}

} // namespace sinew
