#pragma once

#include <sinew/mixer/mixer.hpp>

namespace sinew {

/// The input at which a clip plays alone. For one dimension, leave y at 0.
struct BlendPoint {
    AnimationId clip{};
    Vector2 position = Vector2::Zero();
};

/// The clips that have weight at one input. Their weights sum to 1, and none is listed twice.
struct SINEW_API BlendWeights {
    [[nodiscard]] const WeightedClip* begin() const noexcept { return items.data(); }
    [[nodiscard]] const WeightedClip* end() const noexcept { return items.data() + count; }
    /// The weight of that clip, or 0 if it is not listed.
    [[nodiscard]] float of(AnimationId clip) const noexcept;

    std::array<WeightedClip, 3> items{};
    std::size_t count = 0; ///< How many of `items` are in use.
};

/// Turns an input, such as a speed or a velocity, into weights. Between points they are linear, so the weighted mean of
/// the points is the input; beyond them, they are those of the nearest input within. It never changes, so any number of
/// characters and threads may share one.
class SINEW_API BlendSpace {
public:
    static constexpr std::size_t maxPoints = 64;

    /// Copies the points into memory from `allocator`, which must outlive the result. Fails for no points or more than
    /// maxPoints, for two at one place, or for a number that is not finite.
    static Result<BlendSpace> create(std::span<const BlendPoint> points, Allocator& allocator = defaultAllocator());

    /// The input for a speed and a heading: straight ahead is +y, and `radians` turn it towards +x.
    [[nodiscard]] static Vector2 velocity(float speed, float radians) noexcept;

    /// The clips that play at that input, three at most. A number that is not finite counts as 0. Does not allocate.
    [[nodiscard]] BlendWeights weights(const Vector2& input) const noexcept;
    [[nodiscard]] BlendWeights weights(float input) const noexcept { return weights(Vector2{input, 0.0F}); }

    /// Cross-fades the mixer, from whatever is playing, to the weights at that input. Called every frame, `fadeSeconds`
    /// smooths the input. Fails, changing nothing, for a clip that the mixer's model lacks, a number that is not finite
    /// or a negative fade time.
    Result<void> apply(Mixer& mixer, const Vector2& input, float fadeSeconds = 0.0F,
                       const CycleOptions& options = {}) const;
    Result<void> apply(Mixer& mixer, float input, float fadeSeconds = 0.0F, const CycleOptions& options = {}) const {
        return apply(mixer, Vector2{input, 0.0F}, fadeSeconds, options);
    }

private:
    /// A triangle of points; for an edge the last two are the same, and for a lone point all three.
    using Cell = std::array<std::uint8_t, 3>;

    BlendSpace() = default;

    detail::Buffer<BlendPoint> points_;
    detail::Buffer<Cell> cells_; // the triangles first
};

} // namespace sinew
