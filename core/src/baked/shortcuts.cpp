#include "baked/shortcuts.hpp"

#include <core/base/checksum.hpp>

namespace sinew::detail {
namespace {

std::uint64_t stillKeyOf(const ClipLayout& clip, const ClipGroup& group, Channel channel) {
    const Stream& stream = group.streams[channel];
    if (stream.kind == StreamKind::Rest) {
        return 1;
    }
    if (stream.kind != StreamKind::Constant ||
        std::size_t{stream.offset} + componentsOf(channel) > clip.payload.size()) {
        return StillKeys::moves;
    }
    return xxh64(std::as_bytes(clip.payload.subspan(stream.offset, componentsOf(channel)))) | 2U;
}

} // namespace

Result<void> findStillKeys(BakedClip& clip, Allocator& allocator) {
    SINEW_TRY(allocate(clip.stillKeys, allocator, clip.groups.size(), "a clip"));
    std::ranges::transform(clip.groups, clip.stillKeys.begin(), [&](const ClipGroup& group) {
        const std::array rest{stillKeyOf(clip, group, TranslationChannel), stillKeyOf(clip, group, ScaleChannel)};
        const bool moves = rest[0] == StillKeys::moves || rest[1] == StillKeys::moves;
        return StillKeys{stillKeyOf(clip, group, RotationChannel),
                         moves ? StillKeys::moves : xxh64(std::as_bytes(std::span{rest})) | 2U};
    });
    return {};
}

bool hasUnitNormals(const SubmeshLayout& submesh) {
    std::size_t lanes = firstBlockSize(submesh.source.size());
    std::uint32_t others = 0;
    for (const VertexBlock& block : submesh.blocks) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const float squared =
                block[3][lane] * block[3][lane] + block[4][lane] * block[4][lane] + block[5][lane] * block[5][lane];
            others += lane >= lanes || std::abs(squared - 1.0F) < unitSlack ? 0 : 1;
        }
        lanes = laneCount;
    }
    return others == 0;
}

Result<void> planPaletteSteps(BakedModel& model, Allocator& allocator) {
    const BakedSkeleton& skeleton = *model.rig;
    if (skeleton.bones.size() > PaletteStep::mostBones) {
        return {};
    }
    std::array<std::uint16_t, PaletteStep::mostBones> slots{};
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
