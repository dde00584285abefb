#pragma once

#include "field/height_map.hpp"
#include "random.hpp"

#include <vector>

namespace demo {

/// A puff of fire, which cools into smoke.
struct Flame {
    Vector3 position;
    Vector3 velocity;
    float spin = 0.0F;
    float age = 0.0F; ///< From 0 to 1.
    float seconds = 1.0F;
};

class Fire {
public:
    explicit Fire(std::uint64_t seed) : random_(seed, ~std::uint64_t{0}) {}

    /// The flames of one step, from a mouth that was at `before` when it began.
    void breathe(const Vector3& before, const Vector3& mouth, const Vector3& target, float seconds);
    void update(float seconds, const HeightMap& ground);

    [[nodiscard]] const std::vector<Flame>& flames() const { return flames_; }

private:
    Random random_;
    std::vector<Flame> flames_;
};

} // namespace demo
