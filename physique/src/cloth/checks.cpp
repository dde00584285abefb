#include "cloth/checks.hpp"

#include <core/base/message.hpp>

namespace sinew::detail {

Result<void> checkSameCore(const Physique& physique, const CoreModel& core) {
    if (&physique.core() != &core) {
        return badArgument("the physique and the spring system have different core models");
    }
    return {};
}

Result<void> checkClothOptions(const ClothOptions& options) {
    constexpr std::uint32_t maxRepeats = 1000;
    if (!options.wind.allFinite() || (options.gravity && !options.gravity->allFinite())) {
        return badArgument("the cloth's gravity and wind must be finite");
    }
    for (const auto& [name, share] : {std::pair{"inertia", options.inertia}, {"damping", options.damping}}) {
        if (!(share >= 0.0F && share <= 1.0F)) {
            return badArgument("the cloth's ", name, " is ", share, ", but must be from 0 to 1");
        }
    }
    for (const auto& [name, count] : {std::pair{"passes", options.passes}, {"maxSteps", options.maxSteps}}) {
        if (count < 1 || count > maxRepeats) {
            return badArgument("the cloth's ", name, " is ", count, ", but must be from 1 to ", maxRepeats);
        }
    }
    if (!(options.stepSeconds > 0.0F) || !std::isfinite(options.stepSeconds)) {
        return badArgument("the cloth's stepSeconds is ", options.stepSeconds, ", but must be finite and above 0");
    }
    if (options.teleportDistance && !(*options.teleportDistance > 0.0F)) {
        return badArgument("the cloth's teleportDistance is ", *options.teleportDistance, ", but must be above 0");
    }
    return {};
}

Result<void> checkCollider(const ClothCollider& collider, std::size_t index, std::size_t bones) {
    for (const BoneId bone : {collider.bone, collider.endBone.value_or(collider.bone)}) {
        if (toIndex(bone) >= bones) {
            return badArgument("collider ", index, " is on bone ", toIndex(bone), "; the count is ", bones);
        }
    }
    if (!collider.offset.allFinite() || !collider.endOffset.allFinite() ||
        !(collider.radius > 0.0F && collider.radius < maxClothCoordinate)) {
        return badArgument("collider ", index, " needs finite offsets and a finite radius above 0; its radius is ",
                           collider.radius);
    }
    return {};
}

} // namespace sinew::detail
