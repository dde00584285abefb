#pragma once

#include "clip/builder.hpp"

namespace sinew::detail {

/// A clip's morph tracks: in groups of eight where that makes them smaller or much quicker, and otherwise as they are.
class EncodedMorphs {
public:
    /// Together they move no vertex by more than `distance`, as the meter weighs it, and no weight is off by more than
    /// `weightTolerance`. `maxBytes` bounds the working memory for one group.
    static Result<EncodedMorphs> make(const AnimationData& clip, const ErrorMeter& meter, float distance,
                                      float weightTolerance, std::size_t maxBytes, BatchRunner& runner);

    /// How much of `distance` they may have used.
    [[nodiscard]] float error() const { return error_; }
    void addTo(ClipBuilder& builder) const;

private:
    struct Group {
        std::vector<const MorphTrackData*> tracks; // in order of their morphs
        std::optional<FittedStream> fitted;        // none if they stay as they are
        bool isExact = true;
    };

    static void fit(Group& group, float duration, float allowance, std::size_t maxBytes);

    std::vector<Group> groups_;
    float error_ = 0.0F;
};

} // namespace sinew::detail
