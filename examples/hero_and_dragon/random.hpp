#pragma once

#include <cstdint>

namespace demo {

/// SplitMix64. Each lane and dragon has its own, so no result depends on the order in which threads run.
class Random {
public:
    Random(std::uint64_t seed, std::uint64_t stream) : state_(seed) { state_ = next() + stream * 0xD1B54A32D192ED03U; }

    std::size_t below(std::size_t count) { return static_cast<std::size_t>(next() % count); }
    float between(float low, float high) { return low + (high - low) * static_cast<float>(next() >> 40U) * 0x1p-24F; }
    bool chance(float fraction) { return between(0.0F, 1.0F) < fraction; }

private:
    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9E3779B97F4A7C15U;
        bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
        bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
        return bits ^ bits >> 31U;
    }

    std::uint64_t state_;
};

} // namespace demo
