#include "peers/morph_tracks.hpp"

#include "peers/contender.hpp"
#include "peers/or_throw.hpp"
#include "peers/timing.hpp"

#include <sinew/core/bake.hpp>
#include <sinew/mixer/morpher.hpp>

#include <fmt/format.h>

#include <cmath>
#include <random>

namespace sinew::bench {
namespace {

constexpr std::size_t faceMorphs = 52; // as a phone's face capture has
constexpr float faceSeconds = 4.0F;
constexpr double faceTarget = 3.0;

/// Captured, with a key in every frame, or keyed by hand, with a few on times of each track's own.
std::vector<FaceClip> faceClips(bool isSparse) {
    std::mt19937 random{1};
    const auto unit = [&] { return static_cast<float>(random()) * 0x1p-32F; };
    std::vector<FaceClip> clips(clipWeights.size(), FaceClip(faceMorphs));
    for (FaceClip& clip : clips) {
        for (std::vector<RigKey<float>>& keys : clip) {
            const float speed = 2.0F + 6.0F * unit();
            for (int frame = 0; frame <= 120; ++frame) {
                const float time = static_cast<float>(frame) / 30.0F;
                if (!isSparse || frame % 120 == 0 || unit() < 0.08F) {
                    keys.push_back({time, 0.45F + 0.45F * std::sin(speed * time) + 0.02F * unit()});
                }
            }
        }
    }
    return clips;
}

std::shared_ptr<const CoreModel> bakeFace(std::span<const FaceClip> clips) {
    ModelData data{.morphs = std::vector<MorphData>(faceMorphs)};
    for (const FaceClip& clip : clips) {
        AnimationData& animation = data.animations.emplace_back(AnimationData{.duration = faceSeconds});
        for (std::uint32_t morph = 0; morph < clip.size(); ++morph) {
            Keys<float>& keys = animation.morphTracks.emplace_back(MorphTrackData{morph}).weight;
            for (const auto& [time, value] : clip[morph]) {
                keys.times.push_back(time);
                keys.values.push_back(value);
            }
        }
    }
    return orThrow(bake(data));
}

/// Nanoseconds for a frame: ozz's, and then sinew's.
std::vector<double> timeFace(bool isSparse, std::size_t rounds) {
    const std::vector<FaceClip> clips = faceClips(isSparse);
    const std::shared_ptr<const CoreModel> core = bakeFace(clips);
    const std::unique_ptr<OzzFace> ozz = makeOzzFace(clips);
    std::vector<float> theirs(faceMorphs);
    std::vector<float> ours(faceMorphs);
    const auto phaseOf = [](std::size_t step, std::size_t clip) {
        return static_cast<float>((step + 71 * clip) % 240) / 240.0F;
    };
    const auto byOzz = [&](std::size_t step) {
        ozz->blend(std::array{phaseOf(step, 0), phaseOf(step, 1), phaseOf(step, 2)}, clipWeights, theirs);
    };
    const auto bySinew = [&](std::size_t step) {
        const auto layerOf = [&](std::uint32_t clip) {
            return Layer{AnimationId{clip}, faceSeconds * phaseOf(step, clip), clipWeights[clip]};
        };
        std::ranges::fill(ours, 0.0F);
        blendMorphLayers(*core, std::array{layerOf(0), layerOf(1), layerOf(2)}, ours).value();
    };
    for (std::size_t step = 0; step < 240; ++step) {
        byOzz(step);
        bySinew(step);
        // ozz drops keys within 1e-3.
        if (!std::ranges::equal(ours, theirs, [](float a, float b) { return std::abs(a - b) < 2e-3F; })) {
            throw std::runtime_error{"ozz and sinew give a face different weights"};
        }
    }
    const auto taskOf = [](auto blend) -> Task {
        return [blend](std::size_t steps) {
            for (std::size_t step = 0; step < steps; ++step) {
                blend(step);
            }
        };
    };
    return timeInTurns(std::array{taskOf(byOzz), taskOf(bySinew)}, rounds);
}

} // namespace

void compareMorphTracks(const Options& options, std::vector<Record>& records) {
    for (const bool isSparse : {false, true}) {
        const char* workload = isSparse ? "morph_tracks_sparse" : "morph_tracks";
        if (options.wants(workload)) {
            const std::vector<double> times = timeFace(isSparse, options.rounds);
            const double ratio = records.emplace_back(Record{workload, "face", "ozz", times[0] / times[1]}).ratio;
            if (!options.json) {
                fmt::print("{:<20} ns a frame: ozz {:.0f}, sinew {:.0f}; faster {:.2f} ({}) {}\n", workload, times[0],
                           times[1], ratio, faceTarget, ratio < faceTarget ? "MISS" : "");
            }
        }
    }
}

} // namespace sinew::bench
