#pragma once

#include <core/baked/block_layout.hpp>
#include <core/baked/cloth_surface.hpp>
#include <core/baked/storage.hpp>
#include <sinew/core/core_mesh.hpp>
#include <sinew/core/mesh_data.hpp>

namespace sinew::detail {

/// The blocks that one morph moves: entries `first` up to `end` of morphBlocks and morphOffsets.
struct MorphTarget {
    std::uint32_t morph;
    std::uint32_t first;
    std::uint32_t end;
    float maxOffset; // the longest position offset
};

/// A vertex that a progressive mesh can drop. Vertex numbers are the source's, in which the last goes first.
struct CollapseStep {
    std::int32_t target;
    std::int32_t jump; // a vertex further down the chain of targets, so that following it takes log n steps
    std::uint32_t trianglesLeft;
};

/// What is recorded of a fixed LOD level.
struct LevelError {
    float error;    // in model units
    float lodLevel; // the highest at which it is drawn
};

/// A box around the vertices that one palette slot moves, in the mesh's space but aligned with the bone.
struct SlotBox {
    std::uint32_t slot;
    Matrix3x4 frame; // maps the cube from -1 to 1 onto the box
};

/// A spring as the solver takes it, between baked vertices.
struct ClothLink {
    std::uint32_t free;
    std::uint32_t other;
    float restLength;
    float share; // of the correction that `free` takes: 1 if `other` is pinned, or else 0.5
};

using ClothEdge = std::array<std::uint32_t, 2>;

/// Springs, links and edges name only the first copy of a split vertex. The others go wherever that one goes.
struct ClothCopy {
    std::uint32_t copy;
    std::uint32_t original;
};

/// How far a squared length may be from 1 and still count as 1: a few roundings.
inline constexpr float unitLengthTolerance = 4e-6F;

struct SubmeshLayout {
    std::span<const VertexBlock> blocks;
    std::span<const std::uint32_t> boneCounts; // by block
    std::span<const std::uint32_t> slots;      // each block's bones in turn
    std::span<const Lanes> weights;            // one for each of those, except in rigid blocks
    std::span<const std::uint32_t> source;     // by baked vertex; a permutation, which counts copies too
    std::span<const MorphTarget> morphTargets;
    std::span<const std::uint32_t> morphBlocks; // ascending within a target
    std::span<const VertexBlock> morphOffsets;
    std::span<const TangentBlock> tangents;
    std::span<const std::uint32_t> triangles;
    std::span<const Vector2> uvData; // set after set
    std::span<const Vector4> colorData;
    std::uint32_t uvSets = 0;
    std::int32_t thread = -1;
    bool unitNormals = false; // found, not stored

    // A LOD level keeps the vertices below some rank, and is drawn from the blocks whose entry here is below it.
    // With collapses a vertex's rank is its source index; with fixed levels, how many coarser ones lack it.
    std::span<const std::uint32_t> blockRanks; // ascending; empty without LOD
    std::span<const CollapseStep> collapses;
    std::span<const std::uint32_t> bakedVertices; // the inverse of `source`; only with collapses
    std::span<const std::uint32_t> levelEnds;     // into levelIndices
    std::span<const std::uint32_t> levelIndices;
    std::span<const LevelError> levelErrors; // beside levelEnds, or empty; they lie in the mesh's `lod`

    std::span<const SpringData> springs; // in their source order, between baked vertices
    std::span<const float> clothWeights;
    std::span<const ClothLink> clothLinks; // see scheduleSprings
    std::span<const ClothEdge> clothEdges; // what collides; empty without springs

    // The rest lies in the mesh's annex, which most meshes lack.
    std::span<const TangentOffsetBlock> morphTangents;    // beside morphOffsets, or empty
    std::span<const std::uint32_t> derivedTangentTargets; // whose tangent offsets the source did not have; ascending

    // These are empty unless a vertex was split. Its copies then have consecutive numbers in `source`.
    std::span<const std::uint32_t> origins;     // by baked vertex: its index in the SubmeshData
    std::span<const std::uint32_t> firstCopies; // by that index, and then the count of all
    std::span<const ClothCopy> clothCopies;     // ascending; empty without springs
    std::uint32_t sourceCollapses = 0;          // how many the SubmeshData had

    bool flatShaded = false;
    std::int32_t tangentUvSet = -1; // set if toData() is to give this in place of the tangents
    std::string_view extrasText;
    std::span<const CoreAttribute> attributeList;

    template <typename Archive>
    void visit(Archive& archive) {
        archive(thread, uvSets, source, blocks, boneCounts, slots, weights, tangents, uvData, colorData, triangles,
                morphTargets, morphBlocks, morphOffsets, blockRanks, collapses, bakedVertices, levelEnds, levelIndices,
                springs, clothWeights, clothLinks, clothEdges);
    }

    /// Followed in the bytes by the number of its attributes.
    template <typename Archive>
    void visitAnnex(Archive& archive) {
        archive(extrasText, flatShaded, tangentUvSet, origins, firstCopies, sourceCollapses, clothCopies, morphTangents,
                derivedTangentTargets);
    }
};

/// How many of its collapses a progressive submesh takes at a LOD level from 0 to 1. The copies of a vertex leave
/// together, or a crack would open between them.
inline std::size_t collapsesAt(const SubmeshLayout& submesh, float level) {
    const std::span<const std::uint32_t> firsts = submesh.firstCopies;
    const std::size_t steps = firsts.empty() ? submesh.collapses.size() : submesh.sourceCollapses;
    const auto taken = std::min(steps, static_cast<std::size_t>((1.0F - level) * static_cast<float>(steps)));
    return firsts.empty() ? taken : firsts.back() - firsts[firsts.size() - 1 - taken];
}

/// How far down its fixed levels a submesh goes at a LOD level from 0 to 1; 0 is full detail. Without errors, that is
/// to the coarsest that still has that share of its own triangles.
inline std::size_t fixedLevelsAt(const SubmeshLayout& submesh, float level) {
    const float wanted = level * static_cast<float>(submesh.triangles.size());
    std::size_t taken = 0;
    for (std::uint32_t start = 0; taken < submesh.levelEnds.size(); start = submesh.levelEnds[taken++]) {
        if (submesh.levelErrors.empty() ? static_cast<float>(submesh.levelEnds[taken] - start) < wanted
                                        : submesh.levelErrors[taken].lodLevel < level) {
            break;
        }
    }
    return taken;
}

/// The triangles that are left after `taken` fixed levels.
inline std::span<const std::uint32_t> fixedLevel(const SubmeshLayout& submesh, std::size_t taken) {
    const std::uint32_t start = taken > 1 ? submesh.levelEnds[taken - 2] : 0;
    return taken == 0 ? submesh.triangles : submesh.levelIndices.subspan(start, submesh.levelEnds[taken - 1] - start);
}

struct BakedSubmesh : CoreSubmesh, SubmeshLayout {
    ClothSurface clothSurface; // found, not stored
};

/// Followed in the bytes by the number of submeshes, and each of them.
struct MeshLayout {
    std::string_view nameText;
    std::int32_t skin = -1;
    std::int32_t bone = -1;
    bool attached = true;
    std::span<const SlotBox> boxes;
    float minWeightSum = 1.0F; // of any vertex
    float maxWeightSum = 1.0F;
    std::uint32_t maxInfluences = 1;

    template <typename Archive>
    void visit(Archive& archive) {
        archive(nameText, skin, bone, attached, minWeightSum, maxWeightSum, maxInfluences, boxes);
    }
};

struct BakedMesh : CoreMesh, MeshLayout {
    Buffer<BakedSubmesh> submeshes;
    Storage storage;
    /// The two texts below, the list of all attributes, and each submesh's part. Empty if it would hold nothing.
    Storage annex;
    Storage lod; // each submesh's levelErrors; empty if none has any
    std::string_view geometryNameText;
    std::string_view extrasText;
    Buffer<CoreAttribute> attributes;
};

inline const BakedSubmesh& baked(const CoreSubmesh& submesh) {
    return static_cast<const BakedSubmesh&>(submesh);
}

inline const BakedMesh& baked(const CoreMesh& mesh) {
    return static_cast<const BakedMesh&>(mesh);
}

/// Three rows of the blocks, from `firstRow` on, at one lane (see laneOfVertex).
template <typename Block>
Vector3 readVector(std::span<const Block> blocks, std::size_t lane, std::size_t firstRow = 0) {
    const Block& block = blocks[lane / laneCount];
    const std::size_t at = lane % laneCount;
    return {block[firstRow][at], block[firstRow + 1][at], block[firstRow + 2][at]};
}

/// Calls visit(bakedVertex, slot, weight) for every weight above 0, vertex by vertex.
template <typename Visit>
void forEachInfluence(const SubmeshLayout& submesh, const Visit& visit) {
    const std::uint32_t* slots = submesh.slots.data();
    const Lanes* weights = submesh.weights.data();
    for (std::size_t block = 0, vertex = 0; block < submesh.blocks.size(); ++block) {
        const std::size_t bones = submesh.boneCounts[block];
        const std::size_t end = verticesInBlocks(block + 1, submesh.source.size());
        for (std::size_t lane = 0; vertex < end; ++lane, ++vertex) {
            if (bones == rigidBlock) {
                visit(vertex, slots[0], 1.0F);
            }
            for (std::size_t bone = 0; bone < bones; ++bone) {
                if (weights[bone][lane] > 0.0F) {
                    visit(vertex, slots[bone], weights[bone][lane]);
                }
            }
        }
        slots += std::max<std::size_t>(bones, 1);
        weights += bones;
    }
}

} // namespace sinew::detail
