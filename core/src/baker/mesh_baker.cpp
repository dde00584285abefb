#include "baker/mesh_baker.hpp"

#include "baked/archive.hpp"
#include "baker/cloth_baker.hpp"
#include "baker/surface_frames.hpp"
#include "baker/vertex_order.hpp"

#include <map>

namespace sinew::detail {
namespace {

std::span<const Influence> influencesOf(const SubmeshData& data, std::size_t vertex) {
    if (data.influenceStarts.empty()) {
        return {};
    }
    return std::span{data.influences}.subspan(data.influenceStarts[vertex],
                                              data.influenceStarts[vertex + 1] - data.influenceStarts[vertex]);
}

/// Each vertex's palette slots, ascending and without repeats or zero weights. Every vertex has at least one.
class SlotWeights {
public:
    SlotWeights(const SubmeshData& data, const MeshBinding& binding) {
        std::vector<std::pair<std::uint32_t, float>> found;
        for (std::size_t vertex = 0; vertex < data.positions.size(); ++vertex) {
            found.clear();
            for (const Influence& influence : influencesOf(data, vertex)) {
                if (influence.weight > 0.0F) {
                    found.emplace_back(binding.skinSlots[influence.joint], influence.weight);
                }
            }
            if (found.empty()) {
                found.emplace_back(binding.rigidSlot, 1.0F);
            }
            std::sort(found.begin(), found.end());
            for (const auto& [slot, weight] : found) {
                if (slots_.size() == starts_.back() || slots_.back() != slot) {
                    slots_.push_back(slot);
                    weights_.push_back(0.0F);
                }
                weights_.back() += weight;
            }
            starts_.push_back(slots_.size());
        }
    }

    [[nodiscard]] std::span<const std::uint32_t> slots(std::size_t vertex) const {
        return std::span{slots_}.subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
    }
    [[nodiscard]] float weight(std::size_t vertex, std::size_t index) const {
        return weights_[starts_[vertex] + index];
    }

private:
    std::vector<std::size_t> starts_{0};
    std::vector<std::uint32_t> slots_;
    std::vector<float> weights_;
};

/// See SubmeshLayout::blockRanks. Empty without LOD.
std::vector<std::uint32_t> lodRanks(const SubmeshData& data) {
    const auto levels = static_cast<std::uint32_t>(data.lodIndices.size());
    std::vector<std::uint32_t> ranks(levels > 0 || !data.collapses.empty() ? data.positions.size() : 0, levels);
    for (std::uint32_t level = 0; level < levels; ++level) {
        for (const std::uint32_t vertex : data.lodIndices[level]) {
            ranks[vertex] = levels - 1 - level;
        }
    }
    for (std::uint32_t vertex = 0; vertex < ranks.size() && levels == 0; ++vertex) {
        ranks[vertex] = vertex;
    }
    return ranks;
}

std::vector<VertexKey> vertexKeys(const SubmeshData& data, const SlotWeights& weights,
                                  std::span<const std::uint32_t> ranks) {
    constexpr std::size_t collapseBands = 8;
    const std::size_t alwaysKept = data.positions.size() - data.collapses.size();
    std::vector<VertexKey> keys(data.positions.size());
    for (std::size_t vertex = 0; vertex < keys.size(); ++vertex) {
        keys[vertex].slots = weights.slots(vertex);
        if (!data.lodIndices.empty()) {
            keys[vertex].band = ranks[vertex];
        } else if (vertex >= alwaysKept) {
            keys[vertex].band =
                static_cast<std::uint32_t>(1 + (vertex - alwaysKept) * collapseBands / data.collapses.size());
        }
    }
    for (std::uint32_t target = 0; target < data.morphTargets.size(); ++target) {
        for (const std::uint32_t vertex : data.morphTargets[target].vertices) {
            keys[vertex].morphs |= 1U << (target * 32ULL / std::max<std::size_t>(data.morphTargets.size(), 32));
        }
    }
    return keys;
}

std::vector<CollapseStep> collapseSteps(const SubmeshData& data) {
    const auto alwaysKept = static_cast<std::int32_t>(data.positions.size() - data.collapses.size());
    std::vector<CollapseStep> steps(data.collapses.size());
    std::vector<std::uint32_t> depths(steps.size());
    const auto depthOf = [&](std::int32_t vertex) { return vertex < alwaysKept ? 0 : depths[vertex - alwaysKept]; };
    const auto jumpOf = [&](std::int32_t vertex) {
        return vertex < alwaysKept ? vertex : steps[vertex - alwaysKept].jump;
    };
    for (std::size_t step = 0; step < steps.size(); ++step) {
        // Skew-binary jump pointers (Myers, 1983): two jumps of equal length merge into one.
        const std::int32_t target = data.collapses[step].target;
        const std::int32_t jump = jumpOf(target);
        const bool merge = depthOf(target) - depthOf(jump) == depthOf(jump) - depthOf(jumpOf(jump));
        steps[step] = {target, merge ? jumpOf(jump) : target, 0};
        depths[step] = depthOf(target) + 1;
    }
    auto triangles = static_cast<std::uint32_t>(data.indices.size() / 3);
    for (std::size_t step = steps.size(); step-- > 0;) {
        triangles -= data.collapses[step].triangles;
        steps[step].trianglesLeft = triangles;
    }
    return steps;
}

template <typename Block, typename Vector>
void writeVector(Block& block, std::size_t lane, std::size_t firstRow, const Vector& value) {
    for (int row = 0; row < value.size(); ++row) {
        block[firstRow + row][lane % laneCount] = value[row];
    }
}

/// Owns the arrays of one SubmeshLayout while it is built.
class SubmeshBaker {
public:
    SubmeshBaker(const SubmeshData& data, const SlotWeights& weights, std::optional<std::uint32_t> tangentUvSet)
        : data_(data), count_(data.positions.size()), ranks_(lodRanks(data)),
          source_(orderVertices(vertexKeys(data, weights, ranks_))), baked_(count_) {
        for (std::uint32_t vertex = 0; vertex < count_; ++vertex) {
            baked_[source_[vertex]] = vertex;
        }
        placeVertices(tangentUvSet);
        for (std::size_t block = 0; block < blocks_.size(); ++block) {
            addBones(verticesOf(block), weights);
        }
        for (const MorphTargetData& target : data.morphTargets) {
            addMorphTarget(target);
        }
    }

    void write(Writer& writer) const {
        std::vector<Vector2> uvs;
        for (const std::vector<Vector2>& set : data_.uvSets) {
            const std::vector<Vector2> ordered = inBakedOrder(set);
            uvs.insert(uvs.end(), ordered.begin(), ordered.end());
        }
        std::vector<std::uint32_t> triangles;
        appendBaked(data_.indices, triangles);
        std::vector<std::uint32_t> levelEnds;
        std::vector<std::uint32_t> levelIndices;
        for (const std::vector<std::uint32_t>& level : data_.lodIndices) {
            appendBaked(level, levelIndices);
            levelEnds.push_back(static_cast<std::uint32_t>(levelIndices.size()));
        }
        std::vector<SpringData> springs;
        for (const SpringData& spring : data_.springs) {
            springs.push_back({baked_[spring.first], baked_[spring.second], spring.coefficient, spring.restLength});
        }
        const std::vector<float> clothWeights = inBakedOrder(data_.clothWeights);
        const std::span<const std::uint32_t> clothTriangles{triangles.data(), springs.empty() ? 0 : triangles.size()};
        SubmeshLayout{.blocks = blocks_,
                      .boneCounts = boneCounts_,
                      .slots = slots_,
                      .weights = weights_,
                      .source = source_,
                      .morphTargets = morphTargets_,
                      .morphBlocks = morphBlocks_,
                      .morphOffsets = morphOffsets_,
                      .tangents = tangents_,
                      .triangles = triangles,
                      .uvData = uvs,
                      .colorData = inBakedOrder(data_.colors),
                      .uvSets = static_cast<std::uint32_t>(count_ == 0 ? 0 : data_.uvSets.size()),
                      .thread = data_.materialThread,
                      .blockRanks = blockRanks(),
                      .collapses = collapseSteps(data_),
                      .bakedVertices = std::span{baked_}.first(data_.collapses.empty() ? 0 : count_),
                      .levelEnds = levelEnds,
                      .levelIndices = levelIndices,
                      .springs = springs,
                      .clothWeights = clothWeights,
                      .clothLinks = scheduleSprings(springs, clothWeights),
                      .clothEdges = findClothEdges(clothTriangles, clothWeights)}
            .visit(writer);
    }

private:
    [[nodiscard]] std::span<const std::uint32_t> verticesOf(std::size_t block) const {
        const std::size_t first = verticesInBlocks(block, count_);
        return std::span{source_}.subspan(first, verticesInBlocks(block + 1, count_) - first);
    }

    template <typename T>
    [[nodiscard]] std::vector<T> inBakedOrder(const std::vector<T>& values) const {
        std::vector<T> ordered(values.size());
        for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
            ordered[vertex] = values[source_[vertex]];
        }
        return ordered;
    }

    void appendBaked(const std::vector<std::uint32_t>& indices, std::vector<std::uint32_t>& out) const {
        for (const std::uint32_t vertex : indices) {
            out.push_back(baked_[vertex]);
        }
    }

    void placeVertices(std::optional<std::uint32_t> tangentUvSet) {
        const std::vector<Vector3> made = data_.normals.empty() ? smoothNormals(data_) : std::vector<Vector3>{};
        const std::vector<Vector3>& normals = data_.normals.empty() ? made : data_.normals;
        const std::vector<Vector4> tangents =
            data_.tangents.empty() && tangentUvSet ? makeTangents(data_, normals, *tangentUvSet) : data_.tangents;
        blocks_.resize(groupsFor(count_));
        tangents_.resize(tangents.empty() ? 0 : blocks_.size());
        for (std::size_t vertex = 0; vertex < count_; ++vertex) {
            const std::size_t lane = laneOfVertex(baked_[vertex], count_);
            writeVector(blocks_[lane / laneCount], lane, 0, data_.positions[vertex]);
            writeVector(blocks_[lane / laneCount], lane, 3, normals[vertex]);
            if (!tangents_.empty()) {
                writeVector(tangents_[lane / laneCount], lane, 0, tangents[vertex]);
            }
        }
    }

    void addBones(std::span<const std::uint32_t> vertices, const SlotWeights& weights) {
        std::vector<std::uint32_t> bones;
        bool fullWeights = true;
        for (const std::uint32_t vertex : vertices) {
            bones.insert(bones.end(), weights.slots(vertex).begin(), weights.slots(vertex).end());
            fullWeights = fullWeights && std::abs(weights.weight(vertex, 0) - 1.0F) < 5e-7F;
        }
        std::sort(bones.begin(), bones.end());
        bones.erase(std::unique(bones.begin(), bones.end()), bones.end());
        slots_.insert(slots_.end(), bones.begin(), bones.end());
        if (bones.size() == 1 && fullWeights) {
            boneCounts_.push_back(rigidBlock);
            return;
        }
        boneCounts_.push_back(static_cast<std::uint32_t>(bones.size()));
        const std::size_t first = weights_.size();
        weights_.resize(first + bones.size());
        for (std::size_t lane = 0; lane < vertices.size(); ++lane) {
            const std::span<const std::uint32_t> slots = weights.slots(vertices[lane]);
            for (std::size_t index = 0; index < slots.size(); ++index) {
                const auto bone = std::lower_bound(bones.begin(), bones.end(), slots[index]) - bones.begin();
                weights_[first + bone][lane] = weights.weight(vertices[lane], index);
            }
        }
    }

    void addMorphTarget(const MorphTargetData& target) {
        std::vector<std::pair<std::size_t, std::size_t>> moved; // lane, entry of the target
        for (std::size_t entry = 0; entry < target.vertices.size(); ++entry) {
            if (target.positions[entry] != Vector3::Zero() ||
                (!target.normals.empty() && target.normals[entry] != Vector3::Zero())) {
                moved.emplace_back(laneOfVertex(baked_[target.vertices[entry]], count_), entry);
            }
        }
        std::sort(moved.begin(), moved.end());
        const auto first = static_cast<std::uint32_t>(morphBlocks_.size());
        float reach = 0.0F;
        for (const auto& [lane, entry] : moved) {
            if (morphBlocks_.size() == first || morphBlocks_.back() != lane / laneCount) {
                morphBlocks_.push_back(static_cast<std::uint32_t>(lane / laneCount));
                morphOffsets_.emplace_back();
            }
            writeVector(morphOffsets_.back(), lane, 0, target.positions[entry]);
            if (!target.normals.empty()) {
                writeVector(morphOffsets_.back(), lane, 3, target.normals[entry]);
            }
            reach = std::max(reach, target.positions[entry].norm());
        }
        morphTargets_.push_back({target.morph, first, static_cast<std::uint32_t>(morphBlocks_.size()), reach});
    }

    [[nodiscard]] std::vector<std::uint32_t> blockRanks() const {
        std::vector<std::uint32_t> lowest(ranks_.empty() ? 0 : blocks_.size());
        std::uint32_t rank = ~0U;
        for (std::size_t block = lowest.size(); block-- > 0;) {
            for (const std::uint32_t vertex : verticesOf(block)) {
                rank = std::min(rank, ranks_[vertex]);
            }
            lowest[block] = rank;
        }
        return lowest;
    }

    const SubmeshData& data_;
    std::size_t count_;
    std::vector<std::uint32_t> ranks_;
    std::vector<std::uint32_t> source_;
    std::vector<std::uint32_t> baked_;
    std::vector<VertexBlock> blocks_;
    std::vector<TangentBlock> tangents_;
    std::vector<std::uint32_t> boneCounts_;
    std::vector<std::uint32_t> slots_;
    std::vector<Lanes> weights_;
    std::vector<MorphTarget> morphTargets_;
    std::vector<std::uint32_t> morphBlocks_;
    std::vector<VertexBlock> morphOffsets_;
};

/// Finds each slot's box, and the range of the vertices' weight sums.
std::vector<SlotBox> measure(const MeshData& mesh, const std::vector<SlotWeights>& weights, const MeshBinding& binding,
                             MeshLayout& layout) {
    struct Extent {
        Matrix3x4 turn; // only the bone's rotation, which can always be undone
        Bounds bounds;
    };
    std::map<std::uint32_t, Extent> extents;
    for (std::size_t submesh = 0; submesh < weights.size(); ++submesh) {
        const std::vector<Vector3>& positions = mesh.submeshes[submesh].positions;
        for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
            float sum = 0.0F;
            const std::span<const std::uint32_t> slots = weights[submesh].slots(vertex);
            for (std::size_t index = 0; index < slots.size(); ++index) {
                const auto [found, isNew] = extents.try_emplace(slots[index]);
                Extent& extent = found->second;
                if (isNew) {
                    extent.turn = toMatrix({.rotation = toTransform(binding.inverseBinds[slots[index]]).rotation});
                }
                extent.bounds.extend(transformVector(extent.turn, positions[vertex]));
                sum += weights[submesh].weight(vertex, index);
            }
            layout.mostInfluences = std::max(layout.mostInfluences, static_cast<std::uint32_t>(slots.size()));
            layout.leastWeightSum = std::min(layout.leastWeightSum, sum);
            layout.greatestWeightSum = std::max(layout.greatestWeightSum, sum);
        }
    }
    std::vector<SlotBox> boxes;
    for (const auto& [slot, extent] : extents) {
        const Bounds& bounds = extent.bounds;
        const Matrix3x4 box =
            toMatrix({.translation = (bounds.min + bounds.max) / 2.0F, .scale = (bounds.max - bounds.min) / 2.0F});
        boxes.push_back({slot, compose(invert(extent.turn), box)});
    }
    return boxes;
}

} // namespace

bool hasRigidVertices(const MeshData& mesh) {
    for (const SubmeshData& submesh : mesh.submeshes) {
        for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
            const std::span<const Influence> influences = influencesOf(submesh, vertex);
            if (std::none_of(influences.begin(), influences.end(),
                             [](const Influence& one) { return one.weight > 0.0F; })) {
                return true;
            }
        }
    }
    return false;
}

std::vector<std::byte> bakeMesh(const MeshData& mesh, const MeshBinding& binding,
                                std::optional<std::uint32_t> tangentUvSet) {
    std::vector<SlotWeights> weights;
    weights.reserve(mesh.submeshes.size());
    for (const SubmeshData& submesh : mesh.submeshes) {
        weights.emplace_back(submesh, binding);
    }
    MeshLayout layout{.title = mesh.name, .skin = mesh.skin, .bone = mesh.bone, .attached = mesh.attached};
    const std::vector<SlotBox> boxes = measure(mesh, weights, binding, layout);
    layout.boxes = boxes;

    Writer writer;
    layout.visit(writer);
    writer(static_cast<std::uint32_t>(mesh.submeshes.size()));
    for (std::size_t submesh = 0; submesh < weights.size(); ++submesh) {
        SubmeshBaker{mesh.submeshes[submesh], weights[submesh], tangentUvSet}.write(writer);
    }
    return writer.take();
}

} // namespace sinew::detail
