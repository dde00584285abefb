#pragma once

// Its users are compiled with -O3 -march=native, as ozz is. They must include neither Eigen nor sinew's headers.

#include "peers/contender.hpp"

#include <ozz/animation/offline/additive_animation_builder.h>
#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/soa_transform.h>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace sinew::bench {

namespace animation = ozz::animation;
namespace offline = ozz::animation::offline;
using ozz::math::Float4x4;
using ozz::math::SoaTransform;

constexpr std::size_t layerCount = clipWeights.size();

inline void require(bool succeeded, const char* what) {
    if (!succeeded) {
        throw std::runtime_error{std::string{"ozz failed to "} + what};
    }
}

inline ozz::math::Float3 toOzz(const Float3& value) {
    return {value[0], value[1], value[2]};
}

inline ozz::math::Quaternion toOzz(const Float4& value) {
    return {value[0], value[1], value[2], value[3]};
}

inline Float4x4 toOzz(const Affine& rows) {
    Float4x4 matrix;
    for (int column = 0; column < 4; ++column) {
        matrix.cols[column] =
            ozz::math::simd_float4::Load(rows[0][column], rows[1][column], rows[2][column], column == 3 ? 1.0F : 0.0F);
    }
    return matrix;
}

inline Affine fromOzz(const Float4x4& matrix) {
    Affine rows;
    for (int column = 0; column < 4; ++column) {
        rows[0][column] = ozz::math::GetX(matrix.cols[column]);
        rows[1][column] = ozz::math::GetY(matrix.cols[column]);
        rows[2][column] = ozz::math::GetZ(matrix.cols[column]);
    }
    return rows;
}

template <typename Container>
auto view(Container& items) {
    return ozz::span{items.data(), items.size()};
}

/// The rig in ozz's form. ozz numbers its joints depth first.
struct OzzRig {
    explicit OzzRig(const Rig& source) : rig(source), jointOfBone(source.bones.size()) {
        offline::RawSkeleton raw;
        addChildren(-1, raw.roots);
        skeleton = offline::SkeletonBuilder{}(raw);
        require(skeleton != nullptr, "build the skeleton");
        for (int joint = 0; joint < skeleton->num_joints(); ++joint) {
            jointOfBone[std::stoul(skeleton->joint_names()[joint])] = joint;
        }
        for (std::size_t slot = 0; slot < rig.slots.size(); ++slot) {
            if (rig.slots[slot].bone >= 0) {
                binds.push_back({toOzz(rig.slots[slot].inverseBind), jointOfBone[rig.slots[slot].bone], slot});
            }
        }
        for (std::size_t clip = 0; clip < layerCount; ++clip) {
            clips[clip] = buildClip(rig.clips[clip], 0.0F);
        }
        maskAbsentTracks();
    }

    [[nodiscard]] ozz::unique_ptr<animation::Animation> buildClip(const RigClip& clip, float iframeSeconds,
                                                                  bool additive = false) const {
        offline::RawAnimation raw;
        raw.duration = clip.duration > 0.0F ? clip.duration : 1.0F; // ozz refuses a single pose that takes no time
        raw.tracks.resize(clip.tracks.size());
        const auto copy = [](const auto& from, auto& to) {
            for (const auto& key : from) {
                to.push_back({key.time, toOzz(key.value)});
            }
        };
        for (std::size_t bone = 0; bone < clip.tracks.size(); ++bone) {
            offline::RawAnimation::JointTrack& track = raw.tracks[jointOfBone[bone]];
            copy(clip.tracks[bone].translations, track.translations);
            copy(clip.tracks[bone].rotations, track.rotations);
            copy(clip.tracks[bone].scales, track.scales);
        }

        if (additive) {
            const offline::RawAnimation whole = raw;
            require(offline::AdditiveAnimationBuilder{}(whole, &raw), "make a clip additive");
        }

        // The optimiser's defaults, 1 mm measured at 10 cm, are in metres.
        offline::AnimationOptimizer optimizer;
        optimizer.setting.tolerance *= rig.height / figureMetres;
        optimizer.setting.distance *= rig.height / figureMetres;
        offline::RawAnimation reduced;
        require(optimizer(raw, *skeleton, &reduced), "reduce a clip's keys");

        offline::AnimationBuilder builder;
        builder.iframe_interval = iframeSeconds;
        ozz::unique_ptr<animation::Animation> built = builder(reduced);
        require(built != nullptr, "build a clip");
        return built;
    }

    void copyLocalTransforms(std::span<const SoaTransform> pose, std::span<Affine> bones) const {
        for (std::size_t bone = 0; bone < bones.size(); ++bone) {
            const int joint = jointOfBone[bone];
            const auto lane = [joint](ozz::math::SimdFloat4 lanes) {
                Float4 values;
                ozz::math::StorePtrU(lanes, values.data());
                return values[joint % 4];
            };
            const auto& [translation, rotation, scale] = pose[joint / 4];
            using ozz::math::simd_float4::Load;
            bones[bone] = fromOzz(
                Float4x4::FromAffine(Load(lane(translation.x), lane(translation.y), lane(translation.z), 1.0F),
                                     Load(lane(rotation.x), lane(rotation.y), lane(rotation.z), lane(rotation.w)),
                                     Load(lane(scale.x), lane(scale.y), lane(scale.z), 1.0F)));
        }
    }

    struct Bind {
        Float4x4 inverse;
        int joint;
        std::size_t slot;
    };
    struct JointWeights {
        alignas(16) std::array<float, 4> lanes{};
    };

    const Rig& rig;
    std::vector<int> jointOfBone;
    ozz::unique_ptr<animation::Skeleton> skeleton;
    std::vector<Bind> binds;
    std::array<ozz::unique_ptr<animation::Animation>, layerCount> clips;
    std::array<std::vector<JointWeights>, layerCount> masks; // empty unless the clip lacks a track that another has

private:
    void addChildren(std::int32_t parent, offline::RawSkeleton::Joint::Children& children) const {
        for (std::size_t index = 0; index < rig.bones.size(); ++index) {
            if (const RigBone& bone = rig.bones[index]; bone.parent == parent) {
                offline::RawSkeleton::Joint& joint = children.emplace_back();
                joint.name.assign(std::to_string(index));
                joint.transform = {toOzz(bone.translation), toOzz(bone.rotation), toOzz(bone.scale)};
                addChildren(static_cast<std::int32_t>(index), joint.children);
            }
        }
    }

    void maskAbsentTracks() {
        for (std::size_t clip = 0; clip < layerCount; ++clip) {
            std::vector<JointWeights> mask(skeleton->num_soa_joints());
            bool needed = false;
            for (std::size_t bone = 0; bone < rig.bones.size(); ++bone) {
                const auto moves = [bone](const RigClip& other) { return other.tracks[bone].animated; };
                const bool absent = !moves(rig.clips[clip]) && std::ranges::any_of(rig.clips, moves);
                mask[jointOfBone[bone] / 4].lanes[jointOfBone[bone] % 4] = absent ? 0.0F : 1.0F;
                needed = needed || absent;
            }
            if (needed) {
                masks[clip] = std::move(mask);
            }
        }
    }
};

} // namespace sinew::bench
