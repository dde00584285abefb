#include "clip/frames/segment_fitter.hpp"

#include "clip/frames/projection.hpp"
#include "clip/frames/trial.hpp"

#include <core/math/rotations.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace sinew::detail {
namespace {

constexpr int maxWidenings = 24;
/// No step moves a probe by more than this many goals, if no bone makes up for it. Rounding is at most half of that.
constexpr float largestStep = 6.0F;
/// Narrowing a field means trying all the bones below it, which would be quadratic in a long chain.
constexpr std::size_t largestNarrowedSubtree = 256;

int bitsFor(float steps) {
    const auto cells =
        static_cast<std::uint32_t>(std::clamp(steps, 0.0F, static_cast<float>(1 << Quantiser::mostBits) - 1.0F));
    return static_cast<int>(std::bit_width(cells));
}

/// Whether the axis tips stray at least as far as the box's corners.
bool isWithinAxes(const ErrorMeter::SkinProbe& skin, float weight, const ErrorMeter::Probes& probes) {
    return weight <= 1.001F * probes.axisWeight &&
           skin.box.min.cwiseAbs().cwiseMax(skin.box.max.cwiseAbs()).sum() <= probes.axis;
}

class SegmentFitter {
public:
    SegmentFitter(const ClipSource& source, const FramePlan& plan, std::size_t segment, float goal)
        : source_(source), plan_(plan), moved_(source.moved.bones), goal_(goal),
          first_(segment * plan.layout.segmentIntervals),
          frames_(std::min<std::size_t>(plan.layout.segmentIntervals, plan.grid.lastFrame() - first_) + 1),
          ranges_(3 * source.moved.groups.size()), bonesOfGroups_(source.moved.groups.size()), shrinks_(moved_.size()),
          errors_(moved_.size()) {}

    std::optional<FittedSegment> fit(const ClipLayout& others) {
        addBones();
        for (std::size_t stream = 0; stream < ranges_.size(); ++stream) {
            addStream(stream, others);
        }
        findWhoMakesUp();
        findAims();
        prepareTrials(trials_);
        if (!widen()) {
            return std::nullopt;
        }
        // The price rises in stages, so that the bits that are missed least go first.
        for (const float price : {0.02F, 0.06F, 0.2F, 1e30F}) {
            narrow(price * static_cast<float>(trials_.blocks * laneCount));
        }
        return pack();
    }

private:
    void addBones() {
        trials_.movedBones = moved_.size();
        trials_.goal = goal_;
        trials_.blocks = groupsFor(frames_);
        trials_.bones.resize(moved_.size() +
                             static_cast<std::size_t>(std::ranges::count(moved_, -1, &MovedBones::Bone::parent)));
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
                bone.boxes.push_back(
                    {{centre.x(), centre.y(), centre.z()}, {half.x(), half.y(), half.z()}, weight * weight});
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
            PlainDecoder{others, plan_.grid.timeOf(first_ + frame)}.decode(baked, channel, exact.rest().data(),
                                                                           given[frame].data());
        }
        if (baked.hasFrames()) {
            ranges_[stream] = projectSegment(values, channel, exact.rest());
        }
        for (const std::size_t index : bonesOfGroups_[stream / 3]) {
            trials_.bones[index].hasFrames[channel] = baked.hasFrames();
            for (std::size_t frame = 0; frame < trials_.blocks * laneCount; ++frame) {
                const StreamValue& value = values[std::min(frame, frames_ - 1)];
                setInput(index, frame, channel, value,
                         given.empty() ? nullptr : &given[std::min(frame, given.size() - 1)], exact.rest());
            }
        }
    }

    /// `given` is null for a stream of frames.
    void setInput(std::size_t index, std::size_t frame, Channel channel, const StreamValue& exact,
                  const StreamValue* given, const StreamValue& rest) {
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
                const float gained = trials_.bones[index].scaleGain[row] * value;
                input.exactScale[row][to] =
                    source_.meter.probes(moved_[index].bone).shown(static_cast<int>(row), gained);
                shrinks_[index] = shrinks_[index] || input.exactScale[row][to] != gained;
                input.scale[row][to] = change;
            }
        }
    }

    [[nodiscard]] const ProjectedRanges& rangesOf(std::size_t index, std::size_t channel) const {
        return ranges_[std::size_t{3} * moved_[index].group + channel];
    }

    /// A bone cannot make up for those above it if its real pose is not the one that is measured: in an additive clip,
    /// or below a bone that is shrunk.
    void findWhoMakesUp() {
        for (std::size_t index = 0; index < moved_.size(); ++index) {
            const std::int32_t parent = moved_[index].parent;
            trials_.bones[index].makesUp =
                parent < 0 ? !source_.clip.additive : trials_.bones[parent].makesUp && !shrinks_[parent];
        }
    }

    [[nodiscard]] bool movesAtAll(std::size_t index, Channel channel) const {
        const std::size_t field = std::size_t{3} * channel;
        const float leverage = leverageOf(index, field);
        return bitsAt(index, field, leverage) + bitsAt(index, field + 1, leverage) +
                   bitsAt(index, field + 2, leverage) >
               0;
    }

    /// A bone whose origin is off can still turn its descendants' origins towards their places, as far down as they do
    /// not move by themselves. This is about the least-squares turn, in which the bone's own axis tips count too.
    void findAims() {
        struct Origins {
            Vector3 sum = Vector3::Zero();
            float squares = 0.0F;
            float count = 1.0F; // with the bone's own origin
        };
        std::vector<Origins> carried(moved_.size());
        for (std::size_t index = moved_.size(); index-- > 0;) {
            TrialBone& bone = trials_.bones[index];
            const Vector3 aim = carried[index].sum / (carried[index].squares + bone.axis * bone.axis);
            if (aim.allFinite()) {
                bone.aim = {aim.x(), aim.y(), aim.z()};
            }
            if (moved_[index].parent < 0 || movesAtAll(index, TranslationChannel)) {
                continue;
            }
            const TrialInput& first = trials_.input(index, 0);
            const auto vectorOf = [](const auto& rows) { return Vector3{rows[0][0], rows[1][0], rows[2][0]}; };
            const Vector3 offset = vectorOf(first.exactTranslation);
            const Vector3 scale = vectorOf(first.exactScale);
            const Origins own = movesAtAll(index, RotationChannel) ? Origins{} : carried[index];
            const Vector3 sum = rotate(quaternionOf(first.exactRotation[3][0], vectorOf(first.exactRotation)),
                                       scale.cwiseProduct(own.sum));
            Origins& parent = carried[bone.parent];
            parent.sum += own.count * offset + sum;
            parent.squares += own.count * orderedDot(offset, offset) + 2.0F * orderedDot(offset, sum) +
                              own.squares * scale.cwiseAbs2().maxCoeff();
            parent.count += own.count;
        }
    }

    /// Whether the field is one of three that are alike. They are then rounded alike, since a non-uniform scale would
    /// be slower to skin.
    [[nodiscard]] bool isUniformScale(std::size_t index, std::size_t field) const {
        const ProjectedRanges& ranges = rangesOf(index, ScaleChannel);
        const std::size_t lane = moved_[index].lane;
        const auto isLikeFirst = [&](std::size_t row) {
            return std::abs(ranges.low[row][lane] - ranges.low[0][lane]) +
                       std::abs(ranges.high[row][lane] - ranges.high[0][lane]) <=
                   1e-5F * (ranges.high[0][lane] - ranges.low[0][lane]);
        };
        return field / 3 == ScaleChannel && isLikeFirst(1) && isLikeFirst(2);
    }

    void setBits(std::size_t index, std::size_t field, int bits) {
        const ProjectedRanges& ranges = rangesOf(index, field / 3);
        const std::size_t lane = moved_[index].lane;
        const std::span<Quantiser> quantisers = trials_.bones[index].quantisers;
        std::ranges::fill(isUniformScale(index, field) ? quantisers.subspan(field / 3 * 3, 3)
                                                       : quantisers.subspan(field, 1),
                          Quantiser::covering(ranges.low[field % 3][lane], ranges.high[field % 3][lane], bits,
                                              plan_.layout.unit(allChannels[field / 3])));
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
        return bitsAt(index, field, leverageOf(index, field) / largestStep);
    }

    /// Starts from widths that are likely to do, and adds to those of the chains that miss.
    bool widen() {
        std::vector<float> fineness(moved_.size(), 2.0F);
        for (int round = 0; round < maxWidenings; ++round) {
            for (std::size_t index = 0; index < moved_.size(); ++index) {
                for (std::size_t field = 0; field < 9; ++field) {
                    const bool isHelped = field / 3 == RotationChannel && trials_.bones[index].makesUp;
                    const float leverage =
                        isHelped ? source_.meter.probes(moved_[index].bone).nearLeverage : leverageOf(index, field);
                    if (trials_.bones[index].hasFrames[field / 3]) {
                        setBits(index, field,
                                std::max(bitsAt(index, field, fineness[index] * leverage), leastBits(index, field)));
                    }
                }
            }
            roundAllBones(trials_, errors_, {});
            // The other streams may have used up more than the share that leaves room for narrowing.
            const float limit = std::min(0.7F + 0.1F * static_cast<float>(std::max(round - 2, 0)), 1.0F);
            std::vector<bool> misses(moved_.size());
            for (std::size_t index = moved_.size(); index-- > 0;) {
                if (misses[index] || errors_[index] > limit) {
                    misses[index] = misses[moved_[index].parent < 0 ? index : moved_[index].parent] = true;
                    fineness[index] *= 1.41F;
                }
            }
            if (std::ranges::find(misses, true) == misses.end()) {
                return true;
            }
        }
        return false;
    }

    /// Takes a bit from each field that can do without.
    void narrow(float price) {
        for (std::size_t index = 0; index < moved_.size(); ++index) {
            for (std::size_t field = 0; field < 9 && moved_[index].end - index <= largestNarrowedSubtree; ++field) {
                const std::array<Quantiser, 9>& quantisers = trials_.bones[index].quantisers;
                if (const int bits = quantisers[field].bits; bits > 0 && bits > leastBits(index, field)) {
                    const std::array<Quantiser, 9> before = quantisers;
                    setBits(index, field, bits - 1);
                    if (!tryBones(trials_, index, moved_[index].end, price)) {
                        trials_.bones[index].quantisers = before;
                    }
                }
            }
        }
    }

    FittedSegment pack() {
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
                    row[lane].quantiser =
                        Quantiser::covering(value, value, 0, plan_.layout.unit(allChannels[stream % 3]));
                }
                for (const std::size_t index : bones) {
                    const std::size_t field = stream % 3 * 3 + component;
                    const Quantiser& quantiser = trials_.bones[index].quantisers[field];
                    row[moved_[index].lane] = {quantiser, std::span{levels}.subspan((9 * index + field) * stride,
                                                                                    quantiser.bits > 0 ? frames_ : 0)};
                }
            }
        }
        for (std::size_t row = 0; row < rows.size(); ++row) {
            if (!fitsRow(rows[row])) {
                fitted.tooWide.push_back(plan_.framed[row / 3]);
            }
        }
        if (fitted.tooWide.empty()) {
            fitted.packed = packSegment(rows, frames_);
        }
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
    std::vector<bool> shrinks_; // by moved bone: it is measured as larger than it is
    std::vector<float> errors_;
    Trials trials_;
};

} // namespace

std::optional<FittedSegment> fitSegment(const ClipSource& source, const FramePlan& plan, const ClipLayout& others,
                                        std::size_t segment, float goal) {
    return SegmentFitter{source, plan, segment, goal}.fit(others);
}

} // namespace sinew::detail
