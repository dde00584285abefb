#include "modifiers/model_space.hpp"

#include <core/math/rotations.hpp>

namespace sinew::detail {

Transform withOverride(Transform transform, const BoneOverride& change) {
    const bool adds = change.mode == OverrideMode::Add;
    if (change.translation) {
        transform.translation = adds ? Vector3{transform.translation + *change.translation} : *change.translation;
    }
    if (change.scale) {
        transform.scale = adds ? Vector3{transform.scale.cwiseProduct(*change.scale)} : *change.scale;
    }
    if (change.rotation) {
        const Quaternion turn = normalised(*change.rotation);
        const Quaternion before = adds ? transform.rotation : Transform{}.rotation;
        transform.rotation =
            change.space == BoneSpace::Local ? orderedProduct(before, turn) : orderedProduct(turn, before);
    }
    return transform;
}

// The bone's own scale is kept out of the matrices, which could not give back its signs or survive a 0.
Transform withOverrideInModelSpace(const Matrix3x4& parent, Transform local, const BoneOverride& change) {
    const Matrix3x4 toParent = invert(parent);
    if (toParent == Matrix3x4::Zero()) {
        return local;
    }
    const auto inModel = [&] { return toTransform(compose(parent, toMatrix({local.translation, local.rotation}))); };
    Transform before = inModel();
    const Transform after = withOverride(before, change);
    const bool replaces = change.mode == OverrideMode::Replace;
    if (change.translation) {
        local.translation = transformPoint(toParent, after.translation);
    }
    if (change.rotation) {
        // A bone whose own mirror undoes its parent's can have the very axes that are asked for.
        const Vector3 own = change.scale.value_or(local.scale).cwiseSign();
        const bool undoes = replaces && before.scale.x() < 0.0F && own.x() * own.y() * own.z() < 0.0F;
        const Vector3 scale = undoes ? Vector3{before.scale.cwiseAbs().cwiseProduct(own)} : before.scale;
        local.rotation =
            toTransform(compose(toParent, toMatrix({.rotation = after.rotation, .scale = scale}))).rotation;
    }
    if (change.scale && replaces) {
        before = change.rotation ? inModel() : before; // what it inherits depends on its rotation
        local.scale = change.scale->cwiseQuotient(before.scale.cwiseAbs());
    } else if (change.scale) {
        local.scale = local.scale.cwiseProduct(*change.scale);
    }
    return local;
}

Transform placedInModelSpace(const Matrix3x4& parent, const Transform& local, const Vector3& translation,
                             const Quaternion& rotation) {
    return withOverrideInModelSpace(parent, local,
                                    {.translation = translation, .rotation = rotation, .space = BoneSpace::Model});
}

} // namespace sinew::detail
