#pragma once

#include "boundary.hpp"

#include <sinew/instance/crowd.hpp>
#include <sinew/instance/model.hpp>
#include <sinew/physique/hardware_model.hpp>

#include <atomic>

namespace sinew::c {

/// A sinew_host, as the runtime takes it.
class Host final : public Allocator, public Executor {
public:
    explicit Host(const sinew_host& hooks) noexcept : hooks_(hooks) {}

    /// What it lacks comes from `otherwise`.
    static Result<sinew_host> read(const sinew_host* given, const sinew_host& otherwise = {});
    [[nodiscard]] const sinew_host& hooks() const noexcept { return hooks_; }

    [[nodiscard]] void* allocate(std::size_t bytes, std::size_t alignment) noexcept override;
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept override;
    [[nodiscard]] std::size_t workerCount() const noexcept override;
    void parallelFor(std::size_t count, Task task) override;

private:
    sinew_host hooks_;
};

/// A handle lies in its host's memory, and has that host as its first member, so it outlives the others.
struct HandleDeleter {
    template <typename Handle>
    void operator()(Handle* handle) const noexcept {
        Host host{handle->host.hooks()};
        std::destroy_at(handle);
        host.deallocate(handle, sizeof(Handle), alignof(Handle));
    }
};

template <typename Handle>
using Owned = std::unique_ptr<Handle, HandleDeleter>;

template <typename Handle>
Result<Owned<Handle>> makeHandle(const Result<sinew_host>& hooks) {
    SINEW_TRY(hooks);
    void* memory = Host{*hooks}.allocate(sizeof(Handle), alignof(Handle));
    if (memory == nullptr) {
        return Error{ErrorCode::OutOfMemory, "out of memory for a handle"};
    }
    return Owned<Handle>{new (memory) Handle{Host{*hooks}}};
}

struct CoreReleaser {
    void operator()(const sinew_core* core) const noexcept;
};

/// Keeps a core's handle alive, and with it the allocator that its data must go back to.
using CoreShare = std::unique_ptr<const sinew_core, CoreReleaser>;
[[nodiscard]] CoreShare share(const sinew_core& core) noexcept;

// These two handles are the C++ objects themselves.

inline Mixer& unwrap(sinew_mixer* mixer) {
    return *reinterpret_cast<Mixer*>(mixer);
}

inline const Mixer& unwrap(const sinew_mixer* mixer) {
    return *reinterpret_cast<const Mixer*>(mixer);
}

inline const Physique& unwrap(const sinew_physique* physique) {
    return *reinterpret_cast<const Physique*>(physique);
}

} // namespace sinew::c

// NOLINTBEGIN(readability-identifier-naming)
struct sinew_core {
    mutable sinew::c::Host host;
    std::shared_ptr<const sinew::CoreModel> model;
    mutable std::atomic<std::size_t> shares = 1;
};

struct sinew_model {
    sinew::c::Host host;
    sinew::c::CoreShare core;
    std::optional<sinew::Model> model;
};

struct sinew_crowd {
    sinew::c::Host host;
    sinew::c::CoreShare core;
    std::optional<sinew::Crowd> crowd;
};

struct sinew_hardware {
    sinew::c::Host host;
    sinew::c::CoreShare core;
    std::shared_ptr<const sinew::HardwareModel> model;
};
// NOLINTEND(readability-identifier-naming)
