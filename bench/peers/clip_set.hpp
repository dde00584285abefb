#pragma once

#include "peers/rig.hpp"

#include <memory>
#include <span>

namespace sinew::bench {

/// All the clips of one model, as one library stores them. Times are in seconds, and within the clip.
class ClipSet {
public:
    virtual ~ClipSet() = default;
    /// What the clip holds in memory.
    [[nodiscard]] virtual std::size_t bytes(std::size_t clip) const = 0;
    /// Writes each bone's transform relative to its parent.
    virtual void sample(std::size_t clip, float time, std::span<Affine> bones) = 0;
    /// Samples at each time into the library's own pose. This is what is timed.
    virtual void play(std::size_t clip, std::span<const float> times) = 0;
};

class OzzClipSet : public ClipSet {
public:
    /// What the clip takes in a file.
    [[nodiscard]] virtual std::size_t archiveBytes(std::size_t clip) const = 0;
};

/// `rig` must outlive the result.
std::unique_ptr<OzzClipSet> makeOzzClipSet(const Rig& rig);

} // namespace sinew::bench
