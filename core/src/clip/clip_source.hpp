#pragma once

#include "base/batch_runner.hpp"
#include "clip/error_meter.hpp"

namespace sinew::detail {

/// The bones' part of a clip, as the encoders take it.
struct ClipSource {
    static Result<ClipSource> make(const AnimationData& clip, const ErrorMeter& meter, BatchRunner& runner);

    /// For each of a stream's lanes: the error in its own units, or in radians, that moves a probe by about `distance`.
    [[nodiscard]] Lanes allowance(std::size_t stream, float distance) const;

    const AnimationData& clip;
    const ErrorMeter& meter;
    std::vector<const TrackData*> tracks; // by lane
    std::vector<StreamSource> streams;    // by group and channel
    MovedBones moved;
    std::uint64_t keyCount = 0; // of all that moves
};

/// The keys of its tracks, which is about the microseconds that it takes to bake.
std::uint64_t countKeys(const AnimationData& clip);

} // namespace sinew::detail
