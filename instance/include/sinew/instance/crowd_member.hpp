#pragma once

#include <sinew/mixer/bone_overrides.hpp>
#include <sinew/mixer/ik_goals.hpp>
#include <sinew/mixer/mixer.hpp>
#include <sinew/physique/spring_system.hpp>

namespace sinew {

namespace detail {
struct MemberBlock;
struct MemberControls;
class WorldPoser;
struct WorldState;

/// All that culling reads and writes. Neighbours keep it side by side, so that it streams through the cache.
struct MemberSpot {
    Transform placement;
    float lodLevel = 1.0F;
    std::uint8_t step = 0;
    std::uint8_t age = 0; // of its pose, in frames
    bool visible = false;
    bool alwaysPosed = false;
};

} // namespace detail

/// One CoreModel of a CrowdWorld, numbered from 0 in the order added.
enum class KindId : std::uint32_t {};
/// A member of one CrowdWorld. It goes stale when the member is removed; MemberId{} names none.
enum class MemberId : std::uint64_t {};

/// One character of a CrowdWorld, which stays at its address until it is removed. Between the world's own calls,
/// separate members may be used on separate threads.
class SINEW_API CrowdMember {
public:
    /// For the world's own use.
    CrowdMember(detail::MemberBlock& block, std::size_t slot) noexcept;
    CrowdMember(const CrowdMember&) = delete;
    CrowdMember& operator=(const CrowdMember&) = delete;
    ~CrowdMember();

    [[nodiscard]] MemberId id() const noexcept;
    [[nodiscard]] KindId kind() const noexcept;
    [[nodiscard]] const CoreModel& core() const noexcept;

    /// Whatever is assigned to it must be a mixer of core(), or else the member stands in the rest pose.
    [[nodiscard]] Mixer& mixer() noexcept { return mixer_; }
    [[nodiscard]] const Mixer& mixer() const noexcept { return mixer_; }
    /// A member gets both when either is first asked for. IK goals are in world space, whatever their
    /// setWorldTransform() says.
    Result<BoneOverrides*> overrides();
    Result<IkGoals*> ik();

    /// From model space to the world.
    [[nodiscard]] const Transform& placement() const noexcept { return spot_->placement; }
    /// Fails for a scale of 0 or a number that is not finite.
    Result<void> setPlacement(const Transform& placement);
    /// The same, but it is posed at the next chance, and its cloth starts again.
    Result<void> teleport(const Transform& placement);

    /// At first, those that a new Model has attached.
    [[nodiscard]] std::span<const MeshId> meshes() const noexcept;
    /// Fails for an unknown mesh. They are kept in the order of their ids, each once.
    Result<void> setMeshes(std::span<const MeshId> meshes);
    [[nodiscard]] MaterialSetId materialSet() const noexcept { return materialSet_; }
    Result<void> setMaterialSet(MaterialSetId set);

    /// If set, it is never culled and is posed in every frame, at its step's LOD level: for the player, or a ragdoll
    /// that leaves its bounds.
    void setAlwaysPosed(bool always) noexcept { spot_->alwaysPosed = always; }
    [[nodiscard]] bool isAlwaysPosed() const noexcept { return spot_->alwaysPosed; }

    /// The same bytes as a Crowd's member has. Its placement and meshes are no part of them.
    [[nodiscard]] std::size_t snapshotSize() const noexcept;
    Result<std::size_t> saveSnapshot(std::span<std::byte> bytes) const;
    Result<void> restoreSnapshot(std::span<const std::byte> bytes);

    // What the world's last pose() left.

    [[nodiscard]] bool isVisible() const noexcept { return spot_->visible; }
    /// In model space. It may be some frames old, and is empty while the member is not visible.
    [[nodiscard]] Deformation deformation() const noexcept;
    /// Whether that pose turns a submesh inside out: see sinew::isMirrored(). A mirror in placement() is no part of
    /// this. False while the member is not visible; aborts for an unknown submesh.
    [[nodiscard]] bool isMirrored(MeshId mesh, std::size_t submeshIndex) const noexcept;
    /// Whether that pose() made it, so that a copy of it must be renewed.
    [[nodiscard]] bool isFresh() const noexcept { return spot_->visible && spot_->age == 0; }
    [[nodiscard]] float lodLevel() const noexcept { return spot_->lodLevel; }
    /// Null unless its cloth is simulated.
    [[nodiscard]] const SpringSystem* cloth() const noexcept { return cloth_; }

    std::uint64_t userData = 0; ///< Yours.

private:
    friend class detail::WorldPoser;
    friend struct detail::WorldState;
    friend struct detail::InstanceState;

    Result<detail::MemberControls*> makeControls();

    detail::MemberBlock* block_;
    detail::MemberSpot* spot_;
    detail::Buffer<detail::MemberControls> controls_; // one or none
    const SpringSystem* cloth_ = nullptr;

    MaterialSetId materialSet_{};
    std::uint32_t meshCount_ = 0;

    std::uint8_t slot_;
    bool teleported_ = false; // since its cloth was last moved

    bool overridden_ = false; // its overrides have been handed out or restored, so they need advancing
    Mixer mixer_;
};

} // namespace sinew
