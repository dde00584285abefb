#include "clip/frames/quantiser.hpp"

#include <cmath>
#include <cstring>

namespace sinew::detail {
namespace {

constexpr int stepBits = 32 - FrameRow::stepShift;
constexpr int mantissaBits = 23 - FrameRow::stepShift; // of the step, below its exponent
constexpr double baseSteps = 1 << stepBits;            // in units: how far apart the bases with one step lie

std::uint32_t wordNear(double number) {
    return static_cast<std::uint32_t>(
        static_cast<std::int32_t>(std::clamp(std::floor(number + 0.5), -0x1p31 + 8, 0x1p31 - 8)));
}

/// Without a field the whole word is the base. It only must not make a step that is infinite, or denormal and slow.
std::uint32_t constantWord(double units) {
    const std::uint32_t word = wordNear(units);
    const std::uint32_t exponent = (word >> mantissaBits) & 0xFFU;
    const std::uint32_t mantissa = word & ((1U << mantissaBits) - 1);
    return exponent == 0 ? word - mantissa : exponent == 0xFFU ? word - mantissa - 1 : word;
}

/// Gives the bit at which each field starts, and moves `next` past them. A field lies within three bytes.
std::array<std::size_t, laneCount> placeFields(const QuantisedRow& row, std::size_t& next) {
    std::array<std::size_t, laneCount> starts{};
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        const auto bits = static_cast<std::size_t>(row[lane].quantiser.bits);
        starts[lane] = next % 8 + bits > FrameRow::byteShift ? (next + 7) / 8 * 8 : next;
        next = starts[lane] + bits;
    }
    return starts;
}

bool fitsFrom(const QuantisedRow& row, std::size_t bit) {
    placeFields(row, bit);
    return bit <= 8 * FrameRow::reach;
}

} // namespace

Quantiser Quantiser::covering(float low, float high, int bits, float unit) {
    const double middle = (double{low} + high) / 2.0;
    Quantiser made{.bits = bits, .top = static_cast<float>((1 << bits) - 1)};
    if (bits == 0) {
        made.range = constantWord(middle / unit);
    } else {
        // The step is rounded up to the bits that it has, and the cells also cover the rounding of the base.
        const auto least = static_cast<float>((double{high} - low + baseSteps * unit) / (made.top + 1.0));
        const std::uint32_t code =
            (std::bit_cast<std::uint32_t>(least) + (1U << FrameRow::stepShift) - 1) >> FrameRow::stepShift;
        made.step = std::bit_cast<float>(code << FrameRow::stepShift);
        made.overStep = 1.0F / made.step;
        const double base = (middle - double{made.step} * made.top / 2.0) / unit;
        made.range = wordNear((base - code) / baseSteps) << stepBits | code;
    }
    made.base = static_cast<float>(static_cast<std::int32_t>(made.range)) * unit;
    return made;
}

bool fitsRow(const QuantisedRow& row) {
    return fitsFrom(row, 0);
}

PackedSegment packSegment(std::span<const QuantisedRow> rows, std::size_t frames) {
    std::vector<FrameRow> headers(rows.size());
    std::vector<RowPlaces> places(rows.size() / 3);
    std::vector<std::array<std::size_t, laneCount>> starts;
    std::size_t next = 0;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        next = fitsFrom(rows[index], next % 8) ? next : (next + 7) / 8 * 8;
        const std::size_t firstByte = next / 8;
        RowPlaces& place = places[index / 3];
        if (index % 3 == 0) {
            place.first = static_cast<std::uint32_t>(firstByte);
        } else {
            (index % 3 == 1 ? place.second : place.third) = static_cast<std::uint16_t>(firstByte - place.first);
        }
        starts.push_back(placeFields(rows[index], next));
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const Quantiser& quantiser = rows[index][lane].quantiser;
            const auto shift = static_cast<std::uint32_t>(quantiser.bits > 0 ? starts[index][lane] % 8 : 0);
            const auto byte = static_cast<std::uint32_t>(quantiser.bits > 0 ? starts[index][lane] / 8 - firstByte : 0);
            headers[index].ranges[lane] = quantiser.range - (shift << mantissaBits); // which divides the step
            headers[index].fields[lane] = ((1U << quantiser.bits) - 1) << shift | byte << FrameRow::byteShift;
        }
    }
    const std::size_t frameBytes = std::max((next + 7) / 8, places.size());
    const std::size_t headerBytes = places.size() * FrameLayout::bytesPerStream;
    PackedSegment packed{
        std::vector<Lanes>((headerBytes + frames * frameBytes + FrameLayout::spareBytes - 1) / sizeof(Lanes) + 1),
        static_cast<std::uint32_t>(frameBytes)};
    auto* bytes = reinterpret_cast<std::uint8_t*>(packed.data.data());
    std::memcpy(bytes, headers.data(), headers.size() * sizeof(FrameRow));
    std::memcpy(bytes + headers.size() * sizeof(FrameRow), places.data(), places.size() * sizeof(RowPlaces));
    for (std::size_t index = 0; index < rows.size(); ++index) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            std::uint8_t* field = bytes + headerBytes + starts[index][lane] / 8;
            for (const std::int32_t level : rows[index][lane].levels) {
                const std::uint32_t shifted = static_cast<std::uint32_t>(level) << (starts[index][lane] % 8);
                for (unsigned byte = 0; byte < 3; ++byte) {
                    field[byte] |= static_cast<std::uint8_t>(shifted >> (8 * byte));
                }
                field += frameBytes;
            }
        }
    }
    return packed;
}

} // namespace sinew::detail
