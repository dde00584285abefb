#include "crowd/world_state.hpp"
#include "model/cloth.hpp"

namespace sinew::detail {

void advanceWorld(WorldState& world, float seconds) noexcept {
    world.advanced = true;
    world.secondsSincePose += clothSecondsOf(seconds);
    world.host.executor->parallelFor(world.blocks.size(), [&](std::size_t index, std::size_t /*worker*/) {
        MemberBlock& block = *world.blocks[index];
        const UpAxis up = block.kind->core->upAxis();
        const auto fetch = [](const Animator& animator, int depth) { animator.prefetchForAdvance(depth); };
        block.forEachFetching<Animator::advanceDepths>(block.used, 3, fetch, [&](std::uint32_t slot) {
            Animator& animator = block.animatorOf(slot);
            CullingState& state = block.culling[slot];
            animator.advance(seconds);
            const std::uint64_t key = BoundsKey{animator.mixer().layers()}.value();
            state.changed |= std::exchange(state.layersKey, key) != key;
            if (block.kind->rootMotion) {
                state.placement.move(animator.mixer().rootMotion(), up);
            }
        });
    });
}

} // namespace sinew::detail
