#pragma once

#include "conversion.hpp"

#include <sinew/core/executor.hpp>

namespace sinew::software {

/// Instances that wait to be drawn together: first each is prepared by one worker, and then each tile of the target is
/// drawn by one worker, in the order given. Tiles span the target's width, so no row of a triangle is ever split.
class Batch {
public:
    Batch(Executor& executor, Allocator& allocator) : executor_(executor), allocator_(allocator) {}

    /// `shared` is what convertState() made. It may draw at once.
    Result<void> add(const DrawSource& source, const DrawInstance& instance, const fixed::Job& shared);
    void draw();

private:
    Executor& executor_;
    Allocator& allocator_;
    detail::Buffer<std::byte> memory_;
    std::size_t used_ = 0;
    std::array<fixed::Job*, 1024> jobs_{};
    std::size_t count_ = 0;
};

} // namespace sinew::software
