#include "handles.hpp"

namespace sinew::c {
namespace {

// Not a string, so that reporting a lack of memory needs none.
thread_local std::array<char, 1024> lastMessage{};

} // namespace

sinew_status fail(sinew_status status, std::string_view message) noexcept {
    lastMessage[message.copy(lastMessage.data(), lastMessage.size() - 1)] = '\0';
    return status;
}

Result<sinew_host> Host::read(const sinew_host* given, const sinew_host& otherwise) {
    if (given == nullptr) {
        return otherwise;
    }
    SINEW_TRY(checkSize(*given, "sinew_host"));
    if ((given->allocate == nullptr) != (given->deallocate == nullptr)) {
        return wrong("the host must have both `allocate` and `deallocate`, or neither");
    }
    if (given->parallel_for != nullptr && given->worker_count == 0) {
        return wrong("the host has a `parallel_for`, but its `worker_count` is 0");
    }
    SINEW_TRY(checkCount("worker_count", given->parallel_for != nullptr ? given->worker_count : 0, mostUsed));
    sinew_host hooks = *given;
    if (hooks.allocate == nullptr) {
        hooks.allocator_user = otherwise.allocator_user;
        hooks.allocate = otherwise.allocate;
        hooks.deallocate = otherwise.deallocate;
    }
    if (hooks.parallel_for == nullptr) {
        hooks.jobs_user = otherwise.jobs_user;
        hooks.parallel_for = otherwise.parallel_for;
        hooks.worker_count = otherwise.worker_count;
    }
    return hooks;
}

void* Host::allocate(std::size_t bytes, std::size_t alignment) noexcept {
    return hooks_.allocate != nullptr ? hooks_.allocate(hooks_.allocator_user, bytes, alignment)
                                      : defaultAllocator().allocate(bytes, alignment);
}

void Host::deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept {
    hooks_.deallocate != nullptr ? hooks_.deallocate(hooks_.allocator_user, memory, bytes, alignment)
                                 : defaultAllocator().deallocate(memory, bytes, alignment);
}

std::size_t Host::workerCount() const noexcept {
    return hooks_.parallel_for != nullptr ? hooks_.worker_count : 1;
}

void Host::parallelFor(std::size_t count, Task task) {
    const sinew_task run = [](void* data, std::size_t item, std::size_t worker) {
        (*static_cast<Task*>(data))(item, worker);
    };
    hooks_.parallel_for != nullptr ? hooks_.parallel_for(hooks_.jobs_user, count, run, &task)
                                   : serialExecutor().parallelFor(count, task);
}

} // namespace sinew::c

uint32_t sinew_version() {
    return SINEW_VERSION;
}

const char* sinew_error_message() {
    return sinew::c::lastMessage.data();
}
