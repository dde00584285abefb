#pragma once

#include <sinew/core/allocator.hpp>

#include <atomic>
#include <chrono>

namespace demo {

/// Milliseconds of wall time.
struct StepTimes {
    double tactics = 0.0;
    double advance = 0.0;
    double pose = 0.0;

    [[nodiscard]] double animation() const { return advance + pose; }
    /// Moves towards `other` by that fraction.
    void blendTowards(const StepTimes& other, double fraction) {
        for (const auto stage : {&StepTimes::tactics, &StepTimes::advance, &StepTimes::pose}) {
            this->*stage += fraction * (other.*stage - this->*stage);
        }
    }
};

class Stopwatch {
public:
    /// Milliseconds since the last call.
    double lap() {
        const Clock::time_point now = Clock::now();
        return std::chrono::duration<double, std::milli>{now - std::exchange(last_, now)}.count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point last_ = Clock::now();
};

class CountingAllocator final : public sinew::Allocator {
public:
    [[nodiscard]] void* allocate(std::size_t bytes, std::size_t alignment) noexcept override {
        void* memory = sinew::defaultAllocator().allocate(bytes, alignment);
        bytes_ += memory != nullptr ? bytes : 0;
        return memory;
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept override {
        bytes_ -= bytes;
        sinew::defaultAllocator().deallocate(memory, bytes, alignment);
    }

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    std::atomic<std::size_t> bytes_ = 0;
};

} // namespace demo
