#include "clip/error_meter.hpp"

namespace sinew::detail {
namespace {

// In doubles, so that a model far from its origin is not charged for the meter's own rounding.
using Column = Eigen::Matrix<double, 4, 1, Eigen::DontAlign>; // the fourth number is 0, and lets it vectorise
using Frame = std::array<Column, 4>;

Frame localFrame(const PoseGroup& group, std::size_t lane) {
    const auto at = [&](std::size_t row) { return static_cast<double>(group.rows[row][lane]); };
    const double x = at(0);
    const double y = at(1);
    const double z = at(2);
    const double w = at(3);
    const double k = 2.0 / (x * x + y * y + z * z + w * w);
    return {at(7) * Column{1.0 - k * (y * y + z * z), k * (x * y + w * z), k * (x * z - w * y), 0.0},
            at(8) * Column{k * (x * y - w * z), 1.0 - k * (x * x + z * z), k * (y * z + w * x), 0.0},
            at(9) * Column{k * (x * z + w * y), k * (y * z - w * x), 1.0 - k * (x * x + y * y), 0.0},
            Column{at(4), at(5), at(6), 0.0}};
}

void toModelSpace(const BakedSkeleton& skeleton, std::span<const PoseGroup> pose, std::vector<Frame>& frames) {
    for (std::size_t bone = 0; bone < frames.size(); ++bone) {
        const std::uint32_t lane = skeleton.bones[bone].lane;
        frames[bone] = localFrame(pose[lane / laneCount], lane % laneCount);
    }
    for (const BoneLink& link : skeleton.links) {
        const Frame& parent = frames[link.parent];
        for (Column& column : frames[link.bone]) {
            column = Column{column.x() * parent[0] + column.y() * parent[1] + column.z() * parent[2]};
        }
        frames[link.bone][3] += parent[3];
    }
}

double squaredErrorAtAxes(const Frame& off, double length) {
    double worst = 0.0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        worst = std::max(worst, length * (length * off[axis].squaredNorm() + 2.0 * std::abs(off[axis].dot(off[3]))));
    }
    return worst + off[3].squaredNorm();
}

double squaredErrorAtCorners(const Frame& off, const Bounds& box) {
    double worst = 0.0;
    for (const double x : {box.min.x(), box.max.x()}) {
        for (const double y : {box.min.y(), box.max.y()}) {
            const Column edge = off[3] + x * off[0] + y * off[1];
            worst = std::max({worst, (edge + double{box.min.z()} * off[2]).squaredNorm(),
                              (edge + double{box.max.z()} * off[2]).squaredNorm()});
        }
    }
    return worst;
}

float longestMorph(const BakedMesh& mesh) {
    float reach = 0.0F;
    for (const BakedSubmesh& submesh : mesh.submeshes) {
        for (const MorphTarget& target : submesh.morphTargets) {
            reach = std::max(reach, target.maxOffset);
        }
    }
    return reach;
}

float weightFor(float size, const Proportions& proportions) {
    return std::clamp(proportions.mainSize / size, 1e-9F, 1e9F);
}

} // namespace

ErrorMeter::ErrorMeter(const BakedModel& model, const Proportions& proportions, float axisLength)
    : skeleton_(*model.rig), bones_(skeleton_.bones.size()) {
    for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
        const Vector3& shown = proportions.shownScales[bone];
        const Vector3& rest = skeleton_.bones[bone].rest.scale;
        bones_[bone].axisWeight = weightFor(proportions.boneSizes[bone], proportions);
        bones_[bone].shownScale = shown;
        bones_[bone].additiveGain = (rest.array().abs() > 1e-12F).select(shown.cwiseQuotient(rest).cwiseAbs(), 1.0F);
    }
    addSkin(model, proportions);
    findLeverage(axisLength * proportions.mainSize);
}

void ErrorMeter::addSkin(const BakedModel& model, const Proportions& proportions) {
    auto size = proportions.boxSizes.begin();
    for (const auto& mesh : model.meshes) {
        maxWeightSum_ = std::max(maxWeightSum_, mesh->maxWeightSum);
        const float morphReach = longestMorph(*mesh);
        for (const SlotBox& box : mesh->boxes) {
            const float weight = weightFor(*size++, proportions);
            if (const std::int32_t bone = model.slotBones[box.slot]; bone >= 0) {
                const Matrix3x4& inverseBind = model.inverseBinds[box.slot];
                const Matrix3x4 frame = compose(inverseBind, box.frame);
                const Vector3 half = frame.leftCols<3>().cwiseAbs().rowwise().sum() +
                                     morphReach * inverseBind.leftCols<3>().rowwise().norm();
                std::vector<SkinProbe>& skins = bones_[bone].skins;
                const auto known = std::ranges::find(skins, weight, &SkinProbe::weight);
                SkinProbe& skin = known != skins.end() ? *known : skins.emplace_back(SkinProbe{{}, weight});
                skin.box.extend(frame.col(3) - half);
                skin.box.extend(frame.col(3) + half);
            }
        }
    }
}

/// `axisLength` is the main figure's, in model units.
void ErrorMeter::findLeverage(float axisLength) {
    const auto ownScale = [&](std::size_t bone) { return bones_[bone].shownScale.cwiseAbs().maxCoeff(); };
    std::vector<float> scales(bones_.size());
    const auto parentScale = [&](std::size_t bone) {
        return skeleton_.bones[bone].parent < 0 ? 1.0F : scales[skeleton_.bones[bone].parent];
    };
    for (const std::uint32_t bone : skeleton_.order) {
        scales[bone] = std::clamp(parentScale(bone) * ownScale(bone), 1e-15F, 1e15F);
        bones_[bone].axis = std::min(axisLength / bones_[bone].axisWeight / scales[bone], 1e30F);
    }
    std::vector<float> heaviest(bones_.size()); // of the probes at or below each bone
    for (std::size_t index = skeleton_.order.size(); index-- > 0;) {
        const std::uint32_t bone = skeleton_.order[index];
        Probes& probes = bones_[bone];
        float& reach = probes.leverage[RotationChannel];
        reach = std::max(reach, axisLength);
        heaviest[bone] = std::max(heaviest[bone], probes.axisWeight);
        for (const auto& [box, weight] : probes.skins) {
            reach = std::max(reach, weight * box.min.cwiseAbs().cwiseMax(box.max.cwiseAbs()).norm() * scales[bone]);
            heaviest[bone] = std::max(heaviest[bone], weight);
        }
        probes.leverage[ScaleChannel] = reach / ownScale(bone);
        probes.leverage[TranslationChannel] = heaviest[bone] * parentScale(bone);
        if (const BoneRecord& record = skeleton_.bones[bone]; record.parent >= 0) {
            float& parentReach = bones_[record.parent].leverage[RotationChannel];
            parentReach =
                std::max(parentReach, reach + record.rest.translation.norm() * probes.leverage[TranslationChannel]);
            heaviest[record.parent] = std::max(heaviest[record.parent], heaviest[bone]);
        }
    }
}

float ErrorMeter::leverage(std::size_t bone, Channel channel, bool additive) const {
    const float gain = additive && channel == ScaleChannel ? bones_[bone].additiveGain.maxCoeff() : 1.0F;
    return gain * bones_[bone].leverage[channel];
}

/// Raises each scale that is well below its shown one to that, and keeps its error.
void ErrorMeter::showHiddenBones(bool additive, std::span<PoseGroup> exact, std::span<PoseGroup> decoded) const {
    for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
        const std::uint32_t lane = skeleton_.bones[bone].lane;
        for (int axis = 0; axis < 3; ++axis) {
            float& right = exact[lane / laneCount].channel(ScaleChannel)[axis][lane % laneCount];
            float& found = decoded[lane / laneCount].channel(ScaleChannel)[axis][lane % laneCount];
            if (additive) {
                right *= bones_[bone].additiveGain[axis];
                found *= bones_[bone].additiveGain[axis];
            }
            if (const float shown = bones_[bone].shownScale[axis]; std::abs(right) < 0.5F * std::abs(shown)) {
                found = shown + (found - right);
                right = shown;
            }
        }
    }
}

float ErrorMeter::measure(const ClipLayout& clip, bool additive, std::span<const StreamSource> sources,
                          std::span<const float> times, bool seam, std::span<float> errors) const {
    double furthest = 0.0; // squared
    std::vector<PoseGroup> exactPose(skeleton_.rest.size());
    std::vector<PoseGroup> bakedPose(exactPose.size());
    std::vector<Frame> exact(bones_.size());
    std::vector<Frame> decoded(bones_.size());
    for (const float time : times) {
        for (std::size_t group = 0; group < exactPose.size(); ++group) {
            decodeGroup(clip, group, time, seam ? time : -1.0F, skeleton_.rest[group], bakedPose[group]);
            for (const Channel channel : allChannels) {
                const StreamValue value = sources[3 * group + channel].at(time, seam);
                std::copy_n(value.begin(), componentsOf(channel), exactPose[group].channel(channel));
            }
        }
        if (clip.scaled || skeleton_.scaled) {
            showHiddenBones(additive, exactPose, bakedPose);
        }
        toModelSpace(skeleton_, exactPose, exact);
        toModelSpace(skeleton_, bakedPose, decoded);
        for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
            Frame off = decoded[bone];
            for (std::size_t column = 0; column < off.size(); ++column) {
                off[column] -= exact[bone][column];
            }
            double worst = 0.0; // squared
            const auto add = [&](double squared, double weight) {
                furthest = std::max(furthest, squared);
                worst = std::max(worst, weight * weight * squared);
            };
            add(squaredErrorAtAxes(off, bones_[bone].axis), bones_[bone].axisWeight);
            for (const SkinProbe& skin : bones_[bone].skins) {
                add(double{maxWeightSum_} * maxWeightSum_ * squaredErrorAtCorners(off, skin.box), skin.weight);
            }
            errors[bone] = std::max(errors[bone], static_cast<float>(std::min(std::sqrt(worst), 1e18)));
        }
    }
    return static_cast<float>(std::min(std::sqrt(furthest), 1e18));
}

} // namespace sinew::detail
