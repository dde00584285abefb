#pragma once

#include "math.hpp"

#include <sinew/sinew.hpp>

#include <functional>

namespace demo {

using CurveKeys = std::vector<std::pair<float, float>>;
/// A smooth curve through times and values. It eases where it turns round, and never overshoots.
[[nodiscard]] float curve(const CurveKeys& keys, float time);

/// How a foot moves in a cycle that plays in place.
struct Stride {
    float length = 0.0F;  ///< The distance that one cycle covers.
    float contact = 0.5F; ///< The fraction of the cycle that it is on the ground, from phase 0.
    float lift = 0.0F;

    /// From its middle. On the ground it goes back evenly, so that root motion holds it still.
    [[nodiscard]] Vector3 at(float phase) const;
};

/// A bone and where it rests in model space, without a rotation.
struct Joint {
    std::string name;
    std::int32_t parent;
    Vector3 position;
};

/// With one skin over all the bones.
[[nodiscard]] sinew::ModelData makeSkeleton(const std::vector<Joint>& joints);

/// Poses a skeleton with sinew's own IK, and records the poses as clips.
class ClipRecorder {
public:
    explicit ClipRecorder(const sinew::ModelData& model);

    void rotate(std::uint32_t bone, const Vector3& degrees);
    void translate(std::uint32_t bone, const Vector3& fromRest);
    /// Where a point of the rest pose is now, if it is fixed to that bone.
    [[nodiscard]] Vector3 transformRestPoint(std::uint32_t bone, const Vector3& restPoint);
    [[nodiscard]] sinew::Quaternion rotation(std::uint32_t bone);
    /// Two-bone IK for the limb whose three bones start at `first`.
    void solveLimb(std::uint32_t first, const Vector3& target, const Vector3& pole,
                   const sinew::Quaternion& endRotation);

    /// Calls `animate` with each key's time, from the rest pose.
    [[nodiscard]] sinew::AnimationData record(std::string name, float seconds,
                                              const std::function<void(float)>& animate);

private:
    const sinew::Matrix3x4& matrix(std::uint32_t bone);

    std::vector<sinew::Matrix3x4> rest_;
    std::vector<sinew::Matrix3x4> bones_;
    sinew::Pose pose_;
};

/// Root motion straight ahead, along `velocity`, for a clip that plays in place.
void setRootVelocity(sinew::AnimationData& clip, const Vector3& velocity, std::int32_t rootBone);

} // namespace demo
