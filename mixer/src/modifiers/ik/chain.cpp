#include "modifiers/ik/solvers.hpp"
#include "modifiers/turns.hpp"

// Iterative solvers jump where a small change of the target tips them towards another solution. So this one starts from
// a shape that is a continuous function of the target and already near it, and only then takes damped least-squares
// steps, which move to the nearest solution and settle instead of oscillating when there is none. A chain that is
// pushed together could buckle to any side, and each step would magnify the slightest lean, so it stiffens as they go.

namespace sinew {
namespace detail::ik {
namespace {

/// Lengths are in units of the whole chain's. Each link is in the space of its joint's parent, measured from the joint.
struct ChainLink {
    Matrix3x4 fromNext; // as animated; its translation leads to the next joint, or to the tip
    Quaternion turn;
    float limit;
    float limitSine; // of half the limit
    float limitCosine;
    // As the chain is now turned:
    Matrix3x4 toTop;
    Vector3 lever; // to the tip
    // For a step:
    float mobility;
    float blocked; // how much of a rotation away from the animation the limit takes back, from 0 to 1

    void rotateBy(const Vector3& radians) {
        turn = normalised(orderedProduct(quaternionOf(1.0F, 0.5F * radians), turn));
        const float sine = lengthOf(axisOf(turn));
        if (sine * limitCosine > limitSine * turn.w()) {
            turn = quaternionOf(limitCosine, (limitSine / std::max(sine, 1e-18F)) * axisOf(turn));
        }
    }
    /// The same by the whole angle, where that is large.
    void rotateAbout(const Vector3& axisAtTop, float angle) {
        const SineCosine half = sineCosine(0.5 * std::clamp(angle, -limit, limit));
        const Vector3 axis = unitOrZero(fromTop(axisAtTop));
        const float handedness = orderedDot(toTop.col(0), toTop.col(1).cross(toTop.col(2)));
        rotateBy(std::copysign(2.0F, handedness) * static_cast<float>(half.sine / half.cosine) * axis);
    }
    /// By the transpose, as for a force.
    [[nodiscard]] Vector3 fromTop(const Vector3& vector) const {
        return {orderedDot(toTop.col(0), vector), orderedDot(toTop.col(1), vector), orderedDot(toTop.col(2), vector)};
    }
    /// How the tip moves as the joint rotates about that axis.
    [[nodiscard]] Vector3 tipMotion(const Vector3& axis) const { return transformVector(toTop, axis.cross(lever)); }
    [[nodiscard]] Vector3 rotationUnder(const Vector3& force) const { return mobility * lever.cross(fromTop(force)); }
};

/// How the tip moves under a force: a symmetric matrix, as a sum of outer products.
struct Compliance {
    std::array<Vector3, 3> rows{Vector3::Zero(), Vector3::Zero(), Vector3::Zero()};

    void add(const Vector3& motion, float weight) {
        for (int row = 0; row < 3; ++row) {
            rows[row] += (weight * motion[row]) * motion;
        }
    }
    /// The force that moves the tip by `motion`, with that much added to the diagonal.
    [[nodiscard]] Vector3 forceFor(const Vector3& motion, float damping) const {
        const auto row = [&](int index) {
            return Vector3d{rows[index].cast<double>() + static_cast<double>(damping) * Vector3d::Unit(index)};
        };
        const std::array<Vector3d, 3> cofactors{row(1).cross(row(2)), row(2).cross(row(0)), row(0).cross(row(1))};
        const Vector3d wanted = motion.cast<double>() / orderedDot(row(0), cofactors[0]);
        return Vector3d{wanted.x() * cofactors[0] + wanted.y() * cofactors[1] + wanted.z() * cofactors[2]}
            .cast<float>();
    }
};

class ChainSolver {
public:
    ChainSolver(const Bones& bones, const ChainIk& goal) : count_(goal.chain.size()) {
        constexpr float largestLimit = std::numbers::pi_v<float> / 1.2F; // a weight needs it clear of a half turn
        for (std::size_t index = 0; index < count_; ++index) {
            const BoneId bone = goal.chain[index].bone;
            const bool isLast = index + 1 == count_;
            ChainLink& link = links_[index];
            link.fromNext = bones.matrix(isLast ? bone : bones.parent(goal.chain[index + 1].bone), bones.parent(bone));
            link.fromNext.col(3) -= bones.local(bone).translation;
            link.fromNext.col(3) =
                transformPoint(link.fromNext, isLast ? goal.tip : bones.local(goal.chain[index + 1].bone).translation);
            link.turn = Quaternion::Identity();
            link.limit = std::min(goal.chain[index].limit, largestLimit);
            const SineCosine half = sineCosine(0.5 * link.limit);
            link.limitSine = static_cast<float>(half.sine);
            link.limitCosine = static_cast<float>(half.cosine);
            link.blocked = 0.0F;
        }
    }

    /// `target` is measured from the first joint. `buckleAxis` is at right angles to the first bone. Gives the share of
    /// the turns that is to show.
    float solve(Vector3 target, const Vector3& buckleAxis) {
        const Vector3 animatedTip = pose();
        float length = 0.0F;
        for (const ChainLink& link : links()) {
            length += segment(link);
        }
        if (!isLength(length)) {
            return 0.0F;
        }
        const float distance = lengthOf(target);
        const Quaternion swing = shortestArc(unitOrZero(animatedTip), unitOrZero(target), buckleAxis);
        const float radius = 0.25F * lengthOf(animatedTip);
        const float share = std::min(halfTurnFade(swing), distance < radius ? distance / radius : 1.0F);
        for (ChainLink& link : links()) {
            link.fromNext.col(3) /= length;
            link.lever /= length;
        }
        target /= std::max(length, distance / 1.5F); // a far target pulls no harder, or the steps would shrink

        curlTowards(normalised(swing));
        buckle(lengthOf(target), buckleAxis);
        // The more joints share the bending, the less each can buckle, and the more steps they need.
        const auto joints = static_cast<float>(std::max<std::ptrdiff_t>(3, std::ranges::count_if(links(), bends)));
        const auto stiffness = [&](int taken) {
            const float late = std::max(static_cast<float>(taken) - std::min(4.0F * (joints - 3.0F), 10.0F), 0.0F);
            return 0.018F / (joints * joints) * late * late * late;
        };
        for (int count = 0; count < maxSteps && step(target, stiffness(count)); ++count) {
        }
        return share;
    }

    [[nodiscard]] const Quaternion& turn(std::size_t index) const { return links_[index].turn; }

private:
    static constexpr int maxSteps = 24;

    [[nodiscard]] std::span<ChainLink> links() { return {links_.data(), count_}; }

    static float segment(const ChainLink& link) { return lengthOf(transformVector(link.toTop, link.fromNext.col(3))); }

    static bool bends(const ChainLink& link) { return link.limit > 0.0F && segment(link) > 1e-3F; }

    /// Brings the matrices and levers up to date, and gives the tip.
    Vector3 pose() {
        Vector3 tip = Vector3::Zero();
        for (std::size_t index = count_; index-- > 0;) {
            tip = links_[index].lever = rotate(links_[index].turn, transformPoint(links_[index].fromNext, tip));
        }
        links_[0].toTop = Matrix3x4::Identity();
        for (std::size_t index = 0; index + 1 < count_; ++index) {
            const ChainLink& link = links_[index];
            links_[index + 1].toTop = compose(compose(link.toTop, toMatrix({.rotation = link.turn})), link.fromNext);
        }
        return tip;
    }

    /// Shares out the swing that turns the tip towards the target, by each joint's limit and its leverage.
    void curlTowards(const Quaternion& swing) {
        const Vector3 tip = links_[0].lever;
        const auto leverage = [&](const ChainLink& link) {
            const float along = orderedDot(transformVector(link.toTop, link.lever), tip);
            return std::clamp(along / (orderedDot(tip, tip) + 1e-12F), 0.0F, 1.0F);
        };
        float total = 1e-12F;
        for (const ChainLink& link : links()) {
            total += link.limit * leverage(link) * leverage(link);
        }
        const float sine = lengthOf(axisOf(swing));
        const auto angle = static_cast<float>(
            2.0 * (sine < 0.5F ? 0.5 * std::numbers::pi - arcCosine(sine) : arcCosine(std::abs(swing.w()))));
        const Vector3 axis = axisOf(withSignOf(swing, swing.w()));
        for (ChainLink& link : links()) {
            link.rotateAbout(axis, angle / total * link.limit * leverage(link));
        }
    }

    /// A straight chain gets no shorter by a small step, and has no side to prefer. This bends it into an S, always to
    /// the same side, as far as it must shorten and is not already bent. A bow would do too, but could cancel the curl.
    /// One that is folded flat gets no longer by a small step either, and is opened in the same way.
    void buckle(float distance, const Vector3& axis) {
        const Vector3 tip = pose();
        const float chord = lengthOf(tip);
        const float slack = std::max(1.0F - chord, 0.0F);
        float across = 0.0F;
        for (const ChainLink& link : links()) {
            across += lengthOf(transformVector(link.toTop, link.fromNext.col(3)).cross(unitOrZero(tip)));
        }
        const float folded = slack * std::max(1.0F - 10.0F * across, 0.0F);
        const float excess = std::max(chord - distance, std::min(distance - chord, folded));
        if (!(excess > 0.0F)) {
            return;
        }
        // The slope of each bone is a Legendre polynomial of its place, less the mean, so that the tip stays in line.
        std::array<float, ChainIk::maxJoints> slopes; // NOLINT(*-member-init): filled before use
        const auto bones = std::ranges::count_if(links(), [](const ChainLink& link) { return segment(link) > 1e-3F; });
        float place = -1.0F;
        float mean = 0.0F;
        float meanSquare = 0.0F;
        for (std::size_t index = 0; index < count_; ++index) {
            const float length = segment(links_[index]);
            const float middle = place + length;
            slopes[index] = bones > 2 ? 1.5F * middle * middle : middle;
            mean += length * slopes[index];
            meanSquare += length * slopes[index] * slopes[index];
            place += 2.0F * length;
        }
        const float shortening = excess * excess / (excess + 3.0F * slack);
        const float size = std::sqrt(2.0F * shortening / std::max(meanSquare - mean * mean, 0.01F));
        const Vector3 turnedAxis = rotate(links_[0].turn, axis);
        float before = mean;
        for (std::size_t index = 0; index < count_; ++index) {
            if (segment(links_[index]) > 0.0F) {
                links_[index].rotateAbout(turnedAxis, size * (slopes[index] - std::exchange(before, slopes[index])));
            }
        }
    }

    /// False once the tip is there.
    bool step(const Vector3& target, float stiffness) {
        const Vector3 error = target - pose();
        const float distance = lengthOf(error);
        if (!(distance > 1e-5F)) {
            return false;
        }
        float total = 1e-12F;
        for (const ChainLink& link : links()) {
            total += link.limit * lengthOf(transformVector(link.toTop, link.lever));
        }
        Compliance free;
        float compression = 0.0F; // from 0 for an error that pulls along every lever, to its size for one that pushes
        for (ChainLink& link : links()) {
            link.mobility = link.limit / total;
            const Vector3 lever = transformVector(link.toTop, link.lever);
            compression += 0.5F * link.mobility * (distance * lengthOf(lever) - orderedDot(error, lever));
            for (int axis = 0; axis < 3; ++axis) {
                free.add(link.tipMotion(Vector3::Unit(axis)), link.mobility);
            }
        }
        // With the mobilities so scaled, the error's curvature is at most its size, so damping by it stops overshoot.
        const float stiffening = stiffness * compression * std::min(10.0F * distance, 1.0F);
        const float damping = 0.6F * distance + stiffening + 1e-4F;
        const auto force = [&] {
            Compliance left = free;
            for (const ChainLink& link : links()) {
                if (link.blocked > 0.0F) {
                    left.add(link.tipMotion(unitOrZero(axisOf(link.turn))), -link.blocked * link.mobility);
                }
            }
            return left.forceFor(error, damping);
        };
        // The joints that this force would push past their limits give way less, and the others make up for it.
        const Vector3 trial = force();
        bool anyBlocked = false;
        for (ChainLink& link : links()) {
            const float sine = lengthOf(axisOf(link.turn));
            const float room = 2.0F * (link.limitSine * link.turn.w() - link.limitCosine * sine);
            const float push = orderedDot(link.rotationUnder(trial), unitOrZero(axisOf(link.turn)));
            const float nearLimit = std::max(2.0F * sine - link.limitSine, 0.0F) / (link.limitSine + 1e-12F);
            const float blocked =
                std::clamp(nearLimit * (push - room) / (std::abs(push) + 0.02F * distance), 0.0F, 1.0F);
            anyBlocked = std::exchange(link.blocked, blocked) > 0.0F || blocked > 0.0F || anyBlocked;
        }
        const Vector3 settled = anyBlocked ? force() : trial;
        // A blocked joint gets its whole push all the same. Cutting that back to the limit shortens the step along the
        // limit too, without which it would swing from side to side.
        for (ChainLink& link : links()) {
            link.rotateBy(link.rotationUnder(settled));
        }
        return true;
    }

    std::array<ChainLink, ChainIk::maxJoints> links_;
    std::size_t count_;
};

/// In the space of the first bone's parent. It is fixed in the bone, so that no animation can flip it.
Vector3 buckleAxisOf(const Bones& bones, const ChainIk& goal) {
    const BoneId first = goal.chain.front().bone;
    BoneId child = goal.chain.back().bone;
    while (child != first && bones.parent(child) != first) {
        child = bones.parent(child);
    }
    const Vector3 along = unitOrZero(child == first ? goal.tip : bones.rest(child).translation);
    return rotate(bones.local(first).rotation, anyPerpendicular(Vector3::Zero(), along));
}

} // namespace

void solve(Bones& bones, const ChainIk& goal, const GoalSpace& space) {
    const BoneId first = goal.chain.front().bone;
    const Matrix3x4 toTop = goal.weight > 0.0F ? invert(bones.matrix(bones.parent(first))) : Matrix3x4::Zero();
    if (toTop == Matrix3x4::Zero()) {
        return;
    }
    const Vector3 target = space.orThatOf(goal.relativeTo, bones).point(goal.target);
    ChainSolver solver{bones, goal};
    const float share = goal.weight * solver.solve(transformPoint(toTop, target) - bones.local(first).translation,
                                                   buckleAxisOf(bones, goal));
    for (std::size_t index = 0; index < goal.chain.size(); ++index) {
        bones.addRotation(goal.chain[index].bone, partialRotation(solver.turn(index), share));
    }
}

} // namespace detail::ik

Result<void> solveChain(Pose& pose, const ChainIk& goal) {
    return detail::ik::checkAndSolve(pose, goal);
}

} // namespace sinew
