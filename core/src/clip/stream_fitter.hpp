#pragma once

#include "clip/source.hpp"

#include <core/clip/layout.hpp>

namespace sinew::detail {

/// Where between two keys errors are looked for. Nlerp is exact in the middle and worst near the other two.
inline constexpr std::array<float, 3> probeShares{0.211F, 0.5F, 0.789F};

/// A stream before it has its place in a clip.
struct FittedStream {
    StreamKind kind = StreamKind::Rest;
    std::uint8_t rowBytes = 0;
    std::vector<Lanes> payload;
    std::vector<float> times;
    std::uint32_t lastHeld = 0;
    std::optional<std::uint32_t> seamFirst;
    bool nonUniformScale = false;
    bool atPrecisionLimit = false; // no smaller allowance would change it
};

/// The smallest encoding found that keeps each lane within its allowance: radians for rotations, and otherwise a
/// distance in the channel's own units. None if that takes more than `maxBytes` of working memory.
std::optional<FittedStream> fitStream(const StreamSource& source, const Lanes& allowance, std::size_t maxBytes);

} // namespace sinew::detail
