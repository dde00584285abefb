#pragma once

#include <sinew/physique/spring_system.hpp>

namespace sinew::detail {

/// Beyond this a squared distance is no longer finite.
inline constexpr float maxClothCoordinate = 1e18F;

Result<void> checkSameCore(const Physique& physique, const CoreModel& core);
Result<void> checkClothOptions(const ClothOptions& options);
Result<void> checkCollider(const ClothCollider& collider, std::size_t index, std::size_t bones);

} // namespace sinew::detail
