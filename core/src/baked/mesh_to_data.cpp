#include "bake/surface/vertex_split.hpp"
#include "baked/parts.hpp"

#include <core/baked/mesh.hpp>

#include <numeric>

namespace sinew::detail {
namespace {

template <typename T>
std::vector<T> inSourceOrder(const BakedSubmesh& submesh, std::span<const T> values, std::size_t width = 1) {
    std::vector<T> ordered(values.size());
    for (std::size_t vertex = 0; vertex < values.size() / width; ++vertex) {
        std::copy_n(&values[vertex * width], width, &ordered[submesh.source[vertex] * width]);
    }
    return ordered;
}

std::vector<std::uint32_t> sourceIndices(const BakedSubmesh& submesh, std::span<const std::uint32_t> indices) {
    std::vector<std::uint32_t> mapped(indices.size());
    std::transform(indices.begin(), indices.end(), mapped.begin(),
                   [&](std::uint32_t at) { return submesh.source[at]; });
    return mapped;
}

void readVertices(const BakedSubmesh& submesh, SubmeshData& data) {
    const std::size_t count = submesh.source.size();
    data.positions.resize(count);
    data.normals.resize(count);
    data.tangents.resize(submesh.tangents.empty() ? 0 : count);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const std::size_t lane = laneOfVertex(vertex, count);
        const std::uint32_t source = submesh.source[vertex];
        data.positions[source] = readVector(submesh.blocks, lane);
        data.normals[source] = readVector(submesh.blocks, lane, 3);
        if (!data.tangents.empty()) {
            data.tangents[source].head<3>() = readVector(submesh.tangents, lane);
            data.tangents[source].w() = submesh.tangents[lane / laneCount][3][lane % laneCount];
        }
    }
    for (std::size_t set = 0; set < submesh.uvSets; ++set) {
        data.uvSets.push_back(inSourceOrder(submesh, submesh.uvs(set)));
    }
    data.colors = inSourceOrder(submesh, submesh.colorData);
    for (const auto& [name, width, values] : submesh.attributeList) {
        data.attributes.push_back({std::string{name}, width, inSourceOrder(submesh, values, width)});
    }
}

/// A slot that is not in the skin belongs to the vertices that had no influences.
void readInfluences(const BakedSubmesh& submesh, const JointOfSlot& joints, SubmeshData& data) {
    if (joints.empty()) {
        return;
    }
    std::vector<std::uint32_t>& starts = data.influenceStarts;
    starts.resize(submesh.source.size() + 1);
    forEachInfluence(submesh, [&](std::size_t vertex, std::uint32_t slot, float /*weight*/) {
        starts[submesh.source[vertex] + 1] += joints.contains(slot) ? 1 : 0;
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    data.influences.resize(starts.back());
    std::vector<std::uint32_t> next = starts;
    forEachInfluence(submesh, [&](std::size_t vertex, std::uint32_t slot, float weight) {
        if (const auto joint = joints.find(slot); joint != joints.end()) {
            data.influences[next[submesh.source[vertex]]++] = {joint->second, weight};
        }
    });
}

MorphTargetData readMorphTarget(const BakedSubmesh& submesh, std::uint32_t index) {
    const MorphTarget& target = submesh.morphTargets[index];
    const bool hasTangents = !submesh.morphTangents.empty() && submesh.tangentUvSet < 0 &&
                             !std::ranges::binary_search(submesh.derivedTangentTargets, index);
    std::vector<std::pair<std::uint32_t, std::size_t>> moved; // source vertex, lane of morphOffsets
    for (std::size_t entry = target.first; entry < target.end; ++entry) {
        const std::size_t first = verticesInBlocks(submesh.morphBlocks[entry], submesh.source.size());
        const std::size_t end = verticesInBlocks(submesh.morphBlocks[entry] + 1, submesh.source.size());
        for (std::size_t vertex = first; vertex < end; ++vertex) {
            moved.emplace_back(submesh.source[vertex], entry * laneCount + vertex - first);
        }
    }
    std::sort(moved.begin(), moved.end());
    MorphTargetData data{.morph = target.morph};
    for (const auto& [vertex, lane] : moved) {
        const Vector3 position = readVector(submesh.morphOffsets, lane);
        const Vector3 normal = submesh.flatShaded ? Vector3::Zero() : readVector(submesh.morphOffsets, lane, 3);
        const Vector3 tangent = hasTangents ? readVector(submesh.morphTangents, lane) : Vector3::Zero();
        if (position != Vector3::Zero() || normal != Vector3::Zero() || tangent != Vector3::Zero()) {
            data.vertices.push_back(vertex);
            data.positions.push_back(position);
            data.normals.insert(data.normals.end(), submesh.flatShaded ? 0 : 1, normal);
            data.tangents.insert(data.tangents.end(), hasTangents ? 1 : 0, tangent);
        }
    }
    return data;
}

void readLod(const BakedSubmesh& submesh, SubmeshData& data) {
    for (std::size_t step = 0; step < submesh.collapses.size(); ++step) {
        const auto before = step + 1 < submesh.collapses.size()
                                ? submesh.collapses[step + 1].trianglesLeft
                                : static_cast<std::uint32_t>(submesh.triangles.size() / 3);
        data.collapses.push_back({submesh.collapses[step].target, before - submesh.collapses[step].trianglesLeft});
    }
    std::size_t start = 0;
    for (const std::uint32_t end : submesh.levelEnds) {
        data.lodIndices.push_back(sourceIndices(submesh, submesh.levelIndices.subspan(start, end - start)));
        start = end;
    }
    for (const LevelError& level : submesh.levelErrors) {
        data.lodErrors.push_back(level.error);
    }
}

SubmeshData toSubmeshData(const BakedSubmesh& submesh, const JointOfSlot& joints) {
    SubmeshData data{
        .materialThread = submesh.thread, .extras = std::string{submesh.extrasText}, .flatShaded = submesh.flatShaded};
    readVertices(submesh, data);
    readInfluences(submesh, joints, data);
    readLod(submesh, data);
    data.indices = sourceIndices(submesh, submesh.triangles);
    for (std::uint32_t target = 0; target < submesh.morphTargets.size(); ++target) {
        data.morphTargets.push_back(readMorphTarget(submesh, target));
    }
    for (const SpringData& spring : submesh.springs) {
        data.springs.push_back(
            {submesh.source[spring.first], submesh.source[spring.second], spring.coefficient, spring.restLength});
    }
    data.clothWeights = inSourceOrder(submesh, submesh.clothWeights);
    if (submesh.flatShaded) {
        data.normals.clear();
    }
    if (submesh.tangentUvSet >= 0) {
        data.tangents.clear();
        data.tangentUvSet = submesh.tangentUvSet;
    }
    if (!submesh.firstCopies.empty()) {
        return joinCopies(data, submesh.firstCopies);
    }
    return data;
}

} // namespace

MeshData toMeshData(const BakedMesh& mesh, const JointOfSlot& joints) {
    MeshData data{.name = std::string{mesh.nameText},
                  .skin = mesh.skin,
                  .bone = mesh.bone,
                  .attached = mesh.attached,
                  .extras = std::string{mesh.extrasText},
                  .geometryName = std::string{mesh.geometryNameText}};
    for (const BakedSubmesh& submesh : mesh.submeshes) {
        data.submeshes.push_back(toSubmeshData(submesh, joints));
    }
    return data;
}

} // namespace sinew::detail
