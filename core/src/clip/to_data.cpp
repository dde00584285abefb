#include "clip/codec.hpp"

#include <algorithm>

// From a baked clip back to keys.

namespace sinew::detail {
namespace {

template <typename T>
T valueOfLane(const StreamValue& rows, std::size_t lane) {
    if constexpr (std::is_same_v<T, Quaternion>) {
        return normalised({rows[3][lane], rows[0][lane], rows[1][lane], rows[2][lane]});
    } else if constexpr (std::is_same_v<T, Vector3>) {
        return {rows[0][lane], rows[1][lane], rows[2][lane]};
    } else {
        return rows[0][lane];
    }
}

/// Keys that slerp follows as closely as the baked nlerp: the two part by about the cube of the angle over 250.
std::size_t slerpPieces(const StreamKeys& baked, std::size_t key, std::size_t lane) {
    constexpr float widestPiece = 0.15F; // radians
    const auto at = [&](float share) { return valueOfLane<Quaternion>(baked.value({key, share}), lane); };
    return 1 + static_cast<std::size_t>(at(0.0F).angularDistance(at(1.0F)) / widestPiece);
}

/// One lane's keys, up to the time at which its track ended, if that is known.
template <typename T>
Keys<T> keysOfLane(const BakedClip& clip, const Stream& stream, Channel channel, const Lanes* rest, std::size_t lane,
                   std::optional<float> trackEnd) {
    const StreamKeys baked{clip, stream, channel, rest};
    Keys<T> keys;
    const auto add = [&](float time, KeyCursor cursor) {
        keys.times.push_back(time);
        keys.values.push_back(valueOfLane<T>(baked.value(cursor), lane));
    };
    const float end = trackEnd.value_or(clip.seconds);
    add(std::min(baked.time(0), std::max(end, 0.0F)), {0, 0.0F});
    for (std::size_t key = 0; key < baked.lastHeld() && (baked.time(key) < end || baked.time(key + 1) == end); ++key) {
        const float start = baked.time(key);
        const float span = baked.time(key + 1) - start;
        // The baker leaves frames to nlerp only where that is as good as slerp.
        const std::size_t pieces =
            channel == RotationChannel && stream.hasTimeline() && span > 0.0F ? slerpPieces(baked, key, lane) : 1;
        const float stop = std::min(baked.time(key + 1), end);
        for (std::size_t piece = 1; piece <= pieces; ++piece) {
            const float part = static_cast<float>(piece) / static_cast<float>(pieces);
            const float time = piece == pieces ? stop : std::min(stop, interpolate(start, stop, part));
            add(time, {key, span > 0.0F ? (time - start) / span : 1.0F});
        }
    }
    if (trackEnd && !stream.isStill() && end > baked.time(baked.lastHeld())) {
        add(end, {baked.lastHeld() - 1, 1.0F});
    }
    if (std::ranges::all_of(keys.values, [&](const T& value) { return value == keys.values[0]; })) {
        keys = {{0.0F}, {keys.values[0]}};
    }
    return keys;
}

template <typename T>
Keys<T> keysOfBone(const BakedClip& clip, std::uint32_t bone, Channel channel) {
    const std::size_t group = clip.skeleton->bones[bone].lane / laneCount;
    const std::size_t lane = clip.skeleton->bones[bone].lane % laneCount;
    if (((clip.groups[group].keyed(channel) >> lane) & 1U) == 0) {
        return {};
    }
    return keysOfLane<T>(clip, streamOfLane(clip, clip.groups[group].streams[channel], lane), channel,
                         clip.skeleton->rest[group].channel(channel), lane,
                         clip.trackEnds.empty() ? std::nullopt
                                                : std::optional{clip.trackEnds[3 * std::size_t{bone} + channel]});
}

std::vector<MorphTrackData> morphTracksOf(const BakedClip& clip) {
    std::vector<MorphTrackData> tracks;
    for (const MorphTrack& track : clip.morphTracks) {
        tracks.push_back({track.morph, ownedKeys(keysOf(clip, track)), track.zeroOutsideKeys != 0});
    }
    const Lanes zeros{};
    for (const auto& [group, stream] : clip.morphGroups) {
        for (std::uint32_t lane = 0; lane < laneCount; ++lane) {
            if (((stream.keyless >> lane) & 1U) == 0) {
                tracks.push_back({static_cast<std::uint32_t>(group * laneCount + lane),
                                  keysOfLane<float>(clip, stream, MorphChannel, &zeros, lane, std::nullopt)});
            }
        }
    }
    std::ranges::stable_sort(tracks, {}, &MorphTrackData::morph);
    return tracks;
}

} // namespace

AnimationData toAnimationData(const BakedClip& clip) {
    AnimationData data{.name = std::string{clip.nameText},
                       .duration = clip.seconds,
                       .closeLoop = clip.closeLoop,
                       .morphTracks = morphTracksOf(clip)};
    for (std::uint32_t bone = 0; bone < clip.skeleton->bones.size(); ++bone) {
        if (clip.hasTrack(static_cast<BoneId>(bone))) {
            data.tracks.push_back({bone, keysOfBone<Vector3>(clip, bone, TranslationChannel),
                                   keysOfBone<Quaternion>(clip, bone, RotationChannel),
                                   keysOfBone<Vector3>(clip, bone, ScaleChannel)});
        }
    }
    copyCues(clip.cues, data);
    return data;
}

} // namespace sinew::detail
