#include "modifiers/ik/solvers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modifiers/ik/feet.cpp"
#include <hwy/foreach_target.h>

#include "modifiers/ik/limb-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::ik::HWY_NAMESPACE {
namespace {

/// The cosine of the slope, 80 degrees, beyond which the ground counts less and less as something to stand on.
constexpr float wallFlatness = 0.17F;

/// The space of a hip's parent, which most legs share.
template <std::size_t W>
struct HipParent {
    BoneId bone;
    Vec3<W> origin; // in model space
    Axes<W> toModel;
    Axes<W> inverseTranspose;
};

/// Before anything has moved. The vectors are in the space of the hip's parent.
template <std::size_t W>
struct FootTarget {
    Vec3<W> ankle;
    Vec3<W> up;           // one model unit of it
    Bundle<W, 0, 2> axes; // x and y of the ankle's parent, once they are tilted
    Real<W> rise;
    Mask<W> tilts;
};

template <std::size_t W>
struct GroundHits {
    Vec3<W> point;
    Vec3<W> normal;
    Mask<W> found;
};

template <std::size_t W>
class FeetSolver {
public:
    static HWY_NOINLINE void solve(std::span<const Task<FootPlacement>> tasks, UpAxis upAxis) {
        const FeetSolver solver{tasks, upAxis};
        const std::span<const Leg> legs = tasks[0].parts;
        const Poses<W>& bones = solver.bones_;
        Uninitialised<FootTarget<W>, FootPlacement::maxLegs> targets;
        HipParent<W> hipParent = solver.hipParentOf(legs[0].limb);
        Real<W> pelvisRise = std::numeric_limits<float>::max();
        for (std::size_t leg = 0; leg < legs.size(); ++leg) {
            if (bones.parent(legs[leg].limb.start) != hipParent.bone) {
                hipParent = solver.hipParentOf(legs[leg].limb);
            }
            targets.items[leg] = solver.findTarget(leg, hipParent);
            pelvisRise = min(pelvisRise, targets.items[leg].rise);
        }
        if (const Mask<W> moves = abs(pelvisRise) > 0.0F; any(moves)) {
            const BoneId pelvis = tasks[0].goal->pelvis;
            const Vec3<W> up = FromModel<W>{bones, bones.parent(pelvis)}.vector(solver.up_);
            bones.setTranslation(pelvis, mulAdd(up, pelvisRise, bones.translation(pelvis)), moves);
        }
        for (std::size_t leg = 0; leg < legs.size(); ++leg) {
            solver.place(leg, targets.items[leg], targets.items[leg].rise - pelvisRise);
        }
    }

private:
    HWY_INLINE FeetSolver(std::span<const Task<FootPlacement>> tasks, UpAxis upAxis)
        : batch_(tasks), bones_(batch_.poses()), up_(Vec3<W>::unit(upAxis == UpAxis::Z ? 2 : 1)),
          world_(batch_.hasWorld() ? batch_.world()
                                   : Space<W>{Axes<W>::identity(), Vec3<W>::zero(), {1.0F, 1.0F, 1.0F}, true}) {}

    [[nodiscard]] HWY_NOINLINE HipParent<W> hipParentOf(const Limb& limb) const {
        const BoneId bone = bones_.parent(limb.start);
        Bundle<W, 1, 4> frame{Vec3<W>::zero(), Vec3<W>::unit(0), Vec3<W>::unit(1), Vec3<W>::unit(2)};
        carryUp(bones_, frame, bone, modelSpace);
        const Axes<W> toModel{frame[1], frame[2], frame[3]};
        return {bone, frame[0], toModel, toModel.inverseTranspose()};
    }

    /// In model space. Only those characters' grounds are asked.
    [[nodiscard]] HWY_INLINE GroundHits<W> askGrounds(const Vec3<W>& ankle, Mask<W> characters) const {
        Bundle<W, 1, 1> point{ankle};
        world_.carryOut(point);
        const std::array<std::array<float, W>, 3> ankles{floatsOf(point[0].x), floatsOf(point[0].y),
                                                         floatsOf(point[0].z)};
        const std::array<float, W> asks = floatsOf(select(characters, 1.0F, 0.0F));
        std::array<std::optional<GroundHit>, W> answers;
        const GroundHit none{Vector3::Constant(std::numeric_limits<float>::quiet_NaN())};
        std::array<const GroundHit*, W> hits; // NOLINT(*-member-init): filled at once
        for (std::size_t lane = 0; lane < W; ++lane) {
            if (lane > 0 && lane >= batch_.size()) {
                hits[lane] = hits[lane - 1];
                continue;
            }
            if (asks[lane] > 0.0F) {
                // In place, since a copy would wait for the caller's stores.
                new (&answers[lane]) std::optional<GroundHit>{
                    batch_[lane].ground->find({ankles[0][lane], ankles[1][lane], ankles[2][lane]})};
            }
            hits[lane] = answers[lane] ? &*answers[lane] : &none;
        }
        point = Bundle<W, 1, 1>{
            gatherVectors<W>([&](std::size_t lane) HWY_ATTR -> const Vector3& { return hits[lane]->point; })};
        world_.carryIn(point);
        const Vec3<W> given =
            gatherVectors<W>([&](std::size_t lane) HWY_ATTR -> const Vector3& { return hits[lane]->normal; });
        const Vec3<W> normal = world_.axes.transposeTimes(given).times(world_.scale);
        return {point[0], normal, isUsable(point[0]) & isUsable(normal)};
    }

    [[nodiscard]] HWY_INLINE FootTarget<W> findTarget(std::size_t leg, const HipParent<W>& hipParent) const {
        const Limb& limb = batch_[0].parts[leg].limb;
        const BoneId kneeParent = bones_.parent(limb.middle);
        Bundle<W, 1, 3> shin{bones_.translation(limb.end), Vec3<W>::unit(0), Vec3<W>::unit(1)};
        carryUp(bones_, shin, bones_.parent(limb.end), kneeParent);
        Bundle<W, 2, 4> whole{shin[0], bones_.translation(limb.middle), shin[1], shin[2]};
        carryUp(bones_, whole, kneeParent, hipParent.bone);
        const Vec3<W> ownAnkle = whole[0];
        whole.transform([&](const Vec3<W>& vector) HWY_ATTR { return hipParent.toModel * vector; });
        const Vec3<W> ankle = whole[0] + hipParent.origin;

        const Real<W> weight = batch_.number(&FootPlacement::weight) *
                               gather<W>([&](std::size_t lane) HWY_ATTR { return batch_[lane].parts[leg].weight; });
        const GroundHits<W> hit = askGrounds(ankle, (weight > 0.0F) & isUsable(ankle));
        const Vec3<W> normal = unitOrZero(hit.normal);
        const Real<W> flatness = dot(normal, up_);
        // A normal may point either way, so a wall has no side to tilt to.
        const Quat<W> slope{1.0F + abs(flatness), cross(up_, normal) * copySign(1.0F, flatness)};
        const Real<W> maxTilt =
            batch_.number(&FootPlacement::maxTilt) * min(abs(flatness) * (1.0F / wallFlatness), 1.0F);
        Quat<W> tilt = select(hit.found, limited(slope, maxTilt).rotation, Quat<W>::identity());
        // On a slope, the same distance from the ground is a greater height above it.
        const Real<W> floor = batch_.number(&FootPlacement::floor);
        const Real<W> height = dot(ankle, up_) - floor;
        const Real<W> sideways = dot(tilt.axis, tilt.axis);
        const Real<W> secant =
            min(mulAdd(tilt.w, tilt.w, sideways) / max(mulSub(tilt.w, tilt.w, sideways), 0.0F), 4.0F);
        const Real<W> rise = mulAdd(height, secant - 1.0F, dot(hit.point, up_) - floor);
        const Real<W> maxStep = batch_.shape().maxStep
                                    ? gather<W>([&](std::size_t lane) HWY_ATTR { return *batch_[lane].goal->maxStep; })
                                    : 0.5F * (lengthOf(whole[1] - hipParent.toModel * bones_.translation(limb.start)) +
                                              lengthOf(whole[0] - whole[1]));
        if (const Mask<W> partly = weight < 1.0F; any(partly)) {
            tilt = select(partly, partialRotation(tilt, weight), tilt);
        }

        Bundle<W, 0, 2> axes{whole[2], whole[3]};
        axes.transform([&](const Vec3<W>& axis)
                           HWY_ATTR { return hipParent.inverseTranspose.transposeTimes(rotate(tilt, axis)); });
        return {ownAnkle, hipParent.inverseTranspose.transposeTimes(up_), axes,
                select(hit.found, weight * clamp(rise, -maxStep, maxStep), 0.0F), ~isZero(tilt.axis)};
    }

    /// `lift` is how much further the foot rises than the pelvis has.
    HWY_NOINLINE void place(std::size_t leg, const FootTarget<W>& foot, Real<W> lift) const {
        const Limb& limb = batch_[0].parts[leg].limb;
        const Mask<W> lifts = (lift > 0.0F) & isFinite(foot.up);
        if (any(lifts)) {
            const auto limbOf = [&](std::size_t lane) HWY_ATTR -> const Limb& { return batch_[lane].parts[leg].limb; };
            solveLimb<W>(bones_, {.limb = limb,
                                  .hinge = gatherHinges<W>(limbOf),
                                  .target = mulAdd(foot.up, lift, foot.ankle),
                                  .pole = Vec3<W>::zero(),
                                  .hasPole = false,
                                  .keepsSide = true,
                                  .softness = 0.0F,
                                  .weight = 1.0F,
                                  .characters = lifts});
        }
        if (const Mask<W> turns = lifts | foot.tilts; any(turns)) {
            // The foot keeps its animated direction in the model, whatever the leg did, but for the tilt.
            Bundle<W, 0, 2> axes = foot.axes;
            carryDown(bones_, axes, bones_.parent(limb.start), bones_.parent(limb.end));
            bones_.setRotation(limb.end, rotationOfAxes(axes[0], axes[1]) * bones_.rotation(limb.end),
                               turns & isFinite(axes[0]));
        }
    }

    Batch<W, FootPlacement> batch_;
    Poses<W> bones_;
    Vec3<W> up_;
    Space<W> world_;
};

} // namespace

void solveFeet(std::span<const Task<FootPlacement>> tasks, UpAxis up) {
    if (!tasks[0].parts.empty()) {
        solveInBatches<FeetSolver>(tasks, true, up);
    }
}

} // namespace sinew::detail::ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail::ik {

HWY_EXPORT(solveFeet);

void solve(std::span<const Task<FootPlacement>> tasks, UpAxis up) {
    HWY_DYNAMIC_DISPATCH(solveFeet)(tasks, up);
}

} // namespace sinew::detail::ik
#endif
