#pragma once

#include "peers/rig.hpp"

#include <cstddef>
#include <memory>

namespace sinew::bench {

/// Three bones, parents first.
using BoneTriple = std::array<std::size_t, 3>;

/// Where a limb should go in one frame. The points are in model space.
struct LimbGoal {
    Float3 target{};
    Float3 pole{};
    Float3 hinge{}; ///< A unit axis in the middle bone's space, about which a positive rotation bends the joint.
};

struct IkFrame {
    std::vector<RigBone> pose;
    std::array<LimbGoal, 2> limbs;
    Float3 lookAt{};
};

/// Poses of one character with goals for each, as plain numbers.
struct IkScript {
    std::array<BoneTriple, 2> limbs{}; ///< An arm and a leg.
    BoneTriple spine{};                ///< It ends in the head.
    // In the head's space; the first two have unit length.
    Float3 forward{};
    Float3 up{};
    Float3 eye{};
    Float3 upright{}; ///< In model space.
    std::vector<IkFrame> frames;
};

enum class IkGoal : std::uint8_t { None, TwoBone, Aim };

/// An animation library's way from a local pose and goals to model-space matrices. Failures throw std::runtime_error.
class IkContender {
public:
    virtual ~IkContender() = default;
    /// Takes that many frames of the script, from the first and round and round. For each it copies the local pose,
    /// solves the goals in it, and leaves every bone's matrix up to date.
    virtual void run(IkGoal goal, std::size_t frames) = 0;
    /// In model space, as the last frame left it.
    [[nodiscard]] virtual Affine bone(std::size_t index) const = 0;
};

/// `rig` and `script` must outlive the contender.
std::unique_ptr<IkContender> makeOzzIkContender(const Rig& rig, const IkScript& script);

} // namespace sinew::bench
