#include "crowd/world_state.hpp"

#include <core/math/ordered_math.hpp>

namespace sinew::detail {

/// One call of CrowdWorld::pose().
class WorldPoser {
public:
    WorldPoser(WorldState& world, const Camera& camera, const CrowdView& view) noexcept
        : world_(world), view_(view), frustum_(camera), eye_(camera.position), zoom_(0.5F * camera.projection()(1, 1)) {
    }

    void run() noexcept {
        world_.host.executor->parallelFor(world_.blocks.size(), [&](std::size_t block, std::size_t worker) {
            poseBlock(world_.blocks[block][0], worker);
        });
        gather();
        for (Buffer<WorldKind>& kind : world_.kinds) {
            handOutCloth(kind[0]);
            world_.host.executor->parallelFor(kind[0].claims.empty() ? 0 : kind[0].cloth.size(),
                                              [&](std::size_t slot, std::size_t worker) {
                                                  swingCloth(kind[0].cloth[slot], kind[0].scratch[worker]);
                                              });
            world_.counters.withCloth += kind[0].claims.size();
        }
        world_.clothSeconds = 0.0F;
        ++world_.frame;
    }

private:
    /// A member keeps its step and its cloth until it has shrunk by this much more, so that neither flickers.
    static constexpr float loyalty = 1.1F;

    [[nodiscard]] bool isInSight(const MemberBlock& block, int slot) const {
        return isWithin(frustum_, block, slot) || std::ranges::any_of(view_.alsoWithin, [&](const Frustum& other) {
                   return isWithin(other, block, slot);
               });
    }

    [[nodiscard]] static bool isWithin(const Frustum& frustum, const MemberBlock& block, int slot) {
        const WorldKind& kind = *block.kind;
        const Transform& place = block.spots[slot].placement;
        const Containment roughly = frustum.classify(place.translation, kind.reach * place.scale.cwiseAbs().maxCoeff());
        if (roughly != Containment::Crossing) {
            return roughly == Containment::Inside;
        }
        // Whatever the layers leave out is at rest.
        Bounds box = kind.restBounds;
        const Mixer& mixer = block.members[slot]->mixer();
        for (const Layer& layer : &mixer.core() == kind.core.get() ? mixer.layers() : std::span<const Layer>{}) {
            box.merge(kind.clipBounds[toIndex(layer.clip)]);
        }
        return frustum.classify(box, toMatrix(place)) != Containment::Outside;
    }

    [[nodiscard]] float screenSize(const Transform& place, const WorldKind& kind) const {
        const Vector3 away = placedPoint(place, kind.center) - eye_;
        return zoom_ * kind.size * place.scale.cwiseAbs().maxCoeff() /
               std::max(std::sqrt(orderedDot(away, away)), 1e-18F);
    }

    [[nodiscard]] std::uint8_t stepOf(const MemberSpot& spot, float size) const {
        std::uint8_t step = 0;
        while (step + 1U < view_.steps.size() &&
               size * (spot.visible && spot.step == step ? loyalty : 1.0F) < view_.steps[step].screenSize) {
            ++step;
        }
        return step;
    }

    void chooseSteps(MemberBlock& block) const {
        block.visible = block.posed = block.near = 0;
        for (std::uint64_t slots = block.used; slots != 0; slots &= slots - 1) {
            const int slot = std::countr_zero(slots);
            MemberSpot& spot = block.spots[slot];
            if (view_.cull && !spot.alwaysPosed && !isInSight(block, slot)) {
                spot.visible = false;
                continue;
            }
            spot.step = stepOf(spot, screenSize(spot.placement, *block.kind));
            const DetailStep& step = view_.steps[spot.step];
            // Neighbours take turns. Its age matters only where its interval has changed.
            const auto turn = static_cast<std::uint32_t>(world_.frame + block.index * MemberBlock::capacity + slot);
            const bool due =
                !spot.visible || spot.alwaysPosed || spot.age + 1U >= step.interval || turn % step.interval == 0;
            spot.age = due ? 0 : spot.age + 1;
            spot.lodLevel = step.lodLevel;
            spot.visible = true;
            const std::uint64_t bit = std::uint64_t{1} << slot;
            block.visible |= bit;
            block.posed |= due ? bit : 0;
            block.near |= spot.step == 0 && step.interval == 1 && !block.kind->cloth.empty() ? bit : 0;
        }
    }

    void poseBlock(MemberBlock& block, std::size_t worker) const {
        prefetchBytes(block.spots.data(), sizeof block.spots);
        chooseSteps(block);
        const auto fetch = [](const CrowdMember& member, int depth) {
            if (depth == 0) {
                prefetchBytes(&member, sizeof member);
            } else if (!member.controls_.empty()) {
                depth == 1 ? prefetchBytes(member.controls_.data(), sizeof(MemberControls))
                           : member.controls_[0].ik.prefetch(depth - 2);
            }
        };
        block.forEachFetching<5>(block.posed, 1, fetch,
                                 [&](CrowdMember& member) { poseMember(member, block.kind->scratch[worker]); });
    }

    static void poseMember(CrowdMember& member, MemberScratch& scratch) {
        MemberBlock& block = *member.block_;
        const std::span<Matrix3x4> palette = shareOfSlot(block.palettes, member.slot_);
        prefetchBytes(palette.data(), palette.size_bytes());
        WorldState::blend(member, scratch, shareOfSlot(block.morphWeights, member.slot_));
        localToPalette(*block.kind->core, *scratch.pose, scratch.bones, palette).value();
    }

    void gather() {
        world_.counters = {};
        for (Buffer<WorldKind>& kind : world_.kinds) {
            kind[0].visible.resize(0);
            kind[0].claims.resize(0);
        }
        for (Buffer<MemberBlock>& one : world_.blocks) {
            MemberBlock& block = one[0];
            WorldKind& kind = *block.kind;
            // By the bits alone, since the members are in other workers' caches.
            for (std::uint64_t slots = block.visible; slots != 0; slots &= slots - 1) {
                const int slot = std::countr_zero(slots);
                block.visiblePlaces[slot] = static_cast<std::uint32_t>(kind.visible.size());
                kind.visible.append() = &*block.members[slot];
            }
            block.forEach(block.near, [&](CrowdMember& member) { claimCloth(kind, member); });
            world_.counters.visible += std::popcount(block.visible);
            world_.counters.posed += std::popcount(block.posed);
        }
    }

    /// Keeps the largest claims, in order.
    void claimCloth(WorldKind& kind, CrowdMember& member) const {
        const float size = screenSize(member.placement(), kind) * (member.cloth_ != nullptr ? loyalty : 1.0F);
        const ClothClaim* place = std::partition_point(kind.claims.begin(), kind.claims.end(),
                                                       [&](const ClothClaim& claim) { return claim.size >= size; });
        if (const auto index = static_cast<std::size_t>(place - kind.claims.begin());
            index < kind.cloth.size() && wearsCloth(member)) {
            kind.claims.insert(index) = {size, &member};
            kind.claims.resize(std::min(kind.claims.size(), kind.cloth.size()));
        }
    }

    static bool wearsCloth(const CrowdMember& member) {
        return std::ranges::any_of(member.meshes(), [&](MeshId mesh) { return hasSprings(member.core().mesh(mesh)); });
    }

    static void handOutCloth(WorldKind& kind) {
        for (ClothSlot& slot : kind.cloth) {
            if (slot.wearer != nullptr &&
                std::ranges::find(kind.claims, slot.wearer, &ClothClaim::member) == kind.claims.end()) {
                std::exchange(slot.wearer, nullptr)->cloth_ = nullptr;
            }
        }
        for (const ClothClaim& claim : kind.claims) {
            if (claim.member->cloth_ == nullptr) {
                ClothSlot& slot = *std::ranges::find(kind.cloth, nullptr, &ClothSlot::wearer);
                slot.wearer = claim.member;
                claim.member->cloth_ = &*slot.springs;
                claim.member->teleported_ = true;
            }
        }
    }

    void swingCloth(ClothSlot& slot, MemberScratch& scratch) const {
        if (slot.wearer == nullptr) {
            return;
        }
        CrowdMember& member = *slot.wearer;
        poseMember(member, scratch); // again, for the bones that the colliders follow
        member.spot_->age = 0;
        for (std::uint32_t mesh = 0; mesh < member.core().meshCount(); ++mesh) {
            const bool worn = std::ranges::binary_search(member.meshes(), MeshId{mesh});
            (worn ? slot.physique->attachMesh(MeshId{mesh}) : slot.physique->detachMesh(MeshId{mesh})).value();
        }
        if (std::exchange(member.teleported_, false)) {
            static_cast<void>(slot.springs->teleport(member.placement()));
            slot.springs->reset();
        }
        static_cast<void>(slot.springs->setWorldTransform(member.spot_->placement));
        slot.springs->update(world_.clothSeconds, *slot.physique, member.deformation(), scratch.bones).value();
    }

    WorldState& world_;
    const CrowdView& view_;
    Frustum frustum_;
    Vector3 eye_;
    float zoom_;
};

void poseWorld(WorldState& world, const Camera& camera, const CrowdView& view) noexcept {
    WorldPoser{world, camera, view}.run();
}

} // namespace sinew::detail
