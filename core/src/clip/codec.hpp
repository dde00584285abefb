#pragma once

#include <core/clip/clip.hpp>

// What the rest of core needs of a clip's bytes, which encodeClip() makes. The mixer reads poses through decoder.hpp.

namespace sinew::detail {

/// Points into the bytes, having checked only that the arrays fit.
Result<std::shared_ptr<const BakedClip>> viewClip(Storage storage, Storage cues, const BakedSkeleton& skeleton,
                                                  UpAxis up, Allocator& allocator);

/// For a clip from a file: establishes all that the encoder guarantees and the decoders trust, in linear time.
Result<void> checkBakedClip(const BakedClip& clip, std::size_t morphs);

/// Linear keys that follow the baked clip.
AnimationData toAnimationData(const BakedClip& clip);

std::vector<std::byte> writeCues(const AnimationData& clip);
Result<void> viewCues(Cues& cues, Storage storage, float duration, UpAxis up, Allocator& allocator);
void copyCues(const Cues& cues, AnimationData& clip);

} // namespace sinew::detail
