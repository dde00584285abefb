#pragma once

#include <sinew/core/ids.hpp>
#include <sinew/core/math.hpp>
#include <sinew/core/result.hpp>

#include <optional>
#include <string_view>

namespace sinew {

/// The bones of a CoreModel. It never changes, so any thread may read it. An accessor aborts, with a message, for an
/// unknown bone.
class SINEW_API CoreSkeleton {
public:
    CoreSkeleton(const CoreSkeleton&) = delete;
    CoreSkeleton& operator=(const CoreSkeleton&) = delete;

    [[nodiscard]] std::size_t boneCount() const noexcept;
    /// The first bone of that name, or ErrorCode::NotFound.
    [[nodiscard]] Result<BoneId> findBone(std::string_view name) const;

    [[nodiscard]] std::string_view name(BoneId bone) const noexcept;
    /// None for a root. A parent's id may be higher than its child's.
    [[nodiscard]] std::optional<BoneId> parent(BoneId bone) const noexcept;
    /// The bone's id in its file.
    [[nodiscard]] std::int32_t source(BoneId bone) const noexcept;
    /// Where the bone is when nothing moves it, relative to its parent.
    [[nodiscard]] Transform restTransform(BoneId bone) const noexcept;

protected:
    CoreSkeleton() = default;
    ~CoreSkeleton() = default;
};

} // namespace sinew
