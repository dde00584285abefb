#include "clip/error_meter.hpp"

#include <algorithm>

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

Frame placedIn(const Frame& parent, Frame frame) {
    for (Column& column : frame) {
        column = Column{column.x() * parent[0] + column.y() * parent[1] + column.z() * parent[2]};
    }
    frame[3] += parent[3];
    return frame;
}

Frame frameOf(const Eigen::Matrix3d& linear) {
    const auto column = [&](int index) { return Column{linear(0, index), linear(1, index), linear(2, index), 0.0}; };
    return {column(0), column(1), column(2), Column::Zero()};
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
    findRestingFrames();
    orderDepthFirst();
    addSkin(model, proportions);
    findLeverage(axisLength * proportions.mainSize);
}

void ErrorMeter::findRestingFrames() {
    resting_.resize(bones_.size());
    for (const std::uint32_t bone : skeleton_.order) {
        const std::uint32_t lane = skeleton_.bones[bone].lane;
        PoseGroup rest = skeleton_.rest[lane / laneCount];
        for (int axis = 0; axis < 3; ++axis) {
            float& scale = rest.channel(ScaleChannel)[axis][lane % laneCount];
            scale = bones_[bone].shown(axis, scale);
        }
        const Frame frame = placedIn(frameOf(restingParent(bone)), localFrame(rest, lane % laneCount));
        resting_[bone] << frame[0].head<3>(), frame[1].head<3>(), frame[2].head<3>();
    }
}

Eigen::Matrix3d ErrorMeter::restingParent(std::size_t bone) const {
    const std::int32_t parent = skeleton_.bones[bone].parent;
    return parent < 0 ? Eigen::Matrix3d::Identity() : resting_[parent];
}

void ErrorMeter::orderDepthFirst() {
    descendants_.resize(bones_.size());
    for (std::size_t index = skeleton_.links.size(); index-- > 0;) {
        descendants_[skeleton_.links[index].parent] += 1 + descendants_[skeleton_.links[index].bone];
    }
    depthFirst_.resize(bones_.size());
    std::vector<std::uint32_t> nextChild(bones_.size());
    std::uint32_t nextRoot = 0;
    for (const std::uint32_t bone : skeleton_.order) {
        const std::int32_t parent = skeleton_.bones[bone].parent;
        std::uint32_t& next = parent < 0 ? nextRoot : nextChild[parent];
        depthFirst_[next] = bone;
        nextChild[bone] = next + 1;
        next += 1 + descendants_[bone];
    }
}

MovedBones ErrorMeter::bonesMovedBy(const AnimationData& clip) const {
    constexpr std::int32_t still = -1;
    std::vector<std::int32_t> places(bones_.size(), still);
    for (const TrackData& track : clip.tracks) {
        places[track.bone] = 0;
    }
    MovedBones moved;
    for (const std::uint32_t bone : depthFirst_) {
        const BoneRecord& record = skeleton_.bones[bone];
        const std::int32_t parent = record.parent < 0 ? still : places[record.parent];
        if (parent != still || places[bone] != still) {
            const auto place = static_cast<std::uint32_t>(moved.bones.size());
            const auto group = static_cast<std::uint32_t>(record.lane / laneCount);
            places[bone] = static_cast<std::int32_t>(place);
            moved.bones.push_back({bone, parent, place + 1 + descendants_[bone], group,
                                   static_cast<std::uint32_t>(record.lane % laneCount)});
            moved.groups.push_back(group);
        }
    }
    std::ranges::sort(moved.groups);
    moved.groups.erase(std::unique(moved.groups.begin(), moved.groups.end()), moved.groups.end());
    for (MovedBones::Bone& bone : moved.bones) {
        bone.group =
            static_cast<std::uint32_t>(std::ranges::lower_bound(moved.groups, bone.group) - moved.groups.begin());
    }
    return moved;
}

void ErrorMeter::addSkin(const BakedModel& model, const Proportions& proportions) {
    auto size = proportions.boxSizes.begin();
    for (const auto& mesh : model.meshes) {
        weightSum_ = std::max(weightSum_, mesh->maxWeightSum);
        const float morphReach = longestMorph(*mesh);
        double gain = 0.0; // the most that the palette lengthens a morph's offset, weighed
        for (const SlotBox& box : mesh->boxes) {
            const float weight = weightFor(*size++, proportions);
            const std::int32_t bone = model.slotBones[box.slot];
            const Eigen::Matrix3d bind = model.inverseBinds[box.slot].leftCols<3>().cast<double>();
            const Eigen::Matrix3d palette = bone >= 0 ? Eigen::Matrix3d{resting_[bone] * bind} : bind;
            gain = std::max(gain, weight * mesh->maxWeightSum * palette.colwise().norm().maxCoeff());
            if (bone >= 0) {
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
        for (const BakedSubmesh& submesh : mesh->submeshes) {
            if (!submesh.morphTargets.empty()) {
                std::vector<MorphReach>& reaches = morphReaches_.emplace_back();
                for (const MorphTarget& target : submesh.morphTargets) {
                    reaches.push_back({target.morph, static_cast<float>(std::min(gain * target.maxOffset, 1e30))});
                }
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
        const auto longest = static_cast<float>(std::clamp(resting_[bone].colwise().norm().maxCoeff(), 1e-15, 1e15));
        bones_[bone].axis = std::min(axisLength / bones_[bone].axisWeight / longest, 1e30F);
    }
    std::vector<float> heaviest(bones_.size()); // of the probes at or below each bone
    for (std::size_t index = skeleton_.order.size(); index-- > 0;) {
        const std::uint32_t bone = skeleton_.order[index];
        Probes& probes = bones_[bone];
        float& reach = probes.leverage[RotationChannel];
        float ownReach = axisLength;
        heaviest[bone] = std::max(heaviest[bone], probes.axisWeight);
        for (const auto& [box, weight] : probes.skins) {
            ownReach =
                std::max(ownReach, weight * box.min.cwiseAbs().cwiseMax(box.max.cwiseAbs()).norm() * scales[bone]);
            heaviest[bone] = std::max(heaviest[bone], weight);
        }
        reach = std::max(reach, ownReach);
        probes.nearLeverage = std::max(probes.nearLeverage, ownReach);
        probes.leverage[ScaleChannel] = reach / ownScale(bone);
        probes.leverage[TranslationChannel] = heaviest[bone] * parentScale(bone);
        if (const BoneRecord& record = skeleton_.bones[bone]; record.parent >= 0) {
            Probes& parent = bones_[record.parent];
            const float offset = record.rest.translation.norm() * probes.leverage[TranslationChannel];
            parent.leverage[RotationChannel] = std::max(parent.leverage[RotationChannel], reach + offset);
            parent.nearLeverage = std::max(parent.nearLeverage, axisLength + offset);
            heaviest[record.parent] = std::max(heaviest[record.parent], heaviest[bone]);
        }
    }
}

float ErrorMeter::leverage(std::size_t bone, Channel channel, bool additive) const {
    const float gain = additive && channel == ScaleChannel ? bones_[bone].additiveGain.maxCoeff() : 1.0F;
    return gain * bones_[bone].leverage[channel];
}

float ErrorMeter::morphError(std::span<const float> errors) const {
    double worst = 0.0;
    for (const std::vector<MorphReach>& reaches : morphReaches_) {
        double sum = 0.0;
        for (const auto& [morph, distance] : reaches) {
            sum += morph < errors.size() ? double{errors[morph]} * distance : 0.0;
        }
        worst = std::max(worst, sum);
    }
    return static_cast<float>(std::min(worst, 1e30));
}

/// Raises each scale that is well below its shown one to that, and keeps its error.
void ErrorMeter::showHiddenBone(const MovedBones::Bone& bone, bool additive, PoseGroup& exact,
                                PoseGroup& decoded) const {
    const Probes& probes = bones_[bone.bone];
    for (int axis = 0; axis < 3; ++axis) {
        float& right = exact.channel(ScaleChannel)[axis][bone.lane];
        float& found = decoded.channel(ScaleChannel)[axis][bone.lane];
        const float error = probes.gain(axis, additive) * (found - right);
        right = probes.shown(axis, probes.gain(axis, additive) * right);
        found = right + error;
    }
}

void ErrorMeter::Errors::merge(const Errors& other) {
    bones.resize(std::max(bones.size(), other.bones.size()));
    std::ranges::transform(other.bones, bones, bones.begin(), [](float a, float b) { return std::max(a, b); });
    furthest = std::max(furthest, other.furthest);
}

float ErrorMeter::Errors::worst() const {
    return bones.empty() ? 0.0F : *std::ranges::max_element(bones);
}

ErrorMeter::Errors ErrorMeter::measure(const ClipLayout& clip, bool additive, std::span<const StreamSource> sources,
                                       const MovedBones& moved, std::span<const float> times, bool seam) const {
    double furthest = 0.0; // squared, like `worst`
    std::vector<double> worst(moved.bones.size());
    std::vector<PoseGroup> exactPose(moved.groups.size());
    std::vector<PoseGroup> bakedPose(exactPose.size());
    std::vector<Frame> exact(moved.bones.size());
    std::vector<Frame> decoded(exact.size());
    // The sources are quicker at several times in a row, but these must stay in the cache.
    constexpr std::size_t timesAtOnce = 16;
    std::vector<std::array<StreamValue, timesAtOnce>> values(3 * moved.groups.size());
    for (std::size_t at = 0; at < times.size(); ++at) {
        for (std::size_t stream = 0; stream < values.size() && at % timesAtOnce == 0; ++stream) {
            const std::size_t count = std::min(timesAtOnce, times.size() - at);
            sources[std::size_t{3} * moved.groups[stream / 3] + stream % 3].at(times.subspan(at, count), seam,
                                                                               std::span{values[stream]}.first(count));
        }
        const float time = times[at];
        const PlainDecoder decoder{clip, {time, seam ? time : -1.0F}};
        for (std::size_t index = 0; index < moved.groups.size(); ++index) {
            const std::size_t group = moved.groups[index];
            for (const Channel channel : allChannels) {
                const Stream& stream = clip.groups[group].streams[channel];
                const StreamValue& value = values[3 * index + channel][at % timesAtOnce];
                std::copy_n(value.begin(), componentsOf(channel), exactPose[index].channel(channel));
                if (stream.hasFrames() && clip.frames.segments.empty()) {
                    std::copy_n(value.begin(), componentsOf(channel), bakedPose[index].channel(channel));
                } else {
                    decoder.decode(stream, channel, skeleton_.rest[group].channel(channel),
                                   bakedPose[index].channel(channel));
                }
            }
        }
        for (std::size_t index = 0; index < moved.bones.size(); ++index) {
            const MovedBones::Bone& bone = moved.bones[index];
            if (clip.scaled || skeleton_.scaled) {
                showHiddenBone(bone, additive, exactPose[bone.group], bakedPose[bone.group]);
            }
            const auto place = [&](std::vector<Frame>& frames, const PoseGroup& pose) {
                frames[index] = placedIn(bone.parent < 0 ? frameOf(restingParent(bone.bone)) : frames[bone.parent],
                                         localFrame(pose, bone.lane));
            };
            place(exact, exactPose[bone.group]);
            place(decoded, bakedPose[bone.group]);
            Frame off = decoded[index];
            for (std::size_t column = 0; column < off.size(); ++column) {
                off[column] -= exact[index][column];
            }
            const auto add = [&](double squared, double weight) {
                furthest = std::max(furthest, squared);
                worst[index] = std::max(worst[index], weight * weight * squared);
            };
            const Probes& probes = bones_[bone.bone];
            add(squaredErrorAtAxes(off, probes.axis), probes.axisWeight);
            for (const SkinProbe& skin : probes.skins) {
                add(double{weightSum_} * weightSum_ * squaredErrorAtCorners(off, skin.box), skin.weight);
            }
        }
    }
    const auto root = [](double squared) { return static_cast<float>(std::min(std::sqrt(squared), 1e18)); };
    Errors errors{std::vector<float>(worst.size()), root(furthest)};
    std::ranges::transform(worst, errors.bones.begin(), root);
    return errors;
}

} // namespace sinew::detail
