#include "crowd/bounds/member_bounds.hpp"

#include <core/data/validate_common.hpp>
#include <mixer/modifier_visitor.hpp>

namespace sinew::detail {
namespace {

/// For rounding, as a share of the numbers involved.
constexpr float boundsSlack = 1e-4F;
/// An additive layer counts no more often than this for a bone.
constexpr float mostAdditiveTimes = 16.0F;

Bounds sumOf(const Bounds& a, const Bounds& b, float timesB = 1.0F) {
    return {a.min + timesB * b.min, a.max + timesB * b.max};
}

/// Adds the modifiers to a key, and finds out whether only a pose can tell where they lead.
class ModifierHasher final : public ModifierVisitor {
public:
    explicit ModifierHasher(BoundsKey& key) noexcept : key_(key) {}

    void turn(BoneId bone) noexcept override { add(1, toIndex(bone)); }

    void change(BoneId bone, const BoneOverride& change) noexcept override {
        add(change.rotation ? 2 : 3, toIndex(bone));
        add(4, toIndex(change.mode));
        for (int axis = 0; axis < 3; ++axis) {
            addNumber(5, change.translation ? std::optional{(*change.translation)[axis]} : std::nullopt);
            addNumber(6, change.scale ? std::optional{(*change.scale)[axis]} : std::nullopt);
        }
        needsPose = needsPose || (change.space == BoneSpace::Model && (change.translation || change.scale));
    }

    void lift(const Limb& leg, std::optional<float> maxStep) noexcept override {
        add(7, toIndex(leg.end));
        addNumber(8, maxStep);
    }

    void placeFreely() noexcept override { needsPose = true; }

    void addNumber(std::uint64_t tag, std::optional<float> number) noexcept {
        if (number) {
            add(tag, std::bit_cast<std::uint32_t>(*number));
        }
    }

    bool needsPose = false;

private:
    void add(std::uint64_t tag, std::uint64_t value) noexcept { key_.add(tag << 32U | value); }

    BoundsKey& key_;
};

/// Widens the bones' reaches by the modifiers. Those of another skeleton, which move nothing, may name any bone.
class ModifierWidener final : public ModifierVisitor {
public:
    ModifierWidener(std::span<BoneReach> reaches, const BakedSkeleton& rig) noexcept : reaches_(reaches), rig_(rig) {}

    void turn(BoneId bone) noexcept override {
        if (toIndex(bone) < reaches_.size()) {
            reaches_[toIndex(bone)].turns = true;
        }
    }

    void change(BoneId bone, const BoneOverride& change) noexcept override {
        if (toIndex(bone) >= reaches_.size()) {
            return;
        }
        BoneReach& reach = reaches_[toIndex(bone)];
        const bool adds = change.mode == OverrideMode::Add;
        reach.turns = reach.turns || change.rotation || change.scale;
        if (change.translation && adds) {
            reach.added = sumOf(reach.added, {change.translation->cwiseMin(0.0F), change.translation->cwiseMax(0.0F)});
        } else if (change.translation) {
            reach.mixed.extend(*change.translation - rig_.bones[toIndex(bone)].rest.translation);
        }
        if (change.scale && adds) {
            reach.factor *= std::max(change.scale->cwiseAbs().maxCoeff(), 1.0F);
        } else if (change.scale) {
            reach.scale = std::max(reach.scale, change.scale->cwiseAbs().maxCoeff());
        }
    }

    void lift(const Limb& leg, std::optional<float> maxStep) noexcept override {
        if (maxStep) {
            step_ = std::max(step_, *maxStep);
        } else if (std::max(toIndex(leg.start), toIndex(leg.end)) < reaches_.size() && legCount_ < legs_.size()) {
            legs_[legCount_++] = {leg.start, leg.end};
        }
    }

    void placeFreely() noexcept override {}

    /// Once the reaches have their distances.
    [[nodiscard]] float largestLift() const noexcept {
        float largest = step_;
        for (const auto& [hip, ankle] : std::span{legs_}.first(legCount_)) {
            largest = std::max(largest, 0.5F * (reaches_[toIndex(ankle)].distance - reaches_[toIndex(hip)].distance));
        }
        return largest;
    }

private:
    std::span<BoneReach> reaches_;
    const BakedSkeleton& rig_;
    float step_ = 0.0F;
    std::array<std::pair<BoneId, BoneId>, FootPlacement::maxLegs> legs_{};
    std::size_t legCount_ = 0;
};

} // namespace

/// Where the skin is without its morphs: within `radius` of `box`.
struct BoundsMeter::Extent {
    Bounds box;
    float radius = 0.0F;
    float size = 0.0F;
    float morphGain = 0.0F;
    bool hasOnePivot = false; // so that at any moment, all of it is within `radius` of one point
};

Result<void> BoundsMeter::prepare(const BakedModel& model, const ModelRanges& ranges, float margin,
                                  SkinningMethod skinning, Allocator& allocator) {
    model_ = &model;
    ranges_ = &ranges;
    margin_ = margin;
    blendedTurns_ = skinning == SkinningMethod::DualQuaternion ? static_cast<float>(ranges.maxInfluences) : 1.0F;
    SINEW_TRY(allocate(memos_, allocator, memoCount, "the bounds of a kind"));
    return allocate(reaches_, allocator, ranges.bones.size(), "the bounds of a kind");
}

bool BoundsMeter::measure(MemberBounds& bounds, const Animator& animator, const Transform& world,
                          BatchPoser& poser) noexcept {
    const bool isOwn = &animator.core() == model_; // or else it stands in the rest pose
    const PoseSource source = isOwn ? animator.source() : PoseSource{};
    float morphReach = isOwn ? baseMorphReach(animator) : ranges_->defaultMorphReach;
    BoundsKey now{source.layers};
    ModifierHasher hasher{now};
    if (isOwn) {
        animator.accept(hasher);
        hasher.addNumber(0, morphReach > ranges_->defaultMorphReach ? std::optional{morphReach} : std::nullopt);
    }
    const bool needsPose = hasher.needsPose || source.pose != nullptr;
    Memo& memo = memos_[static_cast<std::size_t>(now.value() % memoCount)];
    if (!needsPose && memo.key == now.value()) {
        bounds = memo.bounds;
        return true;
    }
    for (const Layer& layer : source.layers) {
        if (toIndex(layer.clip) < ranges_->clips.size()) {
            morphReach += BoundsKey::timesOf(layer) * ranges_->clips[toIndex(layer.clip)].morphReach;
        }
    }
    if (needsPose) {
        bounds = finish(ofBones(poser.bonesOf(animator, &world)), morphReach);
        return false;
    }
    std::ranges::fill(reaches_, BoneReach{});
    for (const Layer& layer : source.layers) {
        addLayer(layer);
    }
    ModifierWidener widener{reaches_, *model_->rig};
    if (isOwn) {
        animator.accept(widener);
    }
    Extent extent = ofReaches();
    extent.radius += widener.largestLift();
    bounds = finish(extent, morphReach);
    memo = {now.value(), bounds};
    return true;
}

float BoundsMeter::baseMorphReach(const Animator& animator) const noexcept {
    const Morpher* morpher = ranges_->morphOffsets.empty() ? nullptr : animator.findMorpher();
    const std::size_t morphs = morpher != nullptr ? std::min(morpher->weights().size(), model_->morphs.size()) : 0;
    float reach = 0.0F;
    for (std::uint32_t morph = 0; morph < morphs; ++morph) {
        // In eighths, so that a fade changes the key in few of its frames.
        if (const float weight = std::abs(morpher->baseWeight(MorphId{morph})); weight > 0.0F) {
            reach += std::ceil(8.0F * weight) / 8.0F * ranges_->morphOffsets[morph];
        }
    }
    return std::max(reach, ranges_->defaultMorphReach);
}

void BoundsMeter::addLayer(const Layer& layer) noexcept {
    if (toIndex(layer.clip) >= ranges_->clips.size()) {
        return;
    }
    const bool adds = layer.blend == LayerBlend::Additive || model_->clips[toIndex(layer.clip)]->cues.additive;
    const float times = std::min(BoundsKey::timesOf(layer), mostAdditiveTimes);
    for (const BoneRange& range : ranges_->clips[toIndex(layer.clip)].bones) {
        BoneReach& reach = reaches_[range.bone];
        reach.turns = reach.turns || range.turns;
        if (adds) {
            reach.added = sumOf(reach.added, range.shift, times);
            for (int time = 0; time < static_cast<int>(times); ++time) {
                reach.factor *= range.scaleRatio;
            }
        } else {
            reach.mixed.merge(range.shift);
            reach.scale = std::max(reach.scale, range.scale);
        }
    }
}

BoundsMeter::Extent BoundsMeter::ofReaches() noexcept {
    const BoneReach top;
    const RestBone restTop;
    Extent extent{.box = ranges_->boneless.box, .morphGain = ranges_->boneless.morphGain};
    float restRadius = 0.0F;
    std::optional<std::uint32_t> firstPivot;
    extent.hasOnePivot = extent.box.empty();
    for (const std::uint32_t bone : model_->rig->order) {
        const BoneRecord& record = model_->rig->bones[bone];
        const BoneReach& parent = record.parent >= 0 ? reaches_[record.parent] : top;
        const RestBone& restParent = record.parent >= 0 ? ranges_->bones[record.parent] : restTop;
        const RestBone& rest = ranges_->bones[bone];
        BoneReach& own = reaches_[bone];
        const Bounds shift = sumOf(own.mixed, own.added);
        const bool shifts = shift.min != shift.max;
        own.gain = parent.gain * std::max(own.scale, rest.scale) * own.factor;
        if (parent.turns) {
            const Vector3& offset = record.rest.translation;
            own.turns = true;
            own.pivot = parent.pivot;
            own.distance =
                parent.distance + parent.gain * (shifts ? radiusOfBox(sumOf(shift, {offset, offset})) : rest.length);
            own.restDistance = parent.restDistance + restParent.gain * rest.length;
        } else {
            Matrix3x4 linear = restParent.matrix;
            linear.col(3).setZero();
            own.pivot = bone;
            own.drift = shifts ? sumOf(parent.drift, transformBounds(linear, shift)) : parent.drift;
        }
        if (rest.skin.box.empty()) {
            continue;
        }
        extent.morphGain = std::max(extent.morphGain, own.gain * rest.skin.morphGain);
        firstPivot = firstPivot.value_or(own.pivot);
        extent.hasOnePivot = extent.hasOnePivot && own.turns && own.pivot == *firstPivot;
        if (own.turns) {
            const Vector3 pivot = ranges_->bones[own.pivot].matrix.col(3);
            const float radius = own.distance + own.gain * rest.skin.radius;
            extent.box.merge(sumOf(reaches_[own.pivot].drift, {pivot, pivot}));
            extent.radius = std::max(extent.radius, isUsable(radius) ? radius : largestNumber);
            restRadius = std::max(restRadius, own.restDistance + rest.gain * rest.skin.radius);
        } else {
            extent.box.merge(sumOf(own.drift, rest.skinBox));
        }
    }
    // The figure grows as its radius does. One that rests curled up, or at no size at all, goes by its radius alone.
    const float sizePerRadius = restRadius > 0.0F ? std::clamp(ranges_->size / restRadius, 0.5F, 2.0F) : 2.0F;
    extent.size = sizePerRadius * extent.radius;
    return extent;
}

BoundsMeter::Extent BoundsMeter::ofBones(std::span<const Matrix3x4> bones) const noexcept {
    Extent extent{.box = ranges_->boneless.box, .morphGain = ranges_->boneless.morphGain};
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const SkinRange& skin = ranges_->bones[bone].skin;
        extent.box.merge(transformBounds(bones[bone], skin.box));
        if (!model_->morphs.empty()) {
            extent.morphGain = std::max(extent.morphGain, largestStretch(bones[bone]) * skin.morphGain);
        }
    }
    extent.size = extent.box.empty() ? 0.0F : (extent.box.max - extent.box.min).maxCoeff();
    return extent;
}

MemberBounds BoundsMeter::finish(const Extent& extent, float morphReach) const noexcept {
    const Bounds own = extent.box.empty() ? Bounds{Vector3::Zero(), Vector3::Zero()} : extent.box;
    // Weights that do not sum to 1 scale a vertex about the origin.
    Bounds box{ranges_->minWeightSum * own.min, ranges_->minWeightSum * own.max};
    box.merge({ranges_->maxWeightSum * own.min, ranges_->maxWeightSum * own.max});
    const float morphed = morphReach > 0.0F ? morphReach * extent.morphGain : 0.0F;
    const float size = std::max({ranges_->size, extent.size, 2.0F * morphed});
    float radius = ranges_->maxWeightSum * (extent.radius + morphed);
    if (blendedTurns_ > 1.0F) {
        // From the mean of n points, dual quaternions stray by at most sqrt(n - 1) standard deviations.
        const float spread = extent.hasOnePivot ? 0.0F : 0.5F * lengthOf(Vector3{box.max - box.min});
        radius = std::sqrt(blendedTurns_) * radius + std::sqrt(blendedTurns_ - 1.0F) * spread;
    }
    radius += margin_ * size + boundsSlack * (radius + radiusOfBox(box));
    const float outerRadius = radius + radiusOfBox(box);
    if (!isUsable(outerRadius)) {
        return {.radius = largestNumber, .outerRadius = largestNumber, .size = largestNumber};
    }
    return {box.center(), 0.5F * (box.max - box.min), radius, outerRadius, size};
}

} // namespace sinew::detail
