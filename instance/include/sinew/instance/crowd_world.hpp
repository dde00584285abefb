#pragma once

#include <sinew/core/camera.hpp>
#include <sinew/instance/crowd.hpp>
#include <sinew/instance/crowd_member.hpp>
#include <sinew/instance/skeleton.hpp>

namespace sinew {

/// A model's size is the longest side of its restBounds().
struct KindOptions {
    /// Added all round the clips' bounds, as a share of the model's size: room for blends, IK, cloth and shadows.
    float margin = 0.1F;
    bool rootMotion = true; ///< Whether advance() moves its members by their root motion.
    /// How many of its members can have simulated cloth at once. It counts as 0 for a model without springs.
    std::size_t clothCount = 8;
    ClothOptions cloth;
    std::span<const ClothCollider> colliders;
};

/// How members of some size on the screen are shown.
struct DetailStep {
    float screenSize = 0.0F;    ///< The least size that gets this step, as a share of the picture's height.
    float lodLevel = 1.0F;      ///< See Physique::setLodLevel().
    std::uint32_t interval = 1; ///< They are posed in every so many calls of pose(), from 1 to 255.
};

/// For 60 pictures a second. Half the size gets half the rate, so a limb moves about as many pixels between poses.
inline constexpr std::array<DetailStep, 4> defaultDetailSteps{
    {{0.12F, 1.0F, 1}, {0.06F, 0.5F, 2}, {0.03F, 0.0F, 4}, {0.0F, 0.0F, 8}}};

struct CrowdView {
    bool cull = true;
    /// Members in these count as seen too: a shadow map's, or another player's. Steps go by the camera all the same.
    std::span<const Frustum> alsoWithin;
    /// From 1 to 255 of them, largest first. The last also takes all that are smaller. Only members of the first get
    /// simulated cloth, and only if its interval is 1.
    std::span<const DetailStep> steps = defaultDetailSteps;
};

/// Of the last pose().
struct CrowdCounters {
    std::size_t visible = 0;
    std::size_t posed = 0;
    std::size_t withCloth = 0;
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

    /// Measures the bounds of each clip, by posing it 30 times a second and at most 512 times.
    Result<KindId> addKind(const std::shared_ptr<const CoreModel>& core, const KindOptions& options = {});
    [[nodiscard]] std::size_t kindCount() const noexcept;
    /// These two abort for an unknown kind.
    [[nodiscard]] const CoreModel& core(KindId kind) const noexcept { return *sharedCore(kind); }
    [[nodiscard]] const std::shared_ptr<const CoreModel>& sharedCore(KindId kind) const noexcept;
    /// To change the wind, say. A kind without cloth ignores them.
    Result<void> setClothOptions(KindId kind, const ClothOptions& options);

    /// It is not visible before the next pose().
    Result<CrowdMember*> add(KindId kind, const Transform& placement = {});
    /// Fails for a stale id. The world keeps the room for a later member of that kind.
    Result<void> remove(MemberId id);
    /// Null for a stale id.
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

    /// Where a socket is in the world now, seen or not. It costs a pose. Fails for a stale id or an unknown bone.
    Result<Matrix3x4> worldTransform(MemberId id, const Socket& socket);

private:
    explicit CrowdWorld(detail::Buffer<detail::WorldState> state) noexcept;

    detail::Buffer<detail::WorldState> state_; // one
};

} // namespace sinew
