#include "baked/mesh.hpp"

#include "baked/archive.hpp"
#include "baked/shortcuts.hpp"
#include "validate_common.hpp"

#include <numeric>

namespace sinew {

using detail::baked;

std::size_t CoreSubmesh::vertexCount() const noexcept {
    return baked(*this).source.size();
}

std::span<const std::uint32_t> CoreSubmesh::sourceVertices() const noexcept {
    return baked(*this).source;
}

std::span<const std::uint32_t> CoreSubmesh::indices() const noexcept {
    return baked(*this).triangles;
}

std::size_t CoreSubmesh::uvSetCount() const noexcept {
    return baked(*this).uvSets;
}

std::span<const Vector2> CoreSubmesh::uvs(std::size_t set) const noexcept {
    return set < uvSetCount() ? baked(*this).uvData.subspan(set * vertexCount(), vertexCount())
                              : std::span<const Vector2>{};
}

std::span<const Vector4> CoreSubmesh::colors() const noexcept {
    return baked(*this).colorData;
}

bool CoreSubmesh::hasTangents() const noexcept {
    return baked(*this).tangents.size() == baked(*this).blocks.size();
}

std::size_t CoreSubmesh::springCount() const noexcept {
    return baked(*this).springs.size();
}

std::size_t CoreSubmesh::morphTargetCount() const noexcept {
    return baked(*this).morphTargets.size();
}

std::int32_t CoreSubmesh::materialThread() const noexcept {
    return baked(*this).thread;
}

std::string_view CoreMesh::name() const noexcept {
    return baked(*this).title;
}

std::size_t CoreMesh::submeshCount() const noexcept {
    return baked(*this).submeshes.size();
}

const CoreSubmesh& CoreMesh::submesh(std::size_t index) const noexcept {
    return baked(*this).submeshes[detail::checkedIndex("submesh", index, submeshCount())];
}

namespace detail {
namespace {

template <typename T>
std::vector<T> inSourceOrder(const BakedSubmesh& submesh, std::span<const T> values) {
    std::vector<T> ordered(values.size());
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
        ordered[submesh.source[vertex]] = values[vertex];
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

MorphTargetData readMorphTarget(const BakedSubmesh& submesh, const MorphTarget& target) {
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
        const Vector3 normal = readVector(submesh.morphOffsets, lane, 3);
        if (position != Vector3::Zero() || normal != Vector3::Zero()) {
            data.vertices.push_back(vertex);
            data.positions.push_back(position);
            data.normals.push_back(normal);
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
}

SubmeshData toSubmeshData(const BakedSubmesh& submesh, const JointOfSlot& joints) {
    SubmeshData data{.materialThread = submesh.thread};
    readVertices(submesh, data);
    readInfluences(submesh, joints, data);
    readLod(submesh, data);
    data.indices = sourceIndices(submesh, submesh.triangles);
    for (const MorphTarget& target : submesh.morphTargets) {
        data.morphTargets.push_back(readMorphTarget(submesh, target));
    }
    for (const SpringData& spring : submesh.springs) {
        data.springs.push_back(
            {submesh.source[spring.first], submesh.source[spring.second], spring.coefficient, spring.restLength});
    }
    data.clothWeights = inSourceOrder(submesh, submesh.clothWeights);
    return data;
}

} // namespace

Result<std::shared_ptr<const BakedMesh>> viewMesh(Storage storage, Allocator& allocator) {
    auto made = makeShared<BakedMesh>(allocator);
    SINEW_TRY(made);
    BakedMesh& mesh = **made;
    Reader reader{storage.bytes};
    mesh.visit(reader);
    constexpr std::size_t emptySubmeshBytes = 80;
    SINEW_TRY(allocate(mesh.submeshes, allocator, reader.count(emptySubmeshBytes), "a mesh"));
    for (BakedSubmesh& submesh : mesh.submeshes) {
        submesh.visit(reader);
        submesh.unitNormals = hasUnitNormals(submesh);
    }
    if (!reader.finished()) {
        return mismatchedSizes();
    }
    mesh.storage = std::move(storage);
    return *made;
}

MeshData toMeshData(const BakedMesh& mesh, const JointOfSlot& joints) {
    MeshData data{.name = std::string{mesh.title}, .skin = mesh.skin, .bone = mesh.bone, .attached = mesh.attached};
    for (const BakedSubmesh& submesh : mesh.submeshes) {
        data.submeshes.push_back(toSubmeshData(submesh, joints));
    }
    return data;
}

} // namespace detail
} // namespace sinew
