#include "formats/cal3d/binary.hpp"

#include "formats/cal3d/recognise.hpp"

#include <algorithm>
#include <array>

namespace sinew::io::cal3d {
namespace {

constexpr std::int32_t oldestVersion = 699;
constexpr std::int32_t newestVersion = 1301;

/// In the order to try them.
std::vector<Layout> layoutsOf(std::int32_t version) {
    const Layout imvu{.version = version,
                      .lightsAndColors = true,
                      .morphLists = MorphLists::Terminated,
                      .absoluteMorphs = true,
                      .mapTypes = true};
    if (version >= 911 && version <= 919) {
        return {imvu};
    }
    if (version < 1300) {
        return {Layout{.version = version}};
    }
    return {imvu,
            {.version = version, .morphLists = MorphLists::Counted, .mapTypes = true, .morphTracksByIndex = true},
            {.version = version, .morphLists = MorphLists::Terminated, .mapTypes = true, .morphTracksByIndex = true}};
}

SkeletonPart readSkeleton(ByteReader& reader, const Layout& layout, Budget& budget) {
    const std::size_t bones = reader.count("the bone count", 68);
    budget.checkBones(reader.file(), bones);
    if (layout.lightsAndColors) {
        reader.bytes(12, "the ambient colour");
    }
    SkeletonPart skeleton;
    for (std::size_t bone = 0; bone < bones; ++bone) {
        std::string name = readString(reader, budget, "a bone's name");
        const Transform rest{readVector<Vector3>(reader, "a bone's translation"),
                             readRotation(reader, "a bone's rotation")};
        const Transform inverseBind{readVector<Vector3>(reader, "an inverse bind's translation"),
                                    readRotation(reader, "an inverse bind's rotation")};
        const std::int32_t parent = reader.i32("a bone's parent");
        if (parent < -1 || parent >= static_cast<std::int32_t>(bones)) {
            reader.reject("the parent of bone {} is {}, but there are {} bones", bone, parent, bones);
        }
        if (layout.lightsAndColors) {
            reader.bytes(16, "a bone's light");
        }
        reader.bytes(4 * reader.count("a bone's child count", 4), "a list of children");
        skeleton.add(std::move(name), parent, rest, inverseBind);
    }
    return skeleton;
}

MaterialData readMaterial(ByteReader& reader, const Layout& layout, Budget& budget) {
    MaterialData material;
    for (Vector4* color : {&material.surface.ambient, &material.surface.diffuse, &material.surface.specular}) {
        for (float& channel : *color) {
            channel = static_cast<float>(reader.u8("a colour")) / 255.0F;
        }
    }
    material.surface.shininess = reader.finite("the shininess");
    const std::size_t maps = reader.count("the map count", 4);
    budget.takeBytes(reader.file(), maps, sizeof(MapData));
    material.maps.resize(maps);
    for (MapData& map : material.maps) {
        map.name = readString(reader, budget, "a map's name");
        if (layout.mapTypes) {
            map.type = readString(reader, budget, "a map's type");
        }
    }
    return material;
}

Part readBody(char kind, ByteReader& reader, const Layout& layout, Budget& budget) {
    switch (kind) {
    case 'S':
        return readSkeleton(reader, layout, budget);
    case 'A':
        return readAnimation(reader, layout, budget);
    case 'M':
        return readMesh(reader, layout, budget);
    case 'R':
        return readMaterial(reader, layout, budget);
    default:
        return readMorphAnimation(reader, layout, budget);
    }
}

/// Keeps the first layout that ends exactly with the file. If none does, the one that got furthest explains why.
Part readAmbiguous(char kind, const ByteReader& start, std::span<const Layout> layouts, Budget& budget) {
    Error best;
    std::size_t furthest = 0;
    for (const Layout& layout : layouts) {
        ByteReader reader = start;
        Budget trial = budget;
        try {
            Part part = readBody(kind, reader, layout, trial);
            if (reader.left() > 0) {
                fail(ErrorCode::InvalidAsset, "{}: byte {}: {} bytes are left over, so no layout of version {} fits",
                     reader.file(), reader.offset(), reader.left(), layout.version);
            }
            budget = trial;
            return part;
        } catch (const Failure& failure) {
            if (reader.offset() > furthest) {
                furthest = reader.offset();
                best = failure.error();
            }
        }
    }
    throw Failure{best};
}

} // namespace

std::string readString(ByteReader& reader, Budget& budget, const char* what) {
    const std::size_t length = reader.natural(what);
    const std::span<const std::byte> raw = reader.bytes(length, what);
    budget.takeBytes(reader.file(), length, 1);
    const std::string_view text{reinterpret_cast<const char*>(raw.data()), raw.size()};
    return std::string{text.substr(0, text.find('\0'))};
}

Quaternion readRotation(ByteReader& reader, const char* what) {
    if (const std::optional<Quaternion> rotation = fromStored(readVector<Vector4>(reader, what))) {
        return *rotation;
    }
    reader.reject("{} has length 0", what);
}

Part readBinary(const SourceFile& file, LoadContext& context) {
    ByteReader reader{file.name, file.bytes};
    reader.bytes(4, "the magic number");
    const std::int32_t version = reader.i32("the version");
    if (version < oldestVersion || version > newestVersion) {
        fail(ErrorCode::Unsupported, "{}: byte 4: version {} is unknown; Cal3D versions run from {} to {}", file.name,
             version, oldestVersion, newestVersion);
    }
    const std::vector<Layout> layouts = layoutsOf(version);
    if (layouts.size() > 1) {
        return readAmbiguous(binaryKindOf(file.bytes), reader, layouts, context.budget());
    }
    Part part = readBody(binaryKindOf(file.bytes), reader, layouts.front(), context.budget());
    if (reader.left() > 0) {
        context.warn("{}: byte {}: skipped {} bytes after the end of the data", file.name, reader.offset(),
                     reader.left());
    }
    return part;
}

} // namespace sinew::io::cal3d
