#pragma once

#include "peers/character.hpp"
#include "peers/ik_contender.hpp"

namespace sinew::bench {

struct IkWorkload {
    std::string_view name;
    IkGoal goal = IkGoal::None;
    double goalsInFrame = 1.0;
};

inline constexpr std::array ikWorkloads{IkWorkload{"ik_two_bone", IkGoal::TwoBone, 2.0},
                                        IkWorkload{"ik_aim", IkGoal::Aim}};

/// How many times faster than ozz sinew aims to be.
inline constexpr double ikTargetRatio = 1.5;

/// Times are what one goal adds to a frame that ends with every bone in model space.
struct IkMeasurement {
    double sinewNanoseconds = 0.0;
    std::optional<double> peerNanoseconds;
    /// The distance between the two libraries' joints, over the height; or for an aim, between the head's unit axes.
    float disagreement = 0.0F;
};

using MakeIkContender = std::unique_ptr<IkContender> (*)(const Rig& rig, const IkScript& script);

/// Checks that sinew and the peer, unless that is null, meet every goal and agree. Then times them in turns, with the
/// goals and without. Throws std::runtime_error if a check fails.
[[nodiscard]] std::vector<IkMeasurement> measureIk(std::span<const IkWorkload> workloads, const Character& character,
                                                   MakeIkContender makePeer, std::size_t rounds);

} // namespace sinew::bench
