#pragma once

#include <sinew/instance/crowd.hpp>

namespace sinew {

/// What only some members have.
struct Crowd::Controls {
    Controls(const CoreModel* core, Allocator* allocator) noexcept
        : overrides(*core, *allocator), ik(*core, *allocator) {}

    BoneOverrides overrides;
    IkGoals ik;
    bool stretched = false; // in its last pose
};

} // namespace sinew
