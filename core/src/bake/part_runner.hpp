#pragma once

#include "base/batch_runner.hpp"

#include <sinew/core/bake.hpp>

#include <span>

namespace sinew::detail {

/// Bakes a model's meshes and clips over the options' Executor, and reports the progress. Small parts are baked side by
/// side, one on each worker. A large one that can be divided has all the workers to itself.
class PartRunner {
public:
    /// Is called on any thread. It may hand its own steps to the runner.
    using Bake = std::function<void(std::size_t part, BatchRunner& runner)>;
    /// Is called after that, on the baking thread and in the parts' order.
    using Keep = std::function<Result<void>(std::size_t part)>;

    PartRunner(const BakeOptions& options, std::size_t total);

    /// `costs` are BatchRunner's, by part.
    Result<void> run(std::span<const std::uint64_t> costs, bool areDivisible, const Bake& bake, const Keep& keep);

private:
    Result<void> report(float fraction) const;
    Result<void> bakeAlone(std::size_t part, const Bake& bake);
    Result<void> bakeSideBySide(std::size_t first, std::size_t end, const Bake& bake);

    const BakeOptions& options_;
    Executor& executor_;
    std::size_t total_;
    std::size_t done_ = 0;
};

} // namespace sinew::detail
