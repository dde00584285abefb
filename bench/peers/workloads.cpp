#include "peers/workloads.hpp"

#include "peers/agreement.hpp"
#include "peers/timing.hpp"

#include <algorithm>
#include <random>
#include <stdexcept>
#include <string>

namespace sinew::bench {
namespace {

constexpr Workload skinWorkload(std::string_view name, const Skinning& skinning, double target) {
    return {.name = name, .activity = Activity::Skin, .per = Per::Vertex, .skinning = skinning, .target = target};
}

constexpr VertexForm withNormals{.stride = sizeof(Vertex), .normals = true};
constexpr VertexForm withTangents{.stride = 48, .normals = true, .tangents = true}; // and room for a UV

constexpr std::array allWorkloads{
    Workload{"sample", Activity::SampleForward, {}, Per::Bone, 20.0, {8.0, 8.0, 6.4}},
    Workload{"seek", Activity::SampleRandom, {}, Per::Bone, 20.0, {25.0, 25.0, 20.0}},
    Workload{"pose", Activity::Play, {.poses = true}, Per::Member, 15.0, {4.4, 4.1, 3.1}},
    Workload{.name = "pose_one_clip", .playback = {.poses = true, .clips = 1}, .target = 3.0},
    Workload{"pose_masked",
             Activity::Play,
             {.poses = true, .layering = Layering::Masked},
             Per::Member,
             0.0,
             {3.8, 3.6, 3.0}},
    Workload{"pose_additive",
             Activity::Play,
             {.poses = true, .layering = Layering::Additive},
             Per::Member,
             0.0,
             {3.3, 3.1, 2.7}},
    Workload{"crowd_pose", Activity::Play, {.members = 10'000, .poses = true}, Per::Member, 15.0, {6.8, 7.2, 5.7}},
    Workload{"skin", Activity::Play, {.skins = true}, Per::Vertex, 18.0, {2.6, 2.6, 2.6}},
    Workload{
        "skin_unit_normals", Activity::Play, {.skins = true, .unitNormals = true}, Per::Vertex, 14.0, {1.9, 1.9, 1.9}},
    skinWorkload("skin_positions", {{.stride = sizeof(Float3)}}, 2.2),
    skinWorkload("skin_separate", {{.stride = sizeof(Float3), .normals = true, .separate = true}}, 2.3),
    skinWorkload("skin_32_bytes", {{.stride = 32, .normals = true}}, 2.3),
    skinWorkload("skin_tangents", {withTangents}, 2.4),
    skinWorkload("skin_tangents_unit", {.form = withTangents, .unitNormals = true}, 1.75),
    skinWorkload("skin_squashed", {.form = withTangents, .nonUniformScale = true}, 2.2),
    skinWorkload("skin_squashed_unit", {.form = withTangents, .unitNormals = true, .nonUniformScale = true}, 1.4),
    skinWorkload("skin_snorm10", {{.stride = 20, .normals = true, .tangents = true, .directionBits = 10}, true}, 1.75),
    skinWorkload("skin_snorm16", {{.stride = 28, .normals = true, .tangents = true, .directionBits = 16}, true}, 1.75),
    skinWorkload("skin_8_morphs", {.form = withNormals, .morphs = 8}, 1.0 / 1.4),
    skinWorkload("skin_52_morphs", {.form = withNormals, .morphs = 52}, 1.0 / 3.0),
    Workload{"frame", Activity::Play, {1000, true, true, true}, Per::Member, 15.0, {2.3, 2.3, 2.0}},
    Workload{"frame_cloth", Activity::Play, {1000, true, true, true, true}, Per::Member, 8.0},
};

struct Entrant {
    Accuracy accuracy;
    std::unique_ptr<Runner> runner;
    Measurement result;
};

std::vector<float> sampleTimes(Activity activity, float duration) {
    std::vector<float> times(16'384); // too many for a branch predictor to learn
    std::mt19937 random{1};
    for (std::size_t step = 0; step < times.size(); ++step) {
        const double time = activity == Activity::SampleRandom ? static_cast<double>(random()) * 0x1p-32 * duration
                                                               : static_cast<double>(step) * stepSeconds;
        times[step] = std::fmod(static_cast<float>(time), duration);
    }
    return times;
}

Directions directionsFor(const Workload& workload, const Accuracy& peer) {
    if ((workload.playback.unitNormals || workload.skinning.unitNormals) && !peer.normalises) {
        return Directions::OursUnit;
    }
    return workload.skinning.nonUniformScale ? Directions::Normalised : Directions::AsTheyAre;
}

float allowedFor(const Workload& workload, const Accuracy& peer) {
    if (workload.activity == Activity::Skin) {
        return peer.skinned;
    }
    return workload.activity == Activity::Play ? peer.blended : peer.oneClip;
}

void checkOutputs(const Workload& workload, const Rig& rig, std::span<Entrant> entrants) {
    // One character is followed for more than a cycle; a crowd's members are all round the cycle already.
    const std::size_t members = workload.playback.members;
    const std::size_t steps = members == 1 && workload.activity != Activity::Skin ? 120 : 2;
    const std::size_t checked = std::min<std::size_t>(members, 100);
    for (std::size_t step = 0; step < steps; ++step) {
        for (Entrant& entrant : entrants) {
            entrant.runner->run(1);
        }
        for (std::size_t pick = 0; pick < checked; ++pick) {
            const std::size_t member = pick * (members - 1) / std::max<std::size_t>(checked - 1, 1);
            const Output ours = entrants[0].runner->output(member);
            for (Entrant& peer : entrants.subspan(1)) {
                peer.result.disagreement =
                    std::max(peer.result.disagreement,
                             disagreement(rig, ours, peer.runner->output(member),
                                          directionsFor(workload, peer.accuracy), workload.playback.cloth));
            }
        }
    }
    for (const Entrant& peer : entrants.subspan(1)) {
        const float allowed = allowedFor(workload, peer.accuracy);
        if (peer.result.disagreement > allowed) {
            throw std::runtime_error{std::string{workload.name} + ": " + std::string{peer.result.contender} +
                                     " and sinew differ by " + std::to_string(peer.result.disagreement) +
                                     " of the height, and may by " + std::to_string(allowed)};
        }
    }
}

std::size_t unitsPerStep(const Workload& workload, const Rig& rig) {
    const std::size_t each = workload.per == Per::Bone     ? rig.bones.size()
                             : workload.per == Per::Vertex ? workload.skinning.verticesOf(rig).size()
                                                           : 1;
    return each * workload.playback.members;
}

} // namespace

std::span<const Workload> workloads() {
    return allWorkloads;
}

std::optional<double> targetRatio(const Workload& workload, std::string_view model, std::string_view peer) {
    if (workload.playback.cloth && model != "paladin") {
        return std::nullopt; // the others have little or no cloth
    }
    constexpr std::array<std::string_view, 3> models{"cally", "paladin", "Humanoid.glb"};
    const auto index = static_cast<std::size_t>(std::ranges::find(models, model) - models.begin());
    const double own = index < models.size() ? workload.ozzTargets[index] : 0.0;
    const double target = peer == "cal3d" ? workload.cal3dTarget : std::max(own, workload.target);
    return target > 0.0 ? std::optional{target} : std::nullopt;
}

std::vector<Measurement> measure(const Workload& workload, const Rig& rig,
                                 std::span<const std::unique_ptr<Contender>> contenders, std::size_t rounds) {
    const std::vector<float> times = sampleTimes(workload.activity, rig.clips[0].duration);
    const Sampling sampling{times, workload.activity == Activity::SampleRandom};
    std::vector<Entrant> entrants;
    for (const std::unique_ptr<Contender>& contender : contenders) {
        if ((workload.playback.cloth && !contender->hasCloth()) ||
            (workload.playback.layering != Layering::Mixed && !contender->hasLayers())) {
            continue;
        }
        std::unique_ptr<Runner> runner = workload.activity == Activity::Skin   ? contender->start(workload.skinning)
                                         : workload.activity == Activity::Play ? contender->start(workload.playback)
                                                                               : contender->start(sampling);
        if (runner != nullptr) {
            entrants.push_back({contender->accuracy(), std::move(runner), {contender->name()}});
        }
    }
    if (workload.skinning.morphs > 0) {
        Skinning plain = workload.skinning;
        plain.morphedBefore = true;
        entrants.push_back({{.skinned = 1e-5F}, contenders[0]->start(plain), {"plain"}});
    }
    checkOutputs(workload, rig, entrants);

    std::vector<Task> tasks(entrants.size());
    std::ranges::transform(entrants, tasks.begin(), [](Entrant& entrant) -> Task {
        return [&entrant](std::size_t steps) { entrant.runner->run(steps); };
    });
    // One step of a crowd takes as long as many turns of one character.
    const std::vector<double> medians = timeInTurns(tasks, workload.playback.members > 1 ? (rounds + 2) / 3 : rounds);

    std::vector<Measurement> results;
    for (std::size_t index = 0; index < entrants.size(); ++index) {
        results.push_back(entrants[index].result);
        results.back().nanoseconds = medians[index] / static_cast<double>(unitsPerStep(workload, rig));
    }
    return results;
}

} // namespace sinew::bench
