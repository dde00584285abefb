#include "bake/surface/tangents.hpp"

#include "bake/surface/morph_offsets.hpp"
#include "bake/surface/tangent_groups.hpp"

#include <algorithm>

namespace sinew::detail {
namespace {

/// The group of each vertex after the split. One whose corners have no direction borrows it from an equal vertex, or
/// from another corner of its triangles. Failing that it gets an empty group, which a morph may yet fill.
std::vector<std::uint32_t> groupsOfVertices(const SubmeshData& data, const TextureMapping& mapping,
                                            std::span<const std::uint32_t> firstCopies, TangentGroups& found) {
    std::vector<std::uint32_t> groups = originsOf(firstCopies);
    std::ranges::for_each(groups, [&](std::uint32_t& origin) { origin = found.spare[origin]; });
    for (std::size_t corner = 0; corner < data.indices.size(); ++corner) {
        if (found.ofCorner[corner] != anyCopy) {
            groups[data.indices[corner]] = static_cast<std::uint32_t>(found.ofCorner[corner]);
        }
    }
    const std::vector<std::uint32_t> neighbourGroups = groups;
    std::vector<bool> leftHanded(groups.size());
    for (std::size_t corner = 0; corner < data.indices.size(); ++corner) {
        const std::uint32_t vertex = data.indices[corner];
        if (groups[vertex] == 0) {
            const std::uint32_t* others = &data.indices[corner - corner % 3];
            groups[vertex] =
                std::max({neighbourGroups[others[0]], neighbourGroups[others[1]], neighbourGroups[others[2]]});
            leftHanded[vertex] = mapping.handedness(others, restTriangle(data, data.indices, corner / 3)) < 0;
        }
    }
    for (std::size_t vertex = 0; vertex < groups.size(); ++vertex) {
        if (groups[vertex] == 0) {
            groups[vertex] = static_cast<std::uint32_t>(found.groups.size());
            found.groups.push_back({.handedness = leftHanded[vertex] ? -1 : 1});
        }
    }
    return groups;
}

Vector3d restNormal(const SubmeshData& data, std::uint32_t vertex) {
    return unitOrZero(data.normals[vertex].cast<double>());
}

Vector3d restTangent(const SubmeshData& data, std::uint32_t vertex) {
    return data.tangents[vertex].head<3>().cast<double>();
}

Vector3d tangentOf(const Vector3d& sum, const Vector3d& normal) {
    return unitOrZero(projectOntoPlane(sum, normal), tangentEpsilon);
}

/// Sums the corners again where a target changes them.
class TangentMorpher {
public:
    TangentMorpher(const SubmeshData& data, const TextureMapping& mapping, std::span<const TangentGroup> groups,
                   std::span<const std::uint32_t> groupOfVertex, ByteBudget budget)
        : data_(data), mapping_(mapping), groups_(groups), groupOfVertex_(groupOfVertex),
          members_(groupOfVertex, groups.size()), surface_(data, budget), budget_(budget), changed_(groups.size()),
          sums_(groups.size()) {}

    Result<MorphTargetData> withOffsets(const MorphTargetData& target) {
        SINEW_TRY(surface_.select(target));
        changed_.clear();
        std::ranges::for_each(target.vertices, [&](std::uint32_t vertex) { sumAt(vertex); });
        std::ranges::for_each(surface_.triangles(), [&](std::uint32_t triangle) { replaceCorners(triangle); });
        DirectionOffsets offsets;
        for (const std::uint32_t group : changed_.items()) {
            SINEW_TRY(budget_.spend(members_[group].size() * bytesPerOffset));
            for (const std::uint32_t vertex : members_[group]) {
                const Vector3d normal = surface_.normal(vertex, 1.0);
                const Vector3d before = restTangent(data_, vertex);
                const Vector3d halfway = tangentOf(sums_[group].halfway, surface_.normal(vertex, 0.5));
                const Vector3d after = tangentOf(sums_[group].full, normal);
                offsets.add(vertex,
                            after != Vector3d::Zero()
                                ? offsetThrough(unitOrZero(before), halfway, after)
                                : Vector3d{rotateWithNormal(before, restNormal(data_, vertex), normal) - before});
            }
        }
        return std::move(offsets).mergedInto(target, &MorphTargetData::tangents);
    }

private:
    MorphedSum& sumAt(std::uint32_t vertex) {
        const std::uint32_t group = groupOfVertex_[vertex];
        if (changed_.insert(group)) {
            sums_[group] = {groups_[group].sum, groups_[group].sum};
        }
        return sums_[group];
    }

    void replaceCorners(std::size_t triangle) {
        const std::uint32_t* vertices = &data_.indices[3 * triangle];
        const Triangle3d before = restTriangle(data_, data_.indices, triangle);
        const Triangle3d halfway = surface_.corners(triangle, 0.5);
        const Triangle3d after = surface_.corners(triangle, 1.0);
        const Vector3d alongBefore = mapping_.alongU(vertices, before);
        const Vector3d alongHalfway = mapping_.alongU(vertices, halfway);
        const Vector3d alongAfter = mapping_.alongU(vertices, after);
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t vertex = vertices[corner];
            const Vector3d old = cornerTangent(alongBefore, before, corner, restNormal(data_, vertex));
            MorphedSum& sum = sumAt(vertex);
            sum.halfway += cornerTangent(alongHalfway, halfway, corner, surface_.normal(vertex, 0.5)) - old;
            sum.full += cornerTangent(alongAfter, after, corner, surface_.normal(vertex, 1.0)) - old;
        }
    }

    const SubmeshData& data_;
    const TextureMapping& mapping_;
    std::span<const TangentGroup> groups_;
    std::span<const std::uint32_t> groupOfVertex_;
    Buckets members_;
    MorphedSurface surface_;
    ByteBudget budget_;
    IndexSet changed_;
    std::vector<MorphedSum> sums_; // by group; only those that are changed mean anything
};

} // namespace

Result<std::vector<std::uint32_t>> addTangents(SubmeshData& data, std::size_t uvSet, ByteBudget budget) {
    TangentGroups found = groupCorners(data, uvSet);
    VertexSplit split = planSplit(data, found.ofCorner);
    if (split.addsCopies()) {
        Result<SubmeshData> copied = applySplit(data, split, budget);
        SINEW_TRY(copied);
        data = std::move(*copied);
    }
    const TextureMapping mapping{data, uvSet};
    const std::vector<std::uint32_t> groups = groupsOfVertices(data, mapping, split.firstCopies, found);
    data.tangents.resize(groups.size());
    for (std::uint32_t vertex = 0; vertex < groups.size(); ++vertex) {
        const TangentGroup& group = found.groups[groups[vertex]];
        const Vector3d normal = restNormal(data, vertex);
        Vector3d tangent = tangentOf(group.sum, normal);
        if (tangent == Vector3d::Zero()) {
            tangent = normal == Vector3d::Zero() ? Vector3d::UnitX() : normal.unitOrthogonal();
        }
        data.tangents[vertex].head<3>() = tangent.cast<float>();
        data.tangents[vertex].w() = static_cast<float>(group.handedness);
    }
    if (!data.morphTargets.empty()) {
        TangentMorpher morpher{data, mapping, found.groups, groups, budget};
        for (MorphTargetData& target : data.morphTargets) {
            Result<MorphTargetData> completed = morpher.withOffsets(target);
            SINEW_TRY(completed);
            target = std::move(*completed);
        }
    }
    return std::move(split.firstCopies);
}

bool needsTangentOffsets(const SubmeshData& data, const MorphTargetData& target) {
    return !data.tangents.empty() && !data.normals.empty() && target.tangents.empty() && !target.normals.empty();
}

MorphTargetData withRotatedTangents(const SubmeshData& data, const MorphTargetData& target) {
    DirectionOffsets offsets;
    for (std::size_t entry = 0; entry < target.vertices.size(); ++entry) {
        if (const std::uint32_t vertex = target.vertices[entry]; target.normals[entry] != Vector3::Zero()) {
            const Vector3d normal = data.normals[vertex].cast<double>();
            const Vector3d tangent = restTangent(data, vertex);
            offsets.add(vertex,
                        rotateWithNormal(tangent, normal, normal + target.normals[entry].cast<double>()) - tangent);
        }
    }
    return std::move(offsets).mergedInto(target, &MorphTargetData::tangents);
}

} // namespace sinew::detail
