#pragma once

#include "formats/cal3d/parts.hpp"
#include "support/byte_reader.hpp"

namespace sinew::io::cal3d {

enum class MorphLists : std::uint8_t { None, Terminated, Counted };

/// Which optional fields a binary file has. The version alone does not say: forks reused numbers.
struct Layout {
    std::int32_t version = 0;
    bool lightsAndColors = false;
    MorphLists morphLists = MorphLists::None;
    bool absoluteMorphs = false;
    bool mapTypes = false;
    bool morphTracksByIndex = false;
};

template <typename Vector, float (ByteReader::*Read)(const char*) = &ByteReader::finite>
Vector readVector(ByteReader& reader, const char* what) {
    Vector vector;
    for (float& component : vector) {
        component = (reader.*Read)(what);
    }
    return vector;
}

/// For normals, colours and UVs, which are repaired later if they are not finite.
template <typename Vector>
Vector readLoose(ByteReader& reader, const char* what) {
    return readVector<Vector, &ByteReader::f32>(reader, what);
}

std::string readString(ByteReader& reader, Budget& budget, const char* what);
Quaternion readRotation(ByteReader& reader, const char* what);

AnimationPart readAnimation(ByteReader& reader, const Layout& layout, Budget& budget);
MorphAnimationPart readMorphAnimation(ByteReader& reader, const Layout& layout, Budget& budget);
MeshPart readMesh(ByteReader& reader, const Layout& layout, Budget& budget);

} // namespace sinew::io::cal3d
