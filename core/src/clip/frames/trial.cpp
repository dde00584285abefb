#include "clip/frames/trial.hpp"

#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "clip/frames/trial.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

// Nothing here fuses a multiply-add, as the helpers of the runtime's kernels do, so every CPU bakes the same bytes.

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using FrameTag = hn::CappedTag<float, laneCount>;
using Numbers = hn::Vec<FrameTag>;
constexpr std::size_t framesAtOnce = hn::MaxLanes(FrameTag{});

HWY_INLINE Numbers all(float number) {
    return hn::Set(FrameTag{}, number);
}

HWY_INLINE Numbers read(const Lanes& lanes, std::size_t lane) {
    return hn::LoadU(FrameTag{}, lanes.data() + lane);
}

struct Triple {
    static HWY_INLINE Triple at(const Lanes* rows, std::size_t lane) {
        return {read(rows[0], lane), read(rows[1], lane), read(rows[2], lane)};
    }
    static HWY_INLINE Triple of(const std::array<float, 3>& numbers) {
        return {all(numbers[0]), all(numbers[1]), all(numbers[2])};
    }

    HWY_INLINE void store(Lanes* rows, std::size_t lane) const {
        hn::StoreU(x, FrameTag{}, rows[0].data() + lane);
        hn::StoreU(y, FrameTag{}, rows[1].data() + lane);
        hn::StoreU(z, FrameTag{}, rows[2].data() + lane);
    }

    HWY_INLINE Triple operator+(const Triple& b) const { return {x + b.x, y + b.y, z + b.z}; }
    HWY_INLINE Triple operator-(const Triple& b) const { return {x - b.x, y - b.y, z - b.z}; }
    HWY_INLINE Triple operator*(const Triple& b) const { return {x * b.x, y * b.y, z * b.z}; }
    HWY_INLINE Triple operator*(Numbers factor) const { return {x * factor, y * factor, z * factor}; }
    [[nodiscard]] HWY_INLINE Numbers dot(const Triple& b) const { return x * b.x + y * b.y + z * b.z; }
    [[nodiscard]] HWY_INLINE Triple cross(const Triple& b) const {
        return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
    }

    Numbers x;
    Numbers y;
    Numbers z;
};

/// The columns of a matrix.
struct Axes {
    static HWY_INLINE Axes at(const Lanes* rows, std::size_t lane) {
        return {Triple::at(rows, lane), Triple::at(rows + 3, lane), Triple::at(rows + 6, lane)};
    }

    /// From a quaternion of any length.
    static HWY_INLINE Axes of(const Triple& v, Numbers w, const Triple& scale) {
        const Triple k = v * (all(2.0F) / (v.dot(v) + w * w));
        const Triple squares = v * k;
        const Triple spin = k * w;
        const Numbers one = all(1.0F);
        return {Triple{one - squares.y - squares.z, v.x * k.y + spin.z, v.x * k.z - spin.y} * scale.x,
                Triple{v.x * k.y - spin.z, one - squares.x - squares.z, v.y * k.z + spin.x} * scale.y,
                Triple{v.x * k.z + spin.y, v.y * k.z - spin.x, one - squares.x - squares.y} * scale.z};
    }

    HWY_INLINE void store(Lanes* rows, std::size_t lane) const {
        x.store(rows, lane);
        y.store(rows + 3, lane);
        z.store(rows + 6, lane);
    }

    HWY_INLINE Axes operator+(const Axes& b) const { return {x + b.x, y + b.y, z + b.z}; }
    HWY_INLINE Axes operator-(const Axes& b) const { return {x - b.x, y - b.y, z - b.z}; }
    HWY_INLINE Triple operator*(const Triple& v) const { return x * v.x + y * v.y + z * v.z; }
    HWY_INLINE Axes operator*(const Axes& b) const { return {*this * b.x, *this * b.y, *this * b.z}; }
    [[nodiscard]] HWY_INLINE Triple transposedTimes(const Triple& v) const { return {x.dot(v), y.dot(v), z.dot(v)}; }

    Triple x;
    Triple y;
    Triple z;
};

/// Where the levels of one bone's nine components go, if anywhere.
struct LevelRows {
    std::int32_t* first = nullptr;
    std::size_t stride = 0;
};

HWY_INLINE Triple quantise(const TrialBone& bone, Channel channel, const Triple& wanted, LevelRows levels) {
    const auto one = [&](std::size_t component, Numbers value) HWY_ATTR {
        const std::size_t row = std::size_t{3} * channel + component;
        const Quantiser& quantiser = bone.quantisers[row];
        const Numbers steps = (value - all(quantiser.base)) * all(quantiser.overStep) + all(0.5F);
        // In this order a number that is not one becomes 0 on every CPU.
        const Numbers within = hn::Min(hn::IfThenElseZero(steps > all(0.0F), steps), all(quantiser.top));
        const hn::RebindToSigned<FrameTag> integers;
        const auto level = hn::ConvertTo(integers, within);
        if (levels.first != nullptr) {
            hn::StoreU(level, integers, levels.first + row * levels.stride);
        }
        return all(quantiser.base) + all(quantiser.step) * hn::ConvertTo(FrameTag{}, level);
    };
    return {one(0, wanted.x), one(1, wanted.y), one(2, wanted.z)};
}

/// The greater of |centre + half| and |centre - half|, squared.
HWY_INLINE Numbers furtherEnd(const Triple& centre, const Triple& half) {
    return centre.dot(centre) + half.dot(half) + all(2.0F) * hn::Abs(centre.dot(half));
}

HWY_INLINE Numbers squaredErrorAtProbes(const TrialBone& bone, const Axes& off, const Triple& origin) {
    const Numbers axis = all(bone.axis);
    Numbers worst = all(bone.squaredAxisWeight) *
                    hn::Max(hn::Max(furtherEnd(origin, off.x * axis), furtherEnd(origin, off.y * axis)),
                            furtherEnd(origin, off.z * axis));
    for (const TrialBox& box : bone.boxes) {
        const Triple centre = origin + off * Triple::of(box.centre);
        const Triple x = off.x * all(box.half[0]);
        const Triple y = off.y * all(box.half[1]);
        const Triple z = off.z * all(box.half[2]);
        const Numbers corner = hn::Max(hn::Max(furtherEnd(centre + x + y, z), furtherEnd(centre + x - y, z)),
                                       hn::Max(furtherEnd(centre - x + y, z), furtherEnd(centre - x - y, z)));
        worst = hn::Max(worst, corner * all(box.squaredWeight));
    }
    return worst;
}

/// Writes the set of errors that the bone does not use, and gives the square of its worst probe's error over the goal.
/// The bones from `first` on have done so already.
HWY_INLINE Numbers roundBone(Trials& trials, std::size_t index, std::size_t first, std::size_t block, std::size_t lane,
                             LevelRows levels) {
    TrialBone& bone = trials.bones[index];
    const TrialInput& input = trials.input(index, block);
    const TrialInput& parentInput = trials.input(bone.parent, block);
    const bool parentIsNew = bone.parent >= first && bone.parent < index;
    const TrialError& above =
        trials.error(bone.parent, trials.bones[bone.parent].usesSecondErrors != parentIsNew, block);
    const Axes parent = Axes::at(parentInput.axes.data(), lane);
    const Axes parentOff = Axes::at(above.axes.data(), lane);
    const Numbers feedback = all(bone.makesUp ? 1.0F : 0.0F);

    Triple origin = Triple::at(above.origin.data(), lane) + parentOff * Triple::at(input.exactTranslation.data(), lane);
    const Triple inherited = parent.transposedTimes(origin) * (read(parentInput.overSquaredScale, lane) * feedback);
    Triple shift = Triple::at(input.translation.data(), lane);
    if (bone.hasFrames[TranslationChannel]) {
        shift = quantise(bone, TranslationChannel, shift - inherited, levels) - shift;
    }
    origin = origin + parent * shift;

    Triple growth = Triple::at(input.scale.data(), lane);
    if (bone.hasFrames[ScaleChannel]) {
        growth = quantise(bone, ScaleChannel, growth, levels) - growth;
    }

    Triple v = Triple::at(input.rotation.data(), lane);
    Numbers w = read(input.rotation[3], lane);
    if (bone.hasFrames[RotationChannel]) {
        const Triple halfTurn = ((inherited + shift * feedback).cross(Triple::at(input.aim.data(), lane)) -
                                 Triple::at(above.turn.data(), lane) * feedback) *
                                all(0.5F);
        const Triple wanted = v + halfTurn * w + halfTurn.cross(v);
        v = quantise(bone, RotationChannel, wanted * (all(1.0F) / (all(1.0F) + w - halfTurn.dot(v))), levels);
        w = all(0.5F) - all(0.5F) * v.dot(v);
    }

    const Axes exact = Axes::at(input.axes.data(), lane);
    const Triple scale = Triple::at(input.exactScale.data(), lane) + growth * Triple::of(bone.scaleGain);
    const Axes off = (parent + parentOff) * Axes::of(v, w, scale) - exact;
    const Triple turn{exact.z.dot(off.y) - exact.y.dot(off.z), exact.x.dot(off.z) - exact.z.dot(off.x),
                      exact.y.dot(off.x) - exact.x.dot(off.y)};
    TrialError& error = trials.error(index, !bone.usesSecondErrors, block);
    off.store(error.axes.data(), lane);
    origin.store(error.origin.data(), lane);
    (turn * (all(0.5F) * read(input.overSquaredScale, lane))).store(error.turn.data(), lane);
    const Numbers overGoal = all(1.0F / trials.goal);
    const Numbers squared = squaredErrorAtProbes(bone, off, origin) * overGoal * overGoal;
    Lanes& harm = bone.harm[bone.usesSecondErrors ? 0 : 1];
    hn::StoreU(read(harm, lane) + squared * squared, FrameTag{}, harm.data() + lane);
    return squared;
}

void begin(Trials& trials, std::size_t first, std::size_t end) {
    for (TrialBone& bone : std::span{trials.bones}.subspan(first, end - first)) {
        bone.harm[bone.usesSecondErrors ? 0 : 1] = {};
    }
}

float addedHarm(const Trials& trials, std::size_t first, std::size_t end) {
    Lanes added{};
    for (const TrialBone& bone : std::span{trials.bones}.subspan(first, end - first)) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            added[lane] +=
                bone.harm[bone.usesSecondErrors ? 0 : 1][lane] - bone.harm[bone.usesSecondErrors ? 1 : 0][lane];
        }
    }
    return std::accumulate(added.begin(), added.end(), 0.0F);
}

void accept(Trials& trials, std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) {
        trials.bones[index].usesSecondErrors = !trials.bones[index].usesSecondErrors;
    }
}

HWY_INLINE void measureAxes(TrialInput& input, std::size_t lane) {
    const Axes axes = Axes::at(input.axes.data(), lane);
    const Numbers longest = hn::Max(hn::Max(axes.x.dot(axes.x), axes.y.dot(axes.y)), axes.z.dot(axes.z));
    hn::StoreU(all(1.0F) / (longest + all(1e-30F)), FrameTag{}, input.overSquaredScale.data() + lane);
}

} // namespace

void prepareOnTarget(Trials& trials) {
    for (std::size_t index = 0; index < trials.bones.size(); ++index) {
        const TrialBone& bone = trials.bones[index];
        for (std::size_t frame = 0; frame < trials.blocks * laneCount; frame += framesAtOnce) {
            const std::size_t lane = frame % laneCount;
            TrialInput& input = trials.input(index, frame / laneCount);
            if (index < trials.movedBones) {
                const Axes local =
                    Axes::of(Triple::at(input.exactRotation.data(), lane), read(input.exactRotation[3], lane),
                             Triple::at(input.exactScale.data(), lane));
                (Axes::at(trials.input(bone.parent, frame / laneCount).axes.data(), lane) * local)
                    .store(input.axes.data(), lane);
                const Numbers longest =
                    hn::Max(hn::Max(local.x.dot(local.x), local.y.dot(local.y)), local.z.dot(local.z));
                (local * Triple::of(bone.aim) * (all(1.0F) / (longest + all(1e-30F)))).store(input.aim.data(), lane);
            }
            measureAxes(input, lane);
        }
    }
}

bool tryOnTarget(Trials& trials, std::size_t first, std::size_t end, float price) {
    begin(trials, first, end);
    for (std::size_t step = 0; step < trials.blocks; ++step) {
        const std::size_t block = (trials.hardestBlock + step) % trials.blocks;
        for (std::size_t index = first; index < end; ++index) {
            for (std::size_t lane = 0; lane < laneCount; lane += framesAtOnce) {
                if (!hn::AllTrue(FrameTag{}, roundBone(trials, index, first, block, lane, {}) <= all(1.0F))) {
                    trials.hardestBlock = block;
                    return false;
                }
            }
        }
    }
    if (addedHarm(trials, first, end) > price) {
        return false;
    }
    accept(trials, first, end);
    return true;
}

void roundAllOnTarget(Trials& trials, std::span<float> errors, std::span<std::int32_t> levels) {
    const std::size_t frames = trials.blocks * laneCount;
    const Numbers huge = all(1e30F);
    begin(trials, 0, trials.movedBones);
    for (std::size_t index = 0; index < trials.movedBones; ++index) {
        Numbers worst = all(0.0F);
        for (std::size_t frame = 0; frame < frames; frame += framesAtOnce) {
            const LevelRows rows{levels.empty() ? nullptr : &levels[9 * frames * index + frame], frames};
            const Numbers squared = roundBone(trials, index, 0, frame / laneCount, frame % laneCount, rows);
            worst = hn::Max(worst, hn::IfThenElse(squared < huge, squared, huge));
        }
        errors[index] = std::sqrt(hn::GetLane(hn::MaxOfLanes(FrameTag{}, worst)));
    }
    accept(trials, 0, trials.movedBones);
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(prepareOnTarget);
HWY_EXPORT(tryOnTarget);
HWY_EXPORT(roundAllOnTarget);

void prepareTrials(Trials& trials) {
    HWY_DYNAMIC_DISPATCH(prepareOnTarget)(trials);
}

bool tryBones(Trials& trials, std::size_t first, std::size_t end, float price) {
    return HWY_DYNAMIC_DISPATCH(tryOnTarget)(trials, first, end, price);
}

void roundAllBones(Trials& trials, std::span<float> errors, std::span<std::int32_t> levels) {
    HWY_DYNAMIC_DISPATCH(roundAllOnTarget)(trials, errors, levels);
}

} // namespace sinew::detail
#endif
