// An engine's own allocator, with a budget: sinew_host_allocator MODEL

#include <sinew/sinew.hpp>

#include <cstdio>
#include <memory_resource>

namespace {

/// It is not thread-safe, which is fine while one thread makes and destroys everything.
class BudgetAllocator final : public sinew::Allocator {
public:
    explicit BudgetAllocator(std::size_t budget) : budget_(budget) {}

    void* allocate(std::size_t bytes, std::size_t alignment) noexcept override {
        if (bytes > budget_ - used_) {
            return nullptr; // the call that asked fails with ErrorCode::OutOfMemory, and changes nothing
        }
        used_ += bytes;
        return pool_.allocate(padded(bytes, alignment), alignment);
    }

    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept override {
        used_ -= bytes;
        pool_.deallocate(memory, padded(bytes, alignment), alignment);
    }

    [[nodiscard]] std::size_t used() const { return used_; }

private:
    /// GCC's pool aligns a block only if its size is a multiple of the alignment.
    static std::size_t padded(std::size_t bytes, std::size_t alignment) {
        return (bytes + alignment - 1) / alignment * alignment;
    }

    std::pmr::unsynchronized_pool_resource pool_;
    std::size_t budget_;
    std::size_t used_ = 0;
};

} // namespace

int main(int argc, char** argv) {
    BudgetAllocator animation{16 << 20};
    {
        const auto core =
            sinew::loadCoreModel(argc > 1 ? argv[1] : "examples/flag/flag.cfg", {.bake = {.allocator = &animation}})
                .value();
        sinew::Crowd crowd = sinew::Crowd::create(core, 1000, {.allocator = &animation}).value();
        std::printf("a core model and 1,000 members take %zu bytes\n", animation.used());
        if (const sinew::Result<void> grown = crowd.resize(1'000'000); !grown) {
            std::printf("%s; the crowd still has %zu\n", grown.error().message.c_str(), crowd.size());
        }
    }
    std::printf("%zu bytes are left over\n", animation.used());
}
