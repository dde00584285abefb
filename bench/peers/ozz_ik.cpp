#include "peers/ik_contender.hpp"
#include "peers/ozz_rig.hpp"

#include <ozz/animation/runtime/ik_aim_job.h>
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/base/maths/simd_quaternion.h>

#include <algorithm>
#include <chrono>
#include <cstring>

// ozz's jobs read model-space matrices and give corrections. So a frame computes matrices, runs the jobs, puts the
// corrections into the local pose, and computes matrices again. Which matrices are best left to which pass depends on
// the skeleton, so three plans are timed beforehand and ozz gets the fastest.

namespace sinew::bench {
namespace {

namespace math = ozz::math;

math::SimdFloat4 simdOf(const Float3& vector) {
    return math::simd_float4::Load3PtrU(vector.data());
}

class OzzIkContender final : public IkContender {
public:
    OzzIkContender(const Rig& rig, const IkScript& script)
        : rig_(rig), script_(script), pose_(rig_.skeleton->num_soa_joints()), matrices_(rig_.skeleton->num_joints()) {
        for (const IkFrame& frame : script.frames) {
            poses_.push_back(soaPose(frame.pose));
        }
        if (rig_.jointOfBone[script.limbs[1][0]] < rig_.jointOfBone[script.limbs[0][0]]) {
            limbOrder_ = {1, 0};
        }
        whole_ = planAroundChains({})[0];
        choosePlan(IkGoal::TwoBone, {script.limbs[limbOrder_[0]], script.limbs[limbOrder_[1]]}, limbPasses_);
        choosePlan(IkGoal::Aim, {script.spine}, aimPasses_);
    }

    void run(IkGoal goal, std::size_t frames) override { runFrames(goal, frames); }

    [[nodiscard]] Affine bone(std::size_t index) const override { return fromOzz(matrices_[rig_.jointOfBone[index]]); }

private:
    using Pass = std::vector<animation::LocalToModelJob>;
    /// One pass before each chain, and one after the last.
    using Plan = std::vector<Pass>;
    /// In the skeleton's order, which is depth first.
    using Chains = std::initializer_list<BoneTriple>;

    void runFrames(IkGoal goal, std::size_t frames) {
        for (std::size_t step = 0, index = 0; step < frames;
             ++step, index = index + 1 < poses_.size() ? index + 1 : 0) {
            std::memcpy(pose_.data(), poses_[index].data(), pose_.size() * sizeof(SoaTransform));
            const IkFrame& frame = script_.frames[index];
            if (goal == IkGoal::TwoBone) {
                update(limbPasses_[0]);
                for (std::size_t done = 0; const std::size_t limb : limbOrder_) {
                    reach(script_.limbs[limb], frame.limbs[limb]);
                    update(limbPasses_[++done]);
                }
            } else if (goal == IkGoal::Aim) {
                update(aimPasses_[0]);
                aim(frame.lookAt);
                update(aimPasses_[1]);
            } else {
                update(whole_);
            }
        }
    }

    [[nodiscard]] std::vector<SoaTransform> soaPose(const std::vector<RigBone>& bones) const {
        std::vector<SoaTransform> pose(pose_.size(), SoaTransform::identity());
        for (std::size_t index = 0; index < bones.size(); ++index) {
            const int joint = rig_.jointOfBone[index];
            const auto set = [joint](const auto& values, std::initializer_list<math::SimdFloat4*> rows) {
                for (std::size_t row = 0; math::SimdFloat4 * lanes : rows) {
                    *lanes = math::SetI(*lanes, math::simd_float4::Load1(values[row++]), joint % 4);
                }
            };
            auto& [translation, rotation, scale] = pose[joint / 4];
            set(bones[index].translation, {&translation.x, &translation.y, &translation.z});
            set(bones[index].rotation, {&rotation.x, &rotation.y, &rotation.z, &rotation.w});
            set(bones[index].scale, {&scale.x, &scale.y, &scale.z});
        }
        return pose;
    }

    animation::LocalToModelJob jobOf(int from, int to = animation::Skeleton::kMaxJoints) {
        animation::LocalToModelJob job;
        job.skeleton = rig_.skeleton.get();
        job.from = from;
        job.to = to;
        job.input = view(pose_);
        job.output = view(matrices_);
        return job;
    }

    /// A job ends with its first joint's subtree, so a run of joints may take several.
    void addJoints(int first, int last, Pass& pass) {
        const auto parents = rig_.skeleton->joint_parents();
        for (int joint = first; joint <= last; ++joint) {
            if (!pass.empty() && pass.back().to == joint - 1 && parents[joint] >= pass.back().from) {
                pass.back().to = joint;
                continue;
            }
            pass.push_back(jobOf(joint == 0 ? animation::Skeleton::kNoParent : joint, joint));
        }
    }

    /// Only the chains' own matrices are computed twice, but that takes the most jobs.
    Plan planAroundChains(Chains chains) {
        Plan passes;
        int next = 0;
        for (const BoneTriple& chain : chains) {
            const int start = rig_.jointOfBone[chain[0]];
            addJoints(next, start, passes.emplace_back());
            std::vector<int> path;
            for (int joint = rig_.jointOfBone[chain[2]]; joint > start; joint = rig_.skeleton->joint_parents()[joint]) {
                path.push_back(joint);
            }
            std::for_each(path.rbegin(), path.rend(), [&](int joint) { addJoints(joint, joint, passes.back()); });
            next = start;
        }
        addJoints(next, rig_.skeleton->num_joints() - 1, passes.emplace_back());
        return passes;
    }

    void choosePlan(IkGoal goal, Chains chains, Plan& chosen) {
        Plan wholeFirst{whole_};
        for (const BoneTriple& chain : chains) {
            wholeFirst.push_back({jobOf(rig_.jointOfBone[chain[0]])});
        }
        Plan wholeLast(chains.size() + 1);
        addJoints(0, rig_.jointOfBone[(*std::rbegin(chains))[2]], wholeLast.front());
        wholeLast.back() = whole_;
        const std::array plans{wholeFirst, wholeLast, planAroundChains(chains)};

        // The shortest of many short runs is one that nothing interrupted.
        using Clock = std::chrono::steady_clock;
        Clock::duration least = Clock::duration::max();
        std::size_t fastest = 0;
        for (std::size_t round = 0; round < 50 * plans.size(); ++round) {
            chosen = plans[round % plans.size()];
            const Clock::time_point start = Clock::now();
            runFrames(goal, 256);
            if (const Clock::duration taken = Clock::now() - start; taken < least) {
                least = taken;
                fastest = round % plans.size();
            }
        }
        chosen = plans[fastest];
    }

    static void update(const Pass& pass) {
        for (const animation::LocalToModelJob& job : pass) {
            require(job.Run(), "compute matrices");
        }
    }

    void correct(int joint, const math::SimdQuaternion& correction) {
        math::SoaQuaternion& rotations = pose_[joint / 4].rotation;
        std::array<math::SimdFloat4, 4> apart; // NOLINT(*-member-init): filled at once
        math::Transpose4x4(&rotations.x, apart.data());
        apart[joint % 4] = (math::SimdQuaternion{apart[joint % 4]} * correction).xyzw;
        math::Transpose4x4(apart.data(), &rotations.x);
    }

    void reach(const BoneTriple& limb, const LimbGoal& goal) {
        const int start = rig_.jointOfBone[limb[0]];
        const int middle = rig_.jointOfBone[limb[1]];
        math::SimdQuaternion swing{};
        math::SimdQuaternion bend{};
        animation::IKTwoBoneJob job;
        job.target = simdOf(goal.target);
        job.pole_vector = simdOf(goal.pole) - matrices_[start].cols[3];
        job.mid_axis = -simdOf(goal.hinge); // ozz's opens the joint
        job.start_joint = &matrices_[start];
        job.mid_joint = &matrices_[middle];
        job.end_joint = &matrices_[rig_.jointOfBone[limb[2]]];
        job.start_joint_correction = &swing;
        job.mid_joint_correction = &bend;
        require(job.Run(), "solve a limb");
        correct(start, swing);
        correct(middle, bend);
    }

    /// From the head up, so that no matrix is needed anew in between. Each joint takes an equal share.
    void aim(const Float3& target) {
        math::SimdQuaternion correction{};
        animation::IKAimJob job;
        job.target = simdOf(target);
        job.pole_vector = simdOf(script_.upright);
        job.forward = simdOf(script_.forward);
        job.up = simdOf(script_.up);
        job.offset = simdOf(script_.eye);
        job.joint_correction = &correction;
        for (std::size_t left = script_.spine.size(); left > 0; --left) {
            const int joint = rig_.jointOfBone[script_.spine[left - 1]];
            if (job.joint != nullptr) {
                const Float4x4 toJoint = Invert(matrices_[joint]);
                const auto carried = [&](math::SimdFloat4 vector) {
                    return math::Normalize3(
                        TransformVector(toJoint, TransformVector(*job.joint, TransformVector(correction, vector))));
                };
                job.forward = carried(job.forward);
                job.up = carried(job.up);
                job.offset =
                    TransformPoint(toJoint, TransformPoint(*job.joint, TransformVector(correction, job.offset)));
            }
            job.joint = &matrices_[joint];
            job.weight = 1.0F / static_cast<float>(left);
            require(job.Run(), "aim");
            correct(joint, correction);
        }
    }

    OzzRig rig_;
    const IkScript& script_;
    std::vector<std::vector<SoaTransform>> poses_;
    OutputBuffer<SoaTransform> pose_;
    OutputBuffer<Float4x4> matrices_;
    std::array<std::size_t, 2> limbOrder_{0, 1};
    Pass whole_;
    Plan limbPasses_;
    Plan aimPasses_;
};

} // namespace

std::unique_ptr<IkContender> makeOzzIkContender(const Rig& rig, const IkScript& script) {
    return std::make_unique<OzzIkContender>(rig, script);
}

} // namespace sinew::bench
