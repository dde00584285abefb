#pragma once

#include <core/data/keys.hpp>
#include <core/data/validate_common.hpp>
#include <sinew/core/ids.hpp>

// Parts of validate(), for code that needs only some of a model to be valid.

namespace sinew::detail {

/// These name the file and the place, as validate() does.
Result<void> validateBones(const ModelData& data);
/// With the skins and morphs that they refer to.
Result<void> validateMeshes(const ModelData& data);
/// `animation` need not be one of the model's own.
Result<void> validateAnimation(const AnimationData& animation, const ModelData& model);

} // namespace sinew::detail
