#pragma once

#include <sinew/core/scene_data.hpp>

#include <span>

// These check numbers, but not links to other parts of a scene.
namespace sinew::detail {

Result<void> checkAsset(const AssetData& asset);
Result<void> checkBox(const Box& box);
Result<void> checkLocal(const Matrix3x4& local);
Result<void> checkSwitchRadius(float radius);
Result<void> checkLight(const Light& light);
Result<void> checkDummy(const Dummy& dummy);
Result<void> checkPortalCorners(const std::array<Vector3, 4>& corners);
Result<void> checkGround(const GroundNode& ground);
Result<void> checkUserData(std::span<const UserValue> values);
/// All of a node's own numbers.
Result<void> checkNode(const NodeData& node);

} // namespace sinew::detail
