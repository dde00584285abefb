#pragma once

#include <sinew/core/camera.hpp>
#include <sinew/instance/crowd.hpp>
#include <sinew/instance/crowd_member.hpp>
#include <sinew/instance/lod.hpp>
#include <sinew/instance/skeleton.hpp>
#include <sinew/physique/hardware_model.hpp>

namespace sinew {

namespace detail {
struct WorldState;
} // namespace detail

/// What all the members of one kind have in common.
struct KindOptions {
    /// Room for a shadow or a prop, all round what a member can reach. It is a share of the member's size: the longest
    /// side of the model's restBounds(), or more while something that plays makes it larger.
    float margin = 0.1F;
    bool rootMotion = true; ///< Whether advance() moves its members by their root motion.
    /// How many of its members can have simulated cloth at once. It counts as 0 for a model without springs.
    std::size_t clothCount = 8;
    ClothOptions cloth;
    std::span<const ClothCollider> colliders; ///< For each member's cloth. They are copied.
    /// With dual quaternions, each member's deformation() has those too.
    SkinningMethod skinning = SkinningMethod::Linear;
    /// Keeps all the bones of each member's pose, for CrowdMember::bones(). Sockets do not need it.
    bool keepBones = false;
    /// Keeps each member's last palette and morph weights, for motion vectors. That takes two palettes of memory for
    /// each, and add() then allocates.
    bool keepPreviousPalette = false;
};

/// How members of some size on the screen are shown.
struct DetailStep {
    float screenSize = 0.0F;    ///< The least size that gets this step, as a share of the picture's height.
    float lodLevel = 1.0F;      ///< From 1, full detail, down to 0, the least that each submesh offers.
    std::uint32_t interval = 1; ///< They are posed in every so many calls of pose(), from 1 to 255.
    /// The longest that a pose should be held, in seconds of advance(), or 0 for no limit. While frames are so long
    /// that the interval would last longer, it is halved as often as that takes.
    float maxHoldSeconds = 0.0F;
};

/// Half the size gets half the rate, so a limb moves about as many pixels between poses. Below 40 pictures a second the
/// intervals shorten, so that far members do not stutter.
inline constexpr std::array<DetailStep, 4> defaultDetailSteps{
    {{0.12F, 1.0F, 1}, {0.06F, 0.5F, 2, 0.05F}, {0.03F, 0.0F, 4, 0.1F}, {0.0F, 0.0F, 8, 0.2F}}};

/// What CrowdWorld::pose() takes besides the camera.
struct CrowdView {
    bool cull = true; ///< False counts every member as seen.
    /// Members in these count as seen too: a shadow map's, or another player's. Steps go by the camera all the same.
    std::span<const Frustum> alsoWithin;
    /// From 1 to 255 of them, largest first. The last also takes all that are smaller. Only members of the first get
    /// simulated cloth, and only if its interval is 1.
    std::span<const DetailStep> steps = defaultDetailSteps;
    /// If set, each member gets the coarsest of its CoreModel::lodLevels() whose error is within this on the screen,
    /// in place of its step's level. If some of a model's levels have no recorded errors, it gets no less than its
    /// step's.
    std::optional<PixelError> pixelError;
};

/// How many members the last pose() saw, posed anew, and simulated cloth for.
struct CrowdCounters {
    std::size_t visible = 0;
    std::size_t posed = 0;
    std::size_t withCloth = 0;
};

/// Where things lie in one member's record in the buffer of CrowdWorld::writeInstances(). All are counted in floats,
/// and are multiples of 4. A record starts with the member's placement, as three rows of four floats.
struct InstanceLayout {
    PaletteFormat format = PaletteFormat::Rows3x4;
    std::size_t palette = 0;      ///< The model's whole palette, in its own order.
    std::size_t morphWeights = 0; ///< One for each morph, padded with zeros.
    /// With KindOptions::keepPreviousPalette, the last frame's placement, palette and weights follow from here on, laid
    /// out in the same way. Otherwise it is 0, and so leads to this frame's.
    std::size_t previous = 0;
    std::size_t stride = 0; ///< From one record to the next.
};

/// Visible members that look alike, and whose records lie one after another: one instanced draw for each submesh.
/// A member with simulated cloth, or whose pose mirrors some bones, has a batch of its own.
struct InstanceBatch {
    KindId kind{};
    std::span<const MeshId> meshes;
    MaterialSetId materialSet{};
    float lodLevel = 1.0F;
    bool mirrored = false;        ///< Their placements mirror, which swaps the fronts and backs of triangles.
    bool nonUniformScale = false; ///< Some of their poses or placements have it, so normals need the inverse transpose.
    std::span<const CrowdMember* const> members; ///< In the order of their records.
    std::size_t firstFloat = 0;                  ///< Where the first record starts in the buffer.
    InstanceLayout layout;
};

/// Characters of several CoreModels that come and go, each with its own place and meshes. Clocks, events and root
/// motion run for all of them; a camera decides which are posed, how often and in what detail. Results do not depend
/// on the executor. Advancing and posing never allocate, and a call that fails changes nothing.
class SINEW_API CrowdWorld {
public:
    /// Aborts if memory runs out; create() reports that instead.
    explicit CrowdWorld(const CrowdOptions& options = {});
    static Result<CrowdWorld> create(const CrowdOptions& options = {});
    /// A world that was moved from may only be assigned to or destroyed.
    CrowdWorld(CrowdWorld&& other) noexcept;
    CrowdWorld& operator=(CrowdWorld&& other) noexcept;
    ~CrowdWorld();

    /// Reads from each clip's keys how far it can take the skin. Fails for a null model or invalid options.
    Result<KindId> addKind(const std::shared_ptr<const CoreModel>& core, const KindOptions& options = {});
    /// Removes the kind with all its members, frees their memory, and lets go of its core model.
    Result<void> removeKind(KindId kind);
    /// How many kinds have been added, removed ones too: every KindId is below this.
    [[nodiscard]] std::size_t kindCount() const noexcept;
    [[nodiscard]] bool hasKind(KindId kind) const noexcept;
    /// These three abort for a kind that is unknown or removed.
    [[nodiscard]] SkinningMethod skinningMethod(KindId kind) const noexcept;
    [[nodiscard]] const CoreModel& core(KindId kind) const noexcept { return *sharedCore(kind); }
    [[nodiscard]] const std::shared_ptr<const CoreModel>& sharedCore(KindId kind) const noexcept;
    /// To change the wind, say. A kind without cloth ignores them.
    Result<void> setClothOptions(KindId kind, const ClothOptions& options);

    /// Adds a member, which is not visible before the next pose().
    Result<CrowdMember*> add(KindId kind, const Transform& placement = {});
    /// Fails for an id that is stale or another world's. The room is kept for a later member of that kind.
    Result<void> remove(MemberId id);
    /// Frees the room that removed members have left. Members lie in blocks of 64 and never move, so a block is freed
    /// only once it is empty.
    void shrinkToFit() noexcept;
    /// Null for an id that is stale or another world's.
    [[nodiscard]] CrowdMember* find(MemberId id) noexcept;
    [[nodiscard]] const CrowdMember* find(MemberId id) const noexcept;
    /// All of them. Removing one moves the last into its place.
    [[nodiscard]] std::span<CrowdMember* const> members() noexcept;
    [[nodiscard]] std::span<const CrowdMember* const> members() const noexcept;
    [[nodiscard]] std::size_t size() const noexcept;

    /// Moves every member's clocks and weights, and its placement by its root motion.
    void advance(float seconds) noexcept;
    /// Culls, chooses each member's step, and poses those whose turn it is or that have just come into sight. Call it
    /// once for each picture. Fails for an invalid camera or steps.
    Result<void> pose(const Camera& camera, const CrowdView& view = {});
    /// The members of that kind that the last pose() saw, and that are still there. Valid until the world changes.
    [[nodiscard]] std::span<const CrowdMember* const> visible(KindId kind) const noexcept;
    [[nodiscard]] CrowdCounters counters() const noexcept;

    /// Where a socket is in the world now, seen or not, whatever the camera: for a muzzle or a hit. It costs a pose.
    /// Fails for an unknown member or bone.
    Result<Matrix3x4> worldTransform(MemberId id, const Socket& socket);
    /// Where it is as the member is drawn, in a pose that may be some frames old: for a prop that must stay in a hand.
    /// That costs no pose. For a member that is not visible, it is worldTransform().
    Result<Matrix3x4> drawnTransform(MemberId id, const Socket& socket);

    /// How many floats writeInstances() would now write.
    [[nodiscard]] std::size_t instanceFloatCount(std::optional<PaletteFormat> format = {}) const noexcept;
    /// Writes a record for each visible member into one buffer, which may be mapped GPU memory, and gives the draws.
    /// Those are valid until the world or a member changes. Without a format, a palette is Rows3x4, or
    /// ScaledDualQuaternion for a kind that is skinned with dual quaternions. Allocates only for more members or
    /// batches than ever before. Fails, writing nothing, if the buffer is too small.
    Result<std::span<const InstanceBatch>> writeInstances(std::span<float> buffer,
                                                          std::optional<PaletteFormat> format = {});

private:
    explicit CrowdWorld(detail::Boxed<detail::WorldState> state) noexcept;

    detail::Boxed<detail::WorldState> state_;
};

} // namespace sinew
