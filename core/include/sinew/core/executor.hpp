#pragma once

#include <sinew/export.h>

#include <cstddef>
#include <memory>
#include <type_traits>

namespace sinew {

/// A reference to a callable that takes (item, worker). It is valid until parallelFor returns.
class Task {
public:
    template <typename Callable>
    Task(const Callable& callable) noexcept requires(!std::is_same_v<Callable, Task>)
        : callable_(&callable), call_([](const void* erased, std::size_t item, std::size_t worker) {
              (*static_cast<const Callable*>(erased))(item, worker);
          }) {}

    void operator()(std::size_t item, std::size_t worker) const { call_(callable_, item, worker); }

private:
    const void* callable_;
    void (*call_)(const void*, std::size_t, std::size_t);
};

/// sinew's hook into a job system.
class SINEW_API Executor {
public:
    virtual ~Executor() = default;

    /// At least 1, and always the same: scratch memory is set aside for each worker beforehand.
    [[nodiscard]] virtual std::size_t workerCount() const noexcept = 0;

    /// Calls task(item, worker) once for each item below `count`, in any order, and returns when all are done.
    /// `worker` is below workerCount(), and no two calls that overlap in time have the same one.
    virtual void parallelFor(std::size_t count, Task task) = 0;
};

/// Runs everything on the calling thread.
[[nodiscard]] SINEW_API Executor& serialExecutor() noexcept;

/// For programs without a job system. The calling thread is worker 0, so a pool of 2 starts one thread.
/// Calls from several threads take turns; a task must not call parallelFor on its own pool.
class SINEW_API ThreadPool final : public Executor {
public:
    /// 0 means one worker for each hardware thread.
    explicit ThreadPool(std::size_t workers = 0);
    ~ThreadPool() override;
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    [[nodiscard]] std::size_t workerCount() const noexcept override;
    void parallelFor(std::size_t count, Task task) override;

private:
    class Workers;
    std::unique_ptr<Workers> workers_;
};

} // namespace sinew
