#pragma once

#include <sinew/mixer/ik.hpp>

namespace sinew {

namespace detail {
class ModifierVisitor;

/// Counts an object's changes, of which being assigned to is one.
struct Revision {
    Revision() noexcept = default;
    Revision(const Revision&) noexcept = default;
    Revision& operator=(const Revision& /*other*/) noexcept { // NOLINT(bugprone-unhandled-self-assignment)
        ++number;
        return *this;
    }

    std::uint32_t number = 0;
};
} // namespace detail

/// The IK goals and the ragdoll of one character, which last until they are replaced or cleared. They are in the
/// space that setWorldTransform() leads to; without that call it is model space. A goal with `relativeTo` is in the
/// space of that bone instead, after the goals that move the bone have been solved.
///
/// A setter copies its goal with any list in it, and fails as the matching function of ik.hpp does. It also fails if
/// goals would move each other's `relativeTo` bones in a circle. It allocates only for more than it has ever held, so
/// it may be called every frame.
class SINEW_API IkGoals {
public:
    explicit IkGoals(const CoreModel& core, Allocator& allocator = defaultAllocator()) noexcept;
    IkGoals(IkGoals&& other) noexcept;
    IkGoals& operator=(IkGoals&& other) noexcept;
    ~IkGoals();

    /// Replaces the two-bone goal that has the same end bone.
    Result<void> setTwoBone(const TwoBoneIk& goal);
    /// Replaces the aim whose chain has the same last bone.
    Result<void> setAim(const AimIk& goal);
    /// Replaces the chain goal that has the same last bone.
    Result<void> setChain(const ChainIk& goal);
    /// Does nothing to a pose while there is no ground.
    Result<void> setFeet(const FootPlacement& feet);
    Result<void> setRagdoll(std::span<const RagdollBone> bones, float weight = 1.0F);

    /// Removes the two-bone goal, the aim and the chain goal that end in this bone, if there are any.
    void clear(BoneId bone) noexcept;
    void clearFeet() noexcept;
    void clearRagdoll() noexcept;
    /// Keeps the ground and the world transform.
    void clearAll() noexcept;
    [[nodiscard]] bool empty() const noexcept { return !lists_ || !hasGoals(); }

    /// Null for none. It must stay alive while it is set, and is no part of a snapshot.
    void setGround(const Ground* ground) noexcept { ground_ = ground; }
    /// From model space to that of the goals and the ground. Fails for a scale of 0 or a number that is not finite.
    Result<void> setWorldTransform(const Transform& world);

    /// Feet go first and the ragdoll last. Each other goal follows those that move its first bone from above, or move
    /// its `relativeTo` bone, whatever order they were set in. From the same first bone, aims go before chains, and
    /// those before two-bone goals. Fails if the pose is for another skeleton. Does not allocate.
    /// `world`, unless null, stands in for the transform of setWorldTransform(), and fails as that does.
    Result<void> apply(Pose& pose, const Transform* world = nullptr) const;

    /// @cond INTERNAL
    struct Subject {
        const IkGoals* goals; // not empty()
        Pose* pose;
        const Transform* world; // valid, or null
    };
    /// Gives each pose what apply() would, but solves like goals side by side. The poses are of one skeleton, and goals
    /// that are for another are left out.
    static void applyToAll(std::span<const Subject> subjects) noexcept;
    void accept(detail::ModifierVisitor& visitor) const noexcept;
    /// Changes whenever what accept() tells may have.
    [[nodiscard]] const std::uint32_t& revision() const noexcept { return revision_.number; }
    /// Stands in for the world transform until that is next set, and is no part of a snapshot. It is valid, and does
    /// nothing before the first goal.
    void setHoldersWorld(const std::optional<Transform>& world) noexcept;
    /// False if it is as it was made, and so needs no saving.
    [[nodiscard]] bool hasState() const noexcept;
    void resetState() noexcept;
    void save(detail::StateWriter& out) const noexcept;
    Result<void> restore(detail::StateReader& in);
    /// Asks for what the goals point to, or with a depth of up to 2 for what that points to.
    void prefetch(int depth) const noexcept;
    /// @endcond

private:
    struct Lists;
    class Batch;

    [[nodiscard]] bool hasGoals() const noexcept;
    Result<void> makeLists();
    template <typename Goal>
    Result<void> set(const Goal& goal);
    Result<void> restoreLists(detail::StateReader& in);

    std::shared_ptr<const CoreSkeleton> skeleton_;
    Allocator* allocator_;
    const Ground* ground_ = nullptr;
    detail::Boxed<Lists> lists_; // made on first use, so that a character without IK stays small
    UpAxis up_;
    detail::Revision revision_;
};

} // namespace sinew
