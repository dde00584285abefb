#include "formats/cal3d/binary.hpp"

namespace sinew::io::cal3d {
namespace {

void readVertex(ByteReader& reader, const Layout& layout, bool cloth, Budget& budget, SubmeshData& submesh) {
    submesh.positions.push_back(readVector<Vector3>(reader, "a vertex's position"));
    submesh.normals.push_back(readLoose<Vector3>(reader, "a vertex's normal"));
    if (layout.lightsAndColors) {
        const auto color = readLoose<Vector3>(reader, "a vertex's colour");
        submesh.colors.emplace_back(color.x(), color.y(), color.z(), 1.0F);
    }
    submesh.collapses.push_back({reader.i32("a collapse id"), reader.u32("a face collapse count")});
    for (std::vector<Vector2>& uvs : submesh.uvSets) {
        uvs.push_back(readLoose<Vector2>(reader, "a vertex's UV"));
    }
    const std::size_t influences = reader.count("an influence count", 8);
    budget.takeBytes(reader.file(), influences, sizeof(Influence));
    for (std::size_t index = 0; index < influences; ++index) {
        submesh.influences.push_back({reader.natural("an influence's bone"), reader.f32("an influence's weight")});
    }
    submesh.influenceStarts.push_back(static_cast<std::uint32_t>(submesh.influences.size()));
    if (cloth) {
        submesh.clothWeights.push_back(reader.f32("a cloth weight"));
    }
}

Morph readMorph(ByteReader& reader, const Layout& layout, const SubmeshData& submesh, Budget& budget) {
    Morph morph{.name = readString(reader, budget, "a morph's name")};
    const auto readEntry = [&](std::uint32_t vertex) {
        budget.takeBytes(reader.file(), 1, sizeof(MorphEntry));
        morph.entries.push_back({vertex, readVector<Vector3>(reader, "a morph's position"),
                                 readLoose<Vector3>(reader, "a morph's normal")});
        for (const std::vector<Vector2>& uvs : submesh.uvSets) {
            morph.movesUvs |= movesUv(readLoose<Vector2>(reader, "a morph's UV"), uvs[vertex]);
        }
    };
    const std::size_t vertices = submesh.positions.size();
    if (layout.morphLists == MorphLists::Counted) {
        for (std::size_t left = reader.count("a morph's vertex count", 28); left > 0; --left) {
            readEntry(reader.index("a morph's vertex", vertices));
        }
        // A terminated list can have the length of a counted one. Its terminator is no likely float.
        if (!morph.entries.empty() && reader.lastU32() >= vertices && reader.lastU32() <= vertices + 1) {
            reader.reject("a counted morph list ends with a terminator");
        }
    } else {
        for (std::uint32_t vertex = 0; (vertex = reader.natural("a morph's vertex")) < vertices;) {
            readEntry(vertex);
        }
    }
    return morph;
}

Submesh readSubmesh(ByteReader& reader, const Layout& layout, Budget& budget) {
    Submesh submesh;
    SubmeshData& data = submesh.data;
    data.materialThread = reader.i32("a material thread");
    const std::size_t vertices = reader.count("a vertex count", 36);
    const std::size_t faces = reader.count("a face count", 12);
    submesh.lodSteps = reader.i32("a LOD step count");
    const std::size_t springs = reader.count("a spring count", 16);
    const std::size_t declaredUvSets = reader.natural("a UV set count");
    const std::size_t uvSets = vertices == 0 ? 0 : reader.fitting(declaredUvSets, "a UV set count", 8 * vertices);
    const std::size_t morphs = layout.morphLists == MorphLists::None ? 0 : reader.count("a morph count", 8);

    budget.takeVertices(reader.file(), vertices);
    budget.takeBytes(reader.file(), vertices, vertexBytes);
    budget.takeBytes(reader.file(), uvSets, sizeof(std::vector<Vector2>) + vertices * sizeof(Vector2));
    budget.takeBytes(reader.file(), faces, 3 * sizeof(std::uint32_t));
    budget.takeBytes(reader.file(), springs, sizeof(SpringData));
    budget.takeBytes(reader.file(), morphs, sizeof(Morph) + sizeof(MorphTargetData));

    data.uvSets.resize(uvSets);
    data.influenceStarts.push_back(0);
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
        readVertex(reader, layout, springs > 0, budget, data);
    }
    data.springs.resize(springs);
    for (SpringData& spring : data.springs) {
        spring = {reader.index("a spring's vertex", vertices), reader.index("a spring's vertex", vertices),
                  reader.finite("a spring's coefficient"), reader.finite("a spring's length")};
    }
    for (std::size_t morph = 0; morph < morphs; ++morph) {
        submesh.morphs.push_back(readMorph(reader, layout, data, budget));
    }
    data.indices.resize(3 * faces);
    for (std::uint32_t& index : data.indices) {
        index = reader.index("a face's vertex", vertices);
    }
    return submesh;
}

} // namespace

MeshPart readMesh(ByteReader& reader, const Layout& layout, Budget& budget) {
    const std::size_t submeshes = reader.count("the submesh count", 24);
    budget.takeBytes(reader.file(), submeshes, sizeof(Submesh));
    MeshPart mesh{.absoluteMorphs = layout.absoluteMorphs, .binary = true};
    for (std::size_t index = 0; index < submeshes; ++index) {
        mesh.submeshes.push_back(readSubmesh(reader, layout, budget));
    }
    return mesh;
}

} // namespace sinew::io::cal3d
