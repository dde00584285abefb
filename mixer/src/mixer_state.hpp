#pragma once

#include "state_stream.hpp"

#include <sinew/mixer/bone_overrides.hpp>
#include <sinew/mixer/ik_goals.hpp>
#include <sinew/mixer/mixer.hpp>
#include <sinew/mixer/morpher.hpp>

namespace sinew::detail {

/// This library's parts of a snapshot. See state_stream.hpp.
struct MixerState {
    static void save(const Mixer& mixer, StateWriter& out) noexcept;
    static void save(const Morpher& morpher, StateWriter& out) noexcept;
    static void save(const BoneOverrides& overrides, StateWriter& out) noexcept;
    static void save(const IkGoals& goals, StateWriter& out) noexcept;

    static Result<void> restore(Mixer& mixer, StateReader& in);
    static Result<void> restore(Morpher& morpher, StateReader& in);
    static Result<void> restore(BoneOverrides& overrides, StateReader& in);
    static Result<void> restore(IkGoals& goals, StateReader& in);

private:
    static Result<void> restoreAims(IkGoals& goals, StateReader& in);
};

} // namespace sinew::detail
