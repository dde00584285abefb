#pragma once

#include "peers/contender.hpp"

#include <optional>

namespace sinew::bench {

enum class Activity : std::uint8_t { SampleForward, SampleRandom, Play, Skin };
/// What the time of a step is divided by.
enum class Per : std::uint8_t { Bone, Vertex, Member };

struct Workload {
    std::string_view name;
    Activity activity = Activity::Play;
    Playback playback;
    Per per = Per::Member;
    /// The floors: how many times faster than each peer sinew must be, or 0 for none.
    double cal3dTarget = 0.0;
    std::array<double, 3> ozzTargets{}; ///< For cally, paladin and Humanoid.glb.
    Skinning skinning;
    double target = 0.0; ///< In place of `ozzTargets`, for every model. With morphs, the peer is plain skinning.
};

[[nodiscard]] std::span<const Workload> workloads();

/// How many times faster than `peer` sinew must be on that model, if it has a floor.
[[nodiscard]] std::optional<double> targetRatio(const Workload& workload, std::string_view model,
                                                std::string_view peer);

struct Measurement {
    std::string_view contender;
    double nanoseconds = 0.0;  ///< The median of thread CPU time, for each of the workload's Per.
    float disagreement = 0.0F; ///< With the first contender, as a fraction of the height.
};

/// Checks every contender's output against the first one's, then times them in turns for `rounds` rounds.
/// Throws std::runtime_error if an output is further off than that contender's Accuracy explains.
[[nodiscard]] std::vector<Measurement> measure(const Workload& workload, const Rig& rig,
                                               std::span<const std::unique_ptr<Contender>> contenders,
                                               std::size_t rounds);

} // namespace sinew::bench
