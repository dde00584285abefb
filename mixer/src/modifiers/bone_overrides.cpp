#include <sinew/mixer/bone_overrides.hpp>

#include "modifiers/ik/bones.hpp"
#include "modifiers/model_space.hpp"
#include "playback/fade.hpp"

#include <core/baked/model.hpp>
#include <core/base/state_stream.hpp>

namespace sinew {

using namespace detail;

namespace {

/// With this many entries for a bone, a new move waits for an eighth of its time, during which the next may replace it.
/// So a target that changes every frame keeps about a dozen entries, whatever the time and the frame rate.
constexpr std::size_t crowdedEntries = 4;
constexpr float waitingShare = -1.0F / 7.0F;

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

/// The first version in which a move may tremble.
constexpr std::uint16_t versionWithTremble = 3;

const auto visitChange = [](auto& stream, auto& change) {
    stream(change.translation, change.rotation, change.scale, change.mode, change.space, change.weight);
};

Matrix3x4 parentMatrix(const Pose& pose, BoneId bone) {
    Matrix3x4 matrix = Matrix3x4::Identity();
    for (auto above = pose.skeleton().parent(bone); above; above = pose.skeleton().parent(*above)) {
        matrix = compose(toMatrix(pose.transform(*above)), matrix);
    }
    return matrix;
}

Transform overridden(const Pose& pose, BoneId bone, const BoneOverride& change) {
    Transform animated = pose.transform(bone);
    if (change.weight == 0.0F) {
        return animated;
    }
    const Transform full = change.space == BoneSpace::Local
                               ? withOverride(animated, change)
                               : withOverrideInModelSpace(parentMatrix(pose, bone), animated, change);
    if (!isUsable(full)) {
        return animated;
    }
    return change.weight == 1.0F ? full : blend(animated, full, change.weight);
}

/// The axis, times the sine of half the angle.
Vector3 axisOf(const Quaternion& rotation) {
    return {rotation.x(), rotation.y(), rotation.z()};
}

/// The same rotation, negated if `sign` is negative.
Quaternion withSignOf(const Quaternion& rotation, float sign) {
    return sign < 0.0F ? quaternionOf(-rotation.w(), -axisOf(rotation)) : rotation;
}

/// As blend(), but along the arc that the quaternions' signs give, which may be the longer one.
Transform blendAsSigned(const Transform& from, const Transform& to, float share) {
    if (orderedDot(from.rotation, to.rotation) > 0.0F) [[likely]] {
        return blend(from, to, share);
    }
    Transform middle = blend(from, to, 0.5F);
    middle.rotation.coeffs() = normalised(from.rotation).coeffs() + normalised(to.rotation).coeffs();
    return share < 0.5F ? blend(from, middle, 2.0F * share) : blend(middle, to, 2.0F * share - 1.0F);
}

bool isSame(const BoneOverride& a, const BoneOverride& b) {
    return std::tie(a.translation, a.rotation, a.scale, a.mode, a.space, a.weight) ==
           std::tie(b.translation, b.rotation, b.scale, b.mode, b.space, b.weight);
}

auto kindOf(const BoneOverride& change) {
    return std::tuple{change.translation.has_value(), change.rotation.has_value(), change.scale.has_value(),
                      change.mode, change.space};
}

/// Whether `b` is `a` but for noise, such as that of a stick that is held still.
bool isTremble(const BoneOverride& a, const BoneOverride& b, float boneLength) {
    constexpr float noise = 0.02F;
    return kindOf(a) == kindOf(b) && std::abs(a.weight - b.weight) <= noise &&
           (!a.translation ||
            lengthOf(*a.translation - *b.translation) <= 0.5F * noise * (lengthOf(*a.translation) + boneLength)) &&
           (!a.rotation || lengthOf(axisOf(orderedProduct(conjugate(normalised(*a.rotation)),
                                                          normalised(*b.rotation)))) <= 0.5F * noise) &&
           (!a.scale || lengthOf(*a.scale - *b.scale) <= noise * lengthOf(*a.scale));
}

} // namespace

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
    std::size_t first = place;
    while (first > 0 && entries_[first - 1].bone == bone) {
        --first;
    }
    Entry* last = first < place ? &entries_[place - 1] : nullptr;
    if (last != nullptr && last->secondsLeft == 0.0F && isSame(last->change, change)) {
        return {};
    }
    if (last != nullptr && last->secondsLeft > 0.0F && seconds > 0.0F &&
        isTremble(last->firstAsked, change, lengthOf(baked(*skeleton_).bones[toIndex(bone)].rest.translation))) {
        last->change = change;
        last->secondsLeft = std::min(last->secondsLeft, seconds);
        return {};
    }
    float share = 0.0F;
    if (last != nullptr && (seconds == 0.0F || last->share <= 0.0F)) {
        share = last->share;
        --place;
    } else {
        SINEW_TRY(reserve(count_ + 1));
        std::copy_backward(entries_.begin() + place, entries_.begin() + count_, entries_.begin() + count_ + 1);
        ++count_;
        const auto isStill = [](const Entry& entry) { return entry.secondsLeft == 0.0F; };
        if (place - first >= crowdedEntries) {
            share = waitingShare;
        } else if (first < place && std::all_of(&entries_[first], &entries_[place - 1], isStill)) {
            // The new move starts from where the last one is. In a crowd they run on, since only arriving ends them.
            entries_[place - 1].secondsLeft = 0.0F;
        }
    }
    // Field by field, because GCC 12 warns falsely about copying a temporary's empty optionals.
    Entry& added = entries_[place];
    added.bone = bone;
    added.depth = depth;
    added.share = seconds == 0.0F ? 1.0F : share;
    added.secondsLeft = seconds;
    added.change = change;
    added.firstAsked = change;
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
        if (entry.secondsLeft > 0.0F) {
            runFade(entry.share, 1.0F, entry.secondsLeft, finiteOrZero(seconds));
        }
    }
    dropHidden();
}

void BoneOverrides::dropHidden() noexcept {
    std::size_t kept = 0;
    for (std::size_t index = 0; index < count_; ++index) {
        const bool arrived = entries_[index].secondsLeft == 0.0F && entries_[index].share == 1.0F;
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
        // A move takes the shorter arc from where those beneath it will end. From where they are now, the shorter arc
        // could change sides on the way.
        Quaternion settled = shown.rotation;
        for (; index < count_ && entries_[index].bone == bone; ++index) {
            const Entry& entry = entries_[index];
            Transform target = overridden(pose, bone, entry.change);
            if (entry.share == 1.0F && entry.secondsLeft == 0.0F) {
                shown = target;
            } else if (entry.share > 0.0F) {
                target.rotation = withSignOf(target.rotation, orderedDot(target.rotation, settled));
                shown = blendAsSigned(shown, target, entry.share);
            }
            settled = entry.secondsLeft > 0.0F ? target.rotation : shown.rotation;
        }
        SINEW_TRY(pose.setTransform(bone, shown));
    }
    return {};
}

void BoneOverrides::save(StateWriter& out) const noexcept {
    out(static_cast<std::uint32_t>(count_));
    for (const Entry& entry : entries()) {
        out(entry.bone, entry.share, entry.secondsLeft);
        visitChange(out, entry.change);
        if (entry.secondsLeft > 0.0F) {
            visitChange(out, entry.firstAsked);
        }
    }
}

Result<void> BoneOverrides::restore(StateReader& in) {
    const std::uint32_t count = in.count(16);
    SINEW_TRY(reserve(count));
    std::pair<std::uint32_t, BoneId> last{};
    bool interrupted = false; // and so followed by the move that did it
    for (std::uint32_t index = 0; index < count; ++index) {
        Entry unused;
        Entry& entry = in.commits() ? entries_[index] : unused;
        in(entry.bone, entry.share, entry.secondsLeft);
        visitChange(in, entry.change);
        entry.firstAsked = entry.change;
        if (entry.secondsLeft > 0.0F && in.version() >= versionWithTremble) {
            visitChange(in, entry.firstAsked);
        }
        SINEW_TRY(checkOverride(*skeleton_, entry.bone, entry.change));
        SINEW_TRY(checkOverride(*skeleton_, entry.bone, entry.firstAsked));
        SINEW_TRY(require(kindOf(entry.firstAsked) == kindOf(entry.change), "an override"));
        entry.depth = ik::depthOf(*skeleton_, entry.bone);
        const std::pair rank{entry.depth, entry.bone};
        SINEW_TRY(require(!interrupted || last == rank, "an override"));
        interrupted = entry.secondsLeft == 0.0F && entry.share < 1.0F;
        SINEW_TRY(require(std::exchange(last, rank) <= rank && entry.share >= waitingShare && entry.share <= 1.0F &&
                              isAmount(entry.secondsLeft) && entry.change.mode <= OverrideMode::Add &&
                              entry.change.space <= BoneSpace::Model,
                          "an override"));
    }
    SINEW_TRY(require(!interrupted, "an override"));
    count_ = in.commits() ? count : count_;
    return {};
}

} // namespace sinew
