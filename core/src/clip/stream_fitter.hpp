#pragma once

#include "clip/source.hpp"

#include <core/clip/layout.hpp>

namespace sinew::detail {

/// Where between two keys errors are looked for. Nlerp is exact in the middle and worst near the other two.
inline constexpr std::array<float, 3> probeShares{0.211F, 0.5F, 0.789F};

/// A stream before it has its place in a clip.
struct FittedStream {
    /// With those of its timeline, if it shares that with no other.
    [[nodiscard]] std::uint64_t bytes() const;

    StreamKind kind = StreamKind::Rest;
    std::uint8_t rowBytes = 0;
    std::vector<Lanes> payload;
    std::vector<float> times;
    std::uint32_t lastHeld = 0;
    std::optional<std::uint32_t> seamFirst;
    std::vector<FittedStream> lanes; // if it is Split
    bool nonUniformScale = false;
    bool atPrecisionLimit = false; // no smaller allowance would change it
};

/// The most that a key adds to a timeline: its time and two buckets.
inline constexpr std::size_t timelineBytesPerKey = 8;

struct FitOptions {
    std::size_t maxBytes = 0; ///< Of working memory.
    bool strict = false;      ///< Nothing will measure the result, so two bytes get no benefit of the doubt.
    bool keepsAllKeys = false;
};

/// The smallest encoding found that keeps each lane within its allowance: radians for rotations, and otherwise a
/// distance in the channel's own units. Its lanes share their keys. None if that takes too much memory.
std::optional<FittedStream> fitStream(const StreamSource& source, const Lanes& allowance, const FitOptions& options);

/// The same for bones. If shared keys would make it larger than its source, it may be Split. `wasSplit` says
/// that it was with a larger allowance, which saves trying.
std::optional<FittedStream> fitBoneStream(const StreamSource& source, const Lanes& allowance, std::size_t maxBytes,
                                          bool wasSplit);

} // namespace sinew::detail
