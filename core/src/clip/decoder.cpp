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

} // namespace sinew::detail
