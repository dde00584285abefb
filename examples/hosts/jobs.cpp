// An engine's own job system, here oneTBB: sinew_host_jobs MODEL

#include <sinew/sinew.hpp>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cstdio>

namespace {

class TbbExecutor final : public sinew::Executor {
public:
    [[nodiscard]] std::size_t workerCount() const noexcept override { return arena_.max_concurrency(); }

    // No two threads of an arena have the same index at once, which is all that sinew asks of `worker`.
    void parallelFor(std::size_t count, sinew::Task task) override {
        arena_.execute([&] {
            tbb::parallel_for(std::size_t{0}, count,
                              [&](std::size_t item) { task(item, tbb::this_task_arena::current_thread_index()); });
        });
    }

private:
    tbb::task_arena arena_;
};

std::vector<sinew::Matrix3x4> poseCrowd(const std::shared_ptr<const sinew::CoreModel>& core,
                                        sinew::Executor& executor) {
    sinew::Crowd crowd{core, 5000, {.executor = &executor}};
    for (std::size_t member = 0; member < crowd.size(); ++member) {
        crowd.mixer(member).blendCycle(sinew::AnimationId{0}, 1.0F, 0.0F).value();
        crowd.mixer(member).setPhase(0.001 * static_cast<double>(member)).value();
    }
    std::vector<sinew::Matrix3x4> palettes(crowd.size() * core->paletteSize());
    crowd.update(0.1F, {palettes}).value();
    return palettes;
}

} // namespace

int main(int argc, char** argv) {
    const auto core = sinew::loadCoreModel(argc > 1 ? argv[1] : "examples/flag/flag.cfg").value();
    TbbExecutor jobs;
    const bool same = poseCrowd(core, jobs) == poseCrowd(core, sinew::serialExecutor());
    std::printf("%zu workers give %s poses as one\n", jobs.workerCount(), same ? "the same" : "other");
}
