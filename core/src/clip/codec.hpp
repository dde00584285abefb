#pragma once

#include <core/clip/clip.hpp>

// What the rest of core needs of a clip's bytes, which encodeClip() makes. The mixer reads poses through decoder.hpp.

namespace sinew::detail {

struct BakedModel;

/// Points into bytes that encodeClip() and writeCues() have just made.
Result<std::shared_ptr<const BakedClip>> viewClip(Storage storage, Storage cues, const BakedSkeleton& skeleton,
                                                  UpAxis up, Allocator& allocator);

/// The bytes of a clip's keys or of its cues.
struct StoredPart {
    Storage storage;
    /// Of its encoding. The first has no keyless properties, and no markers with a duration or a payload. Before the
    /// third, a clip has none of its optional fields.
    int revision = std::numeric_limits<int>::max();
};

/// Points into the bytes of a file, having checked them. The model has its skeleton and bindings.
Result<std::shared_ptr<const BakedClip>> loadClip(StoredPart keys, StoredPart cues, const BakedModel& model,
                                                  Allocator& allocator);

/// Establishes all that the encoder guarantees and the decoders trust, in linear time.
Result<void> checkBakedClip(const BakedClip& clip, bool isFirstEncoding, std::size_t morphs);

/// Linear keys that follow the baked clip.
AnimationData toAnimationData(const BakedClip& clip);

std::vector<std::byte> writeCues(const AnimationData& clip);
/// Checks only that the arrays fit.
Result<void> viewCues(Cues& cues, StoredPart stored, UpAxis up, Allocator& allocator);
/// Works out the sync times, the edges and the stride of cues that are known to be sound.
Result<void> indexCues(Cues& cues, float duration, Allocator& allocator);
void copyCues(const Cues& cues, AnimationData& clip);

} // namespace sinew::detail
