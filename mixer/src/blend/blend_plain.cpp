#include "blend/arc_flips.hpp"
#include "blend/blend_kernels.hpp"

namespace sinew::detail::plain {
namespace {

PoseGroup sampleGroup(const BlendJob& job, const Layer& layer, std::size_t group) {
    const BakedClip& clip = job.clipOf(layer);
    PoseGroup sampled{};
    PlainDecoder{clip, placeInClip(clip, layer.time, layer.mode)}.decode(group, job.model->rig->rest[group], sampled);
    return sampled;
}

Transform added(const Transform& pose, const Transform& sampled, const Transform& rest, float weight) {
    const Transform delta =
        blend({}, {.rotation = orderedProduct(rest.rotation.conjugate(), sampled.rotation)}, weight);
    const Vector3 scaleChange =
        (rest.scale.array() == 0.0F).select(0.0F, (sampled.scale - rest.scale).cwiseQuotient(rest.scale));
    return {pose.translation + weight * (sampled.translation - rest.translation),
            orderedProduct(normalised(pose.rotation), delta.rotation),
            pose.scale + weight * pose.scale.cwiseProduct(scaleChange)};
}

/// A property without keys is at rest, so it adds nothing.
void addLayer(const BlendJob& job, const Layer& layer, float step, std::size_t group, PoseGroup& pose) {
    const PoseGroup sampled = sampleGroup(job, layer, group);
    const Lanes* mask = maskOf(*job.model, layer);
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        const float weight = mask != nullptr ? step * mask[group][lane] : step;
        const bool tracked = ((job.clipOf(layer).groups[group].tracks >> lane) & 1U) != 0;
        if (tracked && weight > 0.0F) {
            writeLane(pose, lane,
                      added(readLane(pose, lane, true), readLane(sampled, lane, true),
                            readLane(job.model->rig->rest[group], lane, true), weight));
        }
    }
}

/// One channel of one bone.
struct Property {
    std::size_t group;
    std::size_t lane;
    Channel channel;

    [[nodiscard]] std::size_t laneInSkeleton() const { return group * laneCount + lane; }
};

template <typename Visit>
void forEachProperty(std::size_t group, const Visit& visit) {
    for (const Channel channel : allChannels) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            visit(Property{group, lane, channel});
        }
    }
}

void moveTowards(const BlendJob& job, const Property& property, PoseGroup& pose, const PoseGroup& other, double share) {
    Lanes* rows = pose.channel(property.channel);
    const std::size_t lane = property.lane;
    const auto part = static_cast<float>(share);
    if (part > 0.0F && part < 1.0F && property.channel == RotationChannel) {
        const Transform from = readLane(pose, lane, false);
        const Transform to = readLane(other, lane, false);
        const float cosine = std::abs(orderedDot(normalised(from.rotation), normalised(to.rotation)));
        const Quaternion mixed = blend(from, to, shareNearFlip(job, property.laneInSkeleton(), cosine, part)).rotation;
        for (int row = 0; row < 4; ++row) {
            rows[row][lane] = mixed.coeffs()[row];
        }
        return;
    }
    for (std::size_t row = 0; row < componentsOf(property.channel) && part > 0.0F; ++row) {
        const float to = other.channel(property.channel)[row][lane];
        rows[row][lane] = part < 1.0F ? rows[row][lane] + part * (to - rows[row][lane]) : to;
    }
}

/// The weighted mean of a stage's Mix actions, or of its other layers, for one group of bones.
struct Mean {
    Mean(const BlendJob& job, const Stage& stage, bool actions, std::size_t group) {
        for (const Layer& layer : job.layers) {
            if (stage.isAction(layer) != actions || !stage.holds(*job.model, layer)) {
                continue;
            }
            const PoseGroup sampled = sampleGroup(job, layer, group);
            weight += layer.weight;
            forEachProperty(group, [&](const Property& property) {
                double& total = claims[property.channel][property.lane];
                const double claim =
                    double{layer.weight} * coverageOf(*job.model, layer, property.channel, property.laneInSkeleton());
                if (const double counted = stage.blend == LayerBlend::Mix ? claim : countedOverride(claim, total);
                    counted > 0.0) {
                    total += counted;
                    moveTowards(job, property, pose, sampled, counted / total);
                }
            });
        }
    }

    PoseGroup pose{};
    std::array<std::array<double, laneCount>, 3> claims{};
    double weight = 0.0;
};

void blendGroup(const BlendJob& job, const Stage& stage, std::size_t group, PoseGroup& pose) {
    Mean actions{job, stage, true, group};
    const Mean others{job, stage, false, group};
    forEachProperty(group, [&](const Property& property) {
        const double claim = others.claims[property.channel][property.lane];
        if (stage.blend != LayerBlend::Mix) {
            moveTowards(job, property, pose, others.pose, claim * stage.others.weight);
        } else if (const MixShares shares =
                       mixShares(stage, actions.claims[property.channel][property.lane], claim, others.weight);
                   shares.beneath < 1.0) {
            moveTowards(job, property, actions.pose, others.pose, shares.cycles / (shares.actions + shares.cycles));
            moveTowards(job, property, pose, actions.pose, 1.0 - shares.beneath);
        }
    });
}

} // namespace

void sampleClip(const BakedClip& clip, ClipTime at, bool /*scaled*/, PoseGroup* pose) {
    const PlainDecoder decoder{clip, at};
    for (std::size_t group = 0; group < clip.groups.size(); ++group) {
        decoder.decode(group, clip.skeleton->rest[group], pose[group]);
    }
}

Quaternion sampleRotation(const BlendJob& job, const Layer& layer, std::size_t lane) {
    const BakedClip& clip = job.clipOf(layer);
    const std::size_t group = lane / laneCount;
    PoseGroup sampled{};
    PlainDecoder{clip, placeInClip(clip, layer.time, layer.mode)}.decode(
        clip.groups[group].streams[RotationChannel], RotationChannel,
        job.model->rig->rest[group].channel(RotationChannel), sampled.channel(RotationChannel));
    return normalised(readLane(sampled, lane % laneCount, false).rotation);
}

void blendStage(const BlendJob& job, const Stage& stage, bool overRest) {
    for (std::size_t group = 0; group < job.model->rig->rest.size(); ++group) {
        PoseGroup& pose = job.pose[group];
        if (overRest) {
            pose = job.model->rig->rest[group];
        }
        if (stage.blend == LayerBlend::Additive) {
            forEachAdditive(*job.model, job.layers, stage, [&](const Layer& layer, float weight) {
                forEachAdditiveStep(weight, [&](float step) { addLayer(job, layer, step, group, pose); });
            });
        } else {
            blendGroup(job, stage, group, pose);
        }
    }
}

void blendPoses(std::span<PoseGroup> pose, const PoseGroup* other, float share, bool scaled, bool otherScaled) {
    for (std::size_t group = 0; group < pose.size(); ++group) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            writeLane(pose[group], lane,
                      blend(readLane(pose[group], lane, scaled), readLane(other[group], lane, otherScaled), share));
        }
    }
}

} // namespace sinew::detail::plain
