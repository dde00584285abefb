#include "formats/cal3d/binary.hpp"

#include <algorithm>
#include <array>

namespace sinew::io::cal3d {
namespace {

/// Cuts a little-endian integer of any length into fields, from its lowest bit up.
class BitFields {
public:
    explicit BitFields(std::span<const std::byte> bytes) : bytes_(bytes) {}

    std::uint32_t take(unsigned bits) {
        std::uint32_t field = 0;
        for (unsigned bit = 0; bit < bits; ++bit, ++at_) {
            field |= ((std::to_integer<std::uint32_t>(bytes_[at_ / 8]) >> (at_ % 8)) & 1U) << bit;
        }
        return field;
    }

    /// From 0 to 1.
    double fraction(unsigned bits) { return static_cast<double>(take(bits)) / ((1U << bits) - 1); }
    double sign() { return take(1) != 0 ? -1.0 : 1.0; }

private:
    std::span<const std::byte> bytes_;
    std::size_t at_ = 0;
};

Quaternion fromSmallestThree(std::uint32_t omitted, const Vector3& others) {
    Vector4 xyzw;
    for (std::uint32_t component = 0, next = 0; component < 4; ++component) {
        xyzw[component] =
            component == omitted ? std::sqrt(std::max(0.0F, 1.0F - others.squaredNorm())) : others[next++];
    }
    // The length is at least 1.
    return fromStored(xyzw).value_or(Quaternion::Identity());
}

Track readPlainTrack(ByteReader& reader, Budget& budget) {
    Track track{.bone = reader.natural("a track's bone")};
    const std::size_t keys = reader.count("a key count", 32);
    budget.takeBytes(reader.file(), keys, sizeof(Key));
    track.keys.resize(keys);
    for (Key& key : track.keys) {
        key.time = reader.finite("a key's time");
        key.translation = readVector<Vector3>(reader, "a key's translation");
        key.rotation = readRotation(reader, "a key's rotation");
    }
    return track;
}

Vector3 readPackedTranslation(ByteReader& reader, bool wide) {
    BitFields fields{reader.bytes(wide ? 10 : 4, "a packed translation")};
    Vector3 translation;
    for (float& component : translation) {
        const double size = wide ? fields.fraction(25) * (1U << 23U) : fields.fraction(9) * 128.0;
        component = static_cast<float>(size * fields.sign());
    }
    return translation;
}

void readPackedRotationAndTime(ByteReader& reader, Key& key) {
    BitFields fields{reader.bytes(6, "a packed rotation")};
    const std::uint32_t omitted = fields.take(2);
    Vector3 others;
    for (float& component : others) {
        const double sign = fields.sign();
        component = static_cast<float>(sign * fields.fraction(11));
    }
    key.rotation = fromSmallestThree(omitted, others);
    key.time = static_cast<float>(fields.take(10)) / 30.0F;
}

Track readPackedTrack(ByteReader& reader, std::int32_t version, Budget& budget) {
    BitFields header{reader.bytes(2, "a track's bone")};
    Track track{.bone = header.take(13)};
    const bool dynamic = header.take(1) != 0;
    const bool wide = header.take(1) != 0;
    const bool hasTranslation = header.take(1) != 0;
    const std::size_t keys = reader.fitting(reader.u16("a key count"), "a key count", 6);
    budget.takeBytes(reader.file(), keys, sizeof(Key));
    track.keys.reserve(keys);
    Key key;
    for (std::size_t index = 0; index < keys; ++index) {
        const bool storesTranslation = hasTranslation && (index == 0 || dynamic);
        if (storesTranslation) {
            key.translation = readPackedTranslation(reader, wide);
        }
        readPackedRotationAndTime(reader, key);
        if (version == 917 && storesTranslation) {
            key.translation = readVector<Vector3>(reader, "a key's translation");
        }
        if (version == 916 || version == 917) {
            key.rotation = readRotation(reader, "a key's rotation");
        }
        track.keys.push_back(key);
    }
    return track;
}

Track readQuantisedTrack(ByteReader& reader, float duration, Budget& budget) {
    Track track{.bone = reader.natural("a track's bone")};
    const std::size_t keys = reader.count("a key count", 12);
    const auto minimum = readVector<Vector3>(reader, "a track's least translation");
    const auto step = readVector<Vector3>(reader, "a track's translation step");
    budget.takeBytes(reader.file(), keys, sizeof(Key));
    track.keys.resize(keys);
    for (Key& key : track.keys) {
        key.time = static_cast<float>(reader.u16("a key's time") / 65535.0 * duration);
        BitFields fields{reader.bytes(4, "a key's translation")};
        for (int axis = 0; axis < 3; ++axis) {
            key.translation[axis] = minimum[axis] + step[axis] * static_cast<float>(fields.take(axis < 2 ? 11 : 10));
        }
        const int a = reader.i16("a key's rotation");
        const int b = reader.i16("a key's rotation");
        const int c = reader.i16("a key's rotation");
        const Vector3 others = Eigen::Vector3i{a, b & ~1, c & ~1}.cast<float>() / (32767.0F * 1.41421F);
        key.rotation = fromSmallestThree(2 * (b & 1) + (c & 1), others);
    }
    return track;
}

MorphTrack readMorphTrack(ByteReader& reader, const Layout& layout, Budget& budget) {
    MorphTrack track;
    MorphAddress address;
    if (layout.morphTracksByIndex) {
        address.target = reader.natural("a track's morph");
    } else {
        track.name = readString(reader, budget, "a morph's name");
        if (track.name.empty() && layout.version >= 1300) {
            reader.reject("a morph's name is empty"); // it is morph 0 of the other layout
        }
    }
    const std::size_t keys = reader.count("a key count", 8);
    if (layout.morphTracksByIndex) {
        address.mesh = reader.natural("a track's mesh");
        const std::size_t submeshes = reader.count("a track's submesh count", 4);
        budget.takeBytes(reader.file(), submeshes, sizeof(std::uint32_t));
        for (std::size_t index = 0; index < submeshes; ++index) {
            address.submeshes.push_back(reader.natural("a track's submesh"));
        }
        track.address = std::move(address);
    }
    budget.takeBytes(reader.file(), keys, sizeof(MorphKey));
    track.keys.resize(keys);
    for (MorphKey& key : track.keys) {
        key = {reader.finite("a key's time"), reader.f32("a key's weight")};
    }
    return track;
}

float readDuration(ByteReader& reader) {
    const float duration = reader.finite("the duration");
    if (duration < 0.0F) {
        reader.reject("the duration is negative ({})", duration);
    }
    return duration;
}

} // namespace

AnimationPart readAnimation(ByteReader& reader, const Layout& layout, Budget& budget) {
    const std::int32_t version = layout.version;
    const bool packedWord = (version == 919 || version >= 1300) && reader.i32("the packing switch") != 0;
    AnimationPart animation{.duration = readDuration(reader)};
    const std::size_t tracks = reader.count("the track count", 4);
    const bool flagged = version >= 1200 && (reader.u32("the flags word") & 1U) != 0;
    const bool packed = packedWord || (version >= 913 && version <= 918) || (flagged && version >= 1300);
    budget.takeBytes(reader.file(), tracks, sizeof(TrackData));
    for (std::size_t index = 0; index < tracks; ++index) {
        if (packed) {
            animation.tracks.push_back(readPackedTrack(reader, version, budget));
        } else if (flagged) {
            animation.tracks.push_back(readQuantisedTrack(reader, animation.duration, budget));
        } else {
            animation.tracks.push_back(readPlainTrack(reader, budget));
        }
    }
    return animation;
}

MorphAnimationPart readMorphAnimation(ByteReader& reader, const Layout& layout, Budget& budget) {
    MorphAnimationPart animation{.duration = readDuration(reader)};
    const std::size_t tracks = reader.count("the track count", 8);
    budget.takeBytes(reader.file(), tracks, sizeof(MorphTrack));
    for (std::size_t index = 0; index < tracks; ++index) {
        animation.tracks.push_back(readMorphTrack(reader, layout, budget));
    }
    return animation;
}

} // namespace sinew::io::cal3d
