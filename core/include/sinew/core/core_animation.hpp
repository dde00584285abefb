#pragma once

#include <sinew/core/ids.hpp>

#include <string_view>

namespace sinew {

/// A baked clip of a CoreModel.
class CoreAnimation {
public:
    CoreAnimation(const CoreAnimation&) = delete;
    CoreAnimation& operator=(const CoreAnimation&) = delete;

    [[nodiscard]] std::string_view name() const noexcept;
    /// Seconds; 0 for a single pose.
    [[nodiscard]] float duration() const noexcept;
    /// Whether the clip takes part in that bone.
    [[nodiscard]] bool hasTrack(BoneId bone) const noexcept;

    /// Size of the baked data.
    [[nodiscard]] std::size_t byteSize() const noexcept;
    /// The largest distance from the exact keys that the baker measured, in model units: see BakeOptions.
    [[nodiscard]] float worstError() const noexcept;

protected:
    CoreAnimation() = default;
    ~CoreAnimation() = default;
};

} // namespace sinew
