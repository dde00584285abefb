#include "bake/surface/normals.hpp"

#include "bake/surface/morph_offsets.hpp"

#include <core/base/checksum.hpp>

#include <algorithm>

namespace sinew::detail {
namespace {

/// By vertex: the sum of its triangles' area normals.
std::vector<Vector3d> sumAreaNormals(const SubmeshData& data) {
    std::vector<Vector3d> sums(data.positions.size(), Vector3d::Zero());
    for (std::size_t triangle = 0; triangle < data.indices.size() / 3; ++triangle) {
        const Vector3d normal = areaNormal(restTriangle(data, data.indices, triangle));
        for (const std::uint32_t vertex : std::span{data.indices}.subspan(3 * triangle, 3)) {
            sums[vertex] += normal;
        }
    }
    return sums;
}

Result<std::vector<MorphTargetData>> targetsWithNormals(const SubmeshData& data, std::span<const Vector3d> sums,
                                                        ByteBudget budget) {
    std::vector<MorphTargetData> targets;
    MorphedSurface surface{data, budget};
    IndexSet changed{sums.size()};
    std::vector<MorphedSum> morphedSums(sums.size());
    for (const MorphTargetData& target : data.morphTargets) {
        if (data.normals.empty() && !data.flatShaded && !target.normals.empty()) {
            targets.push_back(target);
            continue;
        }
        const MorphTargetData moves{target.morph, target.vertices, target.positions, {}, target.tangents};
        SINEW_TRY(surface.select(moves));
        changed.clear();
        for (const std::size_t triangle : surface.triangles()) {
            const Vector3d rest = areaNormal(restTriangle(data, data.indices, triangle));
            const Vector3d halfway = areaNormal(surface.corners(triangle, 0.5));
            const Vector3d full = areaNormal(surface.corners(triangle, 1.0));
            for (const std::uint32_t vertex : std::span{data.indices}.subspan(3 * triangle, 3)) {
                if (changed.insert(vertex)) {
                    morphedSums[vertex] = {sums[vertex], sums[vertex]};
                }
                morphedSums[vertex].halfway += halfway - rest;
                morphedSums[vertex].full += full - rest;
            }
        }
        DirectionOffsets offsets;
        for (const std::uint32_t vertex : changed.items()) {
            // Where the target shrinks the triangles to nothing, the normal stays.
            const auto& [halfway, full] = morphedSums[vertex];
            if (const Vector3d normal = unitOrZero(full, 1e-9 * lengthOf(sums[vertex])); normal != Vector3d::Zero()) {
                offsets.add(vertex, offsetThrough(unitOrZero(sums[vertex]), halfway, normal));
            }
        }
        targets.push_back(std::move(offsets).mergedInto(moves, &MorphTargetData::normals));
        SINEW_TRY(budget.spend(targets.back().vertices.size() * bytesPerOffset));
    }
    return targets;
}

void flipNormals(SubmeshData& data) {
    const auto negate = [](Vector3& normal) { normal = Vector3::Zero() - normal; };
    std::ranges::for_each(data.normals, negate);
    for (MorphTargetData& target : data.morphTargets) {
        std::ranges::for_each(target.normals, negate);
    }
}

/// A triangle's direction to within about 0.01 degrees, which hides the rounding in a flat face; 0 if it has no area.
std::uint64_t facingOf(const Triangle3d& triangle) {
    const Vector3d normal = unitOrZero(areaNormal(triangle));
    std::uint64_t facing = 0;
    for (const double component : normal) {
        facing = facing << 16U | static_cast<std::uint16_t>(std::lround(4096.0 * component));
    }
    return facing;
}

} // namespace

Result<void> addNormals(SubmeshData& data, bool mirrored, ByteBudget budget) {
    const std::vector<Vector3d> sums = sumAreaNormals(data);
    std::vector<Vector3> normals;
    normals.reserve(sums.size());
    for (const Vector3d& sum : sums) {
        normals.emplace_back(unitOrZero(sum).cast<float>());
    }
    if (!data.morphTargets.empty()) {
        Result<std::vector<MorphTargetData>> targets = targetsWithNormals(data, sums, budget);
        SINEW_TRY(targets);
        data.morphTargets = std::move(*targets);
    }
    data.normals = std::move(normals);
    data.flatShaded = false;
    if (mirrored) {
        flipNormals(data);
    }
    return {};
}

Result<std::vector<CornerLabel>> labelCreases(const SubmeshData& data, ByteBudget budget) {
    static_assert(anyCopy == 0, "which suits a triangle that never has an area");
    std::vector<std::uint64_t> atRest(data.indices.size() / 3);
    for (std::size_t triangle = 0; triangle < atRest.size(); ++triangle) {
        atRest[triangle] = facingOf(restTriangle(data, data.indices, triangle));
    }
    std::vector<CornerLabel> ofTriangles = atRest;
    MorphedSurface surface{data, budget};
    for (std::uint64_t target = 0; target < data.morphTargets.size(); ++target) {
        SINEW_TRY(surface.select(data.morphTargets[static_cast<std::size_t>(target)]));
        for (const std::uint32_t triangle : surface.triangles()) {
            if (const std::uint64_t facing = facingOf(surface.corners(triangle, 1.0)); facing != atRest[triangle]) {
                const std::array words{ofTriangles[triangle], target, facing};
                ofTriangles[triangle] = xxh64(std::as_bytes(std::span{words}));
            }
        }
    }
    std::vector<CornerLabel> labels(data.indices.size());
    for (std::size_t corner = 0; corner < labels.size(); ++corner) {
        labels[corner] = ofTriangles[corner / 3];
    }
    return labels;
}

} // namespace sinew::detail
