#pragma once

#include <physique/palette_kernels.hpp>

namespace sinew::detail {

/// One worker's memory for making the palettes of eight neighbouring members at once.
class alignas(64) BatchPoser {
public:
    static constexpr std::size_t size = laneCount;

    Result<void> prepare(const CoreModel& core, Allocator& allocator) {
        for (std::optional<Pose>& pose : poses_) {
            Result<Pose> made = Pose::create(core, allocator);
            SINEW_TRY(made);
            pose = std::move(*made);
        }
        return allocate(bones_, allocator, core.skeleton().boneCount(), "bone transforms");
    }

    [[nodiscard]] Pose& pose(std::size_t index) { return *poses_[index]; }

    /// Only where prefersBatches().
    void writePalettes(const CoreModel& core, std::span<Matrix3x4> palettes) {
        PoseBatch batch{.bones = bones_.data(), .palettes = palettes.data()};
        batch.scaled = std::ranges::any_of(poses_, [](const auto& own) { return PoseAccess::scaled(*own); });
        for (std::size_t index = 0; index < size; ++index) {
            if (batch.scaled) {
                PoseAccess::enableScale(pose(index));
            }
            batch.poses[index] = PoseAccess::groups(pose(index));
        }
        runBatchToPalettes(baked(core), batch);
    }

private:
    std::array<std::optional<Pose>, size> poses_;
    Buffer<BatchBone> bones_;
};

} // namespace sinew::detail
