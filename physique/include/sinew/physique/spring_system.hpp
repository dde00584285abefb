#pragma once

#include <sinew/physique/physique.hpp>

#include <optional>

namespace sinew {

namespace detail {
struct ClothPiece;
struct MovingCapsule;
class StateReader;
class StateWriter;
} // namespace detail

/// "World" is the space that SpringSystem::setWorldTransform() leads to; without that call it is model space.
/// A model's size is the longest side of its restBounds().
struct SINEW_API ClothOptions {
    /// An acceleration in the world. If none, it points down the model's own up axis, as strong as the Earth's if
    /// the model's size is 1.8 m.
    std::optional<Vector3> gravity;
    /// A force in the world: a vertex accelerates by this over its cloth weight.
    Vector3 wind = Vector3::Zero();
    /// How much of the character's motion in the world the cloth feels, from 0 to 1.
    float inertia = 1.0F;
    /// The share of its speed that a vertex loses in each step, from 0 to 1.
    float damping = 0.01F;
    /// Passes over the springs in each step, from 1 to 1,000. More make the cloth stretch less.
    std::uint32_t passes = 2;
    /// The fixed time step; finite and above 0.
    float stepSeconds = 1.0F / 60.0F;
    /// The most steps in one update, from 1 to 1,000. The rest of a longer update is dropped.
    std::uint32_t maxSteps = 8;
    /// A move of more than this many model units in one update is a teleport. If none, it is the model's size;
    /// infinity turns detection off.
    std::optional<float> teleportDistance;

    /// Cal3D's gravity and force, which suit its sample models: z up, in centimetres.
    [[nodiscard]] static ClothOptions cal3d() noexcept;
};

/// A sphere that follows a bone, or with `endBone` a capsule. Offsets are in their bone's space.
struct ClothCollider {
    BoneId bone{};
    Vector3 offset = Vector3::Zero();
    std::optional<BoneId> endBone; ///< May be `bone` again.
    Vector3 endOffset = Vector3::Zero();
    float radius = 0.0F; ///< In model units at rest. It grows and shrinks with `bone`.
};

/// Where SpringSystem::reset() puts the cloth.
enum class ClothStart : std::uint8_t {
    CurrentPose, ///< Where the next update's pose skins it.
    BindPose,    ///< Where the mesh was modelled, as in Cal3D.
};

/// The cloth and hair of one character: every submesh that has springs. It starts from the pose of its first
/// update, and its springs follow the scale of their bones.
/// Separate systems may be used on separate threads. Only create(), setColliders() and setCore() allocate.
class SINEW_API SpringSystem {
public:
    /// Fails if `core` is null, an option is out of range or memory runs out.
    static Result<SpringSystem> create(std::shared_ptr<const CoreModel> core, const ClothOptions& options = {},
                                       Allocator& allocator = defaultAllocator());
    SpringSystem(SpringSystem&& other) noexcept;
    SpringSystem& operator=(SpringSystem&& other) noexcept;
    ~SpringSystem();

    /// Moves to a model that extend() made from this one, keeping all state.
    Result<void> setCore(std::shared_ptr<const CoreModel> core);

    [[nodiscard]] const ClothOptions& options() const noexcept { return options_; }
    /// Replaces the options, cheaply enough to change the wind every frame. Fails if one is out of range.
    Result<void> setOptions(const ClothOptions& options);
    /// Replaces the colliders with a copy of these. Allocates only if their number changes.
    Result<void> setColliders(std::span<const ClothCollider> colliders);

    /// Where the character will be at the next update: from model space to the world. The cloth trails behind the
    /// change, unless that is a teleport or more than a quarter turn. Fails for a scale of 0 or a number that is
    /// not finite.
    Result<void> setWorldTransform(const Transform& world);
    /// Sets the transform from model space to the world, and brings the cloth along so that it feels nothing. Fails for
    /// a scale of 0 or a number that is not finite.
    Result<void> teleport(const Transform& world);

    /// Brings the cloth to rest, for all meshes or for one. An unknown mesh is ignored.
    void reset(ClothStart start = ClothStart::CurrentPose) noexcept;
    void reset(MeshId mesh, ClothStart start = ClothStart::CurrentPose) noexcept;

    /// Lets time pass for the meshes that `physique` has attached, while the character moves from the last update's
    /// pose to this one. `bones` are model-space transforms by BoneId, needed only with colliders. The sign of
    /// `seconds` is ignored, and one that is not finite counts as 0. Cloth that was detached, whose pins have
    /// teleported or that is no longer finite starts again from the pose.
    /// Fails, changing nothing, if `physique` is for another core model or a span is too short.
    Result<void> update(float seconds, const Physique& physique, const Deformation& deformation,
                        std::span<const Matrix3x4> bones = {});

    /// Call after Physique::skin(), with the same arguments. It replaces the positions of the free vertices, and the
    /// normals and tangents of those and of the pins beside them, at the physique's LOD level. Cloth that is waiting
    /// for its first update stays as it was skinned.
    Result<void> apply(const Physique& physique, const Deformation& deformation, const SkinTargets& targets) const;
    /// Puts the cloth into one submesh that skin() has written at full detail. One without springs is left alone.
    Result<void> apply(const CoreSubmesh& submesh, const Deformation& deformation, const SkinTargets& targets) const;
    /// For vertices that are not lit, as in a shadow map, positions alone need no deformation.
    Result<void> apply(const Physique& physique, const VertexStream& positions) const {
        return apply(physique, {}, {.positions = positions, .normals = {}, .tangents = {}});
    }
    Result<void> apply(const CoreSubmesh& submesh, const VertexStream& positions) const {
        return apply(submesh, {}, {.positions = positions, .normals = {}, .tangents = {}});
    }

    /// The model-space box around the free vertices that apply() writes; empty while no cloth is running.
    [[nodiscard]] Bounds bounds() const noexcept;

    /// @cond INTERNAL
    void save(detail::StateWriter& out) const noexcept;
    /// Unlike the other parts, it may run out of memory as it commits. It has then changed nothing, so it goes first.
    Result<void> restore(detail::StateReader& in);
    /// The last world transform, or null if none has been given since forgetWorld(), after which the next is a
    /// teleport.
    [[nodiscard]] const Transform* givenWorld() const noexcept { return worldGiven_ ? &world_ : nullptr; }
    void forgetWorld() noexcept { worldGiven_ = false; }
    /// The half of setCore() that cannot fail. `prepared` is a new system of the extended model.
    void adoptCore(SpringSystem& prepared) noexcept;
    /// Asks for the memory that the next update needs.
    void prefetch() const noexcept;
    /// @endcond

private:
    SpringSystem() noexcept;
    [[nodiscard]] float teleportDistance() const noexcept;
    [[nodiscard]] bool worldJumped() const noexcept;
    void placeColliders(std::span<const Matrix3x4> bones) noexcept;
    void takeSteps(double seconds) noexcept;
    void takeStep(float shareLeft, const Transform& world) noexcept;
    void show() noexcept;

    std::shared_ptr<const CoreModel> core_;
    Allocator* allocator_ = nullptr;
    ClothOptions options_;
    float size_ = 1.0F;
    detail::Buffer<detail::ClothPiece> pieces_;
    detail::Buffer<ClothCollider> colliders_;
    detail::Buffer<detail::MovingCapsule> capsules_;
    bool capsulesPlaced_ = false;

    double secondsSinceStep_ = 0.0;
    bool worldGiven_ = false;
    Transform world_;
    Transform lastWorld_;          // at the last update
    std::optional<Matrix3x4> lag_; // from model space at the last step to model space now, if they differ
};

} // namespace sinew
