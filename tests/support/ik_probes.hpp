#pragma once

#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <sinew/mixer/ik.hpp>

#include <functional>
#include <numbers>

// What the tests of IK measure poses with.

namespace sinew::test {

inline constexpr float radiansPerDegree = std::numbers::pi_v<float> / 180.0F;

/// Bones that each hang from the one before, at those offsets.
inline ModelData bonesAt(std::initializer_list<Vector3> offsets) {
    ModelData data;
    for (const Vector3& offset : offsets) {
        data.bones.push_back({.parent = static_cast<std::int32_t>(data.bones.size()) - 1, .rest = {offset}});
    }
    return data;
}

inline Matrix3x4 matrixIn(const Pose& pose, BoneId bone) {
    Matrix3x4 matrix = toMatrix(pose.transform(bone));
    for (auto above = pose.skeleton().parent(bone); above; above = pose.skeleton().parent(*above)) {
        matrix = compose(toMatrix(pose.transform(*above)), matrix);
    }
    return matrix;
}

inline Vector3 placeIn(const Pose& pose, BoneId bone) {
    return matrixIn(pose, bone).col(3);
}

inline void rotateIn(Pose& pose, BoneId bone, const Quaternion& rotation) {
    Transform local = pose.transform(bone);
    local.rotation = rotation * local.rotation;
    must(pose.setTransform(bone, local));
}

inline float degreesApart(const Vector3& a, const Vector3& b) {
    return std::atan2(a.cross(b).norm(), a.dot(b)) / radiansPerDegree;
}

inline float degreesApart(const Quaternion& a, const Quaternion& b) {
    return a.angularDistance(b) / radiansPerDegree;
}

/// By how many degrees the goal's ray misses its target.
inline float aimMiss(const Pose& pose, const AimIk& goal) {
    const Matrix3x4 last = matrixIn(pose, goal.chain.back().bone);
    return degreesApart(transformVector(last, goal.forward), goal.target - transformPoint(last, goal.offset));
}

/// Bends the joints the same way, each by that share of its limit.
inline void bendWithin(Pose& pose, std::span<const AimJoint> joints, const Vector3& axis, float share) {
    for (const AimJoint& joint : joints) {
        const std::optional<BoneId> above = pose.skeleton().parent(joint.bone);
        const Matrix3x4 parent = above ? matrixIn(pose, *above) : Matrix3x4::Identity();
        const Vector3 own = (isMirror(parent) ? -1.0F : 1.0F) * transformVector(invert(parent), axis).normalized();
        rotateIn(pose, joint.bone, turn(share * joint.limit / radiansPerDegree, own));
    }
}

/// Poses that depend on a parameter from 0 to 1. Each is made from the rest pose.
class PosePath {
public:
    PosePath(const CoreModel& core, std::function<void(Pose&, float)> make) : pose_(core), make_(std::move(make)) {}

    /// The most degrees that a bone rotates in one of that many steps.
    float largestStep(int steps) { return largest(steps, 0); }

    /// The same after each fast step has been halved again and again. What is continuous comes to almost nothing.
    float largestJump(int steps = 100) { return largest(steps, 14); }

private:
    using Rotations = std::vector<Quaternion>;

    Rotations at(float parameter) {
        pose_.setToRest();
        make_(pose_, parameter);
        Rotations rotations;
        for (std::uint32_t bone = 0; bone < pose_.skeleton().boneCount(); ++bone) {
            rotations.push_back(pose_.transform(BoneId{bone}).rotation);
        }
        return rotations;
    }

    static float between(const Rotations& a, const Rotations& b) {
        float most = 0.0F;
        for (std::size_t bone = 0; bone < a.size(); ++bone) {
            const float degrees = degreesApart(a[bone], b[bone]);
            most = std::isfinite(degrees) ? std::max(most, degrees) : infinity;
        }
        return most;
    }

    float within(float from, const Rotations& first, float to, const Rotations& last, int halvings) {
        const float degrees = between(first, last);
        if (halvings == 0 || degrees < 0.5F) {
            return degrees;
        }
        const float half = 0.5F * (from + to);
        const Rotations middle = at(half);
        return between(first, middle) > between(middle, last) ? within(from, first, half, middle, halvings - 1)
                                                              : within(half, middle, to, last, halvings - 1);
    }

    float largest(int steps, int halvings) {
        const auto parameter = [&](int step) { return static_cast<float>(step) / static_cast<float>(steps); };
        float most = 0.0F;
        Rotations before = at(0.0F);
        for (int step = 1; step <= steps; ++step) {
            Rotations now = at(parameter(step));
            most = std::max(most, within(parameter(step - 1), before, parameter(step), now, halvings));
            before = std::move(now);
        }
        return most;
    }

    Pose pose_;
    std::function<void(Pose&, float)> make_;
};

/// Degrees. It is above what a limb that comes out of the straight moves in the shortest step, as a square root does.
inline constexpr float noJump = 1.0F;

/// Judges the largest jumps of many paths. No rule for turning one direction to another is continuous for every pair,
/// so each solver has a singular direction, and a path that grazes it turns faster than floats can follow. One path in
/// a hundred may do that, but none may flip.
class JumpTally {
public:
    JumpTally() = default;
    JumpTally(const JumpTally&) = delete;
    JumpTally& operator=(const JumpTally&) = delete;
    ~JumpTally() { EXPECT_LE(steep_.size(), paths_ / 100) << "seeds " << ::testing::PrintToString(steep_); }

    void add(float degrees, std::uint32_t seed) {
        EXPECT_LT(degrees, 20.0F) << seed;
        ++paths_;
        if (!(degrees < noJump)) {
            steep_.push_back(seed);
        }
    }

private:
    std::size_t paths_ = 0;
    std::vector<std::uint32_t> steep_;
};

} // namespace sinew::test
