#include "peers/ozz_rig.hpp"
#include "peers/ozz_skinning.hpp"

#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>

namespace sinew::bench {
namespace {

// The fastest interval from 1/120 s to 2 s: on clips about a second long, denser i-frames cost more than they save.
constexpr float seekFrameSeconds = 1.0F;

/// A clip shorter than the interval seeks a fifth faster with no i-frame than with the one at its end.
float seekInterval(const RigClip& clip) {
    return clip.duration > seekFrameSeconds ? seekFrameSeconds : 0.0F;
}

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
        : rig_(rig), mesh_(rig.rig.vertices), playback_(playback), members_(playback.members),
          blended_(rig.skeleton->num_soa_joints()), joints_(rig.skeleton->num_joints()),
          paletteStride_(playback.skins && playback.poses ? 0 : slotCount()),
          palettes_((playback.members - 1) * paletteStride_ + slotCount(), Float4x4::identity()),
          vertices_(playback.skins ? playback.members * rig.rig.vertices.size() : 0) {
        float duration = 0.0F;
        float weight = 0.0F;
        for (std::size_t layer = 0; layer < playback.clips; ++layer) {
            sampled_[layer].resize(blended_.size());
            layers_[layer].weight = playback.weightOf(layer);
            layers_[layer].transform = view(sampled_[layer]);
            layers_[layer].joint_weights = {reinterpret_cast<const ozz::math::SimdFloat4*>(rig.masks[layer].data()),
                                            rig.masks[layer].size()};
            if (!keepsOwnPace(layer)) {
                duration += playback.weightOf(layer) * rig.clips[layer]->duration();
                weight += playback.weightOf(layer);
            }
        }
        phaseStep_ = stepSeconds * weight / duration;
        ownPhaseStep_ = stepSeconds / rig.clips.back()->duration();
        if (playback.layering == Layering::Masked) {
            maskLastLayer();
        } else if (playback.layering == Layering::Additive) {
            additive_ = rig.buildClip(rig.rig.clips.back(), 0.0F, true);
        }

        for (std::size_t member = 0; member < members_.size(); ++member) {
            members_[member].phase = members_[member].ownPhase = static_cast<float>(startPhase(member));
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
                    if (keepsOwnPace(layerCount - 1)) {
                        float& own = members_[member].ownPhase;
                        own += ownPhaseStep_;
                        own -= std::floor(own);
                    }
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
        for (const std::size_t source : mesh_.sourceVertices()) {
            output.vertices[source] = *next++;
        }
        return output;
    }

private:
    struct Member {
        float phase = 0.0F;
        float ownPhase = 0.0F;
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

    [[nodiscard]] bool keepsOwnPace(std::size_t layer) const {
        return playback_.layering != Layering::Mixed && layer + 1 == layerCount;
    }

    void blend() {
        animation::BlendingJob blending;
        blending.layers = view(layers_).first(additive_ ? layerCount - 1 : layerCount);
        blending.additive_layers = view(layers_).last(additive_ ? 1 : 0);
        blending.rest_pose = rig_.skeleton->joint_rest_poses();
        blending.output = view(blended_);
        require(blending.Run(), "blend");
    }

    void pose(std::size_t member) {
        for (std::size_t layer = 0; layer < playback_.clips; ++layer) {
            animation::SamplingJob sampling;
            sampling.animation = additive_ && layer + 1 == layerCount ? additive_.get() : rig_.clips[layer].get();
            sampling.context = &members_[member].contexts[layer];
            sampling.ratio = keepsOwnPace(layer) ? members_[member].ownPhase : members_[member].phase;
            sampling.output = view(sampled_[layer]);
            require(sampling.Run(), "sample");
        }
        if (playback_.clips > 1) {
            blend();
        }

        animation::LocalToModelJob hierarchy;
        hierarchy.skeleton = rig_.skeleton.get();
        hierarchy.input = view(playback_.clips > 1 ? blended_ : sampled_[0]);
        hierarchy.output = view(joints_);
        require(hierarchy.Run(), "walk the hierarchy");

        Float4x4* palette = &palettes_[member * paletteStride_];
        const Float4x4* joints = joints_.data();
        for (const OzzRig::Bind& bind : rig_.binds) {
            palette[bind.slot] = joints[bind.joint] * bind.inverse;
        }
    }

    void skin(std::size_t member) {
        Vertex& first = vertices_[member * rig_.rig.vertices.size()];
        mesh_.skin({&palettes_[member * paletteStride_], slotCount()}, {},
                   {.stride = sizeof(Vertex), .positions = first.position.data(), .normals = first.normal.data()});
    }

    const OzzRig& rig_;
    OzzMesh mesh_;
    Playback playback_;
    float phaseStep_ = 0.0F;
    float ownPhaseStep_ = 0.0F;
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
        return {.oneClip = 5e-3F, .blended = rig_.rig.blendSpread, .skinned = 2e-4F, .normalises = false};
    }

    std::unique_ptr<Runner> start(const Sampling& sampling) override {
        return std::make_unique<OzzSampler>(rig_, sampling);
    }

    std::unique_ptr<Runner> start(const Playback& playback) override {
        return std::make_unique<OzzPlayer>(rig_, playback);
    }

    std::unique_ptr<Runner> start(const Skinning& skinning) override {
        return skinning.morphs == 0 ? makeOzzSkinner(rig_.rig, skinning) : nullptr;
    }

private:
    OzzRig rig_;
};

} // namespace

std::unique_ptr<Contender> makeOzzContender(const Rig& rig) {
    return std::make_unique<OzzContender>(rig);
}

} // namespace sinew::bench
