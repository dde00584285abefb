#include "crowd/bounds/model_ranges.hpp"

#include <core/math/rotations.hpp>

namespace sinew::detail {
namespace {

constexpr const char* forRanges = "the bounds of a kind";
/// A rotation or a scale that is this near to the rest pose's counts as that. Bounds have room for the difference.
constexpr float restTolerance = 2e-6F;

void addSkin(SkinRange& skin, const Matrix3x4& inverseBind, const Matrix3x4& boxFrame) {
    const Matrix3x4 frame = compose(inverseBind, boxFrame);
    for (unsigned corner = 0; corner < 8; ++corner) {
        const auto side = [&](unsigned bit) { return (corner & bit) != 0 ? 1.0F : -1.0F; };
        const Vector3 point = transformPoint(frame, {side(1), side(2), side(4)});
        skin.box.extend(point);
        skin.radius = std::max(skin.radius, lengthOf(point));
    }
    skin.morphGain = std::max(skin.morphGain, largestStretch(inverseBind));
}

void measureMeshes(ModelRanges& ranges, const BakedModel& model) {
    bool hasSkin = false;
    std::ranges::fill(ranges.morphOffsets, 0.0F);
    for (const auto& mesh : model.meshes) {
        for (const SlotBox& box : mesh->boxes) {
            const std::int32_t bone = model.slotBones[box.slot];
            addSkin(bone >= 0 ? ranges.bones[bone].skin : ranges.boneless, model.inverseBinds[box.slot], box.frame);
            hasSkin = true;
        }
        for (const BakedSubmesh& submesh : mesh->submeshes) {
            for (const MorphTarget& target : submesh.morphTargets) {
                ranges.morphOffsets[target.morph] = std::max(ranges.morphOffsets[target.morph], target.maxOffset);
            }
        }
        ranges.minWeightSum = std::min(ranges.minWeightSum, mesh->minWeightSum);
        ranges.maxWeightSum = std::max(ranges.maxWeightSum, mesh->maxWeightSum);
        ranges.maxInfluences = std::max(ranges.maxInfluences, mesh->maxInfluences);
    }
    for (std::size_t morph = 0; morph < model.morphs.size(); ++morph) {
        ranges.defaultMorphReach += std::abs(model.morphWeights[morph]) * ranges.morphOffsets[morph];
    }
    // A model without a mesh is seen where its bones are.
    for (std::size_t bone = 0; bone < ranges.bones.size() && !hasSkin; ++bone) {
        ranges.bones[bone].skin.box.extend(Vector3::Zero());
    }
}

void measureRestPose(ModelRanges& ranges, const BakedSkeleton& rig) {
    const RestBone top;
    for (const std::uint32_t index : rig.order) {
        const BoneRecord& record = rig.bones[index];
        const RestBone& parent = record.parent >= 0 ? ranges.bones[record.parent] : top;
        RestBone& bone = ranges.bones[index];
        bone.matrix = compose(parent.matrix, toMatrix(record.rest));
        bone.skinBox = transformBounds(bone.matrix, bone.skin.box);
        bone.length = lengthOf(record.rest.translation);
        bone.scale = record.rest.scale.cwiseAbs().maxCoeff();
        bone.gain = parent.gain * bone.scale;
    }
}

Bounds boundsOfLane(const StreamRange& range, std::size_t lane) {
    const auto& [low, high] = range;
    return {{low[0][lane], low[1][lane], low[2][lane]}, {high[0][lane], high[1][lane], high[2][lane]}};
}

bool leavesRestRotation(const StreamRange& range, std::size_t lane, const Quaternion& rest) {
    const Quaternion low{range.low[3][lane], range.low[0][lane], range.low[1][lane], range.low[2][lane]};
    const Quaternion high{range.high[3][lane], range.high[0][lane], range.high[1][lane], range.high[2][lane]};
    const Quaternion difference = orderedProduct(conjugate(normalised(rest)), normalised(low));
    return (high.coeffs() - low.coeffs()).maxCoeff() > restTolerance ||
           difference.vec().cwiseAbs().maxCoeff() > restTolerance;
}

BoneRange rangeOfBone(const std::array<StreamRange, 3>& streams, std::uint32_t bone, const BoneRecord& record) {
    const std::size_t lane = record.lane % laneCount;
    const Transform& rest = record.rest;
    const Bounds translation = boundsOfLane(streams[TranslationChannel], lane);
    const Bounds scale = boundsOfLane(streams[ScaleChannel], lane);
    BoneRange range{.bone = bone, .turns = leavesRestRotation(streams[RotationChannel], lane, rest.rotation)};
    range.shift.merge({translation.min - rest.translation, translation.max - rest.translation});
    for (int axis = 0; axis < 3; ++axis) {
        const float atRest = std::abs(rest.scale[axis]);
        const float largest = std::max(-scale.min[axis], scale.max[axis]);
        const float change = std::max(rest.scale[axis] - scale.min[axis], scale.max[axis] - rest.scale[axis]);
        range.turns = range.turns || change > restTolerance * atRest;
        range.scale = std::max(range.scale, largest);
        range.scaleRatio = std::max(range.scaleRatio, atRest > 0.0F ? largest / atRest : 1.0F);
    }
    return range;
}

class ClipRangeMeter {
public:
    ClipRangeMeter(const ModelRanges& ranges, const BakedModel& model) : ranges_(ranges), model_(model) {}

    Result<void> prepare(Allocator& allocator) {
        SINEW_TRY(allocate(streams_, allocator, model_.rig->rest.size(), forRanges));
        SINEW_TRY(allocate(turned_, allocator, ranges_.bones.size(), forRanges));
        return found_.reserve(allocator, ranges_.bones.size(), forRanges);
    }

    Result<void> measure(ClipRange& range, const BakedClip& clip, Allocator& allocator) {
        for (std::size_t group = 0; group < streams_.size(); ++group) {
            for (const Channel channel : allChannels) {
                streams_[group][channel] = rangeOfStream(clip, clip.groups[group].streams[channel], channel,
                                                         model_.rig->rest[group].channel(channel));
            }
        }
        found_.resize(0);
        for (const std::uint32_t bone : model_.rig->order) {
            const BoneRecord& record = model_.rig->bones[bone];
            const BoneRange own = rangeOfBone(streams_[record.lane / laneCount], bone, record);
            const bool carried = record.parent >= 0 && turned_[record.parent] != 0;
            turned_[bone] = carried || own.turns ? 1 : 0;
            if ((own.turns && !carried) || own.shift.min != own.shift.max || own.scaleRatio > 1.0F ||
                own.scale > ranges_.bones[bone].scale) {
                found_.append() = own;
            }
        }
        forEachLargestWeight(clip, [&](std::size_t morph, float weight) {
            // An additive layer adds the difference from the default.
            range.morphReach += (weight + std::abs(model_.morphWeights[morph])) * ranges_.morphOffsets[morph];
        });
        SINEW_TRY(range.bones.reserve(allocator, found_.size(), forRanges));
        range.bones.assign(found_);
        return {};
    }

private:
    const ModelRanges& ranges_;
    const BakedModel& model_;
    Buffer<std::array<StreamRange, 3>> streams_;
    Buffer<std::uint8_t> turned_; // by itself or by an ancestor
    List<BoneRange> found_;
};

} // namespace

float radiusOfBox(const Bounds& box) noexcept {
    return lengthOf(Vector3{box.min.cwiseAbs().cwiseMax(box.max.cwiseAbs())});
}

Result<void> measureRanges(ModelRanges& ranges, const BakedModel& model, Allocator& allocator) {
    SINEW_TRY(allocate(ranges.bones, allocator, model.rig->bones.size(), forRanges));
    SINEW_TRY(allocate(ranges.morphOffsets, allocator, model.morphs.size(), forRanges));
    SINEW_TRY(allocate(ranges.clips, allocator, model.clips.size(), forRanges));
    ranges.size = model.bounds.empty() ? 1.0F : (model.bounds.max - model.bounds.min).maxCoeff();
    measureMeshes(ranges, model);
    measureRestPose(ranges, *model.rig);
    ClipRangeMeter meter{ranges, model};
    SINEW_TRY(meter.prepare(allocator));
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
        SINEW_TRY(meter.measure(ranges.clips[clip], *model.clips[clip], allocator));
    }
    return {};
}

} // namespace sinew::detail
