#include "modifiers/ik/goal_lists.hpp"

#include <core/baked/model.hpp>

namespace sinew {
namespace detail::ik {
namespace {

/// The caller's ground, seen from model space.
class ModelGround final : public Ground {
public:
    ModelGround(const Ground& ground, const Matrix3x4& toWorld, const Matrix3x4& toModel)
        : ground_(ground), toWorld_(toWorld), toModel_(toModel) {}

    [[nodiscard]] std::optional<GroundHit> find(const Vector3& ankle) const noexcept override {
        const std::optional<GroundHit> hit = ground_.find(transformPoint(toWorld_, ankle));
        if (!hit) {
            return std::nullopt;
        }
        const auto along = [&](int axis) { return orderedDot(Vector3{toWorld_.col(axis)}, hit->normal); };
        return GroundHit{transformPoint(toModel_, hit->point), {along(0), along(1), along(2)}};
    }

private:
    const Ground& ground_;
    const Matrix3x4& toWorld_;
    const Matrix3x4& toModel_;
};

template <typename Item, typename Matches>
std::size_t indexWhere(const List<Item>& items, const Matches& matches) {
    return static_cast<std::size_t>(std::find_if(items.begin(), items.end(), matches) - items.begin());
}

std::size_t indexOfEnd(const List<TwoBoneIk>& limbs, BoneId end) {
    return indexWhere(limbs, [&](const TwoBoneIk& goal) { return goal.limb.end == end; });
}

std::size_t indexOfEnd(const List<StoredAim>& aims, BoneId end) {
    return indexWhere(aims, [&](const StoredAim& aim) { return aim.chain.end()[-1].bone == end; });
}

template <typename Item>
void eraseByEnd(List<Item>& items, BoneId end) {
    if (const std::size_t index = indexOfEnd(items, end); index < items.size()) {
        items.erase(index);
    }
}

} // namespace

Rank rankOf(const CoreSkeleton& skeleton, const TwoBoneIk& goal) {
    return {depthOf(skeleton, goal.limb.start), goal.limb.end};
}

Rank rankOf(const CoreSkeleton& skeleton, const AimIk& goal) {
    return {depthOf(skeleton, goal.chain.front().bone), goal.chain.back().bone};
}

Result<void> checkWorld(const Transform& world) {
    if (!isUsable(world) || (world.scale.array() == 0.0F).any()) {
        return badArgument("the world transform must be finite, with no scale of 0 and a rotation that has a length");
    }
    return {};
}

} // namespace detail::ik

using namespace detail;

IkGoals::IkGoals(const CoreModel& core, Allocator& allocator) noexcept
    : skeleton_(baked(core).rig), allocator_(&allocator), up_(core.upAxis()) {}

IkGoals::IkGoals(IkGoals&& other) noexcept = default;
IkGoals& IkGoals::operator=(IkGoals&& other) noexcept = default;
IkGoals::~IkGoals() = default;

Result<void> IkGoals::makeLists() {
    ++revision_.number;
    return lists_ ? Result<void>{} : allocate(lists_, *allocator_, "IK goals");
}

bool IkGoals::hasGoals() const noexcept {
    const Lists& lists = *lists_;
    return !lists.limbs.empty() || !lists.aims.empty() || !lists.legs.empty() || !lists.ragdoll.empty();
}

Result<void> IkGoals::setTwoBone(const TwoBoneIk& goal) {
    SINEW_TRY(ik::check(*skeleton_, goal));
    SINEW_TRY(makeLists());
    List<TwoBoneIk>& limbs = lists_->limbs;
    SINEW_TRY(limbs.reserve(*allocator_, ik::indexOfEnd(limbs, goal.limb.end) + 1, "IK goals"));
    ik::eraseByEnd(limbs, goal.limb.end);
    const ik::Rank rank = ik::rankOf(*skeleton_, goal);
    limbs.insert(ik::indexWhere(limbs, [&](const TwoBoneIk& other) { return rank < ik::rankOf(*skeleton_, other); })) =
        goal;
    return {};
}

Result<void> IkGoals::setAim(const AimIk& goal) {
    SINEW_TRY(ik::check(*skeleton_, goal));
    SINEW_TRY(makeLists());
    List<ik::StoredAim>& aims = lists_->aims;
    // The item that is replaced, or else the first spare one. Erasing and inserting hand on just that item's memory.
    const std::size_t reused = ik::indexOfEnd(aims, goal.chain.back().bone);
    SINEW_TRY(aims.reserve(*allocator_, reused + 1, "IK goals"));
    SINEW_TRY(aims[reused].chain.reserve(*allocator_, goal.chain.size(), "IK goals"));
    ik::eraseByEnd(aims, goal.chain.back().bone);
    const ik::Rank rank = ik::rankOf(*skeleton_, goal);
    ik::StoredAim& stored = aims.insert(ik::indexWhere(
        aims, [&](const ik::StoredAim& other) { return rank < ik::rankOf(*skeleton_, ik::withChain(other)); }));
    stored.goal = goal;
    stored.chain.assign(goal.chain);
    return {};
}

Result<void> IkGoals::setFeet(const FootPlacement& feet) {
    SINEW_TRY(ik::check(*skeleton_, feet));
    SINEW_TRY(makeLists());
    SINEW_TRY(lists_->legs.reserve(*allocator_, feet.legs.size(), "legs"));
    lists_->feet = feet;
    lists_->legs.assign(feet.legs);
    return {};
}

Result<void> IkGoals::setRagdoll(std::span<const RagdollBone> bones, float weight) {
    SINEW_TRY(ik::check(*skeleton_, bones, weight));
    SINEW_TRY(makeLists());
    List<RagdollBone>& ragdoll = lists_->ragdoll;
    SINEW_TRY(ragdoll.reserve(*allocator_, bones.size(), "a ragdoll"));
    ragdoll.assign(bones);
    std::sort(ragdoll.begin(), ragdoll.end(), ik::hasLowerId);
    lists_->ragdollWeight = weight;
    return {};
}

Result<void> IkGoals::setWorldTransform(const Transform& world) {
    SINEW_TRY(ik::checkWorld(world));
    SINEW_TRY(makeLists());
    lists_->world = world;
    lists_->holdersWorld.reset();
    return {};
}

void IkGoals::setHoldersWorld(const std::optional<Transform>& world) noexcept {
    if (lists_) {
        lists_->holdersWorld = world;
    }
}

void IkGoals::clear(BoneId bone) noexcept {
    if (lists_) {
        ik::eraseByEnd(lists_->limbs, bone);
        ik::eraseByEnd(lists_->aims, bone);
    }
}

void IkGoals::clearFeet() noexcept {
    if (lists_) {
        lists_->legs.resize(0);
    }
}

void IkGoals::clearRagdoll() noexcept {
    if (lists_) {
        lists_->ragdoll.resize(0);
    }
}

void IkGoals::clearAll() noexcept {
    if (lists_) {
        lists_->limbs.resize(0);
        lists_->aims.resize(0);
    }
    clearFeet();
    clearRagdoll();
}

Result<void> IkGoals::apply(Pose& pose, const Transform* world) const {
    if (&pose.skeleton() != skeleton_.get()) {
        return badArgument("the pose belongs to another skeleton");
    }
    if (empty()) {
        return {};
    }
    SINEW_TRY(world != nullptr ? ik::checkWorld(*world) : Result<void>{});
    const Lists& lists = *lists_;
    const Transform& placement = world != nullptr ? *world : lists.holdersWorld ? *lists.holdersWorld : lists.world;
    const Matrix3x4 toWorld = toMatrix(placement);
    const ik::GoalSpace space{invert(toWorld), conjugate(normalised(placement.rotation))};
    ik::Bones bones{pose};
    if (ground_ != nullptr && !lists.legs.empty()) {
        FootPlacement feet = lists.feet;
        feet.legs = lists.legs;
        ik::solve(bones, feet, ik::ModelGround{*ground_, toWorld, space.toModel}, up_);
    }
    for (const ik::StoredAim& aim : lists.aims) {
        AimIk goal = ik::withChain(aim);
        goal.target = transformPoint(space.toModel, goal.target);
        goal.upright = transformVector(space.toModel, goal.upright);
        ik::solve(bones, goal);
    }
    for (TwoBoneIk goal : lists.limbs) {
        goal.target = transformPoint(space.toModel, goal.target);
        if (goal.pole) {
            goal.pole = transformPoint(space.toModel, *goal.pole);
        }
        if (goal.endRotation) {
            goal.endRotation = orderedProduct(space.rotationToModel, *goal.endRotation);
        }
        ik::solve(bones, goal);
    }
    ik::solve(bones, lists.ragdoll, lists.ragdollWeight, space);
    return {};
}

} // namespace sinew
