#include "clip/frames/segment_fitter.hpp"

#include "clip/frames/projection.hpp"
#include "clip/frames/trial.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sinew::detail {
namespace {

constexpr int maxWidenings = 24;
/// Narrowing a field means trying all the bones below it, which would be quadratic in a long chain.
constexpr std::size_t largestNarrowedSubtree = 256;

int bitsFor(float steps) {
    const auto cells = static_cast<std::uint32_t>(std::clamp(steps, 0.0F, static_cast<float>(1 << Quantiser::mostBits) - 1.0F));
    return static_cast<int>(std::bit_width(cells));
}

/// Whether the axis tips stray at least as far as the box's corners.
bool isWithinAxes(const ErrorMeter::SkinProbe& skin, float weight, const ErrorMeter::Probes& probes) {
    return weight <= 1.001F * probes.axisWeight && skin.box.min.cwiseAbs().cwiseMax(skin.box.max.cwiseAbs()).sum() <= probes.axis;
}

class SegmentFitter {
public:
    SegmentFitter(const ClipSource& source, const FramePlan& plan, std::size_t segment, float goal)
        : source_(source), plan_(plan), moved_(source.moved.bones), goal_(goal),
          first_(segment * plan.layout.segmentIntervals),
          frames_(std::min<std::size_t>(plan.layout.segmentIntervals, plan.grid.lastFrame() - first_) + 1),
          ranges_(3 * source.moved.groups.size()), bonesOfGroups_(source.moved.groups.size()), errors_(moved_.size()) {}

    std::optional<FittedSegment> fit(const ClipLayout& others) {
        addBones();
        for (std::size_t stream = 0; stream < ranges_.size(); ++stream) {
            addStream(stream, others);
        }
        findAims();
        prepareTrials(trials_);
        if (!widen()) {
            return std::nullopt;
        }
        const float reached = *std::ranges::max_element(errors_);
        // In stages, so that the first bones to be tried do not use up what is left for the others.
        for (const float share : {TUNE("S1", 0.75F), TUNE("S2", 0.88F), TUNE("S3", 1.0F), TUNE("S4", 1.0F)}) {
            if (share * goal_ >= reached) {
                narrow(share * goal_);
            }
        }
        return pack();
    }

private:
    void addBones() {
        trials_.movedBones = moved_.size();
        trials_.blocks = groupsFor(frames_);
        // What an additive clip is laid over is unknown, so its bones cannot make up for each other.
        trials_.feedback = source_.clip.additive ? 0.0F : TUNE("FB", 1.0F);
        trials_.bones.resize(moved_.size() + static_cast<std::size_t>(std::ranges::count(moved_, -1, &MovedBones::Bone::parent)));
        trials_.inputs.resize(trials_.bones.size() * trials_.blocks);
        trials_.errors.resize(2 * trials_.inputs.size());
        std::size_t nextStill = moved_.size();
        for (std::size_t index = 0; index < moved_.size(); ++index) {
            TrialBone& bone = trials_.bones[index];
            bone.parent = moved_[index].parent < 0 ? nextStill++ : static_cast<std::size_t>(moved_[index].parent);
            if (moved_[index].parent < 0) {
                const Eigen::Matrix3f axes = source_.meter.restingParent(moved_[index].bone).cast<float>();
                for (std::size_t row = 0; row < 9 * trials_.blocks; ++row) {
                    trials_.input(bone.parent, row / 9).axes[row % 9].fill(axes(static_cast<Eigen::Index>(row % 9)));
                }
            }
            addProbes(bone, source_.meter.probes(moved_[index].bone));
            bonesOfGroups_[moved_[index].group].push_back(index);
        }
    }

    void addProbes(TrialBone& bone, const ErrorMeter::Probes& probes) const {
        bone.axis = probes.axis;
        bone.squaredAxisWeight = probes.axisWeight * probes.axisWeight;
        for (int axis = 0; axis < 3; ++axis) {
            bone.scaleGain[axis] = probes.gain(axis, source_.clip.additive);
        }
        for (const ErrorMeter::SkinProbe& skin : probes.skins) {
            if (const float weight = skin.weight * source_.meter.weightSum(); !isWithinAxes(skin, weight, probes)) {
                const Vector3 centre = (skin.box.max + skin.box.min) / 2.0F;
                const Vector3 half = (skin.box.max - skin.box.min) / 2.0F;
                bone.boxes.push_back({{centre.x(), centre.y(), centre.z()}, {half.x(), half.y(), half.z()}, weight * weight});
            }
        }
    }

    /// `stream` counts the moved groups only.
    void addStream(std::size_t stream, const ClipLayout& others) {
        const std::size_t group = source_.moved.groups[stream / 3];
        const Channel channel = allChannels[stream % 3];
        const StreamSource& exact = source_.streams[3 * group + channel];
        const Stream& baked = others.groups[group].streams[channel];
        std::vector<StreamValue> values(frames_);
        plan_.grid.sample(exact, first_, values);
        std::vector<StreamValue> given(baked.hasFrames() ? 0 : baked.isStill() ? 1 : frames_);
        for (std::size_t frame = 0; frame < given.size(); ++frame) {
            PlainDecoder{others, plan_.grid.timeOf(first_ + frame)}.decode(baked, channel, exact.rest().data(), given[frame].data());
        }
        if (baked.hasFrames()) {
            ranges_[stream] = projectSegment(values, channel, exact.rest());
        }
        for (const std::size_t index : bonesOfGroups_[stream / 3]) {
            trials_.bones[index].hasFrames[channel] = baked.hasFrames();
            for (std::size_t frame = 0; frame < trials_.blocks * laneCount; ++frame) {
                const StreamValue& value = values[std::min(frame, frames_ - 1)];
                setInput(index, frame, channel, value, given.empty() ? nullptr : &given[std::min(frame, given.size() - 1)], exact.rest());
            }
        }
    }

    /// `given` is null for a stream of frames.
    void setInput(std::size_t index, std::size_t frame, Channel channel, const StreamValue& exact, const StreamValue* given,
                  const StreamValue& rest) {
        TrialInput& input = trials_.input(index, frame / laneCount);
        const std::size_t from = moved_[index].lane;
        const std::size_t to = frame % laneCount;
        for (std::size_t row = 0; row < componentsOf(channel); ++row) {
            const float value = exact[row][from];
            const float change = given != nullptr ? (*given)[row][from] - value : value - rest[row][from];
            if (channel == RotationChannel) {
                input.exactRotation[row][to] = value;
                input.rotation[row][to] = given != nullptr ? (*given)[row][from] : value;
            } else if (channel == TranslationChannel) {
                input.exactTranslation[row][to] = value;
                input.translation[row][to] = change;
            } else {
                input.exactScale[row][to] = source_.meter.probes(moved_[index].bone)
                                                .shown(static_cast<int>(row), trials_.bones[index].scaleGain[row] * value);
                input.scale[row][to] = change;
            }
        }
    }

    [[nodiscard]] const ProjectedRanges& rangesOf(std::size_t index, std::size_t channel) const {
        return ranges_[std::size_t{3} * moved_[index].group + channel];
    }

    /// A child that cannot move its own origin is helped by a turn of its parent. This is the least-squares turn, in
    /// which the parent's own axis tips count too.
    void findAims() {
        std::vector<float> inertia(moved_.size());
        for (std::size_t index = moved_.size(); index-- > 0;) {
            TrialBone& bone = trials_.bones[index];
            const float own = TUNE("AIM", 0.5F) / (inertia[index] + TUNE("AIMS", 2.0F) * bone.axis * bone.axis);
            std::ranges::for_each(bone.aim, [&](float& part) { part = std::isfinite(own * part) ? own * part : 0.0F; });
            const ProjectedRanges& shifts = rangesOf(index, TranslationChannel);
            const float allowed = goal_ / source_.meter.leverage(moved_[index].bone, TranslationChannel, false);
            const auto shiftsAlong = [&](std::size_t row) { return stepsFor(shifts, row, moved_[index].lane, allowed) > 1.0F; };
            if (moved_[index].parent >= 0 && !shiftsAlong(0) && !shiftsAlong(1) && !shiftsAlong(2)) {
                for (std::size_t row = 0; row < 3; ++row) {
                    const float offset = trials_.input(index, 0).exactTranslation[row][0];
                    trials_.bones[bone.parent].aim[row] += offset;
                    inertia[bone.parent] += offset * offset;
                }
            }
        }
    }

    void setBits(std::size_t index, std::size_t field, int bits) {
        const ProjectedRanges& ranges = rangesOf(index, field / 3);
        const std::size_t lane = moved_[index].lane;
        trials_.bones[index].quantisers[field] = Quantiser::covering(
            ranges.low[field % 3][lane], ranges.high[field % 3][lane], bits, plan_.layout.unit(allChannels[field / 3]));
    }

    /// With that many, a step moves a probe at that leverage by no more than the goal.
    [[nodiscard]] int bitsAt(std::size_t index, std::size_t field, float leverage) const {
        return bitsFor(stepsFor(rangesOf(index, field / 3), field % 3, moved_[index].lane, goal_ / leverage));
    }

    [[nodiscard]] float leverageOf(std::size_t index, std::size_t field) const {
        return source_.meter.leverage(moved_[index].bone, allChannels[field / 3], source_.clip.additive);
    }

    /// In a blend, or under a mask, the bones below no longer make up for a bone's rounding. So that alone stays small.
    [[nodiscard]] int leastBits(std::size_t index, std::size_t field) const {
        return bitsAt(index, field, TUNE("OPEN", 0.25F) * leverageOf(index, field));
    }

    /// Starts from widths that are likely to do, and adds to those of the chains that miss.
    bool widen() {
        std::vector<float> fineness(moved_.size(), TUNE("K0", 2.0F));
        for (int round = 0; round < maxWidenings; ++round) {
            for (std::size_t index = 0; index < moved_.size(); ++index) {
                for (std::size_t field = 0; field < 9; ++field) {
                    const bool isHelped = field / 3 == RotationChannel && trials_.feedback > 0.0F;
                    const float leverage = isHelped ? source_.meter.probes(moved_[index].bone).nearLeverage : leverageOf(index, field);
                    if (trials_.bones[index].hasFrames[field / 3]) {
                        setBits(index, field, std::max(bitsAt(index, field, fineness[index] * leverage), leastBits(index, field)));
                    }
                }
            }
            roundAllBones(trials_, errors_, {});
            // The other streams may have used up more than the share that leaves room for narrowing.
            const float limit = goal_ * std::min(TUNE("S0", 0.7F) + 0.1F * static_cast<float>(std::max(round - 2, 0)), 1.0F);
            std::vector<bool> misses(moved_.size());
            for (std::size_t index = moved_.size(); index-- > 0;) {
                if (misses[index] || errors_[index] > limit) {
                    misses[index] = misses[moved_[index].parent < 0 ? index : moved_[index].parent] = true;
                    fineness[index] *= TUNE("GROW", 1.41F);
                }
            }
            if (std::ranges::find(misses, true) == misses.end()) {
                return true;
            }
        }
        return false;
    }

    /// Takes a bit from each field that can do without.
    void narrow(float limit) {
        for (std::size_t turn = 0; turn < moved_.size(); ++turn) {
            const std::size_t index = TUNE("UP", 1.0F) > 0 ? moved_.size() - 1 - turn : turn;
            for (std::size_t field = 0; field < 9 && moved_[index].end - index <= largestNarrowedSubtree; ++field) {
                const Quantiser before = trials_.bones[index].quantisers[field];
                if (before.bits > 0 && before.bits > leastBits(index, field)) {
                    setBits(index, field, before.bits - 1);
                    if (!tryBones(trials_, index, moved_[index].end, limit)) {
                        trials_.bones[index].quantisers[field] = before;
                    }
                }
            }
        }
    }

    std::optional<FittedSegment> pack() {
        const std::size_t stride = trials_.blocks * laneCount;
        std::vector<std::int32_t> levels(9 * stride * moved_.size());
        roundAllBones(trials_, errors_, levels);
        FittedSegment fitted;
        std::vector<QuantisedRow> rows;
        for (std::size_t stream = 0; stream < ranges_.size(); ++stream) {
            const std::vector<std::size_t>& bones = bonesOfGroups_[stream / 3];
            if (!trials_.bones[bones.front()].hasFrames[stream % 3]) {
                continue;
            }
            const ProjectedRanges& ranges = ranges_[stream];
            fitted.flips.push_back(ranges.flips);
            for (std::size_t component = 0; component < 3; ++component) {
                QuantisedRow& row = rows.emplace_back();
                for (std::size_t lane = 0; lane < laneCount; ++lane) { // for the lanes without a moved bone
                    const float value = ranges.low[component][lane];
                    row[lane].quantiser = Quantiser::covering(value, value, 0, plan_.layout.unit(allChannels[stream % 3]));
                }
                for (const std::size_t index : bones) {
                    const std::size_t field = stream % 3 * 3 + component;
                    const Quantiser& quantiser = trials_.bones[index].quantisers[field];
                    row[moved_[index].lane] = {quantiser, std::span{levels}.subspan((9 * index + field) * stride, quantiser.bits > 0 ? frames_ : 0)};
                }
            }
        }
        if (!std::ranges::all_of(rows, fitsRow)) {
            return std::nullopt;
        }
        fitted.packed = packSegment(rows, frames_);
        return fitted;
    }

    const ClipSource& source_;
    const FramePlan& plan_;
    std::span<const MovedBones::Bone> moved_;
    float goal_;
    std::size_t first_;
    std::size_t frames_;
    std::vector<ProjectedRanges> ranges_; // by moved group and channel; zeros without frames
    std::vector<std::vector<std::size_t>> bonesOfGroups_;
    std::vector<float> errors_;
    Trials trials_;
};

} // namespace

std::optional<FittedSegment> fitSegment(const ClipSource& source, const FramePlan& plan, const ClipLayout& others,
                                        std::size_t segment, float goal) {
    return SegmentFitter{source, plan, segment, goal}.fit(others);
}

} // namespace sinew::detail
