#pragma once

#include <sinew/mixer/sampling.hpp>

namespace sinew {

/// Combines the layers' morph tracks with `weights`, one for each morph, as each morph's MorphBlend says.
/// A morph that no layer has a track for keeps its weight. Does not allocate.
SINEW_API Result<void> blendMorphLayers(const CoreModel& core, std::span<const Layer> layers, std::span<float> weights);

/// The morph weights of one character: a base weight for each morph, set or faded by hand, and the clips' keys on
/// top. Weights may be negative or above 1. Calls fail, changing nothing, for an unknown morph, a number that is
/// not finite or a negative fade time. Only create() allocates.
class SINEW_API Morpher {
public:
    /// Starts at the model's default weights.
    static Result<Morpher> create(const CoreModel& core, Allocator& allocator = defaultAllocator());

    /// Sets the base weight at once, ending any fade.
    Result<void> setWeight(MorphId morph, float weight) { return blend(morph, weight, 0.0F); }
    /// Fades the base weight from where it is. It may be called every frame: a call that asks for about the same
    /// weight and time as the fade that is running keeps that fade's end. Of several calls between two advances, the
    /// last counts.
    Result<void> blend(MorphId morph, float weight, float fadeSeconds);
    Result<void> clear(MorphId morph, float fadeSeconds) { return blend(morph, 0.0F, fadeSeconds); }
    /// Aborts for an unknown morph.
    [[nodiscard]] float baseWeight(MorphId morph) const noexcept {
        return fades_[detail::checkedIndex("morph", morph, fades_.size())].weight;
    }

    /// Runs the fades by the size of `seconds`; one that is not finite counts as 0.
    void advance(float seconds) noexcept;
    /// Works out weights() from the base weights and the layers.
    Result<void> evaluate(const CoreModel& core, std::span<const Layer> layers);
    /// By MorphId, with the clips' keys, as of the last evaluate() or the last pose of the character that holds it.
    [[nodiscard]] std::span<const float> weights() const noexcept { return weights_; }

    /// Takes over the state of the morphs that both have, as when moving to an extended model.
    void copyStateFrom(const Morpher& other) noexcept;

    /// @cond INTERNAL
    /// Both go as far as the shorter of the two lists.
    void writeBaseWeights(std::span<float> weights) const noexcept;
    void remember(std::span<const float> weights) noexcept;
    /// False if it is as it was made, and so needs no saving.
    [[nodiscard]] bool hasState() const noexcept;
    void resetState() noexcept;
    void save(detail::StateWriter& out) const noexcept;
    Result<void> restore(detail::StateReader& in);
    /// @endcond

private:
    /// What a running fade was started with, to tell a repeated call from a new one.
    struct FadeStart {
        float target = 0.0F;
        float distance = 0.0F;
        float seconds = 0.0F;
    };

    struct Fade {
        float weight = 0.0F;
        float target = 0.0F;
        float secondsLeft = 0.0F;
        float defaultWeight = 0.0F;
        float askedSeconds = 0.0F; ///< Of a call since the last advance, or 0.
        FadeStart start;

        void takeCall() noexcept;
        [[nodiscard]] bool hasState() const noexcept;
    };

    Morpher() = default;

    detail::Buffer<Fade> fades_;
    detail::Buffer<float> weights_;
};

} // namespace sinew
