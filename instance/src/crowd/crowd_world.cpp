#include "crowd/world_state.hpp"

namespace sinew {

using namespace detail;

namespace {

constexpr std::uint64_t allSlots = ~std::uint64_t{0};
constexpr std::size_t mostMembers = std::size_t{1} << 32U;

/// Takes an item out of a list in no order. `placeOf` gives where an item's index is kept.
template <typename T, typename PlaceOf>
void swapOut(List<T>& list, T item, const PlaceOf& placeOf) {
    const T last = list[list.size() - 1];
    list[placeOf(last) = placeOf(item)] = last;
    list.resize(list.size() - 1);
}

Result<void> checkSteps(std::span<const DetailStep> steps) {
    if (steps.empty() || steps.size() > 255) {
        return badArgument("there are ", steps.size(), " detail steps, but must be from 1 to 255");
    }
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const DetailStep& step = steps[index];
        if (!isAmount(step.screenSize) || (index > 0 && step.screenSize >= steps[index - 1].screenSize)) {
            return badArgument("detail step ", index,
                               ": its screen size must be finite, not negative, and below the one before");
        }
        if (!(step.lodLevel >= 0.0F && step.lodLevel <= 1.0F) || step.interval < 1 || step.interval > 255) {
            return badArgument("detail step ", index,
                               ": its LOD level must be from 0 to 1, and its interval from 1 to 255");
        }
    }
    return {};
}

Error staleMember() {
    return badArgument("the member's id is stale");
}

} // namespace

Result<void> WorldState::addBlock(WorldKind& kind) {
    constexpr std::size_t slots = MemberBlock::capacity;
    if ((blocks.size() + 1) * slots > mostMembers) {
        return makeError(ErrorCode::LimitExceeded, "a world has ids for only ", mostMembers, " members");
    }
    Allocator& allocator = *host.allocator;
    const char* const purpose = "a world's members";
    Buffer<MemberBlock> made;
    SINEW_TRY(allocate(made, allocator, 1, purpose));
    MemberBlock& block = made[0];
    SINEW_TRY(allocate(block.palettes, allocator, slots * kind.core->paletteSize(), purpose));
    SINEW_TRY(allocate(block.morphWeights, allocator, slots * kind.core->morphCount(), purpose));
    SINEW_TRY(allocate(block.meshes, allocator, slots * kind.core->meshCount(), purpose));
    SINEW_TRY(blocks.reserve(allocator, blocks.size() + 1, purpose));
    SINEW_TRY(members.reserve(allocator, (blocks.size() + 1) * slots, purpose));
    SINEW_TRY(kind.openBlocks.reserve(allocator, kind.blockCount + 1, purpose));
    SINEW_TRY(kind.visible.reserve(allocator, (kind.blockCount + 1) * slots, purpose));
    block.kind = &kind;
    kind.openBlocks.append() = block.index = static_cast<std::uint32_t>(blocks.size());
    ++kind.blockCount;
    blocks.append() = std::move(made);
    return {};
}

Result<CrowdMember*> WorldState::add(WorldKind& kind, const Transform& placement) {
    SINEW_TRY(kind.openBlocks.empty() ? addBlock(kind) : Result<void>{});
    MemberBlock& block = blocks[kind.openBlocks[kind.openBlocks.size() - 1]][0];
    const auto slot = static_cast<std::size_t>(std::countr_one(block.used));
    CrowdMember& member = block.members[slot].emplace(block, slot);
    if (const Result<void> placed = member.setPlacement(placement); !placed) {
        block.members[slot].reset();
        return placed.error();
    }
    block.generations[slot] = std::max(block.generations[slot] + 1, 1U);
    block.used |= std::uint64_t{1} << slot;
    kind.openBlocks.resize(kind.openBlocks.size() - (block.used == allSlots ? 1 : 0));
    block.places[slot] = static_cast<std::uint32_t>(members.size());
    return members.append() = &member;
}

void WorldState::remove(CrowdMember& member) noexcept {
    MemberBlock& block = *member.block_;
    WorldKind& kind = *block.kind;
    swapOut(
        members, &member, [](const CrowdMember* one) -> auto& { return one->block_->places[one->slot_]; });
    if (member.spot_->visible) {
        swapOut<const CrowdMember*>(
            kind.visible, &member,
            [](const CrowdMember* one) -> auto& { return one->block_->visiblePlaces[one->slot_]; });
    }
    for (ClothSlot& slot : kind.cloth) {
        slot.wearer = slot.wearer == &member ? nullptr : slot.wearer;
    }
    if (block.used == allSlots) {
        kind.openBlocks.append() = block.index;
    }
    block.used &= ~(std::uint64_t{1} << member.slot_);
    block.members[member.slot_].reset();
}

CrowdMember* WorldState::find(MemberId id) noexcept {
    const auto number = static_cast<std::uint32_t>(id);
    const std::size_t slot = number % MemberBlock::capacity;
    if (number / MemberBlock::capacity >= blocks.size()) {
        return nullptr;
    }
    MemberBlock& block = blocks[number / MemberBlock::capacity][0];
    const bool lives =
        (block.used >> slot & 1U) != 0 && block.generations[slot] == static_cast<std::uint64_t>(id) >> 32U;
    return lives ? &*block.members[slot] : nullptr;
}

CrowdWorld::CrowdWorld(const CrowdOptions& options) : CrowdWorld(create(options).value()) {}
CrowdWorld::CrowdWorld(Buffer<WorldState> state) noexcept : state_(std::move(state)) {}
CrowdWorld::CrowdWorld(CrowdWorld&& other) noexcept = default;
CrowdWorld& CrowdWorld::operator=(CrowdWorld&& other) noexcept = default;
CrowdWorld::~CrowdWorld() = default;

Result<CrowdWorld> CrowdWorld::create(const CrowdOptions& options) {
    const Result<CrowdOptions> host = completed(options);
    SINEW_TRY(host);
    Buffer<WorldState> state;
    SINEW_TRY(allocate(state, *host->allocator, 1, "a world"));
    state[0].host = *host;
    return CrowdWorld{std::move(state)};
}

Result<KindId> CrowdWorld::addKind(const std::shared_ptr<const CoreModel>& core, const KindOptions& options) {
    WorldState& world = state_[0];
    Buffer<WorldKind> made;
    SINEW_TRY(allocate(made, *world.host.allocator, 1, "a world's kinds"));
    SINEW_TRY(world.kinds.reserve(*world.host.allocator, world.kinds.size() + 1, "a world's kinds"));
    made[0].core = core;
    made[0].id = static_cast<KindId>(world.kinds.size());
    SINEW_TRY(buildKind(made[0], options, world.host));
    return (world.kinds.append() = std::move(made))[0].id;
}

std::size_t CrowdWorld::kindCount() const noexcept {
    return state_[0].kinds.size();
}

const std::shared_ptr<const CoreModel>& CrowdWorld::sharedCore(KindId kind) const noexcept {
    return state_[0].kinds[checkedIndex("kind", kind, kindCount())][0].core;
}

Result<void> CrowdWorld::setClothOptions(KindId kind, const ClothOptions& options) {
    SINEW_TRY(checkId("kind", kind, kindCount()));
    for (ClothSlot& slot : state_[0].kinds[toIndex(kind)][0].cloth) {
        SINEW_TRY(slot.springs->setOptions(options));
    }
    return {};
}

Result<CrowdMember*> CrowdWorld::add(KindId kind, const Transform& placement) {
    SINEW_TRY(checkId("kind", kind, kindCount()));
    return state_[0].add(state_[0].kinds[toIndex(kind)][0], placement);
}

Result<void> CrowdWorld::remove(MemberId id) {
    CrowdMember* member = find(id);
    if (member == nullptr) {
        return staleMember();
    }
    state_[0].remove(*member);
    return {};
}

CrowdMember* CrowdWorld::find(MemberId id) noexcept {
    return state_[0].find(id);
}

const CrowdMember* CrowdWorld::find(MemberId id) const noexcept {
    return const_cast<CrowdWorld*>(this)->find(id);
}

std::span<CrowdMember* const> CrowdWorld::members() noexcept {
    return state_[0].members;
}

std::span<const CrowdMember* const> CrowdWorld::members() const noexcept {
    return state_[0].members;
}

std::size_t CrowdWorld::size() const noexcept {
    return state_[0].members.size();
}

void CrowdWorld::advance(float seconds) noexcept {
    WorldState& world = state_[0];
    world.clothSeconds += std::isfinite(seconds) ? std::abs(seconds) : 0.0F;
    world.host.executor->parallelFor(world.blocks.size(), [&](std::size_t index, std::size_t /*worker*/) {
        MemberBlock& block = world.blocks[index][0];
        const auto fetch = [](const CrowdMember& member, int depth) {
            depth == 0 ? prefetchBytes(&member, sizeof member) : member.mixer().prefetch(depth - 1);
        };
        block.forEachFetching<3>(block.used, 3, fetch,
                                 [&](CrowdMember& member) { WorldState::advance(member, seconds); });
    });
}

Result<void> CrowdWorld::pose(const Camera& camera, const CrowdView& view) {
    SINEW_TRY(validate(camera));
    SINEW_TRY(checkSteps(view.steps));
    poseWorld(state_[0], camera, view);
    return {};
}

std::span<const CrowdMember* const> CrowdWorld::visible(KindId kind) const noexcept {
    return toIndex(kind) < kindCount() ? state_[0].kinds[toIndex(kind)][0].visible
                                       : std::span<const CrowdMember* const>{};
}

CrowdCounters CrowdWorld::counters() const noexcept {
    return state_[0].counters;
}

Result<Matrix3x4> CrowdWorld::worldTransform(MemberId id, const Socket& socket) {
    CrowdMember* member = find(id);
    if (member == nullptr) {
        return staleMember();
    }
    SINEW_TRY(checkId("bone", socket.bone, member->core().skeleton().boneCount()));
    MemberScratch& scratch = state_[0].kinds[toIndex(member->kind())][0].scratch[0];
    WorldState::blend(*member, scratch, {});
    localToModel(*scratch.pose, scratch.bones).value();
    return compose(toMatrix(member->placement()),
                   compose(scratch.bones[toIndex(socket.bone)], toMatrix(socket.offset)));
}

} // namespace sinew
