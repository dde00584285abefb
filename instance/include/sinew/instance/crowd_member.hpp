#pragma once

#include <sinew/instance/precise_transform.hpp>
#include <sinew/mixer/animator.hpp>
#include <sinew/physique/spring_system.hpp>

namespace sinew {

namespace detail {
struct MemberBlock;

/// All that culling reads and writes. Neighbours keep it side by side, so that it streams through the cache.
struct CullingState {
    PreciseTransform placement;
    float lodLevel = 1.0F;
    std::uint8_t step = 0;
    std::uint8_t age = 0; // of its pose, in frames
    bool visible = false;
    bool alwaysPosed = false;
    // So that culling need not read the animator of a member who plays on as before.
    bool changed = true;         // since its bounds were measured
    bool watched = false;        // the caller may hold a part of its animator, and change that at any time
    std::uint64_t layersKey = 0; // of its mixer, when that was last looked at
};

} // namespace detail

/// One CoreModel of a CrowdWorld, numbered from 0 in the order added. A removed kind's number is not used again.
/// Like an AnimationId it is an index, so worlds that add the same models in the same order agree on it.
enum class KindId : std::uint32_t {};
/// A member of one CrowdWorld. It goes stale when the member is removed, and no other world knows it. MemberId{} names
/// none.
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

    /// All of its animation state. An animator or a mixer that is assigned here must be of core(), or else the member
    /// stands in the rest pose.
    [[nodiscard]] Animator& animator() noexcept {
        culling_->watched = true;
        return animator_;
    }
    [[nodiscard]] const Animator& animator() const noexcept { return animator_; }
    /// The clips that are playing, with their clocks, events and root motion. Culling learns of a change that is made
    /// through a reference from an earlier frame at the next CrowdWorld::advance().
    [[nodiscard]] Mixer& mixer() noexcept {
        culling_->changed = true;
        return animator_.mixer();
    }
    [[nodiscard]] const Mixer& mixer() const noexcept { return animator_.mixer(); }
    /// Changes to single bones. Like the next two, it is allocated when it is first asked for, which may fail.
    Result<BoneOverrides*> overrides() { return animator().overrides(); }
    /// IK goals. They are in world space, whatever their setWorldTransform() says.
    Result<IkGoals*> ik();
    /// Morph weights set by hand, beneath those that clips give.
    Result<Morpher*> morpher() { return animator().morpher(); }

    /// From model space to the world, to the nearest floats.
    [[nodiscard]] const Transform& placement() const noexcept { return culling_->placement.transform(); }
    /// The same as the world keeps it, so that root motion adds up without drift however far from the origin.
    [[nodiscard]] const PreciseTransform& precisePlacement() const noexcept { return culling_->placement; }
    /// A coordinate or a rotation that equals placement()'s stays as precise as it was. Fails for a scale of 0 or a
    /// number that is not finite.
    Result<void> setPlacement(const Transform& placement) { return culling_->placement.set(placement); }
    /// Sets the placement as a jump: the member is posed at the next chance, its cloth starts again, and it has no
    /// motion since the last frame.
    Result<void> teleport(const Transform& placement);

    /// The meshes that it wears: at first, those that a new Model has attached.
    [[nodiscard]] std::span<const MeshId> meshes() const noexcept;
    /// Fails for an unknown mesh. They are kept in the order of their ids, each once.
    Result<void> setMeshes(std::span<const MeshId> meshes);
    /// Which of the model's sets of materials it wears: at first, set 0.
    [[nodiscard]] MaterialSetId materialSet() const noexcept;
    Result<void> setMaterialSet(MaterialSetId set);

    /// If set, it is never culled and is posed in every frame, at its step's LOD level: for the player.
    void setAlwaysPosed(bool always) noexcept { culling_->alwaysPosed = always; }
    [[nodiscard]] bool isAlwaysPosed() const noexcept { return culling_->alwaysPosed; }

    /// How many bytes saveSnapshot() would now write.
    [[nodiscard]] std::size_t snapshotSize() const noexcept;
    /// Writes the animator, the material set and the placement, and gives the size. Its meshes are not saved, nor is
    /// anything that depends on the camera, such as its cloth. Fails if the span is too short. Does not allocate.
    Result<std::size_t> saveSnapshot(std::span<std::byte> bytes) const;
    /// Takes the snapshot of any member of a Crowd or CrowdWorld of the same core model, less any cloth. From there on,
    /// the same calls give the same bits. A snapshot without a placement, such as a Crowd's, leaves the member where it
    /// is. Any bytes are safe to pass.
    Result<void> restoreSnapshot(std::span<const std::byte> bytes);

    // What the world's last pose() left.

    [[nodiscard]] bool isVisible() const noexcept { return culling_->visible; }
    /// The pose that it holds, in model space, with dual quaternions if its kind is skinned with those. It may be some
    /// frames old, and is empty while the member is not visible.
    [[nodiscard]] Deformation deformation() const noexcept;
    /// The bones of the pose that it holds, in model space, by BoneId. It is empty unless the member is visible and
    /// KindOptions::keepBones is set.
    [[nodiscard]] std::span<const Matrix3x4> bones() const noexcept;
    /// Its placement in the frame before, for motion vectors; Animator::previousPalette() goes with it. A frame begins
    /// with CrowdWorld::advance(). After a teleport, or if it was not visible then, it is its placement in this one.
    [[nodiscard]] const Transform& previousPlacement() const noexcept;
    /// Whether the pose that it holds turns a submesh inside out, so that its triangles' fronts are their clockwise
    /// sides. A mirror in placement() is no part of this. False while the member is not visible; aborts for an unknown
    /// submesh.
    [[nodiscard]] bool isMirrored(MeshId mesh, std::size_t submeshIndex) const noexcept;
    /// Whether the last CrowdWorld::pose() renewed deformation(), so that a copy of that must be renewed too.
    [[nodiscard]] bool isFresh() const noexcept { return culling_->visible && culling_->age == 0; }
    /// The level of detail that CrowdWorld::pose() chose for it, from 1 for full detail down to 0.
    [[nodiscard]] float lodLevel() const noexcept { return culling_->lodLevel; }
    /// Null unless its cloth is simulated.
    [[nodiscard]] const SpringSystem* cloth() const noexcept;

    std::uint64_t userData = 0; ///< Yours: sinew never reads it.

private:
    detail::MemberBlock* block_;
    detail::CullingState* culling_;
    std::size_t slot_;
    Animator animator_;
};

} // namespace sinew
