#include "peers/clip_set.hpp"
#include "peers/ozz_rig.hpp"

#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/base/io/archive.h>
#include <ozz/base/io/stream.h>

namespace sinew::bench {
namespace {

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

} // namespace

std::unique_ptr<OzzClipSet> makeOzzClipSet(const Rig& rig) {
    return std::make_unique<OzzClips>(rig);
}

} // namespace sinew::bench
