#include "cooked/checks.hpp"
#include "data/validate_mesh.hpp"

#include <functional>

namespace sinew::detail {
namespace {

static_assert(sizeof(SlotBox) == 52 && sizeof(MorphTarget) == 16 && sizeof(CollapseStep) == 12 &&
                  sizeof(SpringData) == 16 && sizeof(ClothLink) == 16,
              "a new layout needs a new encoding");

Result<void> checkSizes(const SubmeshLayout& submesh) {
    const std::size_t vertices = submesh.source.size();
    const std::size_t blocks = groupsFor(vertices);
    const auto isNoneOr = [](const auto& items, std::size_t count) { return items.empty() || items.size() == count; };
    if (submesh.blocks.size() != blocks || submesh.boneCounts.size() != blocks || !isNoneOr(submesh.tangents, blocks) ||
        !isNoneOr(submesh.colorData, vertices) || !isNoneOr(submesh.clothWeights, vertices) ||
        submesh.uvData.size() != std::uint64_t{submesh.uvSets} * vertices || (vertices == 0 && submesh.uvSets > 0)) {
        return invalid("its attributes do not match its ", vertices, " vertices");
    }
    if (submesh.triangles.size() % 3 != 0) {
        return invalid(submesh.triangles.size(), " indices do not make whole triangles");
    }
    return {};
}

Result<void> checkSourceOrder(const SubmeshLayout& submesh, std::span<std::uint32_t> scratch) {
    SINEW_TRY(checkBelow(submesh.source, submesh.source.size(), "source vertices"));
    const std::span<std::uint32_t> inverse = scratch.first(submesh.source.size());
    std::fill(inverse.begin(), inverse.end(), ~0U);
    for (std::size_t vertex = 0; vertex < inverse.size(); ++vertex) {
        inverse[submesh.source[vertex]] = static_cast<std::uint32_t>(vertex);
    }
    if (!holdsForAll(inverse.size(), [&](std::size_t at) { return inverse[at] != ~0U; })) {
        return invalid("a source vertex is listed twice");
    }
    if (!submesh.bakedVertices.empty() && !std::ranges::equal(submesh.bakedVertices, inverse)) {
        return invalid("its baked vertices are not the inverse of its source vertices");
    }
    return {};
}

/// No weight is negative.
bool weighsEveryVertex(std::span<const Lanes> weights, std::size_t vertices) {
    Lanes sums{};
    std::fill(sums.begin() + vertices, sums.end(), 1.0F);
    for (const Lanes& bone : weights) {
        std::transform(sums.begin(), sums.end(), bone.begin(), sums.begin(), std::plus{});
    }
    return holdsForAll(laneCount, [&](std::size_t lane) { return sums[lane] > 0.0F; });
}

Result<void> checkInfluences(const SubmeshLayout& submesh, std::size_t paletteSize) {
    SINEW_TRY(checkBelow(submesh.slots, paletteSize, "palette slots"));
    SINEW_TRY(checkAmounts(submesh.weights, "weights"));
    std::span<const std::uint32_t> slots = submesh.slots;
    std::span<const Lanes> weights = submesh.weights;
    for (std::size_t block = 0; block < submesh.blocks.size(); ++block) {
        const std::size_t bones = submesh.boneCounts[block];
        const std::size_t slotCount = std::max<std::size_t>(bones, 1);
        if (slotCount > slots.size() || bones > weights.size()) {
            return invalid("block ", block, " has more bones than there are slots or weights left");
        }
        const std::size_t vertices = block == 0 ? firstBlockSize(submesh.source.size()) : laneCount;
        if (bones != rigidBlock &&
            (!isOrdered(slots.first(bones), std::less{}) || !weighsEveryVertex(weights.first(bones), vertices))) {
            return invalid("block ", block, " has its slots out of order, or a vertex without weight");
        }
        slots = slots.subspan(slotCount);
        weights = weights.subspan(bones);
    }
    return slots.empty() && weights.empty() ? Result<void>{} : invalid("it has slots or weights that no block uses");
}

Result<void> checkMorphTargets(const SubmeshLayout& submesh, std::size_t morphs) {
    std::size_t used = 0;
    for (std::size_t index = 0; index < submesh.morphTargets.size(); ++index) {
        const MorphTarget& target = submesh.morphTargets[index];
        if (target.morph >= morphs || !isFiniteAmount(target.maxOffset)) {
            return invalid("morph target ", index,
                           " has an unknown morph, or a longest offset that is negative or not finite");
        }
        if (target.first != used || target.end < used || target.end > submesh.morphBlocks.size() ||
            !isOrdered(submesh.morphBlocks.subspan(used, target.end - used), std::less{})) {
            return invalid("the blocks of morph target ", index, " are out of order, or are not the next ones");
        }
        used = target.end;
    }
    if (used != submesh.morphBlocks.size() || used != submesh.morphOffsets.size()) {
        return invalid("its morph blocks and offsets do not match its targets");
    }
    SINEW_TRY(checkBelow(submesh.morphBlocks, submesh.blocks.size(), "morph blocks"));
    return checkUsable(submesh.morphOffsets, "morph offsets");
}

Result<void> checkCloth(const SubmeshLayout& submesh) {
    const std::size_t vertices = submesh.source.size();
    if (submesh.clothLinks.size() > submesh.springs.size() ||
        (submesh.springs.empty() ? !submesh.clothEdges.empty() : submesh.clothWeights.empty())) {
        return invalid("its cloth weights, links or edges do not match its ", submesh.springs.size(), " springs");
    }
    for (std::size_t index = 0; index < submesh.springs.size(); ++index) {
        SINEW_TRY(checkSpring(submesh.springs[index], index, vertices));
    }
    for (std::size_t index = 0; index < submesh.clothLinks.size(); ++index) {
        const ClothLink& link = submesh.clothLinks[index];
        if (std::max(link.free, link.other) >= vertices || !isAmount(link.restLength) ||
            (link.share != 0.5F && link.share != 1.0F)) {
            return invalid("cloth link ", index, " has a wrong vertex, length or share");
        }
    }
    SINEW_TRY(checkAmounts(submesh.clothWeights, "cloth weights"));
    return checkBelow(flatten<std::uint32_t>(submesh.clothEdges), vertices, "cloth edges");
}

Result<void> checkSubmesh(const SubmeshLayout& submesh, const BakedModel& model, std::span<std::uint32_t> scratch) {
    SINEW_TRY(checkSizes(submesh));
    SINEW_TRY(checkSourceOrder(submesh, scratch));
    SINEW_TRY(checkUsable(submesh.blocks, "positions and normals"));
    SINEW_TRY(checkInfluences(submesh, model.slotBones.size()));
    SINEW_TRY(checkUsable(submesh.tangents, "tangents"));
    SINEW_TRY(checkUsable(submesh.uvData, "UVs"));
    SINEW_TRY(checkUsable(submesh.colorData, "colours"));
    SINEW_TRY(checkBelow(submesh.triangles, submesh.source.size(), "triangles"));
    SINEW_TRY(checkMorphTargets(submesh, model.morphs.size()));
    SINEW_TRY(checkBakedLod(submesh, scratch));
    SINEW_TRY(checkCloth(submesh));
    return checkBakedAnnex(submesh);
}

} // namespace

Result<void> checkBakedMesh(const BakedMesh& mesh, const BakedModel& model, std::span<std::uint32_t> scratch) {
    if (!isOptionalIndex(mesh.skin, model.skins.size()) || !isOptionalIndex(mesh.bone, model.rig->bones.size())) {
        return invalid("its skin ", mesh.skin, " or its bone ", mesh.bone, " is unknown");
    }
    if (!isFiniteAmount(mesh.minWeightSum) || !isFiniteAmount(mesh.maxWeightSum) || mesh.maxInfluences == 0) {
        return invalid("its weight sums are negative or not finite, or it claims no influences");
    }
    for (std::size_t index = 0; index < mesh.boxes.size(); ++index) {
        const SlotBox& box = mesh.boxes[index];
        const float* frame = box.frame.data();
        if (box.slot >= model.slotBones.size() ||
            !holdsForAll(Matrix3x4::SizeAtCompileTime, [&](std::size_t at) { return std::isfinite(frame[at]); })) {
            return invalid("box ", index, " has an unknown slot, or is not finite");
        }
    }
    for (std::size_t index = 0; index < mesh.submeshes.size(); ++index) {
        SINEW_TRY(within(checkSubmesh(mesh.submeshes[index], model, scratch), "submesh ", index));
    }
    return {};
}

} // namespace sinew::detail
