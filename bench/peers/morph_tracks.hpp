#pragma once

#include "peers/program.hpp"
#include "peers/rig.hpp"

#include <memory>
#include <span>

namespace sinew::bench {

/// The keys of each morph's weight. All tracks span the clip.
using FaceClip = std::vector<std::vector<RigKey<float>>>;

/// Samples the tracks of several clips and blends them, with ozz's FloatTrack.
class OzzFace {
public:
    virtual ~OzzFace() = default;
    /// `phases` and `weights` are by clip, and `morphs` by track.
    virtual void blend(std::span<const float> phases, std::span<const float> weights, std::span<float> morphs) = 0;
};

std::unique_ptr<OzzFace> makeOzzFace(std::span<const FaceClip> clips);

/// The workloads `morph_tracks` and `morph_tracks_sparse`, on a generated face.
void compareMorphTracks(const Options& options, std::vector<Record>& records);

} // namespace sinew::bench
