#pragma once

#include <core/base/list.hpp>
#include <sinew/mixer/animator.hpp>

namespace sinew::detail {

Result<void> checkSource(const CoreModel& core, const PoseSource& source);

/// A copy of the layers or the pose that the caller gave in place of the mixer's. It keeps its memory when cleared.
class CallerSource {
public:
    /// `source` has been checked.
    Result<void> set(const PoseSource& source, const CoreModel& core, Allocator& allocator);
    void clear() noexcept { isSet_ = false; }
    [[nodiscard]] bool isSet() const noexcept { return isSet_; }
    [[nodiscard]] PoseSource view() const noexcept { return {layers_, hasPose_ ? &*pose_ : nullptr}; }

    void save(StateWriter& out) const noexcept;
    Result<void> restore(const CoreModel& core, Allocator& allocator, StateReader& in);

private:
    Result<void> reserve(std::size_t layers, bool needsPose, const CoreModel& core, Allocator& allocator);

    List<Layer> layers_;
    std::optional<Pose> pose_;
    bool hasPose_ = false;
    bool isSet_ = false;
};

} // namespace sinew::detail
