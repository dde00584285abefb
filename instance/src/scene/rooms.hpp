#pragma once

#include "scene/state.hpp"

// These need SceneState::checkAllAttachments() to have run since the last pose.
namespace sinew::detail {

/// Sets each room's `visibleRect` to the part of the screen that it may show in, which is empty for most. Writes the
/// rooms in sight, the camera's first, and gives their number: 0 if it is in none. `givenRoom` is 0 to have it found.
std::size_t findVisibleRooms(SceneState& state, const Camera& camera, NodeIndex givenRoom,
                             std::span<NodeId> rooms) noexcept;

/// Where the nodes of a room or a portal may show.
ScreenRect visibleRectOf(const SceneState& state, NodeIndex zone) noexcept;

/// The sides of the view through a part of the screen. It has no far plane.
Frustum frustumThrough(const Matrix3x4& view, const Matrix4& projection, const ScreenRect& part) noexcept;

} // namespace sinew::detail
