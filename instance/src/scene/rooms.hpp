#pragma once

#include "scene/state.hpp"

// These need SceneState::followAllBones() to have run since the last pose.
namespace sinew::detail {

/// 0 if no ground of a room lies beneath the point.
NodeIndex roomAt(SceneState& state, const Vector3& point) noexcept;

/// Sets each room's `seen` to the part of the screen that it may show in, which is empty for most. Writes the rooms
/// in sight, of which `start` is the first, and gives their number.
std::size_t findSeenRooms(SceneState& state, const Camera& camera, NodeIndex start, std::span<NodeId> rooms) noexcept;

/// Where the nodes of a room or a portal may show.
ScreenRect seenPartOf(const SceneState& state, NodeIndex zone) noexcept;

/// The sides of the view through a part of the screen. It has no far plane.
Frustum frustumThrough(const Matrix3x4& view, const Matrix4& projection, const ScreenRect& part) noexcept;

} // namespace sinew::detail
