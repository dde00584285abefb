#pragma once

#include <sinew/core/executor.hpp>
#include <sinew/mixer/bone_overrides.hpp>
#include <sinew/mixer/ik_goals.hpp>
#include <sinew/mixer/mixer.hpp>
#include <sinew/physique/physique.hpp>

namespace sinew {

namespace detail {
class BatchPoser;
struct MemberControls;
struct MemberScratch;
} // namespace detail

/// Both must outlive the crowd.
struct CrowdOptions {
    Executor* executor = nullptr;   ///< Null runs on the calling thread.
    Allocator* allocator = nullptr; ///< Null for the default.
};

/// The caller's memory for a whole crowd's poses, member after member.
struct CrowdPoses {
    /// core().paletteSize() matrices for each member. A large buffer is written faster if aligned to 16 bytes.
    std::span<Matrix3x4> palettes;
    /// core().morphCount() weights for each member, which posing takes from the clips and you may change before
    /// skinning. If it is empty, every member has the default weights.
    std::span<float> morphWeights;
};

/// Many light instances of one CoreModel, processed in batches; CrowdWorld adds places, culling and levels of detail.
/// A member is a Mixer and a material set; its pose
/// lives only in the caller's buffer. Results do not depend on the executor, and equal a Model's bit for bit.
/// Advancing, posing and skinning never allocate. Calls that write fail, changing nothing, if a buffer is too small.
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
    /// Members below the new size keep their state. References to mixers do not survive. Like a std::vector it
    /// keeps spare room, so adding members one at a time is cheap.
    Result<void> resize(std::size_t size);

    /// Aborts for an unknown member. Whatever is assigned to it must be a mixer of this crowd's core, or else
    /// the member stands in the rest pose.
    [[nodiscard]] Mixer& mixer(std::size_t member) noexcept { return members_[checked(member)].mixer; }
    [[nodiscard]] const Mixer& mixer(std::size_t member) const noexcept { return members_[checked(member)].mixer; }

    /// As a Model's. A member gets both when either is first asked for, and they stay at their address.
    Result<BoneOverrides*> overrides(std::size_t member);
    Result<IkGoals*> ik(std::size_t member);

    /// As a Model's, of the member's mixer, overrides, IK goals and material set. `member` must be below size().
    [[nodiscard]] std::size_t snapshotSize(std::size_t member) const noexcept;
    Result<std::size_t> saveSnapshot(std::size_t member, std::span<std::byte> bytes) const;
    Result<void> restoreSnapshot(std::size_t member, std::span<const std::byte> bytes);

    Result<void> setMaterialSet(std::size_t member, MaterialSetId set);
    [[nodiscard]] MaterialSetId materialSet(std::size_t member) const noexcept {
        return members_[checked(member)].materialSet;
    }

    /// The meshes that every member wears, and the layout of one member's vertices.
    [[nodiscard]] const Physique& physique() const noexcept { return physique_; }
    Result<void> attachMesh(MeshId mesh) { return physique_.attachMesh(mesh); }
    Result<void> detachMesh(MeshId mesh) { return physique_.detachMesh(mesh); }

    Result<void> setLodLevel(float level) { return physique_.setLodLevel(level); }
    Result<void> setSkinningMethod(SkinningMethod method);
    [[nodiscard]] SkinningMethod skinningMethod() const noexcept { return method_; }

    /// advance() and pose() in one pass over the members.
    Result<void> update(float seconds, const CrowdPoses& poses);
    /// Moves every member's clocks and weights.
    void advance(float seconds);
    Result<void> pose(const CrowdPoses& poses);

    /// Writes physique().vertexCount() vertices for each member, member after member.
    Result<void> skin(const CrowdPoses& poses, const SkinTargets& targets);
    /// update() and skin() in one pass, while each palette is still in the cache.
    Result<void> update(float seconds, const CrowdPoses& poses, const SkinTargets& targets);

private:
    friend struct detail::InstanceState;

    struct Member {
        Member(const std::shared_ptr<const CoreModel>& core, Allocator* allocator) noexcept : mixer(core, *allocator) {}

        Mixer mixer;
        MaterialSetId materialSet{};
    };
    using Controls = detail::MemberControls;
    using Scratch = detail::MemberScratch;
    struct Work;

    Crowd(std::shared_ptr<const CoreModel> core, Physique physique, const CrowdOptions& options) noexcept;
    [[nodiscard]] std::size_t checked(std::size_t member) const noexcept {
        return detail::checkedIndex("member", member, size());
    }
    Result<Controls*> makeControls(std::size_t member);
    [[nodiscard]] const Controls* controlsOf(std::size_t member) const noexcept;
    [[nodiscard]] Controls* controlsOf(std::size_t member) noexcept;
    void advanceMember(std::size_t member, float seconds) noexcept;
    Result<void> process(const Work& work);
    void poseMembers(std::size_t first, std::size_t count, const Work& work, Destination destination,
                     std::size_t worker) noexcept;
    void skinMember(std::size_t member, const Work& work, Destination destination, Scratch& scratch) const noexcept;

    std::shared_ptr<const CoreModel> core_;
    Physique physique_;
    Executor* executor_;
    Allocator* allocator_;
    detail::Buffer<Member> members_;                    // those from size_ on are as new
    std::size_t size_ = 0;                              // stale once moved from
    detail::Buffer<detail::Buffer<Controls>> controls_; // one or none for each of the first members
    detail::Buffer<Scratch> scratch_;                   // one for each worker
    detail::Buffer<detail::BatchPoser> posers_;         // likewise
    SkinningMethod method_ = SkinningMethod::Linear;
};

} // namespace sinew
