#pragma once

#include <core/baked/storage.hpp>
#include <core/math/lanes.hpp>
#include <sinew/core/core_skeleton.hpp>
#include <sinew/core/pose.hpp>

namespace sinew::detail {

struct BoneRecord {
    std::int32_t parent;
    std::int32_t source;
    std::uint32_t lane;    // its place in a pose
    std::uint32_t nameEnd; // its name runs from the previous bone's nameEnd to here
    Transform rest;
};

struct SkeletonLayout {
    std::span<const BoneRecord> bones;
    std::span<const std::uint32_t> order; // breadth first, which keeps dependent multiplies apart
    std::string_view names;

    template <typename Archive>
    void visit(Archive& archive) {
        archive(bones, order, names);
    }
};

struct BoneLink {
    std::uint32_t bone;
    std::uint32_t parent;
};

struct BakedSkeleton : CoreSkeleton, SkeletonLayout {
    Storage storage;
    Buffer<PoseGroup> rest; // spare lanes hold the identity
    Buffer<std::uint32_t> laneBones;
    Buffer<BoneLink> links; // `order` without the roots
    bool scaled = false;
};

inline const BakedSkeleton& baked(const CoreSkeleton& skeleton) {
    return static_cast<const BakedSkeleton&>(skeleton);
}

/// The rotation is as stored, at any length.
Transform readLane(const PoseGroup& group, std::size_t lane, bool scaled);
void writeLane(PoseGroup& group, std::size_t lane, const Transform& transform);

/// Whether the axes differ in length enough to tilt a normal.
inline bool isNonUniform(const Vector3& scale) {
    return scale.cwiseAbs().minCoeff() < 0.999F * scale.cwiseAbs().maxCoeff();
}

struct PoseAccess {
    static PoseGroup* groups(Pose& pose) { return pose.groups_.data(); }
    static const PoseGroup* groups(const Pose& pose) { return pose.groups_.data(); }
    static bool scaled(const Pose& pose) { return pose.scaled_; }
    static bool nonUniformScale(const Pose& pose) { return pose.nonUniformScale_; }
    static void setFlags(Pose& pose, bool scaled, bool nonUniformScale) {
        pose.scaled_ = scaled;
        pose.nonUniformScale_ = nonUniformScale;
    }
    /// Makes the stored scales current.
    static void enableScale(Pose& pose);
};

} // namespace sinew::detail
