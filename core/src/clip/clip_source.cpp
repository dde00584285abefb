#include "clip/clip_source.hpp"

#include <algorithm>

namespace sinew::detail {

Result<ClipSource> ClipSource::make(const AnimationData& clip, const ErrorMeter& meter, BatchRunner& runner) {
    const BakedSkeleton& skeleton = meter.skeleton();
    ClipSource source{clip, meter, std::vector<const TrackData*>(skeleton.rest.size() * laneCount),
                      std::vector<StreamSource>(3 * skeleton.rest.size()), meter.bonesMovedBy(clip)};
    for (const TrackData& track : clip.tracks) {
        source.tracks[skeleton.bones[track.bone].lane] = &track;
    }
    const std::vector<std::uint32_t>& groups = source.moved.groups;
    SINEW_TRY(runner.forEach(3 * groups.size(), countKeys(clip) / 32, 0.03F, [&](std::size_t item) {
        const std::size_t group = groups[item / 3];
        source.streams[3 * group + item % 3] = {clip,
                                                std::span{source.tracks}.subspan(group * laneCount).first<laneCount>(),
                                                allChannels[item % 3], skeleton.rest[group]};
    }));
    for (const StreamSource& stream : source.streams) {
        source.keyCount += stream.keyCount();
    }
    return source;
}

Lanes ClipSource::allowance(std::size_t stream, float distance) const {
    constexpr float unlimited = 1e15F;
    const BakedSkeleton& skeleton = meter.skeleton();
    Lanes lanes{};
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        const std::size_t place = stream / 3 * laneCount + lane;
        lanes[lane] =
            place >= skeleton.bones.size()
                ? unlimited
                : std::min(distance / meter.leverage(skeleton.laneBones[place], allChannels[stream % 3], clip.additive),
                           unlimited);
    }
    return lanes;
}

std::uint64_t countKeys(const AnimationData& clip) {
    std::uint64_t keys = 0;
    for (const TrackData& track : clip.tracks) {
        keys += track.rotation.times.size() + track.translation.times.size() + track.scale.times.size();
    }
    for (const MorphTrackData& track : clip.morphTracks) {
        keys += track.weight.times.size();
    }
    return keys;
}

} // namespace sinew::detail
