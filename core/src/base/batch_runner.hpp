#pragma once

#include <sinew/core/executor.hpp>
#include <sinew/core/result.hpp>

#include <cstdint>
#include <functional>

namespace sinew::detail {

/// Runs the steps of one long job over an Executor. It works in batches of some tens of milliseconds, between which the
/// calling thread reports progress, and may cancel.
class BatchRunner {
public:
    /// Is told how much of the job is done, from 0 to below 1. An error ends the job.
    using Report = std::function<Result<void>(float)>;
    using Work = std::function<void(std::size_t item)>;

    /// What one worker does in a batch. A cost of 1 is about a microsecond.
    static constexpr std::uint64_t batchCost = 1U << 16;

    explicit BatchRunner(Executor& executor = serialExecutor(), Report report = {})
        : executor_(executor), report_(std::move(report)) {}

    /// Calls work(item) for each item below `count`. They cost `cost` in all, which is that `share` of what is left of
    /// the job. It fails if it is cancelled, or if some call runs out of memory.
    Result<void> forEach(std::size_t count, std::uint64_t cost, float share, const Work& work);

private:
    Executor& executor_;
    Report report_;
    float done_ = 0.0F;
};

} // namespace sinew::detail
