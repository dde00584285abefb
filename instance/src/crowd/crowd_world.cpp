#include "crowd/lod_choice.hpp"
#include "crowd/world_state.hpp"

#include <core/data/validate_common.hpp>

namespace sinew {

using namespace detail;

namespace {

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
        if (!isAmount(step.maxHoldSeconds)) {
            return badArgument("detail step ", index, ": its longest hold must be finite, and not negative");
        }
    }
    return {};
}

Result<WorldKind*> kindOf(WorldState& world, KindId id) {
    SINEW_TRY(checkId("kind", id, world.kinds.size()));
    WorldKind* kind = world.kinds[toIndex(id)].get();
    return kind != nullptr ? Result<WorldKind*>{kind} : badArgument("kind ", toIndex(id), " has been removed");
}

const WorldKind& knownKind(const WorldState& world, KindId id) noexcept {
    return *kindOf(const_cast<WorldState&>(world), id).value();
}

Result<MemberSlot> memberOf(const WorldState& world, MemberId id) {
    const MemberSlot found = world.find(id);
    return found.block != nullptr ? Result<MemberSlot>{found}
                                  : badArgument("the member's id is stale, or belongs to another world");
}

Result<MemberSlot> memberWithSocket(const WorldState& world, MemberId id, const Socket& socket) {
    Result<MemberSlot> found = memberOf(world, id);
    SINEW_TRY(found);
    SINEW_TRY(checkId("bone", socket.bone, found->block->kind->boneSources.size()));
    return found;
}

Matrix3x4 placeSocket(const CrowdMember& member, const Matrix3x4& bone, const Socket& socket) {
    return compose(toMatrix(member.placement()), compose(bone, toMatrix(socket.offset)));
}

} // namespace

CrowdWorld::CrowdWorld(const CrowdOptions& options) : CrowdWorld(create(options).value()) {}
CrowdWorld::CrowdWorld(Boxed<WorldState> state) noexcept : state_(std::move(state)) {}
CrowdWorld::CrowdWorld(CrowdWorld&& other) noexcept = default;
CrowdWorld& CrowdWorld::operator=(CrowdWorld&& other) noexcept = default;
CrowdWorld::~CrowdWorld() = default;

Result<CrowdWorld> CrowdWorld::create(const CrowdOptions& options) {
    const Result<CrowdOptions> host = withDefaults(options);
    SINEW_TRY(host);
    Boxed<WorldState> state;
    SINEW_TRY(allocate(state, *host->allocator, "a world"));
    state->host = *host;
    return CrowdWorld{std::move(state)};
}

Result<KindId> CrowdWorld::addKind(const std::shared_ptr<const CoreModel>& core, const KindOptions& options) {
    WorldState& world = *state_;
    Boxed<WorldKind> kind;
    SINEW_TRY(allocate(kind, *world.host.allocator, "a world's kinds"));
    SINEW_TRY(world.kinds.reserve(*world.host.allocator, world.kinds.size() + 1, "a world's kinds"));
    kind->core = core;
    kind->id = static_cast<KindId>(world.kinds.size());
    SINEW_TRY(buildKind(*kind, options, world.host));
    return (world.kinds.append() = std::move(kind))->id;
}

Result<void> CrowdWorld::removeKind(KindId kind) {
    const Result<WorldKind*> found = kindOf(*state_, kind);
    SINEW_TRY(found);
    for (Boxed<MemberBlock>& block : state_->blocks) {
        forEachSlot(block->kind == *found ? block->used : 0, [&](std::uint32_t slot) {
            state_->remove({block.get(), slot});
        });
    }
    state_->freeEmptyBlocks(*found);
    state_->kinds[toIndex(kind)] = {};
    return {};
}

std::size_t CrowdWorld::kindCount() const noexcept {
    return state_->kinds.size();
}

bool CrowdWorld::hasKind(KindId kind) const noexcept {
    return toIndex(kind) < kindCount() && state_->kinds[toIndex(kind)];
}

SkinningMethod CrowdWorld::skinningMethod(KindId kind) const noexcept {
    return knownKind(*state_, kind).skinning;
}

const std::shared_ptr<const CoreModel>& CrowdWorld::sharedCore(KindId kind) const noexcept {
    return knownKind(*state_, kind).core;
}

Result<void> CrowdWorld::setClothOptions(KindId kind, const ClothOptions& options) {
    const Result<WorldKind*> found = kindOf(*state_, kind);
    SINEW_TRY(found);
    for (ClothSlot& slot : (*found)->cloth) {
        SINEW_TRY(slot.springs->setOptions(options));
    }
    return {};
}

Result<CrowdMember*> CrowdWorld::add(KindId kind, const Transform& placement) {
    const Result<WorldKind*> found = kindOf(*state_, kind);
    SINEW_TRY(found);
    return state_->add(**found, placement);
}

Result<void> CrowdWorld::remove(MemberId id) {
    const Result<MemberSlot> found = memberOf(*state_, id);
    SINEW_TRY(found);
    state_->remove(*found);
    return {};
}

void CrowdWorld::shrinkToFit() noexcept {
    state_->freeEmptyBlocks(nullptr);
}

CrowdMember* CrowdWorld::find(MemberId id) noexcept {
    const MemberSlot found = state_->find(id);
    return found.block != nullptr ? &found.member() : nullptr;
}

const CrowdMember* CrowdWorld::find(MemberId id) const noexcept {
    return const_cast<CrowdWorld*>(this)->find(id);
}

std::span<CrowdMember* const> CrowdWorld::members() noexcept {
    return state_->members;
}

std::span<const CrowdMember* const> CrowdWorld::members() const noexcept {
    return state_->members;
}

std::size_t CrowdWorld::size() const noexcept {
    return state_->members.size();
}

void CrowdWorld::advance(float seconds) noexcept {
    advanceWorld(*state_, seconds);
}

Result<void> CrowdWorld::pose(const Camera& camera, const CrowdView& view) {
    SINEW_TRY(validate(camera));
    SINEW_TRY(checkSteps(view.steps));
    SINEW_TRY(view.pixelError ? checkPixelError(*view.pixelError) : Result<void>{});
    poseWorld(*state_, camera, view);
    return {};
}

std::span<const CrowdMember* const> CrowdWorld::visible(KindId kind) const noexcept {
    return hasKind(kind) ? state_->kinds[toIndex(kind)]->visible : std::span<const CrowdMember* const>{};
}

CrowdCounters CrowdWorld::counters() const noexcept {
    return state_->counters;
}

Result<Matrix3x4> CrowdWorld::worldTransform(MemberId id, const Socket& socket) {
    const Result<MemberSlot> found = memberWithSocket(*state_, id, socket);
    SINEW_TRY(found);
    const CrowdMember& member = found->member();
    BatchPoser& poser = found->block->kind->posers[0];
    return placeSocket(member, poser.bonesOf(member.animator(), &member.placement())[toIndex(socket.bone)], socket);
}

Result<Matrix3x4> CrowdWorld::drawnTransform(MemberId id, const Socket& socket) {
    const Result<MemberSlot> found = memberWithSocket(*state_, id, socket);
    SINEW_TRY(found);
    const auto [block, slot] = *found;
    if (!block->culling[slot].visible) {
        return worldTransform(id, socket);
    }
    const BoneSource& source = block->kind->boneSources[toIndex(socket.bone)];
    const Matrix3x4 bone = source.kept ? shareOfSlot(block->keptBones, slot)[source.index]
                                       : compose(shareOfSlot(block->palettes, slot)[source.index], source.bind);
    return placeSocket(found->member(), bone, socket);
}

} // namespace sinew
