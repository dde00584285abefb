#include <core/clip/decoder.hpp>

#include <core/data/keys.hpp>

namespace sinew::detail {
namespace {

float unpack(const PackedHeader& header, const std::uint8_t* row, std::size_t lane) {
    const auto byteAt = [&](std::size_t index) {
        return header.shuffle[index] == PackedHeader::noByte ? 0 : row[header.shuffle[index]];
    };
    return static_cast<float>(byteAt(4 * lane) + 256 * byteAt(4 * lane + 1));
}

struct LaneRange {
    std::size_t first = 0;
    std::size_t end = laneCount;
};

void decodePacked(const Lanes* data, std::size_t rowBytes, std::size_t components, KeyCursor cursor, LaneRange lanes,
                  Lanes* out) {
    const auto& header = *reinterpret_cast<const PackedHeader*>(data);
    const Lanes* offsets = data + sizeof(PackedHeader) / sizeof(Lanes);
    const std::size_t keyBytes = components * rowBytes;
    const auto* row = reinterpret_cast<const std::uint8_t*>(offsets + components) + cursor.key * keyBytes;
    for (std::size_t component = 0; component < components; ++component, row += rowBytes) {
        for (std::size_t lane = lanes.first; lane < lanes.end; ++lane) {
            const float steps =
                interpolate(unpack(header, row, lane), unpack(header, row + keyBytes, lane), cursor.share);
            out[component][lane] = offsets[component][lane] + header.step[lane] * steps;
        }
    }
}

/// For a stream that is still, or has a timeline.
void decodeKeys(const ClipLayout& clip, const Stream& stream, std::size_t components, KeyCursor cursor, LaneRange lanes,
                const Lanes* rest, Lanes* out) {
    const Lanes* data = stream.kind == StreamKind::Rest ? rest : &clip.payload[stream.offset];
    if (stream.kind == StreamKind::Packed) {
        decodePacked(data, stream.rowBytes, components, cursor, lanes, out);
        return;
    }
    const Lanes* from = data + cursor.key * components;
    for (std::size_t row = 0; row < components; ++row) {
        for (std::size_t lane = lanes.first; lane < lanes.end; ++lane) {
            out[row][lane] = stream.isStill()
                                 ? data[row][lane]
                                 : interpolate(from[row][lane], from[components + row][lane], cursor.share);
        }
    }
}

/// A stream's three stored numbers in one frame.
using Points = std::array<Lanes, 3>;

Points unpackFrame(const FrameRows& rows, const RowPlaces& places, const std::uint8_t* frame, float unit) {
    const std::array<std::size_t, 3> starts{0, places.second, places.third};
    Points points{};
    for (std::size_t component = 0; component < points.size(); ++component) {
        const FrameRow& row = rows[component];
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const std::uint8_t* bytes =
                frame + places.first + starts[component] + (row.fields[lane] >> FrameRow::byteShift);
            const auto field =
                static_cast<std::int32_t>(row.fields[lane] & (bytes[0] | bytes[1] << 8U | bytes[2] << 16U));
            points[component][lane] = static_cast<float>(static_cast<std::int32_t>(row.ranges[lane])) * unit +
                                      row.step(lane) * static_cast<float>(field);
        }
    }
    return points;
}

void joinRotations(const Points& from, const Points& to, const FrameCursor& cursor, bool slerps, Lanes* out) {
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        const Vector3 a{from[0][lane], from[1][lane], from[2][lane]};
        const Vector3 b{to[0][lane], to[1][lane], to[2][lane]};
        const float lengthA = 1.0F + orderedDot(a, a);
        const float lengthB = 1.0F + orderedDot(b, b);
        float share = cursor.share;
        float sign = 1.0F;
        if (slerps) {
            const float apart = orderedDot(b - a, b - a) / (lengthA * lengthB);
            const float x = std::min(apart, 1.0F - apart);
            const float sharp = apart > FrameCursor::gentleTurn ? x * (cursor.bend[2] + x * cursor.bend[3]) : 0.0F;
            share += x * (cursor.bend[0] + x * (cursor.bend[1] + sharp));
            sign = apart > 0.5F ? -1.0F : 1.0F;
        }
        const float ofA = (1.0F - share) * lengthB;
        const float ofB = sign * share * lengthA;
        for (int row = 0; row < 3; ++row) {
            out[row][lane] = ofA * a[row] + ofB * b[row];
        }
        out[3][lane] = ofA * (1.0F - 0.5F * lengthA) + ofB * (1.0F - 0.5F * lengthB);
    }
}

void decodeFrames(const FrameLayout& frames, const Stream& stream, Channel channel, const FrameCursor& cursor,
                  const Lanes* rest, Lanes* out) {
    const FrameRows& rows = cursor.rows[stream.offset];
    const RowPlaces& places = cursor.places[stream.offset];
    const Points from = unpackFrame(rows, places, cursor.frame, frames.unit(channel));
    const Points to = unpackFrame(rows, places, cursor.frame + cursor.frameBytes, frames.unit(channel));
    if (channel == RotationChannel) {
        joinRotations(from, to, cursor, stream.kind == StreamKind::SlerpFrames, out);
        return;
    }
    for (std::size_t row = 0; row < from.size(); ++row) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            out[row][lane] = rest[row][lane] + interpolate(from[row][lane], to[row][lane], cursor.share);
        }
    }
}

KeyCursor cursorAt(const ClipLayout& clip, const Stream& stream, ClipTime at) {
    return stream.hasTimeline() ? findKey(clip, clip.timelines[stream.timeline], at.time, at.seamTime) : KeyCursor{};
}

FrameCursor cursorAt(const ClipLayout& clip, FramePosition position) {
    FrameCursor cursor{};
    placeCursor(cursor, clip.frames, clip.payload.data(), position.frame, position.share);
    findBend(cursor);
    return cursor;
}

} // namespace

PlainDecoder::PlainDecoder(const ClipLayout& clip, ClipTime at) : clip_(clip), at_(at) {
    if (!clip.frames.segments.empty()) {
        frame_ = cursorAt(clip, findFrame(clip.frames, at.time, at.seamTime));
    }
}

void decodeSplit(const ClipLayout& clip, const Stream& stream, Channel channel, ClipTime at, const Lanes* rest,
                 Lanes* out) {
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        const Stream& own = streamOfLane(clip, stream, lane);
        decodeKeys(clip, own, componentsOf(channel), cursorAt(clip, own, at), {lane, lane + 1}, rest, out);
    }
}

void PlainDecoder::decode(const Stream& stream, Channel channel, const Lanes* rest, Lanes* out) const {
    if (stream.hasFrames()) {
        decodeFrames(clip_.frames, stream, channel, frame_, rest, out);
    } else if (stream.kind == StreamKind::Split) {
        decodeSplit(clip_, stream, channel, at_, rest, out);
    } else {
        decodeKeys(clip_, stream, componentsOf(channel), cursorAt(clip_, stream, at_), {}, rest, out);
    }
}

void PlainDecoder::decode(std::size_t group, const PoseGroup& rest, PoseGroup& out) const {
    for (const Channel channel : allChannels) {
        decode(clip_.groups[group].streams[channel], channel, rest.channel(channel), out.channel(channel));
    }
}

std::size_t StreamKeys::lastHeld() const {
    return stream_.hasFrames() ? clip_.frames.held.intervals
           : stream_.isStill() ? 0
                               : clip_.timelines[stream_.timeline].lastHeld;
}

std::size_t StreamKeys::last() const {
    return stream_.hasFrames() ? clip_.frames.lastFrame()
           : stream_.isStill() ? 0
                               : clip_.timelines[stream_.timeline].lastKey;
}

float StreamKeys::time(std::size_t key) const {
    if (stream_.hasFrames()) {
        const FrameRun& run = clip_.frames.held;
        return key == run.intervals ? run.end : run.timeOf(static_cast<std::int32_t>(key));
    }
    return stream_.isStill() ? 0.0F : clip_.times[clip_.timelines[stream_.timeline].firstTime + key];
}

StreamValue StreamKeys::value(KeyCursor cursor) const {
    StreamValue value{};
    if (stream_.hasFrames()) {
        decodeFrames(clip_.frames, stream_, channel_,
                     cursorAt(clip_, {static_cast<std::uint32_t>(cursor.key), cursor.share}), rest_, value.data());
    } else {
        decodeKeys(clip_, stream_, componentsOf(channel_), cursor, {}, rest_, value.data());
    }
    return value;
}

} // namespace sinew::detail
