// Compiled with -O3 -march=native, as ozz is. It must include neither Eigen nor sinew's headers.

#include "peers/clip_set.hpp"
#include "peers/contender.hpp"

#include <ozz/animation/offline/additive_animation_builder.h>
#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/io/archive.h>
#include <ozz/base/io/stream.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/soa_transform.h>
#include <ozz/geometry/runtime/skinning_job.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>

namespace sinew::bench {
namespace {

namespace animation = ozz::animation;
namespace offline = ozz::animation::offline;
using ozz::math::Float4x4;
using ozz::math::SoaTransform;

constexpr std::size_t layerCount = clipWeights.size();
// The fastest interval from 1/120 s to 2 s: on clips about a second long, denser i-frames cost more than they save.
constexpr float seekFrameSeconds = 1.0F;

/// A clip shorter than the interval seeks a fifth faster with no i-frame than with the one at its end.
float seekInterval(const RigClip& clip) {
    return clip.duration > seekFrameSeconds ? seekFrameSeconds : 0.0F;
}

void require(bool succeeded, const char* what) {
    if (!succeeded) {
        throw std::runtime_error{std::string{"ozz failed to "} + what};
    }
}

ozz::math::Float3 toOzz(const Float3& value) {
    return {value[0], value[1], value[2]};
}

ozz::math::Quaternion toOzz(const Float4& value) {
    return {value[0], value[1], value[2], value[3]};
}

Float4x4 toOzz(const Affine& rows) {
    Float4x4 matrix;
    for (int column = 0; column < 4; ++column) {
        matrix.cols[column] =
            ozz::math::simd_float4::Load(rows[0][column], rows[1][column], rows[2][column], column == 3 ? 1.0F : 0.0F);
    }
    return matrix;
}

Affine fromOzz(const Float4x4& matrix) {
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

/// Vertices with one number of influences: ozz has a loop for each.
struct SkinPart {
    std::vector<std::size_t> sourceVertices;
    std::vector<float> positions;
    std::vector<float> normals;
    std::vector<std::uint16_t> slots;
    std::vector<float> weights; // ozz infers each vertex's last
};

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
        groupVertices();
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
    std::map<std::size_t, SkinPart> parts;                   // by influence count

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

    void groupVertices() {
        for (std::size_t index = 0; index < rig.vertices.size(); ++index) {
            const RigVertex& vertex = rig.vertices[index];
            SkinPart& part = parts[vertex.influences.size()];
            part.sourceVertices.push_back(index);
            part.positions.insert(part.positions.end(), vertex.position.begin(), vertex.position.end());
            part.normals.insert(part.normals.end(), vertex.normal.begin(), vertex.normal.end());
            for (const RigInfluence& influence : vertex.influences) {
                part.slots.push_back(influence.slot);
                part.weights.push_back(influence.weight);
            }
            part.weights.pop_back();
        }
    }
};

class OzzClips final : public OzzClipSet {
public:
    explicit OzzClips(const Rig& rig) : rig_(rig), contexts_(rig.clips.size()), pose_(rig_.skeleton->num_soa_joints()) {
        for (std::size_t clip = 0; clip < rig.clips.size(); ++clip) {
            clips_.push_back(rig_.buildClip(rig.clips[clip], 0.0F));
            contexts_[clip].Resize(rig_.skeleton->num_joints());
        }
    }

    [[nodiscard]] std::size_t bytes(std::size_t clip) const override { return clips_[clip]->size(); }

    [[nodiscard]] std::size_t archiveBytes(std::size_t clip) const override {
        ozz::io::MemoryStream stream;
        ozz::io::OArchive archive{&stream};
        archive << *clips_[clip];
        return stream.Size();
    }

    void sample(std::size_t clip, float time, std::span<Affine> bones) override {
        play(clip, {&time, 1});
        rig_.copyLocalTransforms(pose_, bones);
    }

    void play(std::size_t clip, std::span<const float> times) override {
        animation::SamplingJob job;
        job.animation = clips_[clip].get();
        job.context = &contexts_[clip];
        job.output = view(pose_);
        const float duration = job.animation->duration();
        for (const float time : times) {
            job.ratio = time / duration;
            require(job.Run(), "sample");
        }
    }

private:
    OzzRig rig_;
    std::vector<ozz::unique_ptr<animation::Animation>> clips_;
    std::vector<animation::SamplingJob::Context> contexts_;
    OutputBuffer<SoaTransform> pose_;
};

class OzzSampler final : public Runner {
public:
    OzzSampler(const OzzRig& rig, const Sampling& sampling)
        : rig_(rig), clip_(rig.buildClip(rig.rig.clips[0], sampling.seeking ? seekInterval(rig.rig.clips[0]) : 0.0F)),
          context_(rig.skeleton->num_joints()), pose_(rig.skeleton->num_soa_joints()) {
        for (const float time : sampling.times) {
            ratios_.push_back(time / clip_->duration());
        }
    }

    void run(std::size_t steps) override {
        animation::SamplingJob job;
        job.animation = clip_.get();
        job.context = &context_;
        job.output = view(pose_);
        for (std::size_t step = 0; step < steps; ++step) {
            job.ratio = ratios_[next_];
            require(job.Run(), "sample");
            next_ = next_ + 1 < ratios_.size() ? next_ + 1 : 0;
        }
    }

    [[nodiscard]] Output output(std::size_t /*member*/) const override {
        Output output{.localTransforms = std::vector<Affine>(rig_.jointOfBone.size())};
        rig_.copyLocalTransforms(pose_, output.localTransforms);
        return output;
    }

private:
    const OzzRig& rig_;
    ozz::unique_ptr<animation::Animation> clip_;
    std::vector<float> ratios_;
    std::size_t next_ = 0;
    animation::SamplingJob::Context context_;
    OutputBuffer<SoaTransform> pose_;
};

// A member keeps only its phase and sampling contexts; all else is scratch memory that stays in the cache. So is
// the palette when it is skinned from at once.
class OzzPlayer final : public Runner {
public:
    OzzPlayer(const OzzRig& rig, const Playback& playback)
        : rig_(rig), playback_(playback), members_(playback.members), blended_(rig.skeleton->num_soa_joints()),
          joints_(rig.skeleton->num_joints()), paletteStride_(playback.skins && playback.poses ? 0 : slotCount()),
          palettes_((playback.members - 1) * paletteStride_ + slotCount(), Float4x4::identity()),
          vertices_(playback.skins ? playback.members * rig.rig.vertices.size() : 0) {
        float duration = 0.0F;
        float weight = 0.0F;
        for (std::size_t layer = 0; layer < layerCount; ++layer) {
            sampled_[layer].resize(blended_.size());
            layers_[layer].weight = weightOf(layer, playback.layering);
            layers_[layer].transform = view(sampled_[layer]);
            layers_[layer].joint_weights = {reinterpret_cast<const ozz::math::SimdFloat4*>(rig.masks[layer].data()),
                                            rig.masks[layer].size()};
            duration += weightOf(layer, playback.layering) * rig.clips[layer]->duration();
            weight += weightOf(layer, playback.layering);
        }
        phaseStep_ = stepSeconds * weight / duration;
        if (playback.layering == Layering::Masked) {
            maskLastLayer();
        } else if (playback.layering == Layering::Additive) {
            additive_ = rig.buildClip(rig.rig.clips.back(), 0.0F, true);
        }

        for (std::size_t member = 0; member < members_.size(); ++member) {
            members_[member].phase = static_cast<float>(startPhase(member));
            for (animation::SamplingJob::Context& context : members_[member].contexts) {
                context.Resize(rig.skeleton->num_joints());
            }
            pose(member);
        }
    }

    void run(std::size_t steps) override {
        for (std::size_t step = 0; step < steps; ++step) {
            for (std::size_t member = 0; member < members_.size(); ++member) {
                if (playback_.poses) {
                    float& phase = members_[member].phase;
                    phase += phaseStep_;
                    phase -= std::floor(phase);
                    pose(member);
                }
                if (playback_.skins) {
                    skin(member);
                }
            }
        }
    }

    [[nodiscard]] Output output(std::size_t member) const override {
        Output output;
        if (!playback_.skins) {
            const Float4x4* palette = &palettes_[member * paletteStride_];
            std::transform(palette, palette + slotCount(), std::back_inserter(output.palette), fromOzz);
            return output;
        }
        output.vertices.resize(rig_.rig.vertices.size());
        const Vertex* next = &vertices_[member * output.vertices.size()];
        for (const auto& entry : rig_.parts) {
            for (const std::size_t source : entry.second.sourceVertices) {
                output.vertices[source] = *next++;
            }
        }
        return output;
    }

private:
    struct Member {
        float phase = 0.0F;
        std::array<animation::SamplingJob::Context, layerCount> contexts;
    };

    [[nodiscard]] std::size_t slotCount() const { return rig_.rig.slots.size(); }

    /// The weights of all three sum to 1, so the last takes its own share, as an override does.
    void maskLastLayer() {
        upperBody_.resize(blended_.size());
        for (std::size_t bone = 0; bone < rig_.jointOfBone.size(); ++bone) {
            const bool moves = rig_.rig.clips.back().tracks[bone].animated;
            upperBody_[rig_.jointOfBone[bone] / 4].lanes[rig_.jointOfBone[bone] % 4] =
                moves ? rig_.rig.upperBody[bone] : 0.0F;
        }
        layers_.back().joint_weights = {reinterpret_cast<const ozz::math::SimdFloat4*>(upperBody_.data()),
                                        upperBody_.size()};
    }

    void pose(std::size_t member) {
        for (std::size_t layer = 0; layer < layerCount; ++layer) {
            animation::SamplingJob sampling;
            sampling.animation = additive_ && layer + 1 == layerCount ? additive_.get() : rig_.clips[layer].get();
            sampling.context = &members_[member].contexts[layer];
            sampling.ratio = members_[member].phase;
            sampling.output = view(sampled_[layer]);
            require(sampling.Run(), "sample");
        }

        animation::BlendingJob blending;
        blending.layers = view(layers_).first(additive_ ? layerCount - 1 : layerCount);
        blending.additive_layers = view(layers_).last(additive_ ? 1 : 0);
        blending.rest_pose = rig_.skeleton->joint_rest_poses();
        blending.output = view(blended_);
        require(blending.Run(), "blend");

        animation::LocalToModelJob hierarchy;
        hierarchy.skeleton = rig_.skeleton.get();
        hierarchy.input = view(blended_);
        hierarchy.output = view(joints_);
        require(hierarchy.Run(), "walk the hierarchy");

        Float4x4* palette = &palettes_[member * paletteStride_];
        const Float4x4* joints = joints_.data();
        for (const OzzRig::Bind& bind : rig_.binds) {
            palette[bind.slot] = joints[bind.joint] * bind.inverse;
        }
    }

    void skin(std::size_t member) {
        Vertex* next = &vertices_[member * rig_.rig.vertices.size()];
        for (const auto& [influences, part] : rig_.parts) {
            const std::size_t count = part.sourceVertices.size();
            const std::size_t floats = (count * sizeof(Vertex) - sizeof(Float3)) / sizeof(float);
            ozz::geometry::SkinningJob job;
            job.vertex_count = static_cast<int>(count);
            job.influences_count = static_cast<int>(influences);
            job.joint_matrices = {&palettes_[member * paletteStride_], slotCount()};
            job.joint_indices = view(part.slots);
            job.joint_indices_stride = influences * sizeof(std::uint16_t);
            job.joint_weights = view(part.weights);
            job.joint_weights_stride = (influences - 1) * sizeof(float);
            job.in_positions = view(part.positions);
            job.in_positions_stride = sizeof(Float3);
            job.in_normals = view(part.normals);
            job.in_normals_stride = sizeof(Float3);
            job.out_positions = {next->position.data(), floats};
            job.out_positions_stride = sizeof(Vertex);
            job.out_normals = {next->normal.data(), floats};
            job.out_normals_stride = sizeof(Vertex);
            require(job.Run(), "skin");
            next += count;
        }
    }

    const OzzRig& rig_;
    Playback playback_;
    float phaseStep_ = 0.0F;
    std::vector<OzzRig::JointWeights> upperBody_;
    ozz::unique_ptr<animation::Animation> additive_;
    std::vector<Member> members_;
    std::array<OutputBuffer<SoaTransform>, layerCount> sampled_;
    std::array<animation::BlendingJob::Layer, layerCount> layers_;
    OutputBuffer<SoaTransform> blended_;
    OutputBuffer<Float4x4> joints_;
    std::size_t paletteStride_;
    OutputBuffer<Float4x4> palettes_;
    OutputBuffer<Vertex> vertices_;
};

class OzzContender final : public Contender {
public:
    explicit OzzContender(const Rig& rig) : rig_(rig) {}

    [[nodiscard]] std::string_view name() const override { return "ozz"; }
    [[nodiscard]] bool hasLayers() const override { return true; }

    // ozz drops keys, and blends by a normalised sum.
    [[nodiscard]] Accuracy accuracy() const override {
        return {.oneClip = 5e-3F, .blended = rig_.rig.blendSpread, .normalises = false};
    }

    std::unique_ptr<Runner> start(const Sampling& sampling) override {
        return std::make_unique<OzzSampler>(rig_, sampling);
    }

    std::unique_ptr<Runner> start(const Playback& playback) override {
        return std::make_unique<OzzPlayer>(rig_, playback);
    }

private:
    OzzRig rig_;
};

} // namespace

std::unique_ptr<OzzClipSet> makeOzzClipSet(const Rig& rig) {
    return std::make_unique<OzzClips>(rig);
}

std::unique_ptr<Contender> makeOzzContender(const Rig& rig) {
    return std::make_unique<OzzContender>(rig);
}

} // namespace sinew::bench
