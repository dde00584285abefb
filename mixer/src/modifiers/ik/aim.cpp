#include "modifiers/ik/solvers.hpp"
#include "modifiers/turns.hpp"

// From the top down, each joint takes its share of the rotation that is still missing, and the last takes the rest
// exactly. The ray and the target are handed down from one joint's space to the next, so each bone is read twice at
// most however long the chain is. Only if the last joint's limit stops it short do those above make up for it.

namespace sinew {
namespace detail::ik {
namespace {

constexpr float halfTurn = std::numbers::pi_v<float>;

/// In the space of the parent of one joint.
struct AimRay {
    Vector3 origin;
    Vector3 forward;
    Vector3 up;

    [[nodiscard]] AimRay through(const Matrix3x4& matrix) const {
        return {transformPoint(matrix, origin), transformVector(matrix, forward), transformVector(matrix, up)};
    }
    [[nodiscard]] AimRay rotated(const Quaternion& rotation, const Vector3& joint) const {
        return {joint + rotate(rotation, origin - joint), rotate(rotation, forward), rotate(rotation, up)};
    }
    /// The direction from the joint to the point on the ray that is as far from it as the target is.
    [[nodiscard]] Vector3 pointFor(const Vector3& joint, const Vector3& target) const {
        const Vector3 start = origin - joint;
        const Vector3 way = unitOrZero(forward);
        const float ahead = orderedDot(start, way);
        const float squared = ahead * ahead - orderedDot(start, start) + orderedDot(target - joint, target - joint);
        return unitOrZero(start + std::max(std::sqrt(std::max(squared, 0.0F)) - ahead, 0.0F) * way);
    }
    /// 0 if the target is nearer to the joint than the ray's origin is, so that turning it is no sure way to hit, and 1
    /// from a little further out.
    [[nodiscard]] float clearance(const Vector3& joint, const Vector3& target) const {
        const float inner = orderedDot(origin - joint, origin - joint);
        const float beyond = orderedDot(target - joint, target - joint) - inner;
        return beyond >= 0.25F * inner ? 1.0F : std::max(beyond / (0.25F * inner), 0.0F);
    }
    /// The rotation about the joint that puts the ray through the target.
    [[nodiscard]] Quaternion swingTo(const Vector3& joint, const Vector3& target) const {
        return shortestArc(pointFor(joint, target), unitOrZero(target - joint), up);
    }
};

/// In the space of the joint's parent.
struct AimLink {
    Vector3 joint;
    Vector3 target;
    Matrix3x4 toNext; // as animated
    Quaternion turn;
    float limit; // after any fade
};

class AimSolver {
public:
    /// A longer chain is solved in pieces of this many joints.
    static constexpr std::size_t maxLinks = 32;

    /// `joints` is the start of `rest`, which runs to the end of the goal's chain.
    AimSolver(Bones& bones, const AimIk& goal, std::span<const AimJoint> joints, std::span<const AimJoint> rest)
        : bones_(bones), goal_(goal), joints_(joints), rest_(rest) {}

    void solve(const Vector3& target, const Vector3& upright) {
        const BoneId above = bones_.parent(joints_.front().bone);
        const Matrix3x4 toTop = invert(bones_.matrix(above));
        if (toTop == Matrix3x4::Zero()) {
            return;
        }
        const Matrix3x4 tip = bones_.matrix(rest_.back().bone, above);
        ray_ = AimRay{goal_.offset, goal_.forward, goal_.up.value_or(Vector3::Zero())}.through(tip);
        links_[0].target = transformPoint(toTop, target);
        findFades(above);
        if (!shareOut()) {
            for (int sweep = 0; sweep < 4 && makeUp(); ++sweep) {
            }
        }
        const bool rolls = goal_.up && joints_.size() == rest_.size();
        if (rolls) {
            roll(transformVector(toTop, upright));
        }
        for (std::size_t index = 0; index < joints_.size(); ++index) {
            const Quaternion& turn = links_[index].turn;
            bones_.addRotation(joints_[index].bone, rolls && index + 1 == joints_.size()
                                                        ? weightedWithRoll(turn, goal_.weight)
                                                        : weighted(turn, goal_.weight));
        }
    }

private:
    static constexpr std::size_t none = ~std::size_t{0};

    void findFades(BoneId above) {
        for (std::size_t index = 0; index < rest_.size(); ++index) {
            limits_ += rest_[index].limit;
            free_ = rest_[index].limit >= halfTurn ? index : free_;
        }
        const Vector3 first = bones_.local(joints_.front().bone).translation;
        const float neck = rest_.size() == 1 && above != modelSpace ? 0.1F * lengthOf(first) : 0.0F;
        const float radius = std::max(0.25F * lengthOf(ray_.origin - first), neck);
        nearSquared_ = radius * radius / orderedDot(ray_.forward, ray_.forward);
        nearFade_ = nearFade(ray_, links_[0].target - ray_.origin);
    }

    /// From 0 for a target at no distance, whose direction is about to flip, to 1 for one that is well clear.
    [[nodiscard]] float nearFade(const AimRay& ray, const Vector3& toTarget) const {
        const float full = nearSquared_ * orderedDot(ray.forward, ray.forward);
        const float squared = orderedDot(toTarget, toTarget);
        return squared < full ? std::sqrt(squared / full) : 1.0F;
    }

    /// What the limits are multiplied by. A chain with more room than it can use loses that first, so that it does not
    /// have to return in less of the fade.
    [[nodiscard]] float limitScale(float fade) const {
        return fade == 1.0F ? 1.0F : std::max(fade * std::min(halfTurn / 1.2F / limits_, 1.0F), 20.0F * fade - 19.0F);
    }

    /// True if that is all there is to do.
    bool shareOut() {
        float limitsLeft = limits_;
        float fade = nearFade_;
        for (std::size_t index = 0;; ++index) {
            const auto [bone, limit] = joints_[index];
            AimLink& link = links_[index];
            link.joint = bones_.local(bone).translation;
            if (index + 1 == rest_.size()) {
                const Quaternion swing = ray_.swingTo(link.joint, link.target);
                const float nearness = std::min(nearFade_, nearFade(ray_, link.target - link.joint));
                link.limit = limit * limitScale(std::min({fade, nearness, halfTurnFade(swing)}));
                link.turn = index == free_ ? weighted(swing, nearness) : limited(swing, link.limit);
                return link.turn.coeffs() == swing.coeffs() && ray_.clearance(link.joint, link.target) == 1.0F;
            }
            const Vector3 toTarget = link.target - ray_.origin;
            const Quaternion missing = shortestArc(unitOrZero(ray_.forward), unitOrZero(toTarget), ray_.up);
            const float ownFade = std::min({fade, halfTurnFade(missing), nearFade(ray_, toTarget)});
            fade = index == 0 ? ownFade : fade;
            link.limit = limit * limitScale(ownFade);
            link.turn = limited(partialRotation(missing, limit < limitsLeft ? limit / limitsLeft : 1.0F), link.limit);
            limitsLeft -= limit;
            if (index + 1 == joints_.size()) {
                return true;
            }
            link.toNext = invert(toParent(index));
            ray_ = ray_.through(link.toNext);
            handDown(index);
        }
    }

    /// From the space of the next joint's parent to that of this joint's parent, as animated.
    [[nodiscard]] Matrix3x4 toParent(std::size_t index) const {
        return bones_.matrix(bones_.parent(joints_[index + 1].bone), bones_.parent(joints_[index].bone));
    }

    void handDown(std::size_t index) {
        const AimLink& link = links_[index];
        links_[index + 1].target =
            transformPoint(link.toNext, link.joint + rotate(conjugate(link.turn), link.target - link.joint));
    }

    /// The angle that a joint can still add in any direction, or a little less.
    [[nodiscard]] float room(std::size_t index) const {
        const Quaternion turn = normalised(links_[index].turn);
        const SineCosine half = sineCosine(0.5 * links_[index].limit);
        const double left = half.sine * std::abs(turn.w()) - half.cosine * lengthOf(axisOf(turn));
        return std::max(2.0F * static_cast<float>(left), 0.0F);
    }

    /// From the bottom up, each joint adds what it can of the rotation that is missing. It adds nothing once it is at
    /// its limit or the ray is on the target, so no pose jumps when this sets in. True if it is worth doing again.
    bool makeUp() {
        constexpr float negligible = 1e-5F;
        std::array<float, maxLinks> rooms; // NOLINT(*-member-init): filled before use
        std::size_t top = joints_.size();
        for (std::size_t index = joints_.size() - 1; index-- > 0;) {
            rooms[index] = index == free_ ? halfTurn : room(index);
            top = rooms[index] > negligible ? index : top;
        }
        AimRay ray = ray_;
        bool reached = false;
        for (std::size_t index = joints_.size(); index-- > top && !reached;) {
            AimLink& link = links_[index];
            const AimRay animated = index + 1 == joints_.size() ? ray : ray.through(toParent(index));
            if (index + 1 < joints_.size() && rooms[index] > negligible) {
                const Quaternion swing = animated.rotated(link.turn, link.joint).swingTo(link.joint, link.target);
                const float fade = std::min({animated.clearance(link.joint, link.target), nearFade_,
                                             nearFade(animated, link.target - link.joint)});
                const Quaternion step = index == free_
                                            ? weighted(swing, fade)
                                            : limited(swing, rooms[index] * std::min(fade, halfTurnFade(swing)));
                link.turn = normalised(orderedProduct(step, link.turn));
                reached = fade == 1.0F && step.coeffs() == swing.coeffs();
                if (index == free_) { // it has done all that it should, so it has no room from now on
                    free_ = none;
                    link.limit = 0.0F;
                }
            }
            ray = animated.rotated(link.turn, link.joint);
        }
        for (std::size_t index = top; index + 1 < joints_.size(); ++index) {
            handDown(index);
        }
        return !reached && top < joints_.size();
    }

    /// About the line from the last joint to the target, which keeps the ray on it.
    void roll(Vector3 upright) {
        const std::size_t last = joints_.size() - 1;
        for (std::size_t index = 0; index < last; ++index) {
            upright = transformVector(links_[index].toNext, rotate(conjugate(links_[index].turn), upright));
        }
        upright = unitOrZero(upright);
        AimLink& link = links_[last];
        const AimRay ray = ray_.rotated(link.turn, link.joint);
        const Vector3 axis = ray.pointFor(link.joint, link.target);
        const Vector3 up = unitOrZero(ray.up);
        const float nearness = std::min(nearFade_, nearFade(ray, link.target - link.joint));
        if (last == free_) {
            const Quaternion twist = rotationAbout(axis, up, sideTowards(upright, axis, up));
            link.turn = orderedProduct(weightedWithRoll(twist, nearness), link.turn);
            return;
        }
        // A swing and a roll add up as the sides of a right triangle do; the second bound keeps the roll from rushing.
        const float limit = joints_[last].limit;
        const auto used = static_cast<float>(2.0 * arcCosine(std::abs(normalised(link.turn).w())));
        const float spare = std::max(limit - used, 0.0F);
        const float room = std::min(std::sqrt(spare * (limit + used)), 4.0F * spare);
        const Quaternion twist = rotationAbout(axis, up, upright);
        const float clear = lengthOf(axis.cross(upright)) / clearOfAxis;
        const Quaternion allowedTwist = limited(twist, room * std::min({nearness, clear, halfTurnFade(twist)}));
        link.turn = limited(orderedProduct(allowedTwist, link.turn), limit);
    }

    Bones& bones_;
    const AimIk& goal_;
    std::span<const AimJoint> joints_;
    std::span<const AimJoint> rest_;
    std::array<AimLink, maxLinks> links_;
    AimRay ray_; // as animated; once shared out, in the space of the last joint's parent
    float limits_ = 0.0F;
    std::size_t free_ = none;  // the last joint without a limit, which follows a target all the way round
    float nearSquared_ = 0.0F; // in units of the ray's forward vector, which scales as the spaces do
    float nearFade_ = 1.0F;
};

} // namespace

void solve(Bones& bones, const AimIk& goal, const GoalSpace& space) {
    if (goal.weight == 0.0F) {
        return;
    }
    const Vector3 target = space.orThatOf(goal.relativeTo, bones).point(goal.target);
    const Vector3 upright = goal.up ? transformVector(space.toModel, goal.upright) : goal.upright;
    for (std::span<const AimJoint> rest = goal.chain; !rest.empty();) {
        const std::size_t count = (rest.size() - 1) % AimSolver::maxLinks + 1;
        AimSolver{bones, goal, rest.first(count), rest}.solve(target, upright);
        rest = rest.subspan(count);
    }
}

} // namespace detail::ik

Result<void> solveAim(Pose& pose, const AimIk& goal) {
    return detail::ik::checkAndSolve(pose, goal);
}

} // namespace sinew
