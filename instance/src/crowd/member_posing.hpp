#pragma once

#include <core/baked/model.hpp>
#include <core/baked/skeleton.hpp>
#include <core/base/prefetch.hpp>
#include <core/base/state_stream.hpp>
#include <sinew/instance/crowd.hpp>
#include <sinew/mixer/morpher.hpp>
#include <sinew/physique/palette.hpp>

// What the members of a Crowd and of a CrowdWorld have in common.
namespace sinew::detail {

/// What only some members have.
struct MemberControls {
    MemberControls(const CoreModel* core, Allocator* allocator) noexcept
        : overrides(*core, *allocator), ik(*core, *allocator) {}

    BoneOverrides overrides;
    IkGoals ik;
    bool stretched = false; // in its last pose
};

/// Fills `pose`, and `morphWeights` unless it is empty. `controls` may be null. `world` overrules the IK goals' own.
inline void blendMember(const CoreModel& core, const Mixer& mixer, MemberControls* controls, Pose& pose,
                        std::span<float> morphWeights, const Transform* world = nullptr) noexcept {
    // Another core's clip ids mean nothing here, even if it shares the skeleton.
    const std::span<const Layer> layers = &mixer.core() == &core ? mixer.layers() : std::span<const Layer>{};
    blendLayers(core, layers, pose).value();
    if (controls != nullptr) [[unlikely]] {
        // They fail only if they were replaced by another model's.
        static_cast<void>(controls->overrides.apply(pose));
        static_cast<void>(controls->ik.apply(pose, world));
        controls->stretched = PoseAccess::nonUniformScale(pose);
    }
    if (!morphWeights.empty()) {
        std::copy_n(core.defaultMorphWeights().begin(), morphWeights.size(), morphWeights.begin());
        static_cast<void>(blendMorphLayers(core, layers, morphWeights));
    }
}

/// One worker's memory for posing members of one core model.
struct alignas(64) MemberScratch {
    std::optional<Pose> pose;
    Buffer<Matrix3x4> bones;
    Buffer<DualQuaternion> dualQuaternions;
};

/// With the defaults in place of nulls.
inline Result<CrowdOptions> completed(const CrowdOptions& options) {
    const CrowdOptions whole{options.executor != nullptr ? options.executor : &serialExecutor(),
                             options.allocator != nullptr ? options.allocator : &defaultAllocator()};
    if (whole.executor->workerCount() == 0) {
        return badArgument("the executor has no workers");
    }
    return whole;
}

/// One for each worker. `options` are completed.
inline Result<void> allocateScratch(Buffer<MemberScratch>& all, const CoreModel& core, const CrowdOptions& options) {
    Allocator& allocator = *options.allocator;
    SINEW_TRY(allocate(all, allocator, options.executor->workerCount(), "a crowd's workers"));
    for (MemberScratch& scratch : all) {
        Result<Pose> pose = Pose::create(core, allocator);
        SINEW_TRY(pose);
        scratch.pose = std::move(*pose);
        SINEW_TRY(allocate(scratch.bones, allocator, core.skeleton().boneCount(), "bone transforms"));
        SINEW_TRY(allocate(scratch.dualQuaternions, allocator, core.paletteSize(), "dual quaternions"));
    }
    return {};
}

} // namespace sinew::detail
