#include "blend/arc_flips.hpp"

#include <core/math/ordered_math.hpp>

namespace sinew::detail {
namespace {

/// A rotation counts in full from this share of the bone on.
constexpr float fullShare = 0.05F;
/// Where the break is left: off the half, which games hold for long.
constexpr float breakShare = 0.625F;

/// The layers with the largest shares of one bone's rotation.
class Contributors {
public:
    Contributors(const BlendJob& job, std::size_t lane) : job_(job), lane_(lane) {
        const auto coverage = [&](std::size_t index) {
            return coverageOf(*job.model, job.layers[index], RotationChannel, lane);
        };
        add(nullptr, forEachShare(*job.model, job.layers, coverage,
                                  [&](std::size_t index, double share) { add(&job.layers[index], share); }));
    }

    /// The cosine below which a blend is near a flip; 0 if no three rotations make a ring. It is no more than that of
    /// any two of those, which therefore blend as ever.
    [[nodiscard]] float flipReach() const {
        // Shares count from that of the heaviest one left out, so it does not show when two change places.
        const auto presence = [&](std::size_t index) { return heaviest_[index].share - heaviest_[most].share; };
        if (presence(2) <= 0.0F) {
            return 0.0F;
        }
        std::array<Quaternion, most> rotations;
        float reach = 0.0F;
        for (std::size_t c = 0; c < most && presence(c) > 0.0F; ++c) {
            const Layer* layer = heaviest_[c].layer;
            rotations[c] = layer != nullptr ? plain::sampleRotation(job_, *layer, lane_)
                                            : job_.model->rig->bones[job_.model->rig->laneBones[lane_]].rest.rotation;
            for (std::size_t b = 0; b < c; ++b) {
                for (std::size_t a = 0; a < b; ++a) {
                    const Vector3 cosines{orderedDot(rotations[a], rotations[b]),
                                          orderedDot(rotations[b], rotations[c]),
                                          orderedDot(rotations[c], rotations[a])};
                    if (cosines.x() * cosines.y() * cosines.z() < 0.0F) {
                        reach = std::max(reach, std::min(cosines.cwiseAbs().minCoeff(), nearFlipCosine) *
                                                    std::min(presence(c) / fullShare, 1.0F));
                    }
                }
            }
        }
        return reach;
    }

private:
    struct Entry {
        const Layer* layer = nullptr; // null for the rest pose
        float share = 0.0F;
    };

    static constexpr std::size_t most = 8;

    void add(const Layer* layer, double share) {
        Entry next{layer, static_cast<float>(share)};
        for (Entry& entry : heaviest_) {
            if (next.share > entry.share) {
                std::swap(next, entry);
            }
        }
    }

    const BlendJob& job_;
    std::size_t lane_;
    std::array<Entry, most + 1> heaviest_{};
};

} // namespace

float shareNearFlip(const BlendJob& job, std::size_t lane, float cosine, float share) {
    if (!(cosine < nearFlipCosine && share > 0.0F && share < 1.0F) || lane >= job.model->rig->bones.size()) {
        return share;
    }
    const float reach = Contributors{job, lane}.flipReach();
    if (cosine >= reach) {
        return share;
    }
    const float distance = std::max(cosine / reach, 1e-6F);
    const float side = std::clamp(0.5F + (share - breakShare) / (2.0F * (1.0F - breakShare) * distance), 0.0F, 1.0F);
    return side + distance * (share - side);
}

} // namespace sinew::detail
