#pragma once

#include "peers/rig.hpp"

#include <memory>
#include <span>

// ACL is compiled with other flags than sinew, so it sees neither it nor Eigen.

namespace sinew::bench {

/// A clip with a key for every bone in every frame.
struct FramedClip {
    float framesPerSecond = 0.0F;
    std::vector<std::vector<RigBone>> frames;
};

/// Some clips of one skeleton, as ACL's default settings compress them. Failures throw std::runtime_error.
class AclClips {
public:
    virtual ~AclClips() = default;
    /// Compresses them all again. It has been done once already.
    virtual void compress() = 0;
    [[nodiscard]] virtual std::size_t bytes() const = 0;
    /// Samples at each time. This is what is timed.
    virtual void play(std::size_t clip, std::span<const float> times) = 0;
    /// Writes the transforms that play() left.
    virtual void read(std::span<RigBone> bones) const = 0;
};

/// `order` has parents first. Its error is to stay within `precision` at `shell` from each bone, in model units.
std::unique_ptr<AclClips> makeAclClips(std::span<const RigBone> rest, std::span<const std::uint32_t> order,
                                       std::span<const FramedClip> clips, float precision, float shell);

} // namespace sinew::bench
