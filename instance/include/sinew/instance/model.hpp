#pragma once

#include <sinew/instance/skeleton.hpp>
#include <sinew/mixer/mixer.hpp>
#include <sinew/physique/physique.hpp>

namespace sinew {

/// One character. Separate models may be used on separate threads. Advancing, posing and skinning never allocate.
class Model {
public:
    /// In the rest pose, with material set 0. Aborts if `core` is null or memory runs out; create() reports those.
    explicit Model(const std::shared_ptr<const CoreModel>& core);
    static Result<Model> create(const std::shared_ptr<const CoreModel>& core,
                                Allocator& allocator = defaultAllocator());

    [[nodiscard]] const CoreModel& core() const noexcept { return physique_.core(); }
    /// Moves to a model that extend() made from this one, keeping all state.
    Result<void> setCore(const std::shared_ptr<const CoreModel>& core);

    /// Whatever is assigned to it must be a mixer of this model's core, or else the pose stops changing.
    [[nodiscard]] Mixer& mixer() noexcept { return mixer_; }
    [[nodiscard]] const Mixer& mixer() const noexcept { return mixer_; }
    [[nodiscard]] const Skeleton& skeleton() const noexcept { return skeleton_; }
    /// Buffer sizes, indices, UVs and draw ranges of the attached meshes.
    [[nodiscard]] const Physique& physique() const noexcept { return physique_; }

    Result<void> attachMesh(MeshId mesh) { return physique_.attachMesh(mesh); }
    Result<void> detachMesh(MeshId mesh) { return physique_.detachMesh(mesh); }

    Result<void> setMaterialSet(MaterialSetId set);
    [[nodiscard]] MaterialSetId materialSet() const noexcept { return materialSet_; }
    /// The part's material in the chosen set; null if it has none.
    [[nodiscard]] const CoreMaterial* material(const MeshPart& part) const noexcept;

    /// advance(), then pose().
    void update(float seconds) noexcept;
    /// Moves clocks and weights only, which is all that a character out of sight needs.
    void advance(float seconds) noexcept;
    /// Brings the skeleton up to date with the mixer.
    void pose() noexcept;
    /// Takes a pose from your own animation graph in place of the mixer's. Fails if it is for another skeleton.
    Result<void> pose(const Pose& local);

    /// Writes physique().vertexCount() vertices in the last pose.
    Result<void> skin(const SkinTargets& targets) const;

private:
    Model(Mixer mixer, Skeleton skeleton, Physique physique, Allocator& allocator) noexcept;

    Mixer mixer_;
    Skeleton skeleton_;
    Physique physique_;
    Allocator* allocator_;
    MaterialSetId materialSet_{};
};

} // namespace sinew
