#include "peers/timing.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>

namespace sinew::bench {
namespace {

// Long enough to refill the caches that the contender before emptied, short enough that all see the same machine.
constexpr double turnNanoseconds = 5e6;

double timeTurn(const Task& task, std::size_t steps) {
    const double start = threadNanoseconds();
    task(steps);
    return threadNanoseconds() - start;
}

std::size_t stepsPerTurn(const Task& task) {
    std::size_t steps = 1;
    double elapsed = timeTurn(task, steps);
    while (elapsed < turnNanoseconds / 4.0) {
        steps *= 2;
        elapsed = timeTurn(task, steps);
    }
    return static_cast<std::size_t>(std::ceil(static_cast<double>(steps) * turnNanoseconds / elapsed));
}

} // namespace

double threadNanoseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2.0;
}

std::vector<double> timeInTurns(std::span<const Task> tasks, std::size_t rounds) {
    std::vector<std::size_t> steps(tasks.size());
    std::ranges::transform(tasks, steps.begin(), stepsPerTurn);
    std::vector<std::vector<double>> times(tasks.size());
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t turn = 0; turn < tasks.size(); ++turn) {
            // Rounds run in alternate directions, so that no contender always follows the same one.
            const std::size_t task = round % 2 == 0 ? turn : (tasks.size() - turn) % tasks.size();
            times[task].push_back(timeTurn(tasks[task], steps[task]) / static_cast<double>(steps[task]));
        }
    }
    std::vector<double> medians(tasks.size());
    std::ranges::transform(times, medians.begin(), median);
    return medians;
}

} // namespace sinew::bench
