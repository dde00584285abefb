#pragma once

#include <sinew/core/model_data.hpp>

namespace sinew::detail {

/// The bytes that viewSkeleton() reads. The model's clips decide which bones share a group.
std::vector<std::byte> bakeSkeleton(const ModelData& data);

} // namespace sinew::detail
