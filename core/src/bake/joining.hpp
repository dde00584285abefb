#pragma once

#include <core/baked/model.hpp>

namespace sinew::detail {

/// What extend() bakes: the base's small lists with the additions' after them, and only the additions' meshes, clips
/// and masks.
Result<ModelData> join(const BakedModel& base, const ModelData& additions, const Limits& limits);

} // namespace sinew::detail
