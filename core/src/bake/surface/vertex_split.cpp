#include "bake/surface/vertex_split.hpp"

#include "bake/surface/morph_offsets.hpp"

#include <algorithm>

namespace sinew::detail {
namespace {

using Numbers = std::span<const std::uint32_t>;

template <typename T>
std::vector<T> picked(const std::vector<T>& values, Numbers picks, std::size_t width = 1) {
    std::vector<T> out;
    if (!values.empty()) {
        out.reserve(picks.size() * width);
        for (const std::uint32_t pick : picks) {
            const T* first = &values[pick * width];
            out.insert(out.end(), first, first + width);
        }
    }
    return out;
}

MorphTargetData pickedTarget(const MorphTargetData& target, const Buckets& placesOf) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> moved; // new vertex, entry of the target
    for (std::uint32_t entry = 0; entry < target.vertices.size(); ++entry) {
        for (const std::uint32_t place : changesVertex(target, entry) ? placesOf[target.vertices[entry]] : Numbers{}) {
            moved.emplace_back(place, entry);
        }
    }
    std::sort(moved.begin(), moved.end());
    MorphTargetData out{.morph = target.morph};
    std::vector<std::uint32_t> entries;
    for (const auto& [vertex, entry] : moved) {
        out.vertices.push_back(vertex);
        entries.push_back(entry);
    }
    for (const OffsetList list : allOffsetLists) {
        out.*list = picked(target.*list, entries);
    }
    return out;
}

/// New vertex v is the old vertex picks[v], and whatever named old vertex v names numbers[v]. Collapses are left out.
SubmeshData renumbered(const SubmeshData& data, Numbers picks, Numbers numbers) {
    SubmeshData out{.materialThread = data.materialThread,
                    .positions = picked(data.positions, picks),
                    .normals = picked(data.normals, picks),
                    .tangents = picked(data.tangents, picks),
                    .colors = picked(data.colors, picks),
                    .clothWeights = picked(data.clothWeights, picks),
                    .extras = data.extras,
                    .flatShaded = data.flatShaded,
                    .tangentUvSet = data.tangentUvSet,
                    .lodErrors = data.lodErrors};
    for (const std::vector<Vector2>& set : data.uvSets) {
        out.uvSets.push_back(picked(set, picks));
    }
    for (const AttributeData& attribute : data.attributes) {
        out.attributes.push_back({attribute.name, attribute.width, picked(attribute.values, picks, attribute.width)});
    }
    if (!data.influenceStarts.empty()) {
        out.influenceStarts.push_back(0);
        for (const std::uint32_t pick : picks) {
            out.influences.insert(out.influences.end(), data.influences.begin() + data.influenceStarts[pick],
                                  data.influences.begin() + data.influenceStarts[pick + 1]);
            out.influenceStarts.push_back(static_cast<std::uint32_t>(out.influences.size()));
        }
    }
    if (!data.morphTargets.empty()) {
        const Buckets placesOf{picks, data.positions.size()};
        for (const MorphTargetData& target : data.morphTargets) {
            out.morphTargets.push_back(pickedTarget(target, placesOf));
        }
    }
    const auto renumber = [&](std::vector<std::uint32_t> indices) {
        std::ranges::for_each(indices, [&](std::uint32_t& vertex) { vertex = numbers[vertex]; });
        return indices;
    };
    out.indices = renumber(data.indices);
    std::ranges::transform(data.lodIndices, std::back_inserter(out.lodIndices), renumber);
    for (const SpringData& spring : data.springs) {
        out.springs.push_back({numbers[spring.first], numbers[spring.second], spring.coefficient, spring.restLength});
    }
    return out;
}

/// A few triangles can ask for many copies of a vertex that carries much.
std::uint64_t bytesAfterSplit(const SubmeshData& data, Numbers firstCopies) {
    const auto copiesOf = [&](std::size_t vertex) -> std::uint64_t {
        return firstCopies[vertex + 1] - firstCopies[vertex];
    };
    std::uint64_t each = 2 * sizeof(Vector3) + data.uvSets.size() * sizeof(Vector2);
    for (const AttributeData& attribute : data.attributes) {
        each += attribute.width * sizeof(float);
    }
    std::uint64_t bytes = each * firstCopies.back();
    for (std::size_t vertex = 0; vertex + 1 < data.influenceStarts.size(); ++vertex) {
        bytes += copiesOf(vertex) * (data.influenceStarts[vertex + 1] - data.influenceStarts[vertex]) * sizeof(float);
    }
    for (const MorphTargetData& target : data.morphTargets) {
        for (std::size_t entry = 0; entry < target.vertices.size(); ++entry) {
            bytes += changesVertex(target, entry) ? copiesOf(target.vertices[entry]) * bytesPerOffset : 0;
        }
    }
    return bytes;
}

std::int32_t renumberedTarget(const Collapse& collapse, Numbers numbers) {
    return collapse.target < 0 ? -1 : static_cast<std::int32_t>(numbers[collapse.target]);
}

} // namespace

VertexSplit planSplit(const SubmeshData& data, std::span<const CornerLabel> labels) {
    VertexSplit split{std::vector<std::uint32_t>(data.positions.size() + 1), data.indices};
    if (labels.empty()) {
        std::iota(split.firstCopies.begin(), split.firstCopies.end(), 0U);
        return split;
    }
    const Buckets cornersAt{data.indices, data.positions.size()};
    std::vector<std::pair<CornerLabel, std::uint32_t>> corners;
    for (std::size_t vertex = 0; vertex < data.positions.size(); ++vertex) {
        corners.clear();
        for (const std::uint32_t corner : cornersAt[vertex]) {
            corners.emplace_back(labels[corner], corner);
        }
        std::sort(corners.begin(), corners.end());
        std::uint32_t copy = split.firstCopies[vertex];
        CornerLabel current = anyCopy;
        for (const auto& [label, corner] : corners) {
            copy += label != current && current != anyCopy ? 1 : 0;
            current = label;
            split.indices[corner] = copy;
        }
        split.firstCopies[vertex + 1] = copy + 1;
    }
    return split;
}

std::vector<std::uint32_t> originsOf(std::span<const std::uint32_t> firstCopies) {
    std::vector<std::uint32_t> origins;
    for (std::uint32_t vertex = 0; vertex + 1 < firstCopies.size(); ++vertex) {
        origins.resize(firstCopies[vertex + 1], vertex);
    }
    return origins;
}

Result<SubmeshData> applySplit(const SubmeshData& data, const VertexSplit& split, ByteBudget budget) {
    const Numbers firstCopies = split.firstCopies;
    SINEW_TRY(budget.spend(split.addsCopies() ? bytesAfterSplit(data, firstCopies) : 0));
    SubmeshData out = renumbered(data, originsOf(firstCopies), firstCopies);
    out.indices = split.indices;
    std::size_t vertex = data.positions.size() - data.collapses.size();
    for (const Collapse& collapse : data.collapses) {
        out.collapses.insert(out.collapses.end(), firstCopies[vertex + 1] - firstCopies[vertex],
                             {renumberedTarget(collapse, firstCopies), 0});
        out.collapses.back().triangles = collapse.triangles; // the last copy leaves first
        ++vertex;
    }
    return out;
}

SubmeshData joinCopies(const SubmeshData& data, std::span<const std::uint32_t> firstCopies) {
    const std::vector<std::uint32_t> origins = originsOf(firstCopies);
    SubmeshData out = renumbered(data, firstCopies.first(firstCopies.size() - 1), origins);
    std::size_t copy = data.positions.size() - data.collapses.size();
    for (const Collapse& collapse : data.collapses) {
        if (firstCopies[origins[copy]] == copy) {
            out.collapses.push_back({renumberedTarget(collapse, origins), 0});
        }
        out.collapses.back().triangles += collapse.triangles;
        ++copy;
    }
    return out;
}

SubmeshData withCopiesLast(const SubmeshData& data, std::span<const std::uint32_t> firstCopies) {
    std::vector<std::uint32_t> picks{firstCopies.begin(), firstCopies.end() - 1};
    std::vector<std::uint32_t> numbers = originsOf(firstCopies);
    for (std::uint32_t copy = 0; copy < numbers.size(); ++copy) {
        if (firstCopies[numbers[copy]] != copy) {
            numbers[copy] = static_cast<std::uint32_t>(picks.size());
            picks.push_back(copy);
        }
    }
    return renumbered(data, picks, numbers);
}

} // namespace sinew::detail
