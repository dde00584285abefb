#pragma once

#include "battle/battle.hpp"

namespace demo {

/// The shots of the cinematic camera, which takes them in turn.
enum class Shot : std::uint8_t {
    Front,  ///< Among the duels, along the line.
    Ranks,  ///< Over one army's shoulders.
    Dragon, ///< Beside the first dragon.
    Crane,  ///< Round the whole field.
};
inline constexpr std::array shotNames{"front", "ranks", "dragon", "crane"};

[[nodiscard]] sinew::Camera shotCamera(const Battle& battle, Shot shot, float seconds, float aspect);
[[nodiscard]] sinew::Camera cinematicCamera(const Battle& battle, float aspect);

} // namespace demo
