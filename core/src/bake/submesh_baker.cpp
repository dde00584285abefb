#include "bake/submesh_baker.hpp"

#include "bake/cloth_baker.hpp"
#include "bake/surface/morph_offsets.hpp"
#include "bake/surface/vertex_split.hpp"
#include "bake/vertex_order.hpp"

namespace sinew::detail {
namespace {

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
        const MorphTargetData& own = data.morphTargets[target];
        const std::uint32_t bit = 1U << (target * 32ULL / std::max<std::size_t>(data.morphTargets.size(), 32));
        for (std::size_t entry = 0; entry < own.vertices.size(); ++entry) {
            keys[own.vertices[entry]].morphs |= changesVertex(own, entry) ? bit : 0;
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
    SubmeshBaker(const SubmeshData& data, const SlotWeights& weights, std::span<const std::uint32_t> firstCopies)
        : data_(data), count_(data.positions.size()), ranks_(lodRanks(data)),
          source_(orderVertices(vertexKeys(data, weights, ranks_))), baked_(count_), collapses_(collapseSteps(data)),
          firstCopies_(firstCopies), origins_(inBakedOrder(originsOf(firstCopies))),
          hasMorphTangents_(
              std::ranges::any_of(data.morphTargets, [](const auto& own) { return !own.tangents.empty(); })) {
        for (std::uint32_t vertex = 0; vertex < count_; ++vertex) {
            baked_[source_[vertex]] = vertex;
        }
        placeVertices();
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
        std::vector<std::uint32_t> clothTriangles(springs.empty() ? 0 : triangles.size());
        for (std::size_t corner = 0; corner < clothTriangles.size(); ++corner) {
            clothTriangles[corner] = originalOf(triangles[corner]);
        }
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
                      .collapses = collapses_,
                      .bakedVertices = std::span{baked_}.first(data_.collapses.empty() ? 0 : count_),
                      .levelEnds = levelEnds,
                      .levelIndices = levelIndices,
                      .springs = springs,
                      .clothWeights = clothWeights,
                      .clothLinks = scheduleSprings(springs, clothWeights),
                      .clothEdges = findClothEdges(clothTriangles, clothWeights)}
            .visit(writer);
    }

    /// Those parts of it that depend on the baked order.
    SubmeshAnnex takeAnnex() {
        SubmeshAnnex annex{.morphTangents = std::move(morphTangents_),
                           .origins = origins_,
                           .firstCopies = {firstCopies_.begin(), firstCopies_.end()}};
        for (std::uint32_t vertex = 0; vertex < count_ && !data_.springs.empty(); ++vertex) {
            if (originalOf(vertex) != vertex) {
                annex.clothCopies.push_back({vertex, originalOf(vertex)});
            }
        }
        for (const auto& [name, width, values] : data_.attributes) {
            annex.attributes.push_back({name, width, inBakedOrder(values, width)});
        }
        return annex;
    }

private:
    /// The first copy of a baked vertex.
    [[nodiscard]] std::uint32_t originalOf(std::uint32_t vertex) const {
        return origins_.empty() ? vertex : baked_[firstCopies_[origins_[vertex]]];
    }

    [[nodiscard]] std::span<const std::uint32_t> verticesOf(std::size_t block) const {
        const std::size_t first = verticesInBlocks(block, count_);
        return std::span{source_}.subspan(first, verticesInBlocks(block + 1, count_) - first);
    }

    template <typename T>
    [[nodiscard]] std::vector<T> inBakedOrder(const std::vector<T>& values, std::size_t width = 1) const {
        std::vector<T> ordered(values.size());
        for (std::size_t vertex = 0; vertex < values.size() / width; ++vertex) {
            std::copy_n(&values[source_[vertex] * width], width, &ordered[vertex * width]);
        }
        return ordered;
    }

    void appendBaked(const std::vector<std::uint32_t>& indices, std::vector<std::uint32_t>& out) const {
        for (const std::uint32_t vertex : indices) {
            out.push_back(baked_[vertex]);
        }
    }

    void placeVertices() {
        blocks_.resize(groupsFor(count_));
        tangents_.resize(data_.tangents.empty() ? 0 : blocks_.size());
        for (std::size_t vertex = 0; vertex < count_; ++vertex) {
            const std::size_t lane = laneOfVertex(baked_[vertex], count_);
            writeVector(blocks_[lane / laneCount], lane, 0, data_.positions[vertex]);
            writeVector(blocks_[lane / laneCount], lane, 3, data_.normals[vertex]);
            if (!tangents_.empty()) {
                writeVector(tangents_[lane / laneCount], lane, 0, data_.tangents[vertex]);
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
            if (changesVertex(target, entry)) {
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
                morphTangents_.resize(hasMorphTangents_ ? morphOffsets_.size() : 0);
            }
            writeVector(morphOffsets_.back(), lane, 0, target.positions[entry]);
            if (!target.normals.empty()) {
                writeVector(morphOffsets_.back(), lane, 3, target.normals[entry]);
            }
            if (!target.tangents.empty()) {
                writeVector(morphTangents_.back(), lane, 0, target.tangents[entry]);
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
    std::vector<CollapseStep> collapses_;
    std::span<const std::uint32_t> firstCopies_;
    std::vector<std::uint32_t> origins_;
    bool hasMorphTangents_;
    std::vector<VertexBlock> blocks_;
    std::vector<TangentBlock> tangents_;
    std::vector<std::uint32_t> boneCounts_;
    std::vector<std::uint32_t> slots_;
    std::vector<Lanes> weights_;
    std::vector<MorphTarget> morphTargets_;
    std::vector<std::uint32_t> morphBlocks_;
    std::vector<VertexBlock> morphOffsets_;
    std::vector<TangentOffsetBlock> morphTangents_;
};

} // namespace

bool SubmeshAnnex::empty() const {
    return morphTangents.empty() && origins.empty() && !flatShaded && extras.empty() && attributes.empty();
}

std::size_t SubmeshAnnex::byteSize() const {
    std::size_t bytes = std::span{morphTangents}.size_bytes() + std::span{origins}.size_bytes();
    for (const AttributeData& attribute : attributes) {
        bytes += std::span{attribute.values}.size_bytes();
    }
    return bytes;
}

void SubmeshAnnex::write(Writer& writer) const {
    SubmeshLayout{.morphTangents = morphTangents,
                  .derivedTangentTargets = derivedTangentTargets,
                  .origins = origins,
                  .firstCopies = firstCopies,
                  .clothCopies = clothCopies,
                  .sourceCollapses = sourceCollapses,
                  .flatShaded = flatShaded,
                  .tangentUvSet = tangentUvSet,
                  .extrasText = extras}
        .visitAnnex(writer);
    writer(static_cast<std::uint32_t>(attributes.size()));
}

SubmeshAnnex bakeSubmesh(const SubmeshData& source, const ShadedSubmesh& shaded, const SlotWeights& weights,
                         Writer& writer) {
    SubmeshBaker baker{shaded.changed ? *shaded.changed : source, weights, shaded.firstCopies};
    baker.write(writer);
    SubmeshAnnex annex = baker.takeAnnex();
    annex.derivedTangentTargets = shaded.derivedTangentTargets;
    annex.sourceCollapses = static_cast<std::uint32_t>(shaded.firstCopies.empty() ? 0 : source.collapses.size());
    annex.flatShaded = isFlatShaded(source);
    annex.extras = source.extras;
    // toData() joins copies again and leaves flat normals out, so it cannot give these tangents.
    if (shaded.tangentUvSet && !source.positions.empty() && (annex.flatShaded || !shaded.firstCopies.empty())) {
        annex.tangentUvSet =
            static_cast<std::int32_t>(std::min<std::size_t>(*shaded.tangentUvSet, source.uvSets.size()));
    }
    return annex;
}

} // namespace sinew::detail
