#include <sinew/mixer/bone_overrides.hpp>

#include "modifiers/ik/bones.hpp"
#include "playback/fade.hpp"

#include <core/baked/model.hpp>
#include <core/base/state_stream.hpp>

namespace sinew {

using namespace detail;

namespace {

Result<void> checkOverride(const CoreSkeleton& skeleton, BoneId bone, const BoneOverride& change) {
    SINEW_TRY(checkId("bone", bone, skeleton.boneCount()));
    const Transform none;
    if (!isUsable(Transform{change.translation.value_or(none.translation), change.rotation.value_or(none.rotation),
                            change.scale.value_or(none.scale)})) {
        return badArgument("the override for bone ", toIndex(bone), " is not finite, or its rotation has length 0");
    }
    if (!(change.weight >= 0.0F && change.weight <= 1.0F)) {
        return badArgument("the override for bone ", toIndex(bone), " has weight ", change.weight, ", not 0 to 1");
    }
    return {};
}

template <typename Stream, typename Item>
void visitOverride(Stream& stream, Item& entry) {
    auto& change = entry.change;
    stream(entry.bone, entry.share, entry.secondsLeft, change.translation, change.rotation, change.scale, change.mode,
           change.space, change.weight);
}

Transform changed(Transform transform, const BoneOverride& change) {
    const bool adds = change.mode == OverrideMode::Add;
    if (change.translation) {
        transform.translation = adds ? Vector3{transform.translation + *change.translation} : *change.translation;
    }
    if (change.scale) {
        transform.scale = adds ? Vector3{transform.scale.cwiseProduct(*change.scale)} : *change.scale;
    }
    if (change.rotation) {
        const Quaternion turn = normalised(*change.rotation);
        const Quaternion before = adds ? transform.rotation : Transform{}.rotation;
        transform.rotation =
            change.space == BoneSpace::Local ? orderedProduct(before, turn) : orderedProduct(turn, before);
    }
    return transform;
}

Matrix3x4 parentMatrix(const Pose& pose, BoneId bone) {
    Matrix3x4 matrix = Matrix3x4::Identity();
    for (auto above = pose.skeleton().parent(bone); above; above = pose.skeleton().parent(*above)) {
        matrix = compose(toMatrix(pose.transform(*above)), matrix);
    }
    return matrix;
}

/// The bone's own scale is kept out of the matrices, which could not give back its signs or survive a 0.
Transform changedInModelSpace(const Matrix3x4& parent, Transform local, const BoneOverride& change) {
    const Matrix3x4 toParent = invert(parent);
    if (toParent == Matrix3x4::Zero()) {
        return local;
    }
    const Transform before = toTransform(compose(parent, toMatrix({local.translation, local.rotation})));
    const Vector3 inherited = before.scale.cwiseAbs();
    const Transform after = changed({before.translation, before.rotation, inherited.cwiseProduct(local.scale)}, change);
    if (change.translation) {
        local.translation = transformPoint(toParent, after.translation);
    }
    if (change.rotation) {
        local.rotation =
            toTransform(compose(toParent, toMatrix({.rotation = after.rotation, .scale = before.scale}))).rotation;
    }
    if (change.scale) {
        local.scale = after.scale.cwiseQuotient(inherited);
    }
    return local;
}

Transform overridden(const Pose& pose, BoneId bone, const BoneOverride& change) {
    Transform animated = pose.transform(bone);
    if (change.weight == 0.0F) {
        return animated;
    }
    const Transform full = change.space == BoneSpace::Local
                               ? changed(animated, change)
                               : changedInModelSpace(parentMatrix(pose, bone), animated, change);
    if (!isUsable(full)) {
        return animated;
    }
    return change.weight == 1.0F ? full : blend(animated, full, change.weight);
}

bool isSame(const BoneOverride& a, const BoneOverride& b) {
    return std::tie(a.translation, a.rotation, a.scale, a.mode, a.space, a.weight) ==
           std::tie(b.translation, b.rotation, b.scale, b.mode, b.space, b.weight);
}

} // namespace

Transform detail::placedInModelSpace(const Matrix3x4& parent, const Transform& local, const Vector3& translation,
                                     const Quaternion& rotation) {
    return changedInModelSpace(parent, local,
                               {.translation = translation, .rotation = rotation, .space = BoneSpace::Model});
}

Result<void> applyOverride(Pose& pose, BoneId bone, const BoneOverride& change) {
    SINEW_TRY(checkOverride(pose.skeleton(), bone, change));
    return pose.setTransform(bone, overridden(pose, bone, change));
}

BoneOverrides::BoneOverrides(const CoreModel& core, Allocator& allocator) noexcept
    : skeleton_(baked(core).rig), allocator_(&allocator) {}

Result<void> BoneOverrides::reserve(std::size_t count) {
    return grow(entries_, *allocator_, count > 0 ? std::max<std::size_t>(count, 2) : 0, "bone overrides");
}

Result<void> BoneOverrides::set(BoneId bone, const BoneOverride& change, float seconds) {
    SINEW_TRY(checkOverride(*skeleton_, bone, change));
    SINEW_TRY(checkAmount("time", seconds));
    const std::uint32_t depth = ik::depthOf(*skeleton_, bone);
    const auto isEarlier = [&](const Entry& entry) {
        return std::tie(entry.depth, entry.bone) <= std::tie(depth, bone);
    };
    auto place = static_cast<std::size_t>(std::partition_point(entries_.begin(), entries_.begin() + count_, isEarlier) -
                                          entries_.begin());
    const Entry* last = place > 0 && entries_[place - 1].bone == bone ? &entries_[place - 1] : nullptr;
    if (last != nullptr && last->secondsLeft <= seconds && isSame(last->change, change)) {
        return {};
    }
    if (last != nullptr && (seconds == 0.0F || last->share == 0.0F)) {
        --place;
    } else {
        SINEW_TRY(reserve(count_ + 1));
        std::copy_backward(entries_.begin() + place, entries_.begin() + count_, entries_.begin() + count_ + 1);
        ++count_;
    }
    // Field by field, because GCC 12 warns falsely about copying a temporary's empty optionals.
    Entry& added = entries_[place];
    added.bone = bone;
    added.depth = depth;
    added.share = seconds == 0.0F ? 1.0F : 0.0F;
    added.secondsLeft = seconds;
    added.change = change;
    dropHidden();
    return {};
}

Result<void> BoneOverrides::clear(BoneId bone, float seconds) {
    SINEW_TRY(checkId("bone", bone, skeleton_->boneCount()));
    SINEW_TRY(checkAmount("time", seconds));
    return isSet(bone) ? set(bone, {.weight = 0.0F}, seconds) : Result<void>{};
}

bool BoneOverrides::isSet(BoneId bone) const noexcept {
    return std::any_of(entries().begin(), entries().end(), [&](const Entry& entry) { return entry.bone == bone; });
}

bool BoneOverrides::isMoving(BoneId bone) const noexcept {
    return std::any_of(entries().begin(), entries().end(),
                       [&](const Entry& entry) { return entry.bone == bone && entry.secondsLeft > 0.0F; });
}

void BoneOverrides::advance(float seconds) noexcept {
    for (Entry& entry : std::span{entries_.data(), count_}) {
        runFade(entry.share, 1.0F, entry.secondsLeft, finiteOrZero(seconds));
    }
    dropHidden();
}

void BoneOverrides::dropHidden() noexcept {
    std::size_t kept = 0;
    for (std::size_t index = 0; index < count_; ++index) {
        const bool arrived = entries_[index].secondsLeft == 0.0F;
        while (arrived && kept > 0 && entries_[kept - 1].bone == entries_[index].bone) {
            --kept;
        }
        if (!arrived || entries_[index].change.weight > 0.0F) {
            entries_[kept++] = entries_[index];
        }
    }
    count_ = kept;
}

Result<void> BoneOverrides::apply(Pose& pose) const {
    if (&pose.skeleton() != skeleton_.get()) {
        return badArgument("the pose belongs to another skeleton");
    }
    for (std::size_t index = 0; index < count_;) {
        const BoneId bone = entries_[index].bone;
        Transform shown = pose.transform(bone);
        for (; index < count_ && entries_[index].bone == bone; ++index) {
            const Transform target = overridden(pose, bone, entries_[index].change);
            shown = entries_[index].share == 1.0F ? target : blend(shown, target, entries_[index].share);
        }
        SINEW_TRY(pose.setTransform(bone, shown));
    }
    return {};
}

void BoneOverrides::save(StateWriter& out) const noexcept {
    out(static_cast<std::uint32_t>(count_));
    for (const Entry& entry : entries()) {
        visitOverride(out, entry);
    }
}

Result<void> BoneOverrides::restore(StateReader& in) {
    const std::uint32_t count = in.count(16);
    SINEW_TRY(reserve(count));
    std::pair<std::uint32_t, BoneId> last{};
    for (std::uint32_t index = 0; index < count; ++index) {
        Entry unused;
        Entry& entry = in.commits() ? entries_[index] : unused;
        visitOverride(in, entry);
        SINEW_TRY(checkOverride(*skeleton_, entry.bone, entry.change));
        entry.depth = ik::depthOf(*skeleton_, entry.bone);
        const std::pair rank{entry.depth, entry.bone};
        SINEW_TRY(require(std::exchange(last, rank) <= rank && entry.share >= 0.0F && entry.share <= 1.0F &&
                              isAmount(entry.secondsLeft) && entry.change.mode <= OverrideMode::Add &&
                              entry.change.space <= BoneSpace::Model,
                          "an override"));
    }
    count_ = in.commits() ? count : count_;
    return {};
}

} // namespace sinew
