#include "cooked/checks.hpp"
#include "data/validate_mesh.hpp"

#include <functional>

namespace sinew::detail {
namespace {

static_assert(sizeof(ClothCopy) == 8 && sizeof(TangentOffsetBlock) == 96, "a new layout needs a new encoding");

Result<void> checkCopies(const SubmeshLayout& submesh) {
    const std::span<const std::uint32_t> firsts = submesh.firstCopies;
    const std::size_t vertices = submesh.source.size();
    if (firsts.empty() || firsts.front() != 0 || firsts.back() != vertices || !isOrdered(firsts, std::less{}) ||
        submesh.origins.size() != vertices) {
        return invalid("its first copies do not rise from 0 to its ", vertices, " vertices, or lack their origins");
    }
    SINEW_TRY(checkBelow(submesh.origins, firsts.size() - 1, "origins"));
    if (!holdsForAll(vertices, [&](std::size_t vertex) {
            const std::uint32_t origin = submesh.origins[vertex];
            return firsts[origin] <= submesh.source[vertex] && submesh.source[vertex] < firsts[origin + 1];
        })) {
        return invalid("a vertex is not among the copies of its origin");
    }
    return {};
}

/// The copies of a vertex leave together, for copies of one earlier vertex.
Result<void> checkCollapsingCopies(const SubmeshLayout& submesh) {
    const std::span<const std::uint32_t> firsts = submesh.firstCopies;
    const std::size_t kept = submesh.source.size() - submesh.collapses.size();
    if (submesh.sourceCollapses >= firsts.size() || firsts[firsts.size() - 1 - submesh.sourceCollapses] != kept) {
        return invalid("its LOD steps are not those of the copies of ", submesh.sourceCollapses, " vertices");
    }
    const auto originOf = [&](std::ptrdiff_t copy) {
        return copy < 0 ? copy : static_cast<std::ptrdiff_t>(submesh.origins[submesh.bakedVertices[copy]]);
    };
    for (std::size_t step = 0; step < submesh.collapses.size(); ++step) {
        const CollapseStep& ofFirst = submesh.collapses[firsts[originOf(kept + step)] - kept];
        if (originOf(submesh.collapses[step].target) != originOf(ofFirst.target)) {
            return invalid("LOD step ", step, " parts the copies of a vertex");
        }
    }
    return {};
}

Result<void> checkClothCopies(const SubmeshLayout& submesh) {
    const std::size_t vertices = submesh.source.size();
    const bool isCloth = !submesh.springs.empty() && !submesh.firstCopies.empty();
    if (submesh.clothCopies.size() != (isCloth ? vertices + 1 - submesh.firstCopies.size() : 0)) {
        return invalid("its cloth copies do not match its vertices");
    }
    for (std::size_t index = 0; index < submesh.clothCopies.size(); ++index) {
        const auto [copy, original] = submesh.clothCopies[index];
        if (std::max(copy, original) >= vertices || copy == original ||
            submesh.source[original] != submesh.firstCopies[submesh.origins[copy]] ||
            (index > 0 && copy <= submesh.clothCopies[index - 1].copy)) {
            return invalid("cloth copy ", index, " is out of order, or does not follow the first copy of its vertex");
        }
    }
    return {};
}

Result<void> checkMorphTangents(const SubmeshLayout& submesh) {
    if (!submesh.morphTangents.empty() &&
        (submesh.morphTangents.size() != submesh.morphOffsets.size() || submesh.tangents.empty())) {
        return invalid("its tangent offsets do not match its morph offsets and tangents");
    }
    if (!isOrdered(submesh.derivedTangentTargets, std::less{})) {
        return invalid("its targets with derived tangents are out of order");
    }
    SINEW_TRY(checkBelow(submesh.derivedTangentTargets, submesh.morphTargets.size(), "targets with derived tangents"));
    return checkUsable(submesh.morphTangents, "tangent offsets");
}

} // namespace

Result<void> checkBakedAnnex(const SubmeshLayout& submesh) {
    if (!submesh.firstCopies.empty() || !submesh.origins.empty() || submesh.sourceCollapses != 0) {
        SINEW_TRY(checkCopies(submesh));
        SINEW_TRY(checkCollapsingCopies(submesh));
    }
    SINEW_TRY(checkClothCopies(submesh));
    SINEW_TRY(checkMorphTangents(submesh));
    if (!isOptionalIndex(submesh.tangentUvSet, std::size_t{submesh.uvSets} + 1)) {
        return invalid("its tangents are from the unknown UV set ", submesh.tangentUvSet);
    }
    for (const CoreAttribute& attribute : submesh.attributeList) {
        SINEW_TRY(checkCustomAttribute(attribute, submesh.source.size()));
    }
    return {};
}

} // namespace sinew::detail
