#include "clip/frames/plan.hpp"

#include "clip/frames/projection.hpp"
#include "clip/key_encoder.hpp"
#include "clip/stream_values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <numeric>

namespace sinew::detail {
namespace {

// Shares of the tolerance, for each bone.
constexpr float stillShare = 0.25F; // for taking a stream as constant
constexpr float nlerpShare = 0.15F; // for nlerp in place of slerp
constexpr float offsetShare = 0.3F; // for keys that lie beside the frames

/// Keys grow by about this much as their allowances are tightened.
constexpr double keyGrowth = 1.1;
/// About how many steps of its allowance a field ends up with, for each that its range spans.
constexpr float usualFineness = 1.5F;
/// A row has 128 bits. Bones that make up for each other take fewer than the estimate, so a little more is worth
/// trying.
constexpr float widestRow = 132.0F;
/// Rows beyond this may not fit, so they count for more, which favours shorter segments.
constexpr float easyRow = 116.0F;
/// The fields that every clip with frames has take about half of this.
constexpr double leastSaving = 160.0;
constexpr double tooLarge = 1e30;
/// Bounds the working memory of a segment.
constexpr std::size_t mostBoneFrames = std::size_t{1} << 16;

/// Within 0.09, which is enough for estimates, and the same with every math library.
float roughLog2(float number) {
    return static_cast<float>(std::bit_cast<std::int32_t>(number)) * 0x1p-23F - 127.0F;
}

/// Each splits the intervals evenly.
std::vector<std::uint32_t> segmentLengths(std::size_t intervals, std::size_t bones) {
    std::vector<std::uint32_t> lengths;
    for (const std::size_t longest : {12, 24, 40, 64, 100, 160, 256}) {
        const std::size_t count = (intervals - 1) / longest + 1;
        if (const auto length = static_cast<std::uint32_t>((intervals - 1) / count + 1);
            lengths.empty() || (length != lengths.back() && length * bones <= mostBoneFrames)) {
            lengths.push_back(length);
        }
    }
    return lengths;
}

struct Survey {
    std::optional<FittedStream> still;
    std::vector<double> bytes; // for each segment length; none if it cannot have frames
    double leastKeyBytes = 0.0;
    float fromRest = 0.0F;
    bool slerps = false;
    bool nonUniformScale = false;
};

class Surveyor {
public:
    Surveyor(const ClipSource& source, std::size_t stream, const FrameGrid& grid, float tolerance)
        : source_(source.streams[stream]), grid_(grid), allowance_(source.allowance(stream, tolerance)),
          isRotation_(source_.channel() == RotationChannel) {}

    Survey survey(std::span<const std::uint32_t> lengths, std::size_t maxBytes) {
        const std::optional<float> offset = grid_.offsetOf(source_);
        if (offset) {
            values_.resize(grid_.lastFrame() + 1);
            grid_.sample(source_, 0, values_);
            follow();
        }
        if (offset ? isWithin(range_, stillShare) : source_.keyTimes().size() <= 2) {
            Lanes allowance = allowance_;
            std::ranges::for_each(allowance, [](float& lane) { lane *= 2.0F * stillShare; });
            std::optional<FittedStream> fitted = fitStream(source_, allowance, {maxBytes});
            if (fitted && fitted->times.empty()) {
                return {std::move(fitted)};
            }
        }
        if (!offset || !isWithin(bend_, offsetShare / std::max(*offset, 1e-9F)) || !suitsFrames()) {
            return {};
        }
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            // Nlerp strays by the cube of the angle over 250.
            out_.slerps = out_.slerps || (isRotation_ && step_[lane] * step_[lane] * step_[lane] >
                                                             200.0F * nlerpShare * std::min(allowance_[lane], 1e-2F));
        }
        std::ranges::transform(lengths, std::back_inserter(out_.bytes),
                               [&](std::size_t length) { return estimate(length); });
        return std::move(out_);
    }

private:
    [[nodiscard]] bool isWithin(const Lanes& distances, float share) const {
        return std::ranges::equal(distances, allowance_,
                                  [&](float distance, float allowed) { return distance <= share * allowed; });
    }

    /// In radians for close rotations.
    [[nodiscard]] Lanes lengthOfSum(const StreamValue& a, float ofB, const StreamValue& b, float ofC,
                                    const StreamValue& c) const {
        Lanes squared{};
        for (std::size_t row = 0; row < 4; ++row) {
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                const float sum = (a[row][lane] + ofB * b[row][lane]) + ofC * c[row][lane];
                squared[lane] += sum * sum;
            }
        }
        std::ranges::for_each(squared, [&](float& lane) { lane = (isRotation_ ? 2.0F : 1.0F) * std::sqrt(lane); });
        return squared;
    }

    void follow() {
        const auto raise = [](Lanes& most, const Lanes& lanes) {
            std::ranges::transform(most, lanes, most.begin(), [](float a, float b) { return std::max(a, b); });
        };
        std::size_t corners = 0;
        for (std::size_t frame = 1; frame < values_.size(); ++frame) {
            StreamValue& value = values_[frame];
            if (isRotation_) {
                value = alignedRotations(values_[frame - 1], value);
            }
            raise(range_, lengthOfSum(value, -1.0F, values_[0], 0.0F, value));
            if (grid_.isPlayed(frame - 1)) {
                raise(step_, lengthOfSum(value, -1.0F, values_[frame - 1], 0.0F, value));
            }
            if (frame > 1 && grid_.isPlayed(frame - 2) && frame - 1 != grid_.held().intervals) { // within one run
                const Lanes bend = lengthOfSum(value, -2.0F, values_[frame - 1], 1.0F, values_[frame - 2]);
                raise(bend_, bend);
                corners += isWithin(bend, 2.0F * firstKeyShare) ? 0 : 1;
            }
        }
        std::size_t rowBytes = 0;
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            rowBytes += (range_[lane] > allowance_[lane] ? 1 : 0) + (range_[lane] > 256.0F * allowance_[lane] ? 1 : 0);
        }
        const std::size_t components = componentsOf(source_.channel());
        out_.leastKeyBytes = static_cast<double>(sizeof(PackedHeader) + components * sizeof(Lanes)) +
                             static_cast<double>(corners) * static_cast<double>(components * rowBytes);
    }

    /// Rounding may send a half turn the other way round, and would keep a scale of 0 from hiding its bone.
    bool suitsFrames() {
        constexpr float nearlyHalfTurn = 2.82F; // twice the chord
        if (isRotation_) {
            return *std::ranges::max_element(step_) < nearlyHalfTurn;
        }
        bool hides = false;
        for (const StreamValue& value : values_) {
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                const Vector3 own{value[0][lane], value[1][lane], value[2][lane]};
                const StreamValue& rest = source_.rest();
                const Vector3 change = own - Vector3{rest[0][lane], rest[1][lane], rest[2][lane]};
                out_.fromRest = std::max(out_.fromRest, change.cwiseAbs().maxCoeff());
                if (source_.channel() == ScaleChannel) {
                    const bool alwaysRests = range_[lane] == 0.0F && change.isZero(0.0F); // which is exact
                    hides = hides || (own.cwiseAbs().minCoeff() <= 1e-3F * range_[lane] && !alwaysRests);
                    out_.nonUniformScale = out_.nonUniformScale || isNonUniform(own);
                }
            }
        }
        return !hides && out_.fromRest < 1e15F;
    }

    double estimate(std::size_t length) {
        double bytes = 0.0;
        for (std::size_t first = 0; first + 1 < values_.size(); first += length) {
            const std::span frames = std::span{values_}.subspan(first, std::min(length + 1, values_.size() - first));
            const ProjectedRanges ranges = projectSegment(frames, source_.channel(), source_.rest());
            bytes += FrameLayout::bytesPerStream;
            for (std::size_t row = 0; row < 3; ++row) {
                float bits = 0.0F;
                for (std::size_t lane = 0; lane < laneCount; ++lane) {
                    bits += roughLog2(std::max(usualFineness * stepsFor(ranges, row, lane, allowance_[lane]), 1.0F));
                }
                bytes += bits > widestRow
                             ? tooLarge
                             : static_cast<double>(frames.size()) * (bits > easyRow ? 1.5 : 1.0) * bits / 8.0;
            }
        }
        return bytes;
    }

    const StreamSource& source_;
    const FrameGrid& grid_;
    Lanes allowance_;
    bool isRotation_;
    std::vector<StreamValue> values_;
    // The most, in each lane, of its distance from its first value, of its step in a frame, and of that step's change.
    Lanes range_{};
    Lanes step_{};
    Lanes bend_{};
    Survey out_;
};

/// The one that is smallest, among those at which most streams fit their rows.
std::size_t bestLength(std::span<const Survey> surveys, std::size_t lengths) {
    std::vector<std::pair<std::size_t, double>> totals(lengths);
    for (const Survey& survey : surveys) {
        for (std::size_t length = 0; length < survey.bytes.size(); ++length) {
            const bool fits = survey.bytes[length] < tooLarge;
            totals[length].first += fits ? 0 : 1;
            totals[length].second += fits ? survey.bytes[length] : 0.0;
        }
    }
    return static_cast<std::size_t>(std::min_element(totals.begin(), totals.end()) - totals.begin());
}

/// A power of two that lets a base reach that far, and some more.
float unitFor(float reach) {
    return std::ldexp(1.0F, std::max(std::ilogb(std::max(reach, 1e-20F)) - 29, -90));
}

} // namespace

Result<std::optional<FramePlan>> planFrames(const ClipSource& source, float tolerance, std::size_t maxBytes,
                                            std::span<const std::size_t> excluded, BatchRunner& runner) {
    const std::optional<FrameGrid> grid = FrameGrid::find(source.streams);
    if (!grid || std::uint64_t{grid->lastFrame()} * source.moved.bones.size() > (1U << 20) + 64 * source.keyCount) {
        return std::optional<FramePlan>{};
    }
    const std::vector<std::uint32_t> lengths = segmentLengths(grid->lastFrame(), source.moved.bones.size());
    const auto streamOf = [&](std::size_t item) { return std::size_t{3} * source.moved.groups[item / 3] + item % 3; };
    std::vector<Survey> surveys(3 * source.moved.groups.size());
    SINEW_TRY(runner.forEach(surveys.size(), source.keyCount / 16, 0.05F, [&](std::size_t item) {
        surveys[item] = Surveyor{source, streamOf(item), *grid, tolerance}.survey(lengths, maxBytes);
        if (std::ranges::count(excluded, streamOf(item)) > 0) {
            surveys[item].bytes.clear();
        }
    }));

    const std::size_t best = bestLength(surveys, lengths.size());
    std::vector<double> savings(surveys.size());
    SINEW_TRY(runner.forEach(surveys.size(), source.keyCount / 16, 0.05F, [&](std::size_t item) {
        const Survey& survey = surveys[item];
        if (survey.bytes.empty() || survey.bytes[best] >= tooLarge) {
            return;
        }
        double keyBytes = survey.leastKeyBytes;
        if (keyGrowth * keyBytes <= survey.bytes[best]) {
            const std::size_t stream = streamOf(item);
            const auto keys =
                fitStream(source.streams[stream], source.allowance(stream, firstKeyShare * tolerance), {maxBytes});
            keyBytes = keys ? static_cast<double>(keys->bytes()) : tooLarge;
        }
        savings[item] = std::max(keyGrowth * keyBytes - survey.bytes[best], 0.0);
    }));
    if (std::accumulate(savings.begin(), savings.end(), 0.0) < leastSaving) {
        return std::optional<FramePlan>{};
    }

    FramePlan plan{
        *grid, {grid->held(), grid->seam(), lengths[best]}, std::vector<FittedStream>(source.streams.size())};
    std::array<float, 3> reach{};
    for (std::size_t item = 0; item < surveys.size(); ++item) {
        Survey& survey = surveys[item];
        FittedStream& stream = plan.streams[streamOf(item)];
        if (survey.still) {
            stream = std::move(*survey.still);
        } else if (savings[item] > 0.0) {
            stream = {.kind = survey.slerps ? StreamKind::SlerpFrames : StreamKind::Frames,
                      .nonUniformScale = survey.nonUniformScale};
            reach[item % 3] = std::max(reach[item % 3], survey.fromRest);
            plan.framed.push_back(streamOf(item));
        } else {
            plan.keyed.push_back(streamOf(item));
        }
    }
    plan.layout.streams = static_cast<std::uint32_t>(plan.framed.size());
    plan.layout.translationUnit = unitFor(reach[TranslationChannel]);
    plan.layout.scaleUnit = unitFor(reach[ScaleChannel]);
    return std::optional{std::move(plan)};
}

} // namespace sinew::detail
