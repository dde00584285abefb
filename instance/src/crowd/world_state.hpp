#pragma once

#include "crowd/member_posing.hpp"

#include <core/baked/model.hpp>
#include <core/base/list.hpp>
#include <core/base/prefetch.hpp>
#include <core/base/state_stream.hpp>
#include <core/math/rotations.hpp>
#include <sinew/instance/crowd_world.hpp>

#include <bit>

namespace sinew::detail {

/// Cheaper than making the matrix. The rotation has unit length.
inline Vector3 placedPoint(const Transform& placement, const Vector3& point) {
    return placement.translation + rotate(placement.rotation, placement.scale.cwiseProduct(point));
}

/// Cloth that the nearest members take turns with.
struct ClothSlot {
    std::optional<SpringSystem> springs;
    std::optional<Physique> physique; // with its wearer's meshes
    CrowdMember* wearer = nullptr;
};

struct ClothClaim {
    float size = 0.0F; // on the screen
    CrowdMember* member = nullptr;
};

struct WorldKind {
    std::shared_ptr<const CoreModel> core;
    KindId id{};
    Allocator* allocator = nullptr;
    bool rootMotion = true;
    float size = 1.0F;
    Vector3 center = Vector3::Zero(); // of the rest pose
    float reach = 0.0F;               // from the origin to the furthest corner of any of the boxes below
    Bounds restBounds;                // these have the margin
    Buffer<Bounds> clipBounds;
    List<MeshId> defaultMeshes;
    Buffer<MemberScratch> scratch;
    Buffer<ClothSlot> cloth;
    List<ClothClaim> claims;        // with room for one more than `cloth`
    List<std::uint32_t> openBlocks; // those with a free slot, with room for all
    std::size_t blockCount = 0;
    List<const CrowdMember*> visible; // with room for all
};

[[nodiscard]] bool hasSprings(const CoreMesh& mesh) noexcept;
Result<void> buildKind(WorldKind& kind, const KindOptions& options, const CrowdOptions& host);

/// Members of one kind, which never move. A block is also one task for the executor.
struct MemberBlock {
    static constexpr std::size_t capacity = 64;

    /// Calls visit(member) for each bit of `slots`.
    template <typename Visit>
    void forEach(std::uint64_t slots, const Visit& visit) {
        for (; slots != 0; slots &= slots - 1) {
            visit(*members[std::countr_zero(slots)]);
        }
    }

    /// The same, but fetch(member, depth) is called for the members ahead, with depths from 0 up to `Depths` as they
    /// come
    /// nearer. So each pointer has arrived before it is followed, and the waiting overlaps the work.
    template <int Depths, typename Fetch, typename Visit>
    void forEachFetching(std::uint64_t slots, int lead, const Fetch& fetch, const Visit& visit) {
        std::array<CrowdMember*, capacity> list; // NOLINT(*-member-init): filled before use
        int count = 0;
        forEach(slots, [&](CrowdMember& member) { list[count++] = &member; });
        for (int next = -Depths * lead; next < count; ++next) {
            for (int depth = 0; depth < Depths; ++depth) {
                if (const int ahead = next + (Depths - depth) * lead; ahead >= 0 && ahead < count) {
                    fetch(*list[ahead], depth);
                }
            }
            if (next >= 0) {
                visit(*list[next]);
            }
        }
    }

    WorldKind* kind = nullptr;
    std::uint32_t index = 0;
    // A bit for each slot.
    std::uint64_t used = 0;
    std::uint64_t visible = 0;
    std::uint64_t posed = 0;
    std::uint64_t near = 0; // in the first step
    Buffer<Matrix3x4> palettes;
    Buffer<float> morphWeights;
    Buffer<MeshId> meshes;
    std::array<std::uint32_t, capacity> generations{};
    std::array<std::uint32_t, capacity> places{};        // in WorldState::members
    std::array<std::uint32_t, capacity> visiblePlaces{}; // in WorldKind::visible
    std::array<MemberSpot, capacity> spots;
    std::array<std::optional<CrowdMember>, capacity> members;
};

/// A slot's part of an array that has equally much for each.
template <typename T>
std::span<T> shareOfSlot(Buffer<T>& all, std::size_t slot) {
    const std::size_t each = all.size() / MemberBlock::capacity;
    return {all.data() + slot * each, each};
}

struct WorldState {
    Result<CrowdMember*> add(WorldKind& kind, const Transform& placement);
    void remove(CrowdMember& member) noexcept;
    [[nodiscard]] CrowdMember* find(MemberId id) noexcept;
    static void advance(CrowdMember& member, float seconds) noexcept;
    /// Into the scratch's bones.
    static void blend(CrowdMember& member, MemberScratch& scratch, std::span<float> morphWeights) noexcept;

    CrowdOptions host;
    List<Buffer<WorldKind>> kinds;    // one in each
    List<Buffer<MemberBlock>> blocks; // likewise
    List<CrowdMember*> members;
    std::uint64_t frame = 0;
    float clothSeconds = 0.0F; // since the last pose
    CrowdCounters counters;

private:
    Result<void> addBlock(WorldKind& kind);
};

/// `view` and `camera` are valid.
void poseWorld(WorldState& world, const Camera& camera, const CrowdView& view) noexcept;

} // namespace sinew::detail
