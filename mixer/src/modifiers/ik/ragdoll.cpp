#include "modifiers/ik/bones.hpp"
#include "modifiers/ik/solvers.hpp"
#include "modifiers/model_space.hpp"

// A bone's transform under its parent in the full ragdoll depends only on its listed ancestors, the animated bones
// in between and scale. Blending changes none of those, so it needs no order and no second pose.

namespace sinew::detail::ik {
namespace {

/// From the space that a ragdoll is given in to model space.
struct GoalSpace {
    Matrix3x4 toModel = Matrix3x4::Identity();
    /// None if the matrix may mirror or stretch, and so does more to a rotation than multiply it.
    std::optional<Quaternion> rotationToModel = Quaternion::Identity();
    /// Is taken off a point before the matrix applies, so that a world far from its origin loses no digits.
    Vector3 origin = Vector3::Zero();

    [[nodiscard]] Vector3 point(const Vector3& given) const { return transformPoint(toModel, given - origin); }
    [[nodiscard]] Quaternion rotation(const Quaternion& given) const {
        return rotationToModel ? orderedProduct(*rotationToModel, given)
                               : toTransform(compose(toModel, toMatrix({.rotation = given}))).rotation;
    }
};

GoalSpace spaceOf(const Transform& world) {
    GoalSpace space{invert(toMatrix({.rotation = world.rotation, .scale = world.scale})), std::nullopt,
                    world.translation};
    const Vector3& scale = world.scale;
    if (scale.x() > 0.0F && scale.x() == scale.y() && scale.x() == scale.z()) {
        space.rotationToModel = conjugate(normalised(world.rotation));
    }
    return space;
}

const RagdollBone* findRagdollBone(std::span<const RagdollBone> ragdoll, bool sorted, BoneId bone) {
    const auto found =
        sorted ? std::lower_bound(ragdoll.begin(), ragdoll.end(), RagdollBone{.bone = bone}, hasLowerId)
               : std::find_if(ragdoll.begin(), ragdoll.end(), [&](const RagdollBone& one) { return one.bone == bone; });
    return found != ragdoll.end() && found->bone == bone ? &*found : nullptr;
}

Transform inModelSpace(const RagdollBone& body, const GoalSpace& space) {
    return {space.point(body.translation), space.rotation(normalised(body.rotation))};
}

/// The scale that the bone has in model space; none if it or an ancestor is mirrored or scaled non-uniformly.
std::optional<float> uniformScale(const Bones& bones, BoneId bone) {
    float product = 1.0F;
    for (; bones.scaled() && bone != modelSpace; bone = bones.parent(bone)) {
        const Vector3 scale = bones.local(bone).scale;
        if (!(scale.maxCoeff() - scale.minCoeff() <= 1e-5F * scale.x())) {
            return std::nullopt;
        }
        product *= scale.x();
    }
    return product;
}

/// Under non-uniform scale a bone's shape depends on every rotation above it, so this places them all from the root.
Matrix3x4 simulatedFromTheRoot(const Bones& bones, std::span<const RagdollBone> ragdoll, bool sorted, BoneId bone,
                               const GoalSpace& space) {
    Matrix3x4 matrix = Matrix3x4::Identity();
    for (BoneId done = modelSpace; done != bone;) {
        BoneId next = bone;
        while (bones.parent(next) != done) {
            next = bones.parent(next);
        }
        Transform local = bones.local(next);
        if (const RagdollBone* body = findRagdollBone(ragdoll, sorted, next)) {
            const Transform placed = inModelSpace(*body, space);
            local = placedInModelSpace(matrix, local, placed.translation, placed.rotation);
        }
        matrix = compose(matrix, toMatrix(local));
        done = next;
    }
    return matrix;
}

/// Of the bone's parent, with the ragdoll at full weight.
Matrix3x4 simulatedParent(const Bones& bones, std::span<const RagdollBone> ragdoll, bool sorted, BoneId bone,
                          const GoalSpace& space) {
    for (BoneId above = bones.parent(bone); above != modelSpace; above = bones.parent(above)) {
        const RagdollBone* body = findRagdollBone(ragdoll, sorted, above);
        if (body == nullptr) {
            continue;
        }
        const std::optional<float> scale = uniformScale(bones, above);
        if (!scale) {
            return simulatedFromTheRoot(bones, ragdoll, sorted, bones.parent(bone), space);
        }
        Transform placed = inModelSpace(*body, space);
        placed.scale.setConstant(*scale);
        return compose(toMatrix(placed), bones.matrix(bones.parent(bone), above));
    }
    return bones.matrix(bones.parent(bone));
}

} // namespace

void solve(Pose& pose, std::span<const RagdollBone> ragdoll, float weight, const Transform* world) {
    Bones bones{pose};
    const GoalSpace space = world != nullptr ? spaceOf(*world) : GoalSpace{};
    const bool sorted = std::is_sorted(ragdoll.begin(), ragdoll.end(), hasLowerId);
    for (const RagdollBone& body : ragdoll) {
        const float share = weight * body.weight;
        if (share == 0.0F) {
            continue;
        }
        const Matrix3x4 parent = simulatedParent(bones, ragdoll, sorted, body.bone, space);
        const Transform animated = bones.local(body.bone);
        Transform simulated = inModelSpace(body, space);
        if (bones.scaled()) {
            simulated = placedInModelSpace(parent, animated, simulated.translation, simulated.rotation);
        } else {
            const Quaternion toParent = conjugate(bones.rotationIn(parent));
            simulated = {rotate(toParent, simulated.translation - parent.col(3)),
                         orderedProduct(toParent, simulated.rotation)};
        }
        const Transform shown = share == 1.0F ? simulated : blend(animated, simulated, share);
        bones.setTranslation(body.bone, shown.translation);
        bones.setRotation(body.bone, shown.rotation);
    }
}

} // namespace sinew::detail::ik
