#pragma once

#include <core/clip/frames.hpp>

#include <vector>

namespace sinew::detail {

/// How one component of one lane is rounded throughout a segment: to base + step * n, where n has `bits` bits.
struct Quantiser {
    static constexpr int mostBits = 23;

    /// Its levels lie in the middles of equal cells that cover the range.
    static Quantiser covering(float low, float high, int bits, float unit);

    int bits = 0;
    std::uint32_t range = 0; // as in a FrameRow, for a field that starts at a byte
    float base = 0.0F;
    float step = 0.0F;
    float overStep = 0.0F;
    float top = 0.0F; // the greatest n
};

/// One lane of a row: its quantiser, and its n in each frame.
struct QuantisedField {
    Quantiser quantiser;
    std::span<const std::int32_t> levels; // empty without bits
};

using QuantisedRow = std::array<QuantisedField, laneCount>;

struct PackedSegment {
    std::vector<Lanes> data; // with room for the last row's reach
    std::uint32_t frameBytes = 0;
};

/// Whether the fields fit one load.
bool fitsRow(const QuantisedRow& row);

/// `rows` holds three for each stream, and each of them fits.
PackedSegment packSegment(std::span<const QuantisedRow> rows, std::size_t frames);

} // namespace sinew::detail
