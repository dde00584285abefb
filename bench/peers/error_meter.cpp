#include "peers/error_meter.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>

namespace sinew::bench {
namespace {

Matrix3x4 fromRows(const Affine& rows) {
    Matrix3x4 matrix;
    for (int row = 0; row < 3; ++row) {
        std::copy_n(rows[row].begin(), 4, &matrix(row, 0));
    }
    return matrix;
}

Vector3 movePoint(const Matrix3x4& matrix, const Vector3& point) {
    return matrix.leftCols<3>() * point + matrix.col(3);
}

std::vector<float> meterTimes(const AnimationData& clip) {
    std::set<float> keys{clip.duration};
    for (const TrackData& track : clip.tracks) {
        for (const std::vector<float>* times : {&track.translation.times, &track.rotation.times, &track.scale.times}) {
            keys.insert(times->begin(), times->end());
        }
    }
    std::vector<float> times;
    float from = 0.0F;
    for (const float to : keys) {
        if (to > from && to <= clip.duration) {
            const int parts = std::max(4, static_cast<int>(std::ceil((to - from) * 120.0F - 0.01F)));
            for (int part = 0; part < parts; ++part) {
                times.push_back(std::lerp(from, to, static_cast<float>(part) / static_cast<float>(parts)));
            }
            from = to;
        }
    }
    times.push_back(std::nextafter(clip.duration, 0.0F)); // at its duration a cycle has wrapped
    return times;
}

template <typename T>
T exactValue(const Keys<T>& keys, float time, const T& rest) {
    return keys.times.empty() ? rest : evaluate(keys, time);
}

} // namespace

ErrorMeter::ErrorMeter(const ModelData& data, const Rig& rig) : rig_(rig), order_(parentsFirst(data.bones)) {
    std::map<std::set<std::uint16_t>, Patch> patches;
    for (const RigVertex& vertex : rig.vertices) {
        std::set<std::uint16_t> slots;
        float weight = 0.0F;
        for (const RigInfluence& influence : vertex.influences) {
            slots.insert(influence.slot);
            weight += influence.weight;
        }
        Patch& patch = patches[slots];
        patch.slots.assign(slots.begin(), slots.end());
        patch.vertices.push_back(&vertex);
        patch.bounds.extend(Vector3{vertex.position.data()});
        patch.weight = std::max(patch.weight, weight);
    }
    for (auto& entry : patches) {
        patches_.push_back(std::move(entry.second));
    }

    std::vector<Matrix3x4> restPose;
    for (const BoneData& bone : data.bones) {
        restPose.push_back(toMatrix(bone.rest));
    }
    for (const AnimationData& clip : data.animations) {
        std::vector<ExactPose>& poses = exact_.emplace_back();
        for (const float time : meterTimes(clip)) {
            ExactPose pose{time, restPose};
            for (const TrackData& track : clip.tracks) {
                const Transform& rest = data.bones[track.bone].rest;
                pose.bones[track.bone] = toMatrix({exactValue(track.translation, time, rest.translation),
                                                   exactValue(track.rotation, time, rest.rotation),
                                                   exactValue(track.scale, time, rest.scale)});
            }
            toModelSpace(pose.bones);
            poses.push_back(std::move(pose));
        }
    }
}

ClipError ErrorMeter::measure(ClipSet& clips, std::size_t clip, float limit) const {
    std::vector<Affine> locals(rig_.bones.size());
    std::vector<Matrix3x4> bones(locals.size());
    std::vector<Matrix3x4> drifts(rig_.slots.size(), Matrix3x4::Zero());
    ClipError error;
    for (const ExactPose& exact : exact_[clip]) {
        clips.sample(clip, exact.time, locals);
        std::ranges::transform(locals, bones.begin(), fromRows);
        toModelSpace(bones);
        // Skinning is linear, so the difference of two palettes takes a vertex to its error.
        for (std::size_t bone = 0; bone < bones.size(); ++bone) {
            bones[bone] -= exact.bones[bone];
            if (!std::isfinite(bones[bone].sum())) {
                throw std::runtime_error{"clip " + std::to_string(clip) + " gives a transform that is not finite"};
            }
            error.origins = std::max(error.origins, bones[bone].col(3).norm());
        }
        for (std::size_t slot = 0; slot < drifts.size(); ++slot) {
            if (const RigSlot& bind = rig_.slots[slot]; bind.bone >= 0) {
                drifts[slot] = compose(bones[bind.bone], fromRows(bind.inverseBind));
            }
        }
        error.skin = skinError(drifts, error.skin);
        if (error.skin > limit) {
            break;
        }
    }
    return error;
}

void ErrorMeter::toModelSpace(std::span<Matrix3x4> bones) const {
    for (const std::uint32_t bone : order_) {
        if (const std::int32_t parent = rig_.bones[bone].parent; parent >= 0) {
            bones[bone] = compose(bones[parent], bones[bone]);
        }
    }
}

float ErrorMeter::skinError(std::span<const Matrix3x4> drifts, float worst) const {
    for (const Patch& patch : patches_) {
        // Most patches cannot hold a worse vertex, which their box shows without skinning any.
        const Vector3 middle = (patch.bounds.min + patch.bounds.max) / 2.0F;
        const Vector3 reach = patch.bounds.max - middle;
        const auto mayBeWorse = [&](std::uint16_t slot) {
            const Matrix3x4& drift = drifts[slot];
            const Vector3 most = movePoint(drift, middle).cwiseAbs() + drift.leftCols<3>().cwiseAbs() * reach;
            return patch.weight * most.norm() > worst;
        };
        if (std::ranges::none_of(patch.slots, mayBeWorse)) {
            continue;
        }
        for (const RigVertex* vertex : patch.vertices) {
            const Vector3 position{vertex->position.data()};
            Vector3 offset = Vector3::Zero();
            for (const RigInfluence& influence : vertex->influences) {
                offset += influence.weight * movePoint(drifts[influence.slot], position);
            }
            worst = std::max(worst, offset.norm());
        }
    }
    return worst;
}

} // namespace sinew::bench
