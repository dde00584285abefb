#include "modifiers/ik/solvers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modifiers/ik/aim.cpp"
#include <hwy/foreach_target.h>

#include "modifiers/ik/poses-inl.hpp"
#include "modifiers/ik/turns-inl.hpp"

// From the top down, each joint takes its share of the rotation that is still missing, and the last takes the rest
// exactly. The ray is carried up the chain once, and the target is handed down from one joint's space to the next. Only
// if the last joint's limit stops it short do those above make up for it.

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::ik::HWY_NAMESPACE {
namespace {

/// A ray's origin and direction, and the axis that should be up.
template <std::size_t W>
using RayBundle = Bundle<W, 1, 3>;

/// The same apart, in the space of one joint's parent and measured from that joint, as the targets are.
template <std::size_t W>
struct AimRay {
    HWY_INLINE explicit AimRay(const RayBundle<W>& ray) : origin(ray[0]), forward(ray[1]), up(ray[2]) {}

    /// The direction to the point on the ray that is as far away as the target is.
    [[nodiscard]] HWY_INLINE Vec3<W> pointFor(const Vec3<W>& target) const {
        const Vec3<W> way = unitOrZero(forward);
        const Real<W> ahead = dot(origin, way);
        const Real<W> squared = mulSub(ahead, ahead, dot(origin, origin)) + dot(target, target);
        return unitOrZero(mulAdd(way, max(sqrt(max(squared, 0.0F)) - ahead, 0.0F), origin));
    }
    /// 0 if the target is nearer to the joint than the ray's origin is, so that turning it is no sure way to hit, and 1
    /// from a little further out.
    [[nodiscard]] HWY_INLINE Real<W> clearance(const Vec3<W>& target) const {
        const Real<W> inner = dot(origin, origin);
        const Real<W> beyond = dot(target, target) - inner;
        const Mask<W> near = beyond < 0.25F * inner;
        return HWY_UNLIKELY(any(near)) ? select(near, max(beyond / (0.25F * inner), 0.0F), 1.0F) : Real<W>{1.0F};
    }
    [[nodiscard]] HWY_INLINE Quat<W> arc(const Vec3<W>& from, const Vec3<W>& to) const {
        return shortestArc(from, unitOrZero(to), [&]() HWY_ATTR { return up; });
    }

    Vec3<W> origin;
    Vec3<W> forward;
    Vec3<W> up;
};

/// The vectors are in the space of the joint's parent, and the points are measured from the joint.
template <std::size_t W>
struct AimLink {
    Space<W> space; // as animated, like the ray
    RayBundle<W> ray;
    Bundle<W, 1, 2> goal; // the target and the upright direction
    Quat<W> turn;
    Real<W> limit; // after any fade
};

template <std::size_t W>
class AimSolver {
public:
    /// A lone character's longer chain is solved in pieces of this many joints. Batches take no longer ones, to spare
    /// the stack.
    static constexpr std::size_t maxLinks = W == 1 ? 32 : 8;

    static HWY_NOINLINE void solve(std::span<const Task<AimIk>> tasks) {
        AimSolver solver{tasks};
        const Batch<W, AimIk>& batch = solver.batch_;
        if (!any(batch.number(&AimIk::weight) > 0.0F)) {
            return;
        }
        Bundle<W, 1, 2> goal{batch.vector(&AimIk::target), batch.vector(&AimIk::upright)};
        if (batch.shape().relativeTo) [[unlikely]] {
            goal = solver.relativeGoal();
        } else if (batch.hasWorld()) {
            batch.world().carryIn(goal);
        }
        for (std::size_t first = 0, total = tasks[0].parts.size(); first < total; first += solver.count_) {
            solver.first_ = first;
            solver.count_ = (total - first - 1) % maxLinks + 1;
            solver.solvePiece(goal);
        }
    }

private:
    static constexpr std::size_t none = ~std::size_t{0};

    HWY_INLINE explicit AimSolver(std::span<const Task<AimIk>> tasks)
        : batch_(tasks), bones_(batch_.poses()), chain_(tasks[0].parts) {}

    /// In model space. The upright direction is relative to no bone.
    [[nodiscard]] HWY_NOINLINE Bundle<W, 1, 2> relativeGoal() const {
        Bundle<W, 1, 1> target{batch_.vector(&AimIk::target)};
        batch_.carryToModel(bones_, target);
        Bundle<W, 0, 1> upright{batch_.vector(&AimIk::upright)};
        if (batch_.hasWorld()) {
            batch_.world().carryIn(upright);
        }
        return Bundle<W, 1, 2>{target[0], upright[0]};
    }

    [[nodiscard]] HWY_INLINE BoneId bone(std::size_t index) const { return chain_[first_ + index].bone; }
    HWY_INLINE AimLink<W>& link(std::size_t index) { return links_.items[index]; }
    /// Whether that joint of this piece is the one that aims.
    [[nodiscard]] HWY_INLINE bool aims(std::size_t index) const { return first_ + index + 1 == chain_.size(); }

    HWY_INLINE void solvePiece(Bundle<W, 1, 2> goal) {
        readChain();
        const FromModel<W> toTop{bones_, bones_.parent(bone(0))};
        goal = Bundle<W, 1, 2>{toTop.point(goal[0]), toTop.vector(goal[1])};
        goal.subtract(link(0).space.translation);
        link(0).goal = goal;
        const Real<W> weight = batch_.number(&AimIk::weight);
        const Mask<W> characters = (weight > 0.0F) & isFinite(goal[0]);
        findFades();
        const std::size_t last = count_ - 1;
        if (const Mask<W> missing = ~shareOut() & characters; any(missing)) [[unlikely]] {
            makeUp(missing);
        }
        for (std::size_t index = 0; index < last; ++index) {
            bones_.addRotation(bone(index), weighted(link(index).turn, weight), characters);
        }
        if (batch_.shape().up && aims(last)) {
            bones_.addRotation(bone(last), weightedWithRoll(rolled(), weight), characters);
        } else {
            bones_.addRotation(bone(last), weighted(link(last).turn, weight), characters);
        }
    }

    HWY_INLINE void readChain() {
        RayBundle<W> ray{batch_.vector(&AimIk::offset), batch_.vector(&AimIk::forward),
                         batch_.shape().up ? batch_.vector(&AimIk::up) : Vec3<W>::zero()};
        BoneId within = chain_.back().bone;
        for (std::size_t index = count_; index-- > 0;) {
            carryUp(bones_, ray, within, bone(index));
            AimLink<W>& own = link(index);
            const Space<W> space = bones_.space(bone(index));
            space.turnOut(ray);
            own.space = space;
            own.ray = ray;
            ray.add(space.translation);
            within = bones_.parent(bone(index));
        }
    }

    HWY_INLINE void findFades() {
        limits_ = 0.0F;
        free_ = none;
        for (std::size_t index = first_; index < chain_.size(); ++index) {
            limits_ = limits_ + batch_.limit(index);
            free_ = chain_[index].limit >= halfTurn ? index - first_ : free_;
        }
        const AimRay<W> ray{link(0).ray};
        Real<W> squared = 0.0625F * dot(ray.origin, ray.origin);
        if (aims(0) && bones_.parent(bone(0)) != modelSpace) {
            const Vec3<W>& neck = link(0).space.translation;
            squared = max(squared, 0.01F * dot(neck, neck));
        }
        nearSquared_ = squared / dot(ray.forward, ray.forward);
        nearFade_ = nearFade(ray, link(0).goal[0] - ray.origin);
    }

    /// From 0 for a target at no distance, whose direction is about to flip, to 1 for one that is well clear.
    [[nodiscard]] HWY_INLINE Real<W> nearFade(const AimRay<W>& ray, const Vec3<W>& toTarget) const {
        const Real<W> full = nearSquared_ * dot(ray.forward, ray.forward);
        const Real<W> squared = dot(toTarget, toTarget);
        const Mask<W> near = squared < full;
        return HWY_UNLIKELY(any(near)) ? select(near, sqrt(squared / full), 1.0F) : Real<W>{1.0F};
    }

    /// A chain with more room than it can use loses that first, so that it does not have to return in less of the fade.
    [[nodiscard]] HWY_INLINE Real<W> faded(Real<W> limit, Real<W> fade) const {
        if (const Mask<W> fades = fade < 1.0F; any(fades)) [[unlikely]] {
            const Real<W> scale = max(fade * min(halfTurn / 1.2F / limits_, 1.0F), 20.0F * fade - 19.0F);
            return select(fades, limit * scale, limit);
        }
        return limit;
    }

    /// Gives those for whom that is all there is to do. Below a joint that is scaled to nothing, the target is not
    /// finite, and so has no direction to turn to.
    HWY_INLINE Mask<W> shareOut() {
        Real<W> limitsLeft = limits_;
        Real<W> fade = nearFade_;
        for (std::size_t index = 0;; ++index) {
            const Real<W> limit = batch_.limit(first_ + index);
            AimLink<W>& own = link(index);
            const AimRay<W> ray{own.ray};
            const Vec3<W> target = own.goal[0];
            if (aims(index)) {
                point_ = ray.pointFor(target);
                const Quat<W> swing = ray.arc(point_, target);
                const Real<W> nearness = min(nearFade_, nearFade(ray, target));
                const Allowed<W> allowed =
                    index == free_ ? Allowed<W>{weighted(swing, nearness), nearness >= 1.0F}
                                   : limited(swing, faded(limit, min(min(fade, nearness), halfTurnFade(swing))));
                own.turn = allowed.rotation;
                return (allowed.whole & (ray.clearance(target) >= 1.0F)) | ~isFinite(target);
            }
            const Vec3<W> toTarget = target - ray.origin;
            const Quat<W> missing = ray.arc(unitOrZero(ray.forward), toTarget);
            const Real<W> ownFade = min(min(fade, halfTurnFade(missing)), nearFade(ray, toTarget));
            fade = index == 0 ? ownFade : fade;
            own.limit = faded(limit, ownFade);
            const Real<W> share = select(limit < limitsLeft, limit / limitsLeft, 1.0F);
            own.turn = limited(partialRotation(missing, share), own.limit).rotation;
            limitsLeft = limitsLeft - limit;
            if (index + 1 == count_) {
                return everyone<W>();
            }
            handDown(index);
        }
    }

    HWY_INLINE void handDown(std::size_t index) {
        Bundle<W, 1, 2> goal = rotated(link(index).goal, link(index).turn.conjugate());
        link(index).space.turnIn(goal);
        carryDown(bones_, goal, bone(index), bones_.parent(bone(index + 1)));
        goal.subtract(link(index + 1).space.translation);
        link(index + 1).goal = goal;
    }

    /// The angle that a joint can still add in any direction, or a little less.
    [[nodiscard]] static HWY_INLINE Real<W> roomOf(const AimLink<W>& own) {
        const Quat<W> turn = normalised(own.turn);
        const Angle<W> half = halfOf(own.limit);
        return max(2.0F * negMulAdd(half.cosine, lengthOf(turn.axis), half.sine * abs(turn.w)), 0.0F);
    }

    /// From the bottom up, each joint adds what it can of the rotation that is missing. It adds nothing once it is at
    /// its limit or the ray is on the target, so no pose jumps when this sets in.
    HWY_NOINLINE void makeUp(Mask<W> missing) {
        constexpr float negligible = 1e-5F;
        const std::size_t last = count_ - 1;
        Mask<W> isFree = everyone<W>(); // until the joint without a limit has done all that it should
        for (int sweep = 0; sweep < 4 && any(missing); ++sweep) {
            Uninitialised<Real<W>, maxLinks> rooms;
            std::size_t top = last;
            Mask<W> hasRoom = ~everyone<W>();
            for (std::size_t index = last; index-- > 0;) {
                rooms.items[index] = index == free_ ? select(isFree, halfTurn, 0.0F) : roomOf(link(index));
                const Mask<W> can = missing & (rooms.items[index] > negligible);
                top = any(can) ? index : top;
                hasRoom = hasRoom | can;
            }
            missing = hasRoom;
            RayBundle<W> ray = link(last).ray;
            for (std::size_t index = last; index-- > top && any(missing);) {
                ray = rotated(ray, link(index + 1).turn);
                ray.add(link(index + 1).space.translation);
                carryUp(bones_, ray, bones_.parent(bone(index + 1)), bone(index));
                link(index).space.turnOut(ray);
                if (const Mask<W> adds = missing & (rooms.items[index] > negligible); any(adds)) {
                    missing = missing & ~(adds & addTurn(index, ray, rooms.items[index], adds));
                    isFree = index == free_ ? isFree & ~adds : isFree;
                }
            }
            for (std::size_t index = top; index < last; ++index) {
                handDown(index);
            }
        }
        if (batch_.shape().up) {
            point_ = AimRay<W>{link(last).ray}.pointFor(link(last).goal[0]);
        }
    }

    /// `unturned` lacks this joint's turn. Gives those whose ray would then be on the target.
    HWY_INLINE Mask<W> addTurn(std::size_t index, const RayBundle<W>& unturned, Real<W> room, Mask<W> characters) {
        AimLink<W>& own = link(index);
        const AimRay<W> ray{rotated(unturned, own.turn)};
        const Vec3<W> target = own.goal[0];
        const Quat<W> swing = ray.arc(ray.pointFor(target), target);
        const Real<W> fade = min(min(ray.clearance(target), nearFade_), nearFade(ray, target));
        const Allowed<W> step = index == free_ ? Allowed<W>{weighted(swing, fade), everyone<W>()}
                                               : limited(swing, room * min(fade, halfTurnFade(swing)));
        own.turn = select(characters, normalised(step.rotation * own.turn), own.turn);
        return step.whole & (fade >= 1.0F);
    }

    /// The last joint's turn, with a roll about the line from there to the target, which keeps the ray on it.
    HWY_INLINE Quat<W> rolled() {
        const std::size_t last = count_ - 1;
        const AimLink<W>& own = link(last);
        const AimRay<W> ray{own.ray};
        const Vec3<W> upright = unitOrZero(own.goal[1]);
        const Bundle<W, 0, 2> turned = rotated(Bundle<W, 0, 2>{point_, unitOrZero(ray.up)}, own.turn);
        const Vec3<W> axis = turned[0];
        const Vec3<W> up = turned[1];
        const Real<W> nearness = min(nearFade_, nearFade(ray, own.goal[0]));
        if (last == free_) {
            return weightedWithRoll(rotationAbout(axis, up, sideTowards(upright, axis, up)), nearness) * own.turn;
        }
        // A swing and a roll add up as the sides of a right triangle do; the second bound keeps the roll from rushing.
        const Real<W> limit = batch_.limit(first_ + last);
        const Real<W> used = 2.0F * arcCosine(abs(normalised(own.turn).w));
        const Real<W> spare = max(limit - used, 0.0F);
        const Real<W> room = min(sqrt(spare * (limit + used)), 4.0F * spare);
        const Quat<W> twist = rotationAbout(axis, up, upright);
        const Real<W> clear = lengthOf(cross(axis, upright)) * (1.0F / clearOfAxis);
        const Quat<W> allowed = limited(twist, room * min(min(nearness, clear), halfTurnFade(twist))).rotation;
        return limited(allowed * own.turn, limit).rotation;
    }

    Batch<W, AimIk> batch_;
    Poses<W> bones_;
    std::span<const AimJoint> chain_;
    // The piece of the chain that is being solved:
    std::size_t first_ = 0;
    std::size_t count_ = 0;
    std::size_t free_ = none;    // the last joint without a limit, which follows a target all the way round
    Real<W> limits_ = 0.0F;      // their sum, to the end of the chain
    Real<W> nearSquared_ = 0.0F; // in units of the ray's forward vector, which scales as the spaces do
    Real<W> nearFade_ = 1.0F;
    Vec3<W> point_ = Vec3<W>::zero(); // AimRay::pointFor() of the last link
    Uninitialised<AimLink<W>, maxLinks> links_;
};

} // namespace

void solveAims(std::span<const Task<AimIk>> tasks) {
    solveInBatches<AimSolver>(tasks, tasks[0].parts.size() <= AimSolver<batchWidth>::maxLinks);
}

} // namespace sinew::detail::ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail::ik {

HWY_EXPORT(solveAims);

void solve(std::span<const Task<AimIk>> tasks) {
    HWY_DYNAMIC_DISPATCH(solveAims)(tasks);
}

} // namespace sinew::detail::ik
#endif
