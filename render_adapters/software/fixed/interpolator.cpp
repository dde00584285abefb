#include "interpolator.hpp"

namespace sinew::fixed {
namespace {

/// Rounded steps drift by up to 1/16 texel of the largest texture over this many pixels.
constexpr std::int32_t maxRunLength = 32;

constexpr std::array<std::int32_t, maxRunLength + 1> reciprocals = [] {
    std::array<std::int32_t, maxRunLength + 1> table{};
    for (std::int32_t number = 1; number <= maxRunLength; ++number) {
        table[number] = (1 << 30) / number;
    }
    return table;
}();

} // namespace

// NOLINTNEXTLINE(*-member-init): run_ is filled before each use
Interpolator::Interpolator(const Job& job, const std::array<Corner, 3>& corners, Wide total, const Weights& stepAcross,
                           const Weights& stepDown)
    : job_(job), corners_{corners[0].varyings, corners[1].varyings, corners[2].varyings}, steps_{stepAcross, stepDown},
      shift_(bitWidth(total) - 30), total_(shiftDown(total, shift_)), depth_(corners[0].screen->depth),
      linearUvs_(!job.perspectiveCorrect && job.pixels.fog != Falloff::None) {
    const Wide inverse = powerOfTwo(60) / total_;
    for (std::size_t corner = 0; corner < 2; ++corner) {
        depthSlopes_[corner] =
            roundDown((corners[corner + 1].screen->depth - depth_) * inverse, 30 - depthFractionBits);
    }
    const int nearest = std::min({corners[0].screen->wBits, corners[1].screen->wBits, corners[2].screen->wBits});
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const ScreenPoint& point = *corners[corner].screen;
        reciprocalW_[corner] = job.perspectiveCorrect || linearUvs_
                                   ? std::max<Wide>(Wide{point.inverseW} >> (point.wBits - nearest), 1)
                                   : 1 << 30;
    }
    const auto [least, most] = std::minmax({reciprocalW_[0], reciprocalW_[1], reciprocalW_[2]});
    uniformLod_ = linearUvs_ || most - least <= least / 16;
}

Interpolator::Weights Interpolator::scaled(const Weights& weights) const {
    return {shiftDown(weights[0], shift_), shiftDown(weights[1], shift_)};
}

std::int32_t Interpolator::depthAt(const Weights& weights) const {
    const Weights shares = scaled(weights);
    const Wide change = roundDown(shares[0] * depthSlopes_[0] + shares[1] * depthSlopes_[1], 30);
    return static_cast<std::int32_t>((depth_ << depthFractionBits) + change + (1 << (depthFractionBits - 1)));
}

bool Interpolator::isHidden(std::int32_t x, std::int32_t y, std::int32_t count, std::int32_t nearest) const {
    const Target& target = job_.pixels.target;
    const std::uint32_t* depths = target.depths + static_cast<std::size_t>(y) * target.width + x;
    const std::int32_t least = (nearest >> depthFractionBits) - depthSlack;
    return std::all_of(depths, depths + count,
                       [&](std::uint32_t word) { return static_cast<std::int32_t>(word & farthestDepth) < least; });
}

template <std::size_t Count>
[[gnu::always_inline]] inline void Interpolator::sample(const Weights& weights, Sample& out) const {
    const Weights shares = scaled(weights);
    const Wide second = shares[0] * reciprocalW_[1];
    const Wide third = shares[1] * reciprocalW_[2];
    out.reciprocalW = (total_ - shares[0] - shares[1]) * reciprocalW_[0] + second + third;
    const int excess = bitWidth(out.reciprocalW) - 30;
    const Wide inverse = powerOfTwo(60) / (out.reciprocalW >> excess);
    const Wide secondShare = ((second >> excess) * inverse) >> 30;
    const Wide thirdShare = ((third >> excess) * inverse) >> 30;
    const auto& [a, b, c] = corners_;
    for (std::size_t index = 0; index < Count; ++index) {
        const Wide first = (*a)[index];
        out.values[index] = static_cast<std::int32_t>(
            first + roundDown(secondShare * ((*b)[index] - first) + thirdShare * ((*c)[index] - first), 30));
    }
    out.uvs[0] = {out.values[TextureU], out.values[TextureV]};
    if constexpr (Count > LightmapV) {
        out.uvs[1] = {out.values[LightmapU], out.values[LightmapV]};
    }
    if (linearUvs_ || (job_.uvShifts[0] | job_.uvShifts[1]) != 0) [[unlikely]] {
        resampleUvs(shares, {secondShare, thirdShare}, out);
    }
    if (Count > FogAmount && job_.pixels.fog != Falloff::None) {
        out.values[FogAmount] = job_.fog.at(out.values[FogAmount]);
    }
}

// Between the corners, coordinates get their whole fraction back. One that repeats may lose its top bits for that.
void Interpolator::resampleUvs(const Weights& onScreen, Weights shares, Sample& out) const {
    if (linearUvs_) {
        shares = {(onScreen[0] << 30) / total_, (onScreen[1] << 30) / total_};
    }
    const auto& [a, b, c] = corners_;
    for (std::size_t which = 0; which < 4; ++which) {
        const std::size_t set = which / 2;
        const std::size_t index = uvVarying(set, which % 2);
        const Wide first = (*a)[index];
        const Wide change = shares[0] * ((*b)[index] - first) + shares[1] * ((*c)[index] - first);
        const Wide value = (first << job_.uvShifts[set]) + roundDown(change, 30 - job_.uvShifts[set]);
        out.values[index] = job_.uvsClamp[set][which % 2] ? saturate(value) : static_cast<std::int32_t>(value);
    }
}

// Along n pixels, over each of which 1 / w changes by a share s, a straight line strays n^2 s / 4 pixels from the true
// curve. This keeps that under 1/8.
std::int32_t Interpolator::runLength(Wide reciprocalW) const {
    if (job_.uvsSaturate) {
        return 1;
    }
    const Weights& across = steps_[0];
    const Wide change =
        across[0] * (reciprocalW_[1] - reciprocalW_[0]) + across[1] * (reciprocalW_[2] - reciprocalW_[0]);
    const int room = bitWidth(reciprocalW) + shift_ - bitWidth(magnitude(change)) - 2;
    return change == 0 ? maxRunLength : 1 << std::clamp(room / 2, 0, 5);
}

// The nearest mipmap to the longer of a pixel's two sides, as OpenGL chooses. It works in logarithms, since the numbers
// involved would need 128 bits.
LevelChoice Interpolator::computeLod(const Sampling& sampling, const Pair& uv, const WideTriple& reciprocalW,
                                     Wide pixelReciprocalW) const {
    std::array<Wide, 6> gradients{};
    for (std::size_t screenAxis = 0; screenAxis < 2; ++screenAxis) {
        gradients[3 * screenAxis] = -(steps_[screenAxis][0] + steps_[screenAxis][1]) * reciprocalW[0];
        gradients[3 * screenAxis + 1] = steps_[screenAxis][0] * reciprocalW[1];
        gradients[3 * screenAxis + 2] = steps_[screenAxis][1] * reciprocalW[2];
    }
    int bits = rescale(gradients, 29) + 12 - shift_ - uvBits + job_.uvShifts[sampling.uvSet];
    std::array<Wide, 4> texels{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const std::size_t index = uvVarying(sampling.uvSet, axis);
        const Wide here = uv[axis];
        const WideTriple offsets{(*corners_[0])[index] - here, (*corners_[1])[index] - here,
                                 (*corners_[2])[index] - here};
        const Wide size = axis == 0 ? sampling.levels[0].width : sampling.levels[0].height;
        texels[axis] = (dot(&gradients[0], offsets) >> 12) * size;
        texels[2 + axis] = (dot(&gradients[3], offsets) >> 12) * size;
    }
    bits += rescale(texels, 30);
    const Wide square =
        std::max(texels[0] * texels[0] + texels[1] * texels[1], texels[2] * texels[2] + texels[3] * texels[3]);
    // Q16: how often the texture is halved here.
    const Wide detail = square == 0 ? 0 : (Wide{bits} << 16) + logarithm(square) / 2 - logarithm(pixelReciprocalW);
    const auto level = static_cast<std::size_t>(std::max<Wide>(roundDown(detail, 16), 0));
    return {&sampling.levels[std::min(level, sampling.levels.size() - 1)],
            detail > 0 ? sampling.minifyNearest : sampling.magnifyNearest};
}

[[gnu::always_inline]] inline void Interpolator::chooseLevelsAt(const std::array<Pair, 2>& uvs,
                                                                const WideTriple& reciprocalW, Wide pixelReciprocalW) {
    for (std::size_t map = 0; map < MapCount; ++map) {
        const Sampling& sampling = job_.pixels.maps[map];
        run_.levels[map] = sampling.needsLod ? computeLod(sampling, uvs[sampling.uvSet], reciprocalW, pixelReciprocalW)
                                             : LevelChoice{sampling.levels.data(), sampling.magnifyNearest};
    }
}

void Interpolator::chooseLevels(const Sample& at) {
    if (!uniformLod_) {
        chooseLevelsAt(at.uvs, reciprocalW_, at.reciprocalW);
    } else if (!hasLevels_) {
        // At a corner, so that the choice does not depend on which rows this thread draws.
        const Varyings& corner = *corners_[0];
        const WideTriple reciprocalW = linearUvs_ ? WideTriple{1, 1, 1} : reciprocalW_;
        chooseLevelsAt({Pair{corner[TextureU], corner[TextureV]}, Pair{corner[LightmapU], corner[LightmapV]}},
                       reciprocalW, total_ * reciprocalW[0]);
        hasLevels_ = true;
    }
}

template <std::size_t Count>
void Interpolator::paintRuns(std::int32_t x, std::int32_t count, Weights weights) {
    Sample from; // NOLINT(*-member-init): only the varyings in use are read
    Sample to;   // NOLINT(*-member-init)
    sample<Count>(weights, from);
    while (count > 0) {
        // A run ends where the next begins; the last one ends on its own last pixel.
        const std::int32_t stepCount = count == 1 ? 0 : std::min(count - 1, runLength(from.reciprocalW));
        chooseLevels(from);
        run_.x = x;
        run_.count = stepCount == count - 1 ? count : stepCount;
        std::copy_n(from.values.begin(), Count, run_.start.begin());
        if (stepCount == 0) {
            run_.depthStep = 0;
            run_.step = {};
            job_.painter(job_.pixels, run_);
            return;
        }
        weights = {weights[0] + stepCount * steps_[0][0], weights[1] + stepCount * steps_[0][1]};
        sample<Count>(weights, to);
        const std::int32_t depth = depthAt(weights);
        const auto stepOf = [&](Wide start, Wide end) {
            const Wide change = static_cast<std::int32_t>(end - start); // the short way, if it has wrapped round
            return static_cast<std::int32_t>(roundDown(change * reciprocals[stepCount], 30));
        };
        run_.depthStep = stepOf(run_.depth, depth);
        for (std::size_t index = 0; index < Count; ++index) {
            run_.step[index] = stepOf(from.values[index], to.values[index]);
        }
        job_.painter(job_.pixels, run_);
        x += run_.count;
        count -= run_.count;
        run_.depth = depth;
        from.reciprocalW = to.reciprocalW;
        from.uvs = to.uvs;
        std::copy_n(to.values.begin(), Count, from.values.begin());
    }
}

void Interpolator::paintRow(std::int32_t x, std::int32_t y, std::int32_t count, Weights weights) {
    run_.y = y;
    run_.depth = depthAt(weights);
    if (job_.pixels.depth) {
        const Weights last{weights[0] + (count - 1) * steps_[0][0], weights[1] + (count - 1) * steps_[0][1]};
        if (isHidden(x, y, count, std::min(run_.depth, depthAt(last)))) {
            return;
        }
    }
    if (job_.varyingCount <= SpecularRed) {
        paintRuns<SpecularRed>(x, count, weights);
    } else if (job_.varyingCount <= FogAmount) {
        paintRuns<FogAmount>(x, count, weights);
    } else {
        paintRuns<VaryingCount>(x, count, weights);
    }
}

} // namespace sinew::fixed
