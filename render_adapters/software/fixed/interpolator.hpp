#pragma once

#include "stages.hpp"

namespace sinew::fixed {

/// Turns rows of one primitive into Runs. A point on it is given by the barycentric weights of corners 1 and 2, which
/// are linear on the screen and out of `total`.
class Interpolator {
public:
    using Weights = std::array<Wide, 2>;

    /// The steps are what the weights gain from one pixel to the next.
    Interpolator(const Job& job, const std::array<Corner, 3>& corners, Wide total, const Weights& stepAcross,
                 const Weights& stepDown);

    /// Every one of the pixels is inside the primitive, so nothing is extrapolated.
    void paintRow(std::int32_t x, std::int32_t y, std::int32_t count, Weights weights);

private:
    struct Sample {
        Varyings values;
        std::array<Pair, 2> uvs; // as corners have them
        Wide reciprocalW;        // in proportion to 1 / w
    };

    [[nodiscard]] Weights scaled(const Weights& weights) const;
    [[nodiscard]] std::int32_t depthAt(const Weights& weights) const;
    [[nodiscard]] bool isHidden(std::int32_t x, std::int32_t y, std::int32_t count, std::int32_t nearest) const;
    template <std::size_t Count>
    void sample(const Weights& weights, Sample& out) const;
    template <std::size_t Count>
    void paintRuns(std::int32_t x, std::int32_t count, Weights weights);
    void resampleUvs(const Weights& onScreen, Weights shares, Sample& out) const;
    [[nodiscard]] std::int32_t runLength(Wide reciprocalW) const;
    [[nodiscard]] LevelChoice computeLod(const Sampling& sampling, const Pair& uv, const WideTriple& reciprocalW,
                                         Wide pixelReciprocalW) const;
    void chooseLevelsAt(const std::array<Pair, 2>& uvs, const WideTriple& reciprocalW, Wide pixelReciprocalW);
    void chooseLevels(const Sample& at);

    const Job& job_;
    std::array<const Varyings*, 3> corners_;
    std::array<Weights, 2> steps_;
    int shift_; // takes `total` to 30 bits
    Wide total_;
    WideTriple reciprocalW_{};
    Wide depth_;
    Weights depthSlopes_{};
    bool uniformLod_ = true; // so one mipmap serves the whole primitive
    bool hasLevels_ = false;
    bool linearUvs_; // on the screen, though fog needs the rest to be in perspective
    Run run_;
};

} // namespace sinew::fixed
