#pragma once

#include <sinew/core/executor.hpp>
#include <sinew/mixer/animator.hpp>
#include <sinew/physique/physique.hpp>
#include <sinew/physique/spring_system.hpp>

namespace sinew {

namespace detail {
class BatchPoser;
struct Cloth;
} // namespace detail

/// What a crowd takes from its host. Both must outlive the crowd.
struct CrowdOptions {
    Executor* executor = nullptr;   ///< Null runs on the calling thread.
    Allocator* allocator = nullptr; ///< Null for the default.
};

/// The caller's memory for a whole crowd's poses, member after member. Only the palettes are needed: posing fills each
/// of the other spans unless it is empty.
struct CrowdPoses {
    /// core().paletteSize() matrices for each member. A large buffer is written faster if aligned to 16 bytes.
    std::span<Matrix3x4> palettes;
    /// core().morphCount() weights for each member, which you may change before skinning. If it is empty, the crowd
    /// skins with the weights of its last pose.
    std::span<float> morphWeights;
    /// Each member's bones in model space, by BoneId, for sockets and hit boxes.
    std::span<Matrix3x4> bones;
    /// Each member's palette as dual quaternions, whatever the skinning method.
    std::span<DualQuaternion> dualQuaternions;
    /// The last frame's, laid out as `palettes` and `morphWeights` are. They need Crowd::setKeepPreviousPalette().
    std::span<Matrix3x4> previousPalettes;
    std::span<float> previousMorphWeights;
};

/// Many light instances of one CoreModel, processed in batches; CrowdWorld adds places, culling and levels of detail.
/// A member is an Animator and a material set, and its palette lives only in the caller's buffer. Results do not depend
/// on the executor, and equal a Model's bit for bit. Advancing, posing and skinning never allocate.
///
/// A call that gives a Result fails for a member that is not below size(), or a buffer that is too small, and then
/// changes nothing. The others abort for an unknown member.
class SINEW_API Crowd {
public:
    /// Aborts if `core` is null or memory runs out; create() reports those instead.
    Crowd(const std::shared_ptr<const CoreModel>& core, std::size_t size, const CrowdOptions& options = {});
    static Result<Crowd> create(const std::shared_ptr<const CoreModel>& core, std::size_t size,
                                const CrowdOptions& options = {});

    Crowd(Crowd&& other) noexcept;
    Crowd& operator=(Crowd&& other) noexcept;
    ~Crowd();

    [[nodiscard]] const CoreModel& core() const noexcept { return *core_; }
    [[nodiscard]] const std::shared_ptr<const CoreModel>& sharedCore() const noexcept { return core_; }
    /// Moves to a model that extend() made from this one, keeping all state. Your buffers may need to grow.
    Result<void> setCore(const std::shared_ptr<const CoreModel>& core);

    [[nodiscard]] std::size_t size() const noexcept { return members_.empty() ? 0 : size_; }
    /// Members below the new size keep their state. References to animators and mixers do not survive. Like a
    /// std::vector it keeps spare room, so adding members one at a time is cheap.
    Result<void> resize(std::size_t size);

    /// All of a member's animation state. An animator or a mixer that is assigned here must be of this crowd's core, or
    /// else the member stands in the rest pose.
    [[nodiscard]] Animator& animator(std::size_t member) noexcept { return members_[checked(member)].animator; }
    [[nodiscard]] const Animator& animator(std::size_t member) const noexcept {
        return members_[checked(member)].animator;
    }
    /// The clips that a member plays, with their clocks, events and root motion.
    [[nodiscard]] Mixer& mixer(std::size_t member) noexcept { return animator(member).mixer(); }
    [[nodiscard]] const Mixer& mixer(std::size_t member) const noexcept { return animator(member).mixer(); }

    /// A member's changes to single bones, its IK goals, and its morph weights set by hand. Each is allocated when it
    /// is first asked for, and stays at its address until the member is resized away.
    Result<BoneOverrides*> overrides(std::size_t member);
    Result<IkGoals*> ik(std::size_t member);
    Result<Morpher*> morpher(std::size_t member);

    /// Lets one member's springs swing, from the next pose on. If its cloth is on already, this changes the options.
    Result<void> enableCloth(std::size_t member, const ClothOptions& options = {});
    void disableCloth(std::size_t member) noexcept;
    /// For wind, colliders and motion in the world; null while that member's cloth is off.
    [[nodiscard]] SpringSystem* cloth(std::size_t member) noexcept;
    [[nodiscard]] const SpringSystem* cloth(std::size_t member) const noexcept;

    /// Makes every member, and those added later, keep the last frame's palette and morph weights, or stop doing so.
    /// That takes two palettes of memory for each.
    Result<void> setKeepPreviousPalette(bool keep);

    /// How many bytes saveSnapshot() would now write for that member.
    [[nodiscard]] std::size_t snapshotSize(std::size_t member) const noexcept;
    /// Writes the member's animator, cloth and material set, and gives the size. Does not allocate.
    Result<std::size_t> saveSnapshot(std::size_t member, std::span<std::byte> bytes) const;
    /// Takes the snapshot of any member of a Crowd or CrowdWorld of the same core model, less any placement. From there
    /// on, the same calls give the same bits. Any bytes are safe to pass.
    Result<void> restoreSnapshot(std::size_t member, std::span<const std::byte> bytes);

    /// Chooses which of the model's sets of materials a member wears; at first it is set 0.
    Result<void> setMaterialSet(std::size_t member, MaterialSetId set);
    [[nodiscard]] MaterialSetId materialSet(std::size_t member) const noexcept {
        return members_[checked(member)].materialSet;
    }

    /// The meshes that every member wears, and the layout of one member's vertices.
    [[nodiscard]] const Physique& physique() const noexcept { return physique_; }
    Result<void> attachMesh(MeshId mesh) { return physique_.attachMesh(mesh); }
    Result<void> detachMesh(MeshId mesh);

    /// For all members: from 1, full detail, down to 0, the least that each submesh offers.
    Result<void> setLodLevel(float level) { return physique_.setLodLevel(level); }
    /// For all members. A new crowd is skinned linearly.
    Result<void> setSkinningMethod(SkinningMethod method);
    [[nodiscard]] SkinningMethod skinningMethod() const noexcept { return method_; }

    /// advance() and pose() in one pass over the members.
    Result<void> update(float seconds, const CrowdPoses& poses);
    /// Moves every member's clocks and weights.
    void advance(float seconds);
    /// Poses every member, and moves its cloth.
    Result<void> pose(const CrowdPoses& poses);
    /// One member's part of what pose() wrote into `poses`, as Physique and shaders take it. It has dual quaternions
    /// if they are the skinning method and `poses` holds them.
    Result<Deformation> deformation(std::size_t member, const CrowdPoses& poses) const;

    /// Writes physique().vertexCount() vertices for each member, member after member.
    Result<void> skin(const CrowdPoses& poses, const SkinTargets& targets);
    /// update() and skin() in one pass, while each palette is still in the cache.
    Result<void> update(float seconds, const CrowdPoses& poses, const SkinTargets& targets);

private:
    struct Member {
        Member(const std::shared_ptr<const CoreModel>& core, Allocator* allocator) noexcept
            : animator(core, *allocator) {}

        Animator animator;
        MaterialSetId materialSet{};
        bool nonUniformScale = false; // in its last pose
    };
    struct Pass;

    Crowd(std::shared_ptr<const CoreModel> core, Physique physique, const CrowdOptions& options) noexcept;
    [[nodiscard]] std::size_t checked(std::size_t member) const noexcept {
        return detail::checkedIndex("member", member, size());
    }
    Result<void> reserveCloth();
    [[nodiscard]] const detail::Cloth* clothOf(std::size_t member) const noexcept;
    [[nodiscard]] detail::Cloth* clothOf(std::size_t member) noexcept;
    void save(std::size_t member, detail::StateWriter& out) const noexcept;

    [[nodiscard]] Result<void> checkPoses(const CrowdPoses& poses) const;
    [[nodiscard]] Deformation deformationOf(std::size_t member, const CrowdPoses& poses) const noexcept;
    Result<void> run(const Pass& pass);
    void advanceMember(std::size_t member, float seconds) noexcept;
    void poseMembers(std::size_t first, std::size_t count, const Pass& pass, Destination destination,
                     detail::BatchPoser& poser) noexcept;
    void finishPose(std::size_t member, std::size_t lane, const CrowdPoses& poses, detail::BatchPoser& poser) noexcept;
    void skinMember(std::size_t member, const Pass& pass, Destination destination,
                    detail::BatchPoser& poser) const noexcept;

    std::shared_ptr<const CoreModel> core_;
    Physique physique_;
    Executor* executor_;
    Allocator* allocator_;
    detail::Buffer<Member> members_;                     // those from size_ on are as new
    std::size_t size_ = 0;                               // stale once moved from
    detail::Buffer<float> morphWeights_;                 // of the last pose, for all of members_
    detail::Buffer<detail::Boxed<detail::Cloth>> cloth_; // for the first members, and empty until one has any
    detail::Buffer<detail::BatchPoser> posers_;          // one for each worker
    SkinningMethod method_ = SkinningMethod::Linear;
    bool keepsPreviousPalette_ = false;
};

} // namespace sinew
