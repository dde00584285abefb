#include "cooked/checks.hpp"

#include <functional>

// Above all, no level may give an index at or beyond the number of vertices that it skins.

namespace sinew::detail {
namespace {

/// Only the baker's own jumps are accepted: others might leave the chain, or make following it slow.
Result<void> checkChains(const SubmeshLayout& submesh, std::span<std::uint32_t> scratch) {
    // Place 0 stands for every vertex that is always kept, which saves branches that could not be predicted.
    const auto kept = std::ssize(submesh.source) - std::ssize(submesh.collapses);
    const auto placeOf = [&](std::int32_t vertex) { return std::max<std::ptrdiff_t>(vertex - kept + 1, 0); };
    const std::span<std::uint32_t> jumpLengths = scratch.first(submesh.collapses.size());
    jumpLengths[0] = 0;
    std::size_t trianglesBefore = 0;
    for (std::size_t step = 0; step < submesh.collapses.size(); ++step) {
        const auto [target, jump, trianglesLeft] = submesh.collapses[step];
        if (!isOptionalIndex(target, kept + step) || trianglesLeft < trianglesBefore ||
            trianglesLeft > submesh.triangles.size() / 3) {
            return invalid("LOD step ", step, " has a wrong target or count of triangles");
        }
        trianglesBefore = trianglesLeft;
        std::int32_t expected = target;
        std::uint32_t length = 1;
        if (const std::ptrdiff_t first = placeOf(target); first > 0) {
            const std::ptrdiff_t second = placeOf(submesh.collapses[first - 1].jump);
            if (jumpLengths[first] == jumpLengths[second]) {
                expected = submesh.collapses[second - 1].jump;
                length += 2 * jumpLengths[first];
            }
        }
        if (jump != expected) {
            return invalid("LOD step ", step, " jumps to vertex ", jump, ", not to ", expected);
        }
        if (step + 1 < jumpLengths.size()) {
            jumpLengths[step + 1] = length;
        }
    }
    return {};
}

/// A vertex may collapse to nothing only once no triangle uses it, itself or through those collapsed onto it.
Result<void> checkChainEnds(const SubmeshLayout& submesh, std::span<std::uint32_t> scratch) {
    const std::span<const CollapseStep> steps = submesh.collapses;
    if (holdsForAll(steps.size(),
                    [&](std::size_t at) { return steps[at].target >= 0 || steps[at].trianglesLeft == 0; })) {
        return {};
    }
    const std::span<std::uint32_t> firstUse = scratch.first(submesh.source.size());
    std::fill(firstUse.begin(), firstUse.end(), ~0U);
    for (std::size_t corner = submesh.triangles.size(); corner-- > 0;) {
        firstUse[submesh.source[submesh.triangles[corner]]] = static_cast<std::uint32_t>(corner / 3);
    }
    for (std::size_t step = steps.size(); step-- > 0;) {
        const std::uint32_t triangle = firstUse[firstUse.size() - steps.size() + step];
        if (const std::int32_t target = steps[step].target; target >= 0) {
            firstUse[target] = std::min(firstUse[target], triangle);
        } else if (triangle < steps[step].trianglesLeft) {
            return invalid("LOD step ", step, " collapses to nothing while triangle ", triangle, " uses its vertex");
        }
    }
    return {};
}

Result<void> checkCollapses(const SubmeshLayout& submesh, std::span<std::uint32_t> scratch) {
    const std::size_t vertices = submesh.source.size();
    if (submesh.collapses.size() > vertices) {
        return invalid("has ", submesh.collapses.size(), " LOD steps for ", vertices, " vertices");
    }
    for (std::size_t block = 0; block < submesh.blockRanks.size(); ++block) {
        // In a short first block, this takes in some vertices of the second, whose rank is no lower.
        const std::uint32_t* source = &submesh.source[verticesInBlocks(block, vertices)];
        if (!holdsForAll(std::min(laneCount, vertices),
                         [&](std::size_t lane) { return source[lane] >= submesh.blockRanks[block]; })) {
            return invalid("block ", block, " is dropped before one of its vertices is");
        }
    }
    SINEW_TRY(checkChains(submesh, scratch));
    return checkChainEnds(submesh, scratch);
}

static_assert(sizeof(LevelError) == 8, "a new layout needs a new encoding");

Result<void> checkLevelErrors(std::span<const LevelError> levels) {
    LevelError finer{0.0F, 1.0F};
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const auto [error, lodLevel] = levels[level];
        if (!(isAmount(error) && error >= finer.error)) {
            return invalid("the error of LOD level ", level, " is ", error, ", but must be finite and never fall");
        }
        if (!(lodLevel >= 0.0F && lodLevel < 1.0F && lodLevel <= finer.lodLevel)) {
            return invalid("LOD level ", level, " is drawn from ", lodLevel,
                           " down, which must be from 0 to below 1 and never rise");
        }
        finer = levels[level];
    }
    return {};
}

Result<void> checkLevels(const SubmeshLayout& submesh) {
    const std::size_t levels = submesh.levelEnds.size();
    if (submesh.blockRanks.back() > levels || submesh.levelEnds.back() != submesh.levelIndices.size()) {
        return invalid("its block ranks or level indices do not match its ", levels, " LOD levels");
    }
    std::size_t start = 0;
    std::size_t finer = submesh.triangles.size();
    std::size_t blocks = submesh.blockRanks.size();
    for (std::size_t level = 0; level < levels; ++level) {
        const std::size_t end = submesh.levelEnds[level];
        if (end < start || end > submesh.levelIndices.size() || end % 3 != 0 || end - start >= finer) {
            return invalid("LOD level ", level, " does not have whole triangles, and fewer than the level before it");
        }
        while (blocks > 0 && submesh.blockRanks[blocks - 1] >= levels - level) {
            --blocks;
        }
        finer = end - start;
        SINEW_TRY(within(checkBelow(submesh.levelIndices.subspan(start, finer),
                                    verticesInBlocks(blocks, submesh.source.size()), "triangles"),
                         "LOD level ", level));
        start = end;
    }
    return checkLevelErrors(submesh.levelErrors);
}

} // namespace

Result<void> checkBakedLod(const SubmeshLayout& submesh, std::span<std::uint32_t> scratch) {
    const bool collapses = !submesh.collapses.empty();
    const bool levels = !submesh.levelEnds.empty();
    if (!collapses && !levels && submesh.blockRanks.empty() && submesh.bakedVertices.empty() &&
        submesh.levelIndices.empty()) {
        return {};
    }
    if (collapses == levels || collapses == submesh.bakedVertices.empty() ||
        (collapses && !submesh.levelIndices.empty()) || submesh.blockRanks.size() != submesh.blocks.size() ||
        submesh.blocks.empty()) {
        return invalid("its LOD arrays do not make up either collapses or levels");
    }
    if (!isOrdered(submesh.blockRanks, std::less_equal{})) {
        return invalid("its block ranks are out of order");
    }
    return collapses ? checkCollapses(submesh, scratch) : checkLevels(submesh);
}

} // namespace sinew::detail
