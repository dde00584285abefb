#include "blend/model_space.hpp"

#include <core/math/rotations.hpp>

// In model space a bone's rotation is its parent's times its own, and the kernels have blended its own. Where the
// layers have as much of the parent as of the bone, the parent's is blended too, and nothing is left to do. That leaves
// the few bones at which a share rises, such as the first of a mask. Each of those is turned as if its parent faced as
// the clips have it. So no pose is ever held in model space, and a joint cannot be wrung by its two bones going round
// opposite ways.

namespace sinew::detail {
namespace {

class ModelSpaceAligner {
public:
    ModelSpaceAligner(const BlendJob& job, const Stage& stage) : job_(job), stage_(stage), rig_(*job.model->rig) {}

    /// The bone's parents must be done.
    void align(const BoneLink& link) const {
        double risen = 0.0;
        double inherited = 0.0;
        double mostInherited = 0.0;
        forEachShare(link, [&](const Layer& /*layer*/, double own, double shared) {
            risen += own - shared;
            inherited += shared;
            mostInherited = std::max(mostInherited, shared);
        });
        if (risen <= 0.0) {
            return;
        }
        // Clips blended bone by bone face not quite as they do blended at once, so the last of a rise fades out.
        const double room = std::max({1.0 - inherited, risen, std::min(inherited - mostInherited, 0.1)});
        const double part = risen / room;

        Transform wanted;
        double total = 0.0;
        forEachShare(link, [&](const Layer& layer, double own, double shared) {
            if (const double weight = own - (1.0 - part) * shared; weight > 0.0) {
                total += weight;
                const Quaternion inClip =
                    facing(link.parent, [&](std::size_t lane) { return plain::sampleRotation(job_, layer, lane); });
                wanted = blend(wanted, {.rotation = inClip}, static_cast<float>(weight / total));
            }
        });
        const Quaternion actual = facing(link.parent, [&](std::size_t lane) { return posed(lane).rotation; });
        const Quaternion turn =
            partialRotation(orderedProduct(conjugate(actual), wanted.rotation), static_cast<float>(part));

        const std::size_t lane = rig_.bones[link.bone].lane;
        Transform local = posed(lane);
        local.rotation = orderedProduct(turn, local.rotation);
        writeLane(job_.pose[lane / laneCount], lane % laneCount, local);
    }

private:
    /// Calls visit(layer, own, shared) with each layer's share of the bone, and as much of it as the parent has too.
    template <typename Visit>
    void forEachShare(const BoneLink& link, const Visit& visit) const {
        double ofBone = 0.0;
        double ofParent = 0.0;
        for (const Layer& layer : job_.layers) {
            if (stage_.holds(*job_.model, layer)) {
                const auto shareOf = [&](std::uint32_t bone, double& total) {
                    const float coverage = coverageOf(*job_.model, layer, RotationChannel, rig_.bones[bone].lane);
                    const double counted = countedOverride(double{layer.weight} * coverage, total);
                    total += counted;
                    return counted * stage_.others.weight;
                };
                const double own = shareOf(link.bone, ofBone);
                visit(layer, own, std::min(own, shareOf(link.parent, ofParent)));
            }
        }
    }

    [[nodiscard]] Transform posed(std::size_t lane) const {
        Transform local = readLane(job_.pose[lane / laneCount], lane % laneCount, job_.scaled);
        local.rotation = normalised(local.rotation);
        return local;
    }

    /// A bone's rotation in model space, from localOf(lane), as its children see it: a negative scale mirrors the
    /// rotations above it.
    template <typename LocalOf>
    [[nodiscard]] Quaternion facing(std::uint32_t bone, const LocalOf& localOf) const {
        Quaternion product = Quaternion::Identity();
        Vector3 signs = Vector3::Ones();
        for (auto at = static_cast<std::int32_t>(bone); at >= 0; at = rig_.bones[at].parent) {
            const std::size_t lane = rig_.bones[at].lane;
            const Vector3 scale = readLane(job_.pose[lane / laneCount], lane % laneCount, job_.scaled).scale;
            signs = (scale.array() < 0.0F).select(-signs, signs);
            Quaternion local = localOf(lane);
            local.vec() = (signs.x() * signs.y() * signs.z()) * signs.cwiseProduct(local.vec());
            product = orderedProduct(local, product);
        }
        return product;
    }

    const BlendJob& job_;
    const Stage& stage_;
    const BakedSkeleton& rig_;
};

} // namespace

void alignInModelSpace(const BlendJob& job, const Stage& stage) {
    const ModelSpaceAligner aligner{job, stage};
    for (const BoneLink& link : job.model->rig->links) {
        aligner.align(link);
    }
}

} // namespace sinew::detail
