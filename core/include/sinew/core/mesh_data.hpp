#pragma once

#include <sinew/core/math.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sinew {

/// How much one joint moves one vertex.
struct Influence {
    std::uint32_t joint = 0; ///< Index into the joints of the mesh's skin.
    float weight = 0.0F;     ///< Not negative. Used as it is, even if a vertex's weights do not sum to 1.
};

/// What one morph does to one submesh. Vertices that are not listed stay still.
struct MorphTargetData {
    std::uint32_t morph = 0;             ///< Index into ModelData::morphs.
    std::vector<std::uint32_t> vertices; ///< Ascending.
    std::vector<Vector3> positions;      ///< An offset for each listed vertex.
    std::vector<Vector3> normals;        ///< A normal offset for each listed vertex, or empty.
    /// A tangent offset for each listed vertex, if the submesh has tangents. If empty, they rotate with the normals.
    std::vector<Vector3> tangents;
};

/// Numbers for each vertex that sinew passes on without using them, such as a second colour or a sway in the wind.
struct AttributeData {
    std::string name;          ///< As in glTF: "COLOR_1", "_WIND".
    std::uint32_t width = 1;   ///< Numbers for each vertex, from 1 to 4.
    std::vector<float> values; ///< Vertex after vertex.
};

/// A spring of cloth, between two vertices of a submesh.
struct SpringData {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    float coefficient = 0.0F; ///< Kept for export; the simulation does not use it.
    float restLength = 0.0F;  ///< In the mesh's units, so it scales with the bones.
};

/// How a vertex leaves a progressive mesh.
struct Collapse {
    std::int32_t target = -1;    ///< The earlier vertex that replaces it; -1 if no remaining triangle uses it.
    std::uint32_t triangles = 0; ///< How many triangles leave the end of the list with it.
};

/// Triangles with one material. Each vertex array is empty or as long as `positions`.
struct SubmeshData {
    std::int32_t materialThread = -1;
    std::vector<Vector3> positions;
    std::vector<Vector3> normals;  ///< If empty, the baker makes them: smooth, or flat with `flatShaded`.
    std::vector<Vector4> tangents; ///< w is the handedness, +1 or -1.
    std::vector<Vector4> colors;
    std::vector<std::vector<Vector2>> uvSets;
    std::vector<std::uint32_t> indices; ///< Three for each triangle, counter-clockwise.

    /// Vertex v has the influences from influenceStarts[v] up to influenceStarts[v + 1], in any number and
    /// order; those of weight 0 do not count. Empty if no vertex has any.
    std::vector<std::uint32_t> influenceStarts;
    std::vector<Influence> influences;

    std::vector<MorphTargetData> morphTargets;

    std::vector<SpringData> springs;
    std::vector<float> clothWeights; ///< Mass of each vertex, 0 if it is pinned. Needed when there are springs.

    /// Progressive LOD: one entry for each of the last collapses.size() vertices, in vertex order.
    std::vector<Collapse> collapses;
    /// Or fixed LOD levels: triangle lists over the same vertices, each shorter than the one before.
    std::vector<std::vector<std::uint32_t>> lodIndices;

    std::vector<AttributeData> attributes;
    std::string extras; ///< JSON text that an artist or a tool attached to it, or empty.

    /// Counts only if `normals` is empty. The baker then gives each triangle its own normal, which faces its front in
    /// the rest pose, and splits the vertices on creases. Otherwise it makes smooth normals, as generateNormals() does.
    bool flatShaded = false;
    /// Counts only if `tangents` is empty: the baker makes them from this UV set, whatever its options say.
    std::optional<std::uint32_t> tangentUvSet;

    /// How far each list of `lodIndices` strays from the full surface, in the units of the posed model; never falling.
    /// generateLod() and measureLod() fill it. It counts only if it has one for each list. Lists with errors are taken
    /// in the order of those, throughout the model, so submeshes with equal errors change level together.
    std::vector<float> lodErrors;
};

/// The unit that a Model attaches and detaches.
struct MeshData {
    std::string name;
    std::string file;       ///< Where it came from, for messages.
    std::int32_t skin = -1; ///< Index into ModelData::skins; needed if any vertex has influences.
    /// Vertices without influences are in this bone's space and follow it rigidly; with -1 they stay in model space.
    std::int32_t bone = -1;
    bool attached = true; ///< Whether a new instance starts with it.
    std::vector<SubmeshData> submeshes;
    std::string extras; ///< JSON text that an artist or a tool attached to it, or empty.
    /// The name of the glTF mesh, where `name` is that of the node that shows it; otherwise empty.
    std::string geometryName;
};

} // namespace sinew
