#include "modifiers/ik/solvers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modifiers/ik/two_bone.cpp"
#include <hwy/foreach_target.h>

#include "modifiers/ik/limb-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::ik::HWY_NAMESPACE {
namespace {

template <std::size_t W>
struct TwoBoneSolver {
    static HWY_NOINLINE void solve(std::span<const Task<TwoBoneIk>> tasks) {
        const Batch<W, TwoBoneIk> batch{tasks};
        const Poses<W> bones = batch.poses();
        const TwoBoneIk& shape = batch.shape();
        const Real<W> weight = batch.number(&TwoBoneIk::weight);
        if (!any(weight > 0.0F)) {
            return;
        }
        const FromModel<W> toParent{bones, bones.parent(shape.limb.start)};
        const Vec3<W> given = batch.vector(&TwoBoneIk::target);
        Bundle<W, 2, 2> points{given, shape.pole ? batch.vector(&TwoBoneIk::pole) : given};
        batch.carryToModel(bones, points);
        const Vec3<W> target = toParent.point(points[0]);
        const Mask<W> characters = (weight > 0.0F) & isFinite(target);
        const auto limbOf = [&](std::size_t lane) HWY_ATTR -> const Limb& { return batch[lane].goal->limb; };
        solveLimb<W>(bones, {.limb = shape.limb,
                             .hinge = gatherHinges<W>(limbOf),
                             .target = target,
                             .pole = toParent.point(points[1]),
                             .hasPole = shape.pole.has_value(),
                             .keepsSide = !shape.pole && !shape.limb.hinge,
                             .softness = batch.number(&TwoBoneIk::softness),
                             .weight = weight,
                             .characters = characters});
        if (shape.endRotation) {
            rotateEnd(tasks, characters);
        }
    }

    static HWY_NOINLINE void rotateEnd(std::span<const Task<TwoBoneIk>> tasks, Mask<W> characters) {
        const Batch<W, TwoBoneIk> batch{tasks};
        const Poses<W> bones = batch.poses();
        const BoneId end = batch.shape().limb.end;
        const auto axesOf = [](const Quat<W>& rotation) HWY_ATTR {
            const Axes<W> axes = Axes<W>::of(rotation);
            return Bundle<W, 0, 3>{axes.x, axes.y, axes.z};
        };
        Bundle<W, 0, 3> axes = axesOf(gatherRotations<W>(
            [&](std::size_t lane) HWY_ATTR -> const Quaternion& { return *batch[lane].goal->endRotation; }));
        if (batch.shape().relativeTo || batch.hasWorld()) {
            batch.carryToModel(bones, axes);
            axes = axesOf(rotationIn<W>({axes[0], axes[1], axes[2]}));
        }
        const FromModel<W> toParent{bones, bones.parent(end)};
        Axes<W> asked{toParent.vector(axes[0]), toParent.vector(axes[1]), toParent.vector(axes[2])};
        if (bones.scaled()) {
            // A bone whose own mirror undoes its parent's can have the very axes that are asked for.
            const Vec3<W> own = bones.scale(end);
            const Axes<W> unit{unitOrZero(asked.x), unitOrZero(asked.y), unitOrZero(asked.z)};
            const Mask<W> undoes = (unit.determinant() < 0.0F) & (own.x * own.y * own.z < 0.0F);
            const auto sign = [&](Real<W> scale) HWY_ATTR { return select(undoes & (scale < 0.0F), -1.0F, 1.0F); };
            characters = characters & isFinite(asked.x);
            asked = {unit.x * sign(own.x), unit.y * sign(own.y), unit.z * sign(own.z)};
        }
        bones.setRotation(end, partlyTo(bones, end, rotationIn(asked), batch.number(&TwoBoneIk::weight)), characters);
    }
};

} // namespace

void solveTwoBones(std::span<const Task<TwoBoneIk>> tasks) {
    solveInBatches<TwoBoneSolver>(tasks);
}

} // namespace sinew::detail::ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail::ik {

HWY_EXPORT(solveTwoBones);

void solve(std::span<const Task<TwoBoneIk>> tasks) {
    HWY_DYNAMIC_DISPATCH(solveTwoBones)(tasks);
}

} // namespace sinew::detail::ik
#endif
