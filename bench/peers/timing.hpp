#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace sinew::bench {

/// CPU time of this thread, the kernel's share included.
[[nodiscard]] double threadNanoseconds();
[[nodiscard]] double median(std::vector<double> values);

/// Does that many steps of some work.
using Task = std::function<void(std::size_t steps)>;

/// Times the tasks in turns, and gives each one's median nanoseconds for a step.
[[nodiscard]] std::vector<double> timeInTurns(std::span<const Task> tasks, std::size_t rounds);

} // namespace sinew::bench
