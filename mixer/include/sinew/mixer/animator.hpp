#pragma once

#include <sinew/mixer/bone_overrides.hpp>
#include <sinew/mixer/ik_goals.hpp>
#include <sinew/mixer/mixer.hpp>
#include <sinew/mixer/morpher.hpp>

namespace sinew {

namespace detail {
struct AnimatorParts;
class SectionReader;
} // namespace detail

/// What a character's pose starts from, before overrides and IK change it.
struct PoseSource {
    std::span<const Layer> layers; ///< The clips to blend. With none, it is the rest pose.
    const Pose* pose = nullptr;    ///< If set, the bones come from here, and the layers give only morph weights.
};

/// The animation state of one character, and the three steps that turn it into a pose: advance(), evaluate() and
/// simulate(). A Model, each member of a Crowd and each CrowdMember has one, and they run those steps for you.
///
/// At first it is a Mixer and nothing more. Overrides, IK goals and morph weights are allocated when they are first
/// asked for, and then stay at their address, even when the animator moves. Separate animators may be used on separate
/// threads. A call that fails changes nothing.
class SINEW_API Animator {
public:
    /// Starts with nothing playing. `core` must not be null, and `allocator` must outlive the animator.
    explicit Animator(std::shared_ptr<const CoreModel> core, Allocator& allocator = defaultAllocator()) noexcept;
    /// An animator that was moved from keeps its core model, and plays nothing.
    Animator(Animator&& other) noexcept;
    /// An animator that keeps the previous palette goes on doing so, if both are of one core model.
    Animator& operator=(Animator&& other) noexcept;
    ~Animator();

    [[nodiscard]] const CoreModel& core() const noexcept { return mixer_.core(); }
    /// Moves to a model that extend() made from this one, keeping all state.
    Result<void> setCore(const std::shared_ptr<const CoreModel>& core);

    /// The clips that are playing, with their clocks, events and root motion.
    [[nodiscard]] Mixer& mixer() noexcept { return mixer_; }
    [[nodiscard]] const Mixer& mixer() const noexcept { return mixer_; }

    /// Changes to single bones, on top of the animation. Fails only if the first call finds no memory.
    Result<BoneOverrides*> overrides();
    /// IK goals, which act after the overrides. Fails only if the first call finds no memory.
    Result<IkGoals*> ik();
    /// Morph weights set by hand, beneath those that clips give. Fails only if the first call finds no memory.
    Result<Morpher*> morpher();
    /// The morpher if morpher() has made one, and otherwise null.
    [[nodiscard]] const Morpher* findMorpher() const noexcept;

    /// Poses the character from a copy of your layers or pose, in place of the mixer's layers, until this or
    /// clearSource() is called again. The mixer runs on, and still gives the events and root motion. Allocates only for
    /// more than it has held before. Fails for a layer that blendLayers() refuses, or a pose of another skeleton.
    Result<void> setSource(const PoseSource& source);
    /// Goes back to the mixer's layers.
    void clearSource() noexcept;
    /// What the next pose starts from. It is valid until the animator changes.
    [[nodiscard]] PoseSource source() const noexcept { return parts_ ? chosenSource() : PoseSource{mixer_.layers()}; }

    /// Moves the clocks and fades of the mixer, the overrides and the morpher by `seconds`, and begins a new frame for
    /// previousPalette(). It is cheap, and is all that a character out of sight needs. Does not allocate.
    void advance(float seconds) noexcept {
        mixer_.advance(seconds);
        if (parts_) {
            advanceParts(seconds);
        }
    }

    /// Writes the local pose: first `source`, then the overrides, then IK. Unless `morphWeights` is empty, it writes
    /// one for each morph too. It changes nothing in the animator, so it may run any number of times in a frame, or
    /// never. `world`, unless null, stands in for IkGoals::setWorldTransform(). Does not allocate.
    /// Fails for a pose of another skeleton, a short span, an unusable `world`, or a layer that blendLayers() refuses.
    Result<void> evaluate(const PoseSource& source, Pose& pose, std::span<float> morphWeights = {},
                          const Transform* world = nullptr) const;

    /// Runs the stages that remember a pose, given the palette and the morph weights that are about to be drawn:
    /// previousPalette(), previousMorphWeights() and Morpher::weights(). No weights stand for the model's defaults.
    /// Does not allocate. Fails for a short span.
    Result<void> simulate(std::span<const Matrix3x4> palette, std::span<const float> morphWeights) {
        return parts_ ? simulateParts(palette, morphWeights) : Result<void>{};
    }

    /// Turns previousPalette() and previousMorphWeights() on or off. Turning them on again is the same as cut().
    Result<void> setKeepPreviousPalette(bool keep);
    [[nodiscard]] bool keepsPreviousPalette() const noexcept;
    /// Forgets the last frame, so that the next pose has no motion, as after a teleport or a cut of the camera.
    void cut() noexcept;
    /// The palette that was last simulated before the last advance(), for motion vectors. After a frame that was
    /// advanced but not posed, it equals the present palette. It is empty while it is off, and from a cut() until the
    /// next pose.
    [[nodiscard]] std::span<const Matrix3x4> previousPalette() const noexcept;
    /// The morph weights that went with previousPalette(), by MorphId.
    [[nodiscard]] std::span<const float> previousMorphWeights() const noexcept;

    /// How many bytes saveSnapshot() would now write.
    [[nodiscard]] std::size_t snapshotSize() const noexcept;
    /// Writes the mixer, morph fades, overrides, IK goals and source, and gives the size. Any animator of the same core
    /// model can restore them, whatever holds it. Fails if the span is too short. Does not allocate.
    Result<std::size_t> saveSnapshot(std::span<std::byte> bytes) const;
    /// From there on, the same calls give the same bits. Any bytes are safe to pass: damage is InvalidAsset, another
    /// model's snapshot InvalidArgument, and a newer version Unsupported. Allocates only for more than it has held.
    Result<void> restoreSnapshot(std::span<const std::byte> bytes);

    /// @cond INTERNAL
    void save(detail::StateWriter& out) const noexcept;
    Result<void> restore(detail::SectionReader& in);
    /// All of evaluate() but IK, so that a crowd can solve that for several members at once.
    Result<void> evaluateWithoutIk(const PoseSource& source, Pose& pose, std::span<float> morphWeights) const;
    /// Null unless there is a goal.
    [[nodiscard]] const IkGoals* findGoals() const noexcept;
    /// Tells the visitor what the overrides and the IK goals may do to a pose.
    void accept(detail::ModifierVisitor& visitor) const noexcept;
    /// False while it is a Mixer alone, for which simulate() does nothing.
    [[nodiscard]] bool hasParts() const noexcept { return bool{parts_}; }
    /// Makes all but the mixer as new, keeping the memory.
    void resetParts() noexcept;
    /// setCore() in two steps, so that a crowd can allocate for every member before it changes any.
    Result<Animator> prepareCore(const std::shared_ptr<const CoreModel>& core) const;
    void adoptCore(Animator& prepared) noexcept;
    /// Each asks for the memory that its step needs: at depth 0 what the animator points to, and at each further depth
    /// what that points to.
    static constexpr int advanceDepths = 2;
    static constexpr int evaluateDepths = 4;
    void prefetchForAdvance(int depth) const noexcept;
    void prefetchForEvaluate(int depth) const noexcept;
    /// @endcond

private:
    Result<void> makeParts();
    Result<void> makeSource();
    [[nodiscard]] PoseSource chosenSource() const noexcept;
    void advanceParts(float seconds) noexcept;
    Result<void> simulateParts(std::span<const Matrix3x4> palette, std::span<const float> morphWeights);

    Mixer mixer_;
    detail::Boxed<detail::AnimatorParts> parts_;
};

} // namespace sinew
