#include "modifiers/ik/goal_lists.hpp"

#include <core/base/message.hpp>
#include <core/math/lanes.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

// Applies the goals of one character or of several. Each keeps his own order, and those whose next goals have the same
// shape are solved side by side.

namespace sinew {

using namespace detail;

namespace {

/// Has a bit for each character of a batch.
using Characters = std::uint32_t;

/// Gives solve() the tasks of the first of those characters and of all who can go with him, and tells who they were.
/// taskOf(character) gives an ik::Task.
template <typename TaskOf, typename Solve>
Characters solveAlike(Characters waiting, const TaskOf& taskOf, const Solve& solve) {
    std::array<decltype(taskOf(0)), laneCount> tasks; // NOLINT(*-member-init): filled before use
    std::size_t count = 0;
    Characters taken = 0;
    for (; waiting != 0; waiting &= waiting - 1) {
        const int character = std::countr_zero(waiting);
        tasks[count] = taskOf(character);
        if (count == 0 || ik::haveSameShape(tasks[0], tasks[count])) {
            taken |= 1U << character;
            ++count;
        }
    }
    solve(std::span<const decltype(taskOf(0))>{tasks.data(), count});
    return taken;
}

} // namespace

/// Up to laneCount characters of one skeleton and up axis.
class IkGoals::Batch {
public:
    explicit Batch(UpAxis up) noexcept : up_(up) {} // NOLINT(*-member-init): members are filled as they are added

    [[nodiscard]] bool isFull() const noexcept { return count_ == laneCount; }

    void add(const IkGoals& goals, Pose& pose, const Transform* world) noexcept {
        const Lists& lists = *goals.lists_;
        const Transform* own = lists.holdersWorld ? &*lists.holdersWorld : &lists.world;
        members_[count_] = {&lists, &pose, world != nullptr ? world : own, goals.ground_, lists.order.begin()};
        withFeet_ |= goals.ground_ != nullptr && !lists.legs.empty() ? 1U << count_ : 0U;
        withSteps_ |= lists.order.empty() ? 0U : 1U << count_;
        ++count_;
    }

    void solve() noexcept {
        while (withFeet_ != 0) {
            withFeet_ &= ~solveFeet();
        }
        while (withSteps_ != 0) {
            for (Characters done = solveNextSteps(); done != 0; done &= done - 1) {
                const int character = std::countr_zero(done);
                Member& member = members_[character];
                withSteps_ &= ++member.next == member.lists->order.end() ? ~(1U << character) : ~0U;
            }
        }
        for (const Member& member : std::span{members_}.first(count_)) {
            if (!member.lists->ragdoll.empty()) {
                ik::solve(*member.pose, member.lists->ragdoll, member.lists->ragdollWeight, member.world);
            }
        }
    }

private:
    struct Member {
        const Lists* lists;
        Pose* pose;
        const Transform* world;
        const Ground* ground;
        const ik::GoalStep* next;
    };

    [[nodiscard]] Characters solveFeet() const noexcept {
        const auto taskOf = [&](int character) {
            const Member& member = members_[character];
            return ik::Task<FootPlacement>{member.pose, member.world, &member.lists->feet, member.lists->legs,
                                           member.ground};
        };
        return solveAlike(withFeet_, taskOf, [&](auto tasks) { ik::solve(tasks, up_); });
    }

    /// Takes the step that comes first in the usual order, so that those who have more goals catch up with the others.
    [[nodiscard]] Characters solveNextSteps() const noexcept {
        const auto rankOf = [](const ik::GoalStep& step) { return std::tie(step.depth, step.kind, step.last); };
        const ik::GoalStep* first = members_[std::countr_zero(withSteps_)].next;
        Characters ready = 0;
        for (Characters left = withSteps_; left != 0; left &= left - 1) {
            const int character = std::countr_zero(left);
            if (const ik::GoalStep* next = members_[character].next; rankOf(*next) == rankOf(*first)) {
                ready |= 1U << character;
            } else if (rankOf(*next) < rankOf(*first)) {
                first = next;
                ready = 1U << character;
            }
        }
        return first->kind == ik::GoalKind::Aim     ? solveSteps(ready, &Lists::aims)
               : first->kind == ik::GoalKind::Chain ? solveSteps(ready, &Lists::chains)
                                                    : solveSteps(ready, &Lists::limbs);
    }

    template <typename Goal>
    [[nodiscard]] Characters solveSteps(Characters ready, List<ik::Stored<Goal>> ik::BoneGoals::*list) const noexcept {
        const auto taskOf = [&](int character) {
            const Member& member = members_[character];
            const ik::Stored<Goal>& stored = (member.lists->*list)[member.next->index];
            ik::Task<Goal> task{member.pose, member.world, &stored.goal};
            if constexpr (ik::hasChain<Goal>) {
                task.parts = stored.chain;
            }
            return task;
        };
        return solveAlike(ready, taskOf, [](auto tasks) { ik::solve(tasks); });
    }

    std::array<Member, laneCount> members_;
    std::size_t count_ = 0;
    Characters withFeet_ = 0;
    Characters withSteps_ = 0;
    UpAxis up_;
};

Result<void> IkGoals::apply(Pose& pose, const Transform* world) const {
    if (&pose.skeleton() != skeleton_.get()) {
        return badArgument("the pose belongs to another skeleton");
    }
    if (empty()) {
        return {};
    }
    SINEW_TRY(world != nullptr ? ik::checkWorld(*world) : Result<void>{});
    const Subject alone{this, &pose, world};
    applyToAll({&alone, 1});
    return {};
}

void IkGoals::applyToAll(std::span<const Subject> subjects) noexcept {
    for (auto next = subjects.begin(); next != subjects.end();) {
        const UpAxis up = next->goals->up_;
        Batch batch{up};
        for (; next != subjects.end() && !batch.isFull() && next->goals->up_ == up; ++next) {
            if (&next->pose->skeleton() == next->goals->skeleton_.get()) {
                batch.add(*next->goals, *next->pose, next->world);
            }
        }
        batch.solve();
    }
}

} // namespace sinew
