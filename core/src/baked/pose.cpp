#include <core/baked/model.hpp>
#include <core/data/validate_common.hpp>

namespace sinew {

using namespace detail;

Pose::Pose() noexcept = default;
Pose::Pose(const CoreModel& core) : Pose(create(core).value()) {}
Pose::Pose(Pose&& other) noexcept = default;
Pose& Pose::operator=(Pose&& other) noexcept = default;
Pose::~Pose() = default;

Result<Pose> Pose::create(const CoreModel& core, Allocator& allocator) {
    return catchOutOfMemory({}, [&]() -> Result<Pose> {
        Pose pose;
        pose.skeleton_ = baked(core).rig;
        SINEW_TRY(allocate(pose.groups_, allocator, baked(core).rig->rest.size(), "a pose"));
        pose.setToRest();
        return pose;
    });
}

Transform Pose::transform(BoneId bone) const noexcept {
    const std::uint32_t lane = baked(*skeleton_).bones[checkedIndex("bone", bone, skeleton_->boneCount())].lane;
    Transform local = readLane(groups_[lane / laneCount], lane % laneCount, scaled_);
    local.rotation = normalised(local.rotation);
    return local;
}

Result<void> Pose::setTransform(BoneId bone, const Transform& transform) {
    if (Result<void> known = checkId("bone", bone, skeleton_->boneCount()); !known) {
        return known; // a copy would need the heap
    }
    if (!isUsable(transform)) {
        return badArgument("the transform for bone ", toIndex(bone), " is not finite, or its rotation has length 0");
    }
    if (transform.scale != Vector3::Ones()) {
        PoseAccess::enableScale(*this);
        nonUniformScale_ = nonUniformScale_ || isNonUniform(transform.scale);
    }
    const std::uint32_t lane = baked(*skeleton_).bones[toIndex(bone)].lane;
    writeLane(groups_[lane / laneCount], lane % laneCount,
              {transform.translation, normalised(transform.rotation), transform.scale});
    return {};
}

void Pose::setToRest() noexcept {
    const BakedSkeleton& rig = baked(*skeleton_);
    std::copy(rig.rest.begin(), rig.rest.end(), groups_.begin());
    PoseAccess::setFlags(*this, rig.scaled, false);
}

Result<void> Pose::assign(const Pose& other) {
    if (skeleton_ != other.skeleton_) {
        return badArgument("the poses belong to different skeletons");
    }
    if (this != &other) {
        std::copy(other.groups_.begin(), other.groups_.end(), groups_.begin());
        PoseAccess::setFlags(*this, other.scaled_, other.nonUniformScale_);
    }
    return {};
}

void PoseAccess::enableScale(Pose& pose) {
    if (pose.scaled_) {
        return;
    }
    for (PoseGroup& group : pose.groups_) {
        std::for_each_n(group.channel(ScaleChannel), 3, [](Lanes& row) { row.fill(1.0F); });
    }
    pose.scaled_ = true;
}

} // namespace sinew
