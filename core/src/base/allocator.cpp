#include <sinew/core/allocator.hpp>

#include <new>

namespace sinew {
namespace {

class NewAllocator final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) noexcept override {
        return ::operator new (bytes, std::align_val_t{alignment}, std::nothrow);
    }
    void deallocate(void* memory, std::size_t /*bytes*/, std::size_t alignment) noexcept override {
        ::operator delete (memory, std::align_val_t{alignment});
    }
};

} // namespace

Allocator& defaultAllocator() noexcept {
    // Never destroyed, so that a host's static objects can still free their models at exit.
    alignas(NewAllocator) static std::byte room[sizeof(NewAllocator)];
    static Allocator* const allocator = new (room) NewAllocator;
    return *allocator;
}

} // namespace sinew
