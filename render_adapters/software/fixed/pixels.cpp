#include "pixels.hpp"

#include <cstring>

namespace sinew::fixed {
namespace lane {
namespace {

/// A vector of one lane.
struct Ints {
    std::uint32_t bits;

    [[nodiscard]] std::int32_t value() const { return static_cast<std::int32_t>(bits); }
    Ints operator+(Ints other) const { return {bits + other.bits}; }
    Ints operator-(Ints other) const { return {bits - other.bits}; }
    Ints operator*(Ints other) const { return {bits * other.bits}; }
    Ints operator&(Ints other) const { return {bits & other.bits}; }
    Ints operator|(Ints other) const { return {bits | other.bits}; }
    Ints operator^(Ints other) const { return {bits ^ other.bits}; }
    bool operator<(Ints other) const { return value() < other.value(); }
    bool operator==(const Ints&) const = default;
};

Ints splat(std::int32_t value) {
    return {static_cast<std::uint32_t>(value)};
}
Ints countFrom(std::int32_t first) {
    return splat(first);
}
template <int Bits>
Ints up(Ints ints) {
    return {ints.bits << Bits};
}
template <int Bits>
Ints down(Ints ints) {
    return splat(ints.value() >> Bits);
}
template <int Bits>
Ints downUnsigned(Ints ints) {
    return {ints.bits >> Bits};
}
Ints choose(bool mask, Ints yes, Ints no) {
    return mask ? yes : no;
}
Ints least(Ints a, Ints b) {
    return splat(std::min(a.value(), b.value()));
}
Ints most(Ints a, Ints b) {
    return splat(std::max(a.value(), b.value()));
}
bool both(bool a, bool b) {
    return a && b;
}
bool andNot(bool a, bool b) {
    return a && !b;
}
bool isNone(bool mask) {
    return !mask;
}
Ints gather(const std::int32_t* table, Ints index) {
    return splat(table[index.bits]);
}
Ints loadWords(const void* from) {
    Ints word{};
    std::memcpy(&word.bits, from, 4);
    return word;
}
Ints loadHalves(const void* from) {
    std::uint16_t half = 0;
    std::memcpy(&half, from, 2);
    return {half};
}
void storeWords(Ints word, void* to) {
    std::memcpy(to, &word.bits, 4);
}
void storeHalves(Ints word, void* to) {
    std::memcpy(to, &word.bits, 2);
}

#define SINEW_PIXEL_INLINE [[gnu::always_inline]] inline
#include "pixel_pipeline-inl.hpp"
#undef SINEW_PIXEL_INLINE

} // namespace
} // namespace lane

void paintFrom(const PixelState& state, const Run& run, std::int32_t first) {
    for (; first < run.count; ++first) {
        lane::paintLanes(state, run, first);
    }
}

void paintScalar(const PixelState& state, const Run& run) {
    paintFrom(state, run, 0);
}

void fillColor(const Target& target, const Rectangle& area, const Quad& color) {
    using namespace lane;
    const Color channels{splat(color[0]), splat(color[1]), splat(color[2]), splat(color[3])};
    const std::size_t size = target.rgb565 ? 2 : 4;
    const std::size_t rowBytes = size * (area.right - area.left);
    std::byte* first = target.pixels + area.top * target.stride + area.left * size;
    const Ints word = target.rgb565 ? toRgb565(channels) : toRgba(channels);
    for (std::size_t at = 0; at < rowBytes; at += size) {
        (target.rgb565 ? storeHalves : storeWords)(word, first + at);
    }
    for (std::int32_t row = 1; row < area.bottom - area.top; ++row) {
        std::memcpy(first + row * target.stride, first, rowBytes);
    }
}

void fillDepths(const Target& target, const Rectangle& area, std::uint32_t value, std::uint32_t mask) {
    const std::size_t width = area.right - area.left;
    for (std::int32_t y = area.top; y < area.bottom; ++y) {
        std::uint32_t* row = target.depths + static_cast<std::size_t>(y) * target.width + area.left;
        if (mask == ~0U && y > area.top) {
            std::memcpy(row, row - target.width, 4 * width);
            continue;
        }
        for (std::size_t x = 0; x < width; ++x) {
            row[x] = (row[x] & ~mask) | (value & mask);
        }
    }
}

void readRow(const Target& target, std::int32_t y, std::uint8_t* rgba) {
    using namespace lane;
    const std::byte* row = target.pixels + y * target.stride;
    if (!target.rgb565) {
        std::memcpy(rgba, row, std::size_t{4} * target.width);
        return;
    }
    for (std::int32_t x = 0; x < target.width; ++x) {
        storeWords(toRgba(fromRgb565(loadHalves(row + 2 * x))), rgba + 4 * x);
    }
}

// A bilinear sample at each texel's centre: for even sides, the mean of four.
void shrink(const Level& from, const Level& to) {
    using namespace lane;
    constexpr Sampling clamped{.wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp};
    const auto centre = [](std::int32_t texel, std::int32_t size) {
        return splat(static_cast<std::int32_t>(((Wide{2 * texel + 1} << (uvBits - 1)) + size - 1) / size));
    };
    for (std::int32_t y = 0; y < to.height; ++y) {
        const Ints v = centre(y, to.height);
        for (std::int32_t x = 0; x < to.width; ++x) {
            to.texels[y * to.width + x] = toRgba(sample(clamped, {&from, false}, centre(x, to.width), v)).value();
        }
    }
}

} // namespace sinew::fixed
