#include "clip/encoder.hpp"

#include "baked/archive.hpp"
#include "clip/stream_fitter.hpp"

#include <functional>
#include <map>

namespace sinew::detail {
namespace {

constexpr int maxRounds = 12;
/// Errors are measured at a few times between each two keys; this much is kept back for the times between those.
constexpr float measuredShare = 0.93F;
/// Each bone's first allowance, as a share of the tolerance. Errors along a chain add up, but seldom in line.
constexpr float firstShare = 0.5F;
/// Bones times probe times that a clip may always take, beyond what its own keys pay for.
constexpr std::size_t freeMeasurements = std::size_t{1} << 20;

/// A key counts even if it equals the rest pose: it still overrides the clips beneath.
void markTrack(ClipGroup& group, std::size_t lane, const TrackData& track) {
    const std::array keyless{track.rotation.times.empty(), track.translation.times.empty(), track.scale.times.empty()};
    if (std::ranges::find(keyless, false) == keyless.end()) {
        return;
    }
    group.tracks |= 1U << lane;
    for (const Channel channel : allChannels) {
        group.streams[channel].keyless |= static_cast<std::uint8_t>(keyless[channel] ? 1U << lane : 0U);
    }
}

/// Joins fitted streams into the arrays of a ClipLayout.
class ClipBuilder {
public:
    ClipBuilder(std::span<const FittedStream> streams, std::span<const TrackData* const> tracks)
        : groups_(streams.size() / 3) {
        for (std::size_t index = 0; index < streams.size(); ++index) {
            const FittedStream& fitted = streams[index];
            groups_[index / 3].streams[index % 3] = {.offset = static_cast<std::uint32_t>(payload_.size()),
                                                     .timeline = fitted.times.empty() ? 0 : timelineFor(fitted),
                                                     .kind = fitted.kind,
                                                     .rowBytes = fitted.rowBytes};
            payload_.insert(payload_.end(), fitted.payload.begin(), fitted.payload.end());
            scaled_ = scaled_ || (index % 3 == ScaleChannel && fitted.kind != StreamKind::Rest);
            nonUniformScale_ = nonUniformScale_ || fitted.nonUniformScale;
        }
        payload_.resize(payload_.size() + (timelines_.empty() ? 0 : 1)); // see PackedHeader::rowReach
        for (std::size_t lane = 0; lane < tracks.size(); ++lane) {
            if (tracks[lane] != nullptr) {
                markTrack(groups_[lane / laneCount], lane % laneCount, *tracks[lane]);
            }
        }
    }

    [[nodiscard]] ClipLayout layout() const {
        return {.groups = groups_,
                .timelines = timelines_,
                .times = times_,
                .buckets = buckets_,
                .payload = payload_,
                .scaled = scaled_,
                .nonUniformScale = nonUniformScale_};
    }

private:
    std::uint32_t timelineFor(const FittedStream& fitted) {
        const auto [known, isNew] = known_.try_emplace({fitted.times, fitted.lastHeld, fitted.seamFirst},
                                                       static_cast<std::uint32_t>(timelines_.size()));
        if (!isNew) {
            return known->second;
        }
        constexpr std::uint32_t bucketLimit = 1U << 17; // a bucket cannot name a key past 65535 anyway
        const std::uint32_t buckets = std::min(2 * fitted.lastHeld, bucketLimit);
        const Timeline timeline{
            .firstTime = static_cast<std::uint32_t>(times_.size()),
            .lastHeld = fitted.lastHeld,
            .seamFirst = fitted.seamFirst.value_or(0),
            .lastKey = static_cast<std::uint32_t>(fitted.times.size() - 1),
            .seamStart = fitted.seamFirst ? fitted.times[*fitted.seamFirst] : std::numeric_limits<float>::infinity(),
            .firstBucket = static_cast<std::uint32_t>(buckets_.size()),
            .lastBucket = static_cast<float>(buckets - 1),
            .bucketsPerSecond = std::min(static_cast<float>(buckets) / fitted.times[fitted.lastHeld], 1e18F)};
        std::uint32_t key = 0;
        for (std::uint32_t bucket = 0; bucket < buckets; ++bucket) {
            while (key + 1 < std::min(fitted.lastHeld, 65536U) && bucketOf(timeline, fitted.times[key + 1]) < bucket) {
                ++key;
            }
            buckets_.push_back(static_cast<std::uint16_t>(key));
        }
        times_.insert(times_.end(), fitted.times.begin(), fitted.times.end());
        timelines_.push_back(timeline);
        return known->second;
    }

    std::vector<ClipGroup> groups_;
    std::vector<Timeline> timelines_;
    std::vector<float> times_;
    std::vector<std::uint16_t> buckets_;
    std::vector<Lanes> payload_;
    bool scaled_ = false;
    bool nonUniformScale_ = false;
    std::map<std::tuple<std::vector<float>, std::uint32_t, std::optional<std::uint32_t>>, std::uint32_t> known_;
};

/// Fits every stream to its bones' allowances, measures the result through the hierarchy, and tightens the
/// allowances along the chains that miss, until none does.
class ClipEncoder {
public:
    ClipEncoder(const AnimationData& clip, const ErrorMeter& meter, float tolerance, ByteBudget budget)
        : clip_(clip), meter_(meter), skeleton_(meter.skeleton()), tolerance_(tolerance), budget_(budget),
          tracks_(skeleton_.rest.size() * laneCount), shares_(skeleton_.bones.size(), firstShare),
          streams_(3 * skeleton_.rest.size()), stale_(skeleton_.rest.size(), true) {
        for (const TrackData& track : clip.tracks) {
            tracks_[skeleton_.bones[track.bone].lane] = &track;
        }
        for (std::size_t group = 0; group < skeleton_.rest.size(); ++group) {
            for (const Channel channel : allChannels) {
                sources_.emplace_back(clip, std::span{tracks_}.subspan(group * laneCount).first<laneCount>(), channel,
                                      skeleton_.rest[group]);
            }
        }
    }

    Result<EncodedClip> encode() {
        float previousWorst = std::numeric_limits<float>::infinity();
        for (int round = 1;; ++round) {
            SINEW_TRY(fitStaleGroups());
            const ClipBuilder built{streams_, tracks_};
            std::vector<float> errors(skeleton_.bones.size());
            float furthest = 0.0F;
            float goal = measuredShare * tolerance_;
            for (const bool seam : {false, true}) {
                std::vector<float> times = probeTimes(seam);
                goal = subsample(times) ? measuredShare * tolerance_ / 2.0F : goal;
                furthest =
                    std::max(furthest, meter_.measure(built.layout(), clip_.additive, sources_, times, seam, errors));
            }
            const float worst = errors.empty() ? 0.0F : *std::max_element(errors.begin(), errors.end());
            // Far from the goal, a round that gains nothing shows that the splits or the floats have run out.
            const bool stuck = worst > 8.0F * goal && worst > 0.9F * previousWorst;
            previousWorst = worst;
            if (round == maxRounds || stuck || !tighten(errors, goal)) {
                return EncodedClip{write(built.layout(), furthest), worst};
            }
        }
    }

private:
    Result<void> fitStaleGroups() {
        ByteBudget budget = budget_;
        for (std::size_t index = 0; index < streams_.size(); ++index) {
            if (stale_[index / 3]) {
                std::optional<FittedStream> fitted = fitStream(sources_[index], allowance(index), budget_.left());
                if (!fitted) {
                    return budget_.limitError(std::uint64_t{budget_.left()} + 1);
                }
                streams_[index] = std::move(*fitted);
            }
            const FittedStream& stream = streams_[index];
            SINEW_TRY(budget.spend(stream.payload.size() * sizeof(Lanes) + stream.times.size() * sizeof(float)));
        }
        return {};
    }

    [[nodiscard]] Lanes allowance(std::size_t stream) const {
        Lanes lanes{};
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            if (const std::size_t place = stream / 3 * laneCount + lane; place < skeleton_.bones.size()) {
                const std::uint32_t bone = skeleton_.laneBones[place];
                const float leverage = meter_.leverage(bone, sources_[stream].channel(), clip_.additive);
                lanes[lane] = std::min(shares_[bone] * tolerance_ / leverage, 1e15F);
            }
        }
        return lanes;
    }

    /// Every source key and baked key, and the probes between each two of them.
    [[nodiscard]] std::vector<float> probeTimes(bool seam) const {
        float start = seam ? clip_.duration : 0.0F;
        std::vector<float> keys{start, clip_.duration};
        for (std::size_t index = 0; index < streams_.size(); ++index) {
            for (const Run& run : sources_[index].runs()) {
                const std::vector<float> times = sources_[index].keyTimes(run);
                keys.insert(keys.end(), times.begin(), times.end());
                start = run.seam ? std::min(start, run.start) : start;
            }
            const FittedStream& fitted = streams_[index];
            const std::size_t count = seam || fitted.times.empty() ? fitted.times.size() : fitted.lastHeld + 1;
            keys.insert(keys.end(), fitted.times.begin(), fitted.times.begin() + static_cast<std::ptrdiff_t>(count));
        }
        std::erase_if(keys, [&](float time) { return time < start || time > clip_.duration; });
        std::sort(keys.begin(), keys.end());
        keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
        std::vector<float> times = keys;
        const bool mayJump = std::any_of(sources_.begin(), sources_.end(), std::mem_fn(&StreamSource::mayJump));
        for (std::size_t key = 1; key < keys.size(); ++key) {
            for (const float share : probeShares) {
                times.push_back(interpolate(keys[key - 1], keys[key], share));
            }
            if (mayJump) {
                times.push_back(std::nextafter(keys[key], 0.0F));
            }
        }
        return times;
    }

    /// With many bones on key times of their own, every bone at every time would be quadratic work. Then an even
    /// sample is measured, against a stricter goal; each stream was still fitted at all its own keys.
    bool subsample(std::vector<float>& times) const {
        std::uint64_t keys = 0;
        for (const FittedStream& stream : streams_) {
            keys += laneCount * stream.times.size();
        }
        const std::uint64_t most = (freeMeasurements + 16 * keys) / std::max<std::size_t>(skeleton_.bones.size(), 1);
        const std::uint64_t count = times.size();
        for (std::size_t index = 0; index < most && count > most; ++index) {
            // The offset keeps the sample from falling in step with the pattern of probes.
            times[index] = times[static_cast<std::size_t>(index * count / most + index % (count / most))];
        }
        times.resize(static_cast<std::size_t>(std::min(count, most)));
        return count > most;
    }

    /// False if every bone is within tolerance, or nothing more can be done for those that are not.
    bool tighten(const std::vector<float>& errors, float goal) {
        std::vector<float> factors(errors.size(), 1.0F);
        std::fill(stale_.begin(), stale_.end(), false);
        for (std::size_t index = skeleton_.order.size(); index-- > 0;) {
            const std::uint32_t bone = skeleton_.order[index];
            const BoneRecord& record = skeleton_.bones[bone];
            if (errors[bone] > goal) {
                factors[bone] = std::min(factors[bone], 0.85F * goal / errors[bone]);
            }
            if (record.parent >= 0) {
                factors[record.parent] = std::min(factors[record.parent], factors[bone]);
            }
            shares_[bone] *= factors[bone];
            const auto streams = std::span{streams_}.subspan(record.lane / laneCount * 3, 3);
            if (factors[bone] < 1.0F &&
                !std::all_of(streams.begin(), streams.end(), std::mem_fn(&FittedStream::atPrecisionLimit))) {
                stale_[record.lane / laneCount] = true;
            }
        }
        return std::find(stale_.begin(), stale_.end(), true) != stale_.end();
    }

    [[nodiscard]] std::vector<float> trackEnds() const {
        std::vector<float> ends(3 * skeleton_.bones.size(), 0.0F);
        bool needed = false;
        for (std::size_t index = 0; index < ends.size() && clip_.closeLoop; ++index) {
            const std::uint32_t lane = skeleton_.bones[index / 3].lane;
            const StreamSource& source = sources_[lane / laneCount * 3 + index % 3];
            if (const std::optional<float> end = source.endOf(lane % laneCount)) {
                ends[index] = *end;
                needed = needed || *end != source.runs()[0].end;
            }
        }
        return needed ? ends : std::vector<float>{};
    }

    [[nodiscard]] std::vector<std::byte> write(ClipLayout layout, float error) const {
        std::vector<MorphTrack> morphTracks;
        std::vector<float> numbers;
        for (const MorphTrackData& track : clip_.morphTracks) {
            const Keys<float>& keys = track.weight;
            if (!keys.times.empty()) {
                morphTracks.push_back({track.morph, static_cast<std::uint32_t>(numbers.size()),
                                       static_cast<std::uint32_t>(keys.times.size()),
                                       static_cast<std::uint16_t>(keys.interpolation),
                                       static_cast<std::uint16_t>(track.zeroOutsideKeys)});
                numbers.insert(numbers.end(), keys.times.begin(), keys.times.end());
                numbers.insert(numbers.end(), keys.values.begin(), keys.values.end());
            }
        }
        std::stable_sort(morphTracks.begin(), morphTracks.end(),
                         [](const MorphTrack& a, const MorphTrack& b) { return a.morph < b.morph; });
        const std::vector<float> ends = trackEnds();
        layout.nameText = clip_.name;
        layout.seconds = clip_.duration;
        layout.closeLoop = clip_.closeLoop;
        layout.error = error;
        layout.morphTracks = morphTracks;
        layout.morphNumbers = numbers;
        layout.trackEnds = ends;
        Writer writer;
        layout.visit(writer);
        return writer.take();
    }

    const AnimationData& clip_;
    const ErrorMeter& meter_;
    const BakedSkeleton& skeleton_;
    float tolerance_;
    ByteBudget budget_;
    std::vector<const TrackData*> tracks_; // by lane
    std::vector<float> shares_;            // by bone
    std::vector<StreamSource> sources_;    // by group and channel, like streams_
    std::vector<FittedStream> streams_;
    std::vector<bool> stale_; // by group
};

} // namespace

Result<EncodedClip> encodeClip(const AnimationData& clip, const ErrorMeter& meter, float tolerance, ByteBudget budget) {
    return ClipEncoder{clip, meter, tolerance, budget}.encode();
}

} // namespace sinew::detail
