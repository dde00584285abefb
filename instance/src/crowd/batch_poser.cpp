#include "crowd/batch_poser.hpp"

#include <core/base/prefetch.hpp>
#include <sinew/physique/palette.hpp>

#include <numeric>

namespace sinew::detail {

Result<void> BatchPoser::prepare(const CoreModel& core, Allocator& allocator) {
    core_ = &core;
    for (std::size_t lane = 0; lane < capacity; ++lane) {
        Result<Pose> made = Pose::create(core, allocator);
        SINEW_TRY(made);
        batch_.poses[lane] = PoseAccess::groups(poses_[lane].emplace(std::move(*made)));
    }
    const std::size_t bones = core.skeleton().boneCount();
    SINEW_TRY(allocate(batchBones_, allocator, bones, "bone transforms"));
    SINEW_TRY(allocate(bones_, allocator, bones, "bone transforms"));
    SINEW_TRY(allocate(allBones_, allocator, bones, "bone transforms"));
    batch_.scratch = batchBones_.data();
    std::iota(allBones_.begin(), allBones_.end(), 0U);
    return allocate(dualQuaternions_, allocator, core.paletteSize(), "dual quaternions");
}

inline void BatchPoser::evaluate(const Animator& animator, Pose& pose, std::span<float> morphWeights,
                                 const Transform* world) noexcept {
    // Another core's clip ids mean nothing here, even if it shares the skeleton.
    if (&animator.core() != core_ || !animator.evaluateWithoutIk(animator.source(), pose, morphWeights)) [[unlikely]] {
        pose.setToRest();
        std::copy_n(core_->defaultMorphWeights().begin(), morphWeights.size(), morphWeights.begin());
    } else if (const IkGoals* goals = animator.hasParts() ? animator.findGoals() : nullptr) {
        withGoals_[withGoalsCount_++] = {goals, &pose, world};
    }
}

inline void BatchPoser::solveGoals() noexcept {
    if (withGoalsCount_ > 0) {
        IkGoals::applyToAll(std::span{withGoals_}.first(std::exchange(withGoalsCount_, 0)));
    }
}

const Pose& BatchPoser::add(const PoseJob& job, Destination destination) noexcept {
    // The kernel fetches the batch that follows a run of palettes. Any other can arrive while the clips are blended.
    if (job.palette.data() != nextPalette_) {
        batch_.contiguous = batch_.contiguous && count_ == 0;
        isFetched_ = false;
    }
    if (!isFetched_ && destination == Destination::Cached) {
        prefetchBytes(job.palette.data(), job.palette.size_bytes());
    }
    prefetchBytes(job.bones.data(), job.bones.size_bytes());
    nextPalette_ = job.palette.data() + job.palette.size();
    const std::size_t lane = count_++;
    batch_.palettes[lane] = job.palette.data();
    batch_.bones[lane] = job.bones.data();
    if (!job.dualQuaternions.empty() || job.animator->hasParts()) {
        unfinished_[unfinishedCount_++] = job;
    }
    Pose& pose = *poses_[lane];
    evaluate(*job.animator, pose, job.morphWeights, job.world);
    batch_.scaled = batch_.scaled || PoseAccess::scaled(pose);
    return pose;
}

void BatchPoser::finish(std::span<const std::uint32_t> keptBones, Destination destination) noexcept {
    solveGoals();
    if (isFull() && prefersBatches(destination == Destination::Streamed)) {
        for (std::size_t lane = 0; lane < capacity && batch_.scaled; ++lane) {
            PoseAccess::enableScale(*poses_[lane]);
        }
        batch_.keptBones = keptBones;
        runBatchToPalettes(baked(*core_), batch_);
        isFetched_ = batch_.contiguous;
    } else {
        isFetched_ = false;
        writeOneByOne(keptBones, destination);
    }
    for (const PoseJob& job : std::span{unfinished_}.first(unfinishedCount_)) {
        if (!job.dualQuaternions.empty()) {
            runToDualQuaternions(job.palette, job.dualQuaternions.data());
        }
        static_cast<void>(job.animator->simulate(job.palette, job.morphWeights)); // fails for another model's
    }
    count_ = unfinishedCount_ = 0;
    batch_.contiguous = true;
    batch_.scaled = false;
}

void BatchPoser::writeOneByOne(std::span<const std::uint32_t> keptBones, Destination destination) noexcept {
    for (std::size_t lane = 0; lane < count_; ++lane) {
        localToPalette(*core_, *poses_[lane], bones_, {batch_.palettes[lane], core_->paletteSize()}, destination)
            .value();
        std::ranges::transform(keptBones, batch_.bones[lane], [&](std::uint32_t bone) { return bones_[bone]; });
    }
}

std::span<const Matrix3x4> BatchPoser::bonesOf(const Animator& animator, const Transform* world) noexcept {
    evaluate(animator, *poses_[0], {}, world);
    solveGoals();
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
