#pragma once

#include <sinew/core/model_data.hpp>

#include <random>

namespace sinew::test {

/// Gives the same numbers with every standard library, which the standard distributions do not.
class Random {
public:
    explicit Random(std::uint32_t seed) : engine_(seed) {}

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(engine_() % count); }
    float between(float low, float high) { return low + (high - low) * static_cast<float>(below(1U << 24)) / 0x1p24F; }
    bool chance(float probability) { return between(0.0F, 1.0F) < probability; }
    /// Each coordinate is within `reach` of 0.
    Vector3 point(float reach);
    Vector3 direction();
    Quaternion rotation(float maxDegrees = 180.0F);

private:
    std::mt19937 engine_;
};

enum class Scaling : std::uint8_t { None, Uniform, NonUniform };

struct RandomModelOptions {
    std::size_t bones = 21;
    std::size_t meshes = 3;
    std::size_t vertices = 37; ///< In each of a mesh's two submeshes.
    std::size_t maxInfluences = 6;
    std::size_t clips = 3;
    Scaling scaling = Scaling::None; ///< Of rest poses and keys. NonUniform includes mirrors.
    bool linearOnly = false;         ///< Otherwise there are STEP and spline keys too.
    std::size_t morphs = 0;          ///< Each moves some vertices of most submeshes, and most clips have keys for it.
};

/// A valid model a few units across, with bones in no order, two skins, unweighted vertices, UVs, colours and
/// irregular keys. Every third mesh is rigid, and clips leave out some bones and properties.
ModelData randomModel(std::uint32_t seed, const RandomModelOptions& options = {});

} // namespace sinew::test
