#pragma once

#include <sinew/mixer/bone_overrides.hpp>

// What a change makes of one transform at full weight.

namespace sinew::detail {

/// `transform` is in the change's own space.
Transform withOverride(Transform transform, const BoneOverride& change);

/// The local transform after a change in model space, under the matrix `parent`. Unchanged if that is flat.
Transform withOverrideInModelSpace(const Matrix3x4& parent, Transform local, const BoneOverride& change);

/// The local transform that has this translation and rotation in model space, under `parent`.
Transform placedInModelSpace(const Matrix3x4& parent, const Transform& local, const Vector3& translation,
                             const Quaternion& rotation);

} // namespace sinew::detail
