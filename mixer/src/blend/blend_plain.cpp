#include "blend/blend_kernels.hpp"

namespace sinew::detail::plain {
namespace {

PoseGroup sampleGroup(const BlendJob& job, const Layer& layer, std::size_t group) {
    const BakedClip& clip = job.clipOf(layer);
    const ClipTime at = placeInClip(clip, layer.time, layer.mode);
    PoseGroup sampled{};
    decodeGroup(clip, group, at.time, at.seamTime, job.model->rig->rest[group], sampled);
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
void addLayer(const BlendJob& job, const Layer& layer, AdditiveSteps steps, std::size_t group, PoseGroup& pose) {
    const PoseGroup sampled = sampleGroup(job, layer, group);
    const Lanes* mask = maskOf(*job.model, layer);
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        const float weight = mask != nullptr ? steps.each * mask[group][lane] : steps.each;
        const bool tracked = ((job.clipOf(layer).groups[group].tracks >> lane) & 1U) != 0;
        for (int step = 0; step < steps.count && tracked && weight > 0.0F; ++step) {
            writeLane(pose, lane,
                      added(readLane(pose, lane, true), readLane(sampled, lane, true),
                            readLane(job.model->rig->rest[group], lane, true), weight));
        }
    }
}

/// Moves one property of one bone towards another pose's.
void moveTowards(PoseGroup& pose, const PoseGroup& other, Channel channel, std::size_t lane, double share) {
    Lanes* rows = pose.channel(channel);
    const auto part = static_cast<float>(share);
    if (part > 0.0F && part < 1.0F && channel == RotationChannel) {
        const Quaternion mixed = blend(readLane(pose, lane, false), readLane(other, lane, false), part).rotation;
        for (int row = 0; row < 4; ++row) {
            rows[row][lane] = mixed.coeffs()[row];
        }
        return;
    }
    for (std::size_t row = 0; row < componentsOf(channel) && part > 0.0F; ++row) {
        const float to = other.channel(channel)[row][lane];
        rows[row][lane] = part < 1.0F ? rows[row][lane] + part * (to - rows[row][lane]) : to;
    }
}

template <typename Visit>
void forEachProperty(const Visit& visit) {
    for (const Channel channel : allChannels) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            visit(channel, lane);
        }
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
            forEachProperty([&](Channel channel, std::size_t lane) {
                double& total = claims[channel][lane];
                const double claim =
                    double{layer.weight} * coverageOf(*job.model, layer, channel, group * laneCount + lane);
                if (const double counted = stage.blend == LayerBlend::Mix ? claim : countedOverride(claim, total);
                    counted > 0.0) {
                    total += counted;
                    moveTowards(pose, sampled, channel, lane, counted / total);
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
    forEachProperty([&](Channel channel, std::size_t lane) {
        const double claim = others.claims[channel][lane];
        if (stage.blend != LayerBlend::Mix) {
            moveTowards(pose, others.pose, channel, lane, claim * stage.others.weight);
        } else if (const MixShares shares = mixShares(stage, actions.claims[channel][lane], claim, others.weight);
                   shares.beneath < 1.0) {
            moveTowards(actions.pose, others.pose, channel, lane, shares.cycles / (shares.actions + shares.cycles));
            moveTowards(pose, actions.pose, channel, lane, 1.0 - shares.beneath);
        }
    });
}

} // namespace

void sampleClip(const BakedClip& clip, ClipTime at, bool /*scaled*/, PoseGroup* pose) {
    for (std::size_t group = 0; group < clip.groups.size(); ++group) {
        decodeGroup(clip, group, at.time, at.seamTime, clip.skeleton->rest[group], pose[group]);
    }
}

void blendStage(const BlendJob& job, const Stage& stage, bool overRest) {
    for (std::size_t group = 0; group < job.model->rig->rest.size(); ++group) {
        PoseGroup& pose = job.pose[group];
        if (overRest) {
            pose = job.model->rig->rest[group];
        }
        if (stage.blend == LayerBlend::Additive) {
            forEachAdditive(*job.model, job.layers, stage, [&](const Layer& layer, float weight) {
                addLayer(job, layer, AdditiveSteps{weight}, group, pose);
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
