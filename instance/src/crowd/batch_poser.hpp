#pragma once

#include <physique/palette_kernels.hpp>
#include <sinew/instance/crowd.hpp>

namespace sinew::detail {

/// One member to pose, and where its results go.
struct PoseJob {
    Animator* animator = nullptr;
    const Transform* world = nullptr; // for its IK goals, and valid; null for their own
    std::span<Matrix3x4> palette;
    std::span<float> morphWeights;
    std::span<DualQuaternion> dualQuaternions; // empty if they are not wanted
    std::span<Matrix3x4> bones;                // for the kept bones
};

/// One worker's way from animators to palettes, for both kinds of crowd. It solves the IK goals and makes the
/// palettes of eight members at once.
class alignas(64) BatchPoser {
public:
    static constexpr std::size_t capacity = laneCount;

    Result<void> prepare(const CoreModel& core, Allocator& allocator);

    /// Evaluates a member, and gives its local pose, which has its IK only after finish(), and lasts until the batch
    /// after this one. Not while isFull().
    const Pose& add(const PoseJob& job, Destination destination = Destination::Cached) noexcept;
    [[nodiscard]] bool isFull() const noexcept { return count_ == capacity; }
    /// Writes the results of all that were added, with the model-space transforms of those bones, and lets their
    /// animators remember them.
    void finish(std::span<const std::uint32_t> keptBones, Destination destination = Destination::Cached) noexcept;

    /// Evaluates a member outside a batch, and gives all its bones.
    std::span<const Matrix3x4> bonesOf(const Animator& animator, const Transform* world) noexcept;
    /// All the bones of the last batch's member in that lane. Like the two around it, it is valid until the next call.
    std::span<const Matrix3x4> bonesOfLane(std::size_t lane) noexcept;
    std::span<const DualQuaternion> dualQuaternionsOf(std::span<const Matrix3x4> palette) noexcept;

    /// Every BoneId, to keep them all.
    [[nodiscard]] std::span<const std::uint32_t> allBones() const noexcept { return allBones_; }

private:
    /// Leaves its IK goals to the next solveGoals().
    void evaluate(const Animator& animator, Pose& pose, std::span<float> morphWeights, const Transform* world) noexcept;
    void solveGoals() noexcept;
    void writeOneByOne(std::span<const std::uint32_t> keptBones, Destination destination) noexcept;

    const CoreModel* core_ = nullptr;
    std::size_t count_ = 0;
    const Matrix3x4* nextPalette_ = nullptr; // where the last job's palette ends
    bool isFetched_ = false;                 // the run of palettes that goes on there
    PoseBatch batch_{.contiguous = true};
    std::size_t unfinishedCount_ = 0;
    std::array<PoseJob, capacity> unfinished_; // those with more to do once their palettes are there
    std::size_t withGoalsCount_ = 0;
    std::array<IkGoals::Subject, capacity> withGoals_{};
    std::array<std::optional<Pose>, capacity> poses_;
    Buffer<BatchBone> batchBones_;
    Buffer<Matrix3x4> bones_;
    Buffer<DualQuaternion> dualQuaternions_;
    Buffer<std::uint32_t> allBones_;
};

/// With the defaults in place of nulls.
Result<CrowdOptions> withDefaults(const CrowdOptions& options);

/// One for each worker. `options` have their defaults.
Result<void> makePosers(Buffer<BatchPoser>& posers, const CoreModel& core, const CrowdOptions& options);

} // namespace sinew::detail
