#include "modifiers/ik/goal_lists.hpp"

#include <core/base/prefetch.hpp>
#include <core/base/state_stream.hpp>

namespace sinew {

using namespace detail;

namespace {

const auto visitLimb = [](auto& stream, auto& limb) { stream(limb.start, limb.middle, limb.end, limb.hinge); };
const auto visitLeg = [](auto& stream, auto& leg) {
    visitLimb(stream, leg.limb);
    stream(leg.weight);
};
const auto visitJoint = [](auto& stream, auto& joint) { stream(joint.bone, joint.limit); };
const auto visitBody = [](auto& stream, auto& body) {
    stream(body.bone, body.translation, body.rotation, body.weight);
};
const auto visitFeet = [](auto& stream, auto& feet) {
    stream(feet.pelvis, feet.floor, feet.maxStep, feet.maxTilt, feet.weight);
};

/// The first version with goals that are relative to a bone, and with chain goals.
constexpr std::uint16_t versionWithChains = 3;

/// All but the joints of a chain.
template <typename Stream, typename Goal>
void visitGoal(Stream& stream, Goal& goal, std::uint16_t version) {
    if constexpr (std::is_same_v<const Goal, const TwoBoneIk>) {
        visitLimb(stream, goal.limb);
        stream(goal.target, goal.pole, goal.endRotation, goal.softness, goal.weight);
    } else if constexpr (std::is_same_v<const Goal, const AimIk>) {
        stream(goal.target, goal.forward, goal.offset, goal.up, goal.upright, goal.weight);
    } else {
        stream(goal.target, goal.tip, goal.weight);
    }
    if (version >= versionWithChains) {
        stream(goal.relativeTo);
    }
}

template <typename Item, typename Visit>
void saveList(StateWriter& out, const List<Item>& items, const Visit& visit) {
    out(static_cast<std::uint32_t>(items.size()));
    for (const Item& item : items) {
        visit(out, item);
    }
}

/// `check` gets each item and the one before it, or null.
template <typename Item, typename Visit, typename Check>
Result<void> restoreList(StateReader& in, List<Item>& items, Allocator& allocator, const Visit& visit,
                         const Check& check) {
    const std::uint32_t count = in.count(8);
    SINEW_TRY(items.reserve(allocator, count, "IK goals"));
    Item last;
    for (std::uint32_t index = 0; index < count; ++index) {
        Item item;
        visit(in, item);
        SINEW_TRY(check(item, index > 0 ? &last : nullptr));
        last = item;
        if (in.commits()) {
            items[index] = item;
        }
    }
    items.resize(in.commits() ? count : items.size());
    return {};
}

template <typename Goal>
void saveGoals(StateWriter& out, const List<ik::Stored<Goal>>& goals) {
    saveList(out, goals, [](StateWriter& stream, const ik::Stored<Goal>& stored) {
        visitGoal(stream, stored.goal, snapshotVersion);
        if constexpr (ik::hasChain<Goal>) {
            saveList(stream, stored.chain, visitJoint);
        }
    });
}

/// Checks pair by pair, since the whole chain has no place to lie until it is stored.
template <typename Goal>
Result<ik::GoalStep> restoreJoints(StateReader& in, const CoreSkeleton& skeleton, Allocator& allocator,
                                   const Goal& goal, List<AimJoint>& chain) {
    std::array<AimJoint, 2> ends;
    std::size_t joints = 0;
    Goal part = goal;
    SINEW_TRY(restoreList(in, chain, allocator, visitJoint, [&](const AimJoint& joint, const AimJoint* last) {
        const std::array pair{last != nullptr ? *last : joint, joint};
        Goal pairGoal = goal;
        pairGoal.chain = std::span{pair}.last(last != nullptr ? 2 : 1);
        ends = {joints++ == 0 ? joint : ends[0], joint};
        return ik::check(skeleton, pairGoal);
    }));
    SINEW_TRY(require(joints > 0 && (std::is_same_v<Goal, AimIk> || joints <= ChainIk::maxJoints), "a chain"));
    part.chain = ends;
    return ik::stepOf(part);
}

/// Adds their steps to `goals.order`.
template <typename Goal>
Result<void> restoreGoals(StateReader& in, const CoreSkeleton& skeleton, Allocator& allocator, ik::BoneGoals& goals) {
    List<ik::Stored<Goal>>& list = goals.listOf<Goal>();
    const bool listed = !std::is_same_v<Goal, ChainIk> || in.version() >= versionWithChains;
    const std::uint32_t count = listed ? in.count(32) : 0;
    SINEW_TRY(require(count <= skeleton.boneCount(), "the count of IK goals"));
    SINEW_TRY(list.reserve(allocator, count, "IK goals"));
    SINEW_TRY(goals.order.reserve(allocator, goals.order.size() + count, "IK goals"));
    for (std::uint32_t index = 0; index < count; ++index) {
        Goal goal;
        visitGoal(in, goal, in.version());
        ik::GoalStep step;
        if constexpr (ik::hasChain<Goal>) {
            const Result<ik::GoalStep> restored = restoreJoints(in, skeleton, allocator, goal, list[index].chain);
            SINEW_TRY(restored);
            step = *restored;
        } else {
            SINEW_TRY(ik::check(skeleton, goal));
            step = ik::stepOf(goal);
        }
        const auto isSame = [&](const ik::GoalStep& other) {
            return other.kind == step.kind && other.last == step.last;
        };
        SINEW_TRY(require(std::none_of(goals.order.begin(), goals.order.end(), isSame), "an IK goal"));
        goals.order.append() = step;
        if (in.commits()) {
            list[index].goal = goal;
        }
    }
    list.resize(in.commits() ? count : list.size());
    return {};
}

} // namespace

void IkGoals::prefetch(int depth) const noexcept {
    if (!lists_) {
        return;
    }
    const Lists& lists = *lists_;
    if (depth == 0) {
        prefetchBytes(&lists, sizeof lists);
    } else if (depth == 1) {
        prefetchBytes(lists.order.begin(), lists.order.size() * sizeof(ik::GoalStep));
        prefetchBytes(lists.aims.begin(), lists.aims.size() * sizeof(ik::Stored<AimIk>));
        prefetchBytes(lists.limbs.begin(), lists.limbs.size() * sizeof(ik::Stored<TwoBoneIk>));
        prefetchBytes(lists.legs.begin(), lists.legs.size() * sizeof(Leg));
    } else {
        for (const ik::Stored<AimIk>& aim : lists.aims) {
            prefetchBytes(aim.chain.begin(), aim.chain.size() * sizeof(AimJoint));
        }
    }
}

bool IkGoals::hasState() const noexcept {
    return lists_ && (hasGoals() || toMatrix(lists_->world) != Matrix3x4::Identity());
}

void IkGoals::resetState() noexcept {
    clearAll();
    if (lists_) {
        lists_->world = {};
    }
}

// Only if hasState().
void IkGoals::save(StateWriter& out) const noexcept {
    const Lists& lists = *lists_;
    out(lists.world, lists.ragdoll.empty() ? 0.0F : lists.ragdollWeight);
    const FootPlacement feet = lists.legs.empty() ? FootPlacement{} : lists.feet;
    visitFeet(out, feet);
    saveList(out, lists.legs, visitLeg);
    saveGoals(out, lists.limbs);
    saveList(out, lists.ragdoll, visitBody);
    saveGoals(out, lists.aims);
    saveGoals(out, lists.chains);
}

Result<void> IkGoals::restore(StateReader& in) {
    SINEW_TRY(makeLists());
    // The order serves as room to check the snapshot's goals in, and is then made anew from those that are held.
    lists_->order.resize(0);
    Result<void> restored = restoreLists(in);
    lists_->reorder(*skeleton_);
    return restored;
}

Result<void> IkGoals::restoreLists(StateReader& in) {
    Lists& lists = *lists_;
    const CoreSkeleton& skeleton = *skeleton_;
    Allocator& allocator = *allocator_;
    Transform world;
    float ragdollWeight = 0.0F;
    FootPlacement feet;
    in(world, ragdollWeight);
    visitFeet(in, feet);
    SINEW_TRY(ik::checkWorld(world));
    SINEW_TRY(ik::check(skeleton, {}, ragdollWeight));
    std::size_t legs = 0;
    SINEW_TRY(restoreList(in, lists.legs, allocator, visitLeg, [&](const Leg& leg, const Leg* /*last*/) {
        FootPlacement part = feet;
        part.legs = {&leg, 1};
        return ++legs <= FootPlacement::maxLegs ? ik::check(skeleton, part) : require(false, "the count of legs");
    }));
    SINEW_TRY(restoreGoals<TwoBoneIk>(in, skeleton, allocator, lists));
    SINEW_TRY(
        restoreList(in, lists.ragdoll, allocator, visitBody, [&](const RagdollBone& body, const RagdollBone* last) {
            return last == nullptr || ik::hasLowerId(*last, body) ? ik::check(skeleton, {&body, 1}, 1.0F)
                                                                  : require(false, "the ragdoll");
        }));
    if (in.commits()) {
        lists.world = world;
        lists.ragdollWeight = ragdollWeight;
        lists.feet = feet;
    }
    SINEW_TRY(restoreGoals<AimIk>(in, skeleton, allocator, lists));
    SINEW_TRY(restoreGoals<ChainIk>(in, skeleton, allocator, lists));
    return require(ik::sortSteps(skeleton, lists.order), "the order of the IK goals");
}

} // namespace sinew
