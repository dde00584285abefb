#include "crowd/batch_poser.hpp"

#include <core/base/prefetch.hpp>
#include <sinew/physique/palette.hpp>

#include <numeric>

namespace sinew::detail {

Result<void> BatchPoser::prepare(const CoreModel& core, Allocator& allocator) {
    core_ = &core;
    for (std::optional<Pose>& pose : poses_) {
        Result<Pose> made = Pose::create(core, allocator);
        SINEW_TRY(made);
        pose = std::move(*made);
    }
    const std::size_t bones = core.skeleton().boneCount();
    SINEW_TRY(allocate(batchBones_, allocator, bones, "bone transforms"));
    SINEW_TRY(allocate(bones_, allocator, bones, "bone transforms"));
    SINEW_TRY(allocate(allBones_, allocator, bones, "bone transforms"));
    std::iota(allBones_.begin(), allBones_.end(), 0U);
    return allocate(dualQuaternions_, allocator, core.paletteSize(), "dual quaternions");
}

void BatchPoser::evaluate(const Animator& animator, Pose& pose, std::span<float> morphWeights,
                          const Transform* world) const noexcept {
    // Another core's clip ids mean nothing here, even if it shares the skeleton.
    if (&animator.core() != core_ || !animator.evaluate(animator.source(), pose, morphWeights, world)) [[unlikely]] {
        pose.setToRest();
        std::copy_n(core_->defaultMorphWeights().begin(), morphWeights.size(), morphWeights.begin());
    }
}

const Pose& BatchPoser::add(const PoseJob& job, Destination destination) noexcept {
    // The kernel fetches ahead along a run of palettes. One that starts a run can arrive while the clips are blended.
    if (job.palette.data() != nextPalette_) {
        contiguous_ = contiguous_ && count_ == 0;
        prefetchBytes(job.palette.data(), destination == Destination::Cached ? job.palette.size_bytes() : 0);
    }
    nextPalette_ = job.palette.data() + job.palette.size();
    jobs_[count_] = job;
    Pose& pose = *poses_[count_++];
    evaluate(*job.animator, pose, job.morphWeights, job.world);
    return pose;
}

void BatchPoser::finish(std::span<const std::uint32_t> keptBones, Destination destination) noexcept {
    if (isFull() && prefersBatches(destination == Destination::Streamed)) {
        writeTogether(keptBones);
    } else {
        writeOneByOne(keptBones, destination);
    }
    for (const PoseJob& job : std::span{jobs_}.first(count_)) {
        if (!job.dualQuaternions.empty()) {
            runToDualQuaternions(job.palette, job.dualQuaternions.data());
        }
        static_cast<void>(job.animator->simulate(job.palette, job.morphWeights)); // fails for another model's
    }
    count_ = 0;
    contiguous_ = true;
}

void BatchPoser::writeTogether(std::span<const std::uint32_t> keptBones) noexcept {
    PoseBatch batch{.keptBones = keptBones, .scratch = batchBones_.data(), .contiguous = contiguous_};
    batch.scaled = std::ranges::any_of(poses_, [](const auto& pose) { return PoseAccess::scaled(*pose); });
    for (std::size_t lane = 0; lane < capacity; ++lane) {
        if (batch.scaled) {
            PoseAccess::enableScale(*poses_[lane]);
        }
        batch.poses[lane] = PoseAccess::groups(*poses_[lane]);
        batch.palettes[lane] = jobs_[lane].palette.data();
        batch.bones[lane] = jobs_[lane].bones;
    }
    runBatchToPalettes(baked(*core_), batch);
}

void BatchPoser::writeOneByOne(std::span<const std::uint32_t> keptBones, Destination destination) noexcept {
    for (std::size_t lane = 0; lane < count_; ++lane) {
        localToPalette(*core_, *poses_[lane], bones_, jobs_[lane].palette, destination).value();
        std::ranges::transform(keptBones, jobs_[lane].bones, [&](std::uint32_t bone) { return bones_[bone]; });
    }
}

std::span<const Matrix3x4> BatchPoser::bonesOf(const Animator& animator, const Transform* world) noexcept {
    evaluate(animator, *poses_[0], {}, world);
    return bonesOfLane(0);
}

std::span<const Matrix3x4> BatchPoser::bonesOfLane(std::size_t lane) noexcept {
    localToModel(*poses_[lane], bones_).value();
    return bones_;
}

std::span<const DualQuaternion> BatchPoser::dualQuaternionsOf(std::span<const Matrix3x4> palette) noexcept {
    runToDualQuaternions(palette, dualQuaternions_.data());
    return dualQuaternions_;
}

Result<CrowdOptions> withDefaults(const CrowdOptions& options) {
    const CrowdOptions whole{options.executor != nullptr ? options.executor : &serialExecutor(),
                             options.allocator != nullptr ? options.allocator : &defaultAllocator()};
    if (whole.executor->workerCount() == 0) {
        return badArgument("the executor has no workers");
    }
    return whole;
}

Result<void> makePosers(Buffer<BatchPoser>& posers, const CoreModel& core, const CrowdOptions& options) {
    SINEW_TRY(allocate(posers, *options.allocator, options.executor->workerCount(), "a crowd's workers"));
    for (BatchPoser& poser : posers) {
        SINEW_TRY(poser.prepare(core, *options.allocator));
    }
    return {};
}

} // namespace sinew::detail
