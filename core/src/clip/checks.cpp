#include "clip/frames/checks.hpp"
#include "clip/codec.hpp"
#include "data/ranges.hpp"
#include "data/validate_keys.hpp"

#include <bit>
#include <functional>

namespace sinew::detail {
namespace {

static_assert(sizeof(ClipGroup) == 40 && sizeof(Timeline) == 32 && sizeof(MorphTrack) == 16 &&
                  sizeof(PackedHeader) == 64 && sizeof(MorphGroup) == 16,
              "a new layout needs a new encoding");

/// Of a rotation's components. Blending multiplies two squared lengths, which must stay finite.
constexpr float largestComponent = 2.0F;
constexpr float maxBuckets = 16777216.0F; // as far as a float counts

Result<void> checkRun(std::span<const float> times) {
    if (!isOrdered(times, std::less_equal{}) || times[times.size() - 2] == times.back()) {
        return invalid("its times are out of order, or end in an interval without length");
    }
    return {};
}

Result<void> checkSeam(const Timeline& timeline, std::span<const float> times) {
    if (timeline.lastKey == timeline.lastHeld && timeline.seamStart == std::numeric_limits<float>::infinity()) {
        return {};
    }
    if (timeline.seamFirst < timeline.lastHeld || timeline.seamFirst - timeline.lastHeld > 1 ||
        timeline.seamFirst >= timeline.lastKey || timeline.seamStart != times[timeline.seamFirst]) {
        return invalid("its seam, from key ", timeline.seamFirst, " at ", timeline.seamStart,
                       " s, does not match its keys");
    }
    return checkRun(times.subspan(timeline.seamFirst));
}

Result<void> checkBuckets(const Timeline& timeline, std::span<const float> times,
                          std::span<const std::uint16_t> buckets) {
    // bucketOf() never falls as time goes on, so a key from an earlier bucket is before every time in this one.
    if (!holdsForAll(buckets.size(), [&](std::size_t at) { return buckets[at] < timeline.lastHeld; }) ||
        !holdsForAll(
            buckets.size(),
            [&](std::size_t at) { return bucketOf(timeline, times[buckets[at]]) < std::max<std::size_t>(at, 1); }) ||
        buckets[0] != 0) {
        return invalid("one of its buckets names too late a key");
    }
    return {};
}

/// Takes the timeline's own times and buckets from the front of those that are left, so that none is checked twice.
Result<void> checkTimeline(const ClipLayout& clip, const Timeline& timeline, std::size_t& timesUsed,
                           std::size_t& bucketsUsed) {
    if (timeline.firstTime != timesUsed || timeline.lastKey >= clip.times.size() - timesUsed ||
        timeline.lastHeld == 0 || timeline.lastHeld > timeline.lastKey) {
        return invalid("its keys are too few, or are not the next of the clip's times");
    }
    if (timeline.firstBucket != bucketsUsed || !(timeline.lastBucket >= 0.0F && timeline.lastBucket < maxBuckets) ||
        static_cast<std::size_t>(timeline.lastBucket) >= clip.buckets.size() - bucketsUsed ||
        !isAmount(timeline.bucketsPerSecond)) {
        return invalid("its buckets have no valid rate, or are not the next of the clip's");
    }
    const auto times = clip.times.subspan(timesUsed, std::size_t{timeline.lastKey} + 1);
    const auto buckets = clip.buckets.subspan(bucketsUsed, static_cast<std::size_t>(timeline.lastBucket) + 1);
    timesUsed += times.size();
    bucketsUsed += buckets.size();
    if (times[0] != 0.0F) {
        return invalid("it starts at ", times[0], " s, not at 0");
    }
    SINEW_TRY(checkRun(times.first(std::size_t{timeline.lastHeld} + 1)));
    SINEW_TRY(checkSeam(timeline, times));
    return checkBuckets(timeline, times, buckets);
}

/// Each lane takes the next 0, 1 or 2 bytes of a row, and spans no more than `widestRange`.
Result<void> checkPacking(const PackedHeader& header, std::size_t rowBytes, float widestRange) {
    std::size_t taken = 0;
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        const auto shuffle = std::span{header.shuffle}.subspan(4 * lane, 4);
        std::size_t width = 0;
        for (; width < 2 && shuffle[width] == taken; ++width) {
            ++taken;
        }
        const float range = header.step[lane] * (width == 2 ? 65535.0F : 255.0F);
        if (!(range >= 0.0F && range <= widestRange) ||
            std::any_of(shuffle.begin() + width, shuffle.end(),
                        [](std::uint8_t byte) { return byte != PackedHeader::noByte; })) {
            return invalid("lane ", lane, " has a wrong shuffle or step");
        }
    }
    if (taken != rowBytes || taken == 0) {
        return invalid("its lanes take ", taken, " bytes of rows of ", rowBytes);
    }
    return {};
}

/// `used` counts the Lanes of the payload that earlier streams take. Streams that shared keys would let a small file
/// decode to a huge model.
Result<void> checkKeyedStream(const ClipLayout& clip, const Stream& stream, Channel channel, std::size_t& used) {
    if (stream.kind > StreamKind::Float || stream.offset < used || stream.offset > clip.payload.size()) {
        return invalid("its kind is unknown, or its data overlaps another stream's or leaves the clip");
    }
    if (stream.kind == StreamKind::Rest) {
        return {};
    }
    if (stream.kind != StreamKind::Constant && stream.timeline >= clip.timelines.size()) {
        return invalid("it uses timeline ", stream.timeline, ", but there are ", clip.timelines.size());
    }
    const std::span<const Lanes> data = clip.payload.subspan(stream.offset);
    const float largest = channel == RotationChannel ? largestComponent : largestNumber;
    const std::uint64_t keys = stream.kind == StreamKind::Constant ? 1 : clip.timelines[stream.timeline].lastKey + 1;
    const std::uint64_t rows = keys * componentsOf(channel);
    const bool packed = stream.kind == StreamKind::Packed;
    const std::size_t headerLanes = packed ? sizeof(PackedHeader) / sizeof(Lanes) : 0;
    const std::uint64_t floatLanes = packed ? componentsOf(channel) : rows;
    const std::uint64_t floatsEnd = (headerLanes + floatLanes) * sizeof(Lanes);
    const std::uint64_t reach = packed ? floatsEnd + (rows - 1) * stream.rowBytes + PackedHeader::rowReach : floatsEnd;
    if (reach > data.size_bytes()) {
        return invalid("its ", keys, " keys do not fit the clip's data");
    }
    if (packed) {
        SINEW_TRY(checkPacking(*reinterpret_cast<const PackedHeader*>(data.data()), stream.rowBytes, 2.0F * largest));
    }
    const std::uint64_t bytes = floatsEnd + (packed ? rows * stream.rowBytes : 0);
    used = stream.offset + static_cast<std::size_t>((bytes + sizeof(Lanes) - 1) / sizeof(Lanes));
    const std::span<const Lanes> floats = data.subspan(headerLanes, static_cast<std::size_t>(floatLanes));
    return checkBetween(flatten<float>(floats), -largest, largest, "values");
}

/// What the streams so far have taken.
struct Used {
    std::size_t payload = 0;
    std::size_t laneStreams = 0;
    std::size_t frameStreams = 0;
};

Result<void> checkBoneStream(const ClipLayout& clip, const Stream& stream, Channel channel, Used& used) {
    if (stream.kind != StreamKind::Rest && channel == ScaleChannel && !clip.scaled) {
        return invalid("it has scales, but the clip says it has none");
    }
    if (stream.hasFrames()) {
        if (stream.offset != used.frameStreams++ || stream.offset >= clip.frames.streams ||
            (stream.kind == StreamKind::SlerpFrames && channel != RotationChannel)) {
            return invalid("its frames are not the next of the clip's, or are of a kind that only rotations have");
        }
        return checkFrameStream(clip, stream.offset, channel);
    }
    if (stream.kind != StreamKind::Split) {
        return checkKeyedStream(clip, stream, channel, used.payload);
    }
    if (stream.offset != used.laneStreams || clip.laneStreams.size() - used.laneStreams < laneCount) {
        return invalid("the streams of its lanes are not the next of the clip's");
    }
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        SINEW_TRY(
            within(checkKeyedStream(clip, clip.laneStreams[used.laneStreams++], channel, used.payload), "lane ", lane));
    }
    return {};
}

Result<void> checkTracks(const ClipGroup& group, std::size_t bones, bool isFirstEncoding) {
    if (group.tracks >> bones != 0) {
        return invalid("it has a track in a lane without a bone");
    }
    std::uint32_t keyed = 0;
    for (const Channel channel : allChannels) {
        const Stream& stream = group.streams[channel];
        if ((stream.keyless & ~group.tracks) != 0 || (isFirstEncoding && stream.keyless != 0)) {
            return invalid(
                "it marks a property as keyless in a lane without a track, or in an encoding without such marks");
        }
        keyed |= group.keyed(channel);
    }
    if (keyed != group.tracks) {
        return invalid("one of its tracks has keys for no property");
    }
    return {};
}

Result<void> checkGroups(const BakedClip& clip, bool isFirstEncoding, Used& used) {
    constexpr std::array names{"rotation", "translation", "scale"};
    for (std::size_t group = 0; group < clip.groups.size(); ++group) {
        const std::size_t bones = std::min<std::size_t>(laneCount, clip.skeleton->bones.size() - group * laneCount);
        SINEW_TRY(within(checkTracks(clip.groups[group], bones, isFirstEncoding), "group ", group));
        for (const Channel channel : allChannels) {
            SINEW_TRY(within(checkBoneStream(clip, clip.groups[group].streams[channel], channel, used), "group ", group,
                             ": ", names[channel]));
        }
    }
    return {};
}

Result<void> checkMorphGroups(const ClipLayout& clip, std::size_t morphs, Used& used) {
    for (std::size_t index = 0; index < clip.morphGroups.size(); ++index) {
        const auto& [group, stream] = clip.morphGroups[index];
        const auto tracks = static_cast<std::uint8_t>(~stream.keyless);
        if (tracks == 0 || std::uint64_t{group} * laneCount + std::bit_width(tracks) > morphs ||
            (index > 0 && group <= clip.morphGroups[index - 1].group)) {
            return invalid("morph group ", index, " moves no morph or an unknown one, or is out of order");
        }
        SINEW_TRY(within(checkKeyedStream(clip, stream, MorphChannel, used.payload), "morph group ", index));
    }
    return {};
}

Result<void> checkMorphTracks(const ClipLayout& clip, std::size_t morphs) {
    SINEW_TRY(checkUsable(clip.morphNumbers, "morph keys"));
    // Tracks lie in any order, but together take no more than there is, which bounds the work on them.
    std::uint64_t numbersLeft = clip.morphNumbers.size();
    for (std::size_t index = 0; index < clip.morphTracks.size(); ++index) {
        const MorphTrack& track = clip.morphTracks[index];
        if (track.morph >= morphs || (index > 0 && track.morph < clip.morphTracks[index - 1].morph)) {
            return invalid("morph track ", index, " moves morph ", track.morph, ", which is unknown or out of order");
        }
        constexpr auto spline = static_cast<std::uint16_t>(Interpolation::CubicSpline);
        const std::uint64_t numbers = std::uint64_t{track.keys} * (track.interpolation == spline ? 4 : 2);
        if (track.interpolation > spline || track.keys == 0 || numbers > numbersLeft ||
            track.offset > clip.morphNumbers.size() - numbers) {
            return invalid("morph track ", index,
                           " has an unknown interpolation, no keys, or more than the clip holds");
        }
        numbersLeft -= numbers;
        if (!isOrdered(keysOf(clip, track).times, std::less_equal{})) {
            return invalid("the times of morph track ", index, " are out of order");
        }
    }
    return {};
}

Result<void> checkCues(const Cues& cues, float duration, std::size_t bones) {
    SINEW_TRY(checkMarkers(cues.markers, duration));
    if (!std::is_sorted(cues.markers.begin(), cues.markers.end(),
                        [](const Marker& a, const Marker& b) { return a.time < b.time; })) {
        return invalid("its markers are out of order");
    }
    return checkRootMotion(cues.rootTranslation, cues.rootYaw, cues.rootBone, bones);
}

} // namespace

Result<void> checkBakedClip(const BakedClip& clip, bool isFirstEncoding, std::size_t morphs) {
    if (!isAmount(clip.seconds) || !isFiniteAmount(clip.error)) {
        return invalid("its duration ", clip.seconds, " or its error ", clip.error, " is negative or not finite");
    }
    if (!clip.trackEnds.empty() && clip.trackEnds.size() != 3 * clip.skeleton->bones.size()) {
        return invalid("has ", clip.trackEnds.size(), " track ends for ", clip.skeleton->bones.size(), " bones");
    }
    SINEW_TRY(checkUsable(clip.trackEnds, "track ends"));
    SINEW_TRY(checkBetween(clip.times, 0.0F, 2.0F * largestNumber, "times"));
    std::size_t timesUsed = 0;
    std::size_t bucketsUsed = 0;
    for (std::size_t index = 0; index < clip.timelines.size(); ++index) {
        SINEW_TRY(within(checkTimeline(clip, clip.timelines[index], timesUsed, bucketsUsed), "timeline ", index));
    }
    SINEW_TRY(within(checkFrames(clip), "its frames"));
    Used used;
    SINEW_TRY(checkGroups(clip, isFirstEncoding, used));
    SINEW_TRY(checkMorphGroups(clip, morphs, used));
    if (used.frameStreams != clip.frames.streams || used.laneStreams != clip.laneStreams.size()) {
        return invalid("it holds streams that no group uses");
    }
    SINEW_TRY(checkCues(clip.cues, clip.seconds, clip.skeleton->bones.size()));
    return checkMorphTracks(clip, morphs);
}

} // namespace sinew::detail
