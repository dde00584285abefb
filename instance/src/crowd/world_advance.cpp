#include "crowd/world_state.hpp"
#include "model/cloth.hpp"

#include <algorithm>

namespace sinew::detail {

void advanceWorld(WorldState& world, float seconds) noexcept {
    world.advanced = true;
    world.secondsSincePose += clothSecondsOf(seconds);
    world.host.executor->parallelFor(world.blocks.size(), [&](std::size_t index, std::size_t /*worker*/) {
        MemberBlock& block = *world.blocks[index];
        prefetchAhead<1>(world.blocks[std::min(index + 1, world.blocks.size() - 1)].get(), 0);
        const UpAxis up = block.kind->core->upAxis();
        const bool moves = block.kind->rootMotion;
        const auto fetch = [&](std::uint32_t slot, int depth) {
            if (depth == 0) {
                prefetchAhead<2>(&block.culling[slot], 0);
            }
            block.animatorOf(slot).prefetchForAdvance(depth);
        };
        std::uint64_t withParts = 0;
        block.forEachFetching<Animator::advanceDepths>(block.used, 3, fetch, [&](std::uint32_t slot) {
            Animator& animator = block.animatorOf(slot);
            CullingState& state = block.culling[slot];
            animator.advance(seconds);
            const std::uint64_t key = BoundsKey{animator.mixer().layers()}.value();
            state.changed |= std::exchange(state.layersKey, key) != key;
            withParts |= std::uint64_t{animator.hasParts()} << slot;
            if (moves) {
                state.placement.move(animator.mixer().rootMotion(), up);
            }
        });
        block.withParts = withParts;
    });
}

} // namespace sinew::detail
