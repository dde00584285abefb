#include "blend/blend_kernels.hpp"

namespace sinew::detail::plain {
namespace {

/// Calls take(lane, transform, weight) for the bones of one group that a layer moves.
template <typename Take>
void forEachLane(const BlendJob& job, const Layer& layer, float weight, std::size_t group, const Take& take) {
    const BakedClip& clip = *job.model->clips[toIndex(layer.clip)];
    const ClipTime at = placeInClip(clip, layer.time, layer.mode);
    const Lanes* mask = maskOf(*job.model, layer);
    PoseGroup sampled{};
    decodeGroup(clip, group, at.time, at.seamTime, job.model->rig->rest[group], sampled);
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        const float own = mask != nullptr ? weight * mask[group][lane] : weight;
        if (((clip.groups[group].tracks >> lane) & 1U) != 0 && own > 0.0F) {
            take(lane, readLane(sampled, lane, true), own);
        }
    }
}

Transform added(const Transform& pose, const Transform& sampled, const Transform& rest, float weight) {
    const Transform turn = blend({}, {.rotation = orderedProduct(rest.rotation.conjugate(), sampled.rotation)}, weight);
    const Vector3 growth =
        (rest.scale.array() == 0.0F).select(0.0F, (sampled.scale - rest.scale).cwiseQuotient(rest.scale));
    return {pose.translation + weight * (sampled.translation - rest.translation),
            orderedProduct(normalised(pose.rotation), turn.rotation),
            pose.scale + weight * pose.scale.cwiseProduct(growth)};
}

void addLayers(const BlendJob& job, std::size_t group, PoseGroup& pose) {
    for (auto layer = job.layers.rbegin(); layer != job.layers.rend(); ++layer) {
        if (tierOf(*job.model, *layer) != Tier::Additive || layer->weight < leastWeight) {
            continue;
        }
        const AdditiveSteps steps{layer->weight};
        forEachLane(job, *layer, steps.each, group, [&](std::size_t lane, const Transform& sampled, float weight) {
            const Transform rest = readLane(job.model->rig->rest[group], lane, true);
            for (int step = 0; step < steps.count; ++step) {
                writeLane(pose, lane, added(readLane(pose, lane, true), sampled, rest, weight));
            }
        });
    }
}

/// The layers of one tier, folded for one group.
struct Fold {
    Fold(const BlendJob& job, Tier tier, std::size_t group) : pose(job.model->rig->rest[group]) {
        for (const Layer& layer : job.layers) {
            if (tierOf(*job.model, layer) != tier || layer.weight < leastWeight) {
                continue;
            }
            forEachLane(job, layer, layer.weight, group, [&](std::size_t lane, const Transform& sampled, float weight) {
                add(lane, sampled, tier == Tier::Override ? std::min(weight, 1.0F - weights[lane]) : weight);
            });
        }
    }

    void add(std::size_t lane, const Transform& transform, float weight) {
        const float share = weight / (weights[lane] + weight);
        writeLane(pose, lane, weights[lane] == 0.0F ? transform : blend(readLane(pose, lane, true), transform, share));
        weights[lane] += weight;
    }

    PoseGroup pose;
    Lanes weights{};
};

} // namespace

void sampleClip(const BakedClip& clip, ClipTime at, bool /*scaled*/, PoseGroup* pose) {
    for (std::size_t group = 0; group < clip.groups.size(); ++group) {
        decodeGroup(clip, group, at.time, at.seamTime, clip.skeleton->rest[group], pose[group]);
    }
}

void blendLayers(const BlendJob& job) {
    for (std::size_t group = 0; group < job.model->rig->rest.size(); ++group) {
        Fold actions{job, Tier::Action, group};
        const Fold cycles{job, Tier::Cycle, group};
        const Fold overrides{job, Tier::Override, group};
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            actions.weights[lane] = std::min(actions.weights[lane], 1.0F);
            if (const float left = std::min(cycles.weights[lane], 1.0F - actions.weights[lane]); left > 0.0F) {
                actions.add(lane, readLane(cycles.pose, lane, true), left);
            }
            if (const float share = std::min(overrides.weights[lane], 1.0F); share > 0.0F) {
                writeLane(actions.pose, lane,
                          blend(readLane(actions.pose, lane, true), readLane(overrides.pose, lane, true), share));
            }
        }
        addLayers(job, group, actions.pose);
        job.pose[group] = actions.pose;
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
