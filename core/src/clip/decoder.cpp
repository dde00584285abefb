#include <core/clip/clip.hpp>

#include "baked/archive.hpp"
#include "baked/shortcuts.hpp"

#include <core/data/validate_common.hpp>

namespace sinew {

using detail::baked;

std::string_view CoreAnimation::name() const noexcept {
    return baked(*this).title;
}

float CoreAnimation::duration() const noexcept {
    return baked(*this).seconds;
}

bool CoreAnimation::hasTrack(BoneId bone) const noexcept {
    const detail::BakedClip& clip = baked(*this);
    if (toIndex(bone) >= clip.skeleton->bones.size()) {
        return false;
    }
    const std::uint32_t lane = clip.skeleton->bones[toIndex(bone)].lane;
    return ((clip.groups[lane / detail::laneCount].tracks >> (lane % detail::laneCount)) & 1U) != 0;
}

bool CoreAnimation::isAdditive() const noexcept {
    return baked(*this).cues.additive;
}

std::span<const Marker> CoreAnimation::markers() const noexcept {
    return baked(*this).cues.markers;
}

bool CoreAnimation::hasRootMotion() const noexcept {
    return baked(*this).cues.hasRootMotion();
}

RootMotion CoreAnimation::rootMotion(double fromSeconds, double toSeconds) const noexcept {
    return hasRootMotion() ? rootTravel(baked(*this).cues, duration(), fromSeconds, toSeconds).rounded() : RootMotion{};
}

std::size_t CoreAnimation::byteSize() const noexcept {
    return baked(*this).storage.bytes.size() + baked(*this).cues.storage.bytes.size();
}

float CoreAnimation::worstError() const noexcept {
    return baked(*this).error;
}

namespace detail {
namespace {

float unpack(const PackedHeader& header, const std::uint8_t* row, std::size_t lane) {
    const auto byteAt = [&](std::size_t index) {
        return header.shuffle[index] == PackedHeader::noByte ? 0 : row[header.shuffle[index]];
    };
    return static_cast<float>(byteAt(4 * lane) + 256 * byteAt(4 * lane + 1));
}

void decodePacked(const Lanes* data, std::size_t rowBytes, std::size_t components, KeyCursor cursor, Lanes* out) {
    const auto& header = *reinterpret_cast<const PackedHeader*>(data);
    const Lanes* offsets = data + sizeof(PackedHeader) / sizeof(Lanes);
    const std::size_t keyBytes = components * rowBytes;
    const auto* row = reinterpret_cast<const std::uint8_t*>(offsets + components) + cursor.key * keyBytes;
    for (std::size_t component = 0; component < components; ++component, row += rowBytes) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const float steps =
                interpolate(unpack(header, row, lane), unpack(header, row + keyBytes, lane), cursor.share);
            out[component][lane] = offsets[component][lane] + header.step[lane] * steps;
        }
    }
}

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

void decodeStream(const ClipLayout& clip, const Stream& stream, std::size_t components, KeyCursor cursor,
                  const Lanes* rest, Lanes* out) {
    const Lanes* data = stream.kind == StreamKind::Rest ? rest : &clip.payload[stream.offset];
    if (stream.kind == StreamKind::Packed) {
        decodePacked(data, stream.rowBytes, components, cursor, out);
    } else if (stream.kind == StreamKind::Float) {
        const Lanes* from = data + cursor.key * components;
        for (std::size_t component = 0; component < components; ++component) {
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                out[component][lane] =
                    interpolate(from[component][lane], from[components + component][lane], cursor.share);
            }
        }
    } else {
        std::copy_n(data, components, out);
    }
}

void decodeGroup(const ClipLayout& clip, std::size_t group, float time, float seamTime, const PoseGroup& rest,
                 PoseGroup& out) {
    for (const Channel channel : allChannels) {
        const Stream& stream = clip.groups[group].streams[channel];
        const KeyCursor cursor = stream.kind >= StreamKind::Packed
                                     ? findKey(clip, clip.timelines[stream.timeline], time, seamTime)
                                     : KeyCursor{};
        decodeStream(clip, stream, componentsOf(channel), cursor, rest.channel(channel), out.channel(channel));
    }
}

Result<std::shared_ptr<const BakedClip>> viewClip(Storage storage, Storage cues, const BakedSkeleton& skeleton,
                                                  UpAxis up, Allocator& allocator) {
    auto made = makeShared<BakedClip>(allocator);
    SINEW_TRY(made);
    BakedClip& clip = **made;
    Reader reader{storage.bytes};
    clip.visit(reader);
    if (!reader.finished() || clip.groups.size() != skeleton.rest.size()) {
        return mismatchedSizes();
    }
    SINEW_TRY(within(viewCues(clip.cues, std::move(cues), clip.seconds, up, allocator), "its cues"));
    SINEW_TRY(findStillKeys(clip, allocator));
    clip.skeleton = &skeleton;
    clip.storage = std::move(storage);
    return *made;
}

AnimationData toAnimationData(const BakedClip& clip) {
    AnimationData data{.name = std::string{clip.title}, .duration = clip.seconds, .closeLoop = clip.closeLoop};
    for (std::uint32_t bone = 0; bone < clip.skeleton->bones.size(); ++bone) {
        if (!clip.hasTrack(static_cast<BoneId>(bone))) {
            continue;
        }
        TrackData track{bone, decodeKeys<Vector3>(clip, bone, TranslationChannel),
                        decodeKeys<Quaternion>(clip, bone, RotationChannel),
                        decodeKeys<Vector3>(clip, bone, ScaleChannel)};
        if (track.scale.values.size() == 1 && track.scale.values[0] == clip.skeleton->bones[bone].rest.scale) {
            track.scale = {};
        }
        data.tracks.push_back(std::move(track));
    }
    for (const MorphTrack& track : clip.morphTracks) {
        const KeysView<float> keys = keysOf(clip, track);
        data.morphTracks.push_back(
            {track.morph,
             {{keys.times.begin(), keys.times.end()}, {keys.values.begin(), keys.values.end()}, keys.interpolation},
             track.zeroOutsideKeys != 0});
    }
    copyCues(clip.cues, data);
    return data;
}

} // namespace detail
} // namespace sinew
