#pragma once

#include <memory>
#include <mutex>

namespace sinew::detail {

/// Tells a watcher that its owner is gone. A weak_ptr to the owner would do that too, but would hold on to memory from
/// the owner's Allocator, which may be gone by then as well. It takes no memory until it is watched.
class LifeToken {
public:
    [[nodiscard]] std::weak_ptr<const void> watch() const {
        const std::scoped_lock lock{mutex_};
        if (!token_) {
            token_ = std::make_shared<char>();
        }
        return token_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::shared_ptr<const void> token_;
};

} // namespace sinew::detail
