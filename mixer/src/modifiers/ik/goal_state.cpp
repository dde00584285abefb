#include "modifiers/ik/goal_lists.hpp"

#include <core/base/prefetch.hpp>
#include <core/base/state_stream.hpp>

namespace sinew {

using namespace detail;

namespace {

const auto visitLimb = [](auto& stream, auto& limb) { stream(limb.start, limb.middle, limb.end, limb.hinge); };
const auto visitTwoBone = [](auto& stream, auto& goal) {
    visitLimb(stream, goal.limb);
    stream(goal.target, goal.pole, goal.endRotation, goal.softness, goal.weight);
};
const auto visitLeg = [](auto& stream, auto& leg) {
    visitLimb(stream, leg.limb);
    stream(leg.weight);
};
const auto visitAim = [](auto& stream, auto& goal) {
    stream(goal.target, goal.forward, goal.offset, goal.up, goal.upright, goal.weight);
};
const auto visitJoint = [](auto& stream, auto& joint) { stream(joint.bone, joint.limit); };
const auto visitBody = [](auto& stream, auto& body) {
    stream(body.bone, body.translation, body.rotation, body.weight);
};
const auto visitFeet = [](auto& stream, auto& feet) {
    stream(feet.pelvis, feet.floor, feet.maxStep, feet.maxTilt, feet.weight);
};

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

} // namespace

void IkGoals::prefetch(int depth) const noexcept {
    if (!lists_) {
        return;
    }
    const Lists& lists = *lists_;
    if (depth == 0) {
        prefetchBytes(&lists, sizeof lists);
    } else if (depth == 1) {
        prefetchBytes(lists.aims.begin(), lists.aims.size() * sizeof(ik::StoredAim));
        prefetchBytes(lists.limbs.begin(), lists.limbs.size() * sizeof(TwoBoneIk));
    } else {
        for (const ik::StoredAim& aim : lists.aims) {
            prefetchBytes(aim.chain.begin(), sizeof(AimJoint));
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
    saveList(out, lists.limbs, visitTwoBone);
    saveList(out, lists.ragdoll, visitBody);
    saveList(out, lists.aims, [](StateWriter& stream, const ik::StoredAim& aim) {
        visitAim(stream, aim.goal);
        saveList(stream, aim.chain, visitJoint);
    });
}

Result<void> IkGoals::restoreAims(StateReader& in) {
    List<ik::StoredAim>& aims = lists_->aims;
    const std::uint32_t count = in.count(48);
    SINEW_TRY(aims.reserve(*allocator_, count, "IK goals"));
    for (std::uint32_t index = 0; index < count; ++index) {
        AimIk goal;
        visitAim(in, goal);
        bool hasJoints = false;
        // Pair by pair, since the whole chain has no place to lie until it is stored.
        SINEW_TRY(restoreList(in, aims[index].chain, *allocator_, visitJoint,
                              [&](const AimJoint& joint, const AimJoint* last) {
                                  const std::array pair{last != nullptr ? *last : joint, joint};
                                  AimIk part = goal;
                                  part.chain = std::span{pair}.last(last != nullptr ? 2 : 1);
                                  hasJoints = true;
                                  return ik::check(*skeleton_, part);
                              }));
        SINEW_TRY(require(hasJoints, "an aim"));
        if (in.commits()) {
            aims[index].goal = goal;
        }
    }
    aims.resize(in.commits() ? count : aims.size());
    return {};
}

Result<void> IkGoals::restore(StateReader& in) {
    SINEW_TRY(makeLists());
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
    SINEW_TRY(restoreList(in, lists.limbs, allocator, visitTwoBone,
                          [&](const TwoBoneIk& goal, const TwoBoneIk* /*last*/) { return ik::check(skeleton, goal); }));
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
    return restoreAims(in);
}

} // namespace sinew
