#pragma once

#include <sinew/core/model_data.hpp>

#include <span>

namespace sinew::detail {

/// A pose in which levels of detail are judged.
struct TrialPose {
    std::vector<Matrix3x4> bones; // in model space
    std::vector<float> morphWeights;
    bool showsMorphs = false; // it is the rest pose but for some morphs
};

/// What can move a figure.
struct Movers {
    std::vector<bool> bones;
    std::vector<bool> morphs;
    bool skinned = false;
};

TrialPose restTrialPose(const ModelData& data);

/// The rest pose, one with every bone bent, up to `clipPoses` from the clips that differ as much as can be, and then
/// some in which each morph has its turn. None is larger as a whole than the rest pose. Only `movers` are considered.
std::vector<TrialPose> chooseTrialPoses(const ModelData& data, const Movers& movers, std::size_t clipPoses);

/// A palette that rotates every joint a little about its own origin. In the bind pose a straight limb could lose the
/// vertices at its elbow at no cost.
std::vector<Matrix3x4> bentPalette(const ModelData& data, const SkinData& skin);

/// By morph: 1, unless its default or a clip takes it further.
std::vector<float> greatestWeightsOf(const ModelData& data);

} // namespace sinew::detail
