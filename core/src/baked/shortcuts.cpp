#include "baked/shortcuts.hpp"

namespace sinew::detail {
namespace {

template <typename Block>
bool areUnit(std::span<const Block> blocks, std::size_t firstRow, std::size_t vertices) {
    std::size_t lanes = firstBlockSize(vertices);
    std::uint32_t others = 0;
    for (const Block& block : blocks) {
        const Lanes* rows = &block[firstRow];
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const float squared =
                rows[0][lane] * rows[0][lane] + rows[1][lane] * rows[1][lane] + rows[2][lane] * rows[2][lane];
            others += lane >= lanes || std::abs(squared - 1.0F) < unitLengthTolerance ? 0 : 1;
        }
        lanes = laneCount;
    }
    return others == 0;
}

} // namespace

bool hasUnitNormals(const SubmeshLayout& submesh) {
    return areUnit(submesh.blocks, 3, submesh.source.size()) && areUnit(submesh.tangents, 0, submesh.source.size());
}

Result<void> planPaletteSteps(BakedModel& model, Allocator& allocator) {
    const BakedSkeleton& skeleton = *model.rig;
    if (skeleton.bones.size() > PaletteStep::maxBones) {
        return {};
    }
    std::array<std::uint16_t, PaletteStep::maxBones> slots{};
    slots.fill(PaletteStep::none);
    const auto isStepped = [&](std::size_t slot) {
        const auto bone = static_cast<std::size_t>(model.slotBones[slot]);
        return bone < skeleton.bones.size() && slots[bone] == 12 * slot;
    };
    std::size_t others = 0;
    for (std::size_t slot = 0; slot < model.slotBones.size(); ++slot) {
        const auto bone = static_cast<std::size_t>(model.slotBones[slot]);
        if (bone < skeleton.bones.size() && slots[bone] == PaletteStep::none && 12 * slot < PaletteStep::none) {
            slots[bone] = static_cast<std::uint16_t>(12 * slot);
        } else {
            ++others;
        }
    }
    SINEW_TRY(allocate(model.otherSlots, allocator, others, "a model"));
    for (std::uint32_t slot = 0, next = 0; next < others; ++slot) {
        if (!isStepped(slot)) {
            model.otherSlots[next++] = slot;
        }
    }
    SINEW_TRY(allocate(model.steps, allocator, skeleton.bones.size(), "a model"));
    std::ranges::transform(skeleton.order, model.steps.begin(), [&](std::uint32_t index) {
        const BoneRecord& bone = skeleton.bones[index];
        return PaletteStep{
            static_cast<std::uint16_t>(PaletteStep::localOf(bone.lane)), static_cast<std::uint16_t>(12 * index),
            bone.parent < 0 ? PaletteStep::none : static_cast<std::uint16_t>(12 * bone.parent), slots[index]};
    });
    return {};
}

} // namespace sinew::detail
