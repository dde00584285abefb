#include "blend/blend_kernels.hpp"

namespace sinew::detail::plain {
namespace {

/// Calls take(lane, transform, weight) for the bones of one group that a layer moves.
template <typename Take>
void forEachLane(const BlendJob& job, const Layer& layer, float weight, std::size_t group, const Take& take) {
    const BakedClip& clip = job.clipOf(layer);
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
    const Transform delta =
        blend({}, {.rotation = orderedProduct(rest.rotation.conjugate(), sampled.rotation)}, weight);
    const Vector3 scaleChange =
        (rest.scale.array() == 0.0F).select(0.0F, (sampled.scale - rest.scale).cwiseQuotient(rest.scale));
    return {pose.translation + weight * (sampled.translation - rest.translation),
            orderedProduct(normalised(pose.rotation), delta.rotation),
            pose.scale + weight * pose.scale.cwiseProduct(scaleChange)};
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

using LanePrecedence = std::array<Precedence<float>, laneCount>;

/// Folds in a transform with `weight`, against what the lane holds with `total`.
void foldIn(PoseGroup& pose, std::size_t lane, float total, const Transform& transform, float weight) {
    const float share = weight / (total + weight);
    writeLane(pose, lane, total == 0.0F ? transform : blend(readLane(pose, lane, true), transform, share));
}

/// The layers of one tier for one group, with the rest pose where none has weight.
PoseGroup foldTier(const BlendJob& job, Tier tier, std::size_t group, LanePrecedence& weights) {
    PoseGroup pose = job.model->rig->rest[group];
    for (const Layer& layer : job.layers) {
        if (tierOf(*job.model, layer) != tier || layer.weight < leastWeight) {
            continue;
        }
        forEachLane(job, layer, layer.weight, group, [&](std::size_t lane, const Transform& sampled, float weight) {
            const float before = weights[lane].total(tier);
            foldIn(pose, lane, before, sampled, weights[lane].add(tier, weight));
        });
    }
    return pose;
}

} // namespace

void sampleClip(const BakedClip& clip, ClipTime at, bool /*scaled*/, PoseGroup* pose) {
    for (std::size_t group = 0; group < clip.groups.size(); ++group) {
        decodeGroup(clip, group, at.time, at.seamTime, clip.skeleton->rest[group], pose[group]);
    }
}

void blendLayers(const BlendJob& job) {
    for (std::size_t group = 0; group < job.model->rig->rest.size(); ++group) {
        LanePrecedence weights;
        PoseGroup pose = foldTier(job, Tier::Action, group, weights);
        const PoseGroup cycles = foldTier(job, Tier::Cycle, group, weights);
        const PoseGroup overrides = foldTier(job, Tier::Override, group, weights);
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            if (const float weight = weights[lane].cycleWeight(); weight > 0.0F) {
                foldIn(pose, lane, weights[lane].actionWeight(), readLane(cycles, lane, true), weight);
            }
            if (const float share = weights[lane].total(Tier::Override); share > 0.0F) {
                writeLane(pose, lane, blend(readLane(pose, lane, true), readLane(overrides, lane, true), share));
            }
        }
        addLayers(job, group, pose);
        job.pose[group] = pose;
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
