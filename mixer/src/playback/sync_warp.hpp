#pragma once

#include "playback/step_record.hpp"

namespace sinew::detail {

/// Maps the shared phase to the time of a cycle with sync markers. Phase 0 is its first one. Each further one lies at
/// the weighted mean of its phase in all the cycles that have as many, so a cycle that plays alone keeps its own pace.
class SyncWarp {
public:
    /// By the cycles' present weights.
    SyncWarp(const BakedModel& model, const BakedClip& clip, const LayerList& playing) noexcept
        : model_(model), clip_(clip), playing_(&playing) {}
    /// By the weights of the last advance, whatever has been started or stopped since.
    SyncWarp(const BakedModel& model, const BakedClip& clip, const StepRecord& record) noexcept
        : model_(model), clip_(clip), record_(&record) {}

    // Neither wraps: each whole number of the phase is one loop.
    [[nodiscard]] double timeAt(double phase) const noexcept;
    [[nodiscard]] double phaseAt(double time) const noexcept;

private:
    // Both take the count of markers for the first one of the next loop.
    [[nodiscard]] double markerTime(std::size_t marker) const noexcept;
    [[nodiscard]] double markerPhase(std::size_t marker) const noexcept;

    const BakedModel& model_;
    const BakedClip& clip_;
    const LayerList* playing_ = nullptr; // one of these two is set
    const StepRecord* record_ = nullptr;
};

} // namespace sinew::detail
