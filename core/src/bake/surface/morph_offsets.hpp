#pragma once

#include "base/byte_budget.hpp"

#include <core/base/buckets.hpp>
#include <core/math/rotations.hpp>
#include <sinew/core/mesh_data.hpp>

// Works out what a morph target does to a surface, at a cost that depends only on how much of it the target touches.

namespace sinew::detail {

using OffsetList = std::vector<Vector3> MorphTargetData::*;
inline constexpr std::array<OffsetList, 3> allOffsetLists{&MorphTargetData::positions, &MorphTargetData::normals,
                                                          &MorphTargetData::tangents};

/// The least that a moved vertex adds to the baked data.
inline constexpr std::size_t bytesPerOffset = 2 * sizeof(Vector3);

/// Zero if the target has no such list.
inline Vector3 offsetAt(const MorphTargetData& target, OffsetList list, std::size_t entry) {
    return (target.*list).empty() ? Vector3::Zero() : (target.*list)[entry];
}

/// Files often list every vertex, with zeros for most.
inline bool changesVertex(const MorphTargetData& target, std::size_t entry) {
    return target.positions[entry] != Vector3::Zero() ||
           offsetAt(target, &MorphTargetData::normals, entry) != Vector3::Zero() ||
           offsetAt(target, &MorphTargetData::tangents, entry) != Vector3::Zero();
}

/// What to add to the unit vector `rest` so that it points along the unit vector `full` at weight 1, and as nearly as
/// it can along `halfway` at weight 0.5.
Vector3d offsetThrough(const Vector3d& rest, const Vector3d& halfway, const Vector3d& full);

/// A sum over the morphed surface, at the two weights that offsetThrough() needs.
struct MorphedSum {
    Vector3d halfway;
    Vector3d full;
};

/// How directions change, by vertex.
class DirectionOffsets {
public:
    /// Each vertex at most once. A change that is only rounding is left out.
    void add(std::uint32_t vertex, const Vector3d& offset);

    /// The target with these as one of its lists, and without the vertices that it does not change.
    [[nodiscard]] MorphTargetData mergedInto(const MorphTargetData& target, OffsetList list) &&;

private:
    std::vector<std::pair<std::uint32_t, Vector3>> offsets_;
};

/// A set of indices that is emptied in time proportional to its size.
class IndexSet {
public:
    explicit IndexSet(std::size_t count) : held_(count) {}

    /// Tells whether it is new.
    bool insert(std::uint32_t index);
    void clear();
    [[nodiscard]] std::span<const std::uint32_t> items() const { return items_; }

private:
    std::vector<bool> held_;
    std::vector<std::uint32_t> items_;
};

Triangle3d restTriangle(const SubmeshData& data, std::span<const std::uint32_t> indices, std::size_t triangle);

/// A submesh under one target at a time.
class MorphedSurface {
public:
    MorphedSurface(const SubmeshData& data, ByteBudget budget);

    /// The target must stay as it is while the calls below are used. It fails once the targets together have touched
    /// more of the surface than could be baked.
    Result<void> select(const MorphTargetData& target);

    /// Those with a corner that the target changes.
    [[nodiscard]] std::span<const std::uint32_t> triangles() const { return triangles_.items(); }
    [[nodiscard]] Triangle3d corners(std::size_t triangle, double weight) const;
    /// Of unit length, or zero. The submesh must have normals.
    [[nodiscard]] Vector3d normal(std::uint32_t vertex, double weight) const;

private:
    [[nodiscard]] Vector3d offset(OffsetList list, std::uint32_t vertex) const;

    const SubmeshData& data_;
    ByteBudget budget_;
    Buckets cornersAt_;
    const MorphTargetData* target_ = nullptr;
    std::vector<std::uint32_t> entries_; // by vertex; those that the target does not list hold anything
    IndexSet triangles_;
};

} // namespace sinew::detail
