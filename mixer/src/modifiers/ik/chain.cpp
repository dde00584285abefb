#include "modifiers/ik/solvers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modifiers/ik/chain.cpp"
#include <hwy/foreach_target.h>

#include "modifiers/ik/poses-inl.hpp"
#include "modifiers/ik/turns-inl.hpp"

// Iterative solvers jump where a small change of the target tips them towards another solution. So this one starts from
// a shape that is a continuous function of the target and already near it, and only then takes damped least-squares
// steps, which move to the nearest solution and settle instead of oscillating when there is none. A chain that is
// pushed together could buckle to any side, and each step would magnify the slightest lean, so it stiffens as they go.

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::ik::HWY_NAMESPACE {
namespace {

/// Lengths are in units of the whole chain's. Each link is in the space of its joint's parent, measured from the joint.
template <std::size_t W>
struct ChainLink {
    Axes<W> fromNext; // as animated
    Vec3<W> next;     // likewise: the next joint, or the tip
    Quat<W> turn;     // of unit length
    Real<W> limit;
    Angle<W> halfLimit;
    // As the chain is now turned:
    Axes<W> toTop;
    Vec3<W> lever; // to the tip
    // For a step:
    Real<W> mobility;
    Real<W> blocked; // how much of a rotation away from the animation the limit takes back, from 0 to 1

    HWY_INLINE void rotateBy(const Vec3<W>& radians, Mask<W> characters) {
        const Quat<W> wanted = Quat<W>{1.0F, radians * 0.5F} * turn;
        const Measured<W> axis = measure(wanted.axis);
        const Quat<W> allowed = select(axis.length * halfLimit.cosine > halfLimit.sine * wanted.w,
                                       Quat<W>{halfLimit.cosine, axis.unit * halfLimit.sine}, normalised(wanted));
        turn = select(characters, allowed, turn);
    }
    /// The same by the whole angle, where that is large.
    HWY_NOINLINE void rotateAbout(Vec3<W> axisAtTop, Real<W> angle, Mask<W> characters) {
        const Angle<W> half = halfOf(clamp(angle, -limit, limit));
        const Real<W> size = copySign(2.0F, toTop.determinant()) * half.sine / half.cosine;
        rotateBy(unitOrZero(toTop.transposeTimes(axisAtTop)) * size, characters);
    }
    [[nodiscard]] HWY_INLINE Real<W> segment() const { return lengthOf(toTop * next); }
    [[nodiscard]] HWY_INLINE Vec3<W> rotationUnder(const Vec3<W>& force) const {
        return cross(lever * mobility, toTop.transposeTimes(force));
    }
};

/// How the tip moves under a force: a symmetric matrix, as a sum of outer products.
template <std::size_t W>
struct Compliance {
    Vec3<W> diagonal;
    Vec3<W> others; // yz, zx and xy

    HWY_INLINE void add(const Vec3<W>& motion, Real<W> weight) {
        const Vec3<W> part = motion * weight;
        diagonal = {mulAdd(part.x, motion.x, diagonal.x), mulAdd(part.y, motion.y, diagonal.y),
                    mulAdd(part.z, motion.z, diagonal.z)};
        others = {mulAdd(part.y, motion.z, others.x), mulAdd(part.z, motion.x, others.y),
                  mulAdd(part.x, motion.y, others.z)};
    }
    /// The force that moves the tip by `motion`, with that much added to the diagonal. It is found by elimination,
    /// since cofactors would lose their digits where the chain can move only one way.
    [[nodiscard]] HWY_INLINE Vec3<W> forceFor(const Vec3<W>& motion, Real<W> damping) const {
        const Real<W> perX = 1.0F / (diagonal.x + damping);
        const Real<W> yByX = others.z * perX;
        const Real<W> zByX = others.y * perX;
        const Real<W> perY = 1.0F / negMulAdd(yByX, others.z, diagonal.y + damping);
        const Real<W> yz = negMulAdd(yByX, others.y, others.x);
        const Real<W> zByY = yz * perY;
        const Real<W> restY = negMulAdd(yByX, motion.x, motion.y);
        const Real<W> z = negMulAdd(zByY, restY, negMulAdd(zByX, motion.x, motion.z)) /
                          negMulAdd(zByY, yz, negMulAdd(zByX, others.y, diagonal.z + damping));
        const Real<W> y = negMulAdd(zByY, z, restY * perY);
        return {negMulAdd(yByX, y, negMulAdd(zByX, z, motion.x * perX)), y, z};
    }
};

template <std::size_t W>
class ChainSolver {
public:
    /// Batches take no longer chains than this, and a lone character with such a chain needs little stack.
    static constexpr std::size_t shortChain = 16;

    static HWY_INLINE void solve(std::span<const Task<ChainIk>> tasks) {
        if constexpr (W == 1) {
            if (tasks[0].parts.size() > shortChain) {
                return solveWithRoomFor<ChainIk::maxJoints>(tasks);
            }
        }
        solveWithRoomFor<shortChain>(tasks);
    }

private:
    static constexpr int maxSteps = 24;

    template <std::size_t Joints>
    static HWY_NOINLINE void solveWithRoomFor(std::span<const Task<ChainIk>> tasks) {
        Uninitialised<ChainLink<W>, Joints> links;
        ChainSolver{{links.items, tasks[0].parts.size()}}.solveGoals(tasks);
    }

    HWY_INLINE explicit ChainSolver(std::span<ChainLink<W>> links) : links_(links) {}

    HWY_NOINLINE void solveGoals(std::span<const Task<ChainIk>> tasks) {
        const Batch<W, ChainIk> batch{tasks};
        const Poses<W> bones = batch.poses();
        const std::span<const ChainJoint> chain = tasks[0].parts;
        Bundle<W, 1, 1> given{batch.vector(&ChainIk::target)};
        batch.carryToModel(bones, given);
        const Vec3<W> target = FromModel<W>{bones, bones.parent(chain[0].bone)}.point(given[0]);
        const Real<W> weight = batch.number(&ChainIk::weight);
        const Mask<W> characters = (weight > 0.0F) & isFinite(target);
        if (!any(characters)) {
            return;
        }
        readLinks(batch, bones);
        const Real<W> share =
            weight * bend(target - bones.translation(chain[0].bone), buckleAxisOf(batch, bones), characters);
        for (std::size_t index = 0; index < chain.size(); ++index) {
            const BoneId bone = chain[index].bone;
            bones.setRotation(bone, partialRotation(links_[index].turn, share) * bones.rotation(bone),
                              characters & (share > 0.0F));
        }
    }

    HWY_INLINE void readLinks(const Batch<W, ChainIk>& batch, const Poses<W>& bones) {
        constexpr float largestLimit = halfTurn / 1.2F; // a weight needs it clear of a half turn
        const std::span<const ChainJoint> chain = batch[0].parts;
        for (std::size_t index = 0; index < chain.size(); ++index) {
            const bool isLast = index + 1 == chain.size();
            const BoneId bone = chain[index].bone;
            Bundle<W, 1, 4> frame{isLast ? batch.vector(&ChainIk::tip) : bones.translation(chain[index + 1].bone),
                                  Vec3<W>::unit(0), Vec3<W>::unit(1), Vec3<W>::unit(2)};
            carryUp(bones, frame, isLast ? bone : bones.parent(chain[index + 1].bone), bone);
            bones.space(bone).turnOut(frame);
            ChainLink<W>& link = links_[index];
            link.fromNext = {frame[1], frame[2], frame[3]};
            link.next = frame[0];
            link.turn = Quat<W>::identity();
            link.limit = min(batch.limit(index), largestLimit);
            link.halfLimit = halfOf(link.limit);
            link.blocked = 0.0F;
        }
        links_[0].toTop = Axes<W>::identity();
    }

    /// In the space of the first bone's parent, at right angles to that bone. It is fixed in the bone, so that no
    /// animation can flip it.
    static HWY_INLINE Vec3<W> buckleAxisOf(const Batch<W, ChainIk>& batch, const Poses<W>& bones) {
        const BoneId first = batch[0].parts.front().bone;
        BoneId child = batch[0].parts.back().bone;
        while (child != first && bones.parent(child) != first) {
            child = bones.parent(child);
        }
        const Vec3<W> along = child == first ? batch.vector(&ChainIk::tip) : bones.rest().translation(child);
        return rotate(bones.rotation(first), anyPerpendicular(unitOrZero(along)));
    }

    /// `target` is measured from the first joint. Gives the share of the turns that is to show.
    HWY_INLINE Real<W> bend(Vec3<W> target, const Vec3<W>& buckleAxis, Mask<W> characters) {
        const Measured<W> tip = measure(pose());
        Real<W> length = 0.0F;
        for (const ChainLink<W>& link : links_) {
            length = length + link.segment();
        }
        const Measured<W> aim = measure(target);
        const Quat<W> swing = shortestArc(tip.unit, aim.unit, [&]() HWY_ATTR { return buckleAxis; });
        const Real<W> radius = 0.25F * tip.length;
        const Real<W> share = min(halfTurnFade(swing), select(aim.length < radius, aim.length / radius, 1.0F));
        for (ChainLink<W>& link : links_) {
            link.next = link.next * (1.0F / length);
            link.lever = link.lever * (1.0F / length);
        }
        // A far target pulls no harder, or the steps would shrink.
        target = target * (1.0F / max(length, aim.length / 1.5F));

        curlTowards(normalised(swing));
        buckle(lengthOf(target), buckleAxis);
        // The more joints share the bending, the less each can buckle, and the more steps they need.
        Real<W> joints = 0.0F;
        for (const ChainLink<W>& link : links_) {
            joints = joints + select((link.limit > 0.0F) & (link.segment() > 1e-3F), 1.0F, 0.0F);
        }
        joints = max(joints, 3.0F);
        Mask<W> moving = characters & isLength(length);
        for (int taken = 0; taken < maxSteps && any(moving); ++taken) {
            const Real<W> late = max(static_cast<float>(taken) - min(4.0F * (joints - 3.0F), 10.0F), 0.0F);
            moving = step(target, 0.018F / (joints * joints) * late * late * late, moving);
        }
        return select(isLength(length), share, 0.0F);
    }

    /// Brings the matrices and levers up to date, and gives the tip.
    HWY_NOINLINE Vec3<W> pose() {
        Vec3<W> tip = links_.back().lever = rotate(links_.back().turn, links_.back().next);
        // On the way up, each matrix leads only to the link above.
        for (std::size_t index = links_.size() - 1; index-- > 0;) {
            ChainLink<W>& link = links_[index];
            const Axes<W> turn = Axes<W>::of(link.turn);
            tip = link.lever = turn * (link.fromNext * tip + link.next);
            links_[index + 1].toTop = turn * link.fromNext;
        }
        for (std::size_t index = 2; index < links_.size(); ++index) {
            links_[index].toTop = links_[index - 1].toTop * links_[index].toTop;
        }
        return tip;
    }

    /// Shares out the swing that turns the tip towards the target, by each joint's limit and its leverage.
    HWY_INLINE void curlTowards(const Quat<W>& swing) {
        const Vec3<W> tip = links_[0].lever;
        const auto leverage = [&](const ChainLink<W>& link) HWY_ATTR {
            return clamp(dot(link.toTop * link.lever, tip) / (dot(tip, tip) + 1e-12F), 0.0F, 1.0F);
        };
        Real<W> total = 1e-12F;
        for (const ChainLink<W>& link : links_) {
            total = total + link.limit * leverage(link) * leverage(link);
        }
        const Real<W> sine = lengthOf(swing.axis);
        const Real<W> angle = 2.0F * select(sine < 0.5F, 0.5F * halfTurn - arcCosine(sine), arcCosine(abs(swing.w)));
        const Vec3<W> axis = select(swing.w < 0.0F, -swing.axis, swing.axis);
        for (ChainLink<W>& link : links_) {
            link.rotateAbout(axis, angle / total * link.limit * leverage(link), everyone<W>());
        }
    }

    /// A straight chain gets no shorter by a small step, and has no side to prefer. This bends it into an S, always to
    /// the same side, as far as it must shorten and is not already bent. A bow would do too, but could cancel the curl.
    /// One that is folded flat gets no longer by a small step either, and is opened in the same way.
    HWY_INLINE void buckle(Real<W> distance, const Vec3<W>& axis) {
        const Measured<W> chord = measure(pose());
        const Real<W> slack = max(1.0F - chord.length, 0.0F);
        Real<W> across = 0.0F;
        Real<W> bones = 0.0F;
        for (const ChainLink<W>& link : links_) {
            across = across + lengthOf(cross(link.toTop * link.next, chord.unit));
            bones = bones + select(link.segment() > 1e-3F, 1.0F, 0.0F);
        }
        const Real<W> folded = slack * max(1.0F - 10.0F * across, 0.0F);
        const Real<W> excess = max(chord.length - distance, min(distance - chord.length, folded));
        if (!any(excess > 0.0F)) {
            return;
        }
        // The slope of each bone is a Legendre polynomial of its place, less the mean, so that the tip stays in line.
        const auto forEachSlope = [&](const auto& visit) HWY_ATTR {
            Real<W> place = -1.0F;
            for (ChainLink<W>& link : links_) {
                const Real<W> length = link.segment();
                const Real<W> middle = place + length;
                visit(link, length, select(bones > 2.0F, 1.5F * middle * middle, middle));
                place = middle + length;
            }
        };
        Real<W> mean = 0.0F;
        Real<W> meanSquare = 0.0F;
        forEachSlope([&](const ChainLink<W>& /*link*/, Real<W> length, Real<W> slope) HWY_ATTR {
            mean = mulAdd(length, slope, mean);
            meanSquare = mulAdd(length * slope, slope, meanSquare);
        });
        const Real<W> shortening = excess * excess / (excess + 3.0F * slack);
        const Real<W> size = sqrt(2.0F * shortening / max(meanSquare - mean * mean, 0.01F));
        const Vec3<W> turnedAxis = rotate(links_[0].turn, axis);
        Real<W> before = mean;
        forEachSlope([&](ChainLink<W>& link, Real<W> length, Real<W> slope) HWY_ATTR {
            link.rotateAbout(turnedAxis, size * (slope - before), (excess > 0.0F) & (length > 0.0F));
            before = select(length > 0.0F, slope, before);
        });
    }

    /// Moves those characters' tips, but for those that are there already. Gives the ones that it moved.
    HWY_INLINE Mask<W> step(const Vec3<W>& target, Real<W> stiffness, Mask<W> characters) {
        const Vec3<W> error = target - pose();
        const Real<W> distance = lengthOf(error);
        characters = characters & (distance > 1e-5F);
        if (!any(characters)) {
            return characters;
        }
        // These three sums have each joint's limit in place of its mobility, which is known only after them.
        Real<W> total = 1e-12F;
        Real<W> compression = 0.0F; // from 0 for an error that pulls along every lever, to its size for one that pushes
        Compliance<W> free{Vec3<W>::zero(), Vec3<W>::zero()};
        for (const ChainLink<W>& link : links_) {
            const auto& [x, y, z] = link.toTop;
            const Vec3<W> lever = link.toTop * link.lever;
            const Real<W> length = lengthOf(lever);
            total = mulAdd(link.limit, length, total);
            compression = mulAdd(link.limit, mulSub(distance, length, dot(error, lever)), compression);
            // How the tip moves as the joint rotates about each of its axes.
            free.add(negMulAdd(y, link.lever.z, z * link.lever.y), link.limit);
            free.add(negMulAdd(z, link.lever.x, x * link.lever.z), link.limit);
            free.add(negMulAdd(x, link.lever.y, y * link.lever.x), link.limit);
        }
        const Real<W> perTotal = 1.0F / total;
        free = {free.diagonal * perTotal, free.others * perTotal};
        for (ChainLink<W>& link : links_) {
            link.mobility = link.limit * perTotal;
        }
        // With the mobilities so scaled, the error's curvature is at most its size, so damping by it stops overshoot.
        const Real<W> stiffening = 0.5F * stiffness * min(10.0F * distance, 1.0F) * compression * perTotal;
        const Real<W> damping = stiffening + mulAdd(0.6F, distance, 1e-4F);

        // The joints that the force would push past their limits give way less, and the others make up for it.
        Vec3<W> force = forceOf(free, error, damping);
        Mask<W> anyBlocked = ~everyone<W>();
        for (ChainLink<W>& link : links_) {
            const Measured<W> axis = measure(link.turn.axis);
            const Angle<W>& limit = link.halfLimit;
            const Real<W> room = 2.0F * negMulAdd(limit.cosine, axis.length, limit.sine * link.turn.w);
            const Real<W> push = dot(link.rotationUnder(force), axis.unit);
            const Real<W> nearLimit = max(2.0F * axis.length - limit.sine, 0.0F) / (limit.sine + 1e-12F);
            const Real<W> blocked = clamp(nearLimit * (push - room) / (abs(push) + 0.02F * distance), 0.0F, 1.0F);
            anyBlocked = anyBlocked | (link.blocked > 0.0F) | (blocked > 0.0F);
            link.blocked = blocked;
        }
        if (any(anyBlocked)) {
            force = select(anyBlocked, forceOf(free, error, damping), force);
        }
        // A blocked joint gets its whole push all the same. Cutting that back to the limit shortens the step along the
        // limit too, without which it would swing from side to side.
        for (ChainLink<W>& link : links_) {
            link.rotateBy(link.rotationUnder(force), characters);
        }
        return characters;
    }

    /// With the joints as blocked as they now are.
    [[nodiscard]] HWY_INLINE Vec3<W> forceOf(Compliance<W> compliance, const Vec3<W>& error, Real<W> damping) const {
        for (const ChainLink<W>& link : links_) {
            if (const Mask<W> blocked = link.blocked > 0.0F; any(blocked)) {
                const Vec3<W>& axis = link.turn.axis;
                Compliance<W> less = compliance;
                less.add(link.toTop * cross(axis, link.lever),
                         link.blocked * (-link.mobility / max(dot(axis, axis), 1e-30F)));
                compliance = {select(blocked, less.diagonal, compliance.diagonal),
                              select(blocked, less.others, compliance.others)};
            }
        }
        return compliance.forceFor(error, damping);
    }

    std::span<ChainLink<W>> links_;
};

} // namespace

void solveChains(std::span<const Task<ChainIk>> tasks) {
    solveInBatches<ChainSolver>(tasks, tasks[0].parts.size() <= ChainSolver<batchWidth>::shortChain);
}

} // namespace sinew::detail::ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail::ik {

HWY_EXPORT(solveChains);

void solve(std::span<const Task<ChainIk>> tasks) {
    HWY_DYNAMIC_DISPATCH(solveChains)(tasks);
}

} // namespace sinew::detail::ik
#endif
