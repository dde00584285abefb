#pragma once

#include <sinew/instance/skeleton.hpp>
#include <sinew/mixer/animator.hpp>
#include <sinew/physique/physique.hpp>
#include <sinew/physique/spring_system.hpp>

namespace sinew {

namespace detail {
struct Cloth;
} // namespace detail

/// One character: an Animator, the bones and palette of its last pose, and a choice of meshes. Separate models may be
/// used on separate threads. Advancing, posing and skinning never allocate.
class SINEW_API Model {
public:
    /// In the rest pose, with material set 0. Aborts if `core` is null or memory runs out; create() reports those.
    explicit Model(const std::shared_ptr<const CoreModel>& core);
    static Result<Model> create(const std::shared_ptr<const CoreModel>& core,
                                Allocator& allocator = defaultAllocator());

    /// A model that was moved from may only be assigned to or destroyed.
    Model(Model&& other) noexcept;
    Model& operator=(Model&& other) noexcept;
    ~Model();

    [[nodiscard]] const CoreModel& core() const noexcept { return physique_.core(); }
    [[nodiscard]] const std::shared_ptr<const CoreModel>& sharedCore() const noexcept { return physique_.sharedCore(); }
    /// Moves to a model that extend() made from this one, keeping all state.
    Result<void> setCore(const std::shared_ptr<const CoreModel>& core);

    /// All of its animation state. An animator or a mixer that is assigned here must be of this model's core, or else
    /// the pose stops changing.
    [[nodiscard]] Animator& animator() noexcept { return animator_; }
    [[nodiscard]] const Animator& animator() const noexcept { return animator_; }
    /// The clips that are playing, with their clocks, events and root motion.
    [[nodiscard]] Mixer& mixer() noexcept { return animator_.mixer(); }
    [[nodiscard]] const Mixer& mixer() const noexcept { return animator_.mixer(); }
    /// Morph weights set by hand, beneath those that clips give.
    [[nodiscard]] Morpher& morpher() noexcept;
    [[nodiscard]] const Morpher& morpher() const noexcept { return const_cast<Model*>(this)->morpher(); }
    /// Changes to single bones, on top of the animation.
    [[nodiscard]] BoneOverrides& overrides() noexcept { return *animator_.overrides().value(); }
    [[nodiscard]] const BoneOverrides& overrides() const noexcept { return const_cast<Model*>(this)->overrides(); }
    /// IK goals, which act on each pose after the overrides.
    [[nodiscard]] IkGoals& ik() noexcept { return *animator_.ik().value(); }
    [[nodiscard]] const IkGoals& ik() const noexcept { return const_cast<Model*>(this)->ik(); }

    /// The bones and the palette of the last pose.
    [[nodiscard]] const Skeleton& skeleton() const noexcept { return skeleton_; }
    /// Buffer sizes, indices, UVs and draw ranges of the attached meshes.
    [[nodiscard]] const Physique& physique() const noexcept { return physique_; }

    /// These fail only for an unknown mesh. Write the indices and UVs again after either.
    Result<void> attachMesh(MeshId mesh) { return physique_.attachMesh(mesh); }
    Result<void> detachMesh(MeshId mesh);

    /// From 1, full detail, down to 0, the least that each submesh offers. A number outside that is clamped, and NaN is
    /// refused. The counts, indices and UVs of physique() change with it.
    Result<void> setLodLevel(float level) { return physique_.setLodLevel(level); }

    /// A new model is skinned linearly.
    Result<void> setSkinningMethod(SkinningMethod method);
    [[nodiscard]] SkinningMethod skinningMethod() const noexcept { return method_; }

    /// Lets the submeshes that have springs swing, starting from the next pose; until then they are only skinned.
    /// If cloth is on already, this just changes its options.
    Result<void> enableCloth(const ClothOptions& options = {});
    void disableCloth() noexcept;
    /// For wind, colliders, motion in the world and resets; null while cloth is off. Posing updates it, by the time
    /// that has been advanced since the last pose.
    [[nodiscard]] SpringSystem* cloth() noexcept;
    [[nodiscard]] const SpringSystem* cloth() const noexcept;

    /// Turns Skeleton::previousPalette() and Animator::previousMorphWeights() on or off. Turning them on again forgets
    /// the last frame, as after a cut.
    Result<void> setKeepPreviousPalette(bool keep);

    /// Chooses which of the model's sets of materials it wears. Fails for an unknown set.
    Result<void> setMaterialSet(MaterialSetId set);
    [[nodiscard]] MaterialSetId materialSet() const noexcept { return materialSet_; }
    /// The part's material in the chosen set; null if it has none.
    [[nodiscard]] const CoreMaterial* material(const MeshPart& part) const noexcept;

    /// advance(), then pose().
    void update(float seconds) noexcept;
    /// Moves clocks and weights only, which is all that a character out of sight needs.
    void advance(float seconds) noexcept;
    /// Brings the skeleton, the morph weights and the cloth up to date with the animator.
    void pose() noexcept;
    /// Poses it from your own layers in place of the mixer's, for this one pose. Fails for an unknown clip or mask, or
    /// a number that is not finite. Call advance() all the same: it is the clock of overrides, morph fades, cloth and
    /// the previous palette.
    Result<void> pose(std::span<const Layer> layers);
    /// Poses it from your own animation graph's pose, with overrides and IK on top. A pose has no morph weights, so
    /// pass the layers whose morph tracks are to play. Fails for an invalid layer, or a pose of another skeleton.
    Result<void> pose(const Pose& local, std::span<const Layer> morphLayers = {});

    /// Writes physique().vertexCount() vertices in the last pose.
    Result<void> skin(const SkinTargets& targets) const;
    /// Writes one submesh of core() alone, at full detail: the cloth of a model that a shader skins otherwise.
    Result<void> skin(const CoreSubmesh& submesh, const SkinTargets& targets) const;
    /// Whether the last pose turns a part of physique() inside out, so that its triangles' fronts are their clockwise
    /// sides. Aborts for a part that core() does not have.
    [[nodiscard]] bool isMirrored(const MeshPart& part) const noexcept;
    /// A cheap box, in model space, around all that skin() would write.
    [[nodiscard]] Bounds bounds() const noexcept;
    /// The last pose, as Physique and shaders take it. Valid until the model changes.
    [[nodiscard]] Deformation deformation() const noexcept;

    /// How many bytes saveSnapshot() would now write.
    [[nodiscard]] std::size_t snapshotSize() const noexcept;
    /// Writes the animator, cloth, pose, meshes, material set and LOD level, and gives the size. Fails if the span is
    /// too short, and then it holds nothing of use. Does not allocate.
    Result<std::size_t> saveSnapshot(std::span<std::byte> bytes) const;
    /// From there on, the same calls give the same bits. Any bytes are safe to pass: damage is InvalidAsset, another
    /// model's snapshot InvalidArgument, and a newer version Unsupported. Allocates only for more than it holds.
    Result<void> restoreSnapshot(std::span<const std::byte> bytes);

private:
    Model(Skeleton skeleton, Physique physique, Allocator& allocator) noexcept;
    Result<void> poseFrom(const PoseSource& source);
    void calculateBones() noexcept;
    /// Makes the pose that it holds the animator's last one.
    void rememberPose() noexcept;

    void save(detail::StateWriter& out) const noexcept;
    Result<void> restore(detail::SectionReader& in, detail::Boxed<detail::Cloth>& freshCloth);
    Result<void> restoreVersion1(detail::SectionReader& in, detail::Boxed<detail::Cloth>& freshCloth);
    Result<void> restoreMeshes(detail::StateReader& in);

    Animator animator_;
    Skeleton skeleton_;
    Physique physique_;
    detail::Buffer<float> morphWeights_;
    detail::Buffer<DualQuaternion> dualQuaternions_;
    detail::Boxed<detail::Cloth> cloth_;
    Allocator* allocator_;
    MaterialSetId materialSet_{};
    SkinningMethod method_ = SkinningMethod::Linear;
    bool posed_ = false; // until then its rest pose is no past frame
};

} // namespace sinew
