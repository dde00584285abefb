#include "pipeline/lod/figure.hpp"

#include "pipeline/lod/poses.hpp"

#include <core/data/influences.hpp>
#include <core/data/rest_mirrors.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

namespace sinew::detail {
namespace {

void appendPosed(const SubmeshData& submesh, std::span<const Matrix3x4> palette, const Matrix3x4& rigid,
                 std::span<const float> morphWeights, std::vector<Vector3>& places) {
    const std::size_t first = places.size();
    places.insert(places.end(), submesh.positions.begin(), submesh.positions.end());
    for (const MorphTargetData& target : submesh.morphTargets) {
        for (std::size_t entry = 0; entry < target.vertices.size() && morphWeights[target.morph] != 0.0F; ++entry) {
            places[first + target.vertices[entry]] += morphWeights[target.morph] * target.positions[entry];
        }
    }
    for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
        Vector3& place = places[first + vertex];
        Vector3 sum = Vector3::Zero();
        bool skinned = false;
        for (const auto [joint, weight] : influencesOf(submesh, vertex)) {
            if (weight > 0.0F) {
                sum += weight * transformPoint(palette[joint], place);
                skinned = true;
            }
        }
        place = skinned ? sum : transformPoint(rigid, place);
        place = place.allFinite() ? place : Vector3::Zero();
    }
}

Movers moversOf(const ModelData& data, std::span<const Figure::Part> parts) {
    Movers movers{std::vector<bool>(data.bones.size()), std::vector<bool>(data.morphs.size())};
    const auto addWithAncestors = [&](std::int32_t bone) {
        for (; bone >= 0 && !movers.bones[bone]; bone = data.bones[bone].parent) {
            movers.bones[bone] = true;
        }
    };
    std::int32_t lastSkin = -1;
    for (const Figure::Part& part : parts) {
        const MeshData& mesh = data.meshes[part.mesh];
        addWithAncestors(mesh.bone);
        if (mesh.skin >= 0 && std::exchange(lastSkin, mesh.skin) != mesh.skin) {
            movers.skinned = true;
            for (const JointData& joint : data.skins[mesh.skin].joints) {
                addWithAncestors(static_cast<std::int32_t>(joint.bone));
            }
        }
        for (const MorphTargetData& target : part.submesh->morphTargets) {
            movers.morphs[target.morph] = true;
        }
    }
    return movers;
}

const MaterialData* materialOf(const ModelData& data, std::int32_t thread) {
    auto index = static_cast<std::size_t>(thread);
    if (!data.materialSets.empty()) {
        const std::vector<std::int32_t>& set = data.materialSets.front().materials;
        index = index < set.size() ? static_cast<std::size_t>(set[index]) : data.materials.size();
    }
    return index < data.materials.size() ? &data.materials[index] : nullptr;
}

Bounds boundsOf(const std::vector<Vector3>& places) {
    Bounds box;
    std::ranges::for_each(places, [&](const Vector3& place) { box.extend(place); });
    return box;
}

/// `places` has every vertex of every part.
Bounds attachedBoundsOf(std::span<const Figure::Part> parts, std::span<const Vector3> places) {
    Bounds box;
    for (const Figure::Part& part : parts) {
        const std::size_t count = part.submesh->positions.size();
        std::ranges::for_each(places.first(part.attached ? count : 0),
                              [&](const Vector3& place) { box.extend(place); });
        places = places.subspan(count);
    }
    return box;
}

float longestSideOf(const Bounds& box) {
    return box.empty() ? 0.0F : std::min((box.max - box.min).maxCoeff(), 1e30F);
}

} // namespace

std::vector<Vector3> placesIn(const ModelData& data, std::span<const SubmeshPlace> members, const TrialPose& pose) {
    std::vector<Vector3> places;
    std::vector<Matrix3x4> palette;
    std::int32_t paletteSkin = -1;
    for (const SubmeshPlace& member : members) {
        const MeshData& mesh = data.meshes[member.mesh];
        if (mesh.skin >= 0 && std::exchange(paletteSkin, mesh.skin) != mesh.skin) {
            palette.clear();
            for (const JointData& joint : data.skins[mesh.skin].joints) {
                palette.push_back(compose(pose.bones[joint.bone], joint.inverseBind));
            }
        }
        const Matrix3x4 rigid = mesh.bone < 0 ? Matrix3x4::Identity() : pose.bones[mesh.bone];
        appendPosed(mesh.submeshes[member.submesh], palette, rigid, pose.morphWeights, places);
    }
    return places;
}

std::vector<Vector3> facingsOf(const SubmeshData& submesh) {
    std::vector<Vector3> sums(submesh.positions.size(), Vector3::Zero());
    for (std::size_t first = 0; first < submesh.indices.size(); first += 3) {
        const auto corners = std::span{submesh.indices}.subspan(first, 3);
        const Vector3 facing = facingOf(submesh, corners[0], corners[1], corners[2]);
        std::ranges::for_each(corners, [&](std::uint32_t vertex) { sums[vertex] += facing; });
    }
    std::ranges::for_each(sums, [](Vector3& sum) { sum.stableNormalize(); });
    return sums;
}

Figure::Figure(const ModelData& data, std::span<const SubmeshPlace> members) : up(data.up) {
    const RestMirrors mirrors{data};
    std::size_t vertices = 0;
    for (const SubmeshPlace& member : members) {
        const MeshData& mesh = data.meshes[member.mesh];
        const SubmeshData& submesh = mesh.submeshes[member.submesh];
        parts.push_back({&submesh, member.mesh, mesh.attached, materialOf(data, submesh.materialThread),
                         mirrors.mirror(mesh, submesh)});
        vertices += submesh.positions.size();
    }
    // A very large mesh gets fewer poses, for the sake of memory.
    const std::vector<TrialPose> trials =
        chooseTrialPoses(data, moversOf(data, parts), std::clamp<std::size_t>(2'000'000 / (vertices + 1), 1, 12));
    for (const TrialPose& trial : trials) {
        poses.push_back(placesIn(data, members, trial));
        bodyPoses += trial.showsMorphs ? 0 : 1;
    }
    size = longestSideOf(attachedBoundsOf(parts, poses.front()));
    for (std::size_t pose = 0; pose < poses.size() && !(size > 1e-30F); ++pose) { // it shows nothing at rest
        size = longestSideOf(boundsOf(poses[pose]));
    }
    size = size > 1e-30F ? size : 1.0F;

    constexpr float furthest = 1e3F;
    constexpr float cellsPerSize = 16384.0F;
    std::vector<std::uint64_t> hashes(vertices);
    const Vector3 restCenter = boundsOf(poses.front()).center();
    for (std::size_t pose = 0; pose < poses.size(); ++pose) {
        std::vector<Vector3>& places = poses[pose];
        const Vector3 center = pose < bodyPoses ? boundsOf(places).center() : restCenter;
        for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
            places[vertex] = ((places[vertex] - center) / size).cwiseMax(-furthest).cwiseMin(furthest);
            for (const float coordinate : places[vertex]) {
                hashes[vertex] = withCell(hashes[vertex], cellsPerSize * coordinate);
            }
        }
    }
    std::unordered_map<std::uint64_t, std::uint32_t> pointOfHash;
    std::size_t vertex = 0;
    for (Part& part : parts) {
        for (; part.points.size() < part.submesh->positions.size(); ++vertex) {
            const auto [entry, isNew] = pointOfHash.try_emplace(hashes[vertex], pointOfHash.size());
            part.points.push_back(entry->second);
            for (std::size_t pose = 0; pose < poses.size() && isNew; ++pose) {
                poses[pose][entry->second] = poses[pose][vertex];
            }
        }
    }
    std::ranges::for_each(poses, [&](std::vector<Vector3>& places) { places.resize(pointOfHash.size()); });
}

void Figure::appendSides(std::size_t part, const Corners& points, std::vector<Corners>& sides) const {
    if (!parts[part].mirrored || parts[part].isTwoSided()) {
        sides.push_back(points);
    }
    if (parts[part].mirrored || parts[part].isTwoSided()) {
        sides.push_back({points[0], points[2], points[1]});
    }
}

void Figure::appendPoints(std::size_t part, const Indices& indices, std::vector<Corners>& triangles) const {
    const Indices& points = parts[part].points;
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        triangles.push_back({points[indices[first]], points[indices[first + 1]], points[indices[first + 2]]});
    }
}

} // namespace sinew::detail
