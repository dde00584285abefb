#pragma once

#include "support/random_model.hpp"

#include <core/clip/layout.hpp>
#include <sinew/core/core_model.hpp>

// Clips with a key in every frame, as a capture or an exporter gives them.

namespace sinew::test {

struct TakeOptions {
    std::size_t frames = 60;
    double rate = 30.0;
    float degrees = 40.0F;    ///< About how far each bone swings.
    float translated = 0.2F;  ///< The chance that a bone slides too,
    float scaled = 0.0F;      ///< and that it is stretched.
    float dropped = 0.0F;     ///< The chance that a bone lacks any one key but its first and last.
    bool hasOwnTimes = false; ///< Each bone's keys are then a little late, by an amount of its own.
};

/// Every bone swings about its rest pose, by waves with some noise.
AnimationData takeOf(const ModelData& data, Random& random, const TakeOptions& options = {});

/// A weight that rises from exactly 0 and falls back, with a key in every frame at 30 Hz.
MorphTrackData morphTake(std::uint32_t morph, std::size_t frames, Random& random);

/// A small model whose clips have frames of every kind, a split stream and morph groups. clips3.sinew was cooked from
/// it.
ModelData framedModel();

/// Of the bones' streams.
std::size_t countStreams(const CoreAnimation& clip, detail::StreamKind kind);
std::size_t countFrameStreams(const CoreAnimation& clip);

} // namespace sinew::test
