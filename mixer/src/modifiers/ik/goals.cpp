#include "modifiers/ik/goal_lists.hpp"

#include <core/baked/model.hpp>

namespace sinew {
namespace detail::ik {
namespace {

template <typename Item, typename Matches>
std::size_t indexWhere(const List<Item>& items, const Matches& matches) {
    return static_cast<std::size_t>(std::find_if(items.begin(), items.end(), matches) - items.begin());
}

/// Of the step that `added` would replace.
std::size_t indexOfStep(const List<GoalStep>& order, const GoalStep& added) {
    return indexWhere(order, [&](const GoalStep& step) { return step.kind == added.kind && step.last == added.last; });
}

template <typename Item>
void eraseByEnd(List<Item>& items, BoneId end) {
    const std::size_t index = indexWhere(items, [&](const Item& item) { return stepOf(item.whole()).last == end; });
    if (index < items.size()) {
        items.erase(index);
    }
}

/// Leaves `order` as it would be with that goal, or else as it was.
Result<void> checkOrderWith(const CoreSkeleton& skeleton, BoneGoals& goals, const GoalStep& added) {
    List<GoalStep>& order = goals.order;
    const std::size_t place = indexOfStep(order, added);
    (place < order.size() ? order[place] : order.append()) = added;
    if (sortSteps(skeleton, order)) {
        return {};
    }
    goals.reorder(skeleton);
    return badArgument("the goal that ends in bone ", toIndex(added.last), " \"", skeleton.name(added.last),
                       "\" would close a circle of goals, in which each moves a bone that the next is relative to");
}

} // namespace

void BoneGoals::reorder(const CoreSkeleton& skeleton) noexcept {
    order.resize(0);
    forEachList([&](const auto& list) {
        for (std::size_t index = 0; index < list.size(); ++index) {
            order.append() = stepOf(list[index].whole(), index);
        }
    });
    sortSteps(skeleton, order);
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
    return !lists.order.empty() || !lists.legs.empty() || !lists.ragdoll.empty();
}

template <typename Goal>
Result<void> IkGoals::set(const Goal& goal) {
    prefetch(1); // in a crowd the lists are cold, and arrive during the check
    SINEW_TRY(ik::check(*skeleton_, goal));
    SINEW_TRY(lists_ ? Result<void>{} : makeLists());
    List<ik::Stored<Goal>>& list = lists_->listOf<Goal>();
    const ik::GoalStep step = ik::stepOf(goal);
    const std::size_t known = ik::indexOfStep(lists_->order, step);
    const bool replaces = known < lists_->order.size();
    const ik::GoalStep old = replaces ? lists_->order[known] : step;
    // The item that is replaced, or else the first spare one. Erasing and inserting hand on just that item's memory.
    std::size_t place = replaces ? old.index : list.size();
    SINEW_TRY(list.reserve(*allocator_, place + 1, "IK goals"));
    SINEW_TRY(lists_->order.reserve(*allocator_, lists_->order.size() + (replaces ? 0 : 1), "IK goals"));
    if constexpr (ik::hasChain<Goal>) {
        SINEW_TRY(list[place].chain.reserve(*allocator_, goal.chain.size(), "IK goals"));
    }
    // A goal that only gets a new target, as most do in every frame, leaves the revision alone.
    const bool reorders = !replaces || old.first != step.first || old.reference != step.reference;
    if (reorders) {
        SINEW_TRY(ik::checkOrderWith(*skeleton_, *lists_, step));
        ik::eraseByEnd(list, step.last);
        const auto rankOf = [&](const ik::GoalStep& of) {
            return std::pair{ik::depthOf(*skeleton_, of.first), of.last};
        };
        place = ik::indexWhere(
            list, [&](const ik::Stored<Goal>& other) { return rankOf(step) < rankOf(ik::stepOf(other.whole())); });
        list.insert(place);
    }
    list[place].goal = goal;
    if constexpr (ik::hasChain<Goal>) {
        list[place].chain.assign(goal.chain);
    }
    if (reorders) {
        lists_->reorder(*skeleton_);
        ++revision_.number;
    }
    return {};
}

Result<void> IkGoals::setTwoBone(const TwoBoneIk& goal) {
    return set(goal);
}

Result<void> IkGoals::setAim(const AimIk& goal) {
    return set(goal);
}

Result<void> IkGoals::setChain(const ChainIk& goal) {
    return set(goal);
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
    ++revision_.number;
    if (lists_) {
        lists_->forEachList([&](auto& list) { ik::eraseByEnd(list, bone); });
        lists_->reorder(*skeleton_);
    }
}

void IkGoals::clearFeet() noexcept {
    ++revision_.number;
    if (lists_) {
        lists_->legs.resize(0);
    }
}

void IkGoals::clearRagdoll() noexcept {
    ++revision_.number;
    if (lists_) {
        lists_->ragdoll.resize(0);
    }
}

void IkGoals::clearAll() noexcept {
    if (lists_) {
        lists_->forEachList([](auto& list) { list.resize(0); });
        lists_->order.resize(0);
    }
    clearFeet();
    clearRagdoll();
}

} // namespace sinew
