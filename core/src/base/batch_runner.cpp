#include "base/batch_runner.hpp"

#include <core/base/out_of_memory.hpp>

#include <algorithm>
#include <atomic>

namespace sinew::detail {

Result<void> BatchRunner::forEach(std::size_t count, std::uint64_t cost, float share, const Work& work) {
    // With fewer items for each, workers would spend much of a batch waiting for the last.
    const std::uint64_t leastItems = executor_.workerCount() > 1 ? 3 : 1;
    const std::uint64_t each = std::max(batchCost * count / std::max<std::uint64_t>(cost, 1), leastItems);
    const std::uint64_t batches = std::max<std::uint64_t>(count / (each * executor_.workerCount()), 1);
    const float start = done_;
    for (std::uint64_t batch = 0; batch < batches && count > 0; ++batch) {
        const auto first = static_cast<std::size_t>(batch * count / batches);
        const auto end = static_cast<std::size_t>((batch + 1) * count / batches);
        std::atomic<bool> exhausted = false;
        executor_.parallelFor(end - first, [&](std::size_t item, std::size_t /*worker*/) {
            // No exception may leave a task.
            if (!catchOutOfMemory({}, [&]() -> Result<void> {
                    work(first + item);
                    return {};
                })) {
                exhausted = true;
            }
        });
        if (exhausted) {
            return heapExhausted({});
        }
        done_ = std::min(start + (1.0F - start) * share * static_cast<float>(end) / static_cast<float>(count), 0.999F);
        if (report_ && done_ > 0.0F) {
            SINEW_TRY(report_(done_));
        }
    }
    return {};
}

} // namespace sinew::detail
