#include "peers/workloads.hpp"

#include "peers/agreement.hpp"
#include "peers/timing.hpp"

#include <algorithm>
#include <random>
#include <stdexcept>
#include <string>

namespace sinew::bench {
namespace {

constexpr std::array<Workload, 11> allWorkloads{{
    {"sample", Activity::SampleForward, {}, Per::Bone, 20.0, 8.0},
    {"seek", Activity::SampleRandom, {}, Per::Bone, 20.0, 25.0},
    {"pose", Activity::Play, {.poses = true}, Per::Member, 15.0, 3.0},
    {"pose_one_clip", Activity::Play, {.poses = true, .clips = 1}, Per::Member, 0.0, 3.0},
    {"pose_masked", Activity::Play, {.poses = true, .layering = Layering::Masked}, Per::Member, 0.0, 2.5},
    {"pose_additive", Activity::Play, {.poses = true, .layering = Layering::Additive}, Per::Member, 0.0, 2.5},
    {"crowd_pose", Activity::Play, {.members = 10'000, .poses = true}, Per::Member, 15.0, 4.0},
    {"skin", Activity::Play, {.skins = true}, Per::Vertex, 18.0, 2.5},
    {"skin_unit_normals", Activity::Play, {.skins = true, .unitNormals = true}, Per::Vertex, 14.0, 1.7},
    {"frame", Activity::Play, {1000, true, true, true}, Per::Member, 15.0, 2.3},
    {"frame_cloth", Activity::Play, {1000, true, true, true, true}, Per::Member, 8.0},
}};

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

void checkOutputs(const Workload& workload, const Rig& rig, std::span<Entrant> entrants) {
    // One character is followed for more than a cycle; a crowd's members are all round the cycle already.
    const std::size_t members = workload.playback.members;
    const std::size_t steps = members == 1 ? 120 : 2;
    const std::size_t checked = std::min<std::size_t>(members, 100);
    for (std::size_t step = 0; step < steps; ++step) {
        for (Entrant& entrant : entrants) {
            entrant.runner->run(1);
        }
        for (std::size_t pick = 0; pick < checked; ++pick) {
            const std::size_t member = pick * (members - 1) / std::max<std::size_t>(checked - 1, 1);
            const Output ours = entrants[0].runner->output(member);
            for (Entrant& peer : entrants.subspan(1)) {
                const bool normalise = workload.playback.unitNormals && !peer.accuracy.normalises;
                peer.result.disagreement =
                    std::max(peer.result.disagreement,
                             disagreement(rig, ours, peer.runner->output(member), normalise, workload.playback.cloth));
            }
        }
    }
    for (const Entrant& peer : entrants.subspan(1)) {
        const float allowed = workload.activity == Activity::Play ? peer.accuracy.blended : peer.accuracy.oneClip;
        if (peer.result.disagreement > allowed) {
            throw std::runtime_error{std::string{workload.name} + ": " + std::string{peer.result.contender} +
                                     " and sinew differ by " + std::to_string(peer.result.disagreement) +
                                     " of the height, and may by " + std::to_string(allowed)};
        }
    }
}

std::size_t unitsPerStep(const Workload& workload, const Rig& rig) {
    const std::size_t each = workload.per == Per::Bone     ? rig.bones.size()
                             : workload.per == Per::Vertex ? rig.vertices.size()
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
    const double target = peer == "cal3d" ? workload.cal3dTarget : workload.ozzTarget;
    if (target == 0.0) {
        return std::nullopt;
    }
    if (model != "Humanoid.glb" || workload.playback.layering != Layering::Mixed) {
        return target;
    }
    // It takes the general path, with scale tracks and explicit inverse binds.
    return workload.name == "pose" ? 2.2 : workload.name == "crowd_pose" ? 2.5 : 0.8 * target;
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
        entrants.push_back(
            {contender->accuracy(),
             workload.activity == Activity::Play ? contender->start(workload.playback) : contender->start(sampling),
             {contender->name()}});
    }
    checkOutputs(workload, rig, entrants);

    std::vector<Task> tasks(entrants.size());
    std::ranges::transform(entrants, tasks.begin(), [](Entrant& entrant) -> Task {
        return [&entrant](std::size_t steps) { entrant.runner->run(steps); };
    });
    const std::vector<double> medians = timeInTurns(tasks, rounds);

    std::vector<Measurement> results;
    for (std::size_t index = 0; index < entrants.size(); ++index) {
        results.push_back(entrants[index].result);
        results.back().nanoseconds = medians[index] / static_cast<double>(unitsPerStep(workload, rig));
    }
    return results;
}

} // namespace sinew::bench
