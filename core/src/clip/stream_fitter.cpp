#include "clip/stream_fitter.hpp"

#include "clip/stream_values.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace sinew::detail {
namespace {

// How a lane's allowance is shared out. Dropping keys afterwards uses whatever these two left.
constexpr float interpolationShare = 0.6F;
constexpr float quantisationShare = 0.5F;

// An interval is halved at most this often. The more of them there are, the nearer the lower bound, which keeps the
// baked data in proportion to the source.
constexpr int deepestSplit = 14;
constexpr int shallowestLimit = 8;
constexpr float floatEpsilon = 4e-7F; // relative

struct Sample {
    float time = 0.0F;
    bool isKey = false; // the others only check the keys around them
    StreamValue value{};
};

Lanes filled(float number) {
    Lanes lanes{};
    lanes.fill(number);
    return lanes;
}

StreamValue difference(const StreamValue& a, const StreamValue& b) {
    return addScaled(a, filled(-1.0F), b);
}

class Fitter {
public:
    Fitter(const StreamSource& source, const Lanes& allowance, const FitOptions& options)
        : source_(source), isRotation_(source.channel() == RotationChannel), isMorph_(source.channel() == MorphChannel),
          components_(componentsOf(source.channel())), allowance_(allowance), options_(options),
          maxSamples_(options.maxBytes / sizeof(Sample)) {}

    std::optional<FittedStream> fit() {
        clampAllowanceToPrecision();
        std::vector<std::size_t> runEnds;
        for (const Run& run : source_.runs()) {
            if (!sampleRun(run)) {
                return std::nullopt;
            }
            runEnds.push_back(samples_.size());
        }
        if (samples_.empty()) {
            samples_.push_back({0.0F, true, source_.at(0.0F, false)});
        }
        findNonUniformScale();
        chooseEncoding();
        if (out_.kind == StreamKind::Constant) {
            out_.payload.assign(offset_.begin(), offset_.begin() + components_);
        } else if (out_.kind != StreamKind::Rest) {
            keepKeys(runEnds);
        }
        return std::move(out_);
    }

private:
    /// Asking for less than the floats' own rounding would split every interval without end.
    void clampAllowanceToPrecision() {
        Lanes largest{};
        const auto raise = [&](const StreamValue& value) {
            std::ranges::transform(dot(value, value), largest, largest.begin(),
                                   [](float a, float b) { return std::max(a, b); });
        };
        raise(source_.at(0.0F, false));
        for (const Run& run : isRotation_ ? std::span<const Run>{} : source_.runs()) {
            float previous = run.start;
            for (const float time : source_.keyTimes(run)) {
                raise(source_.at(time, run.seam));
                if (source_.hasSplines()) { // which can swing far beyond their keys
                    raise(source_.at(interpolate(std::exchange(previous, time), time, probeShares[0]), run.seam));
                }
            }
        }
        out_.atPrecisionLimit = true;
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const float noise = floatEpsilon * (isRotation_ ? 4.0F : std::sqrt(largest[lane]));
            out_.atPrecisionLimit = out_.atPrecisionLimit && allowance_[lane] <= noise;
            allowance_[lane] = std::max(allowance_[lane], noise);
        }
    }

    /// For rotations, the angle is twice the part of `value` at right angles to `exact`, whatever their signs.
    [[nodiscard]] bool isNear(const StreamValue& value, const StreamValue& exact, float share) const {
        Lanes along = filled(-1.0F);
        Lanes scale = filled(1.0F);
        if (isRotation_) {
            along = dot(value, exact);
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                scale[lane] = along[lane] * along[lane] / 4.0F;
                along[lane] = -along[lane];
            }
        }
        const StreamValue off = addScaled(value, along, exact);
        const Lanes squared = dot(off, off);
        int far = 0;
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const float allowed = share * allowance_[lane];
            far += squared[lane] > allowed * allowed * scale[lane] ? 1 : 0;
        }
        return far == 0;
    }

    /// Between keys far apart, nlerp passes close to length 0, where quantisation would swamp it.
    [[nodiscard]] bool canJoin(const StreamValue& from, const StreamValue& to) const {
        const Lanes cosine = dot(from, to);
        return !isRotation_ || *std::min_element(cosine.begin(), cosine.end()) > 0.5F;
    }

    [[nodiscard]] StreamValue alignedWith(const StreamValue& previous, const StreamValue& value) const {
        return isRotation_ ? alignedRotations(previous, value) : value;
    }

    void addKey(float time, const StreamValue& value) {
        samples_.push_back({time, true, alignedWith(samples_.empty() ? source_.rest() : samples_.back().value, value)});
    }

    /// Adds samples from the last one up to `end`, halving the interval until a straight line follows the source.
    bool sampleUpTo(const Sample& end, bool seam, int splitLimit) {
        struct Pending {
            Sample end;
            int depth;
        };
        std::array<Pending, deepestSplit + 1> pending;
        std::size_t count = 0;
        pending[count++] = {end, 0};
        while (count > 0 && samples_.size() <= maxSamples_) {
            const Sample from = samples_.back();
            Pending& top = pending[count - 1];
            const StreamValue to = alignedWith(from.value, top.end.value);
            const StreamValue change = difference(to, from.value);
            const float span = top.end.time - from.time;
            const std::size_t mark = samples_.size();
            bool follows = canJoin(from.value, to);
            // From one key to the next, any other source is a straight line.
            for (const float share : isRotation_ || source_.hasSplines() ? probeShares : std::span<const float>{}) {
                const float time = from.time + share * span;
                if (time > from.time && time < top.end.time) {
                    samples_.push_back({time, false, alignedWith(from.value, source_.at(time, seam))});
                    const StreamValue line = addScaled(from.value, filled((time - from.time) / span), change);
                    follows = follows && isNear(line, samples_.back().value, interpolationShare);
                }
            }
            const float middle = from.time + 0.5F * span;
            if (follows || top.depth == splitLimit || middle <= from.time || middle >= top.end.time) {
                samples_.push_back({top.end.time, true, to});
                --count;
            } else {
                samples_.resize(mark);
                const int depth = ++top.depth;
                pending[count++] = {{middle, true, source_.at(middle, seam)}, depth};
            }
        }
        return count == 0;
    }

    bool sampleRun(const Run& run) {
        addKey(run.start, source_.at(run.start, run.seam));
        const std::vector<float> times = source_.keyTimes(run);
        const int splitLimit =
            std::max(deepestSplit - static_cast<int>(std::bit_width(times.size() / 4)), shallowestLimit);
        for (const float time : std::span{times}.subspan(1)) {
            const StreamValue after = source_.at(time, run.seam);
            const StreamValue before = source_.mayJump() ? source_.at(time, run.seam, Side::Before) : after;
            if (!sampleUpTo({time, true, before}, run.seam, splitLimit)) {
                return false;
            }
            if (before != after) {
                addKey(time, after);
            }
        }
        return true;
    }

    void findNonUniformScale() {
        for (const Sample& sample : source_.channel() == ScaleChannel ? std::span{samples_} : std::span<Sample>{}) {
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                const StreamValue& scale = sample.value;
                out_.nonUniformScale =
                    out_.nonUniformScale || isNonUniform({scale[0][lane], scale[1][lane], scale[2][lane]});
            }
        }
    }

    /// Gives each lane the fewest bytes that its range allows, and falls back to floats if two are too few.
    void chooseEncoding() {
        StreamValue low = samples_[0].value;
        StreamValue high = low;
        bool atRest = true;
        for (const Sample& sample : samples_) {
            atRest = atRest && isNear(source_.rest(), sample.value, quantisationShare / 4.0F);
            for (std::size_t row = 0; row < components_; ++row) {
                for (std::size_t lane = 0; lane < laneCount; ++lane) {
                    low[row][lane] = std::min(low[row][lane], sample.value[row][lane]);
                    high[row][lane] = std::max(high[row][lane], sample.value[row][lane]);
                }
            }
        }
        const StreamValue ranges = difference(high, low);
        const Lanes diagonals = dot(ranges, ranges);
        header_.shuffle.fill(PackedHeader::noByte);
        offset_ = low;
        bool needsFloats = false;
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const float allowed = quantisationShare * allowance_[lane] / (isRotation_ ? 2.0F : 1.0F);
            const float range = std::max({ranges[0][lane], ranges[1][lane], ranges[2][lane], ranges[3][lane]});
            const float widestStep = 2.0F * allowed / (components_ == 1 ? 1.0F : std::sqrt(3.0F));
            if (std::sqrt(diagonals[lane]) / 2.0F <= allowed) {
                for (std::size_t row = 0; row < components_ && !isMorph_; ++row) {
                    offset_[row][lane] += ranges[row][lane] / 2.0F;
                }
                continue;
            }
            const bool oneByte = range / 255.0F <= widestStep;
            header_.step[lane] = range / (oneByte ? 255.0F : 65535.0F);
            // Floats double the whole stream and allowances start out cautious, so two bytes get the benefit of the
            // doubt. If the measured error is too large, the allowance comes back smaller.
            needsFloats = needsFloats || header_.step[lane] > (options_.strict ? 1.0F : 4.0F) * widestStep ||
                          !std::isnormal(header_.step[lane]);
            for (std::size_t byte = 0; byte < (oneByte ? 1 : 2); ++byte) {
                header_.shuffle[4 * lane + byte] = out_.rowBytes++;
            }
        }
        if (atRest) {
            out_.kind = StreamKind::Rest;
        } else if (out_.rowBytes == 0) {
            out_.kind = StreamKind::Constant;
        } else {
            out_.kind = needsFloats ? StreamKind::Float : StreamKind::Packed;
        }
        out_.rowBytes = out_.kind == StreamKind::Packed ? out_.rowBytes : 0;
    }

    [[nodiscard]] float stepsOf(const StreamValue& value, std::size_t row, std::size_t lane) const {
        if (header_.step[lane] == 0.0F) {
            return 0.0F;
        }
        const float most = header_.shuffle[4 * lane + 1] == PackedHeader::noByte ? 255.0F : 65535.0F;
        const float steps = (value[row][lane] - offset_[row][lane]) / header_.step[lane];
        return static_cast<float>(static_cast<int>(std::clamp(steps + 0.5F, 0.0F, most)));
    }

    /// What the decoder will make of a key.
    [[nodiscard]] StreamValue stored(StreamValue value) const {
        for (std::size_t row = 0; row < components_ && out_.kind == StreamKind::Packed; ++row) {
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                value[row][lane] = offset_[row][lane] + header_.step[lane] * stepsOf(value, row, lane);
            }
        }
        return value;
    }

    /// Skinning skips a morph only if its weight is exactly 0, which is a step of any lane that is never negative.
    [[nodiscard]] bool keepsZeros(const Lanes& weights, const Lanes& exact) const {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            if (exact[lane] == 0.0F && offset_[0][lane] == 0.0F && weights[lane] != 0.0F) {
                return false;
            }
        }
        return true;
    }

    [[nodiscard]] bool canSkipBetween(std::size_t first, std::size_t last) const {
        const StreamValue from = stored(samples_[first].value);
        const StreamValue to = stored(samples_[last].value);
        const StreamValue change = difference(to, from);
        const float span = samples_[last].time - samples_[first].time;
        bool follows = canJoin(from, to);
        for (std::size_t index = first + 1; index < last && follows; ++index) {
            const float share = span > 0.0F ? (samples_[index].time - samples_[first].time) / span : 0.0F;
            const StreamValue line = addScaled(from, filled(share), change);
            follows = isNear(line, samples_[index].value, 1.0F) &&
                      (!isMorph_ || keepsZeros(line[0], samples_[index].value[0]));
        }
        return follows;
    }

    /// From each kept key, reaches as far as it can by doubling and then halving the stride: n log n in all.
    void keepRun(std::size_t first, std::size_t end, bool sharesFirstKey) {
        std::vector<std::size_t> keys;
        for (std::size_t index = first; index < end; ++index) {
            if (samples_[index].isKey) {
                keys.push_back(index);
            }
        }
        if (!sharesFirstKey) {
            keep(samples_[first].time, samples_[first].value);
        }
        float previous = samples_[first].time;
        for (std::size_t from = 0; from + 1 < keys.size();) {
            std::size_t to = from + 1;
            bool growing = true;
            for (std::size_t stride = options_.keepsAllKeys ? 0 : 1; stride > 0;
                 stride = growing ? 2 * stride : stride / 2) {
                const bool reaches = to + stride < keys.size() && canSkipBetween(keys[from], keys[to + stride]);
                to += reaches ? stride : 0;
                growing = growing && reaches;
            }
            previous = samples_[keys[from]].time;
            keep(samples_[keys[to]].time, samples_[keys[to]].value);
            from = to;
        }
        // A run's last interval needs some length, or the decoder would divide by 0.
        if (const float last = out_.times.back(); last == previous) {
            keep(std::max(last + 1e-6F, std::nextafter(last, 2.0F * last)), samples_[end - 1].value);
        }
    }

    void keep(float time, const StreamValue& value) {
        out_.times.push_back(time);
        if (out_.kind == StreamKind::Float) {
            out_.payload.insert(out_.payload.end(), value.begin(), value.begin() + components_);
            return;
        }
        for (std::size_t row = 0; row < components_; ++row) {
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                const auto steps = static_cast<unsigned>(stepsOf(value, row, lane));
                for (std::size_t byte = 0; header_.shuffle[4 * lane + byte] != PackedHeader::noByte; ++byte) {
                    rows_.push_back(static_cast<std::uint8_t>(steps >> (8 * byte)));
                }
            }
        }
    }

    void keepKeys(const std::vector<std::size_t>& runEnds) {
        const std::size_t heldEnd = runEnds[0];
        keepRun(0, heldEnd, false);
        out_.lastHeld = static_cast<std::uint32_t>(out_.times.size() - 1);
        if (runEnds.size() > 1) {
            const bool joined = out_.times.back() == samples_[heldEnd].time;
            out_.seamFirst = out_.lastHeld + (joined ? 0 : 1);
            keepRun(heldEnd, runEnds[1], joined);
        }
        if (out_.kind == StreamKind::Packed) {
            constexpr std::size_t headerLanes = sizeof(PackedHeader) / sizeof(Lanes);
            out_.payload.resize(headerLanes + components_ + (rows_.size() + sizeof(Lanes) - 1) / sizeof(Lanes));
            std::memcpy(static_cast<void*>(out_.payload.data()), &header_, sizeof(header_));
            std::copy_n(offset_.begin(), components_, &out_.payload[headerLanes]);
            std::memcpy(static_cast<void*>(&out_.payload[headerLanes + components_]), rows_.data(), rows_.size());
        }
    }

    const StreamSource& source_;
    bool isRotation_;
    bool isMorph_;
    std::size_t components_;
    Lanes allowance_;
    FitOptions options_;
    std::size_t maxSamples_;
    std::vector<Sample> samples_;
    PackedHeader header_{};
    StreamValue offset_{};
    std::vector<std::uint8_t> rows_;
    FittedStream out_;
};

std::optional<FittedStream> fitEachLane(const StreamSource& source, const Lanes& allowance, std::size_t maxBytes) {
    FittedStream split{.kind = StreamKind::Split};
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        std::optional<FittedStream> own = Fitter{source.only(lane), allowance, {maxBytes}}.fit();
        if (!own) {
            return std::nullopt;
        }
        split.nonUniformScale = split.nonUniformScale || own->nonUniformScale;
        split.lanes.push_back(std::move(*own));
    }
    return split;
}

} // namespace

std::uint64_t FittedStream::bytes() const {
    std::uint64_t sum = std::uint64_t{payload.size()} * sizeof(Lanes) +
                        std::uint64_t{times.size()} * timelineBytesPerKey + (times.empty() ? 0 : sizeof(Timeline));
    for (const FittedStream& lane : lanes) {
        sum += sizeof(Stream) + lane.bytes();
    }
    return sum;
}

std::optional<FittedStream> fitStream(const StreamSource& source, const Lanes& allowance, const FitOptions& options) {
    return Fitter{source, allowance, options}.fit();
}

std::optional<FittedStream> fitBoneStream(const StreamSource& source, const Lanes& allowance, std::size_t maxBytes,
                                          bool wasSplit) {
    std::optional<FittedStream> split = wasSplit ? fitEachLane(source, allowance, maxBytes) : std::nullopt;
    // A lane of floats takes as much room as all eight would.
    if (split && std::ranges::count(split->lanes, StreamKind::Float, &FittedStream::kind) == 0) {
        return split;
    }
    // A Split stream is many times slower to decode, so a few kilobytes are no reason for one.
    constexpr std::uint64_t leastSplitBytes = 16384;
    const std::uint64_t sourceBytes =
        std::uint64_t{source.keyCount()} * sizeof(float) * (1 + componentsOf(source.channel()));
    std::optional<FittedStream> shared = fitStream(source, allowance, {maxBytes});
    const bool hasOwnTimes = source.keyTimes().size() > 2 * source.keyCount() / laneCount;
    if (!shared || !hasOwnTimes || shared->bytes() <= std::max(3 * sourceBytes / 4, leastSplitBytes)) {
        return shared;
    }
    if (!wasSplit) {
        split = fitEachLane(source, allowance, maxBytes);
    }
    return split && split->bytes() < 3 * shared->bytes() / 4 ? std::move(split) : std::move(shared);
}

} // namespace sinew::detail
