#include "peers/character.hpp"
#include "peers/sinew_skinning.hpp"

#include <sinew/core/simd.hpp>
#include <sinew/instance/crowd.hpp>
#include <sinew/instance/model.hpp>

namespace sinew::bench {
namespace {

void playClips(Mixer& mixer, std::size_t member, const Playback& playback = {}) {
    for (std::uint32_t clip = 0; clip < playback.clips; ++clip) {
        const Layering own = clip + 1 == clipWeights.size() ? playback.layering : Layering::Mixed;
        const AnimationId id{own == Layering::Additive ? clip + 1 : clip};
        CycleOptions options{.synchronized = own == Layering::Mixed};
        if (own == Layering::Masked) {
            options.play = {.blend = LayerBlend::Override, .mask = MaskId{0}};
        }
        if (!options.synchronized) {
            options.play.startTime = static_cast<float>(startPhase(member) * mixer.core().animation(id).duration());
        }
        mixer.blendCycle(id, playback.weightOf(clip), 0.0F, options).value();
    }
    mixer.advance(0.0F);
    mixer.setAnimationTime(startPhase(member) * mixer.animationDuration()).value();
}

SkinTargets interleaved(std::span<Vertex> vertices, bool unitNormals) {
    if (vertices.empty()) {
        return {};
    }
    return {.positions = {&vertices[0].position, sizeof(Vertex), vertices.size()},
            .normals = {&vertices[0].normal, sizeof(Vertex), vertices.size()},
            .unitNormals = unitNormals};
}

Output paletteOutput(std::span<const Matrix3x4> palette) {
    Output output;
    std::ranges::transform(palette, std::back_inserter(output.palette), toAffine);
    return output;
}

void copyLocalTransforms(const Pose& pose, std::span<Affine> bones) {
    for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
        bones[bone] = toAffine(toMatrix(pose.transform(BoneId{bone})));
    }
}

class SinewClips final : public ClipSet {
public:
    explicit SinewClips(std::shared_ptr<const CoreModel> core) : core_(std::move(core)), pose_(*core_) {}

    [[nodiscard]] std::size_t bytes(std::size_t clip) const override { return animation(clip).byteSize(); }

    void sample(std::size_t clip, float time, std::span<Affine> bones) override {
        play(clip, {&time, 1});
        copyLocalTransforms(pose_, bones);
    }

    void play(std::size_t clip, std::span<const float> times) override {
        const CoreAnimation& playing = animation(clip);
        for (const float time : times) {
            sinew::sample(playing, time, LayerMode::Cycle, pose_).value();
        }
    }

private:
    [[nodiscard]] const CoreAnimation& animation(std::size_t clip) const {
        return core_->animation(static_cast<AnimationId>(clip));
    }

    std::shared_ptr<const CoreModel> core_;
    Pose pose_;
};

class SinewSampler final : public Runner {
public:
    SinewSampler(const CoreModel& core, const Sampling& sampling)
        : clip_(core.animation(AnimationId{0})), times_(sampling.times), pose_(core) {}

    void run(std::size_t steps) override {
        for (std::size_t step = 0; step < steps; ++step) {
            sample(clip_, times_[next_], LayerMode::Cycle, pose_).value();
            next_ = next_ + 1 < times_.size() ? next_ + 1 : 0;
        }
    }

    [[nodiscard]] Output output(std::size_t /*member*/) const override {
        Output output{.localTransforms = std::vector<Affine>(pose_.skeleton().boneCount())};
        copyLocalTransforms(pose_, output.localTransforms);
        return output;
    }

private:
    const CoreAnimation& clip_;
    std::span<const float> times_;
    std::size_t next_ = 0;
    Pose pose_;
};

class SinewModels final : public Runner {
public:
    SinewModels(const std::shared_ptr<const CoreModel>& core, const Playback& playback)
        : playback_(playback), verticesEach_(playback.skins ? Physique{core}.vertexCount() : 0),
          vertices_(playback.members * verticesEach_) {
        for (std::size_t member = 0; member < playback.members; ++member) {
            Model& model = models_.emplace_back(core);
            playClips(model.mixer(), member, playback);
            model.pose();
            if (playback.cloth) {
                model.enableCloth(ClothOptions::cal3d()).value();
                model.cloth()->reset(ClothStart::BindPose);
            }
        }
    }

    void run(std::size_t steps) override {
        // As a Crowd of this size does unasked.
        const Destination destination = models_.size() > 1 ? Destination::Streamed : Destination::Cached;
        for (std::size_t step = 0; step < steps; ++step) {
            Vertex* next = vertices_.data();
            for (Model& model : models_) {
                if (playback_.poses) {
                    model.update(stepSeconds);
                }
                if (playback_.skins) {
                    SkinTargets targets = interleaved({next, verticesEach_}, playback_.unitNormals);
                    targets.destination = destination;
                    model.skin(targets).value();
                    next += verticesEach_;
                }
            }
            if (destination == Destination::Streamed) {
                finishStreaming();
            }
        }
    }

    [[nodiscard]] Output output(std::size_t member) const override {
        return playback_.skins ? vertexOutput(models_[member].physique(), &vertices_[member * verticesEach_])
                               : paletteOutput(models_[member].skeleton().palette());
    }

private:
    Playback playback_;
    std::size_t verticesEach_;
    std::vector<Model> models_;
    OutputBuffer<Vertex> vertices_;
};

class SinewCrowd final : public Runner {
public:
    SinewCrowd(const std::shared_ptr<const CoreModel>& core, const Playback& playback)
        : playback_(playback), crowd_(core, playback.members), palettes_(playback.members * core->paletteSize()),
          vertices_(playback.skins ? playback.members * crowd_.physique().vertexCount() : 0) {
        for (std::size_t member = 0; member < crowd_.size(); ++member) {
            playClips(crowd_.mixer(member), member, playback);
        }
        crowd_.pose({palettes_}).value();
    }

    void run(std::size_t steps) override {
        const SkinTargets targets = interleaved(vertices_, playback_.unitNormals);
        for (std::size_t step = 0; step < steps; ++step) {
            if (!playback_.skins) {
                crowd_.update(stepSeconds, {palettes_}).value();
            } else if (playback_.poses) {
                crowd_.update(stepSeconds, {palettes_}, targets).value();
            } else {
                crowd_.skin({palettes_}, targets).value();
            }
        }
    }

    [[nodiscard]] Output output(std::size_t member) const override {
        const std::size_t slots = crowd_.core().paletteSize();
        return playback_.skins ? vertexOutput(crowd_.physique(), &vertices_[member * crowd_.physique().vertexCount()])
                               : paletteOutput({&palettes_[member * slots], slots});
    }

private:
    Playback playback_;
    Crowd crowd_;
    OutputBuffer<Matrix3x4> palettes_;
    OutputBuffer<Vertex> vertices_;
};

class SinewContender final : public Contender {
public:
    explicit SinewContender(const Character& character) : character_(character) {}

    [[nodiscard]] std::string_view name() const override { return "sinew"; }
    [[nodiscard]] Accuracy accuracy() const override { return {}; }
    [[nodiscard]] bool hasCloth() const override { return true; }
    [[nodiscard]] bool hasLayers() const override { return true; }

    std::unique_ptr<Runner> start(const Sampling& sampling) override {
        return std::make_unique<SinewSampler>(*character_.core, sampling);
    }

    std::unique_ptr<Runner> start(const Playback& playback) override {
        if (playback.members == 1 || playback.cloth) {
            return std::make_unique<SinewModels>(
                playback.layering == Layering::Mixed ? character_.core : character_.layered, playback);
        }
        return std::make_unique<SinewCrowd>(character_.core, playback);
    }

    std::unique_ptr<Runner> start(const Skinning& skinning) override { return makeSinewSkinner(character_, skinning); }

private:
    const Character& character_;
};

class MeteredAllocator final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) noexcept override {
        held_ += bytes;
        return defaultAllocator().allocate(bytes, alignment);
    }

    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept override {
        held_ -= bytes;
        defaultAllocator().deallocate(memory, bytes, alignment);
    }

    [[nodiscard]] std::size_t held() const { return held_; }

private:
    std::size_t held_ = 0;
};

std::size_t modelBytes(const std::shared_ptr<const CoreModel>& core) {
    MeteredAllocator allocator;
    Model model = Model::create(core, allocator).value();
    playClips(model.mixer(), 0);
    model.pose();
    return sizeof(Model) + allocator.held();
}

std::size_t crowdBytes(const std::shared_ptr<const CoreModel>& core, std::size_t members) {
    MeteredAllocator allocator;
    Crowd crowd{core, members, {.allocator = &allocator}};
    for (std::size_t member = 0; member < members; ++member) {
        playClips(crowd.mixer(member), member);
    }
    return allocator.held();
}

} // namespace

MemoryUse measureMemory(const Character& character) {
    constexpr std::size_t members = 1000;
    // The difference leaves out the scratch memory, which a crowd of any size has.
    MemoryUse use{.model = modelBytes(character.core),
                  .crowdMember =
                      (crowdBytes(character.core, 2 * members) - crowdBytes(character.core, members)) / members};
    for (std::uint32_t clip = 0; clip < character.core->animationCount(); ++clip) {
        use.clips.push_back(character.core->animation(AnimationId{clip}).byteSize());
    }
    return use;
}

std::string_view sinewKernels() {
    return simdTarget();
}

std::unique_ptr<ClipSet> makeSinewClipSet(std::shared_ptr<const CoreModel> core) {
    return std::make_unique<SinewClips>(std::move(core));
}

std::unique_ptr<Contender> makeSinewContender(const Character& character) {
    return std::make_unique<SinewContender>(character);
}

} // namespace sinew::bench
