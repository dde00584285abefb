#include "peers/ik_workloads.hpp"

#include "peers/anatomy.hpp"
#include "peers/or_throw.hpp"
#include "peers/timing.hpp"

#include <sinew/mixer/sampling.hpp>
#include <sinew/physique/palette.hpp>

#include <fmt/format.h>

#include <random>

namespace sinew::bench {
namespace {

constexpr std::size_t scriptFrames = 48;

Float3 plainOf(const Vector3& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

Vector3 vectorOf(const Float3& vector) {
    return {vector[0], vector[1], vector[2]};
}

Matrix3x4 matrixOf(const Affine& rows) {
    Matrix3x4 matrix;
    for (int row = 0; row < 3; ++row) {
        std::ranges::copy(rows[row], &matrix(row, 0));
    }
    return matrix;
}

BoneTriple tripleOf(BoneId first, BoneId second, BoneId third) {
    return {toIndex(first), toIndex(second), toIndex(third)};
}

/// Poses from all the clips, each with goals that lie at random round what it animates.
class ScriptWriter {
public:
    explicit ScriptWriter(const Character& character)
        : character_(character), anatomy_(anatomyOf(character)), bones_(character.rig.bones.size()) {}

    IkScript write(std::vector<Pose>& poses) {
        const Limb& arm = anatomy_.arm;
        const Limb& leg = anatomy_.legs[0];
        IkScript script{.limbs = {tripleOf(arm.start, arm.middle, arm.end), tripleOf(leg.start, leg.middle, leg.end)},
                        .spine = tripleOf(anatomy_.spine[0], anatomy_.spine[1], anatomy_.spine[2]),
                        .forward = plainOf(anatomy_.forward),
                        .up = plainOf(anatomy_.up),
                        .eye = plainOf(anatomy_.eye),
                        .upright = plainOf(anatomy_.upright)};
        const CoreModel& core = *character_.core;
        for (std::size_t frame = 0; frame < scriptFrames; ++frame) {
            const CoreAnimation& clip = core.animation(static_cast<AnimationId>(frame % core.animationCount()));
            Pose& pose = poses.emplace_back(core);
            orThrow(sample(clip, static_cast<float>(startPhase(frame)) * clip.duration(), LayerMode::Cycle, pose));
            orThrow(localToModel(pose, bones_));
            script.frames.push_back({plainPose(pose), {goalFor(script.limbs[0]), goalFor(script.limbs[1])}, lookAt()});
        }
        return script;
    }

private:
    [[nodiscard]] std::vector<RigBone> plainPose(const Pose& pose) const {
        std::vector<RigBone> bones = character_.rig.bones;
        for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
            const auto [translation, rotation, scale] = pose.transform(BoneId{bone});
            bones[bone] = {bones[bone].parent,
                           plainOf(translation),
                           {rotation.x(), rotation.y(), rotation.z(), rotation.w()},
                           plainOf(scale)};
        }
        return bones;
    }

    float between(float low, float high) { return std::uniform_real_distribution{low, high}(random_); }
    Vector3 scatter(float most) { return {between(-most, most), between(-most, most), between(-most, most)}; }

    /// ozz reaches its target only about the axis that the limb is bent about already, so both get that.
    LimbGoal goalFor(const BoneTriple& limb) {
        const Vector3 start = bones_[limb[0]].col(3);
        const Vector3 upper = bones_[limb[1]].col(3) - start;
        const Vector3 lower = bones_[limb[2]].col(3) - bones_[limb[1]].col(3);
        const Vector3 normal = upper.normalized().cross(lower.normalized());
        const Vector3 hinge = normal.norm() > 1e-4F ? normal.normalized() : upper.unitOrthogonal();
        const Vector3 way = ((upper + lower).normalized() + scatter(0.4F)).normalized();
        const float longest = upper.norm() + lower.norm();
        const float distance = std::lerp(std::abs(upper.norm() - lower.norm()), longest, between(0.4F, 0.98F));
        return {plainOf(start + distance * way),
                plainOf(start + longest * (way.cross(hinge).normalized() + scatter(0.3F))),
                plainOf(transformVector(invert(bones_[limb[1]]), hinge).normalized())};
    }

    /// Twice the height away, up to 60 degrees to either side of the head's heading and 25 from level.
    Float3 lookAt() {
        const Matrix3x4& head = bones_[toIndex(anatomy_.spine[2])];
        const Vector3& upright = anatomy_.upright;
        const Vector3 heading = upright.cross(transformVector(head, anatomy_.forward)).cross(upright).normalized();
        const Vector3 way = Eigen::AngleAxisf{between(-1.05F, 1.05F), upright} * heading;
        return plainOf(head.col(3) + 2.0F * character_.rig.height * (way + between(-0.47F, 0.47F) * upright));
    }

    const Character& character_;
    Anatomy anatomy_;
    std::vector<Matrix3x4> bones_;
    std::mt19937 random_{1}; // NOLINT(*-msc51-cpp): every run has the same goals
};

/// sinew solves in the local pose, so the matrices are computed once, afterwards.
class SinewIkContender final : public IkContender {
public:
    SinewIkContender(const CoreModel& core, const IkScript& script, std::vector<Pose> poses)
        : script_(script), poses_(std::move(poses)), pose_(core), bones_(core.skeleton().boneCount()) {
        std::ranges::transform(script.spine, chain_.begin(),
                               [](std::size_t bone) { return AimJoint{static_cast<BoneId>(bone)}; });
    }

    void run(IkGoal goal, std::size_t frames) override {
        for (std::size_t step = 0, index = 0; step < frames;
             ++step, index = index + 1 < poses_.size() ? index + 1 : 0) {
            pose_.assign(poses_[index]).value();
            const IkFrame& frame = script_.frames[index];
            if (goal == IkGoal::TwoBone) {
                reach(script_.limbs[0], frame.limbs[0]);
                reach(script_.limbs[1], frame.limbs[1]);
            } else if (goal == IkGoal::Aim) {
                aim(frame.lookAt);
            }
            localToModel(pose_, bones_).value();
        }
    }

    [[nodiscard]] Affine bone(std::size_t index) const override {
        Affine rows;
        for (int row = 0; row < 3; ++row) {
            std::copy_n(&bones_[index](row, 0), 4, rows[row].begin());
        }
        return rows;
    }

private:
    void reach(const BoneTriple& bones, const LimbGoal& goal) {
        const Limb limb{static_cast<BoneId>(bones[0]), static_cast<BoneId>(bones[1]), static_cast<BoneId>(bones[2]),
                        vectorOf(goal.hinge)};
        solveTwoBone(pose_, {.limb = limb, .target = vectorOf(goal.target), .pole = vectorOf(goal.pole)}).value();
    }

    void aim(const Float3& target) {
        solveAim(pose_, {.chain = chain_,
                         .target = vectorOf(target),
                         .forward = vectorOf(script_.forward),
                         .offset = vectorOf(script_.eye),
                         .up = vectorOf(script_.up),
                         .upright = vectorOf(script_.upright)})
            .value();
    }

    const IkScript& script_;
    std::array<AimJoint, 3> chain_;
    std::vector<Pose> poses_;
    Pose pose_;
    OutputBuffer<Matrix3x4> bones_;
};

/// What one frame's goals came to.
struct Outcome {
    std::vector<Vector3> marks; ///< The joints over the height, or the head's unit axes.
    float miss = 0.0F;          ///< From the goals, in the same units.
};

Outcome outcomeOf(IkContender& contender, IkGoal goal, const IkScript& script, std::size_t frame, float height) {
    contender.run(goal, frame + 1);
    const IkFrame& goals = script.frames[frame];
    if (goal == IkGoal::Aim) {
        const Matrix3x4 head = matrixOf(contender.bone(script.spine[2]));
        const Vector3 forward = transformVector(head, vectorOf(script.forward)).normalized();
        const Vector3 toTarget = vectorOf(goals.lookAt) - transformPoint(head, vectorOf(script.eye));
        return {{forward, transformVector(head, vectorOf(script.up)).normalized()},
                (forward - toTarget.normalized()).norm()};
    }
    Outcome outcome;
    for (std::size_t limb = 0; limb < script.limbs.size(); ++limb) {
        for (const std::size_t bone : script.limbs[limb]) {
            outcome.marks.emplace_back(matrixOf(contender.bone(bone)).col(3) / height);
        }
        outcome.miss += (outcome.marks.back() - vectorOf(goals.limbs[limb].target) / height).norm();
    }
    return outcome;
}

/// Gives the largest disagreement with the first contender.
float checkIk(const IkWorkload& workload, const Character& character, const IkScript& script,
              std::span<const std::unique_ptr<IkContender>> contenders) {
    const auto within = [&](float distance, float most, const char* what) {
        if (!(distance <= most)) {
            throw std::runtime_error{fmt::format("{} on {}: {} by {:.1e}, and {:.1e} is the most", workload.name,
                                                 character.name, what, distance, most)};
        }
        return distance;
    };
    // A limb has one answer. An aim's joints may share the work in many ways, each of which puts the head elsewhere.
    const float mostApart = workload.goal == IkGoal::Aim ? 0.1F : 2e-3F;
    float disagreement = 0.0F;
    for (std::size_t frame = 0; frame < script.frames.size(); ++frame) {
        const Outcome own = outcomeOf(*contenders[0], workload.goal, script, frame, character.rig.height);
        within(own.miss, 1e-4F, "sinew misses its goal");
        for (const std::unique_ptr<IkContender>& peer : contenders.subspan(1)) {
            const Outcome other = outcomeOf(*peer, workload.goal, script, frame, character.rig.height);
            within(other.miss, 2e-3F, "ozz misses its goal");
            for (std::size_t mark = 0; mark < own.marks.size(); ++mark) {
                const float apart = (own.marks[mark] - other.marks[mark]).norm();
                disagreement = std::max(disagreement, within(apart, mostApart, "ozz differs from sinew"));
            }
        }
    }
    return disagreement;
}

} // namespace

std::vector<IkMeasurement> measureIk(std::span<const IkWorkload> workloads, const Character& character,
                                     MakeIkContender makePeer, std::size_t rounds) {
    if (workloads.empty()) {
        return {};
    }
    std::vector<Pose> poses;
    const IkScript script = ScriptWriter{character}.write(poses);
    std::vector<std::unique_ptr<IkContender>> contenders;
    contenders.push_back(std::make_unique<SinewIkContender>(*character.core, script, std::move(poses)));
    if (makePeer != nullptr) {
        contenders.push_back(makePeer(character.rig, script));
    }

    std::vector<Task> tasks;
    const auto addTasks = [&](IkGoal goal) {
        for (const std::unique_ptr<IkContender>& contender : contenders) {
            tasks.emplace_back([&contender, goal](std::size_t steps) { contender->run(goal, steps); });
        }
    };
    addTasks(IkGoal::None);
    std::vector<IkMeasurement> results;
    for (const IkWorkload& workload : workloads) {
        results.push_back({.disagreement = checkIk(workload, character, script, contenders)});
        addTasks(workload.goal);
    }
    const std::vector<double> times = timeInTurns(tasks, rounds);
    for (std::size_t index = 0; index < workloads.size(); ++index) {
        const auto added = [&](std::size_t contender) {
            return (times[(index + 1) * contenders.size() + contender] - times[contender]) /
                   workloads[index].goalsInFrame;
        };
        results[index].sinewNanoseconds = added(0);
        results[index].peerNanoseconds = makePeer != nullptr ? std::optional{added(1)} : std::nullopt;
    }
    return results;
}

} // namespace sinew::bench
