#include "bake/surface/shading.hpp"

#include "bake/surface/morph_offsets.hpp"
#include "bake/surface/normals.hpp"
#include "bake/surface/tangent_groups.hpp"
#include "bake/surface/tangents.hpp"

#include <algorithm>

namespace sinew::detail {
namespace {

/// Leads coarser levels of detail to the copy of each vertex that is shaded most as they are.
class CopyMatcher {
public:
    CopyMatcher(SubmeshData& data, std::span<const std::uint32_t> firstCopies)
        : data_(data), firstCopies_(firstCopies), origins_(originsOf(firstCopies)) {}

    void matchCollapses() {
        std::size_t vertex = data_.positions.size() - data_.collapses.size();
        for (Collapse& collapse : data_.collapses) {
            if (collapse.target >= 0) {
                collapse.target = static_cast<std::int32_t>(bestCopy(collapse.target, frameOf(vertex)));
            }
            ++vertex;
        }
    }

    void matchLevels(const TextureMapping& mapping, bool mirrored) {
        for (std::vector<std::uint32_t>& level : data_.lodIndices) {
            for (std::size_t triangle = 0; triangle < level.size() / 3; ++triangle) {
                const std::span<std::uint32_t> vertices = std::span{level}.subspan(3 * triangle, 3);
                const Triangle3d places = restTriangle(data_, level, triangle);
                Frame wanted{(mirrored ? -1.0 : 1.0) * unitOrZero(areaNormal(places))};
                const auto choose = [&](std::uint32_t& vertex) { vertex = bestCopy(vertex, wanted); };
                std::ranges::for_each(vertices, choose); // by normal first, on which the handedness depends
                wanted.tangent = unitOrZero(mapping.alongU(vertices.data(), places));
                wanted.handedness = mapping.handedness(vertices.data(), places);
                std::ranges::for_each(vertices, choose);
            }
        }
    }

private:
    struct Frame {
        Vector3d normal;
        Vector3d tangent = Vector3d::Zero();
        double handedness = 0.0;
    };

    [[nodiscard]] Frame frameOf(std::size_t vertex) const {
        const Vector4 tangent = data_.tangents.empty() ? Vector4::Zero() : data_.tangents[vertex];
        return {data_.normals[vertex].cast<double>(), tangent.head<3>().cast<double>(), tangent.w()};
    }

    [[nodiscard]] std::uint32_t bestCopy(std::uint32_t vertex, const Frame& wanted) const {
        constexpr std::uint32_t maxTried = 256; // the tip of a cone would otherwise take quadratic time
        const std::uint32_t first = firstCopies_[origins_[vertex]];
        const std::uint32_t count = std::min(firstCopies_[origins_[vertex] + 1] - first, maxTried);
        std::uint32_t best = first;
        double bestScore = -std::numeric_limits<double>::infinity();
        for (std::uint32_t copy = first; copy < first + count; ++copy) {
            // A wrong normal shows most, then a mirrored bump, then a rotated one.
            const Frame own = frameOf(copy);
            const double score = 16.0 * orderedDot(own.normal, wanted.normal) +
                                 2.0 * own.handedness * wanted.handedness + orderedDot(own.tangent, wanted.tangent);
            if (score > bestScore) {
                best = copy;
                bestScore = score;
            }
        }
        return best;
    }

    SubmeshData& data_;
    std::span<const std::uint32_t> firstCopies_;
    std::vector<std::uint32_t> origins_;
};

} // namespace

Result<ShadedSubmesh> completeShading(const SubmeshData& source, const ShadingOptions& options, ByteBudget budget) {
    ShadedSubmesh shaded;
    if (source.tangents.empty()) {
        shaded.tangentUvSet = source.tangentUvSet ? source.tangentUvSet : options.tangentUvSet;
    }
    if (!source.normals.empty() && !shaded.tangentUvSet &&
        std::ranges::none_of(source.morphTargets, [&](const auto& own) { return needsTangentOffsets(source, own); })) {
        return shaded;
    }
    const bool flat = isFlatShaded(source);
    const Result<std::vector<CornerLabel>> creases = flat ? labelCreases(source, budget) : std::vector<CornerLabel>{};
    SINEW_TRY(creases);
    VertexSplit split = planSplit(source, *creases);
    Result<SubmeshData> copied = applySplit(source, split, budget);
    SINEW_TRY(copied);
    SubmeshData& data = shaded.changed.emplace(std::move(*copied));
    SINEW_TRY(data.normals.empty() ? addNormals(data, options.mirrored, budget) : Result<void>{});
    if (shaded.tangentUvSet) {
        const Result<std::vector<std::uint32_t>> seams = addTangents(data, *shaded.tangentUvSet, budget);
        SINEW_TRY(seams);
        std::ranges::for_each(split.firstCopies, [&](std::uint32_t& first) { first = (*seams)[first]; });
    }
    for (std::uint32_t index = 0; index < data.morphTargets.size(); ++index) {
        if (MorphTargetData& target = data.morphTargets[index]; needsTangentOffsets(data, target)) {
            target = withRotatedTangents(data, target);
            shaded.derivedTangentTargets.push_back(index);
        }
    }
    if (split.addsCopies()) {
        shaded.firstCopies = std::move(split.firstCopies);
        CopyMatcher matcher{data, shaded.firstCopies};
        matcher.matchCollapses();
        matcher.matchLevels({data, shaded.tangentUvSet.value_or(~0U)}, options.mirrored);
    }
    return shaded;
}

} // namespace sinew::detail
