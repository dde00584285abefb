#include "clip/codec.hpp"

// From a baked clip back to keys.

namespace sinew::detail {
namespace {

/// Keys that slerp follows as closely as the baked nlerp: the two part by about the cube of the angle over 250.
std::size_t slerpPieces(const Lanes* from, const Lanes* to, std::size_t lane) {
    const auto rotation = [&](const Lanes* rows) {
        return normalised({rows[3][lane], rows[0][lane], rows[1][lane], rows[2][lane]});
    };
    constexpr float widestPiece = 0.15F; // radians
    return 1 + static_cast<std::size_t>(rotation(from).angularDistance(rotation(to)) / widestPiece);
}

template <typename T>
Keys<T> decodeKeys(const BakedClip& clip, std::uint32_t bone, Channel channel) {
    const std::size_t group = clip.skeleton->bones[bone].lane / laneCount;
    const std::size_t lane = clip.skeleton->bones[bone].lane % laneCount;
    if (((clip.groups[group].keyed(channel) >> lane) & 1U) == 0) {
        return {};
    }
    const Stream& stream = clip.groups[group].streams[channel];
    const auto decode = [&](KeyCursor cursor) {
        std::array<Lanes, 4> rows{};
        decodeStream(clip, stream, componentsOf(channel), cursor, clip.skeleton->rest[group].channel(channel),
                     rows.data());
        return rows;
    };
    Keys<T> keys;
    const auto add = [&](float time, KeyCursor cursor) {
        const std::array<Lanes, 4> rows = decode(cursor);
        keys.times.push_back(time);
        if constexpr (std::is_same_v<T, Quaternion>) {
            keys.values.push_back(normalised({rows[3][lane], rows[0][lane], rows[1][lane], rows[2][lane]}));
        } else {
            keys.values.emplace_back(rows[0][lane], rows[1][lane], rows[2][lane]);
        }
    };
    add(0.0F, {0, 0.0F});
    if (stream.kind == StreamKind::Rest || stream.kind == StreamKind::Constant) {
        return keys;
    }
    const Timeline& timeline = clip.timelines[stream.timeline];
    const float* times = &clip.times[timeline.firstTime];
    const float end = clip.trackEnds.empty() ? clip.seconds : clip.trackEnds[3 * std::size_t{bone} + channel];
    for (std::size_t key = 0; key < timeline.lastHeld && (times[key] < end || times[key + 1] == end); ++key) {
        const float span = times[key + 1] - times[key];
        const std::size_t pieces = channel == RotationChannel && span > 0.0F
                                       ? slerpPieces(decode({key, 0.0F}).data(), decode({key, 1.0F}).data(), lane)
                                       : 1;
        const float stop = std::min(times[key + 1], end);
        for (std::size_t piece = 1; piece <= pieces; ++piece) {
            const float part = static_cast<float>(piece) / static_cast<float>(pieces);
            const float time = piece == pieces ? stop : std::min(stop, interpolate(times[key], stop, part));
            add(time, {key, span > 0.0F ? (time - times[key]) / span : 1.0F});
        }
    }
    if (!clip.trackEnds.empty() && end > times[timeline.lastHeld]) {
        add(end, {timeline.lastHeld - 1, 1.0F});
    }
    if (std::all_of(keys.values.begin(), keys.values.end(), [&](const T& value) { return value == keys.values[0]; })) {
        keys.times.resize(1);
        keys.values.resize(1);
    }
    return keys;
}

} // namespace

AnimationData toAnimationData(const BakedClip& clip) {
    AnimationData data{.name = std::string{clip.nameText}, .duration = clip.seconds, .closeLoop = clip.closeLoop};
    for (std::uint32_t bone = 0; bone < clip.skeleton->bones.size(); ++bone) {
        if (clip.hasTrack(static_cast<BoneId>(bone))) {
            data.tracks.push_back({bone, decodeKeys<Vector3>(clip, bone, TranslationChannel),
                                   decodeKeys<Quaternion>(clip, bone, RotationChannel),
                                   decodeKeys<Vector3>(clip, bone, ScaleChannel)});
        }
    }
    for (const MorphTrack& track : clip.morphTracks) {
        data.morphTracks.push_back({track.morph, ownedKeys(keysOf(clip, track)), track.zeroOutsideKeys != 0});
    }
    copyCues(clip.cues, data);
    return data;
}

} // namespace sinew::detail
