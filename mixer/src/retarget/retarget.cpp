#include "retarget/bone_map.hpp"
#include "retarget/bone_roles.hpp"
#include "retarget/soles.hpp"

#include <core/data/sample_times.hpp>
#include <core/data/validate_animation.hpp>
#include <core/math/rotations.hpp>

// Everything is compared in model space. A paired bone takes its source's rotation from the rest pose, on top of a
// correction that makes the two rest poses alike.
namespace sinew {

using namespace detail;

namespace {

Quaternion rotationOf(const Matrix3x4& matrix) {
    return toTransform(matrix).rotation;
}

Quaternion swingBetween(const Vector3& from, const Vector3& to) {
    return normalised(shortestArc(unitOrZero(from), unitOrZero(to), Vector3::UnitX()));
}

Vector3 upOf(const ModelData& model) {
    return Vector3::Unit(model.up == UpAxis::Z ? 2 : 1);
}

bool isLimb(BodyPart part) {
    return part == BodyPart::UpperArm || part == BodyPart::LowerArm || part == BodyPart::UpperLeg ||
           part == BodyPart::LowerLeg;
}

/// One bone of the target.
struct TargetBone {
    std::int32_t source = -1;
    std::optional<BodyPart> part;
    std::int32_t aimsAt = -1; // the paired bone below it, which it points to as its source does
    Quaternion correction = Quaternion::Identity();
    Quaternion offset = Quaternion::Identity(); // from its source's rotation to its own
};

class Retargeter {
public:
    Retargeter(const ModelData& source, const AnimationData& clip, const ModelData& target,
               std::span<const BonePair> pairs)
        : source_(source), target_(target), tracks_(tracksByBone(clip, source.bones.size())),
          sourceOrder_(parentsFirst(source.bones)), order_(parentsFirst(target.bones)),
          sourceRest_(restMatrices(source.bones)), rest_(restMatrices(target.bones)),
          targetBones_(target.bones.size()) {
        for (const BonePair& pair : pairs) {
            targetBones_[toIndex(pair.target)].source = static_cast<std::int32_t>(pair.source);
        }
        std::copy_if(order_.begin(), order_.end(), std::back_inserter(paired_),
                     [&](std::uint32_t bone) { return targetBones_[bone].source >= 0; });
        findParts();
        findMotionRoot();
        alignFrames();
        findAims();
        findScale();
        findOffsets();
        findSoles();
    }

    [[nodiscard]] AnimationData run(const AnimationData& clip, const RetargetOptions& options) const {
        const std::vector<float> times = evenTimes(clip.duration, options.keysPerSecond);
        AnimationData result{.name = clip.name,
                             .file = clip.file,
                             .duration = clip.duration,
                             .markers = clip.markers,
                             .extras = clip.extras};
        result.tracks = rotationTracks(clip, times);
        if (Keys<Vector3> travel = travelKeys(clip, result.tracks, times, options.keepFeetDown);
            carriesBody(clip) || leavesRest(travel)) {
            const auto known = std::ranges::find(result.tracks, motionRoot_, &TrackData::bone);
            (known != result.tracks.end() ? *known : result.tracks.emplace_back(TrackData{motionRoot_})).translation =
                std::move(travel);
        }
        transferRootMotion(clip.rootMotion, result.rootMotion);
        transferMorphs(clip, result);
        return result;
    }

private:
    void poseSource(const AnimationData& clip, float time, std::span<Matrix3x4> from) const {
        for (const std::uint32_t index : sourceOrder_) {
            const BoneData& bone = source_.bones[index];
            const Matrix3x4 local =
                toMatrix(tracks_[index] != nullptr ? evaluate(clip, *tracks_[index], bone.rest, time) : bone.rest);
            from[index] = bone.parent < 0 ? local : compose(from[bone.parent], local);
        }
    }

    /// Whether the clip has such keys for the bone's source, or for those above that which its parent does not follow.
    template <typename T>
    [[nodiscard]] bool sourceHasKeys(std::uint32_t bone, std::int32_t parent, Keys<T> TrackData::*keys) const {
        const auto movesParent = [&](std::int32_t source) {
            return parent >= 0 && (source == targetBones_[parent].source ||
                                   isAncestor(source_.bones, source, targetBones_[parent].source));
        };
        for (std::int32_t source = targetBones_[bone].source; source >= 0 && !movesParent(source);
             source = source_.bones[source].parent) {
            if (tracks_[source] != nullptr && !(tracks_[source]->*keys).times.empty()) {
                return true;
            }
        }
        return false;
    }

    /// Root motion counts, since it is blended as the root's track is.
    [[nodiscard]] bool carriesBody(const AnimationData& clip) const {
        return !clip.rootMotion.empty() || sourceHasKeys(motionRoot_, -1, &TrackData::translation);
    }

    /// Only for the bones that the clip takes part in, so that a wave still leaves the legs to a walk.
    [[nodiscard]] std::vector<TrackData> rotationTracks(const AnimationData& clip,
                                                        const std::vector<float>& times) const {
        std::vector<Matrix3x4> from(source_.bones.size());
        std::vector<Matrix3x4> to(target_.bones.size());
        std::vector<Transform> locals(target_.bones.size());
        std::vector<std::vector<Quaternion>> rotations(target_.bones.size());
        for (const float time : times) {
            poseSource(clip, time, from);
            rotateBones(from, locals, to);
            for (const std::uint32_t bone : paired_) {
                rotations[bone].push_back(locals[bone].rotation);
            }
        }
        rotateBones(sourceRest_, locals, to);
        const bool posesWholeBody = carriesBody(clip) || sourceHasKeys(motionRoot_, -1, &TrackData::rotation);
        std::vector<TrackData> tracks;
        std::vector<bool> keyed(target_.bones.size());
        for (const std::uint32_t bone : paired_) {
            const auto leaves = [&](const Quaternion& pose) {
                return std::ranges::any_of(rotations[bone],
                                           [&](const Quaternion& key) { return key.angularDistance(pose) > 1e-3F; });
            };
            const std::int32_t above = pairedAncestor(bone);
            // Exporters leave out the tracks of what rests. Where the clip poses the whole body or this limb, such a
            // bone must still point as the source's does: an idle's arms hang, though the target rests in a T-pose.
            const bool continuesLimb =
                above >= 0 && keyed[above] && targetBones_[above].aimsAt == static_cast<std::int32_t>(bone);
            keyed[bone] =
                sourceHasKeys(bone, above, &TrackData::rotation) || leaves(locals[bone].rotation) ||
                ((posesWholeBody || continuesLimb) && leaves(normalised(target_.bones[bone].rest.rotation))) ||
                (bone == motionRoot_ && !clip.rootMotion.yaw.times.empty());
            if (keyed[bone]) {
                tracks.push_back({.bone = bone, .rotation = {times, std::move(rotations[bone])}});
            }
        }
        return tracks;
    }

    /// The motion root's translation, for the target as `tracks` pose it.
    [[nodiscard]] Keys<Vector3> travelKeys(const AnimationData& clip, std::span<const TrackData> tracks,
                                           const std::vector<float>& times, bool keepFeetDown) const {
        std::vector<Matrix3x4> from(source_.bones.size());
        std::vector<Matrix3x4> to(target_.bones.size());
        std::vector<Transform> locals(target_.bones.size());
        std::ranges::transform(target_.bones, locals.begin(), &BoneData::rest);
        Keys<Vector3> travel{times};
        for (std::size_t key = 0; key < times.size(); ++key) {
            poseSource(clip, times[key], from);
            for (const TrackData& track : tracks) {
                locals[track.bone].rotation = track.rotation.values[key];
            }
            for (const std::uint32_t bone : order_) {
                const std::int32_t above = target_.bones[bone].parent;
                to[bone] = above < 0 ? toMatrix(locals[bone]) : compose(to[above], toMatrix(locals[bone]));
            }
            travel.values.push_back(rootTranslation(from, to, keepFeetDown));
        }
        return travel;
    }

    /// Whether the body has to move though its source's does not, as to keep the feet on the floor.
    [[nodiscard]] bool leavesRest(const Keys<Vector3>& travel) const {
        Bounds body;
        for (const std::uint32_t bone : paired_) {
            body.extend(rest_[bone].col(3));
        }
        const BoneData& root = target_.bones[motionRoot_];
        const Matrix3x4 parent = root.parent < 0 ? Matrix3x4::Identity() : rest_[root.parent];
        return std::ranges::any_of(travel.values, [&](const Vector3& key) {
            return transformVector(parent, key - root.rest.translation).norm() > 1e-4F * (body.max - body.min).norm();
        });
    }

    [[nodiscard]] Vector3 sourcePosition(std::span<const Matrix3x4> bones, std::uint32_t targetBone) const {
        return sourceToTarget_ * Vector3{bones[targetBones_[targetBone].source].col(3)};
    }

    /// Either skeleton's names will do.
    void findParts() {
        std::vector<std::optional<BodyPart>> sourceParts(source_.bones.size());
        for (const auto& [role, chain] : findRoles(source_.bones)) {
            std::for_each(chain.begin(), chain.end(),
                          [&, part = role.first](std::uint32_t bone) { sourceParts[bone] = part; });
        }
        for (const std::uint32_t bone : paired_) {
            targetBones_[bone].part = sourceParts[targetBones_[bone].source];
        }
        for (const auto& [role, chain] : findRoles(target_.bones)) {
            std::for_each(chain.begin(), chain.end(),
                          [&, part = role.first](std::uint32_t bone) { targetBones_[bone].part = part; });
        }
    }

    /// The hips, or else the paired bone with most below it, of those that the clip translates if there are any.
    void findMotionRoot() {
        std::vector<std::size_t> below(targetBones_.size());
        for (auto bone = order_.rbegin(); bone != order_.rend(); ++bone) {
            if (const std::int32_t parent = target_.bones[*bone].parent; parent >= 0) {
                below[parent] += below[*bone] + (targetBones_[*bone].source >= 0 ? 1 : 0);
            }
        }
        motionRoot_ = *std::ranges::max_element(paired_, {}, [&](std::uint32_t bone) {
            const TrackData* track = tracks_[targetBones_[bone].source];
            const auto& positions = track != nullptr ? track->translation.values : std::vector<Vector3>{};
            const bool moves = std::ranges::adjacent_find(positions, std::not_equal_to{}) != positions.end();
            return std::tuple{targetBones_[bone].part == BodyPart::Hips, moves, below[bone]};
        });
    }

    /// Stands the source upright in the target's space, and rotates it by the quarter turns that best lay its bones on
    /// their targets. A closer fit would follow the slouch of a rest pose, and skew the walk.
    void alignFrames() {
        const Vector3 up = upOf(target_);
        sourceToTarget_ = swingBetween(upOf(source_), up);
        Vector2 fit = Vector2::Zero();
        for (const std::uint32_t bone : paired_) {
            const Vector3 from = sourcePosition(sourceRest_, bone) - sourcePosition(sourceRest_, motionRoot_);
            const Vector3 to = rest_[bone].col(3) - rest_[motionRoot_].col(3);
            fit += Vector2{from.dot(to) - from.dot(up) * to.dot(up), from.cross(to).dot(up)};
        }
        constexpr float quarter = 1.57079633F;
        sourceToTarget_ =
            Quaternion{Eigen::AngleAxisf{quarter * std::round(std::atan2(fit.y(), fit.x()) / quarter), up}} *
            sourceToTarget_;
    }

    [[nodiscard]] std::int32_t pairedAncestor(std::uint32_t bone) const {
        std::int32_t above = target_.bones[bone].parent;
        while (above >= 0 && targetBones_[above].source < 0) {
            above = target_.bones[above].parent;
        }
        return above;
    }

    /// Spines, feet and the like slope differently in different bodies, so only limbs and unknown bones are aimed.
    void findAims() {
        std::vector<std::size_t> children(targetBones_.size());
        for (const std::uint32_t bone : paired_) {
            if (const std::int32_t above = pairedAncestor(bone); above >= 0) {
                TargetBone& parent = targetBones_[above];
                const bool aims = ++children[above] == 1 && (!parent.part || isLimb(*parent.part)) &&
                                  isAncestor(source_.bones, parent.source, targetBones_[bone].source);
                parent.aimsAt = aims ? static_cast<std::int32_t>(bone) : -1;
            }
        }
    }

    /// By the legs, or without them by all bones.
    void findScale() {
        std::array<Vector2, 2> lengths{Vector2::Zero(), Vector2::Zero()};
        for (const std::uint32_t bone : paired_) {
            if (const std::int32_t above = pairedAncestor(bone); above >= 0) {
                const bool isLeg =
                    targetBones_[above].part == BodyPart::UpperLeg || targetBones_[above].part == BodyPart::LowerLeg;
                lengths[isLeg ? 0 : 1] +=
                    Vector2{(sourcePosition(sourceRest_, bone) - sourcePosition(sourceRest_, above)).norm(),
                            (rest_[bone] - rest_[above]).col(3).norm()};
            }
        }
        const Vector2& best = lengths[lengths[0].minCoeff() > 0.0F ? 0 : 1];
        legLength_ = 0.5F * lengths[0].y();
        scale_ = best.minCoeff() > 0.0F ? best.y() / best.x() : 1.0F;
    }

    void findOffsets() {
        for (const std::uint32_t bone : paired_) {
            TargetBone& own = targetBones_[bone];
            const bool ownCorrection = own.part && (*own.part <= BodyPart::Clavicle || *own.part == BodyPart::Foot);
            // A hand goes along with its forearm, and a forearm starts from its upper arm's roll.
            if (const std::int32_t above = pairedAncestor(bone); above >= 0 && !ownCorrection) {
                own.correction = targetBones_[above].correction;
            }
            if (own.aimsAt >= 0) {
                own.correction =
                    swingBetween(own.correction * Vector3{(rest_[own.aimsAt] - rest_[bone]).col(3)},
                                 sourcePosition(sourceRest_, own.aimsAt) - sourcePosition(sourceRest_, bone)) *
                    own.correction;
            }
            own.offset = (sourceToTarget_ * rotationOf(sourceRest_[own.source])).conjugate() * own.correction *
                         rotationOf(rest_[bone]);
        }
    }

    void findSoles() {
        std::vector<std::uint32_t> feet;
        std::vector<std::uint32_t> sourceFeet;
        for (const std::uint32_t bone : paired_) {
            if (targetBones_[bone].part == BodyPart::Foot || targetBones_[bone].part == BodyPart::Toe) {
                feet.push_back(bone);
                sourceFeet.push_back(targetBones_[bone].source);
            }
        }
        soles_ = {target_, feet, upOf(target_)};
        sourceSoles_ = {source_, sourceFeet, upOf(source_)};
    }

    void rotateBones(std::span<const Matrix3x4> from, std::span<Transform> locals, std::span<Matrix3x4> to) const {
        for (const std::uint32_t bone : order_) {
            const TargetBone& own = targetBones_[bone];
            const std::int32_t above = target_.bones[bone].parent;
            const Matrix3x4 parent = above < 0 ? Matrix3x4::Identity() : to[above];
            locals[bone] = target_.bones[bone].rest;
            if (own.source >= 0) {
                Quaternion delta =
                    (sourceToTarget_ * rotationOf(from[own.source]) * own.offset * rotationOf(rest_[bone]).conjugate())
                        .normalized();
                if (own.aimsAt >= 0) {
                    // The source may bend or stretch between its paired bones.
                    delta = swingBetween(delta * Vector3{(rest_[own.aimsAt] - rest_[bone]).col(3)},
                                         sourcePosition(from, own.aimsAt) - sourcePosition(from, bone)) *
                            delta;
                }
                // As a change to the rest rotation, which holds for mirrored parents too.
                const Matrix3x4 restParent = above < 0 ? Matrix3x4::Identity() : rest_[above];
                const Matrix3x4 change = compose(invert(parent), compose(toMatrix({.rotation = delta}), restParent));
                locals[bone].rotation = (rotationOf(change) * normalised(locals[bone].rotation)).normalized();
            }
            to[bone] = compose(parent, toMatrix(locals[bone]));
        }
    }

    /// The motion root's local translation, which `to` has at rest.
    [[nodiscard]] Vector3 rootTranslation(std::span<const Matrix3x4> from, std::span<const Matrix3x4> to,
                                          bool keepFeetDown) const {
        const Vector3 up = upOf(target_);
        Vector3 move = scale_ * (sourcePosition(from, motionRoot_) - sourcePosition(sourceRest_, motionRoot_)) +
                       (rest_[motionRoot_] - to[motionRoot_]).col(3);
        if (keepFeetDown && !soles_.empty()) {
            // Feet that sink a little are a flaw of the clip. Deeper ones are a swim or a climb.
            const float clearance = scale_ * sourceSoles_.clearance(from);
            move += (std::max(clearance, std::min(clearance + 0.1F * legLength_, 0.0F)) - soles_.clearance(to) -
                     up.dot(move)) *
                    up;
        }
        const BoneData& bone = target_.bones[motionRoot_];
        return bone.rest.translation + (bone.parent < 0 ? move : transformVector(invert(to[bone.parent]), move));
    }

    void transferRootMotion(const RootMotionData& from, RootMotionData& to) const {
        if (from.empty()) {
            return;
        }
        to = from;
        to.bone = static_cast<std::int32_t>(motionRoot_);
        for (Vector3& key : to.translation.values) {
            key = scale_ * (sourceToTarget_ * key);
        }
    }

    void transferMorphs(const AnimationData& clip, AnimationData& result) const {
        std::map<std::string_view, std::uint32_t> named;
        for (std::uint32_t morph = 0; morph < target_.morphs.size(); ++morph) {
            named.try_emplace(target_.morphs[morph].name, morph);
        }
        for (const MorphTrackData& track : clip.morphTracks) {
            if (const auto found = named.find(source_.morphs[track.morph].name); found != named.end()) {
                result.morphTracks.emplace_back(track).morph = found->second;
            }
        }
    }

    const ModelData& source_;
    const ModelData& target_;
    std::vector<const TrackData*> tracks_; // by source bone
    std::vector<std::uint32_t> sourceOrder_;
    std::vector<std::uint32_t> order_;
    std::vector<Matrix3x4> sourceRest_;
    std::vector<Matrix3x4> rest_;
    std::vector<TargetBone> targetBones_;
    std::vector<std::uint32_t> paired_; // parents first
    std::uint32_t motionRoot_ = 0;      // the one bone that is translated
    Soles soles_;
    Soles sourceSoles_;
    Quaternion sourceToTarget_ = Quaternion::Identity();
    float scale_ = 1.0F;
    float legLength_ = 0.0F; // the target's
};

} // namespace

Result<AnimationData> retarget(const ModelData& source, const AnimationData& clip, const ModelData& target,
                               std::span<const BonePair> pairs, const RetargetOptions& options) {
    return catchOutOfMemory(source.file, [&]() -> Result<AnimationData> {
        SINEW_TRY(checkPairs(source, target, pairs));
        for (const ModelData* model : {&source, &target}) {
            SINEW_TRY(validateMeshes(*model));
        }
        SINEW_TRY(validateAnimation(clip, source));
        if (pairs.empty()) {
            return badArgument(filePrefix(source.file), "none of its bones is paired with one of ",
                               target.file.empty() ? "the target" : target.file);
        }
        if (clip.additive) {
            return badArgument("\"", clip.name, "\" is additive; retarget the plain clip, and make that additive");
        }
        if (!(options.keysPerSecond > 0.0F && isUsable(options.keysPerSecond))) {
            return badArgument("the keys a second are ", options.keysPerSecond, ", but must be finite and above 0");
        }
        AnimationData result = Retargeter{source, clip, target, pairs}.run(clip, options);
        SINEW_TRY(validateAnimation(result, target));
        return result;
    });
}

} // namespace sinew
