#pragma once

#include "animator/caller_source.hpp"
#include "animator/pose_history.hpp"

namespace sinew::detail {

/// All that a character has besides its Mixer. A new stage is a member here, a line in the steps of animator.cpp that
/// it takes part in, and a section in state.cpp.
struct AnimatorParts {
    AnimatorParts(const CoreModel& core, Allocator& allocator) noexcept
        : overrides(core, allocator), ik(core, allocator) {}

    // Those that grow with the model are boxed, so that a character with IK alone neither holds nor advances them.
    Boxed<Morpher> morpher;
    Boxed<PoseHistory> history;
    Boxed<CallerSource> source;
    BoneOverrides overrides;
    IkGoals ik;
};

} // namespace sinew::detail
