#pragma once

#include <sinew/instance/skeleton.hpp>
#include <sinew/mixer/bone_overrides.hpp>
#include <sinew/mixer/ik_goals.hpp>
#include <sinew/mixer/mixer.hpp>
#include <sinew/mixer/morpher.hpp>
#include <sinew/physique/physique.hpp>
#include <sinew/physique/spring_system.hpp>

namespace sinew {

/// One character. Separate models may be used on separate threads. Advancing, posing and skinning never allocate.
class SINEW_API Model {
public:
    /// In the rest pose, with material set 0. Aborts if `core` is null or memory runs out; create() reports those.
    explicit Model(const std::shared_ptr<const CoreModel>& core);
    static Result<Model> create(const std::shared_ptr<const CoreModel>& core,
                                Allocator& allocator = defaultAllocator());

    [[nodiscard]] const CoreModel& core() const noexcept { return physique_.core(); }
    [[nodiscard]] const std::shared_ptr<const CoreModel>& sharedCore() const noexcept { return physique_.sharedCore(); }
    /// Moves to a model that extend() made from this one, keeping all state.
    Result<void> setCore(const std::shared_ptr<const CoreModel>& core);

    /// Whatever is assigned to it must be a mixer of this model's core, or else the pose stops changing.
    [[nodiscard]] Mixer& mixer() noexcept { return mixer_; }
    [[nodiscard]] const Mixer& mixer() const noexcept { return mixer_; }
    [[nodiscard]] Morpher& morpher() noexcept { return morpher_; }
    [[nodiscard]] const Morpher& morpher() const noexcept { return morpher_; }
    [[nodiscard]] BoneOverrides& overrides() noexcept { return overrides_; }
    [[nodiscard]] const BoneOverrides& overrides() const noexcept { return overrides_; }
    /// They act on each pose, after the overrides.
    [[nodiscard]] IkGoals& ik() noexcept { return ik_; }
    [[nodiscard]] const IkGoals& ik() const noexcept { return ik_; }
    [[nodiscard]] const Skeleton& skeleton() const noexcept { return skeleton_; }
    /// Buffer sizes, indices, UVs and draw ranges of the attached meshes.
    [[nodiscard]] const Physique& physique() const noexcept { return physique_; }

    Result<void> attachMesh(MeshId mesh) { return physique_.attachMesh(mesh); }
    Result<void> detachMesh(MeshId mesh);

    /// See Physique::setLodLevel().
    Result<void> setLodLevel(float level) { return physique_.setLodLevel(level); }

    /// Linear at first.
    Result<void> setSkinningMethod(SkinningMethod method);
    [[nodiscard]] SkinningMethod skinningMethod() const noexcept { return method_; }

    /// Lets the submeshes that have springs swing, starting from the next pose; until then they are only skinned.
    /// If cloth is on already, this just changes its options.
    Result<void> enableCloth(const ClothOptions& options = {});
    void disableCloth() noexcept;
    /// For wind, colliders, motion in the world and resets; null while cloth is off. Posing updates it, by the time
    /// that has been advanced since the last pose.
    [[nodiscard]] SpringSystem* cloth() noexcept { return cloth_.empty() ? nullptr : &*cloth_[0].springs; }
    [[nodiscard]] const SpringSystem* cloth() const noexcept { return cloth_.empty() ? nullptr : &*cloth_[0].springs; }

    /// Turns Skeleton::previousPalette() on or off. Turning it on again forgets the last frame, as after a cut.
    Result<void> setKeepPreviousPalette(bool keep);

    Result<void> setMaterialSet(MaterialSetId set);
    [[nodiscard]] MaterialSetId materialSet() const noexcept { return materialSet_; }
    /// The part's material in the chosen set; null if it has none.
    [[nodiscard]] const CoreMaterial* material(const MeshPart& part) const noexcept;

    /// advance(), then pose().
    void update(float seconds) noexcept;
    /// Moves clocks and weights only, which is all that a character out of sight needs.
    void advance(float seconds) noexcept;
    /// Brings the skeleton and the morph weights up to date with the mixer, the overrides, IK and the morpher.
    void pose() noexcept;
    /// The same with your own layers in place of the mixer's. Fails as blendLayers() does. Call advance() all the
    /// same: it is the clock of overrides, morph fades, cloth and the previous palette.
    Result<void> pose(std::span<const Layer> layers);
    /// The same with a pose from your own animation graph. Fails if it is for another skeleton.
    Result<void> pose(const Pose& local);

    /// Writes physique().vertexCount() vertices in the last pose.
    Result<void> skin(const SkinTargets& targets) const;
    /// Writes one submesh of core() alone, at full detail: the cloth of a model that a shader skins otherwise.
    Result<void> skin(const CoreSubmesh& submesh, const SkinTargets& targets) const;
    /// Whether the last pose turns a part of physique() inside out, so that its triangles' fronts are their clockwise
    /// sides: see sinew::isMirrored(). Aborts for a part that core() does not have.
    [[nodiscard]] bool isMirrored(const MeshPart& part) const noexcept;
    /// A cheap box, in model space, around all that skin() would write: see Physique::bounds().
    [[nodiscard]] Bounds bounds() const noexcept;
    /// The last pose, as Physique and shaders take it. Valid until the model changes.
    [[nodiscard]] Deformation deformation() const noexcept;

    /// How many bytes saveSnapshot() would now write.
    [[nodiscard]] std::size_t snapshotSize() const noexcept;
    /// Writes the mixer, morphs, overrides, IK goals, cloth, pose, meshes, material set and LOD level, and gives the
    /// size. Fails if the span is too short, and then it holds nothing of use. Does not allocate.
    Result<std::size_t> saveSnapshot(std::span<std::byte> bytes) const;
    /// From there on, the same calls give the same bits. Any bytes are safe to pass: damage is InvalidAsset, another
    /// model's snapshot InvalidArgument, and a newer version Unsupported. Allocates only for more than it holds.
    Result<void> restoreSnapshot(std::span<const std::byte> bytes);

private:
    friend struct detail::InstanceState;

    struct Cloth {
        std::optional<SpringSystem> springs; // never empty
        float secondsDue = 0.0F;
    };

    Model(Mixer mixer, Morpher morpher, Skeleton skeleton, Physique physique, Allocator& allocator) noexcept;
    Result<void> poseLayers(const CoreModel& clips, std::span<const Layer> layers);
    void finishPose() noexcept;
    void calculateBones() noexcept;
    Result<void> updateCloth();
    Result<void> copySettings(const Model& other);

    Mixer mixer_;
    Morpher morpher_;
    BoneOverrides overrides_;
    IkGoals ik_;
    Skeleton skeleton_;
    Physique physique_;
    detail::Buffer<DualQuaternion> dualQuaternions_;
    detail::Buffer<Cloth> cloth_; // one or none, so that a model without cloth stays small
    Allocator* allocator_;
    MaterialSetId materialSet_{};
    SkinningMethod method_ = SkinningMethod::Linear;
};

} // namespace sinew
