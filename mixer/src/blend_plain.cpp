#include "blend_kernels.hpp"

namespace sinew::detail::plain {
namespace {

/// The layers of one mode, folded for one group.
struct Fold {
    Fold(const BlendJob& job, LayerMode mode, std::size_t group) : pose(job.model->rig->rest[group]) {
        for (const Layer& layer : job.layers) {
            const BakedClip& clip = *job.model->clips[toIndex(layer.clip)];
            if (layer.mode != mode || layer.weight < leastWeight) {
                continue;
            }
            const ClipTime at = placeInClip(clip, layer.time, mode);
            PoseGroup sampled{};
            decodeGroup(clip, group, at.time, at.seamTime, job.model->rig->rest[group], sampled);
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                if (((clip.groups[group].tracks >> lane) & 1U) != 0) {
                    add(lane, readLane(sampled, lane, true), layer.weight);
                }
            }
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
        Fold actions{job, LayerMode::Action, group};
        const Fold cycles{job, LayerMode::Cycle, group};
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            actions.weights[lane] = std::min(actions.weights[lane], 1.0F);
            if (const float left = std::min(cycles.weights[lane], 1.0F - actions.weights[lane]); left > 0.0F) {
                actions.add(lane, readLane(cycles.pose, lane, true), left);
            }
        }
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
