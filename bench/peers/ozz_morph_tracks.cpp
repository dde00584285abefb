#include "peers/morph_tracks.hpp"

#include <ozz/animation/offline/raw_track.h>
#include <ozz/animation/offline/track_builder.h>
#include <ozz/animation/offline/track_optimizer.h>
#include <ozz/animation/runtime/track.h>
#include <ozz/animation/runtime/track_sampling_job.h>

#include <algorithm>
#include <stdexcept>

namespace sinew::bench {
namespace {

class OzzTracks final : public OzzFace {
public:
    explicit OzzTracks(std::span<const FaceClip> clips) {
        namespace offline = ozz::animation::offline;
        for (const FaceClip& clip : clips) {
            for (const std::vector<RigKey<float>>& keys : clip) {
                offline::RawFloatTrack raw;
                for (const auto& [time, value] : keys) {
                    raw.keyframes.push_back({offline::RawTrackInterpolation::kLinear, time / keys.back().time, value});
                }
                offline::RawFloatTrack reduced;
                if (!offline::TrackOptimizer{}(raw, &reduced) ||
                    !tracks_.emplace_back(offline::TrackBuilder{}(reduced))) {
                    throw std::runtime_error{"ozz cannot build a track"};
                }
            }
        }
    }

    void blend(std::span<const float> phases, std::span<const float> weights, std::span<float> morphs) override {
        float value = 0.0F;
        ozz::animation::FloatTrackSamplingJob job;
        job.result = &value;
        std::ranges::fill(morphs, 0.0F);
        auto track = tracks_.begin();
        for (std::size_t clip = 0; clip < phases.size(); ++clip) {
            job.ratio = phases[clip];
            for (float& morph : morphs) {
                job.track = track++->get();
                job.Run();
                morph += weights[clip] * value;
            }
        }
    }

private:
    std::vector<ozz::unique_ptr<ozz::animation::FloatTrack>> tracks_;
};

} // namespace

std::unique_ptr<OzzFace> makeOzzFace(std::span<const FaceClip> clips) {
    return std::make_unique<OzzTracks>(clips);
}

} // namespace sinew::bench
