#include "crowd/world_state.hpp"

// Where a world's members lie: adding them, removing them, and giving their room back.

namespace sinew::detail {
namespace {

constexpr std::uint64_t everySlot = ~std::uint64_t{0};
constexpr const char* forMembers = "a world's members";

/// Takes an item out of a list in no order. `placeOf` gives where an item's index is kept.
template <typename T, typename PlaceOf>
void swapOut(List<T>& list, T item, const PlaceOf& placeOf) {
    const T last = list[list.size() - 1];
    list[placeOf(last) = placeOf(item)] = last;
    list.resize(list.size() - 1);
}

/// Leaves it exactly that much room. Without memory for the smaller list, it keeps the larger.
template <typename T>
void shrink(List<T>& list, std::size_t room, Allocator& allocator) {
    if (List<T> smaller; smaller.reserve(allocator, room, forMembers)) {
        smaller.resize(list.size());
        std::move(list.begin(), list.end(), smaller.begin());
        list = std::move(smaller);
    }
}

} // namespace

MemberSlot WorldState::find(MemberId id) const noexcept {
    const MemberSlot* found = ids.find(id);
    return found != nullptr ? *found : MemberSlot{};
}

Result<void> WorldState::addBlock(WorldKind& kind) {
    constexpr std::size_t slots = MemberBlock::capacity;
    Allocator& allocator = *host.allocator;
    const CoreModel& core = *kind.core;
    const std::size_t dualQuaternions = kind.skinning == SkinningMethod::DualQuaternion ? core.paletteSize() : 0;
    Boxed<MemberBlock> block;
    SINEW_TRY(allocate(block, allocator, forMembers));
    SINEW_TRY(allocate(block->palettes, allocator, slots * core.paletteSize(), forMembers));
    SINEW_TRY(allocate(block->morphWeights, allocator, slots * core.morphCount(), forMembers));
    SINEW_TRY(allocate(block->dualQuaternions, allocator, slots * dualQuaternions, forMembers));
    SINEW_TRY(allocate(block->keptBones, allocator, slots * kind.keptBones.size(), forMembers));
    SINEW_TRY(allocate(block->meshes, allocator, slots * core.meshCount(), forMembers));
    SINEW_TRY(blocks.reserve(allocator, blocks.size() + 1, forMembers));
    SINEW_TRY(members.reserve(allocator, (blocks.size() + 1) * slots, forMembers));
    SINEW_TRY(ids.reserve(allocator, (blocks.size() + 1) * slots - ids.count()));
    SINEW_TRY(kind.openBlocks.reserve(allocator, kind.blockCount + 1, forMembers));
    SINEW_TRY(kind.visible.reserve(allocator, (kind.blockCount + 1) * slots, forMembers));
    block->kind = &kind;
    kind.openBlocks.append() = block.get();
    ++kind.blockCount;
    blocks.append() = std::move(block);
    return {};
}

Result<CrowdMember*> WorldState::add(WorldKind& kind, const Transform& placement) {
    SINEW_TRY(kind.openBlocks.empty() ? addBlock(kind) : Result<void>{});
    MemberBlock& block = *kind.openBlocks[kind.openBlocks.size() - 1];
    const auto slot = static_cast<std::uint32_t>(std::countr_one(block.used));
    CrowdMember& member = block.members[slot].emplace(block, slot);
    const Result<MemberId> id = [&]() -> Result<MemberId> {
        SINEW_TRY(member.setPlacement(placement));
        SINEW_TRY(block.animatorOf(slot).setKeepPreviousPalette(kind.keepsPreviousPalette));
        return ids.insert(*host.allocator, {&block, slot});
    }();
    if (!id) {
        block.members[slot].reset();
        return id.error();
    }
    block.records[slot].id = *id;
    block.records[slot].place = static_cast<std::uint32_t>(members.size());
    block.used |= std::uint64_t{1} << slot;
    kind.openBlocks.resize(kind.openBlocks.size() - (block.used == everySlot ? 1 : 0));
    return members.append() = &member;
}

void WorldState::remove(MemberSlot member) noexcept {
    MemberBlock& block = *member.block;
    WorldKind& kind = *block.kind;
    swapOut(
        members, &member.member(), [&](const CrowdMember* one) -> auto& { return find(one->id()).record().place; });
    if (block.culling[member.slot].visible) {
        swapOut<const CrowdMember*>(
            kind.visible, &member.member(), [&](const CrowdMember* one) -> auto& {
                const MemberSlot found = find(one->id());
                return found.block->visiblePlaces[found.slot];
            });
    }
    for (ClothSlot& slot : kind.cloth) {
        slot.wearer = slot.wearer == member ? MemberSlot{} : slot.wearer;
    }
    if (block.used == everySlot) {
        kind.openBlocks.append() = &block;
    }
    const std::uint64_t others = ~(std::uint64_t{1} << member.slot);
    block.used &= others;
    block.visible &= others;
    ids.erase(member.record().id);
    block.members[member.slot].reset();
}

void WorldState::freeEmptyBlocks(const WorldKind* only) noexcept {
    Allocator& allocator = *host.allocator;
    const auto goes = [&](const MemberBlock* block) {
        return block->used == 0 && (only == nullptr || block->kind == only);
    };
    for (Boxed<WorldKind>& kind : kinds) {
        if (kind && (only == nullptr || kind.get() == only)) {
            List<MemberBlock*>& open = kind->openBlocks;
            const auto gone = static_cast<std::size_t>(open.end() - std::remove_if(open.begin(), open.end(), goes));
            open.resize(open.size() - gone);
            kind->blockCount -= gone;
            shrink(open, kind->blockCount, allocator);
            shrink(kind->visible, kind->blockCount * MemberBlock::capacity, allocator);
        }
    }
    std::size_t kept = 0;
    for (Boxed<MemberBlock>& block : blocks) {
        if (Boxed<MemberBlock> taken = std::move(block); !goes(taken.get())) {
            blocks[kept++] = std::move(taken);
        }
    }
    blocks.resize(kept);
    shrink(blocks, kept, allocator);
    shrink(members, kept * MemberBlock::capacity, allocator);
    static_cast<void>(ids.shrinkToFit(allocator));
    instances = {};
    instanceMembers = {};
    instanceBatches = {};
}

} // namespace sinew::detail
