#pragma once

#include "data/root_motion/exact_clip.hpp"

#include <optional>

namespace sinew::detail {

/// Roughly how far a clip takes each bone, to tell which of them carries the character.
class TravelSurvey {
public:
    /// `axes` is 1 on those of the model's axes along which travel counts, and 0 on the others.
    TravelSurvey(const ExactClip& clip, const Vector3& axes);

    [[nodiscard]] bool movesAnyBone() const { return largestMover().has_value(); }
    /// The bone that carries the character. None if the clip moves nothing, or only a part of the body.
    [[nodiscard]] std::optional<std::int32_t> findCarrier() const;
    /// About the size of what hangs from the bone, in model units; 1 if that has none.
    [[nodiscard]] float sizeBelow(std::int32_t bone) const;
    /// Whether the bone at most trembles or bobs, for a character of that size.
    [[nodiscard]] bool staysInPlace(std::int32_t bone, float size) const;
    /// Whether it ends about where it began.
    [[nodiscard]] bool comesBack(std::int32_t bone, float size) const;
    /// Whether a mesh hangs from the bone, or a vertex is weighted to it.
    [[nodiscard]] bool holdsVertices(std::int32_t bone) const {
        return motions_[bone].holdsMesh || motions_[bone].holdsSkin;
    }

private:
    /// The travel is from the translation keys of the bone and of those above it, so a swinging hand has none.
    struct Motion {
        Matrix3x4 start = Matrix3x4::Identity(); // in model space, at the largest scales that the clip has
        Vector3 net = Vector3::Zero();           // from the clip's start to its end
        float excursion = 0.0F;                  // the furthest that it gets on the way
        std::size_t bones = 1;                   // itself and those below
        bool translates = false;                 // by its own keys, as the next
        bool rotates = false;
        bool holdsMesh = false; // a rigid one
        bool holdsSkin = false;

        /// Going out and back counts for less than going somewhere.
        [[nodiscard]] float travel() const { return std::max(net.norm(), 0.25F * excursion); }
    };

    void findVertices();
    /// The bone and those below it, parents first.
    [[nodiscard]] std::vector<std::int32_t> branchOf(std::int32_t top) const;
    [[nodiscard]] std::optional<std::int32_t> largestMover() const;
    [[nodiscard]] bool isGesture(std::int32_t bone) const;

    const ExactClip& clip_;
    std::vector<std::uint32_t> order_;
    std::vector<Motion> motions_;
};

} // namespace sinew::detail
