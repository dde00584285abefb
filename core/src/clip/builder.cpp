#include "clip/builder.hpp"

#include "baked/archive.hpp"

#include <algorithm>

namespace sinew::detail {
namespace {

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

std::vector<float> trackEnds(const ClipSource& source) {
    const std::span<const BoneRecord> bones = source.meter.skeleton().bones;
    std::vector<float> ends(source.clip.closeLoop ? 3 * bones.size() : 0, 0.0F);
    std::optional<float> latest;
    bool needed = false;
    for (std::size_t index = 0; index < ends.size(); ++index) {
        const std::uint32_t lane = bones[index / 3].lane;
        if (const std::optional<float> end = source.streams[lane / laneCount * 3 + index % 3].endOf(lane % laneCount)) {
            ends[index] = *end;
            needed = needed || *end != latest.value_or(*end);
            latest = end;
        }
    }
    return needed ? ends : std::vector<float>{};
}

} // namespace

ClipBuilder::ClipBuilder(const ClipSource& source, std::span<const FittedStream> streams)
    : source_(source), groups_(streams.size() / 3) {
    // The decoder finds the keys of the first timelines for every pose, so those of single lanes come after them.
    for (const FittedStream& fitted : streams) {
        if (!fitted.times.empty()) {
            timelineFor(fitted, false);
        }
    }
    std::uint32_t frameStreams = 0;
    for (std::size_t index = 0; index < streams.size(); ++index) {
        const FittedStream& fitted = streams[index];
        Stream& stream = groups_[index / 3].streams[index % 3] = addKeys(fitted, false);
        if (stream.hasFrames()) {
            stream.offset = frameStreams++;
        } else if (stream.kind == StreamKind::Split) {
            stream.offset = static_cast<std::uint32_t>(laneStreams_.size());
            std::ranges::for_each(fitted.lanes,
                                  [&](const FittedStream& lane) { laneStreams_.push_back(addKeys(lane, true)); });
        }
        scaled_ = scaled_ || (index % 3 == ScaleChannel && fitted.kind != StreamKind::Rest);
        nonUniformScale_ = nonUniformScale_ || fitted.nonUniformScale;
    }
    for (std::size_t lane = 0; lane < source.tracks.size(); ++lane) {
        if (source.tracks[lane] != nullptr) {
            markTrack(groups_[lane / laneCount], lane % laneCount, *source.tracks[lane]);
        }
    }
}

void ClipBuilder::addMorphGroup(std::uint32_t group, std::uint8_t keyless, const FittedStream& fitted) {
    morphGroups_.push_back({group, addKeys(fitted, false)});
    morphGroups_.back().stream.keyless = keyless;
}

void ClipBuilder::addMorphTrack(const MorphTrackData& track) {
    const Keys<float>& keys = track.weight;
    morphTracks_.push_back(
        {track.morph, static_cast<std::uint32_t>(morphNumbers_.size()), static_cast<std::uint32_t>(keys.times.size()),
         static_cast<std::uint16_t>(keys.interpolation), static_cast<std::uint16_t>(track.zeroOutsideKeys)});
    morphNumbers_.insert(morphNumbers_.end(), keys.times.begin(), keys.times.end());
    morphNumbers_.insert(morphNumbers_.end(), keys.values.begin(), keys.values.end());
}

void ClipBuilder::addSegment(std::span<const Lanes> data, std::uint32_t frameBytes) {
    segments_.push_back({static_cast<std::uint32_t>(payloadUsed_), frameBytes});
    append(data, false);
}

/// Packed rows are loaded whole, so a spare Lanes follows them at the end of the payload. A segment has its own.
void ClipBuilder::append(std::span<const Lanes> data, bool isReadBeyond) {
    const std::size_t spare = data.empty() ? payload_.size() - payloadUsed_ : static_cast<std::size_t>(isReadBeyond);
    payload_.resize(payloadUsed_);
    payload_.insert(payload_.end(), data.begin(), data.end());
    payloadUsed_ = payload_.size();
    payload_.resize(payloadUsed_ + spare);
}

Stream ClipBuilder::addKeys(const FittedStream& fitted, bool isOneLane) {
    const Stream stream{.offset = static_cast<std::uint32_t>(payloadUsed_),
                        .timeline = fitted.times.empty() ? 0 : timelineFor(fitted, isOneLane),
                        .kind = fitted.kind,
                        .rowBytes = fitted.rowBytes};
    append(fitted.payload, fitted.kind == StreamKind::Packed);
    return stream;
}

std::uint32_t ClipBuilder::timelineFor(const FittedStream& fitted, bool isOneLane) {
    const auto [known, isNew] = known_.try_emplace({fitted.times, fitted.lastHeld, fitted.seamFirst},
                                                   static_cast<std::uint32_t>(timelines_.size()));
    if (!isNew) {
        return known->second;
    }
    constexpr std::uint32_t bucketLimit = 1U << 17; // a bucket cannot name a key past 65535 anyway
    // A stream is split to save bytes, and a few more steps of search hardly slow it.
    const std::uint32_t buckets = std::min(isOneLane ? fitted.lastHeld / 2 + 1 : 2 * fitted.lastHeld, bucketLimit);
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

ClipLayout ClipBuilder::layout() const {
    ClipLayout layout{.groups = groups_,
                      .timelines = timelines_,
                      .times = times_,
                      .buckets = buckets_,
                      .payload = payload_,
                      .seconds = source_.clip.duration,
                      .scaled = scaled_,
                      .nonUniformScale = nonUniformScale_,
                      .closeLoop = source_.clip.closeLoop,
                      .morphTracks = morphTracks_,
                      .morphNumbers = morphNumbers_,
                      .nameText = source_.clip.name,
                      .frames = frames_,
                      .laneStreams = laneStreams_,
                      .morphGroups = morphGroups_};
    layout.frames.segments = segments_;
    return layout;
}

std::vector<std::byte> ClipBuilder::write(float error) const {
    const std::vector<float> ends = trackEnds(source_);
    ClipLayout clip = layout();
    clip.error = error;
    clip.trackEnds = ends;
    Writer writer;
    clip.visit(writer);
    if (!segments_.empty() || !laneStreams_.empty() || !morphGroups_.empty()) {
        clip.visitOptional(writer);
    }
    return writer.take();
}

} // namespace sinew::detail
