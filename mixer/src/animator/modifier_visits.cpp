#include "animator/parts.hpp"
#include "modifiers/ik/goal_lists.hpp"

#include <mixer/modifier_visitor.hpp>

// Each stage that moves bones says here how far it can, for culling.

namespace sinew {

using namespace detail;

void Animator::accept(ModifierVisitor& visitor) const noexcept {
    if (parts_) {
        parts_->overrides.accept(visitor);
        parts_->ik.accept(visitor);
    }
}

void BoneOverrides::accept(ModifierVisitor& visitor) const noexcept {
    for (const Entry& entry : entries()) {
        visitor.change(entry.bone, entry.change);
    }
}

void IkGoals::accept(ModifierVisitor& visitor) const noexcept {
    if (!lists_) {
        return;
    }
    for (const Leg& leg : lists_->legs) {
        visitor.turn(leg.limb.start);
        visitor.lift(leg.limb, lists_->feet.maxStep);
    }
    for (const ik::GoalStep& step : lists_->order) {
        visitor.turn(step.first);
    }
    if (!lists_->ragdoll.empty()) {
        visitor.placeFreely();
    }
}

} // namespace sinew
