#pragma once

#include "crowd/batch_poser.hpp"
#include "crowd/bounds/member_bounds.hpp"

#include <core/base/list.hpp>
#include <core/base/prefetch.hpp>
#include <core/base/slot_pool.hpp>
#include <core/math/rotations.hpp>
#include <sinew/instance/crowd_world.hpp>

#include <bit>
#include <utility>

namespace sinew::detail {

struct MemberBlock;
struct MemberRecord;

/// Where a member lies.
struct MemberSlot {
    MemberBlock* block = nullptr;
    std::uint32_t slot = 0;

    [[nodiscard]] CrowdMember& member() const noexcept;
    [[nodiscard]] MemberRecord& record() const noexcept;
    bool operator==(const MemberSlot&) const = default;
};

/// Cloth that the nearest members take turns with.
struct ClothSlot {
    std::optional<SpringSystem> springs;
    std::optional<Physique> physique; // with its wearer's meshes
    MemberSlot wearer;                // without a block while it is free
    Vector3 place = Vector3::Zero();  // of its wearer, at the last step
};

struct ClothClaim {
    float size = 0.0F; // on the screen
    MemberSlot member;
};

/// How to find a bone in a pose that is held. Most come back out of the palette, so only the others are kept.
struct BoneSource {
    bool kept = true;
    std::uint32_t index = 0;                // among the kept bones, or else in the palette
    Matrix3x4 bind = Matrix3x4::Identity(); // undoes that slot's inverse bind
};

struct WorldKind {
    std::shared_ptr<const CoreModel> core;
    KindId id{};
    Allocator* allocator = nullptr;
    bool rootMotion = true;
    bool keepsAllBones = false;
    bool keepsPreviousPalette = false;
    SkinningMethod skinning = SkinningMethod::Linear;
    ModelRanges ranges;
    List<MeshId> defaultMeshes;
    List<std::uint32_t> keptBones;
    Buffer<BoneSource> boneSources; // by BoneId
    Buffer<std::uint32_t> allSlots; // 0, 1, 2, ...
    Buffer<BatchPoser> posers;      // one for each worker
    Buffer<BoundsMeter> meters;     // likewise
    Buffer<ClothSlot> cloth;
    List<ClothClaim> claims;       // with room for one more than `cloth`
    List<MemberBlock*> openBlocks; // those with a free slot, with room for all
    std::size_t blockCount = 0;
    List<const CrowdMember*> visible; // with room for all
};

[[nodiscard]] bool hasSprings(const CoreMesh& mesh) noexcept;
Result<void> buildKind(WorldKind& kind, const KindOptions& options, const CrowdOptions& host);

/// What a member has besides its animator, and culling does not read.
struct MemberRecord {
    MemberId id{};
    const SpringSystem* cloth = nullptr;
    MaterialSetId materialSet{};
    std::uint32_t meshCount = 0;
    std::uint32_t place = 0;      // in WorldState::members
    bool resetsCloth = false;     // it has teleported since its cloth was last moved
    bool wasRestored = false;     // from a snapshot, likewise
    bool scaled = false;          // in the pose that it holds
    bool nonUniformScale = false; // likewise
};

/// Thousands may have IK goals, so culling reads one number of each, and not the goals.
struct GoalWatch {
    static constexpr std::uint32_t withoutGoals = 0;

    const std::uint32_t* revision = &withoutGoals; // not to be followed once the member is a watched one
    std::uint32_t seen = withoutGoals;
};

struct PlacementHistory {
    Transform posed; // at the last pose()
    Transform previous;
};

/// CullingState::age after a jump. It is too great for any interval, so the next pose() renews the pose, with no
/// motion.
inline constexpr std::uint8_t ageAfterAJump = 255;

template <typename Visit>
void forEachSlot(std::uint64_t slots, const Visit& visit) {
    for (; slots != 0; slots &= slots - 1) {
        visit(static_cast<std::uint32_t>(std::countr_zero(slots)));
    }
}

/// Members of one kind, which never move. A block is also one task for the executor.
struct MemberBlock {
    static constexpr std::size_t capacity = 64;

    /// For the world's own use, which unlike the caller's does not make the member a watched one.
    [[nodiscard]] Animator& animatorOf(std::size_t slot) noexcept {
        return const_cast<Animator&>(std::as_const(*members[slot]).animator());
    }

    /// Calls visit(slot) for each bit of `slots`, and fetch(slot, depth) for the members ahead, with depths from 0
    /// up to `Depths` as they come nearer. So each pointer has arrived before it is followed, and the waiting overlaps
    /// the work.
    template <int Depths, typename Fetch, typename Visit>
    void forEachFetching(std::uint64_t slots, int lead, const Fetch& fetch, const Visit& visit) {
        std::array<std::uint32_t, capacity> list; // NOLINT(*-member-init): filled before use
        int count = 0;
        forEachSlot(slots, [&](std::uint32_t slot) { list[count++] = slot; });
        constexpr std::size_t animatorLines = (sizeof(Animator) + cacheLineBytes - 1) / cacheLineBytes + 1;
        const auto fetchAt = [&](int place, int depth) {
            if (static_cast<unsigned>(place) < static_cast<unsigned>(count)) {
                depth < 0 ? prefetchAhead<animatorLines>(&animatorOf(list[place]), 0) : fetch(list[place], depth);
            }
        };
        for (int next = count > 0 ? -(Depths + 1) * lead : 0; next < count; ++next) {
            [&]<int... Depth>(std::integer_sequence<int, Depth...> /*depths*/) {
                (fetchAt(next + (Depths + 1 - Depth) * lead, Depth - 1), ...);
            }
            (std::make_integer_sequence<int, Depths + 1>{});
            if (next >= 0) {
                visit(list[next]);
            }
        }
    }

    /// All that lies before `culling`.
    void prefetchHead() const noexcept {
        prefetchBytes(this, static_cast<std::size_t>(reinterpret_cast<const std::byte*>(&culling) -
                                                     reinterpret_cast<const std::byte*>(this)));
    }

    // What those two steps read and write of a slot, beside its animator. Another worker may be posing the block.
    [[gnu::always_inline]] void prefetchForCulling(std::size_t slot) const noexcept {
        prefetchAhead<2>(&culling[slot], 0);
        prefetchAhead<1>(&bounds[slot], 0);
        prefetchAhead<1>(goalWatches[slot].revision, 0);
    }
    [[gnu::always_inline]] void prefetchForPose(std::size_t slot) const noexcept {
        prefetchAhead<2>(&placements[slot], 0);
        prefetchAhead<1>(&records[slot], 0);
    }

    WorldKind* kind = nullptr;
    // A bit for each slot.
    std::uint64_t used = 0;
    std::uint64_t visible = 0;
    std::uint64_t posed = 0;
    std::uint64_t near = 0;      // in the first step
    std::uint64_t withParts = 0; // at the last advance(); only a hint, for fetching ahead
    // Equally much for each slot.
    Buffer<Matrix3x4> palettes;
    Buffer<float> morphWeights;
    Buffer<DualQuaternion> dualQuaternions;
    Buffer<Matrix3x4> keptBones;
    Buffer<MeshId> meshes;
    std::array<std::uint32_t, capacity> visiblePlaces{}; // in WorldKind::visible
    std::array<float, capacity> screenSizes{};           // of those who are visible
    std::array<CullingState, capacity> culling;
    std::array<MemberBounds, capacity> bounds;
    std::array<GoalWatch, capacity> goalWatches;
    std::array<PlacementHistory, capacity> placements;
    std::array<MemberRecord, capacity> records;
    std::array<std::optional<CrowdMember>, capacity> members;
};

inline CrowdMember& MemberSlot::member() const noexcept {
    return *block->members[slot];
}

inline MemberRecord& MemberSlot::record() const noexcept {
    return block->records[slot];
}

/// A slot's part of an array that has equally much for each.
template <typename T>
std::span<T> shareOfSlot(Buffer<T>& all, std::size_t slot) {
    const std::size_t each = all.size() / MemberBlock::capacity;
    return {all.data() + slot * each, each};
}

/// A visible member, in the order of writeInstances().
struct InstanceEntry {
    KindId kind{};
    std::uint32_t order = 0; // in which it was found, so that sorting has one outcome
    std::uint64_t key = 0;   // equal for all that look alike
    MemberSlot member;
    std::size_t firstFloat = 0;
};

struct WorldState {
    /// Without a block for an unknown id.
    [[nodiscard]] MemberSlot find(MemberId id) const noexcept;
    Result<CrowdMember*> add(WorldKind& kind, const Transform& placement);
    void remove(MemberSlot member) noexcept;
    /// Of one kind, or with null of all.
    void freeEmptyBlocks(const WorldKind* only) noexcept;

    CrowdOptions host;
    List<Boxed<WorldKind>> kinds; // by KindId; empty once removed
    List<Boxed<MemberBlock>> blocks;
    SlotPool<MemberSlot, MemberId> ids;
    List<CrowdMember*> members;
    std::uint64_t frame = 0;
    float secondsSincePose = 0.0F; // forward or back
    bool advanced = false;         // since then, which begins a new frame for the previous placements
    CrowdCounters counters;

    // What the last writeInstances() gave.
    List<InstanceEntry> instances;
    List<const CrowdMember*> instanceMembers;
    List<InstanceBatch> instanceBatches;

private:
    Result<void> addBlock(WorldKind& kind);
};

/// Moves every member's animator, and its placement by its root motion.
void advanceWorld(WorldState& world, float seconds) noexcept;
/// `view` and `camera` are valid.
void poseWorld(WorldState& world, const Camera& camera, const CrowdView& view) noexcept;

} // namespace sinew::detail
