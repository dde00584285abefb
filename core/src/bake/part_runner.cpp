#include "bake/part_runner.hpp"

namespace sinew::detail {

PartRunner::PartRunner(const BakeOptions& options, std::size_t total)
    : options_(options), executor_(options.executor != nullptr ? *options.executor : serialExecutor()), total_(total) {}

Result<void> PartRunner::report(float fraction) const {
    return options_.progress ? options_.progress({done_, total_, fraction}) : Result<void>{};
}

Result<void> PartRunner::bakeAlone(std::size_t part, const Bake& bake) {
    Result<void> reported;
    BatchRunner runner{executor_, [&](float fraction) { return reported = report(fraction); }};
    bake(part, runner);
    return reported; // as the caller gave it, without the part's name
}

Result<void> PartRunner::bakeSideBySide(std::size_t first, std::size_t end, const Bake& bake) {
    return BatchRunner{executor_}.forEach(end - first, 0, 1.0F, [&](std::size_t item) {
        BatchRunner serial;
        bake(first + item, serial);
    });
}

Result<void> PartRunner::run(std::span<const std::uint64_t> costs, bool areDivisible, const Bake& bake,
                             const Keep& keep) {
    const std::size_t workers = executor_.workerCount();
    // The results of a batch are all held before any is counted against the limits.
    const std::size_t mostParts = workers > 1 ? 8 * workers : 1;
    const auto isLarge = [&](std::size_t part) { return areDivisible && costs[part] > BatchRunner::batchCost; };
    for (std::size_t first = 0, end = 0; first < costs.size(); first = end) {
        std::uint64_t cost = costs[end++];
        if (isLarge(first)) {
            SINEW_TRY(bakeAlone(first, bake));
        } else {
            for (; end - first < mostParts && end < costs.size() && !isLarge(end) &&
                   (end - first < workers || cost < 2 * workers * BatchRunner::batchCost);
                 ++end) {
                cost += costs[end];
            }
            SINEW_TRY(bakeSideBySide(first, end, bake));
        }
        for (std::size_t part = first; part < end; ++part) {
            SINEW_TRY(keep(part));
            ++done_;
            SINEW_TRY(report(0.0F));
        }
    }
    return {};
}

} // namespace sinew::detail
