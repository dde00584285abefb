#include <sinew/core/executor.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace sinew {
namespace {

class SerialExecutor final : public Executor {
public:
    [[nodiscard]] std::size_t workerCount() const noexcept override { return 1; }
    void parallelFor(std::size_t count, Task task) override {
        for (std::size_t item = 0; item < count; ++item) {
            task(item, 0);
        }
    }
};

/// Waking a thread that sleeps takes about as long as a small batch, and a frame's batches come close together.
template <typename Done>
void spinBriefly(const Done& done) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::microseconds{200};
    while (!done() && std::chrono::steady_clock::now() < limit) {
        std::this_thread::yield();
    }
}

} // namespace

Executor& serialExecutor() noexcept {
    static SerialExecutor executor;
    return executor;
}

class ThreadPool::Workers {
public:
    explicit Workers(std::size_t count) {
        for (std::size_t worker = 1; worker < count; ++worker) {
            threads_.emplace_back([this, worker] { serve(worker); });
        }
    }

    ~Workers() {
        {
            const std::lock_guard lock{mutex_};
            stopping_ = true;
        }
        started_.notify_all();
        for (std::thread& thread : threads_) {
            thread.join();
        }
    }

    [[nodiscard]] std::size_t count() const noexcept { return threads_.size() + 1; }

    void run(std::size_t items, Task task) {
        const std::lock_guard turn{callers_};
        std::unique_lock lock{mutex_};
        task_ = &task;
        items_ = items;
        next_.store(0, std::memory_order_relaxed);
        ++round_;
        lock.unlock();
        if (items > 1) {
            started_.notify_all();
        }
        drain(task, items, 0);
        spinBriefly([&] { return busy_ == 0; });
        // Workers that have not woken yet need not be waited for: they will find no task.
        lock.lock();
        task_ = nullptr;
        finished_.wait(lock, [&] { return busy_ == 0; });
    }

private:
    void drain(Task task, std::size_t items, std::size_t worker) {
        for (std::size_t item = next_++; item < items; item = next_++) {
            task(item, worker);
        }
    }

    void serve(std::size_t worker) {
        std::unique_lock lock{mutex_};
        for (std::uint64_t served = 0;;) {
            lock.unlock();
            spinBriefly([&] { return round_ != served; });
            lock.lock();
            started_.wait(lock, [&] { return stopping_ || (task_ != nullptr && round_ != served); });
            if (stopping_) {
                return;
            }
            served = round_;
            const Task task = *task_;
            const std::size_t items = items_;
            ++busy_;
            lock.unlock();
            drain(task, items, worker);
            lock.lock();
            if (--busy_ == 0) {
                finished_.notify_one();
            }
        }
    }

    std::mutex callers_;
    std::mutex mutex_;
    std::condition_variable started_;
    std::condition_variable finished_;
    const Task* task_ = nullptr;
    std::size_t items_ = 0;
    std::atomic<std::size_t> busy_ = 0; // these two change under the mutex, and are spun on without it
    std::atomic<std::uint64_t> round_ = 0;
    bool stopping_ = false;
    std::atomic<std::size_t> next_{0};
    std::vector<std::thread> threads_;
};

ThreadPool::ThreadPool(std::size_t workers)
    : workers_(std::make_unique<Workers>(workers != 0 ? workers : std::thread::hardware_concurrency())) {}

ThreadPool::~ThreadPool() = default;

std::size_t ThreadPool::workerCount() const noexcept {
    return workers_->count();
}

void ThreadPool::parallelFor(std::size_t count, Task task) {
    workers_->run(count, task);
}

} // namespace sinew
