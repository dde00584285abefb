#pragma once

#include <core/baked/model.hpp>
#include <core/base/prefetch.hpp>
#include <core/base/state_stream.hpp>
#include <sinew/mixer/bone_overrides.hpp>
#include <sinew/mixer/ik_goals.hpp>
#include <sinew/mixer/mixer.hpp>
#include <sinew/mixer/morpher.hpp>

namespace sinew::detail {

/// What instances need of this library's private state: its parts of a snapshot (see state_stream.hpp), and where it
/// lies.
struct MixerState {
    static void save(const Mixer& mixer, StateWriter& out) noexcept;
    static void save(const Morpher& morpher, StateWriter& out) noexcept;
    static void save(const BoneOverrides& overrides, StateWriter& out) noexcept;
    static void save(const IkGoals& goals, StateWriter& out) noexcept;

    static Result<void> restore(Mixer& mixer, StateReader& in);
    static Result<void> restore(Morpher& morpher, const CoreModel& core, MorphListing listing, StateReader& in);
    static Result<void> restore(BoneOverrides& overrides, StateReader& in);
    static Result<void> restore(IkGoals& goals, StateReader& in);

    static Result<void> apply(const IkGoals& goals, Pose& pose, const Transform* world) {
        return goals.applyIn(pose, world);
    }

    // These ask for what the object points to, or with a greater depth for what that points to.
    static void prefetch(const Mixer& mixer, int depth) noexcept;   ///< Up to 1.
    static void prefetch(const IkGoals& goals, int depth) noexcept; ///< Up to 2.

private:
    static Result<void> restoreAims(IkGoals& goals, StateReader& in);
};

} // namespace sinew::detail
