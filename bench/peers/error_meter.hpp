#pragma once

#include "peers/clip_set.hpp"

#include <sinew/core/model_data.hpp>

namespace sinew::bench {

/// The largest distances from where the exact keys put things, in model units.
struct ClipError {
    float skin = 0.0F;
    float origins = 0.0F;
};

/// Judges any library's clips alike. It takes only local transforms from them, and itself walks the hierarchy and
/// skins every vertex, at each key and at three or more times between keys, at least 120 times a second.
class ErrorMeter {
public:
    /// `rig` is made from `data`, and must outlive the meter. No clip may have `closeLoop`.
    ErrorMeter(const ModelData& data, const Rig& rig);

    /// Gives up, with a skin error above `limit`, as soon as it finds one. Throws if a transform is not finite.
    [[nodiscard]] ClipError measure(ClipSet& clips, std::size_t clip,
                                    float limit = std::numeric_limits<float>::infinity()) const;

private:
    struct ExactPose {
        float time = 0.0F;
        std::vector<Matrix3x4> bones; // in model space
    };
    /// Vertices that follow the same slots.
    struct Patch {
        std::vector<std::uint16_t> slots;
        std::vector<const RigVertex*> vertices;
        Bounds bounds;
        float weight = 0.0F; // the largest sum of one vertex's weights
    };

    void toModelSpace(std::span<Matrix3x4> bones) const;
    [[nodiscard]] float skinError(std::span<const Matrix3x4> drifts, float worst) const;

    const Rig& rig_;
    std::vector<std::uint32_t> order_;
    std::vector<Patch> patches_;
    std::vector<std::vector<ExactPose>> exact_; // by clip
};

} // namespace sinew::bench
