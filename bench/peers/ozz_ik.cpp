#include "peers/ik_contender.hpp"
#include "peers/ozz_rig.hpp"

#include <ozz/animation/runtime/ik_aim_job.h>
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/base/maths/simd_quaternion.h>

#include <cstring>

// ozz's jobs read model-space matrices and give corrections. So a frame computes all the matrices, runs the jobs, puts
// the corrections into the local pose, and computes the matrices from the chain's first joint down once more.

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
    }

    void run(IkGoal goal, std::size_t frames) override {
        for (std::size_t step = 0, index = 0; step < frames;
             ++step, index = index + 1 < poses_.size() ? index + 1 : 0) {
            std::memcpy(pose_.data(), poses_[index].data(), pose_.size() * sizeof(SoaTransform));
            updateFrom(animation::Skeleton::kNoParent);
            const IkFrame& frame = script_.frames[index];
            if (goal == IkGoal::TwoBone) {
                reach(script_.limbs[0], frame.limbs[0]);
                reach(script_.limbs[1], frame.limbs[1]);
            } else if (goal == IkGoal::Aim) {
                aim(frame.lookAt);
            }
        }
    }

    [[nodiscard]] Affine bone(std::size_t index) const override { return fromOzz(matrices_[rig_.jointOfBone[index]]); }

private:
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

    void updateFrom(int joint) {
        animation::LocalToModelJob job;
        job.skeleton = rig_.skeleton.get();
        job.from = joint;
        job.input = view(pose_);
        job.output = view(matrices_);
        require(job.Run(), "compute matrices");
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
        updateFrom(start);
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
        updateFrom(rig_.jointOfBone[script_.spine[0]]);
    }

    OzzRig rig_;
    const IkScript& script_;
    std::vector<std::vector<SoaTransform>> poses_;
    OutputBuffer<SoaTransform> pose_;
    OutputBuffer<Float4x4> matrices_;
};

} // namespace

std::unique_ptr<IkContender> makeOzzIkContender(const Rig& rig, const IkScript& script) {
    return std::make_unique<OzzIkContender>(rig, script);
}

} // namespace sinew::bench
