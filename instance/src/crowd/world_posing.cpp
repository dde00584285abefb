#include "crowd/lod_choice.hpp"
#include "crowd/world_state.hpp"

#include <core/math/ordered_math.hpp>

namespace sinew::detail {
namespace {

/// By halves, so that members keep their turns while an uneven frame rate goes to and fro across a limit.
std::uint8_t intervalOf(const DetailStep& step, float frameSeconds) {
    std::uint32_t interval = step.interval;
    while (interval > 1 && step.maxHoldSeconds > 0.0F &&
           static_cast<float>(interval) * frameSeconds > step.maxHoldSeconds) {
        interval /= 2;
    }
    return static_cast<std::uint8_t>(interval);
}

auto fetchForEvaluate(MemberBlock& block) {
    return [&block, withParts = block.withParts](std::uint32_t slot, int depth) {
        if ((withParts >> slot & 1U) != 0) {
            block.animatorOf(slot).prefetchForEvaluate(depth);
        }
    };
}

/// One call of CrowdWorld::pose().
class WorldPoser {
public:
    WorldPoser(WorldState& world, const Camera& camera, const CrowdView& view) noexcept
        : world_(world), view_(view), frustum_(camera), eye_(camera.position), zoom_(0.5F * camera.projection()(1, 1)),
          errorPerDistance_(view.pixelError ? errorPerDistance(camera, *view.pixelError) : 0.0F) {
        std::ranges::transform(view.steps, intervals_.begin(),
                               [&](const DetailStep& step) { return intervalOf(step, world.secondsSincePose); });
    }

    void run() noexcept {
        world_.host.executor->parallelFor(world_.blocks.size(), [&](std::size_t block, std::size_t worker) {
            poseBlock(*world_.blocks[block], block, worker);
        });
        gather();
        for (Boxed<WorldKind>& kind : world_.kinds) {
            if (kind) {
                handOutCloth(*kind);
                world_.host.executor->parallelFor(kind->claims.empty() ? 0 : kind->cloth.size(),
                                                  [&](std::size_t slot, std::size_t worker) {
                                                      simulateCloth(kind->cloth[slot], kind->posers[worker]);
                                                  });
                world_.counters.withCloth += kind->claims.size();
            }
        }
        world_.secondsSincePose = 0.0F;
        world_.advanced = false;
        ++world_.frame;
    }

private:
    [[nodiscard]] bool isInSight(const MemberBlock& block, int slot) const {
        return isWithin(frustum_, block, slot) || std::ranges::any_of(view_.alsoWithin, [&](const Frustum& other) {
                   return isWithin(other, block, slot);
               });
    }

    [[nodiscard]] static bool isWithin(const Frustum& frustum, const MemberBlock& block, int slot) {
        const CullingState& state = block.culling[slot];
        const Transform& place = state.placement.transform();
        if (isWithin(frustum, block.bounds[slot], place)) {
            return true;
        }
        // Cloth starts from its skinned shape, so it can be outside the bounds only while it is simulated.
        const SpringSystem* cloth = state.visible ? block.records[slot].cloth : nullptr;
        return cloth != nullptr && frustum.classify(cloth->bounds(), toMatrix(place)) != Containment::Outside;
    }

    [[nodiscard]] static bool isWithin(const Frustum& frustum, const MemberBounds& bounds, const Transform& place) {
        const float scale = place.scale.cwiseAbs().maxCoeff();
        const Containment roughly = frustum.classify(place.translation, bounds.outerRadius * scale);
        if (roughly != Containment::Crossing) {
            return roughly == Containment::Inside;
        }
        // The bounds are a box with round corners, which lies within both a sphere and a larger box.
        const Matrix3x4 toWorld = toMatrix(place);
        const Vector3 half = bounds.half.array() + bounds.radius;
        return frustum.classify(transformPoint(toWorld, bounds.center),
                                (lengthOf(bounds.half) + bounds.radius) * scale) != Containment::Outside &&
               frustum.classify({bounds.center - half, bounds.center + half}, toWorld) != Containment::Outside;
    }

    /// At the nearest place to which what it plays can take it.
    [[nodiscard]] float screenSize(const MemberBlock& block, std::size_t slot) const {
        const Transform& place = block.culling[slot].placement.transform();
        const MemberBounds& bounds = block.bounds[slot];
        const Vector3 toEye = eye_ - place.translation;
        const Vector3 axis = place.rotation.vec();
        const Vector3 across = 2.0F * toEye.cross(axis);
        const Vector3 eye = toEye + place.rotation.w() * across + across.cross(axis); // the rotation has unit length
        // Twice the distance from the box. It has no branch, which members on all sides of the eye would defeat.
        const Vector3 scale = place.scale.cwiseAbs();
        const Vector3 beyond =
            (eye - place.scale.cwiseProduct(bounds.center)).cwiseAbs() - scale.cwiseProduct(bounds.half);
        const Vector3 away = beyond + beyond.cwiseAbs();
        return 2.0F * zoom_ * bounds.size * scale.maxCoeff() / (lengthOf(away) + 2e-18F);
    }

    [[nodiscard]] float lodLevelOf(const MemberBlock& block, std::size_t slot, float size, float bySize) const {
        const CullingState& state = block.culling[slot];
        // To the figure's near side, in the units of the model at rest, so that growing counts as coming nearer.
        const float distance = block.kind->ranges.size * std::max(zoom_ / size - 0.5F, 0.0F);
        return lodLevelByError(baked(*block.kind->core).lod, errorPerDistance_ * distance,
                               state.visible ? state.lodLevel : 0.0F, bySize);
    }

    [[nodiscard]] std::uint8_t stepOf(const CullingState& state, float size) const {
        std::uint8_t step = 0;
        while (step + 1U < view_.steps.size() &&
               size * (state.visible && state.step == step ? stepHysteresis : 1.0F) < view_.steps[step].screenSize) {
            ++step;
        }
        return step;
    }

    /// Gives those who are seen.
    std::uint64_t cull(MemberBlock& block, const MemberBlock& next) const {
        std::uint64_t visible = 0;
        forEachSlot(block.used, [&](std::uint32_t slot) {
            next.prefetchForCulling(slot);
            CullingState& state = block.culling[slot];
            if (state.alwaysPosed || isInSight(block, static_cast<int>(slot))) {
                block.prefetchForPose(slot);
                visible |= std::uint64_t{1} << slot;
            } else {
                state.visible = false;
            }
        });
        return visible;
    }

    void chooseSteps(MemberBlock& block, std::size_t index) const {
        // In a loop of their own, their roots and divisions overlap.
        forEachSlot(block.visible, [&](std::uint32_t slot) { block.screenSizes[slot] = screenSize(block, slot); });
        const bool hasCloth = !block.kind->cloth.empty();
        const bool choosesByError = view_.pixelError && baked(*block.kind->core).lod.count > 0;
        std::uint64_t posed = 0;
        std::uint64_t near = 0;
        for (std::uint64_t slots = block.visible; slots != 0; slots &= slots - 1) {
            const int slot = std::countr_zero(slots);
            CullingState& state = block.culling[slot];
            const float size = block.screenSizes[slot];
            state.step = stepOf(state, size);
            const DetailStep& step = view_.steps[state.step];
            // Neighbours take turns. Its age matters only where its interval has changed.
            const auto turn = static_cast<std::uint32_t>(world_.frame + index * MemberBlock::capacity + slot);
            const std::uint32_t interval = intervals_[state.step];
            const bool due = !state.visible || state.alwaysPosed || state.age + 1U >= interval || turn % interval == 0;
            PlacementHistory& history = block.placements[slot];
            const bool isNew = !state.visible || state.age == ageAfterAJump;
            const Transform& place = state.placement.transform();
            if (isNew || world_.advanced) {
                history.previous = isNew ? place : history.posed;
            }
            history.posed = place;
            if (!state.visible) {
                block.animatorOf(slot).cut();
            }
            state.age = due ? 0 : state.age + 1;
            state.lodLevel = choosesByError ? lodLevelOf(block, slot, size, step.lodLevel) : step.lodLevel;
            state.visible = true;
            const std::uint64_t bit = std::uint64_t{1} << slot;
            posed |= due ? bit : 0;
            near |= hasCloth && state.step == 0 && step.interval == 1 ? bit : 0;
        }
        block.posed = posed;
        block.near = near;
    }

    static void refreshBounds(MemberBlock& block, std::size_t worker) {
        std::uint64_t doubtful = 0;
        forEachSlot(block.used, [&](std::uint32_t slot) {
            const CullingState& state = block.culling[slot];
            GoalWatch& goals = block.goalWatches[slot];
            const std::uint32_t revision = state.watched ? goals.seen : *goals.revision;
            const bool hasNewGoals = std::exchange(goals.seen, revision) != revision;
            doubtful |= std::uint64_t{hasNewGoals || state.changed || state.watched} << slot;
        });
        block.forEachFetching<Animator::evaluateDepths - 1>(
            doubtful, 2, fetchForEvaluate(block), [&](std::uint32_t slot) {
                CullingState& state = block.culling[slot];
                const Animator& animator = block.animatorOf(slot);
                state.layersKey = BoundsKey{animator.mixer().layers()}.value();
                state.changed = !block.kind->meters[worker].measure(
                    block.bounds[slot], animator, state.placement.transform(), block.kind->posers[worker]);
            });
    }

    void poseBlock(MemberBlock& block, std::size_t index, std::size_t worker) const {
        // The next block's state arrives a little with each member that is culled, or else posed. A burst would stall.
        const MemberBlock& next = *world_.blocks[std::min(index + 1, world_.blocks.size() - 1)];
        prefetchBytes(next.goalWatches.data(), sizeof next.goalWatches);
        refreshBounds(block, worker);
        block.visible = view_.cull ? cull(block, next) : block.used;
        chooseSteps(block, index);
        next.prefetchHead();
        BatchPoser& poser = block.kind->posers[worker];
        block.forEachFetching<Animator::evaluateDepths>(block.posed, 1, fetchForEvaluate(block),
                                                        [&](std::uint32_t slot) {
                                                            if (!view_.cull) {
                                                                next.prefetchForCulling(slot);
                                                                next.prefetchForPose(slot);
                                                            }
                                                            addToBatch(block, slot, poser);
                                                            if (poser.isFull()) {
                                                                poser.finish(block.kind->keptBones);
                                                            }
                                                        });
        poser.finish(block.kind->keptBones);
    }

    static void addToBatch(MemberBlock& block, std::uint32_t slot, BatchPoser& poser) {
        const Pose& pose = poser.add({.animator = &block.animatorOf(slot),
                                      .world = &block.culling[slot].placement.transform(),
                                      .palette = shareOfSlot(block.palettes, slot),
                                      .morphWeights = shareOfSlot(block.morphWeights, slot),
                                      .dualQuaternions = shareOfSlot(block.dualQuaternions, slot),
                                      .bones = shareOfSlot(block.keptBones, slot)});
        block.records[slot].scaled = PoseAccess::scaled(pose);
        block.records[slot].nonUniformScale = pose.hasNonUniformScale();
    }

    void gather() {
        world_.counters = {};
        for (Boxed<WorldKind>& kind : world_.kinds) {
            if (kind) {
                kind->visible.resize(0);
                kind->claims.resize(0);
            }
        }
        for (std::size_t index = 0; index < world_.blocks.size(); ++index) {
            Boxed<MemberBlock>& block = world_.blocks[index];
            WorldKind& kind = *block->kind;
            world_.blocks[std::min(index + 2, world_.blocks.size() - 1)]->prefetchHead();
            // By the bits alone, since the members are in other workers' caches.
            MemberBlock& own = *block;
            const CrowdMember** const list = kind.visible.begin();
            auto count = static_cast<std::uint32_t>(kind.visible.size());
            forEachSlot(own.visible, [&](std::uint32_t slot) {
                own.visiblePlaces[slot] = count;
                list[count++] = &*own.members[slot];
            });
            kind.visible.resize(count);
            forEachSlot(block->near, [&](std::uint32_t slot) { claimCloth(kind, {block.get(), slot}); });
            world_.counters.visible += std::popcount(block->visible);
            world_.counters.posed += std::popcount(block->posed);
        }
    }

    /// Keeps the largest claims, in order.
    void claimCloth(WorldKind& kind, MemberSlot claimant) const {
        const float onScreen = claimant.block->screenSizes[claimant.slot];
        // Most have no chance, and that shows without reading the member.
        if (kind.claims.size() == kind.cloth.size() && kind.claims.end()[-1].size >= onScreen * stepHysteresis) {
            return;
        }
        const CrowdMember& member = claimant.member();
        const float size = onScreen * (member.cloth() != nullptr ? stepHysteresis : 1.0F);
        const ClothClaim* place = std::partition_point(kind.claims.begin(), kind.claims.end(),
                                                       [&](const ClothClaim& claim) { return claim.size >= size; });
        if (const auto index = static_cast<std::size_t>(place - kind.claims.begin());
            index < kind.cloth.size() && wearsCloth(member)) {
            kind.claims.insert(index) = {size, claimant};
            kind.claims.resize(std::min(kind.claims.size(), kind.cloth.size()));
        }
    }

    static bool wearsCloth(const CrowdMember& member) {
        return std::ranges::any_of(member.meshes(), [&](MeshId mesh) { return hasSprings(member.core().mesh(mesh)); });
    }

    static void handOutCloth(WorldKind& kind) {
        for (ClothSlot& slot : kind.cloth) {
            if (slot.wearer.block != nullptr &&
                std::ranges::find(kind.claims, slot.wearer, &ClothClaim::member) == kind.claims.end()) {
                std::exchange(slot.wearer, {}).record().cloth = nullptr;
            }
        }
        for (const ClothClaim& claim : kind.claims) {
            if (MemberRecord& record = claim.member.record(); record.cloth == nullptr) {
                ClothSlot& slot = *std::ranges::find(kind.cloth, MemberSlot{}, &ClothSlot::wearer);
                slot.wearer = claim.member;
                record.cloth = &*slot.springs;
                record.resetsCloth = true;
            }
        }
    }

    void simulateCloth(ClothSlot& slot, BatchPoser& poser) const {
        if (slot.wearer.block == nullptr) {
            return;
        }
        const CrowdMember& member = slot.wearer.member();
        for (std::uint32_t mesh = 0; mesh < member.core().meshCount(); ++mesh) {
            const bool worn = std::ranges::binary_search(member.meshes(), MeshId{mesh});
            (worn ? slot.physique->attachMesh(MeshId{mesh}) : slot.physique->detachMesh(MeshId{mesh})).value();
        }
        if (std::exchange(slot.wearer.record().resetsCloth, false)) {
            static_cast<void>(slot.springs->teleport(member.placement()));
            slot.springs->reset();
        }
        // Cloth is not in a snapshot. It feels a replay that ends near where it was, and is carried along by any other.
        const Transform& placement = member.placement();
        const Vector3 before = std::exchange(slot.place, placement.translation);
        if (std::exchange(slot.wearer.record().wasRestored, false)) {
            const Bounds rest = member.core().restBounds();
            const float moved = lengthOf(Vector3{placement.translation - before});
            if (moved > 0.1F * (rest.max - rest.min).maxCoeff() * placement.scale.cwiseAbs().maxCoeff()) {
                static_cast<void>(slot.springs->teleport(placement));
            }
        }
        static_cast<void>(slot.springs->setWorldTransform(member.placement()));
        // A wearer is posed in every frame, so these are the bones of the pose that it holds.
        const std::span<const Matrix3x4> bones = poser.bonesOf(member.animator(), &member.placement());
        slot.springs->update(world_.secondsSincePose, *slot.physique, member.deformation(), bones).value();
    }

    WorldState& world_;
    const CrowdView& view_;
    Frustum frustum_;
    Vector3 eye_;
    float zoom_;
    float errorPerDistance_;
    std::array<std::uint8_t, 255> intervals_{}; // by step, for a frame of this length
};

} // namespace

void poseWorld(WorldState& world, const Camera& camera, const CrowdView& view) noexcept {
    WorldPoser{world, camera, view}.run();
}

} // namespace sinew::detail
