#include "crowd/world_state.hpp"
#include "model/cloth.hpp"

#include <core/math/ordered_math.hpp>

namespace sinew::detail {
namespace {

void applyRootMotion(const Mixer& mixer, UpAxis up, Transform& place) {
    const RootMotion motion = mixer.rootMotion();
    if (motion.translation != Vector3::Zero()) {
        const Vector3 moved = placedPoint(place, motion.translation);
        place.translation = isUsable(moved) ? moved : place.translation;
    }
    if (motion.yaw != 0.0F) {
        // A mirror turns the other way.
        const bool mirrored = (place.scale.x() < 0.0F) != (place.scale[up == UpAxis::Y ? 2 : 1] < 0.0F);
        place.rotation = normalised(
            orderedProduct(place.rotation, toTransform({.yaw = mirrored ? -motion.yaw : motion.yaw}, up).rotation));
    }
}

} // namespace

void advanceWorld(WorldState& world, float seconds) noexcept {
    world.advanced = true;
    world.clothSeconds += clothSecondsOf(seconds);
    world.host.executor->parallelFor(world.blocks.size(), [&](std::size_t index, std::size_t /*worker*/) {
        MemberBlock& block = *world.blocks[index];
        const UpAxis up = block.kind->core->upAxis();
        const auto fetch = [](const Animator& animator, int depth) { animator.prefetchForAdvance(depth); };
        block.forEachFetching<Animator::advanceDepths>(block.used, 3, fetch, [&](std::uint32_t slot) {
            Animator& animator = block.members[slot]->animator();
            animator.advance(seconds);
            if (block.kind->rootMotion) {
                applyRootMotion(animator.mixer(), up, block.culling[slot].placement);
            }
        });
    });
}

} // namespace sinew::detail
